import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Construct } from 'constructs';
import { checkPlainList } from '../../../private/checks';
import { fail } from '../../../private/errors';
import type { KubernetesManifestProps } from '../kubernetes-manifest';

const MAX_BYTES = 16 * 1024 * 1024;

/** What should be a Kubernetes object, not checked yet. */
export interface Source {
  readonly value: unknown;
  /** Where the user wrote it, or the part of it at this path: `web.yaml:12`, or `objects[0]`. */
  readonly at: (...path: Array<string | number>) => string;
}

export function readSources(scope: Construct, { objects, yaml, path }: KubernetesManifestProps): Source[] {
  if (objects === undefined && yaml === undefined && path === undefined) {
    fail(scope, 'there is nothing to apply; give objects, yaml or path');
  }
  if (objects !== undefined && !Array.isArray(objects)) fail(scope, 'objects must be a list; put the object in one');
  checkPlainList(scope, 'objects', objects as unknown as string[]);
  if (yaml !== undefined && yaml.length > MAX_BYTES) refuseSize(scope, 'yaml');
  return [
    ...(objects ?? []).map((value, index) => ({ value, at: () => `objects[${index}]` })),
    ...(yaml === undefined ? [] : parse(scope, 'yaml', yaml)),
    ...(path === undefined ? [] : filesAt(scope, path)).flatMap((file) => parse(scope, file, textOf(scope, file))),
  ];
}

export function parse(scope: Construct, name: string, text: string): Source[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- it loads the YAML parser, which most apps never need
  const { parseDocuments }: typeof import('./yaml') = require('./yaml');
  return parseDocuments(scope, name, text);
}

function filesAt(scope: Construct, path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) fail(scope, `path ${JSON.stringify(path)} does not exist, seen from ${process.cwd()}`);
  const files = stats.isDirectory() ? filesIn(path) : [path];
  if (files.length === 0) fail(scope, `the folder ${path} has no .yaml, .yml or .json file`);
  if (files.reduce((bytes, file) => bytes + statSync(file).size, 0) > MAX_BYTES) refuseSize(scope, path);
  return files;
}

/** In a fixed order. Hidden files are what editors and file systems leave behind. */
function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(ya?ml|json)$/i.test(file) && !/(^|[\\/])\./.test(file))
    .sort()
    .map((file) => join(folder, file))
    .filter((file) => statSync(file).isFile());
}

export function textOf(scope: Construct, file: string): string {
  const bytes = readFileSync(file);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return fail(scope, `${file} is not UTF-8 text; save it as UTF-8`);
  }
}

function refuseSize(scope: Construct, what: string): never {
  fail(scope, `${what} has more than ${MAX_BYTES / 1024 / 1024} MiB; split it over several manifests`);
}
