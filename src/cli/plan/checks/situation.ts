import { minorDistance } from '../../../contract/versions';
import type { Evidence } from '../../model/evidence';
import { partsIn, rollsIn, type Step } from '../../model/plan';
import type { LivePool } from '../../model/pools';
import { type LiveGroup, partWithRole, type Snapshot } from '../../model/snapshot';

export interface Situation {
  readonly state: Snapshot;
  readonly evidence: Evidence;
  readonly steps: Step[];
  readonly rollback: boolean;
  /** The command exists to move versions. */
  readonly upgrade: boolean;
  /** It waits until Karpenter has replaced the nodes of a pool that rolls. */
  readonly awaitsPools?: boolean;
}

type Steps = Pick<Situation, 'state' | 'steps'>;

export function deployedIds(steps: Step[]): string[] {
  return partsIn(steps.filter(({ kind }) => kind === 'deploy'));
}

export function deploysControlPlane({ state, steps }: Steps): boolean {
  return deployedIds(steps).includes(partWithRole(state.manifest, 'control-plane')?.id ?? '');
}

/** How many minors the steps move the control plane; negative when it goes back. */
export function distance(situation: Steps): number {
  const { manifest, controlPlane } = situation.state;
  return controlPlane && deploysControlPlane(situation) ? minorDistance(manifest.version, controlPlane.version) : 0;
}

export function deployedGroups({ state, steps }: Steps): LiveGroup[] {
  const ids = deployedIds(steps);
  return state.groups.filter(({ part = '' }) => ids.includes(part));
}

export function rollingGroups({ state, steps }: Steps): LiveGroup[] {
  const ids = rollsIn(steps).map(({ part }) => part);
  return state.groups.filter(({ part }) => part && ids.includes(part));
}

/** Those that have nodes. */
export function rollingPools({ state, steps }: Steps): LivePool[] {
  const ids = rollsIn(steps).flatMap(({ part, nodes }) => (nodes ? part : []));
  return (state.pools ?? []).filter(({ part }) => part && ids.includes(part));
}
