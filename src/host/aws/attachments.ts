import {
  AttachNetworkInterfaceCommand,
  AttachVolumeCommand,
  DescribeNetworkInterfacesCommand,
  DescribeVolumesCommand,
  EC2Client,
} from '@aws-sdk/client-ec2';
import type { EtcdSettings } from '../../contract/host-settings';
import { retry } from '../system/retry';
import { clientConfig } from './client-config';

// Both wait for the previous instance to let go. Detaching by force could leave two writers on one volume.

export const VOLUME_DEVICE = '/dev/xvdf';

export async function attachVolume(settings: EtcdSettings, InstanceId: string): Promise<void> {
  const client = new EC2Client(clientConfig(settings));
  const VolumeId = settings.volumeId;
  await retry(`attach ${VolumeId}`, async () => {
    const { Volumes } = await client.send(new DescribeVolumesCommand({ VolumeIds: [VolumeId] }));
    if (needsAttaching(Volumes?.[0]?.Attachments?.[0]?.InstanceId, InstanceId)) {
      await client.send(new AttachVolumeCommand({ VolumeId, InstanceId, Device: VOLUME_DEVICE }));
    }
  });
}

export async function attachNetworkInterface(settings: EtcdSettings, InstanceId: string): Promise<void> {
  const client = new EC2Client(clientConfig(settings));
  const NetworkInterfaceId = settings.networkInterfaceId;
  await retry(`attach ${NetworkInterfaceId}`, async () => {
    const found = await client.send(
      new DescribeNetworkInterfacesCommand({ NetworkInterfaceIds: [NetworkInterfaceId] }),
    );
    if (needsAttaching(found.NetworkInterfaces?.[0]?.Attachment?.InstanceId, InstanceId)) {
      await client.send(new AttachNetworkInterfaceCommand({ NetworkInterfaceId, InstanceId, DeviceIndex: 1 }));
    }
  });
}

function needsAttaching(holder: string | undefined, instanceId: string): boolean {
  if (holder && holder !== instanceId) throw new Error(`${holder} still holds it`);
  return !holder;
}
