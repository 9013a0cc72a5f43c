import { type SubnetSelection, SubnetType } from 'aws-cdk-lib/aws-ec2';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import { ControlPlaneLog, EndpointAccess, IpFamily } from '../../eks/control-plane-options';
import type { AutoModeOptions, EksControlPlaneOptions, UpgradePolicy } from '../../eks/control-plane-options';
import { at } from '../report';
import type { Context } from './context';
import type { FileNetwork } from './network';
import { roleOptions } from './roles';

export function controlPlaneOptions(context: Context, network: FileNetwork): EksControlPlaneOptions {
  const { config, imports } = context;
  const { vpc, kubernetesNetworkConfig: addresses, remoteNetworkConfig: remote } = config;
  const ranges = (networks?: { cidrs: string[] }[]): string[] | undefined =>
    networks?.length ? networks.flatMap(({ cidrs }) => cidrs) : undefined;
  return {
    ...endpoint(context),
    ...authentication(context),
    ...logging(context),
    ...serviceRole(context),
    controlPlaneSubnets: subnets(context, network),
    controlPlaneSecurityGroups: imports.securityGroups([
      vpc?.securityGroup,
      ...(vpc?.controlPlaneSecurityGroupIDs ?? []),
    ]),
    secretsEncryptionKey: imports.key(config.secretsEncryption?.keyARN),
    deletionProtection: config.deletionProtection,
    upgradePolicy: config.upgradePolicy?.supportType as UpgradePolicy | undefined,
    ipFamily: addresses?.ipFamily === 'IPv6' ? IpFamily.IPV6 : undefined,
    serviceIpv4Cidr: addresses?.serviceIPv4CIDR,
    autoMode: autoMode(context),
    zonalShift: config.zonalShiftConfig?.enabled,
    scalingTier: config.controlPlaneScalingConfig?.tier,
    remoteNodeCidrs: ranges(remote?.remoteNodeNetworks),
    remotePodCidrs: ranges(remote?.remotePodNetworks),
  };
}

function endpoint({ config, report }: Context): EksControlPlaneOptions {
  const { vpc } = config;
  const isolated = config.privateCluster?.enabled === true;
  const publicAccess = vpc?.clusterEndpoints?.publicAccess ?? !isolated;
  const privateAccess = vpc?.clusterEndpoints?.privateAccess ?? isolated;
  const publicAccessCidrs = vpc?.publicAccessCIDRs?.length ? vpc.publicAccessCIDRs : undefined;
  if (!publicAccess) {
    if (!privateAccess) report.error(at(vpc!, 'clusterEndpoints'), 'Set publicAccess or privateAccess to true.');
    if (publicAccessCidrs) {
      report.note(at(vpc!, 'publicAccessCIDRs'), 'These ranges limit the public endpoint, but it is turned off.');
    }
    return { endpointAccess: EndpointAccess.PRIVATE };
  }
  if (publicAccessCidrs && !privateAccess && !publicAccessCidrs.includes('0.0.0.0/0')) {
    const message =
      'Nodes use the public endpoint, so these ranges must cover them. Or set clusterEndpoints.privateAccess.';
    report.warn(at(vpc!, 'publicAccessCIDRs'), message);
  }
  return {
    endpointAccess: privateAccess ? EndpointAccess.PUBLIC_AND_PRIVATE : EndpointAccess.PUBLIC,
    publicAccessCidrs,
  };
}

function authentication({ config, report }: Context): EksControlPlaneOptions {
  const access = config.accessConfig;
  if (access?.authenticationMode === 'CONFIG_MAP') {
    report.unsupported(at(access, 'authenticationMode'), 'Nodes join through access entries. Use API_AND_CONFIG_MAP.');
  }
  const creatorIsAdmin = access?.bootstrapClusterCreatorAdminPermissions;
  return { creatorIsAdmin, awsAuthConfigMap: access?.authenticationMode !== 'API' };
}

function logging({ config, report }: Context): EksControlPlaneOptions {
  const settings = config.cloudWatch?.clusterLogging;
  const types = settings?.enableTypes ?? [];
  const days = settings?.logRetentionInDays || RetentionDays.INFINITE;
  if (!(days in RetentionDays)) {
    const allowed = Object.values(RetentionDays).filter(
      (value) => typeof value === 'number' && value !== RetentionDays.INFINITE,
    );
    report.error(at(settings!, 'logRetentionInDays'), `CloudWatch takes only ${allowed.join(', ')}.`);
  }
  const all = types.includes('all') || types.includes('*');
  return { logs: all ? Object.values(ControlPlaneLog) : (types as ControlPlaneLog[]), logRetention: days };
}

function serviceRole(context: Context): EksControlPlaneOptions {
  const { iam } = context.config;
  const resourceController = iam?.vpcResourceControllerPolicy;
  if (iam?.serviceRoleARN) {
    context.report.overrules(at(iam, 'serviceRoleARN'), at(iam, 'serviceRolePermissionsBoundary'));
    return { role: context.imports.role(iam.serviceRoleARN) };
  }
  if (resourceController === false) {
    context.report.unsupported(
      at(iam!, 'vpcResourceControllerPolicy'),
      "The cluster's role always has this policy. To do without it, give a role of your own in serviceRoleARN.",
    );
  }
  return { roleOptions: roleOptions(context, { boundary: iam?.serviceRolePermissionsBoundary }) };
}

function subnets({ config, report, imports }: Context, { props }: FileNetwork): SubnetSelection | undefined {
  const privateOnly = config.vpc?.controlPlaneOnPrivateSubnets;
  const ids = config.vpc?.controlPlaneSubnetIDs;
  if ('vpc' in props) {
    if (ids?.length) return { subnets: ids.map((id) => imports.subnet(id)) };
    const { publicSubnets, privateSubnets } = props.vpc;
    return {
      subnets:
        privateOnly || (config.autoModeConfig?.enabled && privateSubnets.length > 1)
          ? privateSubnets
          : [...publicSubnets, ...privateSubnets],
    };
  }
  if (ids?.length) {
    report.error(
      at(config.vpc!, 'controlPlaneSubnetIDs'),
      'These belong to an existing VPC. Give it in vpc.id and vpc.subnets.',
    );
  }
  return { subnetType: SubnetType.PRIVATE_WITH_EGRESS };
}

function autoMode(context: Context): AutoModeOptions | undefined {
  const { config, report, imports } = context;
  const settings = config.autoModeConfig;
  if (!settings) return undefined;
  if (!settings.enabled) {
    report.enables(at(settings, 'enabled'), 'true', at(settings));
    report.note(
      at(settings, 'enabled'),
      "If the cluster runs Auto Mode, turn that off with 'aws eks update-cluster-config' before you deploy.",
    );
    return undefined;
  }
  const { nodePools } = settings;
  if (nodePools?.length === 0) {
    report.enables(at(settings, 'nodePools'), 'omitted or names a pool', at(settings));
    return { nodePools };
  }
  if (settings.nodeRoleARN) {
    report.overrules(at(settings, 'nodeRoleARN'), at(settings));
    return { nodePools, nodeRole: imports.role(settings.nodeRoleARN) };
  }
  return { nodePools, nodeRoleOptions: roleOptions(context, { boundary: settings.permissionsBoundaryARN }) };
}
