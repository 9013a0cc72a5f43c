import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, type Stack, Stage } from 'aws-cdk-lib/core';
import { Assembly } from '../../src/cli/app/assembly';
import { STACK_SET_METADATA_TYPE, type StackSetManifest } from '../../src/contract/stack-set';

/** Synthesizes, and returns the text of a stack's or a set's template. */
export function templateText(stack: Stack): string {
  (stack.node.root as App).synth();
  return readFileSync(join(Stage.of(stack)!.outdir, stack.templateFile), 'utf8');
}

export function templateOf(stack: Stack): any {
  return JSON.parse(templateText(stack));
}

export function propertiesOf(stack: Stack, type: string): any[] {
  const resources = Object.values<any>(templateOf(stack).Resources ?? {});
  return resources.filter(({ Type }) => Type === type).map(({ Properties }) => Properties);
}

/** What the command reads. */
export function manifestsOf(app: App): StackSetManifest[] {
  return new Assembly(app.synth().directory).entries<StackSetManifest>(STACK_SET_METADATA_TYPE).map(({ data }) => data);
}
