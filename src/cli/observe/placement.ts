import { EC2Client, paginateDescribeSubnets } from '@aws-sdk/client-ec2';
import type { Cluster } from '../app/cluster';
import { allPages } from '../aws/connection';
import { unlessDenied } from '../aws/optional';
import { connectKubectl } from '../kinds/kind';
import { listBudgets, podsOn } from '../kubernetes/drain';
import type { Kubectl } from '../kubernetes/kubectl';
import type { PlacedPod, Volume } from '../kubernetes/scheduling';
import type { Placement } from '../model/evidence';
import { type Step, stepsOf } from '../model/plan';
import type { Snapshot } from '../model/snapshot';
import { declaredSubnets } from '../plan/checks/placement';

/** What decides whether the pods that a replacement moves can leave, and can run where they are sent. */
export async function readPlacement(
  cluster: Cluster,
  snapshot: Snapshot,
  steps: Step[],
): Promise<Placement | undefined> {
  const [move] = stepsOf(steps, 'move');
  const nodes = move?.from.flatMap((group) => group.nodes ?? []) ?? [];
  if (nodes.length === 0) return undefined;
  const kubectl = await connectKubectl(cluster);
  const pods = await podsOn<PlacedPod>(kubectl, nodes);
  return {
    pods,
    budgets: await listBudgets(kubectl),
    volumes: await readVolumes(kubectl, pods),
    zones: await readZones(cluster, declaredSubnets(snapshot, move)),
  };
}

/** None unless a pod has a claim. */
export async function readVolumes(kubectl: Kubectl, pods: PlacedPod[]): Promise<Volume[]> {
  const hasClaims = pods.some(({ spec }) => spec.volumes?.some((volume) => volume.persistentVolumeClaim));
  return hasClaims ? (await kubectl.json<{ items: Volume[] }>(['get', 'persistentvolumes'])).items : [];
}

async function readZones({ aws, session }: Cluster, subnetIds: string[] | undefined): Promise<string[] | undefined> {
  if (!subnetIds?.length) return undefined;
  const Filters = [{ Name: 'subnet-id', Values: subnetIds }];
  const pages = paginateDescribeSubnets({ client: aws.client(EC2Client) }, { Filters });
  const denied = "the new group's zones are not compared with the pods' volumes; allow ec2:DescribeSubnets";
  const subnets = await unlessDenied(
    session,
    denied,
    allPages(pages, (page) => page.Subnets),
  );
  return subnets?.length ? [...new Set(subnets.flatMap(({ AvailabilityZone }) => AvailabilityZone ?? []))] : undefined;
}
