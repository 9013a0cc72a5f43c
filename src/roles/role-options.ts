import type { IManagedPolicy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { WellKnownPolicy } from './well-known-policy';

/** Settings of an IAM role that this library creates. */
export interface RoleOptions {
  /**
   * The role's name.
   *
   * @default - CloudFormation generates a name
   */
  readonly roleName?: string;

  /**
   * The role's permissions boundary.
   *
   * @default - none, or the one that `PermissionsBoundary.of()` applies
   */
  readonly permissionsBoundary?: IManagedPolicy;

  /**
   * Managed policies to attach, besides those that the role's purpose needs.
   *
   * @default - none
   */
  readonly managedPolicies?: IManagedPolicy[];

  /**
   * Statements of an inline policy.
   *
   * @default - none
   */
  readonly policyStatements?: PolicyStatement[];

  /**
   * Ready-made permissions for common controllers, such as ExternalDNS.
   *
   * @default - none
   */
  readonly wellKnownPolicies?: WellKnownPolicy[];
}
