import {
  type Addon,
  type Cluster,
  DescribeAddonCommand,
  DescribeClusterCommand,
  DescribeNodegroupCommand,
  EKSClient,
  type Nodegroup,
} from '@aws-sdk/client-eks';
import { unless } from '../../common/errors';
import type { Aws } from './connection';

const MISSING = 'ResourceNotFoundException';

export async function describeCluster(aws: Aws, name: string): Promise<Cluster | undefined> {
  return (await unless(MISSING, aws.client(EKSClient).send(new DescribeClusterCommand({ name }))))?.cluster;
}

export async function describeNodegroup(
  aws: Aws,
  clusterName: string,
  nodegroupName: string,
): Promise<Nodegroup | undefined> {
  const command = new DescribeNodegroupCommand({ clusterName, nodegroupName });
  return (await unless(MISSING, aws.client(EKSClient).send(command)))?.nodegroup;
}

export async function describeAddon(aws: Aws, clusterName: string, addonName: string): Promise<Addon | undefined> {
  const command = new DescribeAddonCommand({ clusterName, addonName });
  return (await unless(MISSING, aws.client(EKSClient).send(command)))?.addon;
}
