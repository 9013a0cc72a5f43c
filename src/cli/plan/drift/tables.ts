import { filterEntries, omit, type Tree } from '../../../common/records';
import { HOST_VERSION_TAG } from '../../../contract/self-managed';
import { compareVersions } from '../../../contract/versions';
import { type TrackedType, Tracks } from '../../model/settings';
import { at, canonical, keyed, listOf, members, pairs, set, text, textAt } from './values';

/** The API call that puts a setting back. It may send the other settings of the same call along. */
export type Call =
  | 'tags'
  | 'endpoints'
  | 'network'
  | 'logs'
  | 'protection'
  | 'support'
  | 'zonal-shift'
  | 'tier'
  | 'auto-mode'
  | 'remote-networks'
  | 'bounds'
  | 'labels'
  | 'taints'
  | 'updates'
  | 'repair'
  | 'group'
  | 'instance-types'
  | 'target-groups'
  | 'load-balancers'
  | 'metrics'
  | 'hooks'
  | 'addon'
  | 'entry'
  | 'policies'
  | 'association';

/** A record is compared key by key. */
type Read = (value: unknown) => string | Record<string, string | undefined> | undefined;

export interface Setting {
  readonly name: string;
  /** Where it is among the template's properties, and in the API's description unless `livePath` says otherwise. */
  readonly path: string;
  readonly livePath?: string;
  readonly read?: Read;
  readonly readLive?: Read;
  /** It takes a call of its own, so a description that lacks it says nothing. */
  readonly separate?: boolean;
  /** What AWS takes no value to mean. */
  readonly absent?: string;
  /** What it is to have a value, or a key, that the code does not have. By default nothing. */
  readonly extra?: 'drifted' | 'unmanaged';
  readonly applies?: (code: Tree) => boolean;
  /** It is expected to be known only at deploy time, and is then left out. */
  readonly late?: boolean;
  /** Its value is never shown. */
  readonly secret?: boolean;
  /** `status` has a row for it among the versions. */
  readonly isVersion?: boolean;
  readonly call?: Call;
  /** Why it is not put back, if it is not. A setting with no call and no reason cannot change in place. */
  readonly kept?: (code: string | undefined, live: string | undefined) => string | undefined;
}

const ANYWHERE = '0.0.0.0/0';
const TAGS: Setting = { name: 'tags', path: 'Tags', read: pairs, call: 'tags' };

const hasMore = (code = '', live = ''): boolean =>
  live.split(',').some((each) => each && !code.split(',').includes(each));
const endsNodes = (what: string): string =>
  `that would make ${what} terminate nodes without a drain; change it by hand, or change the code to match`;
const cidrs = (networks: unknown): string | undefined =>
  Array.isArray(networks) ? (set(networks.flatMap((network) => listOf(at(network, 'Cidrs')))) ?? 'none') : undefined;

const keyIn = (configs: unknown): string | undefined => textAt(listOf(configs)[0], 'Provider.KeyArn');
const namesAlias = (code: Tree): boolean => keyIn(code.EncryptionConfig)?.includes(':alias/') ?? false;

const CLUSTER: Setting[] = [
  { name: 'endpointPublicAccess', path: 'ResourcesVpcConfig.EndpointPublicAccess', call: 'endpoints' },
  { name: 'endpointPrivateAccess', path: 'ResourcesVpcConfig.EndpointPrivateAccess', call: 'endpoints' },
  {
    name: 'publicAccessCidrs',
    path: 'ResourcesVpcConfig.PublicAccessCidrs',
    // An IPv6 cluster's default has both families, and EKS keeps the last ranges of an endpoint that is closed.
    read: (ranges) => (set(ranges) === `${ANYWHERE},::/0` ? ANYWHERE : set(ranges)),
    applies: (code) => textAt(code, 'ResourcesVpcConfig.EndpointPublicAccess') !== 'false',
    absent: ANYWHERE,
    extra: 'drifted',
    call: 'endpoints',
  },
  { name: 'subnets', path: 'ResourcesVpcConfig.SubnetIds', read: set, call: 'network' },
  { name: 'securityGroups', path: 'ResourcesVpcConfig.SecurityGroupIds', read: set, extra: 'drifted', call: 'network' },
  {
    name: 'logs',
    path: 'Logging.ClusterLogging',
    read: (logging) => set(listOf(at(logging, 'EnabledTypes')).map((each) => at(each, 'Type'))),
    readLive: (setups) => set(listOf(setups).flatMap((each) => (at(each, 'enabled') ? listOf(at(each, 'types')) : []))),
    extra: 'drifted',
    call: 'logs',
  },
  {
    name: 'authenticationMode',
    path: 'AccessConfig.AuthenticationMode',
    kept: () => 'EKS cannot go back to an earlier mode; change the code to match',
  },
  { name: 'deletionProtection', path: 'DeletionProtection', absent: 'false', call: 'protection' },
  { name: 'upgradePolicy', path: 'UpgradePolicy.SupportType', absent: 'EXTENDED', call: 'support' },
  { name: 'zonalShift', path: 'ZonalShiftConfig.Enabled', absent: 'false', call: 'zonal-shift' },
  { name: 'scalingTier', path: 'ControlPlaneScalingConfig.Tier', absent: 'standard', call: 'tier' },
  {
    name: 'autoMode',
    path: 'ComputeConfig',
    read: (compute) => {
      if (compute === undefined) return undefined;
      return textAt(compute, 'Enabled') === 'true' ? ['on', set(at(compute, 'NodePools')) ?? []].flat().join() : 'off';
    },
    absent: 'off',
    call: 'auto-mode',
    kept: (code, live) => (live !== 'off' && hasMore(code, live) ? endsNodes('Auto Mode') : undefined),
  },
  ...['Node', 'Pod'].map((kind): Setting => ({
    name: `remote${kind}Cidrs`,
    path: `RemoteNetworkConfig.Remote${kind}Networks`,
    read: cidrs,
    absent: 'none',
    call: 'remote-networks',
  })),
  { name: 'secretsEncryptionKey', path: 'EncryptionConfig', read: keyIn, applies: (code) => !namesAlias(code) },
  // EKS describes the key that the alias stood for, and a cluster's key never changes.
  {
    name: 'secretsEncryptionKey',
    path: 'EncryptionConfig',
    read: (all) => keyIn(all) && 'present',
    applies: namesAlias,
  },
  { name: 'ipFamily', path: 'KubernetesNetworkConfig.IpFamily' },
  { name: 'serviceIpv4Cidr', path: 'KubernetesNetworkConfig.ServiceIpv4Cidr' },
  TAGS,
];

const DISK_FIELDS = ['VolumeSize', 'VolumeType', 'Iops', 'Throughput', 'Encrypted'];

/** A host's version has a row among the versions. */
function instanceTags(specifications: unknown): Record<string, string> {
  const own = listOf(specifications).find((each) => at(each, 'ResourceType') === 'instance');
  return filterEntries(pairs(at(own, 'Tags')), (_, key) => key !== HOST_VERSION_TAG);
}

/** These are of the launch template's version that the group runs. */
const LAUNCH: Setting[] = (
  [
    { name: 'instanceType', path: 'InstanceType' },
    { name: 'keyName', path: 'KeyName', extra: 'drifted' },
    { name: 'securityGroups', path: 'SecurityGroupIds', read: set, late: true },
    { name: 'metadataTokens', path: 'MetadataOptions.HttpTokens' },
    { name: 'metadataHopLimit', path: 'MetadataOptions.HttpPutResponseHopLimit' },
    { name: 'detailedMonitoring', path: 'Monitoring.Enabled', absent: 'false' },
    {
      name: 'disks',
      path: 'BlockDeviceMappings',
      read: (disks) =>
        Object.fromEntries(
          listOf(disks).flatMap((disk) =>
            DISK_FIELDS.map((field) => [`${at(disk, 'DeviceName')}.${field}`, textAt(disk, `Ebs.${field}`)]),
          ),
        ),
      late: true,
    },
    {
      name: 'instanceTags',
      path: 'TagSpecifications',
      read: instanceTags,
      late: true,
    },
    { name: 'userData', path: 'UserData', extra: 'drifted', late: true, secret: true },
  ] satisfies Setting[]
).map((setting) => ({
  ...setting,
  name: `launch.${setting.name}`,
  path: `LaunchData.${setting.path}`,
  separate: true,
  applies: (code) => code.LaunchData !== undefined,
  kept: () =>
    "the group was moved to another version of its launch template, and going back replaces its nodes; deploy any edit of its launch settings, such as an instance tag, which rolls its nodes onto the code's launch template",
}));

const MANAGED_GROUP: Setting[] = [
  { name: 'minSize', path: 'ScalingConfig.MinSize', call: 'bounds' },
  { name: 'maxSize', path: 'ScalingConfig.MaxSize', call: 'bounds' },
  { name: 'labels', path: 'Labels', read: pairs, extra: 'drifted', call: 'labels' },
  {
    name: 'taints',
    path: 'Taints',
    read: (taints) => keyed(taints, (taint) => [`${at(taint, 'Key')}:${at(taint, 'Effect')}`, textAt(taint, 'Value')]),
    extra: 'drifted',
    call: 'taints',
  },
  {
    name: 'maxUnavailable',
    path: 'UpdateConfig',
    read: (config) => {
      const percentage = textAt(config, 'MaxUnavailablePercentage');
      return percentage ? `${percentage}%` : textAt(config, 'MaxUnavailable');
    },
    absent: '1',
    call: 'updates',
  },
  { name: 'updateStrategy', path: 'UpdateConfig.UpdateStrategy', absent: 'DEFAULT', extra: 'drifted', call: 'updates' },
  { name: 'nodeRepair', path: 'NodeRepairConfig.Enabled', absent: 'false', call: 'repair' },
  { name: 'instanceTypes', path: 'InstanceTypes', read: set },
  { name: 'capacityType', path: 'CapacityType' },
  { name: 'amiType', path: 'AmiType' },
  { name: 'subnets', path: 'Subnets', read: set },
  {
    name: 'launch.version',
    path: 'LaunchTemplate.Version',
    // Of a template that the user supplies. EKS shows `$Latest` as a number.
    applies: (code) => /^\d+$/.test(textAt(code, 'LaunchTemplate.Version') ?? ''),
    late: true,
    kept: () => 'going back replaces its nodes; set the code to the version that runs now, or deploy a newer one',
  },
  ...LAUNCH,
  TAGS,
];

const isFixed = (code: Tree): boolean => text(code.DesiredCapacity) !== undefined;

const AUTO_SCALING_GROUP: Setting[] = [
  { name: 'minSize', path: 'MinSize', call: 'bounds' },
  { name: 'maxSize', path: 'MaxSize', call: 'bounds' },
  // Only controllers and etcd's members have a size in the template. A node group's is the autoscaler's.
  { name: 'size', path: 'DesiredCapacity', applies: isFixed, late: true, call: 'bounds' },
  {
    name: 'subnets',
    path: 'VPCZoneIdentifier',
    read: set,
    readLive: (ids) => set(text(ids)?.split(',')),
    call: 'group',
    kept: (code, live) => (hasMore(code, live) ? endsNodes('Auto Scaling') : undefined),
  },
  { name: 'capacityRebalance', path: 'CapacityRebalance', absent: 'false', call: 'group' },
  { name: 'maxInstanceLifetime', path: 'MaxInstanceLifetime', absent: '0', call: 'group' },
  { name: 'healthCheckType', path: 'HealthCheckType', call: 'group' },
  {
    name: 'instanceTypes',
    path: 'MixedInstancesPolicy.LaunchTemplate.Overrides',
    // Their order is their priority.
    read: (all) =>
      text(
        listOf(all)
          .map((each) => at(each, 'InstanceType'))
          .join(),
      ),
    extra: 'drifted',
    call: 'instance-types',
    kept: (code, live) => (code && live ? undefined : endsNodes('Auto Scaling')),
  },
  ...(
    [
      { name: 'onDemandPercentage', path: 'OnDemandPercentageAboveBaseCapacity', absent: '100', extra: 'drifted' },
      { name: 'onDemandBaseCapacity', path: 'OnDemandBaseCapacity', absent: '0', extra: 'drifted' },
    ] satisfies Setting[]
  ).map((setting) => ({
    ...setting,
    path: `MixedInstancesPolicy.InstancesDistribution.${setting.path}`,
    kept: () => endsNodes('Auto Scaling'),
  })),
  ...['AllocationStrategy', 'InstancePools', 'MaxPrice'].map((name): Setting => ({
    name: `spot${name}`,
    path: `MixedInstancesPolicy.InstancesDistribution.Spot${name}`,
    call: 'instance-types',
    kept: (_code, live) => (live || name === 'MaxPrice' ? undefined : endsNodes('Auto Scaling')),
  })),
  { name: 'targetGroups', path: 'TargetGroupARNs', read: members, call: 'target-groups' },
  { name: 'loadBalancers', path: 'LoadBalancerNames', read: members, call: 'load-balancers' },
  {
    name: 'groupMetrics',
    path: 'MetricsCollection',
    livePath: 'EnabledMetrics',
    // A collection that names no metric asks for all of them, and AWS adds to those.
    read: (all) => members(listOf(all).flatMap((each) => at(each, 'Metrics') ?? 'GroupDesiredCapacity')),
    readLive: (all) => members(listOf(all).map((each) => at(each, 'Metric'))),
    call: 'metrics',
  },
  {
    name: 'lifecycleHooks',
    path: 'LifecycleHookSpecificationList',
    read: (hooks) =>
      keyed(hooks, (hook) => [
        at(hook, 'LifecycleHookName'),
        `${at(hook, 'LifecycleTransition')} ${at(hook, 'HeartbeatTimeout') ?? 3600}s ${at(hook, 'DefaultResult') ?? 'ABANDON'}`,
      ]),
    separate: true,
    applies: (code) => code.LifecycleHookSpecificationList !== undefined,
    call: 'hooks',
  },
  ...LAUNCH,
  TAGS,
];

/** An API's description has the values parsed, since those may be YAML. */
function configuration(values: unknown): string | undefined {
  try {
    return canonical(typeof values === 'string' ? JSON.parse(values || '{}') : (values ?? {}));
  } catch {
    return String(values);
  }
}

/** The library writes JSON, but an override or a `CfnAddon` of the user's may hold YAML. */
function isYaml({ ConfigurationValues: values }: Tree): boolean {
  try {
    if (typeof values === 'string') JSON.parse(values || '{}');
    return false;
  } catch {
    return true;
  }
}

const ADDON: Setting[] = [
  {
    name: 'version',
    path: 'AddonVersion',
    late: true,
    isVersion: true,
    call: 'addon',
    kept: (code = '', live = '') => (compareVersions(code, live) < 0 ? 'no version is ever lowered' : undefined),
  },
  {
    name: 'configuration',
    path: 'ConfigurationValues',
    read: configuration,
    applies: (code) => !isYaml(code),
    call: 'addon',
  },
  {
    name: 'configuration',
    path: 'ConfigurationValues',
    livePath: 'configurationText',
    read: (values) => text(values)?.trimEnd(),
    applies: isYaml,
    call: 'addon',
  },
  { name: 'serviceAccountRole', path: 'ServiceAccountRoleArn', extra: 'unmanaged', call: 'addon' },
  {
    name: 'podIdentities',
    path: 'PodIdentityAssociations',
    livePath: 'identities',
    read: (all) => keyed(all, (each) => [at(each, 'ServiceAccount'), textAt(each, 'RoleArn')]),
    separate: true,
    extra: 'unmanaged',
    call: 'addon',
  },
  TAGS,
];

export function entryType(entry: unknown): string {
  return textAt(entry, 'Type') ?? 'STANDARD';
}

/** EKS gives a node's entry its groups and name, and of those entries only Auto Mode's take policies. */
export function takesPolicies(entry: unknown): boolean {
  return ['STANDARD', 'EC2'].includes(entryType(entry));
}

export function policyName(policy: unknown): string {
  return String(at(policy, 'PolicyArn')).replace(/^.*\//, '');
}

const isStandard = (code: Tree): boolean => entryType(code) === 'STANDARD';

const ACCESS_ENTRY: Setting[] = [
  {
    name: 'type',
    path: 'Type',
    absent: 'STANDARD',
    extra: 'drifted',
    kept: () => "another entry has replaced the one from the code; delete that one, then run 'kube-stacks deploy'",
  },
  { name: 'username', path: 'Username', applies: isStandard, call: 'entry' },
  { name: 'groups', path: 'KubernetesGroups', read: members, extra: 'unmanaged', applies: isStandard, call: 'entry' },
  {
    name: 'policies',
    path: 'AccessPolicies',
    read: (policies) =>
      keyed(policies, (policy) => {
        const namespaces = set(at(policy, 'AccessScope.Namespaces'));
        return [policyName(policy), namespaces ? `namespaces ${namespaces}` : 'cluster'];
      }),
    separate: true,
    extra: 'unmanaged',
    applies: takesPolicies,
    call: 'policies',
  },
  TAGS,
];

const POD_IDENTITY: Setting[] = [
  { name: 'role', path: 'RoleArn', call: 'association' },
  { name: 'targetRole', path: 'TargetRoleArn', extra: 'unmanaged', call: 'association' },
  { name: 'disableSessionTags', path: 'DisableSessionTags', absent: 'false', extra: 'drifted', call: 'association' },
  TAGS,
];

export const SETTINGS: Record<TrackedType, Setting[]> = {
  [Tracks.CLUSTER]: CLUSTER,
  [Tracks.MANAGED_GROUP]: MANAGED_GROUP,
  [Tracks.AUTO_SCALING_GROUP]: AUTO_SCALING_GROUP,
  [Tracks.ADDON]: ADDON,
  [Tracks.ACCESS_ENTRY]: ACCESS_ENTRY,
  [Tracks.POD_IDENTITY]: POD_IDENTITY,
};

export function isLaunchSetting({ name }: Setting): boolean {
  return name.startsWith('launch.');
}

/** The properties whose change makes CloudFormation send the others. A managed group's roll sends nothing else. */
export function configurationOf(type: TrackedType, properties: Tree): Tree {
  const rolling = type === Tracks.MANAGED_GROUP ? ['Version', 'ReleaseVersion', 'LaunchTemplate'] : [];
  return omit(properties, ['LaunchData', ...rolling]);
}
