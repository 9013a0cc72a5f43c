/** Where a controller's own pods can run. */
import type { IConstruct } from 'constructs';
import type { Tree } from '../../../common/records';
import { tolerates, type Toleration } from '../../../common/tolerations';
import { TaintEffect } from '../../../node-group/node-options';
import { formatTaint } from '../../../node-group/private/labels';
import type { NodeGroupSpec } from '../../../node-group/private/spec';
import type { Part } from '../../../part/private/part';
import { isKnown } from '../../../private/checks';
import type { DataPlane } from '../../private/data-plane';
import { selectsPod } from '../../private/fargate';
import { NAMESPACE } from './controller';

/** Karpenter's chart has these, and the other controllers are given them. */
export const SYSTEM_TOLERATIONS: Toleration[] = [{ key: 'CriticalAddonsOnly', operator: 'Exists' }];
/** Nodes get these by themselves, so a group's options do not say whether it has one. */
const AUTOMATIC_LABEL = /(^|\.)(kubernetes\.io|k8s\.io|k8s\.aws|amazonaws\.com)\//;

export interface Pods {
  /** As a sentence names the controller. */
  readonly title: string;
  /** Those that the chart gives them. */
  readonly labels: Record<string, string>;
  /** The chart's, with `tolerations`, `nodeSelector` and `podLabels` at the top. */
  readonly values: Tree;
  readonly irsa: boolean;
  /** How many they need. */
  readonly nodes: number;
  /** A reason of this controller's own why a group cannot run them. It completes the group's name. */
  readonly obstacle?: (group: NodeGroupSpec) => string | undefined;
}

export interface Hosts {
  readonly groups: NodeGroupSpec[];
  /** The groups that can run the pods, and how many nodes those start with. */
  readonly able: NodeGroupSpec[];
  readonly nodes: number;
  /** Why the others cannot, in brackets after a space. Empty if there are no others. */
  readonly why: string;
}

/**
 * Deploys a controller after enough groups to run it. Its template stays as it is.
 * `review` is called at synthesis, if only the groups can run the pods.
 */
export function placePods(
  scope: IConstruct,
  part: Part,
  dataPlane: DataPlane,
  pods: Pods,
  review: (hosts: Hosts) => void,
): void {
  const groups: NodeGroupSpec[] = [];
  let awaited = 0;
  dataPlane.onNodeGroup((spec, groupPart) => {
    groups.push(spec);
    if (awaited >= pods.nodes || obstacle(spec, pods)) return;
    awaited += startingSize(spec);
    part.dependOn(groupPart);
  });

  scope.node.addValidation({
    validate: () => {
      const { title, irsa } = pods;
      const labels = { ...pods.labels, ...Object(pods.values.podLabels) };
      if (dataPlane.fargateSelectors.some((each) => selectsPod(each, NAMESPACE, labels))) {
        return irsa
          ? []
          : [
              `a Fargate profile selects ${title}'s pods, and EKS Pod Identity does not work on Fargate; set irsa: true, or give the profile's selector labels that leave ${title} out`,
            ];
      }
      if (!dataPlane.hasOtherNodes) review(hostsAmong(groups, pods));
      return [];
    },
  });
}

function hostsAmong(groups: NodeGroupSpec[], pods: Pods): Hosts {
  const able = groups.filter((group) => !obstacle(group, pods));
  const reasons = groups.flatMap((group) => (able.includes(group) ? [] : `'${group.name}' ${obstacle(group, pods)}`));
  return {
    groups,
    able,
    nodes: able.reduce((sum, group) => sum + startingSize(group), 0),
    why: reasons.length > 0 ? ` (${reasons.join('; ')})` : '',
  };
}

/** A size that is a token may be enough. */
export function startingSize({ options, minSize }: NodeGroupSpec): number {
  const size = options.desiredSize ?? minSize;
  return isKnown(size) ? size : Infinity;
}

/** Why a group cannot run the controller. It completes the group's name. */
function obstacle(group: NodeGroupSpec, pods: Pods): string | undefined {
  const { values } = pods;
  if (group.system === 'windows') return 'runs Windows';
  if (startingSize(group) === 0) return 'starts with no node';
  const tolerations: Toleration[] = Array.isArray(values.tolerations) ? values.tolerations : SYSTEM_TOLERATIONS;
  const taint = [...group.taints, ...(group.options.initialTaints ?? [])].find(
    (each) => each.effect !== TaintEffect.PREFER_NO_SCHEDULE && !tolerates(tolerations, each),
  );
  if (taint) return `has the taint ${formatTaint(taint)}`;
  const label = unselected(group, values);
  return label ? `lacks the label ${label}` : pods.obstacle?.(group);
}

/** A label of the pods' `nodeSelector` that the group lacks. */
export function unselected({ labels }: NodeGroupSpec, values: Tree): string | undefined {
  return Object.entries(Object(values.nodeSelector))
    .find(([key, value]) => value !== null && isKnown(value) && !AUTOMATIC_LABEL.test(key) && labels[key] !== value)
    ?.join('=');
}
