/** Where the controller's own pods can run. Karpenter cannot launch those nodes itself. */
import type { IConstruct } from 'constructs';
import type { Tree } from '../../../common/records';
import type { NodeGroupSpec } from '../../../node-group/private/spec';
import type { Part } from '../../../part/private/part';
import { isKnown } from '../../../private/checks';
import { warn } from '../../../private/errors';
import { type Hosts, placePods, startingSize, unselected } from '../../controllers/private/hosts';
import type { DataPlane } from '../../private/data-plane';

const CHART_LABELS = { 'app.kubernetes.io/name': 'karpenter', 'app.kubernetes.io/instance': 'karpenter' };

/** Deploys Karpenter after enough groups to run it, and says at synthesis if there are too few. */
export function placeController(
  scope: IConstruct,
  part: Part,
  dataPlane: DataPlane,
  values: Tree,
  irsa: boolean,
  isFromFile: boolean,
): void {
  const replicas = typeof values.replicas === 'number' && isKnown(values.replicas) ? values.replicas : 1;
  const pods = { title: 'Karpenter', labels: CHART_LABELS, values, irsa, nodes: replicas, obstacle };
  placePods(scope, part, dataPlane, pods, (hosts) => {
    const problem = shortage(hosts, values, replicas, isFromFile);
    if (problem) warn(scope, 'karpenterNeedsNodes', problem);
  });
}

function shortage(
  { groups, able, nodes, why }: Hosts,
  values: Tree,
  replicas: number,
  isFromFile: boolean,
): string | undefined {
  if (nodes < replicas) {
    const remedy = isFromFile
      ? `add a node group with desiredCapacity ${replicas}, or a Fargate profile for kube-system`
      : `add a node group with minSize ${replicas}, add a Fargate profile for kube-system and set irsa, or lower replicas`;
    return `Karpenter's controller needs ${replicas} Linux ${replicas === 1 ? 'node' : 'nodes'} that it did not launch itself, and the node groups start with ${nodes} that can run it${why}, so its deploy will time out; ${remedy}`;
  }
  // The chart spreads its pods over every zone that has a Linux node, even a node whose taints keep them away.
  const subnetsOf = (some: NodeGroupSpec[]): number => new Set(some.flatMap((group) => group.subnetIds)).size;
  const counted = groups.filter(
    (group) => group.system !== 'windows' && startingSize(group) > 0 && !unselected(group, values),
  );
  if (
    replicas > 1 &&
    values.topologySpreadConstraints === undefined &&
    subnetsOf(able) === 1 &&
    subnetsOf(counted) > 1
  ) {
    return `Karpenter's chart spreads its ${replicas} pods over the zones of all node groups, and those that can run it are in one subnet; give '${able[0].name}' subnets in two zones${isFromFile ? '' : ', or set replicas to 1'}`;
  }
  return undefined;
}

function obstacle({ instanceTypes }: NodeGroupSpec): string | undefined {
  const isTiny = instanceTypes.length > 0 && instanceTypes.every((type) => /\.(nano|micro)$/.test(type));
  return isTiny ? 'has too little memory' : undefined;
}
