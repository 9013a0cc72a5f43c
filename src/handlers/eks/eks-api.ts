import {
  type Cluster,
  DescribeAddonCommand,
  DescribeClusterCommand,
  DescribeNodegroupCommand,
  EKSClient,
  type Nodegroup,
  paginateDescribeAddonVersions,
} from '@aws-sdk/client-eks';
import { unless } from '../../common/errors';
import { attempt, CLIENT_CONFIG, region } from '../common/aws';

const eks = new EKSClient(CLIENT_CONFIG);
const MISSING = 'ResourceNotFoundException';

export async function findCluster(name: string): Promise<Cluster | undefined> {
  return (await unless(MISSING, attempt(`read the cluster ${name}`, eks.send(new DescribeClusterCommand({ name })))))
    ?.cluster;
}

export async function readCluster(name: string): Promise<Cluster & { version: string }> {
  const cluster = await findCluster(name);
  if (!cluster?.version) {
    throw new Error(`there is no EKS cluster ${name} in ${region()}; deploy the control plane first`);
  }
  return { ...cluster, version: cluster.version };
}

export async function findNodegroup(clusterName: string, nodegroupName: string): Promise<Nodegroup | undefined> {
  const call = eks.send(new DescribeNodegroupCommand({ clusterName, nodegroupName }));
  return (await unless(MISSING, attempt(`read the node group ${nodegroupName}`, call)))?.nodegroup;
}

export async function findAddonVersion(clusterName: string, addonName: string): Promise<string | undefined> {
  const call = eks.send(new DescribeAddonCommand({ clusterName, addonName }));
  return (await unless(MISSING, attempt(`read the add-on ${addonName}`, call)))?.addon?.addonVersion;
}

export interface OfferedVersion {
  readonly version: string;
  readonly isDefault: boolean;
}

/** The versions of an add-on that are compatible with a minor. */
export async function offeredAddonVersions(addonName: string, kubernetesVersion: string): Promise<OfferedVersion[]> {
  const list = async (): Promise<OfferedVersion[]> => {
    const offered: OfferedVersion[] = [];
    for await (const page of paginateDescribeAddonVersions({ client: eks }, { addonName, kubernetesVersion })) {
      for (const { addonVersion, compatibilities } of (page.addons ?? []).flatMap(
        (addon) => addon.addonVersions ?? [],
      )) {
        const match = compatibilities?.find((each) => each.clusterVersion === kubernetesVersion);
        if (addonVersion && match) offered.push({ version: addonVersion, isDefault: match.defaultVersion === true });
      }
    }
    return offered;
  };
  return attempt(`list the versions of the add-on ${addonName}`, list());
}
