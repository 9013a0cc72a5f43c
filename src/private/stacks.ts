import { type Environment, Stack } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import { isKnown } from './checks';

/** The environment of the stack around a construct, as far as it is known. */
export function environmentAround(construct: IConstruct | undefined): Environment | undefined {
  const stack = construct?.node.scopes.filter(Stack.isStack).pop();
  if (!stack) return undefined;
  return {
    account: isKnown(stack.account) ? stack.account : undefined,
    region: isKnown(stack.region) ? stack.region : undefined,
  };
}

export function topLevelStack(construct: IConstruct): Stack {
  const stack = Stack.of(construct);
  return stack.nestedStackParent ? topLevelStack(stack.nestedStackParent) : stack;
}
