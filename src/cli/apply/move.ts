import type { Cluster } from '../app/cluster';
import { mapBounded, poll } from '../framework/concurrency';
import { refusal } from '../framework/errors';
import { counted, section } from '../framework/text';
import { connectKubectl } from '../kinds/kind';
import { machinesOf, ownNodes } from '../kinds/members';
import { holdNodes } from '../kubernetes/autoscaler';
import { covers, idOf, mustMove } from '../kubernetes/budgets';
import {
  type DrainOptions,
  evictAll,
  type KubeNode,
  listBudgets,
  listNodes,
  podsOn,
  setSchedulable,
} from '../kubernetes/drain';
import type { Kubectl } from '../kubernetes/kubectl';
import type { StepOf } from '../model/plan';
import { type GroupRef, poolNamedBy, refOf, type ReplaceRequest } from '../model/replacement';
import type { LiveGroup } from '../model/snapshot';
import { ontoPool } from './onto-pool';
import { currentGroup } from './replace';
import { resize } from './resize';
import type { Run } from './run';

/** How many nodes may join a group that is being emptied, for each that it had, before the command gives up. */
const LATECOMERS_PER_NODE = 4;

/** It waits for the nodes even without the health gate, because nothing may be evicted before it has somewhere to go. */
export async function receiveStep({ cluster, intent }: Run, step: StepOf<'receive'>): Promise<void> {
  const { old, to, maxSize = 0, uncordon } = step;
  const kubectl = await connectKubectl(cluster);
  const group = await destination(cluster, to);
  const most = Math.max(group.maxSize, maxSize);
  const size = Math.max(group.desiredSize, Math.min(step.size, most));
  const sizes = {
    ...(most > group.maxSize && { maxSize: most }),
    ...(size > group.desiredSize && { desiredSize: size }),
  };
  if (Object.keys(sizes).length > 0) await resize(cluster, group, sizes);

  // After an undo the old group has to take the pods that it had, and may have had a dead node all along.
  const needed = step.size > 0 ? size : Math.min(size, 1);
  cluster.session.progress(`Waiting for ${counted(needed, 'Ready node')} in ${group.name}...`);
  let trouble: string[] = [];
  const ready = await poll(
    async () => {
      const machines = await machinesOf(cluster, group);
      const nodes = ownNodes(group, machines, await listNodes(kubectl));
      await holdNodes(kubectl, nodes, old);
      const closed = nodes.filter(({ name, cordoned }) => cordoned && uncordon.includes(name));
      await setSchedulable(kubectl, closed, true);
      const open = nodes.filter((node) => node.instanceId && node.ready && (!node.cordoned || closed.includes(node)));
      trouble = machines.flatMap(({ instanceId }) => {
        const node = nodes.find((each) => each.instanceId === instanceId);
        if (!node) return `instance ${instanceId} has not joined`;
        return open.includes(node) ? [] : `node ${node.name} is ${node.ready ? 'cordoned' : 'not Ready'}`;
      });
      if (machines.length < size) trouble.push(`${counted(size - machines.length, 'instance')} did not start`);
      return open.length >= needed || undefined;
    },
    (intent.gate?.timeout ?? 0) * 1000,
  );
  if (!ready) throw refusal(`${group.name} is not ready to take pods, so no more were moved: ${trouble.join(', ')}`);
}

/** Cordons all the old nodes, so that no pod moves twice, and drains them in batches with the gate after each. */
export async function moveStep(run: Run, { request, from, to }: StepOf<'move'>): Promise<void> {
  const { cluster } = run;
  const pool = request.undo ? undefined : poolNamedBy(request.new);
  const target = pool ? undefined : await destination(cluster, to);
  if (target && from.some(({ physicalName }) => physicalName === target.physicalName)) {
    throw refusal(`CloudFormation did not replace ${target.physicalName}, so it was not drained`);
  }
  const expected = { groups: request.undo || !target ? [] : [target] };
  await run.gate.pass(expected);
  for (const group of from) await stopGrowth(cluster, group);

  const most = (1 + LATECOMERS_PER_NODE) * Math.max(1, ...from.map(({ desiredSize }) => desiredSize)) * from.length;
  for (;;) {
    // The gate renews credentials that have run out.
    const kubectl = await connectKubectl(cluster);
    const { nodes, waiting } = await untilJoined(run, kubectl, request, from);
    if (waiting.length === 0) return expectEmpty(kubectl, nodes, request.draining);
    if (run.drained.length >= most) {
      throw refusal(
        'new nodes that are not cordoned keep joining the old group; stop whatever adds them, such as an autoscaler',
      );
    }
    await holdNodes(kubectl, waiting, request.old);
    await setSchedulable(
      kubectl,
      waiting.filter(({ cordoned }) => !cordoned),
      false,
    );
    const batch = waiting.slice(0, request.maxUnavailable);
    const drain = (): Promise<unknown> =>
      mapBounded(batch, batch.length, (node) => evictAll(kubectl, [node], request.draining));
    await (pool ? ontoPool(run, kubectl, pool, batch, drain) : drain());
    run.drained.push(...batch.map(({ name }) => name));
    await run.gate.pass(expected);
  }
}

/**
 * The old nodes, and those of them that are still to be drained. If there are none, it waits for the instances that
 * are not nodes yet: one could join and take pods while its group is being deleted.
 */
async function untilJoined(
  { cluster, intent, drained }: Run,
  kubectl: Kubectl,
  { undo, draining }: ReplaceRequest,
  from: LiveGroup[],
): Promise<{ nodes: KubeNode[]; waiting: KubeNode[] }> {
  let late: string[] = [];
  const found = await poll(
    async () => {
      const { nodes, unjoined } = await membersOf(cluster, kubectl, from);
      // One that someone has uncordoned may have pods again.
      const waiting = nodes.filter(({ name, cordoned }) => !cordoned || !drained.includes(name));
      // An undo deletes nothing, and may be the way out of a group whose instances never join.
      if (waiting.length > 0 || unjoined.length === 0 || undo || draining.force) return { nodes, waiting };
      if (late.length === 0) cluster.session.progress(`Waiting for ${unjoined.join(', ')} to join and be drained...`);
      late = unjoined;
      return undefined;
    },
    (intent.gate?.timeout ?? 0) * 1000,
  );
  if (found) return found;
  const remedy =
    'All its nodes are drained. Wait longer with --health-timeout, or pass --force if these instances will never join.';
  throw refusal(
    [...section('the old group has instances that could still join the cluster and take pods:', late), remedy].join(
      '\n',
    ),
  );
}

/** A pod that tolerates the cordon can be scheduled back to a drained node, and would end with it whatever its budget. */
async function expectEmpty(kubectl: Kubectl, nodes: KubeNode[], { force }: DrainOptions): Promise<void> {
  const pods = (await podsOn(kubectl, nodes)).filter(mustMove);
  if (pods.length === 0) return;
  const budgets = force ? [] : await listBudgets(kubectl);
  const guarded = pods.flatMap((pod) => {
    const budget = budgets.find((each) => covers(each, pod));
    return budget ? `pod ${idOf(pod)} on ${pod.spec.nodeName} is under the disruption budget ${idOf(budget)}` : [];
  });
  if (guarded.length > 0) {
    const remedy =
      'Keep them off those nodes with a node affinity, or stop them tolerating node.kubernetes.io/unschedulable, or pass --force to override the budgets.';
    throw refusal([...section('pods have come back to the drained nodes:', guarded), remedy].join('\n'));
  }
  kubectl.session.warn(
    `pods have come back to the drained nodes, and will be stopped when those nodes are deleted: ${pods.map(idOf).join(', ')}`,
  );
}

/** The autoscaler passes over a group that is at its maximum, so pods that wait get their nodes elsewhere. */
async function stopGrowth(cluster: Cluster, group: LiveGroup): Promise<void> {
  const live = await currentGroup(cluster, refOf(group));
  const maxSize = Math.max(live?.desiredSize ?? 0, 1);
  if (!live || live.maxSize <= maxSize) return;
  // The autoscaler sets the size in Auto Scaling, and EKS may learn of it late. A maximum below it would end undrained nodes.
  const running = (await machinesOf(cluster, live)).length;
  const obstacle =
    live.status !== 'ACTIVE'
      ? `is ${live.status}`
      : running > maxSize && `runs ${running} instances, which is more than its size`;
  if (obstacle) {
    cluster.session.warn(`${group.name} ${obstacle}, so its maximum stays; nodes that join it are drained too`);
  } else await resize(cluster, live, { maxSize });
}

async function destination(cluster: Cluster, ref: GroupRef): Promise<LiveGroup> {
  const group = await currentGroup(cluster, ref);
  if (!group) throw refusal('the node group that the pods were moving to has been deleted since the preview');
  return group;
}

/** The groups' nodes, and the ids of their instances that are no nodes. */
async function membersOf(
  cluster: Cluster,
  kubectl: Kubectl,
  groups: LiveGroup[],
): Promise<{ nodes: KubeNode[]; unjoined: string[] }> {
  const all = await listNodes(kubectl);
  const nodes: KubeNode[] = [];
  const ids: string[] = [];
  for (const group of groups) {
    const machines = await machinesOf(cluster, group);
    nodes.push(...ownNodes(group, machines, all));
    ids.push(...machines.map(({ instanceId }) => instanceId));
  }
  return { nodes, unjoined: ids.filter((id) => !nodes.some(({ instanceId }) => instanceId === id)) };
}
