import { mkdtempSync, rmSync, statSync } from 'node:fs';
import type { Snapshot } from '../../contract/host-commands';
import type { EtcdSettings } from '../../contract/host-settings';
import { BackupBucket } from '../aws/backup-bucket';
import { log } from '../system/log';
import { run } from '../system/run';
import { EtcdClient } from './client';
import { clientUrl, EtcdPath } from './layout';
import { expiredSnapshots, snapshotIsDue, snapshotKey } from './snapshot-policy';

export const SCRATCH_PREFIX = 'snapshot-';

export async function takeSnapshot(settings: EtcdSettings): Promise<Snapshot> {
  const etcd = new EtcdClient(settings.memberAddresses);
  const leader = (await etcd.statuses()).find((status) => status.leader);
  if (!leader) throw new Error('etcd has no quorum, so a snapshot could miss acknowledged writes');
  const now = new Date();
  const key = snapshotKey(now);
  return withSnapshotFile(async (file) => {
    const tls = ['--cacert', EtcdPath.CA, '--cert', EtcdPath.IDENTITY, '--key', EtcdPath.IDENTITY];
    await run(`${EtcdPath.PROGRAMS}/etcdctl`, [
      ...tls,
      '--endpoints',
      clientUrl(leader.address),
      'snapshot',
      'save',
      file,
    ]);
    const revision = await snapshotRevision(file);
    await new BackupBucket(settings).upload(key, file);
    log(`saved revision ${revision} as ${key}`);
    return { key, takenAt: now.toISOString(), bytes: statSync(file).size };
  });
}

/** Every member runs this, and the leader acts, so backups go on whichever member is lost. */
export async function keepSnapshots(settings: EtcdSettings): Promise<void> {
  if (!(await new EtcdClient(settings.memberAddresses).status(settings.memberIndex)).leader) return;
  const bucket = new BackupBucket(settings);
  const snapshots = await bucket.snapshots();
  if (!snapshotIsDue(snapshots, settings.backup.intervalMinutes, new Date())) return;
  const taken = await takeSnapshot(settings);
  for (const { key } of expiredSnapshots([taken, ...snapshots], settings.backup.retentionDays, new Date())) {
    await bucket.delete(key);
  }
}

/** Reads the whole snapshot, and fails if it is damaged. */
export async function snapshotRevision(file: string): Promise<number> {
  return JSON.parse(await run(`${EtcdPath.PROGRAMS}/etcdutl`, ['snapshot', 'status', '--write-out=json', file]))
    .revision;
}

/** The file is on the encrypted data volume, which is sized for the database. */
export async function withSnapshotFile<T>(use: (file: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(`${EtcdPath.VOLUME}/${SCRATCH_PREFIX}`);
  try {
    return await use(`${folder}/snapshot.db`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
