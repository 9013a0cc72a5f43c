import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { type CfnResource, type CfnTag, Fn } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { NetworkOutput } from '../../contract/deployed';
import type { Part } from '../../part/private/part';
import { checkInteger, isKnown } from '../../private/checks';
import { parseCidr, subnetOf } from '../../private/cidr';
import { fail } from '../../private/errors';
import type { NetworkOptions } from '../network-options';
import { addEndpoints } from './endpoints';
import { addLocalZones } from './local-zones';
import { chooseZones, onePerZone, type Zone } from './zones';

const DEFAULT_VPC_CIDR = '10.0.0.0/16';
/** The tags by which load balancer controllers find subnets. */
export const ROLE_TAGS = { Public: 'kubernetes.io/role/elb', Private: 'kubernetes.io/role/internal-elb' };

export interface NetworkProps extends NetworkOptions {
  readonly clusterName: string;
  /** The endpoints that nodes need when there is no internet access. */
  readonly requiredEndpoints: string[];
  /** More tags for every subnet. */
  readonly subnetTags?: Record<string, string>;
}

type Tier = 'Public' | 'Private';

interface Subnet {
  readonly name: string;
  readonly resource: ec2.CfnSubnet;
  readonly routeTableId: string;
}

/** A VPC from L1 resources, because `ec2.Vpc` needs a context lookup for three zones and adds a Lambda function. */
export class Network extends Construct {
  /** Usable from any stack. */
  public readonly vpc: ec2.IVpc;
  public readonly cidr: string;

  private readonly resource: ec2.CfnVPC;
  /** The services that the private subnets reach through endpoints. Undefined when a NAT gateway reaches all. */
  private readonly onlyEndpoints?: string[];
  private readonly ipv6?: ec2.CfnVPCCidrBlock;

  public constructor(
    public readonly part: Part,
    private readonly props: NetworkProps,
  ) {
    super(part.scope, 'Default');
    this.cidr = props.cidr ?? DEFAULT_VPC_CIDR;
    const zones = chooseZones(this, props.availabilityZones);
    const internet = props.internetAccess ?? true;
    const natCount = this.natCount(internet, zones.length);

    this.resource = new ec2.CfnVPC(this, 'Vpc', {
      cidrBlock: this.cidr,
      enableDnsHostnames: true,
      enableDnsSupport: true,
      tags: [{ key: 'Name', value: props.clusterName }],
    });
    if (props.ipv6) {
      this.ipv6 = new ec2.CfnVPCCidrBlock(this, 'Ipv6Range', {
        vpcId: this.resource.ref,
        amazonProvidedIpv6CidrBlock: true,
      });
    }
    const publicSubnets = internet ? zones.map((zone, index) => this.addSubnet('Public', index, zone)) : [];
    const privateSubnets = zones.map((zone, index) => this.addSubnet('Private', index, zone));
    if (internet) this.connectToInternet(publicSubnets, privateSubnets, natCount);
    const endpoints = [...(internet ? [] : props.requiredEndpoints), ...(props.endpoints ?? [])];
    this.onlyEndpoints = natCount > 0 ? undefined : endpoints;
    addEndpoints(this, endpoints, {
      vpcId: this.resource.ref,
      cidr: this.cidr,
      subnetIds: () =>
        this.onePerZone(
          this,
          privateSubnets.map((subnet) => subnet.resource.ref),
        ),
      routeTableIds: privateSubnets.map((subnet) => subnet.routeTableId),
    });
    this.vpc = this.share(publicSubnets, privateSubnets);
    addLocalZones(this, part, this.vpc, props.localZones ?? []);
  }

  public get subnetTags(): Record<string, string> {
    return this.props.subnetTags ?? {};
  }

  /** Whether the private subnets have a route to an AWS service. */
  public reaches(service: string): boolean {
    return this.onlyEndpoints?.includes(service) ?? true;
  }

  /** Takes one tier's subnet ids, for a resource in `scope` that refuses two subnets in one zone. */
  public onePerZone(scope: Construct, subnetIds: string[]): string[] {
    return onePerZone(scope, subnetIds, this.props.availabilityZones);
  }

  private natCount(internet: boolean, zoneCount: number): number {
    const count = this.props.natGateways;
    if (count === undefined) return internet ? zoneCount : 0;
    if (!isKnown(count)) {
      fail(this, 'natGateways decides which resources exist, so it cannot be a token; pass a plain number');
    }
    if (!internet && count > 0) {
      fail(this, `natGateways is ${count}, but internetAccess is false; leave one of them out`);
    }
    checkInteger(this, 'natGateways', count, 0, Math.max(zoneCount, 3));
    return Math.min(count, zoneCount);
  }

  /** Six eighths of the range are for private subnets, and the last two are cut into eight public ones. */
  private subnetCidr(tier: Tier, index: number): string {
    const [bits, slot] = tier === 'Private' ? [3, index] : [5, 24 + index];
    // The size of a range that arrives at deploy time is unknown, so it has to be a /16.
    if (!isKnown(this.cidr)) return Fn.select(slot, Fn.cidr(this.cidr, 2 ** bits, String(16 - bits)));
    const range = parseCidr(this.cidr);
    if (!range || range.prefix < 16 || range.prefix > 23) {
      fail(this, `cidr must be an IPv4 network from /16 to /23, got '${this.cidr}'; write it as '${DEFAULT_VPC_CIDR}'`);
    }
    return subnetOf(range, bits, slot);
  }

  private addSubnet(tier: Tier, index: number, zone: Zone): Subnet {
    const name = `${tier}${index + 1}`;
    const vpcId = this.resource.ref;
    const tags: CfnTag[] = Object.entries({
      Name: `${this.props.clusterName}/${name}`,
      [ROLE_TAGS[tier]]: '1',
      ...this.props.subnetTags,
    }).map(([key, value]) => ({ key, value }));
    const ipv6Slot = (tier === 'Public' ? 8 : 0) + index;
    const resource = new ec2.CfnSubnet(this, `Subnet${name}`, {
      ...zone,
      vpcId,
      cidrBlock: this.subnetCidr(tier, index),
      mapPublicIpOnLaunch: tier === 'Public',
      ipv6CidrBlock:
        this.ipv6 && Fn.select(ipv6Slot, Fn.cidr(Fn.select(0, this.resource.attrIpv6CidrBlocks), 16, '64')),
      privateDnsNameOptionsOnLaunch: this.props.resourceHostnames
        ? { HostnameType: 'resource-name', EnableResourceNameDnsARecord: true }
        : undefined,
      assignIpv6AddressOnCreation: this.ipv6 && true,
      tags,
    });
    if (this.ipv6) resource.addResourceDependency(this.ipv6);
    const routeTableId = new ec2.CfnRouteTable(this, `RouteTable${name}`, { vpcId }).ref;
    new ec2.CfnSubnetRouteTableAssociation(this, `Association${name}`, { subnetId: resource.ref, routeTableId });
    return { name, resource, routeTableId };
  }

  private connectToInternet(publicSubnets: Subnet[], privateSubnets: Subnet[], natCount: number): void {
    const vpcId = this.resource.ref;
    const gatewayId = new ec2.CfnInternetGateway(this, 'InternetGateway').ref;
    const attachment = new ec2.CfnVPCGatewayAttachment(this, 'GatewayAttachment', {
      vpcId,
      internetGatewayId: gatewayId,
    });
    const afterAttachment = <T extends CfnResource>(resource: T): T => {
      resource.addResourceDependency(attachment);
      return resource;
    };
    const route = (subnet: Subnet, version: 4 | 6, target: Partial<ec2.CfnRouteProps>): ec2.CfnRoute =>
      new ec2.CfnRoute(this, `Ipv${version}Route${subnet.name}`, {
        routeTableId: subnet.routeTableId,
        ...(version === 4 ? { destinationCidrBlock: '0.0.0.0/0' } : { destinationIpv6CidrBlock: '::/0' }),
        ...target,
      });

    const natGateways = publicSubnets.slice(0, natCount).map((subnet, index) => {
      const address = afterAttachment(new ec2.CfnEIP(this, `NatAddress${index + 1}`, { domain: 'vpc' }));
      const props = { subnetId: subnet.resource.ref, allocationId: address.attrAllocationId };
      return new ec2.CfnNatGateway(this, `NatGateway${index + 1}`, props);
    });
    const egressOnly = this.ipv6 && new ec2.CfnEgressOnlyInternetGateway(this, 'EgressOnlyGateway', { vpcId });

    for (const subnet of publicSubnets) {
      afterAttachment(route(subnet, 4, { gatewayId }));
      if (this.ipv6) afterAttachment(route(subnet, 6, { gatewayId }));
    }
    privateSubnets.forEach((subnet, index) => {
      if (natCount > 0) route(subnet, 4, { natGatewayId: natGateways[index % natCount].ref });
      if (egressOnly) route(subnet, 6, { egressOnlyInternetGatewayId: egressOnly.ref });
    });
  }

  private share(publicSubnets: Subnet[], privateSubnets: Subnet[]): ec2.IVpc {
    const { part } = this;
    const each = (subnets: Subnet[], value: (subnet: Subnet) => string): string[] | undefined =>
      subnets.length > 0 ? subnets.map(value) : undefined;
    const id = (subnet: Subnet): string => part.share(`${subnet.name}SubnetId`, subnet.resource.ref);
    const routeTable = (subnet: Subnet): string => part.share(`${subnet.name}RouteTableId`, subnet.routeTableId);
    const range = (subnet: Subnet): string => subnet.resource.cidrBlock as string;
    const zones = privateSubnets.map((subnet, index) =>
      part.share(`Zone${index + 1}`, subnet.resource.attrAvailabilityZone),
    );
    return ec2.Vpc.fromVpcAttributes(this, 'Shared', {
      vpcId: part.share(NetworkOutput.VPC_ID, this.resource.ref),
      vpcCidrBlock: this.cidr,
      availabilityZones: this.props.availabilityZones ?? zones,
      publicSubnetIds: each(publicSubnets, id),
      publicSubnetRouteTableIds: each(publicSubnets, routeTable),
      publicSubnetIpv4CidrBlocks: each(publicSubnets, range),
      privateSubnetIds: each(privateSubnets, id),
      privateSubnetRouteTableIds: each(privateSubnets, routeTable),
      privateSubnetIpv4CidrBlocks: each(privateSubnets, range),
    });
  }
}
