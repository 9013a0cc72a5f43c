import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CfnFunctionProps } from 'aws-cdk-lib/aws-lambda';

/** The path of a file that scripts/bundle.mjs built. */
export function assetPath(...segments: string[]): string {
  return join(__dirname, '..', '..', 'assets', ...segments);
}

/** The properties that make a function run the bundle of src/handlers/<name>.lambda.ts, with no asset. */
export function inlineHandler(name: string): Pick<CfnFunctionProps, 'runtime' | 'handler' | 'code'> {
  const zipFile = readFileSync(assetPath('handlers', `${name}.lambda.js`), 'utf8');
  return { runtime: 'nodejs24.x', handler: 'index.handler', code: { zipFile } };
}
