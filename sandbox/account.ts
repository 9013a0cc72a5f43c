// What the emulator's account holds now.
import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { EKS, type Nodegroup, paginateListNodegroups } from '@aws-sdk/client-eks';
import { unless } from '../src/common/errors';
import { NODE_GROUP_LABEL } from '../src/contract/deployed';
import type { Emulator } from '../test/support/emulator';

export interface Machine {
  readonly id: string;
  readonly zone: string;
  readonly type: string;
  /** Absent for an instance of a plain Auto Scaling group. */
  readonly group?: Nodegroup;
}

/** The EKS cluster of this name, or else the only one. `howToChoose` is the remedy when there are several. */
export async function chooseCluster(aws: Emulator, name: string | undefined, howToChoose: string): Promise<string> {
  const { clusters = [] } = await aws.client(EKS).listClusters({});
  if (clusters.length === 0) throw new Error(`no EKS cluster runs in ${aws.region} yet. Run 'kube-stacks deploy'.`);
  const running = `Running: ${clusters.join(', ')}.`;
  if (name === undefined && clusters.length > 1) throw new Error(`several clusters run. ${howToChoose} ${running}`);
  if (name !== undefined && !clusters.includes(name)) throw new Error(`no cluster is named '${name}'. ${running}`);
  return name ?? clusters[0];
}

/** Oldest first. */
export async function managedGroups(aws: Emulator, clusterName: string): Promise<Nodegroup[]> {
  const eks = aws.client(EKS);
  const groups: Nodegroup[] = [];
  for await (const { nodegroups = [] } of paginateListNodegroups({ client: eks }, { clusterName })) {
    for (const nodegroupName of nodegroups) {
      const found = await unless('ResourceNotFoundException', eks.describeNodegroup({ clusterName, nodegroupName }));
      if (found?.nodegroup) groups.push(found.nodegroup);
    }
  }
  return groups.sort((a, b) => Number(a.createdAt) - Number(b.createdAt));
}

/** In the order of their groups' names. */
export async function machinesOf(aws: Emulator, cluster: string): Promise<Machine[]> {
  const managed = await managedGroups(aws, cluster);
  const { AutoScalingGroups = [] } = await aws.client(AutoScaling).describeAutoScalingGroups({});
  const machines = AutoScalingGroups.flatMap(({ Tags = [], Instances = [] }) => {
    const tags = new Map(Tags.map(({ Key, Value }) => [Key, Value]));
    const group = managed.find(({ nodegroupName }) => nodegroupName === tags.get('eks:nodegroup-name'));
    const isStarting = tags.has('eks:nodegroup-name') && !group;
    if (!tags.has(`kubernetes.io/cluster/${cluster}`) || isStarting) return [];
    return Instances.map(({ InstanceId: id = '', AvailabilityZone: zone = '', InstanceType: type = '' }) => ({
      id,
      zone,
      type,
      group,
    }));
  });
  return machines.sort((a, b) => nameOf(a.group).localeCompare(nameOf(b.group)));
}

/** The name in the code, or EKS's for a group that was made elsewhere. */
export function nameOf(group?: Nodegroup): string {
  return group?.labels?.[NODE_GROUP_LABEL] ?? group?.nodegroupName ?? '';
}
