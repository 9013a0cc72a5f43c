import type { CfnCapability } from 'aws-cdk-lib/aws-eks';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { RoleOptions } from '../roles/role-options';
import type { AccessPolicy } from './access';

/** Software that EKS can run for a cluster, outside its nodes. */
export enum CapabilityType {
  /** AWS Controllers for Kubernetes. */
  ACK = 'ACK',
  /** Kube Resource Orchestrator. */
  KRO = 'KRO',
  /** Argo CD. */
  ARGOCD = 'ARGOCD',
}

/** Settings of an EKS capability. What it has created stays when it is deleted. */
export interface CapabilityOptions {
  /** Which capability this is. */
  readonly capabilityType: CapabilityType;

  /**
   * A role that trusts `capabilities.eks.amazonaws.com`.
   *
   * @default - a role is created
   */
  readonly role?: IRole;

  /**
   * Settings of the role that is created when you pass none.
   *
   * @default - no permissions
   */
  readonly roleOptions?: RoleOptions;

  /**
   * What the capability may do in the cluster, besides what EKS grants it.
   *
   * @default - nothing more
   */
  readonly accessPolicies?: AccessPolicy[];

  /**
   * Argo CD's settings, which that capability needs.
   *
   * @default - none
   */
  readonly argoCd?: CfnCapability.ArgoCdProperty;

  /**
   * Tags of the capability.
   *
   * @default - none
   */
  readonly tags?: Record<string, string>;
}
