import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { CfnFunctionProps } from 'aws-cdk-lib/aws-lambda';

/** This code runs from src/private, from the command's bundle in assets/cli, or from the library's in lib. */
export const PACKAGE_ROOT = join(__dirname, basename(__dirname) === 'lib' ? '..' : '../..');

/** The path of a file that scripts/bundle.mjs built. */
export function assetPath(...segments: string[]): string {
  return join(PACKAGE_ROOT, 'assets', ...segments);
}

/** The properties that make a function run the bundle of src/handlers/<name>.lambda.ts, with no asset. */
export function inlineHandler(name: string): Pick<CfnFunctionProps, 'runtime' | 'handler' | 'code'> {
  const zipFile = readFileSync(assetPath('handlers', `${name}.lambda.js`), 'utf8');
  return { runtime: 'nodejs24.x', handler: 'index.handler', code: { zipFile } };
}
