import { existsSync, renameSync, rmSync } from 'node:fs';
import type { EtcdSettings } from '../../contract/host-settings';
import { BackupBucket } from '../aws/backup-bucket';
import { writeFile } from '../system/files';
import { run } from '../system/run';
import { EtcdPath, memberName, peerUrl } from './layout';
import { initialCluster } from './membership';
import { hasData, startEtcd, stopEtcd } from './service';
import { snapshotRevision, withSnapshotFile } from './snapshots';
import { isMounted, removeLeftovers } from './volume';

const STAGED_PREFIX = 'staged-';
/** Clients remember revisions from after the snapshot. Jumping past them makes every watcher list again. */
const REVISION_BUMP = 1_000_000_000;

export async function prepareRestore(
  settings: EtcdSettings,
  restoreId: string,
  snapshotKey: string,
): Promise<{ revision: number }> {
  const { staged, stamp } = pathsOf(restoreId);
  if (!isMounted()) throw new Error(`this member has not mounted ${settings.volumeId} yet`);
  removeLeftovers(STAGED_PREFIX);
  return withSnapshotFile(async (file) => {
    await new BackupBucket(settings).download(snapshotKey, file);
    // This checks the snapshot's digest. The token gives a new cluster id, which no member with old data can join.
    await run(`${EtcdPath.PROGRAMS}/etcdutl`, [
      ...['snapshot', 'restore', file, `--data-dir=${staged}`, `--name=${memberName(settings.memberIndex)}`],
      `--initial-advertise-peer-urls=${peerUrl(settings.memberAddresses[settings.memberIndex])}`,
      `--initial-cluster=${initialCluster(settings.memberAddresses)}`,
      `--initial-cluster-token=${restoreId}`,
      `--bump-revision=${REVISION_BUMP}`,
      '--mark-compacted',
    ]).catch((cause) => {
      throw new Error(`${snapshotKey} cannot be restored`, { cause });
    });
    const revision = await snapshotRevision(file);
    writeFile(`${staged}/${stamp}`, `${snapshotKey}\n`);
    return { revision };
  });
}

export async function stopForRestore(settings: EtcdSettings, restoreId: string): Promise<void> {
  const { staged, stamp } = pathsOf(restoreId);
  if (!existsSync(`${staged}/${stamp}`)) throw new Error(`restore ${restoreId} has not been prepared on this member`);
  writeFile(EtcdPath.RESTORING, restoreId);
  await stopEtcd(settings);
}

export async function startRestored(settings: EtcdSettings, restoreId: string): Promise<{ previousData?: string }> {
  const { staged, stamp, previous } = pathsOf(restoreId);
  if (!existsSync(`${EtcdPath.DATA}/${stamp}`)) {
    // The instance may have been replaced, and etcd started, since the last step.
    await stopForRestore(settings, restoreId);
    if (hasData()) renameSync(EtcdPath.DATA, previous);
    else rmSync(EtcdPath.DATA, { recursive: true, force: true });
    renameSync(staged, EtcdPath.DATA);
  }
  await startEtcd(settings);
  rmSync(EtcdPath.RESTORING, { force: true });
  return existsSync(previous) ? { previousData: previous } : {};
}

/** The stamp is a file that marks a data folder as this restore's, and as complete. */
function pathsOf(restoreId: string): { staged: string; previous: string; stamp: string } {
  if (!/^[A-Za-z0-9-]+$/.test(restoreId ?? '')) {
    throw new Error(`a restore id has letters, digits and dashes, got '${restoreId}'`);
  }
  return {
    staged: `${EtcdPath.VOLUME}/${STAGED_PREFIX}${restoreId}`,
    previous: `${EtcdPath.VOLUME}/before-restore-${restoreId}`,
    stamp: `restored-${restoreId}`,
  };
}
