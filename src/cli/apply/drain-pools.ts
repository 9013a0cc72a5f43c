import type { Cluster } from '../app/cluster';
import { mapBounded, poll } from '../framework/concurrency';
import { CliError, refusal, toCliError, withRemark } from '../framework/errors';
import { counted, firstFew } from '../framework/text';
import { connectKubectl } from '../kinds/kind';
import { poolInstances } from '../kinds/pools';
import { patchObject } from '../kubernetes/collections';
import { evictAll, type KubeNode, listNodes, setSchedulable } from '../kubernetes/drain';
import { listNodePools, type NodePoolObject, pausePool } from '../kubernetes/karpenter';
import { isPausedPool, resumeCommand, resumption } from '../kubernetes/pool-pause';
import type { Kubectl } from '../kubernetes/kubectl';
import { poolOfNode } from '../model/in-cluster';
import type { RemoveStep, StepOf } from '../model/plan';
import { poolsMadeBy } from '../model/pools';
import type { Run } from './run';

/** A node that was starting when the pool was paused joins later. */
const MAX_ROUNDS = 5;
/** The pool's guard has waited for its instances already. */
const READ_BACK_MS = 60_000;

/** Nothing of it lasts if it fails: the pools start nodes again, and the nodes take pods. */
export async function drainPoolsStep(run: Run, step: StepOf<'drain-pools'>): Promise<void> {
  const { cluster, reminders } = run;
  const { session } = cluster;
  const kubectl = await connectKubectl(cluster);
  const { nodes, running } = await membersOf(cluster, kubectl, step.pools);
  const targets = step.pools.map((name) => `pool:${name}`).join(', ');
  // Nodes are matched by instance id, so a kubeconfig for another cluster with a pool of this name harms nothing.
  if (nodes.length === 0 && running > 0) {
    throw refusal(
      `none of the instances of ${targets} is a node of the cluster that kubectl reached; wait until they have joined, or if they never will, use 'kube-stacks prune --skip-drain'`,
    );
  }
  // A pool of a fixed size takes no limit on pods, and starts no node for them either.
  const pools = (await listNodePools(kubectl)).filter(
    ({ metadata, spec }) => step.pools.includes(metadata.name) && spec.replicas === undefined,
  );
  // What a run that was interrupted has closed, this one opens too.
  const paused = pools.filter(isPausedPool);
  const cordoned = nodes.filter(
    (node) => node.cordoned && paused.some(({ metadata }) => metadata.name === poolOfNode(node)),
  );
  if (running === 0) {
    for (const pool of step.leaving ? [] : paused) await patchObject(kubectl, pool, resumption(pool));
    return;
  }
  const reopen = async (): Promise<void> => {
    const present = (await listNodes(kubectl)).filter(({ name }) => cordoned.some((node) => node.name === name));
    for (const pool of pools) await patchObject(kubectl, pool, resumption(pool));
    await setSchedulable(kubectl, present, true);
    forgetPauses(run, step.pools);
  };
  try {
    for (const pool of pools) {
      const { name } = pool.metadata;
      session.progress(`Pausing pool:${name}...`);
      reminders.set(
        name,
        session.onClose(() => session.progress(pauseReminder(pool))),
      );
      await pausePool(kubectl, pool);
    }
    await drainAll(run, kubectl, step, cordoned);
  } catch (error) {
    const outcome = await reopen().then(
      () => `No node was removed, and ${targets} takes pods again.`,
      (failure) => `Opening ${targets} again failed too: ${toCliError(failure).message}`,
    );
    throw withRemark(error, `\n${outcome}`);
  }
  if (!step.leaving) await reopen();
}

/** Adds to `cordoned` the nodes that it cordons. */
async function drainAll(
  run: Run,
  kubectl: Kubectl,
  { pools, draining, maxUnavailable }: StepOf<'drain-pools'>,
  cordoned: KubeNode[],
): Promise<void> {
  for (let round = 0; ; round++) {
    const { nodes } = await membersOf(run.cluster, kubectl, pools);
    const waiting = nodes.filter(({ name }) => !run.drained.includes(name));
    if (waiting.length === 0) return;
    if (round === MAX_ROUNDS) throw refusal('new nodes keep joining the pool; stop whatever adds them, and try again');
    const open = waiting.filter((node) => !node.cordoned);
    cordoned.push(...open);
    await setSchedulable(kubectl, open, false);
    for (let start = 0; start < waiting.length; start += maxUnavailable) {
      const batch = waiting.slice(start, start + maxUnavailable);
      await mapBounded(batch, batch.length, (node) => evictAll(kubectl, [node], draining));
      run.drained.push(...batch.map(({ name }) => name));
      await run.gate.pass({ groups: [] });
    }
  }
}

function pauseReminder(pool: NodePoolObject): string {
  const { name } = pool.metadata;
  return `pool:${name} is still paused, and its nodes may be cordoned. Run the command again to finish. To keep the pool, run: ${resumeCommand(pool)}`;
}

function forgetPauses({ reminders }: Run, pools: string[]): void {
  for (const name of pools) reminders.get(name)?.();
}

async function membersOf(
  cluster: Cluster,
  kubectl: Kubectl,
  pools: string[],
): Promise<{ nodes: KubeNode[]; running: number }> {
  const byPool = await poolInstances(cluster);
  const ids = pools
    .flatMap((name) => byPool.get(name) ?? [])
    .flatMap(({ instanceId, state }) => (state === 'shutting-down' ? [] : instanceId));
  return {
    nodes: (await listNodes(kubectl)).filter(({ instanceId = '' }) => ids.includes(instanceId)),
    running: ids.length,
  };
}

/** A pool that had no nodes got no drain, and Karpenter may have started some since. */
export async function expectPoolsStillEmpty(run: Run, step: RemoveStep): Promise<void> {
  const empty = poolsMadeBy(run.snapshot, step.parts).filter(
    (name) => !run.snapshot.pools?.some((pool) => pool.name === name && pool.instances.length > 0),
  );
  if (empty.length === 0) return;
  const byPool = await poolInstances(run.cluster);
  const name = empty.find((each) => byPool.has(each));
  if (!name) return;
  throw refusal(
    `pool:${name} has ${counted(byPool.get(name)!.length, 'node')} now and had none in the preview, so it was not deleted; run the command again, which drains it`,
  );
}

/** Reads back from EC2 that the pools which the step has deleted left no instance. */
export async function expectPoolsGone(run: Run, step: RemoveStep): Promise<void> {
  const pools = poolsMadeBy(run.snapshot, step.parts);
  if (pools.length === 0) return;
  forgetPauses(run, pools);
  let left: string[] = [];
  await poll(async () => {
    const byPool = await poolInstances(run.cluster);
    left = pools.flatMap((name) => byPool.get(name) ?? []).map(({ instanceId }) => instanceId);
    return left.length === 0 || undefined;
  }, READ_BACK_MS);
  if (left.length === 0) return;
  throw new CliError(
    `the pool's stack is deleted, but its instances ${firstFew(left)} still run; terminate them with 'aws ec2 terminate-instances'`,
  );
}
