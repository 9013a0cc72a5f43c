import { type IManagedPolicy, type IRole, ManagedPolicy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Aws } from 'aws-cdk-lib/core';
import { acknowledgeWildcards } from './findings';

export function allow(actions: string[], resources: string[], conditions?: Record<string, unknown>): PolicyStatement {
  return new PolicyStatement({ actions, resources, conditions });
}

export function regionalArn(service: string, resource: string): string {
  return `arn:${Aws.PARTITION}:${service}:${Aws.REGION}:${Aws.ACCOUNT_ID}:${resource}`;
}

/** `actions` maps a service to its actions, separated by white space. */
export function actionsOf(actions: Record<string, string>): string[] {
  return Object.entries(actions).flatMap(([service, names]) => names.split(/\s+/).map((name) => `${service}:${name}`));
}

/** Adds the statements to the role, and answers cdk-nag for their wildcards with `reason`. */
export function grantWithWildcards(role: IRole, statements: PolicyStatement[], reason: string): void {
  for (const statement of statements) role.addToPrincipalPolicy(statement);
  acknowledgeWildcards(role, statements, reason);
}

const awsPolicies = new Map<string, IManagedPolicy>();

/** One object for each name: every group's role asks, and the CDK defines a new class for each call. */
export function awsManagedPolicy(name: string): IManagedPolicy {
  const policy = awsPolicies.get(name) ?? ManagedPolicy.fromAwsManagedPolicyName(name);
  awsPolicies.set(name, policy);
  return policy;
}
