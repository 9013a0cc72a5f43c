import { EKS_GROUP_LABEL, NODE_GROUP_LABEL } from '../../../contract/deployed';
import { firstFew } from '../../framework/text';
import type { KubeNode } from '../../kubernetes/drain';
import { type PlacedPod, whyUnplaceable } from '../../kubernetes/scheduling';
import { isKarpenterPod, type KarpenterState, poolOfNode } from '../../model/in-cluster';
import { blocks, type Problem, warns } from '../../model/problem';
import type { LiveGroup, Snapshot } from '../../model/snapshot';
import { asCandidate } from '../checks/placement';

const REMEDY = 'first deploy another node group that can run it';

/**
 * Karpenter cannot start the nodes that it runs on itself, and it finds AWS through CoreDNS. So both need a node that
 * no pool owns, for as long as pools are in use. `pools` are those that go along with the `groups`.
 */
export function hostProblems(snapshot: Snapshot, groups: LiveGroup[], pools: string[] = []): Problem[] {
  const { karpenter, unreachable, gone } = snapshot.inCluster ?? {};
  const running = groups.filter(({ desiredSize }) => desiredSize > 0);
  const names = firstFew([...running.map(({ name }) => name), ...pools.map((name) => `pool:${name}`)]);
  if (!karpenter) {
    if (!unreachable || gone || running.length === 0) return [];
    const others = snapshot.groups.some((group) => !groups.includes(group) && group.desiredSize > 0);
    return others || snapshot.neighbours.some(({ nodeGroup }) => nodeGroup)
      ? [warns(`cannot tell whether Karpenter's controller can run without ${names}: ${unreachable}`)]
      : [
          blocks(
            `no other group has nodes, so Karpenter's controller may run on ${names} alone, and its pools need it; ${REMEDY}. Kubernetes could not be asked: ${unreachable}`,
          ),
        ];
  }
  const goes = (node: KubeNode): boolean =>
    pools.includes(poolOfNode(node) ?? '') || running.some((group) => isGroupNode(group, node));
  const controller = karpenter.pods.filter(isKarpenterPod);
  const usesDns = controller.some(({ spec }) => (spec.dnsPolicy ?? 'ClusterFirst').startsWith('ClusterFirst'));
  const dns = karpenter.pods.filter(
    ({ metadata }) => metadata.namespace === 'kube-system' && metadata.labels?.['k8s-app'] === 'kube-dns',
  );
  const lost = [
    losesLastHost(karpenter, controller, goes) && "Karpenter's controller",
    usesDns && losesLastHost(karpenter, dns, goes) && "CoreDNS, which Karpenter's controller needs",
  ].find(Boolean);
  return lost
    ? [
        blocks(
          `without ${names}, no Ready node outside Karpenter's pools could run ${lost}, and the pools would get no more nodes; ${REMEDY}`,
        ),
      ]
    : [];
}

function losesLastHost({ nodes }: KarpenterState, pods: PlacedPod[], goes: (node: KubeNode) => boolean): boolean {
  const runs = (node: KubeNode): boolean => pods.some(({ spec }) => spec.nodeName === node.name);
  const couldRun = (node: KubeNode): boolean => pods.some((pod) => !whyUnplaceable(pod, [], [asCandidate(node)]));
  const lasting = nodes.filter((node) => !goes(node) && !poolOfNode(node) && node.ready);
  return (
    nodes.some((node) => goes(node) && (runs(node) || (!poolOfNode(node) && couldRun(node)))) &&
    !lasting.some((node) => runs(node) || (!node.cordoned && couldRun(node)))
  );
}

/** By its labels, unless the group's nodes were read. */
function isGroupNode({ type, name, physicalName, nodes }: LiveGroup, node: KubeNode): boolean {
  if (nodes) return nodes.some((each) => each.name === node.name);
  return type === 'managed' ? node.labels[EKS_GROUP_LABEL] === physicalName : node.labels[NODE_GROUP_LABEL] === name;
}
