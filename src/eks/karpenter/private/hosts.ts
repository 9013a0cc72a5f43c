/** Where the controller's own pods can run. Karpenter cannot launch those nodes itself. */
import type { IConstruct } from 'constructs';
import type { Tree } from '../../../common/records';
import { type Taint, TaintEffect } from '../../../node-group/node-options';
import { formatTaint } from '../../../node-group/private/labels';
import type { NodeGroupSpec } from '../../../node-group/private/spec';
import type { Part } from '../../../part/private/part';
import { isKnown } from '../../../private/checks';
import { warn } from '../../../private/errors';
import type { DataPlane } from '../../private/data-plane';
import { selectsPod } from '../../private/fargate';
import { ACCOUNT } from './values';

interface Toleration {
  readonly key?: string;
  readonly operator?: string;
  readonly value?: string;
  readonly effect?: string;
}

const CHART_TOLERATIONS: Toleration[] = [{ key: 'CriticalAddonsOnly', operator: 'Exists' }];
const CHART_LABELS = { 'app.kubernetes.io/name': 'karpenter', 'app.kubernetes.io/instance': 'karpenter' };
/** Nodes get these by themselves, so a group's options do not say whether it has one. */
const AUTOMATIC_LABEL = /(^|\.)(kubernetes\.io|k8s\.io|k8s\.aws|amazonaws\.com)\//;

/** Deploys Karpenter after enough groups to run it, and says at synthesis if there are too few. Its template stays as it is. */
export function placeController(
  scope: IConstruct,
  part: Part,
  dataPlane: DataPlane,
  values: Tree,
  irsa: boolean,
): void {
  const replicas = typeof values.replicas === 'number' && isKnown(values.replicas) ? values.replicas : 1;
  const groups: NodeGroupSpec[] = [];
  let awaited = 0;
  dataPlane.onNodeGroup((spec, groupPart) => {
    groups.push(spec);
    if (awaited >= replicas || obstacle(spec, values)) return;
    awaited += startingSize(spec);
    part.dependOn(groupPart);
  });

  scope.node.addValidation({
    validate: () => {
      const labels = { ...CHART_LABELS, ...Object(values.podLabels) };
      const onFargate = dataPlane.fargateSelectors.some((each) =>
        selectsPod(each, ACCOUNT.kubernetesNamespace, labels),
      );
      if (onFargate) {
        return irsa
          ? []
          : [
              "a Fargate profile selects Karpenter's pods, and EKS Pod Identity does not work on Fargate; set irsa: true, or give the profile's selector labels that leave Karpenter out",
            ];
      }
      const problem = dataPlane.hasOtherNodes ? undefined : shortage(groups, values, replicas);
      if (problem) warn(scope, 'karpenterNeedsNodes', problem);
      return [];
    },
  });
}

function shortage(groups: NodeGroupSpec[], values: Tree, replicas: number): string | undefined {
  const able = groups.filter((group) => !obstacle(group, values));
  const nodes = able.reduce((sum, group) => sum + startingSize(group), 0);
  if (nodes < replicas) {
    const reasons = groups.flatMap((group) =>
      able.includes(group) ? [] : `'${group.name}' ${obstacle(group, values)}`,
    );
    const why = reasons.length > 0 ? ` (${reasons.join('; ')})` : '';
    return `Karpenter's controller needs ${replicas} Linux ${replicas === 1 ? 'node' : 'nodes'} that it did not launch itself, and the node groups start with ${nodes} that can run it${why}, so its deploy will time out; add a node group with minSize ${replicas}, add a Fargate profile for kube-system and set irsa, or lower replicas`;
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
    return `Karpenter's chart spreads its ${replicas} pods over the zones of all node groups, and those that can run it are in one subnet; give '${able[0].name}' subnets in two zones, or set replicas to 1`;
  }
  return undefined;
}

/** A size that is a token may be enough. */
function startingSize({ options, minSize }: NodeGroupSpec): number {
  const size = options.desiredSize ?? minSize;
  return isKnown(size) ? size : Infinity;
}

/** Why a group cannot run the controller. It completes the group's name. */
function obstacle(group: NodeGroupSpec, values: Tree): string | undefined {
  if (group.system === 'windows') return 'runs Windows';
  if (startingSize(group) === 0) return 'starts with no node';
  const tolerations: Toleration[] = Array.isArray(values.tolerations) ? values.tolerations : CHART_TOLERATIONS;
  const taint = [...group.taints, ...(group.options.initialTaints ?? [])].find(
    (each) => each.effect !== TaintEffect.PREFER_NO_SCHEDULE && !tolerations.some((one) => tolerates(one, each)),
  );
  if (taint) return `has the taint ${formatTaint(taint)}`;
  const label = unselected(group, values);
  if (label) return `lacks the label ${label}`;
  const isTiny = group.instanceTypes.length > 0 && group.instanceTypes.every((type) => /\.(nano|micro)$/.test(type));
  return isTiny ? 'has too little memory' : undefined;
}

function unselected({ labels }: NodeGroupSpec, values: Tree): string | undefined {
  return Object.entries(Object(values.nodeSelector))
    .find(([key, value]) => value !== null && isKnown(value) && !AUTOMATIC_LABEL.test(key) && labels[key] !== value)
    ?.join('=');
}

function tolerates({ key, operator, value = '', effect }: Toleration, taint: Taint): boolean {
  if ((key && key !== taint.key) || (effect && effect !== taint.effect)) return false;
  return operator === 'Exists' || value === (taint.value ?? '');
}
