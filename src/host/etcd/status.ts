import type { EtcdStatus } from '../../contract/host-commands';
import type { EtcdSettings } from '../../contract/host-settings';
import { HostMetric } from '../../contract/host-storage';
import { BackupBucket } from '../aws/backup-bucket';
import { putMetrics } from '../aws/metrics';
import { daysLeft } from '../pki/expiry';
import { diskUsedPercent } from '../system/files';
import { EtcdClient } from './client';
import { EtcdPath } from './layout';
import { quotaBytes } from './service';
import { ageSeconds } from './snapshot-policy';

/** Systems Manager cuts a command's output at 24,000 characters. */
const LISTED_SNAPSHOTS = 20;

export async function etcdStatus(settings: EtcdSettings): Promise<EtcdStatus> {
  const [health, snapshots] = await Promise.all([clusterHealth(settings), new BackupBucket(settings).snapshots()]);
  return { ...health, snapshots: snapshots.slice(0, LISTED_SNAPSHOTS) };
}

export async function reportEtcdMetrics(settings: EtcdSettings): Promise<void> {
  const { hasQuorum, members } = await clusterHealth(settings);
  // An unreachable bucket should raise the backup alarm alone.
  const [newest] = await new BackupBucket(settings).snapshots().catch(() => []);
  const { databaseBytes } = members[settings.memberIndex];
  await putMetrics(settings, {
    [HostMetric.HAS_QUORUM]: Number(hasQuorum),
    [HostMetric.HEALTHY_MEMBERS]: members.filter((member) => member.healthy).length,
    [HostMetric.SNAPSHOT_AGE_SECONDS]: newest && ageSeconds(newest, new Date()),
    [HostMetric.DISK_USED_PERCENT]: diskUsedPercent(EtcdPath.VOLUME),
    [HostMetric.DATABASE_USED_PERCENT]: databaseBytes && (100 * databaseBytes) / quotaBytes(settings),
    [HostMetric.CERTIFICATE_DAYS_LEFT]: daysLeft([EtcdPath.IDENTITY, EtcdPath.CA]),
  });
}

async function clusterHealth(settings: EtcdSettings): Promise<Omit<EtcdStatus, 'snapshots'>> {
  const etcd = new EtcdClient(settings.memberAddresses);
  const [list, members] = await Promise.all([etcd.members(), etcd.statuses()]);
  return { hasQuorum: list !== undefined, members };
}
