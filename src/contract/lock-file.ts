import { existsSync, readFileSync } from 'node:fs';
import { isTree } from '../common/records';

export const LOCK_FILE_NAME = 'kube-stacks.lock.json';
export const LOCK_FORMAT = 1;

/** With this context set, a missing entry does not fail synthesis, so that `kube-stacks lock` can see what to resolve. */
export const LOCKING_CONTEXT = 'kube-stacks:locking';

type Table = Record<string, Record<string, string>>;

/** No key names a cluster, so staging and production read the same entries. */
export interface LockFile {
  readonly format: number;
  /** Kubernetes minor, then EKS's AmiType, to a release. */
  readonly releases: Table;
  /** SSM parameter, then region, to an image id. For Auto Scaling groups. */
  readonly images: Table;
  /** Kubernetes minor, then add-on name, to a version. */
  readonly addons: Table;
}

/** A missing file reads as one with no entries. */
export function readLockFile(path: string): LockFile {
  if (!existsSync(path)) return { format: LOCK_FORMAT, releases: {}, images: {}, addons: {} };
  let content: Partial<LockFile> | null;
  try {
    content = JSON.parse(readFileSync(path, 'utf8').replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new Error(
      `${path} is not valid JSON (${(error as Error).message}); restore it, or delete it and run 'kube-stacks lock'`,
    );
  }
  if (typeof content?.format !== 'number') {
    throw new Error(
      `${path} is not a lock file: it has no "format"; restore it, or delete it and run 'kube-stacks lock'`,
    );
  }
  if (content.format > LOCK_FORMAT) {
    throw new Error(
      `${path} has format ${content.format}, and this release reads up to ${LOCK_FORMAT}; upgrade cdk-kube-stacks`,
    );
  }
  return {
    format: content.format,
    releases: checkedTable(path, 'releases', content.releases),
    images: checkedTable(path, 'images', content.images),
    addons: checkedTable(path, 'addons', content.addons),
  };
}

function checkedTable(path: string, name: string, table: unknown = {}): Table {
  const isRow = (row: unknown): boolean => isTree(row) && Object.values(row).every((cell) => typeof cell === 'string');
  if (!isTree(table) || !Object.values(table).every(isRow)) {
    throw new Error(
      `${path}: "${name}" must map names to maps of strings; restore the file, or delete it and run 'kube-stacks lock'`,
    );
  }
  return table as Table;
}
