import { type CfnResource, Lazy, Reference, Stack, Tokenization } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import type { Tree } from '../common/records';
import { shortHash } from './names';

/** A resource's properties as the template will have them, with tags and overrides. Call it from `whenRendering`. */
export function renderedProperties(resource: CfnResource): Tree {
  const element = resource as unknown as { _toCloudFormation(): unknown };
  const { Resources } = Stack.of(resource).resolve(element._toCloudFormation());
  return (Object.values(Resources)[0] as { Properties?: Tree }).Properties ?? {};
}

/** A value computed from other resources once aspects have run and references between stacks are settled. */
export function whenRendering(produce: () => unknown): unknown {
  // The first pass only collects references, which the other resources report themselves.
  return Lazy.uncachedAny({ produce: (context) => (context.preparing ? undefined : produce()) });
}

/** The constructs whose attributes the text holds. */
export function referencedBy(text: string): IConstruct[] {
  return Tokenization.reverseString(text)
    .tokens.filter(Reference.isReference)
    .map((reference) => reference.target);
}

/** A short key for text that may hold tokens. Resources of different stacks can have one logical id, so the stack counts. */
export function keyFor(scope: IConstruct, text: string): string {
  const here = Stack.of(scope);
  const otherStacks = referencedBy(text)
    .map((target) => Stack.of(target))
    .filter((stack) => stack !== here);
  return shortHash([JSON.stringify(here.resolve(text)), ...otherStacks.map((stack) => stack.node.path)].join(' '));
}

/** CloudFormation refuses references to secrets in a custom resource, so this keeps their text but not their meaning. */
export function withoutSecretReferences(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value).replace(/\{\{resolve:(secretsmanager|ssm-secure):/g, '{{$1:'));
}
