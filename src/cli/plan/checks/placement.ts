import { EKS_GROUP_LABEL, groupLabel, NodeGroupResource } from '../../../contract/deployed';
import { type NodeGroupManifest, UNRESOLVED } from '../../../contract/manifest';
import { blockedPods, mustMove } from '../../kubernetes/budgets';
import type { KubeNode } from '../../kubernetes/drain';
import { type Candidate, type PlacedPod, whyUnplaceable } from '../../kubernetes/scheduling';
import type { Placement } from '../../model/evidence';
import { type Step, type StepOf, stepsOf, updatesIn } from '../../model/plan';
import { type Problem, warns } from '../../model/problem';
import { partOfGroup, type Snapshot } from '../../model/snapshot';
import { inputsOf, resolved } from '../inputs';

type Move = StepOf<'move'>;

const ARCHITECTURE = 'kubernetes.io/arch';
/** Kubernetes and the autoscaler put these on a node for a while. */
const PASSING_TAINT = /^(node\.(cloudprovider\.)?kubernetes\.io\/|DeletionCandidateOfClusterAutoscaler$)/;
const PODS_NAMED = 3;

/** Warns of the pods that could not leave the old nodes, or could not run on the new ones. */
export function placementProblems(snapshot: Snapshot, steps: Step[], placement: Placement | undefined): Problem[] {
  const [move] = stepsOf(steps, 'move');
  if (!move || !placement) return [];
  const { volumes, budgets, zones } = placement;
  const ownerOf = ({ metadata }: PlacedPod): string | undefined => metadata.ownerReferences?.[0]?.kind;
  const pods = placement.pods.filter(mustMove);
  const nodes = candidates(snapshot, steps, move, zones);
  const sources = new Map(move.from.flatMap((group) => group.nodes ?? []).map((node) => [node.name, node]));
  const stuck = (pod: PlacedPod): string | undefined => {
    const reason = whyUnplaceable(pod, volumes, nodes);
    if (reason) return `could not run on the new nodes: ${reason}`;
    const [from, to] = [sources.get(pod.spec.nodeName ?? ''), nodes[0]].map((node) => node?.labels[ARCHITECTURE]);
    return from && to && from !== to ? `would move from ${from} to ${to}, which needs images for ${to}` : undefined;
  };
  const forced = move.request.draining.force;
  const unowned = forced ? 'would be deleted for good' : 'would stop the drain without --force';
  return [
    ...byReason(pods, stuck),
    ...byReason(pods, (pod) => (ownerOf(pod) ? undefined : `${unowned}, having no controller`)),
    ...(forced ? [] : blockedPods(pods, budgets).slice(0, PODS_NAMED)).map((line) => `the drain may stop: ${line}`),
  ].map(warns);
}

export function byReason(pods: PlacedPod[], reasonOf: (pod: PlacedPod) => string | undefined): string[] {
  const found = new Map<string, string[]>();
  for (const pod of pods) {
    const reason = reasonOf(pod);
    if (reason) found.set(reason, [...(found.get(reason) ?? []), `${pod.metadata.namespace}/${pod.metadata.name}`]);
  }
  return [...found].map(([reason, names]) => {
    const more = names.length > PODS_NAMED ? ` and ${names.length - PODS_NAMED} more` : '';
    return `${names.length > 1 ? 'pods' : 'pod'} ${names.slice(0, PODS_NAMED).join(', ')}${more} ${reason}`;
  });
}

/** The nodes themselves where they run and stay as they are, and otherwise those that the code describes. */
function candidates(snapshot: Snapshot, steps: Step[], { to, request }: Move, zones?: string[]): Candidate[] {
  const live = snapshot.groups.find((group) =>
    'part' in to ? group.part === to.part : group.physicalName === to.physicalName,
  );
  const edited = updatesIn(steps).some(({ part, changes }) => part.nodeGroup === request.new && changes.length > 0);
  const running = (live?.nodes ?? []).map(asCandidate);
  const declared = snapshot.manifest.nodeGroups.find(({ name }) => name === request.new);
  if (request.undo || !declared || (running.length > 0 && !edited)) return running;
  return predictedNodes(declared, snapshot.place.region, zones);
}

export function asCandidate({ name, labels, taints = [] }: KubeNode): Candidate {
  return { name, labels, taints: taints.filter(({ key }) => !PASSING_TAINT.test(key)) };
}

/** One for each zone and instance type, with the labels that the kubelet, the cloud controller and EKS would add. */
export function predictedNodes(group: NodeGroupManifest, region: string, zones?: string[]): Candidate[] {
  const known = (value: string | undefined): string | null => (value && value !== UNRESOLVED ? value : null);
  const types = group.instanceTypes.length > 0 ? group.instanceTypes.map(known) : [null];
  const architecture = types.some(Boolean) ? known(group.architecture) : null;
  const system = /^windows/i.test(group.amiFamily) ? 'windows' : 'linux';
  const labels = {
    ...Object.fromEntries(
      Object.entries(group.labels).map(([key, value]) => [key, value === UNRESOLVED ? null : value]),
    ),
    ...groupLabel(group.name),
    [ARCHITECTURE]: architecture,
    'beta.kubernetes.io/arch': architecture,
    'kubernetes.io/os': system,
    'beta.kubernetes.io/os': system,
    'topology.kubernetes.io/region': region,
    'failure-domain.beta.kubernetes.io/region': region,
    'topology.k8s.aws/zone-id': null,
    // No selector can name these yet.
    'kubernetes.io/hostname': '(new)',
    ...(group.type === 'managed' && {
      [EKS_GROUP_LABEL]: '(new)',
      'eks.amazonaws.com/capacityType': group.spot ? 'SPOT' : 'ON_DEMAND',
    }),
  };
  return (zones ?? [null]).flatMap((zone) =>
    types.map((type) => ({
      taints: group.taints ?? [],
      labels: {
        ...labels,
        'topology.kubernetes.io/zone': zone,
        'failure-domain.beta.kubernetes.io/zone': zone,
        'topology.ebs.csi.aws.com/zone': zone,
        'node.kubernetes.io/instance-type': type,
        'beta.kubernetes.io/instance-type': type,
      },
    })),
  );
}

/** The subnets that the code gives the new group, if all of them are known before the deploy. */
export function declaredSubnets(snapshot: Snapshot, { request }: Move): string[] | undefined {
  const part = request.undo ? undefined : partOfGroup(snapshot.manifest, request.new);
  if (!part) return undefined;
  const { after } = inputsOf(snapshot, part, [part.id]);
  const { Resources } = resolved(snapshot, snapshot.templates.get(part.id)!.declared, after);
  const { Subnets, VPCZoneIdentifier } = Resources?.[NodeGroupResource.GROUP]?.Properties ?? {};
  const subnets = [Subnets ?? VPCZoneIdentifier].flat();
  return subnets.every((subnet) => typeof subnet === 'string') ? subnets : undefined;
}
