import { counted } from '../framework/text';
import type { Effect, Step } from '../model/plan';
import {
  type GroupRef,
  leftoversOf,
  partsOf,
  poolNamedBy,
  type Replacement,
  type ReplaceRequest,
} from '../model/replacement';
import type { LiveGroup, Snapshot } from '../model/snapshot';

/** Where the pods go. */
export interface Destination {
  readonly name: string;
  readonly ref: GroupRef;
  /** Absent if the plan makes the group. */
  readonly live?: LiveGroup;
  /** The least number of nodes. */
  readonly size: number;
  readonly maxSize?: number;
}

export function isAlive({ status }: LiveGroup): boolean {
  return status !== 'DELETING';
}

/** Notes the groups' maxima too, before a later step lowers them. */
export function recordStep(replacement: Replacement, from: LiveGroup[]): Step {
  const present = Object.fromEntries(from.map(({ physicalName, maxSize }) => [physicalName, maxSize]));
  const maxSizes = { ...present, ...replacement.maxSizes };
  return { kind: 'record', replacement: { ...replacement, maxSizes }, parts: [], effects: [] };
}

/** Makes the destination ready to take pods. */
export function receiveStep(request: ReplaceRequest, to: Destination): Step {
  const { name, ref, live, size, maxSize } = to;
  const uncordon = (live?.nodes ?? []).filter(({ cordoned }) => cordoned).map((node) => node.name);
  const effects: Effect[] = [];
  if (live && maxSize !== undefined && maxSize > live.maxSize) effects.push(maximumBack(name, live.maxSize, maxSize));
  if (size > (live?.desiredSize ?? 0)) {
    effects.push({ kind: 'resize', reason: `Bring ${name} to ${counted(size, 'node')}`, to: String(size) });
  }
  if (uncordon.length > 0) {
    const reason = `Uncordon the nodes of ${name}: ${uncordon.join(', ')}`;
    effects.push({ kind: 'uncordon', reason, nodes: uncordon.length });
  }
  return { kind: 'receive', old: request.old, to: ref, size, maxSize, uncordon, parts: partsOf(request), effects };
}

/** Makes the destination ready, and then empties the other groups. */
export function moveSteps(request: ReplaceRequest, from: LiveGroup[], to: Destination): Step[] {
  const { name, ref } = to;
  // A pool has no nodes to make ready: Karpenter starts them for the pods that wait.
  const ontoPool = poolNamedBy(name) !== undefined;
  const pace = `${request.maxUnavailable} at a time${request.draining.force ? ', overriding disruption budgets' : ''}`;
  const emptying = from.flatMap(({ name: source, part, desiredSize, maxSize: most }): Effect[] => [
    ...(most > Math.max(desiredSize, 1)
      ? [
          {
            kind: 'resize' as const,
            part,
            reason: `Lower the maximum of ${source} to its size, so that it cannot grow`,
          },
        ]
      : []),
    {
      kind: 'drain',
      part,
      nodes: desiredSize,
      reason: ontoPool
        ? `Drain the ${counted(desiredSize, 'node')} of ${source}, ${pace}. An evicted pod waits until Karpenter has started a node for it in ${name}`
        : `Once the nodes of ${name} are Ready, drain the ${counted(desiredSize, 'node')} of ${source}, ${pace}`,
    },
  ]);
  return [
    ...(ontoPool ? [] : [receiveStep(request, to)]),
    { kind: 'move', request, from, to: ref, parts: partsOf(request), effects: emptying },
  ];
}

export function deleteGroupsSteps(groups: LiveGroup[]): Step[] {
  const effects = groups.map(({ physicalName, desiredSize: nodes }): Effect => ({
    kind: 'delete',
    nodes,
    reason: `Delete node group ${physicalName} (${counted(nodes, 'node')})`,
  }));
  return groups.length > 0 ? [{ kind: 'delete-groups', groups, parts: [], effects }] : [];
}

/** `survivors` are the groups that were held at their size, or will be, and that are not deleted. */
export function concludeStep(replacement: Replacement, survivors: LiveGroup[], releasesNodes: boolean): Step {
  const maxima = survivors
    .map((group) => ({ group, maxSize: replacement.maxSizes[group.physicalName] ?? group.maxSize }))
    .filter(({ group, maxSize }) => maxSize > Math.max(group.desiredSize, 1));
  const effects = maxima.map(({ group, maxSize }) => maximumBack(group.name, group.desiredSize, maxSize));
  return { kind: 'conclude', old: replacement.old, maxima, releasesNodes, parts: [], effects };
}

/** For a command that deletes the stacks: deletes what replacements have put out of them, and ends those. */
export function abandonSteps(snapshot: Snapshot, replacements: Replacement[]): Step[] {
  return replacements.flatMap((replacement) => {
    const foreign = snapshot.groups.filter(({ part, name }) => !part && name === replacement.old);
    return [...deleteGroupsSteps(leftoversOf(snapshot, replacement)), concludeStep(replacement, foreign, false)];
  });
}

function maximumBack(name: string, from: number, to: number): Effect {
  return { kind: 'resize', reason: `Give ${name} its maximum of ${to} back`, from: String(from), to: String(to) };
}
