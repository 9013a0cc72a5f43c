import { existsSync } from 'node:fs';
import type { EtcdSettings } from '../../contract/host-settings';
import { retry } from '../system/retry';
import { run } from '../system/run';
import { commandLine, installService, systemctl } from '../system/systemd';
import { clientUrl, ETCD_USER, EtcdPath, memberName, peerUrl } from './layout';

const SERVICE = 'etcd';
const DEFAULT_QUOTA_BYTES = 2 * 1024 ** 3;

/** How a member with a blank volume finds its cluster. */
export interface FirstStart {
  readonly state: 'new' | 'existing';
  readonly cluster: string;
}

export function hasData(): boolean {
  return existsSync(EtcdPath.LOG);
}

export function quotaBytes(settings: EtcdSettings): number {
  return Number(settings.extraArgs?.['quota-backend-bytes']) || DEFAULT_QUOTA_BYTES;
}

export function etcdFlags(settings: EtcdSettings, firstStart?: FirstStart): string[] {
  const address = settings.memberAddresses[settings.memberIndex];
  const tls = {
    'cert-file': EtcdPath.IDENTITY,
    'key-file': EtcdPath.IDENTITY,
    'trusted-ca-file': EtcdPath.CA,
    'client-cert-auth': 'true',
  };
  const flags = {
    ...settings.extraArgs,
    name: memberName(settings.memberIndex),
    'data-dir': EtcdPath.DATA,
    'listen-client-urls': clientUrl('0.0.0.0'),
    'listen-peer-urls': peerUrl('0.0.0.0'),
    'advertise-client-urls': clientUrl(address),
    'initial-advertise-peer-urls': peerUrl(address),
    'initial-cluster-state': firstStart?.state ?? 'existing',
    ...(firstStart && { 'initial-cluster': firstStart.cluster }),
    ...tls,
    ...Object.fromEntries(Object.entries(tls).map(([name, value]) => [`peer-${name}`, value])),
  };
  return Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
}

/** Starts etcd from the data on its volume. */
export async function startEtcd(settings: EtcdSettings): Promise<void> {
  await install(settings);
  await systemctl('start', SERVICE);
}

/** Lets etcd start blank this once. */
export async function startBlankEtcd(settings: EtcdSettings, firstStart: FirstStart): Promise<void> {
  await install(settings, firstStart);
  try {
    await systemctl('restart', SERVICE);
    await retry(
      'start etcd',
      async () => {
        if (!hasData()) throw new Error('it has written no data');
      },
      { timeoutSeconds: 60, intervalSeconds: 1 },
    ).catch(async (error: Error) => {
      throw new Error(
        `${error.message}: ${await run('journalctl', [`--identifier=${SERVICE}`, '--lines=3', '--output=cat'])}`,
      );
    });
  } finally {
    await install(settings);
  }
}

export async function stopEtcd(settings: EtcdSettings): Promise<void> {
  // A member that refused to start has no service yet.
  await install(settings);
  await systemctl('stop', SERVICE);
}

async function install(settings: EtcdSettings, firstStart?: FirstStart): Promise<void> {
  // The user's number may differ from the one that it had on the volume's last instance.
  await run('install', ['-d', '-m', '700', EtcdPath.DATA]);
  await run('chown', ['-R', `${ETCD_USER}:`, EtcdPath.DATA]);
  await installService(SERVICE, {
    Unit: {
      Description: 'etcd',
      Wants: 'network-online.target',
      After: 'network-online.target',
      RequiresMountsFor: EtcdPath.VOLUME,
      StartLimitIntervalSec: '0',
    },
    Service: {
      Type: 'exec',
      User: ETCD_USER,
      // Neither a restart nor a reboot may start a member whose data has gone.
      ...(!firstStart && { ExecStartPre: commandLine(['/usr/bin/test', '-d', EtcdPath.LOG]) }),
      ExecStart: commandLine([`${EtcdPath.PROGRAMS}/etcd`, ...etcdFlags(settings, firstStart)]),
      Restart: 'always',
      RestartSec: '3',
      NoNewPrivileges: 'true',
    },
  });
}
