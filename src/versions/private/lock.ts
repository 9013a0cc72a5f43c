import type { IConstruct } from 'constructs';
import { type LockFile, LOCKING_CONTEXT, readLockFile } from '../../contract/lock-file';
import { fail } from '../../private/errors';

/** A cluster's view of the lock file, which is read only if something is locked. */
export class Lock {
  private content?: LockFile;

  public constructor(public readonly path: string) {}

  /** Undefined only while `kube-stacks lock` synthesizes the app to see what it has to resolve. */
  public entry(
    scope: IConstruct,
    table: 'releases' | 'images' | 'addons',
    row: string,
    column: string,
  ): string | undefined {
    const rows = this.read(scope)[table];
    const value = rows[row]?.[column];
    if (value !== undefined || scope.node.tryGetContext(LOCKING_CONTEXT)) return value;

    const wanted = table === 'images' ? `${row} in ${column}` : `${column} on Kubernetes ${row}`;
    const others = table === 'images' ? [] : Object.keys(rows).filter((minor) => rows[minor][column] !== undefined);
    const hint = others.length > 0 ? `, only for ${others.join(' and ')}` : '';
    return fail(scope, `${this.path} has no entry for ${wanted}${hint}; run 'kube-stacks lock'`);
  }

  /** For a value that is locked only if `kube-stacks lock` has recorded it. */
  public optionalEntry(scope: IConstruct, table: 'addons', row: string, column: string): string | undefined {
    return this.read(scope)[table][row]?.[column];
  }

  private read(scope: IConstruct): LockFile {
    try {
      return (this.content ??= readLockFile(this.path));
    } catch (error) {
      return fail(scope, (error as Error).message);
    }
  }
}
