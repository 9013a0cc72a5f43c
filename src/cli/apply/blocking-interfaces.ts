import type { Cluster } from '../app/cluster';
import { unlessDenied } from '../aws/optional';
import { nameOf, sortLeftovers, type VpcResource } from '../aws/ownership';
import { resourcesOf, securityGroupsAmong } from '../aws/stack-contents';
import type { DeployedStack } from '../aws/stacks';
import { interfacesIn, removeVpcResource } from '../aws/vpc-resources';
import { watching } from '../framework/concurrency';

type Stack = Pick<DeployedStack, 'stackId'>;

/**
 * The VPC CNI can leave a node's interfaces behind, and EC2 deletes no security group that has one in it. This removes
 * the cluster's own, and only from a group that CloudFormation is deleting or has failed to delete.
 */
export class BlockingInterfaces {
  /** The names of those removed so far. */
  readonly removed: string[] = [];

  constructor(private readonly cluster: Cluster) {}

  /** CloudFormation waits long for a security group before it fails, so this looks all the while. */
  clearDuring<T>(stacks: Stack[], deletion: () => Promise<T>): Promise<T> {
    // An error that lasts comes up again after the deletion has failed.
    return watching(() => this.clear(stacks), deletion);
  }

  /** Removes what it may. Returns a line for each interface that is left. */
  async clear(stacks: Stack[]): Promise<string[]> {
    const { aws, manifest, session } = this.cluster;
    const resources = await resourcesOf(aws, stacks);
    const groups = securityGroupsAmong(resources, /^DELETE_(IN_PROGRESS|FAILED)$/);
    if (groups.length === 0) return [];
    const found = (await this.unlessDenied('ec2:DescribeNetworkInterfaces', () => interfacesIn(aws, groups))) ?? [];
    const { own } = sortLeftovers(found, {
      cluster: manifest.name,
      stackIds: stacks.map(({ stackId }) => stackId),
      physicalIds: new Set(resources.flatMap(({ PhysicalResourceId }) => PhysicalResourceId ?? [])),
    });

    const left: string[] = [];
    for (const one of found) {
      if (own.includes(one) && (await this.remove(one))) {
        session.progress(`Removed ${nameOf(one)}.`);
        this.removed.push(nameOf(one));
        continue;
      }
      const blocked = groups.filter((id) => one.securityGroupIds?.includes(id)).join(', ');
      const notOwn = one.dependent ? 'still in use' : 'may belong to something else';
      const described = one.description ? ` (${one.description})` : '';
      left.push(`${one.id}${described} in ${blocked}: ${own.includes(one) ? 'could not be removed' : notOwn}`);
    }
    return left;
  }

  private async remove(resource: VpcResource): Promise<boolean> {
    try {
      const call = (): Promise<unknown> => removeVpcResource(this.cluster.aws, resource);
      return (await this.unlessDenied('ec2:DeleteNetworkInterface', call)) !== undefined;
    } catch (error) {
      // The CNI on another node collects leaked interfaces too.
      if (/NotFound/.test((error as Error).name)) return true;
      if (/InUse/.test((error as Error).name)) return false;
      throw error;
    }
  }

  private unlessDenied<T>(action: string, call: () => Promise<T>): Promise<T | undefined> {
    const warning = `${action} is denied, so the network interfaces that nodes leave behind are not removed`;
    return unlessDenied(this.cluster.session, warning, call());
  }
}
