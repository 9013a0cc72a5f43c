import { NODE_CLAIM, NODE_CLASS, NODE_POOL } from '../../contract/node-pools';
import type { KubeObject } from '../../contract/workloads';
import { type Collection, listAll, patchObject } from './collections';
import type { Kubectl } from './kubectl';
import { pause } from './pool-pause';
import type { Requirement, Taint } from './scheduling';

interface Conditioned {
  readonly conditions?: { type: string; status: string; message?: string; observedGeneration?: number }[];
}

export interface NodePoolObject extends KubeObject {
  readonly spec: {
    readonly template: {
      readonly metadata?: { labels?: Record<string, string> };
      readonly spec: { nodeClassRef: { name: string }; requirements?: Requirement[]; taints?: Taint[] };
    };
    readonly limits?: Record<string, string | number>;
    /** A pool with a fixed number of nodes starts none for a pod. */
    readonly replicas?: number;
  };
  readonly status?: Conditioned;
}

export interface NodeClassObject extends KubeObject {
  readonly status?: Conditioned & {
    readonly amis?: { requirements?: Requirement[] }[];
    readonly subnets?: { zone: string }[];
  };
}

export interface NodeClaimObject extends KubeObject {
  readonly status?: Conditioned & { readonly providerID?: string };
}

export interface DisruptionEvent {
  readonly involvedObject: { readonly kind: string; readonly name: string };
  readonly message: string;
}

export const NODE_CLAIMS: Collection = { ...NODE_CLAIM, plural: 'nodeclaims' };

export function listNodePools(kubectl: Kubectl): Promise<NodePoolObject[]> {
  return listAll(kubectl, { ...NODE_POOL, plural: 'nodepools' });
}

export function listNodeClasses(kubectl: Kubectl): Promise<NodeClassObject[]> {
  return listAll(kubectl, { ...NODE_CLASS, plural: 'ec2nodeclasses' });
}

/** Karpenter's own word on why it leaves a node. Events about objects with no namespace are in `default`. */
export async function listDisruptionEvents(kubectl: Kubectl): Promise<DisruptionEvent[]> {
  const args = ['get', 'events', '--namespace=default', '--field-selector=reason=DisruptionBlocked'];
  return (await kubectl.json<{ items: DisruptionEvent[] }>(args)).items;
}

export async function pausePool(kubectl: Kubectl, pool: NodePoolObject): Promise<void> {
  await patchObject(kubectl, pool, pause(pool));
}
