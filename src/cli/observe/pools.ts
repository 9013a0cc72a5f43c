import { minorOf } from '../../contract/versions';
import type { Cluster } from '../app/cluster';
import { listAll } from '../kubernetes/collections';
import { listBudgets, listNodes, unfinishedPods } from '../kubernetes/drain';
import {
  listDisruptionEvents,
  listNodeClasses,
  listNodePools,
  NODE_CLAIMS,
  type NodeClaimObject,
} from '../kubernetes/karpenter';
import type { Kubectl } from '../kubernetes/kubectl';
import type { PlacedPod } from '../kubernetes/scheduling';
import type { DisruptionFacts, PoolObjects } from '../model/pools';
import { claimsOfPool } from '../plan/pools/roll';
import { askKubernetes } from './in-cluster';

export async function readPoolObjects(kubectl: Kubectl, name: string): Promise<PoolObjects> {
  const [pools, classes] = await Promise.all([listNodePools(kubectl), listNodeClasses(kubectl)]);
  // Last, so that they are no older than what they are compared with.
  const claims = claimsOfPool(await listAll<NodeClaimObject>(kubectl, NODE_CLAIMS), name);
  const isNamed = ({ metadata }: { metadata: { name: string } }): boolean => metadata.name === name;
  return { pool: pools.find(isNamed), nodeClass: classes.find(isNamed), claims };
}

export async function readDisruptionFacts(kubectl: Kubectl): Promise<DisruptionFacts> {
  const [nodes, pods, budgets, events] = await Promise.all([
    listNodes(kubectl),
    unfinishedPods<PlacedPod>(kubectl),
    listBudgets(kubectl),
    listDisruptionEvents(kubectl).catch(() => []),
  ]);
  return { nodes, pods, budgets, events };
}

/** The minor that each node reports, by its instance's id. Empty if Kubernetes cannot be asked. */
export async function readKubelets(cluster: Cluster): Promise<Map<string, string>> {
  const { result: nodes = [] } = await askKubernetes(cluster, listNodes);
  return new Map(
    nodes.flatMap(({ instanceId, kubeletVersion }) =>
      instanceId && kubeletVersion ? [[instanceId, minorOf(kubeletVersion)] as const] : [],
    ),
  );
}
