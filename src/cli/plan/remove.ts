import { isWorkloadRole, partId, type PartRole } from '../../contract/manifest';
import { isCreated } from '../aws/stack-status';
import { counted } from '../framework/text';
import { type DeployedPart, deployedRole, orphansOf } from '../model/deployment';
import type { Draining, IntentOf } from '../model/intent';
import { findGroup, knownGroups } from '../model/known-groups';
import { type Draft, type Effect, partsIn, type Step } from '../model/plan';
import { poolInPart } from '../model/pools';
import { blocks, type Problem, warns } from '../model/problem';
import { isInPlace, leftoversOf, replacementOf } from '../model/replacement';
import { ROLES } from '../model/roles';
import { groupInPart, type Snapshot, whereDeclared } from '../model/snapshot';
import { targetOf } from '../model/targets';
import { removalEffects } from './contents/departures';
import { removalWaves } from './contents/removal-order';
import { fateOf, mayBeAnyones } from './orphans';
import { drainPoolsSteps, leavingProblems } from './pools/leaving';
import { abandonSteps } from './replace-steps';

export function planDelete(snapshot: Snapshot, { group: name, draining, edit }: IntentOf<'delete'>): Draft {
  // After the edit, a group that was never deployed is nowhere.
  const { declared, deployed } = edit
    ? { declared: undefined, deployed: snapshot.parts.get(partId('node-group', name)) }
    : findGroup(snapshot, name);
  const source = whereDeclared(snapshot.manifest);
  const { account, region } = snapshot.place;
  return removal(snapshot, deployed ? [deployed] : [], draining, [
    ...(declared
      ? [warns(`${name} is still declared in ${source}; remove it there, or the next deploy creates it again`)]
      : []),
    ...(edit && !deployed
      ? [warns(`${name} is not deployed in ${account}/${region}, so only the file would change`)]
      : []),
  ]);
}

export function planPrune(snapshot: Snapshot, { draining }: IntentOf<'prune'>): Draft {
  const orphans = orphansOf(snapshot);
  const groups = orphans.filter((part) => part.nodeGroup && fateOf(snapshot, part).prunable);
  const after = { ...snapshot, groups: snapshot.groups.filter(({ part }) => !groups.some(({ id }) => id === part)) };
  const leaving = orphans.filter((part) => fateOf(after, part).prunable);
  const staying = orphans
    .filter((part) => !leaving.includes(part))
    .map((part) => ({
      // The user asked for a group to go, so doing nothing would not be success.
      blocking: leaving.length === 0 && mayBeAnyones(snapshot.manifest, part),
      message: `${targetOf(part)} is left alone: ${fateOf(after, part).advice}`,
    }));
  const withNodes = leaving.filter(({ nodeGroup, nodePool }) => nodeGroup ?? nodePool);
  return removal(snapshot, leaving, draining, [
    ...(withNodes.length > 0 ? successorsFirst(snapshot, withNodes) : []),
    ...staying,
  ]);
}

/** A renamed group or pool is an orphan and a new part. Pruning the first before the second runs would leave its pods nowhere. */
function successorsFirst(snapshot: Snapshot, orphans: DeployedPart[]): Problem[] {
  const waiting = knownGroups(snapshot).filter(
    ({ declared, deployed, live }) => declared && !(isCreated(deployed) && live && !live.status.startsWith('CREAT')),
  );
  const pools = snapshot.manifest.parts.filter(({ id, nodePool }) => nodePool && !isCreated(snapshot.parts.get(id)));
  const names = [...waiting.map(({ name }) => name), ...pools.map(targetOf)];
  if (names.length === 0) return [];
  const byName = orphans.some(({ nodeGroup }) => nodeGroup)
    ? ", or 'kube-stacks delete nodegroup NAME' for a group that nothing replaces"
    : '';
  return [
    blocks(
      `the code declares ${names.join(', ')}, which is not running yet and may be meant to take over from ${orphans.map(targetOf).join(', ')}; run 'kube-stacks deploy --targets ${names.join(',')}' first${byName}`,
    ),
  ];
}

/** The size of the group or the pool in a part. */
export function nodesIn(snapshot: Snapshot, id: string): number | undefined {
  return groupInPart(snapshot, id)?.desiredSize ?? poolInPart(snapshot, id)?.instances.length;
}

/** `all` are the parts that the whole command deletes. */
export function removeStep(snapshot: Snapshot, leaving: DeployedPart[], all = leaving): Step {
  const going = all.map(({ id }) => id);
  const stacks = [...leaving].sort((a, b) => ROLES[a.role].teardown.order - ROLES[b.role].teardown.order);
  const effects = stacks.flatMap((part): Effect[] => {
    const { id, nodeGroup, stackName } = part;
    const nodes = nodeGroup || part.nodePool ? (nodesIn(snapshot, id) ?? 0) : undefined;
    const what =
      (nodeGroup ? `node group ${nodeGroup}` : targetOf(part)) +
      (nodes === undefined ? '' : ` (${counted(nodes, 'node')})`);
    return [
      { kind: 'delete', part: id, nodes, reason: `Delete ${what}, stack ${stackName}` },
      ...removalEffects(snapshot, id, { going }),
    ];
  });
  return { kind: 'remove', stacks, detach: true, parts: stacks.map(({ id }) => id), effects };
}

function removal(snapshot: Snapshot, leaving: DeployedPart[], draining: Draining, problems: Problem[]): Draft {
  if (leaving.length === 0) return { steps: [], previews: [], problems };
  const removing = (waves: DeployedPart[][]): Step[] =>
    waves.filter((wave) => wave.length > 0).map((wave) => removeStep(snapshot, wave, leaving));
  const withRole = (wanted: PartRole): DeployedPart[] => leaving.filter(({ role }) => role === wanted);
  const rest = removing([leaving.filter(({ role, nodePool }) => !isWorkloadRole(role) && !nodePool)]);
  const waves = removalWaves(snapshot, [...withRole('workload'), ...withRole('node-pool')]);
  const pools = withRole('node-pool').flatMap(({ id }) => poolInPart(snapshot, id) ?? []);
  // All the pools are paused together, so that no pod moves to one that goes next.
  const firstPools = waves.find((wave) => wave.some(({ nodePool }) => nodePool));
  const parts = partsIn(rest);
  // A group goes together with those that it was to replace under its own name.
  const replacements = parts.flatMap((id) => replacementOf(snapshot, id) ?? []).filter(isInPlace);
  const running = [
    ...replacements.flatMap((replacement) => leftoversOf(snapshot, replacement)),
    ...parts.flatMap((id) => groupInPart(snapshot, id) ?? []),
  ];
  const groups = draining.skipDrain ? [] : running.filter(({ desiredSize }) => desiredSize > 0);
  const drains = groups.map(({ name, part, desiredSize: nodes }): Effect => ({
    kind: 'drain',
    part,
    nodes,
    reason: `Drain ${name}`,
  }));
  const steps: Step[] = [
    // Their controllers may run on the nodes that are about to be drained.
    ...waves.flatMap((wave) => [
      ...drainPoolsSteps(wave === firstPools ? pools : [], { draining, maxUnavailable: 1, leaving: true }),
      ...removing([wave]),
    ]),
    ...(groups.length > 0 ? [{ kind: 'drain' as const, groups, draining, parts, effects: drains }] : []),
    ...abandonSteps(snapshot, replacements),
    ...rest,
    ...removing([withRole('workload-support')]),
  ];
  const others = deployedRole(snapshot, 'node-group').filter((part) => !leaving.includes(part));
  const isLast = others.length === 0 && leaving.some(({ nodeGroup }) => nodeGroup);
  return {
    steps,
    previews: [],
    problems: [
      ...problems,
      ...leavingProblems(snapshot, leaving, running),
      ...(isLast ? [warns('no other node group is deployed')] : []),
    ],
  };
}
