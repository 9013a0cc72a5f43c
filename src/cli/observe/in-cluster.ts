import type { Cluster as EksCluster } from '@aws-sdk/client-eks';
import type { Cluster } from '../app/cluster';
import { describeCluster } from '../aws/eks';
import { refusal, toCliError } from '../framework/errors';
import { connectKubectl } from '../kinds/kind';
import { listBalanced } from '../kubernetes/balancers';
import { listNodes, unfinishedPods } from '../kubernetes/drain';
import { listNodeClasses, listNodePools } from '../kubernetes/karpenter';
import type { Kubectl } from '../kubernetes/kubectl';
import { expectAnswer } from '../kubernetes/objects';
import type { PlacedPod } from '../kubernetes/scheduling';
import { orphansOf } from '../model/deployment';
import { type InCluster, type KarpenterState, partOfController } from '../model/in-cluster';
import { controllerIn } from '../model/pools';
import { poolNamedBy } from '../model/replacement';
import type { Scope, Snapshot } from '../model/snapshot';
import { readVolumes } from './placement';

/** Undefined, with no call, unless the command may remove something that Karpenter or the load balancer controller minds. */
export async function readInCluster(
  cluster: Cluster,
  snapshot: Snapshot,
  scope: Scope,
): Promise<InCluster | undefined> {
  const { removing, replacing } = scope;
  if (!removing) return undefined;
  const controller = partOfController(snapshot, 'load-balancer-controller');
  const wantsBalanced = controller && (removing === 'all' || (removing === 'orphans' && controller.orphan));
  const concernsKarpenter = replacing
    ? poolNamedBy(replacing[1])
    : Array.isArray(removing) ||
      orphansOf(snapshot).some((part) => part.nodeGroup ?? part.nodePool ?? controllerIn(part) === 'karpenter');
  const wantsKarpenter = snapshot.pools && removing !== 'all' && concernsKarpenter;
  if (!wantsBalanced && !wantsKarpenter && !(snapshot.pools && removing === 'all')) return undefined;
  const ask = removing === 'all' ? askOwnKubernetes : askKubernetes;
  const { result, ...failure } = await ask(cluster, async (kubectl) => ({
    balanced: wantsBalanced ? await listBalanced(kubectl) : undefined,
    karpenter: wantsKarpenter ? await readKarpenter(kubectl) : undefined,
  }));
  return result ?? failure;
}

type Answer<T> = Pick<InCluster, 'unreachable' | 'gone'> & { readonly result?: T };

/** For work that a command can do without. Gives its result, or why there is none. */
export async function askKubernetes<T>(
  cluster: Cluster,
  work: (kubectl: Kubectl, live: EksCluster) => Promise<T>,
): Promise<Answer<T>> {
  const live = await describeCluster(cluster.aws, cluster.manifest.name);
  if (!live?.endpoint || live.status === 'DELETING') {
    return { unreachable: 'EKS no longer has the cluster', gone: true };
  }
  try {
    const kubectl = await connectKubectl(cluster);
    await expectAnswer(kubectl);
    return { result: await work(kubectl, live) };
  } catch (error) {
    return { unreachable: toCliError(error).message };
  }
}

/** For work that deletes whatever it finds, which a kubeconfig of the user's must not turn on another cluster. */
export function askOwnKubernetes<T>(cluster: Cluster, work: (kubectl: Kubectl) => Promise<T>): Promise<Answer<T>> {
  const { kubeconfig } = cluster.session.options;
  return askKubernetes(cluster, async (kubectl, { endpoint, certificateAuthority }) => {
    if (kubeconfig) {
      const path = '--output=jsonpath={.clusters[0].cluster}';
      const entry = JSON.parse(await kubectl.run(['config', 'view', '--minify', '--flatten', path]));
      const authority = entry['certificate-authority-data'];
      if (entry.server !== endpoint && !(authority && authority === certificateAuthority?.data)) {
        throw refusal(
          `${kubeconfig} has neither the endpoint nor the certificate authority of cluster ${cluster.manifest.name}, so nothing is deleted through it; leave out --kubeconfig`,
        );
      }
    }
    return work(kubectl);
  });
}

export async function readKarpenter(kubectl: Kubectl): Promise<KarpenterState> {
  const [pools, classes, nodes, pods] = await Promise.all([
    listNodePools(kubectl),
    listNodeClasses(kubectl),
    listNodes(kubectl),
    unfinishedPods<PlacedPod>(kubectl),
  ]);
  return { pools, classes, nodes, pods, volumes: await readVolumes(kubectl, pods) };
}
