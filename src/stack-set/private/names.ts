import type { IConstruct } from 'constructs';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { fitted } from '../../private/names';
import { topLevelStack } from '../../private/stacks';

const SET_NAME = /^[A-Za-z][A-Za-z0-9-]{0,127}$/;
const ROLE_NAME = /^[\w+=,.@-]{1,64}$/;
const ROLE_ARN = /^arn:[a-z-]+:iam::\d{12}:role\/\S+$/;

export function stackSetName(set: IConstruct, stated: string | undefined, inStack: boolean): string {
  const name = stated ?? defaultName(set, inStack);
  if (!SET_NAME.test(name)) {
    fail(
      set,
      `stackSetName must be literal text of at most 128 letters, digits and hyphens, a letter first, got '${name}'`,
    );
  }
  return name;
}

function defaultName(set: IConstruct, inStack: boolean): string {
  const stack = inStack ? topLevelStack(set) : undefined;
  const ids = set.node.scopes.slice(stack?.node.scopes.length ?? 1).map(({ node }) => node.id);
  return fitted([...(stack ? [stack.stackName] : []), ...ids].join('-').replace(/[^A-Za-z0-9-]/g, ''), '', 128);
}

export function checkRoleName(scope: IConstruct, prop: string, name: string | undefined): void {
  if (isKnown(name) && !ROLE_NAME.test(name)) {
    fail(scope, `${prop} must be a role's name, at most 64 letters, digits and _+=,.@-, got '${name}'`);
  }
}

export function checkAdministrationRoleArn(scope: IConstruct, arn: string | undefined): void {
  if (isKnown(arn) && !ROLE_ARN.test(arn)) {
    fail(scope, `administrationRoleArn must look like arn:aws:iam::111111111111:role/Name, got '${arn}'`);
  }
}
