import { type ISubnet, type IVpc, type SubnetSelection, SubnetType, Vpc } from 'aws-cdk-lib/aws-ec2';
import { Lazy } from 'aws-cdk-lib/core';
import type { NetworkOptions } from '../../network/network-options';
import { createsServiceAccounts } from '../../contract/annotations';
import { quoted, refuse } from '../findings';
import { at, type Place } from '../report';
import type { GroupConfig } from '../schema/node-groups';
import type { Context } from './context';

const DEFAULT_CIDR = '192.168.0.0/16';
const ZONE_NAME = /^[a-z]+(-[a-z]+)+-\d+[a-z]$/;
/** Elsewhere the three zones that a cluster takes by default are a, b and c. */
export const IRREGULAR_REGIONS = ['us-east-1', 'us-west-1', 'ca-central-1', 'ap-northeast-1', 'cn-north-1'];
const ENDPOINT_NAMES: Record<string, string> = { cloudwatch: 'logs' };

/** The VPC that a file describes or names, and the way to pick a group's subnets in it. */
export interface FileNetwork {
  readonly props: { vpc: IVpc } | { network: NetworkOptions };
  readonly cidr?: string;
  subnetsOf(group: GroupConfig, vpc: IVpc): SubnetSelection | undefined;
}

/** Undefined after reporting why the file's VPC cannot be used. */
export function mapNetwork(context: Context): FileNetwork | undefined {
  const { vpc, privateCluster } = context.config;
  if (privateCluster && !privateCluster.enabled) {
    context.report.enables(at(privateCluster, 'enabled'), 'true', at(privateCluster));
  }
  const listed = Object.values({ ...vpc?.subnets?.public, ...vpc?.subnets?.private });
  return vpc?.id !== undefined || listed.some((subnet) => subnet.id) ? existingVpc(context) : newVpc(context);
}

function newVpc(context: Context): FileNetwork {
  const { config, report } = context;
  const { vpc, privateCluster } = config;
  const zones = config.availabilityZones?.length ? config.availabilityZones : undefined;
  const isolated = privateCluster?.enabled === true;
  const cidr = vpc?.cidr ?? DEFAULT_CIDR;
  if (Object.keys({ ...vpc?.subnets?.public, ...vpc?.subnets?.private }).length > 0) {
    report.unsupported(
      at(vpc!, 'subnets'),
      "A new VPC's subnets get their ranges from vpc.cidr. To use existing subnets, give their ids.",
    );
  }

  const nat = vpc?.nat?.gateway ?? (isolated ? 'Disable' : 'Single');
  if (isolated && nat !== 'Disable') report.note(at(vpc!, 'nat'), 'A fully private cluster has no NAT gateway.');
  if (isolated) {
    report.enables(
      at(config, 'vpc'),
      'an existing VPC, with its id and subnets',
      at(privateCluster, 'skipEndpointCreation'),
    );
  }
  // The function that creates service accounts finds the cluster through the EKS API.
  const forFunction = createsServiceAccounts(config.metadata.annotations) ? ['eks'] : [];
  const listed = isolated ? [...new Set([...(privateCluster.additionalEndpointServices ?? []), ...forFunction])] : [];
  const services = listed.length > 0 ? listed : undefined;
  const network: NetworkOptions = {
    cidr,
    availabilityZones: zones,
    localZones: config.localZones?.length ? config.localZones : undefined,
    natGateways: isolated ? undefined : { Single: 1, HighlyAvailable: undefined, Disable: 0 }[nat],
    internetAccess: !isolated,
    endpoints: services?.map((service) => ENDPOINT_NAMES[service] ?? service),
    ipv6: vpc?.autoAllocateIPv6 || undefined,
    resourceHostnames: vpc?.hostnameType === 'resource-name' || undefined,
  };
  const subnetsOf = (group: GroupConfig, shared: IVpc): SubnetSelection | undefined => {
    if (group.subnets?.length) {
      return report.error(at(group, 'subnets'), 'This needs an existing VPC under vpc.subnets. Use availabilityZones.');
    }
    if (isolated && !group.privateNetworking) {
      return report.error(at(group, 'privateNetworking'), 'This must be true in a fully private cluster.');
    }
    if (!isolated && nat === 'Disable' && group.privateNetworking) {
      report.warn(
        at(group, 'privateNetworking'),
        'With no NAT gateway, these nodes cannot reach an image registry, so they cannot start.',
      );
    }
    const subnetType = group.privateNetworking ? SubnetType.PRIVATE_WITH_EGRESS : SubnetType.PUBLIC;
    if (!group.availabilityZones?.length) return { subnetType };
    const subnets = group.privateNetworking ? shared.privateSubnets : shared.publicSubnets;
    const place = at(group, 'availabilityZones');
    const names = zones ?? defaultZones(context, place);
    const missing = group.availabilityZones.find((zone) => !names.includes(zone));
    if (missing) {
      return report.error(place, `${missing} is not in the cluster's own availabilityZones. List its zones there.`);
    }
    return { subnets: subnets.filter((_, index) => group.availabilityZones!.includes(names[index])) };
  };
  return { props: { network }, cidr, subnetsOf };
}

/** Taking the cluster's zones from its groups instead would let a new group replace the subnets. */
function defaultZones({ region, report }: Context, place: Place): string[] {
  if (!region || IRREGULAR_REGIONS.includes(region)) return [];
  const zones = ['a', 'b', 'c'].map((letter) => region + letter);
  report.note(place, `The cluster names no zones, so its first three are taken to be ${zones.join(', ')}.`);
  return zones;
}

interface KnownSubnet {
  readonly alias: string;
  readonly zone?: string;
  readonly isPrivate: boolean;
  readonly subnet: ISubnet;
}

function existingVpc(context: Context): FileNetwork | undefined {
  const { config, report, imports } = context;
  const settings = config.vpc!;
  const known = [...knownSubnets(context, 'public'), ...knownSubnets(context, 'private')];

  const listed =
    Object.keys(settings.subnets?.public ?? {}).length + Object.keys(settings.subnets?.private ?? {}).length;
  if (listed === 0) report.error(at(settings, 'subnets'), 'Synthesis is offline, so list the subnets with their ids.');
  for (const key of ['nat', 'hostnameType', 'autoAllocateIPv6'] as const) {
    if (JSON.stringify(settings[key])) report.note(at(settings, key), 'An existing VPC stays as it is.');
  }
  if (config.availabilityZones?.length) report.note(at(config, 'availabilityZones'), 'The subnets decide the zones.');
  if (config.privateCluster?.enabled && !config.privateCluster.skipEndpointCreation) {
    report.unsupported(
      at(config.privateCluster, 'skipEndpointCreation'),
      'Endpoints are not added to an existing VPC, as its route tables are unknown offline. Create them, and set this to true.',
    );
  }
  const existing = at(settings, settings.id === undefined ? 'subnets' : 'id');
  report.overrules(existing, at(config, 'localZones'));
  if (config.privateCluster?.enabled) report.overrules(existing, at(config.privateCluster));
  if (listed === 0 || known.length < listed) return undefined;

  // eksctl finds the VPC from its subnets. Few resources name it, so only a cluster that has one needs the id.
  const missingId = (): never =>
    refuse(
      report.path,
      at(settings).line,
      "The cluster needs the id of the subnets' VPC, and synthesis is offline. Give vpc.id.",
    );
  const vpcId = settings.id ?? Lazy.string({ produce: missingId });

  const zones = [...new Set(known.map(({ zone }) => zone ?? 'unknown'))];
  const vpc = Vpc.fromVpcAttributes(imports.scope, 'Vpc', {
    vpcId,
    vpcCidrBlock: settings.cidr,
    availabilityZones: zones,
  });
  // Attributes would need the same number of subnets in every zone, and a zone for each.
  for (const { isPrivate, subnet } of known) (isPrivate ? vpc.privateSubnets : vpc.publicSubnets).push(subnet);
  return { props: { vpc }, cidr: settings.cidr, subnetsOf: (group) => existingSubnetsOf(context, group, known) };
}

function knownSubnets({ config, report, imports }: Context, tier: 'public' | 'private'): KnownSubnet[] {
  return Object.entries(config.vpc?.subnets?.[tier] ?? {}).flatMap(([alias, entry]) => {
    // eksctl only compares `cidr` with the real subnet's.
    const { id, az } = { ...entry };
    if (id === undefined) {
      return (
        report.error(at(entry), 'Synthesis is offline and cannot find a subnet by its range or zone. Give its id.') ??
        []
      );
    }
    const zone = az ?? (ZONE_NAME.test(alias) ? alias : undefined);
    return [{ alias, zone, isPrivate: tier === 'private', subnet: imports.subnet(id, zone) }];
  });
}

function existingSubnetsOf(
  { report, imports }: Context,
  group: GroupConfig,
  known: KnownSubnet[],
): SubnetSelection | undefined {
  const tier = known.filter(({ isPrivate }) => isPrivate === (group.privateNetworking ?? false));
  const tierName = `vpc.subnets.${group.privateNetworking ? 'private' : 'public'}`;
  const named = (group.subnets ?? []).map((name, index) => {
    const match = tier.find(({ alias }) => alias === name)?.subnet;
    if (match ?? /^subnet-[0-9a-f]{8}([0-9a-f]{9})?$/.test(name)) return match ?? imports.subnet(name);
    return report.error(
      at(group.subnets!, index),
      `${quoted(name)} is neither a subnet id nor a name under ${tierName}.`,
    );
  });
  const zoned = (group.availabilityZones ?? []).flatMap((zone, index) => {
    const matches = tier.filter((subnet) => subnet.zone === zone).map(({ subnet }) => subnet);
    if (matches.length > 0) return matches;
    return [
      report.error(at(group.availabilityZones!, index), `No subnet under ${tierName} has ${zone} as its name or az.`),
    ];
  });
  const chosen = named.length + zoned.length > 0 ? [...named, ...zoned] : tier.map(({ subnet }) => subnet);
  if (chosen.length === 0) {
    return report.error(at(group, 'privateNetworking'), `The group needs ${tierName}, which lists none.`);
  }
  return chosen.includes(undefined) ? undefined : { subnets: [...new Set(chosen as ISubnet[])] };
}
