import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import type { EtcdSettings } from '../../contract/host-settings';
import type { KeyPair } from '../../contract/host-storage';
import { attachNetworkInterface, attachVolume } from '../aws/attachments';
import type { Instance } from '../aws/metadata';
import { readSecret } from '../aws/secrets';
import { startDaemon } from '../daemon';
import { daysLeft, renewalIsDue } from '../pki/expiry';
import { issueIdentity } from '../pki/issue';
import type { Role } from '../role';
import { PRIVATE, writeFile } from '../system/files';
import { log } from '../system/log';
import { retry } from '../system/retry';
import { run } from '../system/run';
import { downloadRelease, releaseName } from './download';
import { awaitHealth, settleMembership, startMember } from './join';
import { ETCD_USER, EtcdPath, memberName } from './layout';
import { hasData } from './service';
import { keepSnapshots, SCRATCH_PREFIX } from './snapshots';
import { reportEtcdMetrics } from './status';
import { growFileSystem, isMounted, mountVolume, removeLeftovers } from './volume';

export function etcdRole(settings: EtcdSettings, instance: Instance): Role {
  return {
    async boot() {
      await prepare(settings, instance);
      const { founder } = await startMember(settings);
      await awaitHealth(settings, founder);
      await startDaemon();
    },
    // The instance stays: a restore has to reach it, and the daemon joins as soon as a quorum returns.
    afterFailedBoot: startDaemon,
    tasks: [
      { name: 'membership', everySeconds: 30, run: () => keepMembership(settings, instance) },
      { name: 'snapshots', everySeconds: 60, run: () => keepSnapshots(settings) },
      { name: 'metrics', everySeconds: 60, run: () => reportEtcdMetrics(settings) },
      { name: 'volume size', everySeconds: 300, run: () => growFileSystem(settings.volumeId) },
      { name: 'certificates', everySeconds: 3600, run: () => renewWhenDue(settings, instance) },
    ],
  };
}

/** Everything short of starting etcd. It can be repeated. */
async function prepare(settings: EtcdSettings, instance: Instance): Promise<void> {
  await installEtcd(settings);
  await issueCertificate(settings, instance);
  await attachNetworkInterface(settings, instance.instanceId);
  await attachVolume(settings, instance.instanceId);
  const address = settings.memberAddresses[settings.memberIndex];
  await retry(`take up the address ${address}`, async () => {
    const local = Object.values(networkInterfaces()).flat();
    if (!local.some((entry) => entry?.address === address)) throw new Error('no interface has it');
  });
  await mountVolume(settings.volumeId);
  removeLeftovers(SCRATCH_PREFIX);
}

async function installEtcd({ etcdVersion, download }: EtcdSettings): Promise<void> {
  const archive = '/var/tmp/kube-stacks-etcd.tar.gz';
  writeFileSync(archive, await downloadRelease(etcdVersion, download));
  const programs = ['etcd', 'etcdctl', 'etcdutl'].map((name) => `${releaseName(etcdVersion)}/${name}`);
  await run('tar', ['-xzf', archive, '-C', EtcdPath.PROGRAMS, '--strip-components=1', '--no-same-owner', ...programs]);
  rmSync(archive);
  await run('id', [ETCD_USER]).catch(() =>
    run('useradd', ['--system', '--user-group', '--shell', '/sbin/nologin', ETCD_USER]),
  );
}

/** etcd reads the file at each handshake, so a renewal needs no restart. */
async function issueCertificate(settings: EtcdSettings, instance: Instance): Promise<void> {
  const authority = await readSecret<KeyPair>(settings, settings.etcdCaSecret);
  // Peers check the address that a connection comes from, which is the instance's own.
  const addresses = [settings.memberAddresses[settings.memberIndex], instance.privateIp, '127.0.0.1'];
  const identity = await issueIdentity(authority, { commonName: memberName(settings.memberIndex), addresses });
  writeFile(EtcdPath.CA, authority.certificate);
  writeFile(EtcdPath.IDENTITY, identity, PRIVATE, Number(await run('id', ['-u', ETCD_USER])));
  log('issued the member certificate');
}

async function renewWhenDue(settings: EtcdSettings, instance: Instance): Promise<void> {
  if (renewalIsDue(daysLeft([EtcdPath.IDENTITY]), instance.instanceId)) await issueCertificate(settings, instance);
}

async function keepMembership(settings: EtcdSettings, instance: Instance): Promise<void> {
  if (existsSync(EtcdPath.RESTORING)) return;
  const bootStoppedEarly = !isMounted();
  if (bootStoppedEarly) await prepare(settings, instance);
  if (bootStoppedEarly || !hasData()) await awaitHealth(settings, (await startMember(settings)).founder);
  else await settleMembership(settings);
}
