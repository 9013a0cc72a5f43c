import { POOL_LABEL } from '../../contract/node-pools';
import type { KubeObject } from '../../contract/workloads';
import type { Cluster } from '../app/cluster';
import { deletePoolTemplates, terminateInstances } from '../aws/karpenter';
import { poll } from '../framework/concurrency';
import { CliError } from '../framework/errors';
import { counted, firstFew } from '../framework/text';
import { poolInstances } from '../kinds/pools';
import { deleteObjects, dropFinalizers, listAll, listServedWebhooks } from '../kubernetes/collections';
import { unfinishedPods } from '../kubernetes/drain';
import { listNodeClasses, listNodePools, NODE_CLAIMS } from '../kubernetes/karpenter';
import type { Kubectl } from '../kubernetes/kubectl';
import type { PlacedPod } from '../kubernetes/scheduling';
import { karpenterRuns } from '../model/in-cluster';
import type { StepOf } from '../model/plan';
import { isSelected, type Selection } from '../model/pool-actions';
import type { PoolInstance } from '../model/pools';
import { askOwnKubernetes } from '../observe/in-cluster';
import { startDeleting } from './delete-stack';
import type { Run } from './run';

type EndPools = StepOf<'end-pools'>;

const TERMINATION_MS = 20 * 60_000;
/** Karpenter may still start the instances that it had decided on. */
const MAX_ROUNDS = 3;
/** With no instance left, a controller that works needs seconds to release its objects. */
const RELEASE_SECONDS = 60;

/** Ends with no instance and no object of the pools, unless Kubernetes is out of reach. Then later steps see to the rest. */
export async function endPoolsStep(run: Run, step: EndPools): Promise<void> {
  const { cluster } = run;
  const { session } = cluster;
  const { result: runs, unreachable, gone } = await askOwnKubernetes(cluster, (kubectl) => deletePools(kubectl, step));
  if (unreachable && !gone) {
    session.warn(`the pools are left for their stacks to delete: ${unreachable}`);
    // While a NodePool exists, Karpenter replaces each instance that is terminated.
    for (const stack of step.stacks) await startDeleting(cluster, stack);
  }
  const patience = gone || runs === false ? 0 : step.timeout;
  const count = (await instancesOf(cluster, step.pools)).length;
  if (count > 0 && patience > 0) {
    session.progress(`Waiting for Karpenter to remove ${counted(count, 'node')}...`);
    await poll(async () => (await instancesOf(cluster, step.pools)).length === 0 || undefined, patience * 1000);
  }
  await terminateAll(run, step.pools);
  if (unreachable) return;
  const released = await askOwnKubernetes(cluster, (kubectl) =>
    release(kubectl, step, Math.min(patience, RELEASE_SECONDS)),
  );
  if (released.unreachable) {
    session.warn(`the pools' objects are left for their stacks to delete: ${released.unreachable}`);
  }
}

export async function sweepPoolsStep(run: Run, { pools }: StepOf<'sweep-pools'>): Promise<void> {
  const { aws, manifest } = run.cluster;
  await terminateAll(run, pools);
  const left = (await instancesOf(run.cluster, pools)).map(({ instanceId }) => instanceId);
  if (left.length > 0) {
    throw new CliError(
      `something still starts instances for the cluster's pools, such as ${firstFew(left)}; stop it, and run the command again`,
    );
  }
  const names = await deletePoolTemplates(aws, manifest.name, (pool) => isSelected(pools, pool));
  run.swept.push(...names.map((name) => `launch template ${name}`));
}

/** Resolves to whether Karpenter runs. */
async function deletePools(kubectl: Kubectl, { pools, dropsWebhooks }: EndPools): Promise<boolean> {
  if (dropsWebhooks) await deleteObjects(kubectl, await listServedWebhooks(kubectl));
  await deleteObjects(kubectl, named(await listNodePools(kubectl), pools));
  return karpenterRuns(await unfinishedPods<PlacedPod>(kubectl));
}

/** Karpenter's finalizers only guard instances and launch templates, which this command removes itself. */
async function release(kubectl: Kubectl, { pools, classes }: EndPools, seconds: number): Promise<void> {
  const ownClasses = async (): Promise<KubeObject[]> => named(await listNodeClasses(kubectl), classes);
  await deleteObjects(kubectl, await ownClasses());
  if (await poll(async () => (await ownClasses()).length === 0 || undefined, seconds * 1000)) return;
  kubectl.session.progress("Karpenter has not released the pools' objects, so its finalizers are removed.");
  const members = [
    ...(await listAll(kubectl, NODE_CLAIMS)),
    ...(await listAll(kubectl, { apiVersion: 'v1', kind: 'Node', plural: 'nodes' })),
  ].filter(({ metadata: { labels = {} } }) => POOL_LABEL in labels && isSelected(pools, labels[POOL_LABEL]));
  await deleteObjects(kubectl, members);
  await dropFinalizers(kubectl, [...members, ...(await ownClasses())], (name) =>
    /^karpenter\.(sh|k8s\.aws)\//.test(name),
  );
}

async function terminateAll({ cluster, swept }: Run, pools: Selection): Promise<void> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const ids = (await instancesOf(cluster, pools)).map(({ instanceId }) => instanceId);
    if (ids.length === 0) return;
    cluster.session.progress(`Terminating ${firstFew(ids)}...`);
    await terminateInstances(cluster.aws, ids);
    swept.push(...ids.map((id) => `instance ${id}`));
    let left = ids;
    await poll(async () => {
      const now = await instancesOf(cluster, pools);
      left = ids.filter((id) => now.some(({ instanceId }) => instanceId === id));
      return left.length === 0 || undefined;
    }, TERMINATION_MS);
    if (left.length > 0) throw new CliError(`EC2 is still terminating ${firstFew(left)}; run the command again`);
  }
}

async function instancesOf(cluster: Cluster, pools: Selection): Promise<PoolInstance[]> {
  return [...(await poolInstances(cluster))].flatMap(([name, instances]) => (isSelected(pools, name) ? instances : []));
}

function named(objects: KubeObject[], selection: Selection): KubeObject[] {
  return objects.filter(({ metadata }) => isSelected(selection, metadata.name));
}
