import { changedElsewhere, type Comparison } from './compare';
import { type Origins, placeId, type Written } from './trace';

export interface Edit {
  readonly place: Written;
  readonly to: string;
  /** Every argument that the place feeds. */
  readonly feeds: Comparison[];
  readonly sensitive: boolean;
}

export interface SyncPlan {
  /** Values of root variables, which `sync` writes. */
  readonly variables: Edit[];
  /** Literals in the configuration, which the user edits. */
  readonly literals: Edit[];
  /** Arguments that have to change and do not come from exactly one place. */
  readonly untraced: { readonly row: Comparison; readonly origins: Origins }[];
}

/** Decides what to write where, so that the code follows the changes that were made elsewhere. */
export function planSync(rows: Comparison[], trace: (row: Comparison) => Origins): SyncPlan {
  const fed = new Map<string, { place: Written; feeds: Comparison[] }>();
  const untraced: SyncPlan['untraced'] = [];
  for (const row of rows.filter(({ code, live }) => code !== undefined && live !== undefined)) {
    const origins = trace(row);
    if (origins.places.length === 1) {
      const [place] = origins.places;
      fed.set(placeId(place), { place, feeds: [...(fed.get(placeId(place))?.feeds ?? []), row] });
    } else if (changedElsewhere(row)) {
      untraced.push({ row, origins });
    }
  }
  const edits = [...fed.values()]
    .filter(({ feeds }) => feeds.some(changedElsewhere))
    .map(({ place, feeds }) => ({
      place,
      feeds,
      to: highestLive(feeds),
      sensitive: feeds.some((row) => row.sensitive),
    }))
    .filter(({ place, to }) => to !== place.value);
  return {
    variables: edits.filter(({ place }) => place.variable !== undefined),
    literals: edits.filter(({ place }) => place.variable === undefined),
    untraced,
  };
}

/** One value may feed a control plane that moved and a group that did not. Only the highest downgrades neither. */
function highestLive(rows: Comparison[]): string {
  return rows.map((row) => row.live!).reduce((a, b) => (rows[0].order(a, b) >= 0 ? a : b));
}

/** The new text of each file, by path. Only the values' own characters change. */
export function editedFiles(edits: Edit[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { place, to } of [...edits].sort((a, b) => b.place.start - a.place.start)) {
    const text = texts.get(place.file.path) ?? place.file.text;
    texts.set(place.file.path, text.slice(0, place.start) + JSON.stringify(to) + text.slice(place.end));
  }
  return texts;
}

/** The arguments that a plan made after the edits does not set to the value that was written for them. */
export function unaffected(edits: Edit[], after: Comparison[]): Comparison[] {
  const codeAfter = (row: Comparison): string | undefined =>
    after.find(({ address, argument }) => address === row.address && argument === row.argument)?.code;
  return edits.flatMap(({ feeds, to }) => feeds.filter((row) => changedElsewhere(row) && codeAfter(row) !== to));
}

export function lineOf(place: Written): number {
  return place.file.text.slice(0, place.start).split('\n').length;
}
