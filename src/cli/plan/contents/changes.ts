import { isDeepStrictEqual } from 'node:util';
import { UNRESOLVED } from '../../../contract/manifest';
import { LATE_KEY, ownersOf, unpack } from '../../../contract/workloads';
import { firstFew } from '../../framework/text';
import { documentOf, type Held, lateValuesOf, packedIn, textOf } from '../../model/contents';
import type { Effect } from '../../model/plan';
import type { Snapshot } from '../../model/snapshot';
import { diffValues } from '../../templates/diff';
import { referencesIn } from '../../templates/template';
import { departures } from './departures';
import { editsOf } from './edits';
import { type Declared, sidesOf } from './sides';

/** What deploying a part, or the root, does to its objects and releases. No effect holds any of their content. */
export function contentEffects(snapshot: Snapshot, id: string, coming: string[]): Effect[] {
  const { declared, leaving, moving } = sidesOf(snapshot, id, coming);
  const effects = [
    ...declared.flatMap((each) => changeOf(snapshot, each, moving) ?? []),
    ...declared.flatMap((each) => overwriteOf(snapshot, each) ?? []),
    ...declared.flatMap((each) => renamingOf(each, moving) ?? []),
    ...departures(snapshot, id, leaving, { coming }),
  ];
  // Two constructs may declare one object.
  return [...new Map(effects.map((effect) => [effect.kind + effect.reason, effect])).values()];
}

/** How the code differs from the stack. */
export function changeOf(snapshot: Snapshot, { held, previous }: Declared, moving: string[]): Effect | undefined {
  const { name: subject, object } = held;
  if (!previous) {
    const chart = object ? '' : ` (${[chartOf(held), versionOf(held)].filter(Boolean).join(' ')})`;
    const isInstalled = held.request.Adopt && snapshot.contents?.live.get(held.key)?.state === 'release';
    const reason = subject + chart + (isInstalled ? ', which takes over the release that is installed' : '');
    return { kind: 'add', subject, reason, to: versionOf(held) };
  }
  const [before, after] = [previous, held].map((side) =>
    object ? lateValuesOf(packedIn(side), object.id) : packedIn(side).Values,
  );
  const details = object ? [] : chartChanges(snapshot, previous, held);
  if (details.length > 0) {
    const reason = `${subject}: ${details.join('; ')}`;
    return { kind: 'change', subject, reason, from: versionOf(previous), to: versionOf(held) };
  }
  if (object && (held.digest !== previous.digest || !isDeepStrictEqual(before, after))) {
    return { kind: 'change', subject, reason: subject };
  }
  const source = referencesIn(after).find((name) => moving.includes(name));
  return source
    ? { kind: 'change', subject, reason: `${subject}, which takes a value from ${source}`, uncertain: true }
    : undefined;
}

/** A name that comes from a resource may change with it, and then what has the old name is deleted. */
function renamingOf({ previous }: Declared, moving: string[]): Effect | undefined {
  if (!previous?.lateName || previous.retained) return undefined;
  const source = referencesIn(JSON.parse(previous.lateName)).find((name) => moving.includes(name));
  const { name: subject } = previous;
  return source
    ? { kind: 'delete', subject, reason: `${subject}, if ${source} gives it another name`, uncertain: true }
    : undefined;
}

function shown(value: unknown): string | undefined {
  return value === undefined || typeof value === 'string' ? value : UNRESOLVED;
}

function chartOf({ request }: Held): string | undefined {
  return shown(request.Chart);
}

export function versionOf({ request }: Held): string | undefined {
  return shown(request.Version);
}

function chartChanges(snapshot: Snapshot, previous: Held, held: Held): string[] {
  const differs = (name: string): boolean => !isDeepStrictEqual(previous.request[name], held.request[name]);
  const [from, to] = [previous, held].map((side) => versionOf(side) ?? 'local');
  const details = [
    differs('Chart') && `chart ${chartOf(previous)} -> ${chartOf(held)}`,
    differs('Version') && `version ${from} -> ${to}`,
    differs('Repository') && 'another repository',
    differs('ChartAsset') && "the chart's files",
    differs('ChartValues') && valueChanges(snapshot, previous, held),
  ].filter((detail): detail is string => Boolean(detail));
  // Helm upgrades it all the same, which undoes an upgrade that was made by hand.
  return details.length === 0 && differs('Revision') ? ['a new revision'] : details;
}

function valueChanges({ contents }: Snapshot, previous: Held, held: Held): string | undefined {
  const [before, after] = [previous, held].map((side) => {
    const text = textOf(contents, side);
    // As text, so that no path leads into a late value.
    return text && unpack(text, (late) => JSON.stringify(packedIn(side).Values?.[late[LATE_KEY]]));
  });
  if (!before || !after) return 'its values';
  const keys = diffValues(before, after).map(({ path }) => path);
  return keys.length > 0 ? `values ${firstFew(keys)}` : undefined;
}

/** What was done by hand to an object that the deploy applies. */
function overwriteOf(snapshot: Snapshot, side: Declared): Effect | undefined {
  const { held, previous, applied } = side;
  const live = snapshot.contents?.live.get(held.key);
  if (applied === 'no' || !live) return undefined;
  const revert = (what: string): Effect => ({
    kind: 'revert',
    subject: held.name,
    reason: `${held.name} ${what}`,
    ...(applied === 'maybe' && { uncertain: true }),
  });
  if (live.state === 'gone') return previous && revert('was deleted, and is made again');
  const paths = overwrittenPaths(snapshot, side);
  return paths.length > 0 ? revert(`was edited in the cluster, at ${firstFew(paths)}`) : undefined;
}

/** The fields that were edited in the cluster, and that the deploy puts back. */
export function overwrittenPaths({ contents }: Snapshot, { held, previous, applied }: Declared): string[] {
  const live = contents?.live.get(held.key);
  const document = documentOf(contents, held);
  if (applied === 'no' || live?.state !== 'object' || !document) return [];
  // The function refuses someone else's object, unless it is told to adopt it.
  if (!ownersOf(live.object) && !held.request.Adopt) return [];

  // A field that the cluster lacks may be new in the code.
  const applies = previous && (previous.digest === held.digest ? document : documentOf(contents, previous));
  const lost = applies ? editsOf(applies, live.object).map(({ path }) => path) : [];
  return editsOf(document, live.object).flatMap(({ path, removed }) => (!removed || lost.includes(path) ? path : []));
}
