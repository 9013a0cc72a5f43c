import { EC2Client, type Instance, paginateDescribeInstances } from '@aws-sdk/client-ec2';
import { NodePoolOutput, POOL_LABEL, poolInstanceFilters } from '../../contract/node-pools';
import type { Cluster } from '../app/cluster';
import { allPages } from '../aws/connection';
import { isCreated } from '../aws/stack-status';
import { type DeployedPart, deployedRole, type Deployment } from '../model/deployment';
import { controllerIn, type LivePool, type PoolInstance } from '../model/pools';

/** Every deployed pool, and every other one that has instances. Undefined, with no call, if the app has no Karpenter. */
export async function readPools(cluster: Cluster, deployment: Deployment): Promise<LivePool[] | undefined> {
  const parts = deployedRole(deployment, 'node-pool');
  const hasKarpenter = [...deployment.parts.values()].some((part) => controllerIn(part) === 'karpenter');
  if (parts.length === 0 && !hasKarpenter) return undefined;
  const instances = await poolInstances(cluster);
  const made = parts.filter(hasMadePool);
  const names = new Set([...made.flatMap(({ nodePool }) => nodePool ?? []), ...instances.keys()]);
  return [...names].map((name) => ({
    name,
    part: made.find(({ nodePool }) => nodePool === name)?.id,
    instances: instances.get(name) ?? [],
  }));
}

/**
 * A stack's creation fails if someone else's NodePool has the name, and that pool's nodes are not the stack's. Once its
 * deletion has begun, only the lack of outputs tells such a stack apart.
 */
function hasMadePool(part: DeployedPart): boolean {
  return isCreated(part) && (!part.status.startsWith('DELETE_') || NodePoolOutput.VERSION in part.outputs);
}

/** By the pool's name, those that are not yet terminated. */
export async function poolInstances({ aws, manifest }: Cluster): Promise<Map<string, PoolInstance[]>> {
  const Filters = poolInstanceFilters(manifest.name);
  const pages = paginateDescribeInstances({ client: aws.client(EC2Client) }, { Filters });
  const byPool = new Map<string, PoolInstance[]>();
  for (const instance of (await allPages(pages, (page) => page.Reservations)).flatMap((each) => each.Instances ?? [])) {
    const pool = instance.Tags?.find(({ Key }) => Key === POOL_LABEL)?.Value ?? '';
    byPool.set(pool, [...(byPool.get(pool) ?? []), poolInstance(instance)]);
  }
  return byPool;
}

function poolInstance(instance: Instance): PoolInstance {
  const { InstanceId = '', InstanceType, Architecture, ImageId = '', State } = instance;
  const unreserved = instance.CapacityReservationId ? undefined : 'on-demand';
  return {
    instanceId: InstanceId,
    instanceType: InstanceType ?? '',
    architecture: Architecture === 'arm64' ? 'arm64' : 'amd64',
    imageId: ImageId,
    state: State?.Name ?? '',
    zone: instance.Placement?.AvailabilityZone,
    subnetId: instance.SubnetId,
    capacityType: instance.InstanceLifecycle === 'spot' ? 'spot' : unreserved,
  };
}
