import { CONTROLLERS, type ControllerName, ControllerOutput } from '../../contract/controllers';
import { type Architecture, imageOutput, NODE_POOL } from '../../contract/node-pools';
import { groupKind } from '../../contract/workloads';
import type { DisruptionBudget } from '../kubernetes/budgets';
import type { KubeNode } from '../kubernetes/drain';
import type { DisruptionEvent, NodeClaimObject, NodeClassObject, NodePoolObject } from '../kubernetes/karpenter';
import type { PlacedPod } from '../kubernetes/scheduling';
import type { Contents } from './contents';
import type { DeployedPart, Deployment } from './deployment';

/** A Karpenter node pool, by the instances that it has. EC2 knows those even when Kubernetes is out of reach. */
export interface LivePool {
  readonly name: string;
  /** The id of the part that holds it. Absent for a pool that something else made. */
  readonly part?: string;
  readonly instances: PoolInstance[];
}

export interface PoolInstance {
  readonly instanceId: string;
  readonly instanceType: string;
  readonly architecture: Architecture;
  readonly imageId: string;
  /** EC2's word, such as `running` or `shutting-down`. */
  readonly state: string;
  readonly zone?: string;
  readonly subnetId?: string;
  /** Absent for one in a capacity reservation, which Karpenter may count as either `reserved` or `on-demand`. */
  readonly capacityType?: 'spot' | 'on-demand';
}

/** What Kubernetes has of one pool. */
export interface PoolObjects {
  readonly pool?: NodePoolObject;
  readonly nodeClass?: NodeClassObject;
  readonly claims: NodeClaimObject[];
}

/** One look at a pool whose nodes are being replaced. */
export interface PoolView {
  readonly nodes: PoolInstance[];
  /** Those that its stack has given it. */
  readonly images: string[];
  /** Absent if Kubernetes cannot be asked. */
  readonly objects?: PoolObjects;
}

/** What can keep Karpenter from replacing a node, for the whole cluster. */
export interface DisruptionFacts {
  readonly nodes: KubeNode[];
  readonly pods: PlacedPod[];
  readonly budgets: DisruptionBudget[];
  readonly events: DisruptionEvent[];
}

/** The instances that are not on their way out. */
export function nodesOf(pool: Pick<LivePool, 'instances'> | undefined): PoolInstance[] {
  return (pool?.instances ?? []).filter(({ state }) => state !== 'shutting-down');
}

/** The images that a pool's stack has given it. */
export function imagesOf(part: DeployedPart | undefined): string[] {
  return (['amd64', 'arm64'] as const).flatMap((architecture) => part?.outputs[imageOutput(architecture)] ?? []);
}

/** The nodes that run another image than their pool's. */
export function laggingNodes(
  state: Pick<Deployment, 'parts'> & { pools?: LivePool[] },
  partId: string,
): PoolInstance[] {
  const images = imagesOf(state.parts.get(partId));
  return nodesOf(poolInPart(state, partId)).filter(({ imageId }) => images.length > 0 && !images.includes(imageId));
}

export function poolInPart({ pools }: { readonly pools?: LivePool[] }, partId: string): LivePool | undefined {
  return pools?.find(({ part }) => part === partId);
}

/** The names of the pools that these parts have made. */
export function poolsMadeBy(state: { readonly pools?: LivePool[] }, ids: string[]): string[] {
  return ids.flatMap((id) => poolInPart(state, id)?.name ?? []);
}

/** A pool's NodePool as Kubernetes has it, if the command has read that. */
export function liveNodePool({ contents }: { readonly contents?: Contents }, name: string): NodePoolObject | undefined {
  return [...(contents?.live.values() ?? [])]
    .flatMap((thing) => (thing.state === 'object' ? [thing.object as NodePoolObject] : []))
    .find((object) => object.metadata.name === name && groupKind(object) === groupKind(NODE_POOL));
}

/** The controller that a deployed workload holds, if it is one of the library's. */
export function controllerIn({ role, outputs }: DeployedPart): ControllerName | undefined {
  return role === 'workload' ? CONTROLLERS.find((name) => name === outputs[ControllerOutput.NAME]) : undefined;
}
