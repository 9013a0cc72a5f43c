import { Annotations } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';

/** Stops synthesis with a message that starts with the construct's path. */
export function fail(scope: IConstruct, message: string): never {
  // A part keeps its contents in a child called Default, which means nothing to the user.
  throw new Error(`${scope.node.path.replace(/\/Default(?=\/|$)/g, '')}: ${message}`);
}

/** A warning that the user can acknowledge as `cdk-kube-stacks:<id>`. */
export function warn(scope: IConstruct, id: string, message: string): void {
  Annotations.of(scope).addWarningV2(`cdk-kube-stacks:${id}`, message);
}
