/** What only a controller can remove, in words that say how to get rid of it. */
import { EC2Client, paginateDescribeInstances } from '@aws-sdk/client-ec2';
import { BALANCED_KINDS, collectionPath } from '../../contract/load-balancers';
import { NODE_CLAIM, POOL_LABEL, poolInstanceFilters } from '../../contract/node-pools';
import { objectName } from '../../contract/workloads';
import { attempt, IN_VPC_CLIENT_CONFIG } from '../common/aws';
import { type KubeClient, KubeError } from './kube-client';

const ec2 = new EC2Client(IN_VPC_CLIENT_CONFIG);

/** A reason has little room. */
const MAX_NAMED = 10;

/** Karpenter takes it off an EC2NodeClass once the class's nodes are gone. */
export const NODE_CLASS_FINALIZER = 'karpenter.k8s.aws/termination';

const WHILE_IT_DRAINS =
  "If Karpenter runs, 'kubectl describe nodeclaims' shows what holds them, such as a PodDisruptionBudget";
const TERMINATE = "terminate them with 'aws ec2 terminate-instances'";

/** The instances of one pool, or of all. It asks EC2, which knows them also when the cluster is gone. */
export async function remainingInstances(clusterName: string, pool?: string): Promise<string | undefined> {
  const found = await attempt("list Karpenter's instances", listInstances(clusterName, pool)).catch((error: Error) => {
    if (error.name !== 'TimeoutError') throw error;
    throw new Error(`${error.message}; give the function's subnets a NAT gateway, or a VPC endpoint for ec2`);
  });
  if (found.length === 0) return undefined;
  if (pool) {
    return `the pool ${pool} still has the instances ${some(found.map(({ id }) => id))}. ${WHILE_IT_DRAINS}. If it does not, ${TERMINATE}`;
  }
  const named = some(found.map((each) => `${each.id} (pool ${each.pool})`));
  return `Karpenter still has the instances ${named}, and nothing would terminate them once it is gone. First delete each pool's stack, or a NodePool of your own with 'kubectl delete nodepool'. If Karpenter does not run, ${TERMINATE}`;
}

async function listInstances(clusterName: string, pool?: string): Promise<Array<{ id: string; pool?: string }>> {
  const found = [];
  const Filters = poolInstanceFilters(clusterName, pool);
  for await (const { Reservations = [] } of paginateDescribeInstances({ client: ec2 }, { Filters })) {
    for (const { InstanceId = '', Tags } of Reservations.flatMap(({ Instances }) => Instances ?? [])) {
      found.push({ id: InstanceId, pool: Tags?.find(({ Key }) => Key === POOL_LABEL)?.Value });
    }
  }
  return found;
}

/** The objects that have a load balancer, or a part of one, from the load balancer controller. */
export async function remainingLoadBalancers(client: KubeClient): Promise<string | undefined> {
  const held: string[] = [];
  for (const collection of BALANCED_KINDS) {
    const { kind, finalizer } = collection;
    const all = await client.listMetadata(collectionPath(collection)).catch((error: unknown) => {
      if (error instanceof KubeError && error.status === 404) return [];
      throw error;
    });
    for (const { namespace, name, finalizers = [] } of all) {
      if (finalizers.some((each) => finalizer.test(each))) held.push(objectName({ kind, namespace, name }));
    }
  }
  if (held.length === 0) return undefined;
  return `the load balancer controller still serves ${some(held)}, and nothing would delete their load balancers once it is gone. First delete those objects, or the stacks that declare them. If the controller does not run, delete the load balancers yourself, and then remove the objects' finalizers with 'kubectl edit'`;
}

interface NodeClaim {
  readonly metadata: { readonly name: string };
  readonly spec?: { readonly nodeClassRef?: { readonly name?: string } };
  readonly status?: { readonly providerID?: string };
}

/** Why an EC2NodeClass does not go. Removing its finalizer alone would leave the instances running. */
export async function whyNodeClassStays(client: KubeClient, name: string): Promise<string> {
  const list = await client.find<{ items: NodeClaim[] }>(`/apis/${NODE_CLAIM.apiVersion}/nodeclaims`);
  const nodes = (list?.items ?? [])
    .filter(({ spec }) => spec?.nodeClassRef?.name === name)
    .map(({ metadata, status }) => status?.providerID?.split('/').pop() ?? `NodeClaim ${metadata.name}`);
  const release = `remove the finalizer ${NODE_CLASS_FINALIZER} with 'kubectl edit ec2nodeclass ${name}'`;
  return nodes.length === 0
    ? `it has no nodes, and Karpenter has not released it. Make sure that Karpenter runs, or ${release}. Then try again`
    : `Karpenter has not removed its nodes ${some(nodes)}. ${WHILE_IT_DRAINS}. If it does not, bring it back, or else ${TERMINATE} and ${release}. Then try again`;
}

function some(names: string[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
