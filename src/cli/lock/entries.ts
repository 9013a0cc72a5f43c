import { addonLockKey } from '../../contract/addon-versions';
import { LOCK_FORMAT, type LockFile } from '../../contract/lock-file';
import type { AddonManifest, ClusterManifest, NodeGroupManifest } from '../../contract/manifest';
import { compareReleases, compareVersions, minorOf } from '../../contract/versions';

/** One cell of the lock file: `lock[table][row][column]`. */
export interface Entry {
  readonly table: 'releases' | 'images' | 'addons';
  readonly row: string;
  readonly column: string;
  /** The SSM parameter that resolves a release or an image. */
  readonly parameter?: string;
  readonly jsonKey?: string;
  readonly addon?: Pick<AddonManifest, 'name' | 'partialVersion'>;
}

export interface Resolved extends Entry {
  readonly old?: string;
  readonly value: string;
}

/** The entries that a cluster reads, each once. */
export function entriesOf(manifest: ClusterManifest, region: string): Entry[] {
  const groups = manifest.nodeGroups
    .filter(({ release }) => release.policy === 'locked')
    .map((group) => groupEntry(group, region));
  const pools = (manifest.nodePools ?? [])
    .flatMap(({ images }) => images)
    .filter(({ policy }) => policy === 'locked')
    .map(({ parameter }) => imageEntry(parameter!, region));
  const addons = manifest.addons
    .filter(({ policy, partialVersion }) => policy === 'locked' || partialVersion)
    .map((addon) => addonEntry(manifest, addon));
  return [...new Map([...groups, ...pools, ...addons].map((entry) => [entryId(entry), entry])).values()];
}

export function groupEntry({ version, amiType, release }: NodeGroupManifest, region: string): Entry {
  const { parameter, jsonKey } = release;
  return amiType
    ? { table: 'releases', row: minorOf(version), column: amiType, parameter, jsonKey }
    : imageEntry(parameter!, region);
}

function imageEntry(parameter: string, region: string): Entry {
  return { table: 'images', row: parameter, column: region, parameter };
}

export function addonEntry({ dataPlaneVersion }: ClusterManifest, { name, partialVersion }: AddonManifest): Entry {
  const column = addonLockKey(name, partialVersion);
  return { table: 'addons', row: minorOf(dataPlaneVersion), column, addon: { name, partialVersion } };
}

export function entryId({ table, row, column }: Entry): string {
  return `${table} ${row} ${column}`;
}

export function lockedValue(lock: LockFile, { table, row, column }: Entry): string | undefined {
  return lock[table][row]?.[column];
}

/** An entry that is ahead of what AWS names, as after catching up with an update made elsewhere, is not lowered. */
export function laterOf({ table, column }: Entry, old: string | undefined, resolved: string): string {
  if (old === undefined || table === 'images') return resolved;
  const order = table === 'addons' ? compareVersions(old, resolved) : compareReleases(column, old, resolved);
  return order > 0 ? old : resolved;
}

/** Entries that this app does not read stay: production may be a minor behind, and a rollback needs them too. */
export function renderLockFile(lock: LockFile, resolved: Resolved[]): string {
  const tables = structuredClone({ addons: lock.addons, images: lock.images, releases: lock.releases });
  for (const { table, row, column, value } of resolved) tables[table][row] = { ...tables[table][row], [column]: value };
  return `${JSON.stringify({ format: LOCK_FORMAT, ...sorted(tables) }, undefined, 2)}\n`;
}

function sorted(map: object): object {
  const entries = Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, value]) => [key, typeof value === 'string' ? value : sorted(value)]));
}
