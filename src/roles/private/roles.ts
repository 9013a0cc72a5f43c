import { type IPrincipal, Role } from 'aws-cdk-lib/aws-iam';
import type { Construct, IConstruct } from 'constructs';
import { refuseOptions } from '../../private/checks';
import { acknowledgeManagedPolicies } from '../../private/findings';
import { awsManagedPolicy } from '../../private/iam';
import type { RoleOptions } from '../role-options';
import { attachWellKnownPolicies } from './well-known-grants';

/** `awsPolicies` names the AWS managed policies that the role's purpose needs. */
export function createRole(
  scope: Construct,
  id: string,
  assumedBy: IPrincipal,
  awsPolicies: string[],
  options: RoleOptions = {},
): Role {
  const role = new Role(scope, id, {
    assumedBy,
    roleName: options.roleName,
    permissionsBoundary: options.permissionsBoundary,
    managedPolicies: awsPolicies.map(awsManagedPolicy),
  });
  if (awsPolicies.length > 0) {
    acknowledgeManagedPolicies(
      role,
      awsPolicies,
      'AWS documents this policy for the role, and keeps it in step with the service.',
    );
  }
  options.managedPolicies?.forEach((policy) => role.addManagedPolicy(policy));
  options.policyStatements?.forEach((statement) => role.addToPolicy(statement));
  attachWellKnownPolicies(role, options.wellKnownPolicies);
  return role;
}

/** A role that the user supplies is used as it is, so settings for one that the cluster would make are refused. */
export function checkSuppliedRole<T>(scope: IConstruct, options: T, role: keyof T, settings: keyof T & string): void {
  if (options[role]) {
    refuseOptions(
      scope,
      options,
      [settings],
      `cannot change the existing role that you pass as ${String(role)}; leave one of them out`,
    );
  }
}
