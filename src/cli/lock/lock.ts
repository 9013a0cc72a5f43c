import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { Annotation } from '../../contract/annotations';
import { completeAddonVersion } from '../../contract/addon-versions';
import { LOCKING_CONTEXT } from '../../contract/lock-file';
import type { ClusterManifest } from '../../contract/manifest';
import { releaseIn } from '../../contract/versions';
import { type Assembly, environmentOf } from '../app/assembly';
import { synthesize } from '../app/synthesize';
import { type Aws, connect } from '../aws/connection';
import { readAddonVersions } from '../aws/eks';
import { readParameter } from '../aws/parameters';
import { declaredClusters, selectCluster } from '../app/cluster';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { CliError, usageError } from '../framework/errors';
import { writeAtomically } from '../framework/files';
import type { Session } from '../framework/session';
import { table } from '../framework/text';
import { compatibleAddonVersions, defaultAddonVersion } from '../model/catalog';
import { entriesOf, type Entry, entryId, laterOf, lockedValue, renderLockFile, type Resolved } from './entries';
import { readLock } from './read';

export interface LockOptions {
  readonly missingOnly?: boolean;
}

export async function lockCommand(session: Session, options: LockOptions): Promise<void> {
  const assembly = await synthesize(session, { [LOCKING_CONTEXT]: 'true' });
  const declared = declaredClusters(assembly);
  const { cluster } = session.options;
  const manifests = cluster === undefined && declared.length > 0 ? declared : [selectCluster(declared, cluster)];

  // Everything is resolved before anything is written, so a failure leaves every file as it was.
  const files: { path: string; entries: Resolved[] }[] = [];
  for (const path of new Set(manifests.map(({ lockFile }) => lockFile))) {
    const readers = manifests.filter(({ lockFile }) => lockFile === path);
    const entries = await resolveFile(session, assembly, path, readers, options);
    if (entries.length > 0) files.push({ path, entries });
  }
  if (files.length === 0) {
    const remedy = session.options.configFile
      ? `set '${Annotation.RELEASE}: locked' under metadata.annotations`
      : 'give a node group AmiRelease.locked(), or the cluster lockAddonVersions';
    throw usageError(`nothing is locked; ${remedy}`);
  }

  const rows = files.flatMap(({ path, entries }) =>
    entries.map(({ table: kind, row, column, old, value }) => ({
      file: relative(session.cwd, path),
      kind,
      for: kind === 'images' ? column : row,
      name: kind === 'images' ? row : column,
      old,
      new: value,
    })),
  );
  await session.print(rows, () =>
    table(
      ['KIND', 'FOR', 'NAME', 'OLD', 'NEW'],
      rows.map((row) => [row.kind, row.for, row.name, row.old, row.new === row.old ? 'unchanged' : row.new]),
    ),
  );
  if (session.stopsForDryRun()) return;
  for (const { path, entries } of files) {
    const text = renderLockFile(readLock(path), entries);
    const isCurrent = existsSync(path) && readFileSync(path, 'utf8') === text;
    if (!isCurrent) writeAtomically(path, text);
    session.progress(`${isCurrent ? 'Up to date:' : 'Wrote'} ${relative(session.cwd, path)}`);
  }
}

async function resolveFile(
  session: Session,
  assembly: Assembly,
  path: string,
  readers: ClusterManifest[],
  { missingOnly }: LockOptions,
): Promise<Resolved[]> {
  const lock = readLock(path);
  const wanted = new Map<string, { entry: Entry; aws: Aws }>();
  for (const manifest of readers.filter(({ parts }) => parts.length > 0)) {
    // The values are public, so any account's credentials can lock for staging and production alike.
    const { region } = environmentOf(assembly.stack(manifest.parts[0].artifactId));
    const aws = await connect(session, { region });
    for (const entry of entriesOf(manifest, aws.region)) {
      if (!wanted.has(entryId(entry))) wanted.set(entryId(entry), { entry, aws });
    }
  }
  const sorted = [...wanted.keys()].sort().map((id) => wanted.get(id)!);
  return mapBounded(sorted, READ_CONCURRENCY, async ({ entry, aws }) => {
    const old = lockedValue(lock, entry);
    return { ...entry, old, value: missingOnly && old ? old : laterOf(entry, old, await resolve(aws, entry)) };
  });
}

async function resolve(aws: Aws, { row, addon, parameter = '', jsonKey }: Entry): Promise<string> {
  if (addon) return resolveAddon(aws, addon, row);
  const value = await readParameter(aws, parameter);
  const release = value && releaseIn(value, jsonKey);
  if (!release) throw new CliError(`AWS publishes no release at ${parameter} in ${aws.region}`);
  return release;
}

async function resolveAddon(
  aws: Aws,
  { name, partialVersion }: NonNullable<Entry['addon']>,
  minor: string,
): Promise<string> {
  const offered = await readAddonVersions(aws, name);
  const compatible = compatibleAddonVersions(offered, minor);
  const version = partialVersion
    ? completeAddonVersion(partialVersion, compatible)
    : defaultAddonVersion(offered, minor);
  if (version) return version;
  const where = `for ${minor} in ${aws.region}`;
  throw new CliError(
    partialVersion && compatible.length > 0
      ? `EKS has no build of ${name} ${partialVersion} ${where}; set a version that it has, such as ${compatible[0]}`
      : `EKS has no version of add-on ${name} ${where}`,
  );
}
