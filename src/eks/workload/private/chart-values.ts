import { statSync } from 'node:fs';
import { Token } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { isTree, type Tree } from '../../../common/records';
import { fail } from '../../../private/errors';
import type { HelmChartProps } from '../helm-chart';
import { parse, textOf } from './sources';

/** The files and `values` as one mapping. Undefined if that is empty. */
export function chartValues(scope: Construct, { values = {}, valuesFiles = [] }: HelmChartProps): Tree | undefined {
  if (!isMapping(values)) fail(scope, 'values must be a mapping; only what it holds may be tokens');
  const all = [...valuesFiles.flatMap((file) => valuesIn(scope, file)), values].reduce(merged);
  return Object.keys(all).length > 0 ? all : undefined;
}

function valuesIn(scope: Construct, file: string): Tree[] {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    fail(scope, `valuesFiles has ${JSON.stringify(file)}, which is not a file, seen from ${process.cwd()}`);
  }
  return parse(scope, file, textOf(scope, file)).map(({ value, at }) =>
    isMapping(value) ? value : fail(scope, `${at()}: values must be a mapping`),
  );
}

/** As Helm merges files: mappings key by key, and anything else whole. A null stays, to remove the chart's default. */
export function merged(earlier: Tree, later: Tree): Tree {
  const overrides = Object.entries(later)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, isMapping(value) && isMapping(earlier[key]) ? merged(earlier[key], value) : value]);
  return { ...earlier, ...Object.fromEntries(overrides) };
}

function isMapping(value: unknown): value is Tree {
  return isTree(value) && !Token.isUnresolved(value);
}
