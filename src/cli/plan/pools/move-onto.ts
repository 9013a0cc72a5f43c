import { partId } from '../../../contract/manifest';
import { isCreated } from '../../aws/stack-status';
import { refusal, usageError } from '../../framework/errors';
import { mustMove } from '../../kubernetes/budgets';
import { isPausedPool } from '../../kubernetes/pool-pause';
import { poolOfNode } from '../../model/in-cluster';
import type { Effect, Step } from '../../model/plan';
import { blocks, type Problem } from '../../model/problem';
import { commandFor, poolNamedBy, type ReplaceRequest } from '../../model/replacement';
import { type LiveGroup, type Snapshot, whereDeclared } from '../../model/snapshot';
import { targetOf } from '../../model/targets';
import { hostProblems } from './controller-hosts';
import { fitProblems, whyClosed } from './fit';
import { drainPoolsSteps } from './leaving';

/** Throws unless the code declares the pool that is to take a group's pods, and that is deployed. */
export function expectDeployedPool({ manifest, parts }: Snapshot, request: ReplaceRequest, begun: boolean): void {
  const id = partId('node-pool', poolNamedBy(request.new));
  const declared = manifest.parts.filter(({ nodePool }) => nodePool);
  if (declared.some((part) => part.id === id)) {
    if (isCreated(parts.get(id))) return;
    throw refusal(`${request.new} is not deployed; run 'kube-stacks deploy --targets ${request.new}' first`);
  }
  if (!begun && !parts.has(id)) {
    throw usageError(
      `cluster ${manifest.name} has no ${request.new}; its pools are ${declared.map(targetOf).join(', ') || 'none'}`,
    );
  }
  const back = begun ? `, or go back with ${commandFor(request, '--undo')}` : '';
  throw refusal(`${request.new} is not in the code; declare it in ${whereDeclared(manifest)}${back}`);
}

/** What keeps the pods of these groups from moving onto the pool. */
export function poolMoveProblems(snapshot: Snapshot, request: ReplaceRequest, from: LiveGroup[]): Problem[] {
  if (from.length === 0) return [];
  const pool = poolNamedBy(request.new)!;
  const { karpenter, unreachable } = snapshot.inCluster ?? {};
  if (!karpenter) return [blocks(`${request.new} could not be read, so nothing was changed: ${unreachable}`)];
  const closed = whyClosed(karpenter, pool);
  if (closed) return [blocks(closed)];
  const nodes = from.flatMap((group) => group.nodes ?? []);
  return [...hostProblems(snapshot, from), ...fitProblems(karpenter, pool, nodes, request.draining.force)];
}

/** Whether a drain of the pool would move any pod. */
export function poolRunsPods({ inCluster }: Snapshot, pool: string): boolean {
  const { nodes = [], pods = [] } = inCluster?.karpenter ?? {};
  const names = nodes.filter((node) => poolOfNode(node) === pool).map(({ name }) => name);
  return pods.some((pod) => mustMove(pod) && names.includes(pod.spec.nodeName ?? ''));
}

/** For an undo. The pool lives on, so it takes pods again once these have left. */
export function leavePoolSteps(snapshot: Snapshot, { new: target, draining, maxUnavailable }: ReplaceRequest): Step[] {
  const pools = (snapshot.pools ?? []).filter(({ name }) => name === poolNamedBy(target));
  const manner = { draining, maxUnavailable, leaving: false };
  const steps = drainPoolsSteps(pools, manner);
  // Karpenter may have removed the nodes that an interrupted undo had emptied.
  const paused = snapshot.inCluster?.karpenter?.pools.find(
    (pool) => pool.metadata.name === poolNamedBy(target) && isPausedPool(pool),
  );
  if (steps.length > 0 || !paused) return steps;
  const effects: Effect[] = [
    { kind: 'drain', nodes: 0, reason: `End the pause that an earlier run left on ${target}` },
  ];
  return [{ kind: 'drain-pools', pools: [paused.metadata.name], ...manner, parts: [], effects }];
}
