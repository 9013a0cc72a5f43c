import { type LockFile, readLockFile } from '../../contract/lock-file';
import { checkingInput } from '../framework/errors';

export function readLock(path: string): LockFile {
  return checkingInput(() => readLockFile(path));
}
