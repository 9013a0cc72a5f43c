import {
  type Addon,
  type Cluster,
  DescribeAddonCommand,
  DescribeClusterCommand,
  DescribeNodegroupCommand,
  EKSClient,
  type Nodegroup,
  paginateDescribeAddonVersions,
} from '@aws-sdk/client-eks';
import { unless } from '../../common/errors';
import type { Tree } from '../../common/records';
import { allPages, type Aws } from './connection';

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

/** The add-on with its configuration values parsed, which EKS takes as JSON or as YAML. */
export async function parsedAddon(addon: Addon): Promise<Tree> {
  const text = addon.configurationValues || '{}';
  const written = { ...addon, configurationText: text };
  try {
    return { ...written, configurationValues: JSON.parse(text) };
  } catch {
    return { ...written, configurationValues: (await import('../framework/yaml.js')).parseDocument(text).toJS() };
  }
}

export interface OfferedAddon {
  readonly version: string;
  readonly minors: string[];
  readonly defaultFor: string[];
}

export async function readAddonVersions(aws: Aws, addonName: string): Promise<OfferedAddon[]> {
  const pages = paginateDescribeAddonVersions({ client: aws.client(EKSClient) }, { addonName });
  const addons = await allPages(pages, (page) => page.addons);
  return addons
    .flatMap(({ addonVersions }) => addonVersions ?? [])
    .map(({ addonVersion = '', compatibilities = [] }) => ({
      version: addonVersion,
      minors: compatibilities.map(({ clusterVersion }) => clusterVersion!),
      defaultFor: compatibilities.flatMap(({ clusterVersion, defaultVersion }) =>
        defaultVersion ? clusterVersion! : [],
      ),
    }));
}
