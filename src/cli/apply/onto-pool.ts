import { poll } from '../framework/concurrency';
import { refusal } from '../framework/errors';
import { firstFew } from '../framework/text';
import { idOf, mustMove, type Pod } from '../kubernetes/budgets';
import { type KubeNode, unfinishedPods } from '../kubernetes/drain';
import type { Kubectl } from '../kubernetes/kubectl';
import { readKarpenter } from '../observe/in-cluster';
import { whyClosed } from '../plan/pools/fit';
import type { Run } from './run';

/**
 * Runs `drain` if the pool can start nodes, and waits until the successors of the evicted pods have some. A pool has no
 * room in advance, so this holds even without the health gate, and for the pods of Jobs, which the gate does not count.
 */
export async function ontoPool(
  { cluster, intent }: Run,
  kubectl: Kubectl,
  pool: string,
  nodes: KubeNode[],
  drain: () => Promise<unknown>,
): Promise<void> {
  const state = await readKarpenter(kubectl);
  const closed = whyClosed(state, pool);
  if (closed) throw refusal(`no more pods were moved, because ${closed}`);
  const owners = state.pods
    .filter((pod) => mustMove(pod) && nodes.some(({ name }) => name === pod.spec.nodeName))
    .flatMap((pod) => ownerOf(pod) ?? []);
  const waitedBefore = state.pods.filter(({ spec }) => !spec.nodeName).map(idOf);
  await drain();
  let waiting: string[] = [];
  const placed = await poll(
    async () => {
      const announced = waiting.length > 0;
      waiting = (await unfinishedPods(kubectl))
        .filter((pod) => !pod.spec.nodeName && mustMove(pod) && owners.includes(ownerOf(pod) ?? ''))
        .map(idOf)
        .filter((id) => !waitedBefore.includes(id));
      if (waiting.length > 0 && !announced) {
        cluster.session.progress(`Waiting for Karpenter to start nodes for ${firstFew(waiting, 3)}...`);
      }
      return waiting.length === 0 || undefined;
    },
    (intent.gate?.timeout ?? 0) * 1000,
  );
  if (placed) return;
  throw refusal(
    `no node has come for ${firstFew(waiting)}, so no more pods were moved; 'kubectl describe pod' and 'kubectl describe nodeclaims' show why, and --health-timeout waits longer`,
  );
}

function ownerOf({ metadata: { namespace, ownerReferences: [owner] = [] } }: Pod): string | undefined {
  return owner && [namespace, owner.kind, owner.name].join('/');
}
