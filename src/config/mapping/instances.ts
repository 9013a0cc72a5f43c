import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { type EbsDeviceVolumeType, type IPeer, Peer } from 'aws-cdk-lib/aws-ec2';
import { Size } from 'aws-cdk-lib/core';
import type { NodeGroupOptions } from '../../node-group/node-group-options';
import type { DiskOptions, SshOptions } from '../../node-group/node-options';
import { at } from '../report';
import type { GroupConfig } from '../schema/node-groups';
import type { Context } from './context';

const DEFAULT_KEY_PATH = '~/.ssh/id_rsa.pub';
const DEFAULT_PROVISIONED_IOPS = 100;
const MAX_KEY_BYTES = 16_384;

/** What goes into the launch template, apart from the user data and the tags. */
export function instanceOptions(context: Context, group: GroupConfig, vpcCidr: string | undefined): NodeGroupOptions {
  return {
    customImage: group.ami?.startsWith('ami-') ? group.ami : undefined,
    disk: disk(context, group),
    additionalDisks: group.additionalVolumes?.map((volume) => ({
      ...disk(context, volume),
      snapshotId: volume.snapshotID,
    })),
    ssh: ssh(context, group, vpcCidr),
    requireImdsv2: group.disableIMDSv1 !== false || group.disablePodIMDS === true,
    metadataHopLimit: group.disablePodIMDS ? 1 : 2,
    detailedMonitoring: group.enableDetailedMonitoring,
    ebsOptimized: group.ebsOptimized,
    placementGroup: group.placement?.groupName,
    capacityReservation: capacityReservation(context, group),
  };
}

function capacityReservation({ report }: Context, group: GroupConfig): string | undefined {
  const reservation = group.capacityReservation;
  const target = reservation?.capacityReservationTarget;
  const key = (['capacityReservationID', 'capacityReservationResourceGroupARN'] as const).find(
    (each) => target?.[each],
  );
  if (!target || !key) return reservation?.capacityReservationPreference;
  report.overrules(at(target, key), at(group, 'capacityReservation'));
  return target[key];
}

export function instanceName({ config }: Context, group: GroupConfig): string {
  const name = group.instanceName ?? `${config.metadata.name}-${group.name}-Node`;
  return group.instancePrefix ? `${group.instancePrefix}-${name}` : name;
}

type Volume = Pick<GroupConfig, Extract<keyof GroupConfig, `volume${string}`>>;

function disk({ imports }: Context, volume: Volume): DiskOptions {
  return {
    size: volume.volumeSize ? Size.gibibytes(volume.volumeSize) : undefined,
    volumeType: volume.volumeType as EbsDeviceVolumeType | undefined,
    iops: volume.volumeIOPS ?? (volume.volumeType?.startsWith('io') ? DEFAULT_PROVISIONED_IOPS : undefined),
    throughput: volume.volumeThroughput,
    encrypted: volume.volumeEncrypted,
    encryptionKey: imports.key(volume.volumeKmsKeyID),
    deviceName: volume.volumeName,
  };
}

/** As in eksctl, naming a key opens the port unless `allow` is false. */
function ssh(context: Context, group: GroupConfig, vpcCidr: string | undefined): SshOptions | undefined {
  const { report } = context;
  const settings = group.ssh;
  if (!settings) return undefined;
  const { allow, publicKeyName, publicKey, publicKeyPath } = settings;
  const keys = [publicKeyName, publicKey, publicKeyPath].filter((key) => key !== undefined);
  if (keys.length > 1) {
    return report.error(at(settings), 'Give only one of publicKeyName, publicKey and publicKeyPath.');
  }
  if (allow === false && settings.sourceSecurityGroupIds?.length) {
    report.note(at(settings, 'sourceSecurityGroupIds'), 'allow is false, so the port stays closed, as in eksctl.');
  }
  if (allow === false && publicKeyName === undefined) {
    return keys.length > 0
      ? report.note(at(settings, 'allow'), 'This is false, so the key is not imported.')
      : undefined;
  }
  if (!allow && keys.length === 0) {
    report.enables(at(settings, 'allow'), 'true', at(settings, 'sourceSecurityGroupIds'));
    return undefined;
  }

  const allowFrom = allow === false ? undefined : sshSources(context, group, vpcCidr);
  if (publicKeyName) return { keyName: publicKeyName, allowFrom };
  if (publicKeyPath && !/[/\\]|\.pub$/.test(publicKeyPath) && !existsSync(keyFile(context, publicKeyPath))) {
    report.warn(
      at(settings, 'publicKeyPath'),
      'There is no such file, so this is taken for the name of an EC2 key pair, as in eksctl. Use publicKeyName.',
    );
    return { keyName: publicKeyPath, allowFrom };
  }
  const material = publicKey ?? readPublicKey(context, settings);
  return material === undefined ? undefined : { publicKey: material.trim(), allowFrom };
}

function sshSources({ report }: Context, group: GroupConfig, vpcCidr: string | undefined): IPeer[] | undefined {
  const groups = group.ssh!.sourceSecurityGroupIds;
  if (groups?.length) return groups.map((id) => Peer.securityGroupId(id));
  if (!group.privateNetworking) {
    report.warn(
      at(group, 'ssh'),
      'The port is open to the whole internet, as with eksctl. Narrow it with sourceSecurityGroupIds.',
    );
    return [Peer.anyIpv4(), Peer.anyIpv6()];
  }
  if (vpcCidr) return [Peer.ipv4(vpcCidr)];
  return report.error(
    at(group, 'ssh'),
    "The port opens to the VPC's range, so give vpc.cidr or sourceSecurityGroupIds.",
  );
}

function keyFile({ report }: Context, written: string): string {
  return resolve(
    dirname(report.path),
    written.replace(/^~(?=[/\\])/, () => homedir()),
  );
}

function readPublicKey(context: Context, settings: NonNullable<GroupConfig['ssh']>): string | undefined {
  const { report } = context;
  const written = settings.publicKeyPath ?? DEFAULT_KEY_PATH;
  const place = at(settings, 'publicKeyPath');
  const path = keyFile(context, written);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return report.unsupported(place, `The key file ${written} does not exist.`);
  const key = stats.size <= MAX_KEY_BYTES ? readFileSync(path, 'utf8') : '';
  if (!/^(ssh|ecdsa)-\S+ \S+/.test(key)) return report.error(place, `${written} is not an OpenSSH public key.`);
  if (written.startsWith('~')) {
    report.warn(
      place,
      `If someone whose ${written} differs deploys this file, the nodes are replaced. To avoid that, put the key itself in publicKey.`,
    );
  }
  return key;
}
