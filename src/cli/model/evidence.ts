import type { Tree } from '../../common/records';
import type { DisruptionBudget } from '../kubernetes/budgets';
import type { PlacedPod, Volume } from '../kubernetes/scheduling';
import type { GateEvidence } from './health';
import type { Problem } from './problem';

export interface Budgets {
  /** A line for each pod that could not be evicted. */
  readonly blocked: string[];
  /** A line for each pod or node that asks Karpenter to leave it. */
  readonly shielded?: string[];
  /** Why the cluster could not be asked. */
  readonly unreadable?: string;
}

/** What the checks of a version's move and of a roll need. A field is absent if no step needs it, or it is denied. */
export interface Readiness {
  readonly insights?: { readonly name: string; readonly status: string; readonly reason?: string }[];
  /** By subnet id. */
  readonly freeAddresses?: Map<string, number>;
  readonly budgets: Budgets;
  /** The minor that each node reports, by its instance's id. Read only for the pools' sake. */
  readonly kubelets?: Map<string, string>;
  /** When the upgrade to the running version began, if there was one. */
  readonly upgradedAt?: Date;
}

/** The pods that a replacement moves, and what holds them. */
export interface Placement {
  readonly pods: PlacedPod[];
  readonly budgets: DisruptionBudget[];
  readonly volumes: Volume[];
  /** Those of the new group, if they can be known before it exists. */
  readonly zones?: string[];
}

/** What the checks need beyond the snapshot. Only what the steps call for is read. */
export interface Evidence extends Readiness {
  readonly now: Date;
  readonly bootstrapped: boolean;
  /** Why its last operation failed, by the id of each stack that is left failed. */
  readonly causes: Map<string, string>;
  /** The stacks that import each export that would change or go. */
  readonly importers: Map<string, string[]>;
  /** The names of the stacks to be deleted that have termination protection. */
  readonly protectedStacks: string[];
  /** The security groups in the stacks to be deleted. */
  readonly securityGroups: string[];
  /** The present value, by path, of the SSM parameters that the children of a nested root read for themselves. */
  readonly childParameters: Map<string, string | undefined>;
  /** The roles that would be deleted with one group while another's nodes run as them. */
  readonly borrowedRoles: { readonly role: string; readonly owner: string; readonly user: string }[];
  /** What each guard of a self-managed cluster last accepted, by part id. */
  readonly accepted: Map<string, Tree>;
  /** Why etcd cannot afford to lose a member now. */
  readonly etcdTrouble?: string;
  readonly quotas: Problem[];
  readonly gate?: GateEvidence;
  readonly placement?: Placement;
}
