import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { IgnoreStrategy } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { isTree, type Tree } from '../../../common/records';
import { fail } from '../../../private/errors';
import { parse, textOf } from './sources';

/** Helm keeps a compressed copy of the chart in a Secret, which holds 1 MiB, so few charts come near this. */
const MAX_BYTES = 10 * 1024 * 1024;
/** Helm's own limit. */
const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;
const TAR_BLOCK = 512;

export interface LocalChart {
  readonly name: string;
  /** As `ChartRequest.ChartAsset` describes it. */
  readonly content: string | Uint8Array;
  readonly extension: 'json' | 'tgz';
}

/** Packs a chart's folder or archive. The same files give the same bytes, whatever their dates and modes. */
export function readLocalChart(scope: Construct, path: string): LocalChart {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) fail(scope, `path ${JSON.stringify(path)} does not exist, seen from ${process.cwd()}`);
  if (stats.isDirectory()) return readFolder(scope, path);
  if (stats.size > MAX_BYTES) refuseSize(scope, path);
  const content = readFileSync(path);
  const text = chartFileIn(content);
  if (text === undefined) fail(scope, `${path} is not a chart; give its folder, or the .tgz from 'helm package'`);
  return { name: metadataOf(scope, join(path, 'Chart.yaml'), text).name, content, extension: 'tgz' };
}

function readFolder(scope: Construct, folder: string): LocalChart {
  const file = join(folder, 'Chart.yaml');
  if (!existsSync(file)) {
    fail(scope, `the folder ${folder} has no Chart.yaml; give a chart's own folder, or use KubernetesManifest`);
  }
  const { name, dependencies } = metadataOf(scope, file, textOf(scope, file));
  const files = filesOf(scope, folder);
  if (Array.isArray(dependencies) && dependencies.length > 0 && !files.some((each) => each.startsWith('charts/'))) {
    fail(scope, `${file} has dependencies, and the charts folder has none; run 'helm dependency build' in ${folder}`);
  }
  const entries = files.map((each) => [each, readFileSync(join(folder, each), 'base64')]);
  return { name, content: JSON.stringify(Object.fromEntries(entries)), extension: 'json' };
}

/** What `.helmignore` names is not uploaded. Git's rules leave out no more than Helm's, which Helm applies later. */
function filesOf(scope: Construct, folder: string): string[] {
  const rules = join(folder, '.helmignore');
  const patterns = existsSync(rules) ? textOf(scope, rules).split('\n') : [];
  const ignore = IgnoreStrategy.git(resolve(folder), ['.git', ...patterns.map((line) => line.trim())]);
  let bytes = 0;
  const walk = (prefix: string, above: string[]): string[] => {
    const here = realpathSync(join(folder, prefix));
    if (above.includes(here)) fail(scope, `${join(folder, prefix)} links to a folder that holds it; remove the link`);
    return readdirSync(here)
      .sort()
      .flatMap((name) => {
        const path = resolve(folder, prefix, name);
        if (ignore.ignores(path)) return [];
        const stats = statSync(path, { throwIfNoEntry: false });
        if (stats?.isDirectory()) return walk(`${prefix}${name}/`, [...above, here]);
        if (!stats?.isFile()) {
          fail(scope, `${path} is not a file, nor a link to one; remove it, or add it to .helmignore`);
        }
        bytes += stats.size;
        if (bytes > MAX_BYTES) refuseSize(scope, folder);
        return [prefix + name];
      });
  };
  return walk('', []);
}

function metadataOf(scope: Construct, file: string, text: string): Tree & { name: string } {
  const metadata = parse(scope, file, text)[0]?.value;
  if (!isTree(metadata) || typeof metadata.name !== 'string') fail(scope, `${file} needs the chart's name, as text`);
  return { ...metadata, name: metadata.name };
}

/** The text of an archive's Chart.yaml. Undefined if it has none, or is no archive. */
function chartFileIn(archive: Buffer): string | undefined {
  let tar: Buffer;
  try {
    tar = gunzipSync(archive, { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch {
    return undefined;
  }
  for (let header = 0; header < tar.length;) {
    const field = (at: number, length: number): string =>
      tar.toString('utf8', header + at, header + at + length).split('\0')[0];
    const [name, size, prefix] = [field(0, 100), parseInt(field(124, 12), 8), field(345, 155)];
    if (!(size >= 0)) break;
    const start = header + TAR_BLOCK;
    if (!prefix && /^[^/]+\/Chart\.yaml$/.test(name)) return tar.toString('utf8', start, start + size);
    header = start + Math.ceil(size / TAR_BLOCK) * TAR_BLOCK;
  }
  return undefined;
}

function refuseSize(scope: Construct, path: string): never {
  fail(
    scope,
    `the chart ${path} has more than ${MAX_BYTES / 1024 / 1024} MiB; list what it does not need in .helmignore`,
  );
}
