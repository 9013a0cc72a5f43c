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
      report.note(at(vpc!, 'publicAccessCIDRs'), 'There is no public endpoint for these to limit.');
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
  if (creatorIsAdmin) {
    const message = "The creator is CloudFormation's execution role, not you. List your role under accessEntries.";
    report.warn(at(access, 'bootstrapClusterCreatorAdminPermissions'), message);
  } else if (creatorIsAdmin === undefined) {
    const message =
      'Unlike with eksctl, whoever creates the cluster gets no access to it. List administrators under accessEntries.';
    report.note(at(config, 'accessConfig'), message);
  }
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
  if (types.length > 0) report.note(at(settings!), 'The logs are deleted with the cluster. eksctl leaves them behind.');
  const all = types.includes('all') || types.includes('*');
  return { logs: all ? Object.values(ControlPlaneLog) : (types as ControlPlaneLog[]), logRetention: days };
}

function serviceRole(context: Context): EksControlPlaneOptions {
  const { iam } = context.config;
  const resourceController = iam?.vpcResourceControllerPolicy;
  if (iam?.serviceRoleARN) return { role: context.imports.role(iam.serviceRoleARN) };
  if (resourceController === false) {
    context.report.unsupported(
      at(iam!, 'vpcResourceControllerPolicy'),
      'The role always has this policy. Bring one in serviceRoleARN.',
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
  if (!privateOnly && props.network.internetAccess) {
    report.note(
      at(config, 'vpc'),
      "The control plane's interfaces are in the private subnets, and the subnets are cut differently from eksctl's.",
    );
  }
  return { subnetType: SubnetType.PRIVATE_WITH_EGRESS };
}

function autoMode(context: Context): AutoModeOptions | undefined {
  const settings = context.config.autoModeConfig;
  if (!settings?.enabled) return undefined;
  const { nodePools } = settings;
  if (nodePools?.length === 0) return { nodePools };
  if (settings.nodeRoleARN) return { nodePools, nodeRole: context.imports.role(settings.nodeRoleARN) };
  return { nodePools, nodeRoleOptions: roleOptions(context, { boundary: settings.permissionsBoundaryARN }) };
}
