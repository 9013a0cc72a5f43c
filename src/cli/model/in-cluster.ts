import type { ControllerName } from '../../contract/controllers';
import { POOL_LABEL } from '../../contract/node-pools';
import type { Balanced } from '../kubernetes/balancers';
import { isReady } from '../kubernetes/conditions';
import type { KubeNode } from '../kubernetes/drain';
import type { NodeClassObject, NodePoolObject } from '../kubernetes/karpenter';
import type { PlacedPod, Volume } from '../kubernetes/scheduling';
import type { DeployedPart, Deployment } from './deployment';
import { controllerIn } from './pools';

/** What Kubernetes says of the library's controllers, for a command that removes something. */
export interface InCluster {
  /** Why it could not be asked. */
  readonly unreachable?: string;
  /** EKS no longer has the cluster. */
  readonly gone?: boolean;
  /** Only if the load balancer controller may go. */
  readonly balanced?: Balanced[];
  /** Only if nodes or Karpenter may go from a cluster that lives on. */
  readonly karpenter?: KarpenterState;
}

export interface KarpenterState {
  readonly pools: NodePoolObject[];
  readonly classes: NodeClassObject[];
  readonly nodes: KubeNode[];
  /** All that have not finished. */
  readonly pods: PlacedPod[];
  readonly volumes: Volume[];
}

export function partOfController({ parts }: Pick<Deployment, 'parts'>, name: ControllerName): DeployedPart | undefined {
  return [...parts.values()].find((part) => controllerIn(part) === name);
}

export function isKarpenterPod({ metadata: { labels = {} } }: PlacedPod): boolean {
  return [labels['app.kubernetes.io/name'], labels['app.kubernetes.io/instance']].includes('karpenter');
}

export function karpenterRuns(pods: PlacedPod[]): boolean {
  return pods.some((pod) => isKarpenterPod(pod) && isReady(pod));
}

export function poolOfNode({ labels }: KubeNode): string | undefined {
  return labels[POOL_LABEL];
}
