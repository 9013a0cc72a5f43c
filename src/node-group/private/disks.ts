import type { CfnLaunchTemplate } from 'aws-cdk-lib/aws-ec2';
import type { IConstruct } from 'constructs';
import type { OperatingSystem } from '../../ami/private/catalog';
import { checkInteger, refuseOptions } from '../../private/checks';
import { fail } from '../../private/errors';
import type { DiskOptions } from '../node-options';
import { admitAutoScaling } from './disk-keys';

const DEFAULT_SIZE_GIB = 80;
const MAIN_DEVICES: Record<OperatingSystem, string> = {
  al2: '/dev/xvda',
  al2023: '/dev/xvda',
  bottlerocket: '/dev/xvdb',
  ubuntu: '/dev/sda1',
  windows: '/dev/sda1',
};
const BOTTLEROCKET_SYSTEM_DEVICE = '/dev/xvda';

type Mapping = CfnLaunchTemplate.BlockDeviceMappingProperty;

export function blockDevices(
  scope: IConstruct,
  system: OperatingSystem,
  disk: DiskOptions = {},
  additional: DiskOptions[] = [],
  admitLauncher = admitAutoScaling,
): Mapping[] {
  const mappings = [
    mapping(scope, 'disk', disk.deviceName ?? MAIN_DEVICES[system], disk),
    ...additional.map((each, index) => {
      const prop = `additionalDisks[${index}]`;
      return mapping(
        scope,
        prop,
        each.deviceName ?? fail(scope, `${prop} has no deviceName; give it one, such as '/dev/xvdc'`),
        each,
      );
    }),
  ];
  for (const { encryptionKey } of [disk, ...additional]) if (encryptionKey) admitLauncher(scope, encryptionKey);
  const devices = mappings.map((each) => each.deviceName);
  const repeated = devices.find((device, index) => devices.indexOf(device) !== index);
  if (repeated) fail(scope, `two disks have the deviceName '${repeated}'; give each its own`);

  if (system === 'bottlerocket' && !devices.includes(BOTTLEROCKET_SYSTEM_DEVICE)) {
    // The operating system's own volume keeps the image's size, and is encrypted like the other.
    const ebs = {
      volumeType: 'gp3',
      encrypted: disk.encrypted ?? true,
      kmsKeyId: disk.encryptionKey?.keyArn,
      deleteOnTermination: true,
    };
    mappings.push({ deviceName: BOTTLEROCKET_SYSTEM_DEVICE, ebs });
  }
  return mappings;
}

function mapping(scope: IConstruct, prop: string, deviceName: string, disk: DiskOptions): Mapping {
  const volumeType: string = disk.volumeType ?? 'gp3';
  const volumeSize = disk.size?.toGibibytes() ?? DEFAULT_SIZE_GIB;
  checkInteger(scope, `${prop}.size in GiB`, volumeSize, 1, 65_536);
  if (volumeType !== 'gp3') {
    refuseOptions(scope, disk, ['throughput'], `of ${prop} is for gp3, not ${volumeType}; leave it out`);
  }
  if (!['gp3', 'io1', 'io2'].includes(volumeType)) {
    refuseOptions(scope, disk, ['iops'], `of ${prop} is for gp3, io1 and io2, not ${volumeType}; leave it out`);
  }
  if (volumeType.startsWith('io') && disk.iops === undefined) {
    fail(scope, `${prop} is ${volumeType}, which needs iops; state them`);
  }
  if (disk.encrypted === false) {
    refuseOptions(scope, disk, ['encryptionKey'], `of ${prop} contradicts encrypted: false; leave one out`);
  }
  return {
    deviceName,
    ebs: {
      volumeType,
      volumeSize,
      iops: disk.iops,
      throughput: disk.throughput,
      encrypted: disk.encrypted ?? true,
      kmsKeyId: disk.encryptionKey?.keyArn,
      snapshotId: disk.snapshotId,
      deleteOnTermination: true,
    },
  };
}
