/** How a drain keeps Karpenter from starting nodes in a pool. The planner reads these too, so they run nothing. */
import { POOL_LABEL } from '../../contract/node-pools';
import type { NodePoolObject } from './karpenter';

/** Holds the pool's own limit on pods as JSON, for as long as it is paused. */
const PAUSED = 'kube-stacks/paused';

/**
 * The merge patch that begins a pause. Karpenter starts no node that would exceed a limit, and every node has room for
 * a pod. Limits on CPU and memory are left alone, because the pool's stack owns those fields.
 */
export function pause(pool: NodePoolObject): object {
  const annotations = { [PAUSED]: JSON.stringify(limitBeforePause(pool)) };
  return { metadata: { annotations }, spec: { limits: { pods: '0' } } };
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
