import { NODE_CLASS, NODE_POOL } from '../../../contract/node-pools';
import { CRD, groupKind } from '../../../contract/workloads';
import type { DeployedPart } from '../../model/deployment';
import { controllerIn } from '../../model/pools';
import type { Snapshot } from '../../model/snapshot';
import { ancestorsOf } from '../../model/targets';

/**
 * Workloads in groups that are deleted one after the other, each before those that it follows in the code. Where the
 * code gives no order, one that may run a controller or that exports something goes after the rest. Then come the pools,
 * whose nodes may run those, and last the library's own controllers.
 */
export function removalWaves(snapshot: Snapshot, workloads: DeployedPart[]): DeployedPart[][] {
  const { manifest, contents } = snapshot;
  const follows = (part: DeployedPart, other: DeployedPart): boolean => {
    const declared = manifest.parts.find(({ id }) => id === part.id);
    return declared !== undefined && [...ancestorsOf(declared, manifest.parts)].some(({ id }) => id === other.id);
  };
  const rank = (part: DeployedPart): number => {
    const { id, exports } = part;
    if (controllerIn(part)) return 4;
    if (holdsPool(snapshot, part)) return 3;
    if (Object.keys(exports).length > 0) return 2;
    const { held = [] } = contents?.holdings.get(id) ?? {};
    return held.some(({ object }) => !object || groupKind(object) === CRD) ? 1 : 0;
  };
  const waves: DeployedPart[][] = [];
  for (let left = workloads; left.length > 0;) {
    const free = left.filter((part) => !left.some((other) => follows(other, part)));
    const lowest = Math.min(...free.map(rank));
    const wave = free.length > 0 ? free.filter((part) => rank(part) === lowest) : left;
    waves.push(wave);
    left = left.filter((part) => !wave.includes(part));
  }
  return waves;
}

/** A pool's part, or a workload in which the user has declared such objects for the library's Karpenter. */
export function holdsPool({ pools, contents }: Snapshot, { id, nodePool }: DeployedPart): boolean {
  const kinds = [NODE_POOL, NODE_CLASS].map(groupKind);
  const { held = [] } = (pools && contents?.holdings.get(id)) ?? {};
  return nodePool !== undefined || held.some(({ object }) => object && kinds.includes(groupKind(object)));
}
