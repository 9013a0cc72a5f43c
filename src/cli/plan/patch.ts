import { NodeGroupOutput } from '../../contract/deployed';
import { laterImage } from '../../contract/node-images';
import type { NodeGroupManifest, PartManifest } from '../../contract/manifest';
import type { NodePoolManifest } from '../../contract/node-pools';
import { compareReleases } from '../../contract/versions';
import { isCreated } from '../aws/stack-status';
import { refusal } from '../framework/errors';
import { deployAdvice } from '../model/contents';
import { type Problem, warns } from '../model/problem';
import { type Snapshot, liveGroup, outputOf, partOfGroup, sourceOf } from '../model/snapshot';
import { targetOf } from '../model/targets';
import { deployedImage, newerImage } from './pools/images';
import { dueParts, firstAlone, type Wave } from './upgrade-order';

/**
 * The waves that bring one group or pool, or all, to the newest release that the code allows. One that cannot get there is
 * refused if it was named, and otherwise left out with a warning.
 */
export function planPatch(state: Snapshot, name?: string): { waves: Wave[]; problems: Problem[] } {
  const due = dueParts(state);
  const { manifest } = state;
  const ids: Record<'node-groups' | 'node-pools', string[]> = { 'node-groups': [], 'node-pools': [] };
  const problems: Problem[] = [];
  const consider = (
    stage: keyof typeof ids,
    part: PartManifest,
    obstacle: string | undefined,
    isOld: boolean,
  ): void => {
    if (name !== undefined && name !== targetOf(part)) return;
    if (obstacle && name !== undefined) throw refusal(obstacle);
    if (obstacle) problems.push(warns(obstacle));
    else if (due.includes(part) || isOld) ids[stage].push(part.id);
  };
  for (const group of manifest.nodeGroups) {
    const part = partOfGroup(manifest, group.name)!;
    consider('node-groups', part, obstacleTo(state, group, due.includes(part)), Boolean(newerRelease(state, group)));
  }
  for (const pool of manifest.nodePools ?? []) {
    const part = manifest.parts.find(({ nodePool }) => nodePool === pool.name)!;
    const isOld = pool.images.some((image) => newerImage(state, pool.name, image));
    consider('node-pools', part, due.includes(part) ? undefined : obstacleToPool(state, part, pool), isOld);
  }
  const waves = [...firstAlone('node-groups', ids['node-groups']), ...firstAlone('node-pools', ids['node-pools'])];
  return { waves, problems };
}

function obstacleToPool(state: Snapshot, { id }: PartManifest, { name, images }: NodePoolManifest): string | undefined {
  const source = sourceOf(state.manifest);
  if (!isCreated(state.parts.get(id))) return `node pool ${name} is not deployed; ${deployAdvice(state.manifest, id)}`;
  // A pool's images share one policy.
  const [{ policy }] = images;
  if (policy === 'latest') return undefined;
  if (policy === 'custom') return `node pool ${name} has a custom image; change it in ${source} and run this again`;
  const old = images.find((image) => newerImage(state, name, image));
  const remedy = policy === 'locked' ? "run 'kube-stacks lock'" : `pin it to a newer release in ${source}`;
  return (
    old &&
    `node pool ${name} is ${policy} to ${deployedImage(state, name, old)}, and ${newerImage(state, name, old)} is out; ${remedy}, then run this again`
  );
}

function obstacleTo(state: Snapshot, group: NodeGroupManifest, isDue: boolean): string | undefined {
  const { name, release } = group;
  const source = sourceOf(state.manifest);
  if (!liveGroup(state, name)) return `node group ${name} is not deployed; run 'kube-stacks create nodegroup ${name}'`;
  if (isDue || release.policy === 'latest') return undefined;
  if (release.policy === 'custom') {
    return `node group ${name} has a custom image; change it in ${source} and run this again`;
  }
  const newer = newerRelease(state, group);
  const remedy = release.policy === 'locked' ? "run 'kube-stacks lock'" : `pin it to ${newer} in ${source}`;
  return (
    newer &&
    `node group ${name} is ${release.policy} to ${release.value}, and ${newer} is out; ${remedy}, then run this again`
  );
}

/** The published release, when the group has yet to reach it. A pointer that AWS has moved back is not newer. */
export function newerRelease(state: Snapshot, group: NodeGroupManifest): string | undefined {
  const newest = state.releases.get(group.name);
  const running = runningRelease(state, group);
  if (!newest || !running) return newest;
  const isNewer = group.amiType
    ? compareReleases(group.amiType, newest, running) > 0
    : laterImage(running, newest, state.imageDates) !== running;
  return isNewer ? newest : undefined;
}

/** Only its stack knows the image of a group with no instances, or of a managed group that EKS cannot see into. */
export function runningRelease(state: Snapshot, { name }: NodeGroupManifest): string | undefined {
  const deployed = outputOf(state, partOfGroup(state.manifest, name)?.id, NodeGroupOutput.RELEASE);
  const { release, amiType } = liveGroup(state, name) ?? {};
  return (amiType === 'CUSTOM' && !release?.startsWith('ami-') ? undefined : release) ?? deployed;
}
