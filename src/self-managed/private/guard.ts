import type { CfnResource } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { parameterPrefix } from '../../contract/requests';
import type { GuardProperties } from '../../contract/self-managed';
import type { Part } from '../../part/private/part';
import type { Context } from './context';

export function guardParameterPrefix(clusterName: string): string {
  return `${parameterPrefix(clusterName)}/accepted/`;
}

/** A custom resource that refuses unsafe changes of `shape`. What it protects has to depend on it. */
export function addGuard<Shape>(
  scope: Construct,
  context: Context,
  part: Part,
  type: string,
  shape: Shape,
): CfnResource {
  const properties: GuardProperties<Shape> = {
    Parameter: `${guardParameterPrefix(context.clusterName)}${part.identity.id}`,
    Shape: shape,
  };
  return context.support.request(scope, 'Guard', type, properties);
}
