import type { DeployedPart } from '../model/deployment';
import type { Effect, PartPreview, PartUpdate } from '../model/plan';
import type { Snapshot } from '../model/snapshot';
import { targetOf } from '../model/targets';
import { isContentType } from '../templates/contents';
import type { EntryChange } from '../templates/diff';
import { fateOf } from './orphans';

const GRAVEST_FIRST = ['create', 'replace', 'roll', 'shrink', 'hold'] as const;
const ACCESS_TYPES = /^AWS::(IAM::|EKS::(AccessEntry|PodIdentityAssociation)|EC2::SecurityGroup)/;

export function previewOf(snapshot: Snapshot, { part, action, effects, interims, changes }: PartUpdate): PartPreview {
  const version = effects.find(({ kind }) => kind === 'version');
  return {
    target: targetOf(part),
    stack: snapshot.parts.get(part.id)?.stackName ?? part.stackName,
    action,
    version: version && { from: version.from!, to: version.to! },
    nodes: gravest(effects, action),
    effects,
    firstUpdates: interims.length > 0 ? interims.map(({ purpose }) => purpose) : undefined,
    changes,
  };
}

function gravest(effects: Effect[], action: PartPreview['action']): PartPreview['nodes'] {
  const named = ({ kind, nodes }: Effect): string =>
    kind === 'unknown' && nodes !== undefined && action !== 'none' ? 'roll' : kind;
  for (const effect of GRAVEST_FIRST) {
    const [first, ...later] = effects.filter((each) => named(each) === effect);
    if (!first) continue;
    const last = later.filter(({ architecture }) => architecture === first.architecture).at(-1) ?? first;
    const moves = effect !== 'shrink' && effect !== 'hold';
    return {
      effect,
      reason: first.reason,
      ...(moves && { fromRelease: first.from, toRelease: last.to }),
    };
  }
  return undefined;
}

/** No deploy touches a part that has left the code. */
export function orphanPreview(snapshot: Snapshot, part: DeployedPart): PartPreview {
  const effects: Effect[] = [{ kind: 'keep', part: part.id, reason: fateOf(snapshot, part).advice }];
  return { target: targetOf(part), stack: part.stackName, action: 'none', effects, changes: [] };
}

export function isResource({ type }: EntryChange): boolean {
  return type.includes('::');
}

/** A deploy asks first if it takes machines or resources away, changes a version, or changes who has access. */
export function needsConfirmation(previews: PartPreview[]): boolean {
  const isGrave = ({ kind, nodes }: Effect): boolean =>
    kind === 'unknown' ? nodes !== undefined : !['hold', 'addon', 'keep', 'add', 'change'].includes(kind);
  const isRisky = ({ change, type }: EntryChange): boolean =>
    (change === 'remove' && !isContentType(type)) || ACCESS_TYPES.test(type);
  return previews.some(({ action, effects, changes }) =>
    action === 'create'
      ? // A new stack can take over an object that exists.
        effects.some(({ kind, subject }) => kind === 'revert' && subject)
      : effects.some(isGrave) || changes.filter(isResource).some(isRisky),
  );
}
