import { isWorkloadRole } from '../../../contract/manifest';
import { openCluster } from '../../app/cluster';
import { apply, type Planned } from '../../apply/apply';
import { openEdited } from '../../config/draft';
import { planRemove } from '../../config/editor';
import type { Session } from '../../framework/session';
import type { Draining } from '../../model/intent';
import { effectsIn, partsIn, stepsOf } from '../../model/plan';
import { targetOf } from '../../model/targets';
import { heedProblems, planFor } from '../pipeline';
import { describeEffect, describeRemoval } from '../views/effects';
import { planMarkdown } from '../views/previews';
import { interfaceLines } from '../views/removal';

export async function deleteNodeGroup(session: Session, draining: Draining, group: string): Promise<void> {
  const given = await openCluster(session);
  const { configFile, nodeGroups } = given.manifest;
  const edit = configFile && nodeGroups.some(({ name }) => name === group) ? planRemove(given, group) : undefined;
  const cluster = edit ? await openEdited(given, edit) : given;
  await carryOut(await planFor(cluster, { kind: 'delete', group, draining, edit }), draining);
}

export async function prune(session: Session, draining: Draining): Promise<void> {
  await carryOut(await planFor(await openCluster(session), { kind: 'prune', draining }), draining);
}

async function carryOut(planned: Planned, draining: Draining): Promise<void> {
  const { cluster, snapshot, plan } = planned;
  const { session, manifest } = cluster;
  const { steps } = plan;
  const parts = partsIn(stepsOf(steps, 'remove')).map((id) => snapshot.parts.get(id)!);
  heedProblems(session, plan.problems);
  if (parts.length === 0) session.progress('Nothing is deployed that would be deleted.');
  const lines = [
    ...effectsIn(steps, 'edit').map(describeEffect),
    ...effectsIn(stepsOf(steps, 'drain-pools'), 'drain').map(describeEffect),
    ...effectsIn(steps, 'delete', 'keep')
      .filter(({ kind, subject }) => kind === 'delete' || subject)
      .map(describeRemoval),
  ];
  for (const line of [...lines, ...interfaceLines(plan)]) session.progress(line);
  const asked = parts.every(({ role }) => isWorkloadRole(role)) ? 'Delete?' : question(draining);
  if (steps.length > 0 && (await session.confirm(parts.length > 0 ? asked : `Edit ${manifest.configFile}?`))) {
    await apply(planned);
    if (parts.length > 0) session.progress(`Deleted ${parts.map(targetOf).join(', ')}.`);
  }
  const data = {
    nodeGroups: parts.flatMap(({ nodeGroup }) => nodeGroup ?? []),
    nodePools: snapshot.pools && parts.flatMap(({ nodePool }) => nodePool ?? []),
    stacks: parts.map(({ stackName }) => stackName),
    contents: snapshot.contents && steps.flatMap(({ effects }) => effects).filter(({ subject }) => subject),
  };
  await session.print(
    data,
    () => '',
    () => planMarkdown(manifest.name, plan),
  );
}

function question({ skipDrain, force }: Draining): string {
  if (skipDrain) return 'Delete without draining?';
  return force ? 'Drain, overriding disruption budgets, and delete?' : 'Drain and delete?';
}
