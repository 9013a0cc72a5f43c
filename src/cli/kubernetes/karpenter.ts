import { NODE_CLAIM, NODE_CLASS, NODE_POOL, POOL_LABEL } from '../../contract/node-pools';
import type { KubeObject } from '../../contract/workloads';
import { type Collection, listAll, patchObject } from './collections';
import type { Kubectl } from './kubectl';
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
/** Holds the pool's own limit on pods as JSON, for as long as it is paused. */
const PAUSED = 'kube-stacks/paused';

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

/**
 * Keeps Karpenter from starting nodes in the pool. It starts none that would exceed a limit, and every node has room
 * for a pod. Limits on CPU and memory are left alone, because the pool's stack owns those fields.
 */
export async function pausePool(kubectl: Kubectl, pool: NodePoolObject): Promise<void> {
  const annotations = { [PAUSED]: JSON.stringify(limitBeforePause(pool)) };
  await patchObject(kubectl, pool, { metadata: { annotations }, spec: { limits: { pods: '0' } } });
}

/** The merge patch that ends a pause. */
export function resumption(pool: NodePoolObject): object {
  return { metadata: { annotations: { [PAUSED]: null } }, spec: { limits: { pods: limitBeforePause(pool) } } };
}

/** The shell command that ends a pause, and opens the nodes that the drain has cordoned. */
export function resumeCommand(pool: NodePoolObject): string {
  const { name } = pool.metadata;
  return `kubectl patch nodepool ${name} --type=merge --patch='${JSON.stringify(resumption(pool))}' && kubectl uncordon --selector=${POOL_LABEL}=${name}`;
}

/** A run that was interrupted leaves it so. The annotation alone is stale: someone has restored the limit since. */
export function isPausedPool({ metadata, spec }: NodePoolObject): boolean {
  return metadata.annotations?.[PAUSED] !== undefined && String(spec.limits?.pods) === '0';
}

/** For any command that comes across a paused pool. */
export function pauseNotice(pool: NodePoolObject | undefined): string | undefined {
  if (!pool || !isPausedPool(pool)) return undefined;
  return `pool:${pool.metadata.name} starts no node, because a drain has paused it; unless that drain is still running, run: ${resumeCommand(pool)}`;
}

function limitBeforePause(pool: NodePoolObject): string | number | null {
  return isPausedPool(pool) ? JSON.parse(pool.metadata.annotations![PAUSED]) : (pool.spec.limits?.pods ?? null);
}
