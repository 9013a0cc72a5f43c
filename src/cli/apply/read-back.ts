import { NodeGroupOutput } from '../../contract/deployed';
import { imageOutput } from '../../contract/node-pools';
import { isCreated, lastOperationFailed, needsRepair } from '../aws/stack-status';
import { deployedTemplate } from '../aws/stacks';
import { CliError } from '../framework/errors';
import { effectsIn, type PartUpdate, rollsIn } from '../model/plan';
import { groupInPart, type Snapshot } from '../model/snapshot';
import { targetOf } from '../model/targets';
import { observeLive } from '../observe/observe';
import { retainsGroup } from '../plan/retention';
import { isDrift, labelOf, statusRows } from '../plan/status-rows';
import { dueParts } from '../plan/upgrade-order';
import { expectCleanedUp } from './contents';
import { awaitPools } from './pool-roll';
import { resize } from './resize';
import type { Run } from './run';

/** Fails unless the parts show the effects that were previewed. In an upgrade they must `converge` on the code's versions too. */
export async function readBack(run: Run, updates: PartUpdate[], converge: boolean): Promise<void> {
  if (updates.length === 0) return;
  const { cluster, snapshot, layout } = run;
  const reread = await layout.reread(cluster, updates);
  const deployment = { ...snapshot, parts: new Map([...snapshot.parts, ...reread.parts]) };
  const movesVersions = converge || effectsIn(updates, 'version', 'addon').length > 0;
  const parts = updates.map(({ part }) => part.id);
  const live = await observeLive(cluster, deployment, {
    parts,
    versions: movesVersions ? 'required' : undefined,
    instances: movesVersions || rollsIn(updates).length > 0,
  });
  const after: Snapshot = { ...deployment, controlPlane: undefined, ...live };
  for (const update of updates) {
    // The pools' nodes are still to follow.
    const failure = shortfall(after, update) ?? (converge ? divergence({ ...after, pools: [] }, update) : undefined);
    if (failure) throw new CliError(failure);
    await expectCleanedUp(run, targetOf(update.part), after.parts.get(update.part.id)!, update);
    await expectRetention(run, after, update);
    await completeShrink(run, after, update);
  }
  await awaitPools(run, after, updates);
}

function shortfall(after: Snapshot, update: PartUpdate): string | undefined {
  const { part, action } = update;
  const stack = after.parts.get(part.id);
  const deployedBut = (rest: string): string =>
    `${part.nodeGroup ? 'node group ' : ''}${targetOf(part)} deployed, but ${rest}`;
  if (!stack || !isCreated(stack) || needsRepair(stack) || (action === 'create' && lastOperationFailed(stack))) {
    return deployedBut('has no working stack');
  }
  for (const { kind, reason, to = '' } of effectsIn([update], 'version', 'addon')) {
    const runs =
      kind === 'version' ? after.controlPlane?.version : after.addons.find(({ name }) => name === reason)?.version;
    if (/^v?\d/.test(to) && runs !== to) {
      return deployedBut(`${kind === 'addon' ? reason : 'it'} runs ${runs} instead of ${to}`);
    }
  }
  for (const { architecture, to } of update.effects) {
    const image = architecture && stack.outputs[imageOutput(architecture)];
    if (architecture && to && image !== to) {
      return deployedBut(`its ${architecture} image is ${image} instead of ${to}`);
    }
  }
  if (!part.nodeGroup) return undefined;

  const group = groupInPart(after, part.id);
  if (!group) return deployedBut('does not exist');
  const { to = '' } = effectsIn([update], 'roll', 'replace').at(-1) ?? {};
  const releases = [group.release, group.amiType === 'CUSTOM' ? stack.outputs[NodeGroupOutput.RELEASE] : undefined];
  if (/^(ami-|\d)/.test(to) && group.desiredSize > 0 && !releases.includes(to)) {
    return deployedBut(`runs ${group.release} instead of ${to}`);
  }
  const degraded = group.status === 'DEGRADED' && rollsIn([update]).length > 0;
  return degraded ? `EKS reports node group ${group.name} as DEGRADED after its update` : undefined;
}

function divergence(after: Snapshot, { part: { id } }: PartUpdate): string | undefined {
  if (!dueParts(after).some((part) => part.id === id)) return undefined;
  const differences = statusRows(after)
    .filter((row) => row.part === id && isDrift(row))
    .map((row) => `; ${labelOf(row)} is ${row.code} in the code, ${row.stack} in the stack and ${row.live} live`);
  return `${id} deployed, but did not reach its version${differences.join('')}`;
}

/** Without the policy, the next update would delete the old group with its pods. */
async function expectRetention({ cluster }: Run, after: Snapshot, { part, template }: PartUpdate): Promise<void> {
  if (!template || !retainsGroup(template)) return;
  if (!retainsGroup(await deployedTemplate(cluster.aws, after.parts.get(part.id)!))) {
    throw new CliError(
      `node group ${part.nodeGroup} deployed, but its stack lacks the Retain policy that keeps the old group running during the replacement`,
    );
  }
}

/** CloudFormation sends no size that equals the last one that it sent, however the group has grown since. */
async function completeShrink({ cluster }: Run, after: Snapshot, update: PartUpdate): Promise<void> {
  const [shrink] = effectsIn([update], 'shrink');
  const group = groupInPart(after, update.part.id);
  if (!group || !shrink || group.desiredSize <= Number(shrink.to)) return;
  if (group.desiredSize === Number(shrink.from)) return resize(cluster, group, { desiredSize: Number(shrink.to) });
  // Within its new bounds, the autoscaler may have resized it already.
  if (group.desiredSize > group.maxSize || group.desiredSize > Number(shrink.from)) {
    throw new CliError(`node group ${group.name} deployed, but has ${group.desiredSize} nodes instead of ${shrink.to}`);
  }
}
