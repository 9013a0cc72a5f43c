import {
  AttachLoadBalancersCommand,
  AttachLoadBalancerTargetGroupsCommand,
  AutoScalingClient,
  type AutoScalingGroup,
  CreateOrUpdateTagsCommand,
  EnableMetricsCollectionCommand,
  type LifecycleHookSpecification,
  type MixedInstancesPolicy,
  PutLifecycleHookCommand,
  UpdateAutoScalingGroupCommand,
  type UpdateAutoScalingGroupCommandInput,
} from '@aws-sdk/client-auto-scaling';
import {
  type AccessEntry,
  type AccessScopeType,
  type Addon,
  AssociateAccessPolicyCommand,
  EKSClient,
  LogType,
  type Nodegroup,
  type NodegroupUpdateStrategies,
  type PodIdentityAssociation,
  type ProvisionedControlPlaneTier,
  type ResolveConflicts,
  type SupportType,
  TagResourceCommand,
  type Taint,
  type TaintEffect,
  UpdateAccessEntryCommand,
  UpdateAddonCommand,
  UpdateClusterConfigCommand,
  type UpdateClusterConfigCommandInput,
  UpdateNodegroupConfigCommand,
  type UpdateNodegroupConfigCommandInput,
  UpdatePodIdentityAssociationCommand,
} from '@aws-sdk/client-eks';
import type { Tree } from '../../common/records';
import type { Cluster } from '../app/cluster';
import { describeAutoScalingGroup } from '../aws/instances';
import { refusal } from '../framework/errors';
import { type Revert, Tracks } from '../model/settings';
import type { Comparison } from '../plan/drift/compare';
import { type Call, policyName } from '../plan/drift/tables';
import { at, listOf, textAt } from '../plan/drift/values';
import { awaitUpdate } from './eks-update';

/** The settings of one call that go back, and the resource as it is now. */
export interface Request {
  readonly cluster: Cluster;
  readonly revert: Revert;
  readonly live: Tree;
  readonly due: Comparison[];
  /** The preview said that nodes go without a drain. */
  readonly mayShrink: boolean;
}

export async function putBack(call: Call, request: Request): Promise<void> {
  await CALLS[call](request);
}

const textOf = ({ revert }: Request, path: string): string | undefined => textAt(revert.code, path);
const isOn = (request: Request, path: string): boolean => textOf(request, path) === 'true';
const namesOf = ({ revert }: Request, path: string): string[] => listOf(at(revert.code, path)).map(String);
const numberOf = (request: Request, path: string): number | undefined =>
  textOf(request, path) === undefined ? undefined : Number(textOf(request, path));
const keysOf = ({ due }: Request): string[] => due.flatMap(({ key }) => key ?? []);
const wanted = ({ due }: Request, name: string): string | undefined =>
  due.find((each) => each.name === name)?.code as string | undefined;
const orNone = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);
const eksOf = ({ cluster }: Request): EKSClient => cluster.aws.client(EKSClient);
const autoScalingOf = ({ cluster }: Request): AutoScalingClient => cluster.aws.client(AutoScalingClient);

/** The keys that are due and that the code has, with the code's values. */
function entriesOf({ due }: Request): [string, string][] {
  return due.flatMap(({ key, code }) => (key !== undefined && typeof code === 'string' ? [[key, code]] : []));
}

/** EKS takes one kind of change in a call, and one update at a time. */
const onCluster =
  (input: (request: Request) => Omit<UpdateClusterConfigCommandInput, 'name'>) =>
  async (request: Request): Promise<void> => {
    const { cluster, revert } = request;
    const started = await eksOf(request).send(new UpdateClusterConfigCommand({ name: revert.id, ...input(request) }));
    await awaitUpdate(cluster, started.update, {}, `put back ${revert.label}`);
  };

type GroupInput = Omit<UpdateNodegroupConfigCommandInput, 'clusterName' | 'nodegroupName'>;

async function updateManagedGroup(request: Request, input: GroupInput): Promise<void> {
  const { cluster, revert } = request;
  const which = { nodegroupName: revert.id };
  const command = new UpdateNodegroupConfigCommand({ clusterName: cluster.manifest.name, ...which, ...input });
  await awaitUpdate(cluster, (await eksOf(request).send(command)).update, which, `put back ${revert.label}`);
}

function updateAutoScalingGroup(
  request: Request,
  input: Partial<UpdateAutoScalingGroupCommandInput>,
): Promise<unknown> {
  return autoScalingOf(request).send(
    new UpdateAutoScalingGroupCommand({ AutoScalingGroupName: request.revert.id, ...input }),
  );
}

/** The size stays the autoscaler's unless the bounds force another. */
async function putBackBounds(request: Request): Promise<unknown> {
  const { cluster, revert, live, mayShrink } = request;
  const managed = revert.type === Tracks.MANAGED_GROUP;
  const [minSize, maxSize] = ['MinSize', 'MaxSize'].map((name) =>
    numberOf(request, managed ? `ScalingConfig.${name}` : name)!,
  );
  const running = Number(at(live, managed ? 'scalingConfig.desiredSize' : 'DesiredCapacity'));
  const size = Math.min(Math.max(numberOf(request, 'DesiredCapacity') ?? running, minSize), maxSize);
  if (size < running && !mayShrink) {
    const name = managed ? (live as Nodegroup).resources?.autoScalingGroups?.[0]?.name : revert.id;
    const { Instances = [] } = (name && (await describeAutoScalingGroup(cluster.aws, name))) || {};
    if (Instances.filter(({ LifecycleState = '' }) => !/^(Terminat|Detach)/.test(LifecycleState)).length > size) {
      throw refusal(
        `${revert.label} has grown to ${running} nodes since the preview, and ${size} would terminate some without a drain; run the command again`,
      );
    }
  }
  const desiredSize = size === running ? undefined : size;
  return managed
    ? updateManagedGroup(request, { scalingConfig: { minSize, maxSize, desiredSize } })
    : updateAutoScalingGroup(request, { MinSize: minSize, MaxSize: maxSize, DesiredCapacity: desiredSize });
}

function putBackTags(request: Request): Promise<unknown> {
  const { revert, live } = request;
  if (revert.type !== Tracks.AUTO_SCALING_GROUP) {
    const resourceArn = live.nodegroupArn ?? live.addonArn ?? live.accessEntryArn ?? live.associationArn ?? live.arn;
    const tags = Object.fromEntries(entriesOf(request));
    return eksOf(request).send(new TagResourceCommand({ resourceArn: String(resourceArn), tags }));
  }
  const declared = listOf(revert.code.Tags);
  const Tags = entriesOf(request).map(([Key, Value]) => ({
    ResourceId: revert.id,
    ResourceType: 'auto-scaling-group',
    Key,
    Value,
    PropagateAtLaunch:
      textAt(
        declared.find((tag) => at(tag, 'Key') === Key),
        'PropagateAtLaunch',
      ) === 'true',
  }));
  return autoScalingOf(request).send(new CreateOrUpdateTagsCommand({ Tags }));
}

function taintOf(key = '', value: unknown): Taint {
  const split = key.lastIndexOf(':');
  return { key: key.slice(0, split), effect: key.slice(split + 1) as TaintEffect, value: String(value) || undefined };
}

/** It names the version that runs unless that is due to rise, and keeps the associations that the code did not make. */
async function putBackAddon(request: Request): Promise<void> {
  const { cluster, revert, live } = request;
  const which = { addonName: revert.id };
  const running = (listOf(live.identities) as PodIdentityAssociation[]).map((each) => [
    each.serviceAccount,
    each.roleArn,
  ]);
  const roles = Object.entries<string>(Object.fromEntries([...running, ...entriesOf(request)]));
  const command = new UpdateAddonCommand({
    clusterName: cluster.manifest.name,
    ...which,
    addonVersion: wanted(request, 'version') ?? (live as Addon).addonVersion,
    configurationValues: wanted(request, 'configuration'),
    serviceAccountRoleArn: wanted(request, 'serviceAccountRole') ?? (live as Addon).serviceAccountRoleArn,
    podIdentityAssociations:
      orNone(keysOf(request)) && roles.map(([serviceAccount, roleArn]) => ({ serviceAccount, roleArn })),
    resolveConflicts: textOf(request, 'ResolveConflicts') as ResolveConflicts | undefined,
  });
  await awaitUpdate(cluster, (await eksOf(request).send(command)).update, which, `put back ${revert.label}`);
}

const networksOf = ({ revert }: Request, kind: string): { cidrs: string[] }[] | undefined => {
  const networks = at(revert.code, `RemoteNetworkConfig.Remote${kind}Networks`);
  return Array.isArray(networks)
    ? networks.map((each) => ({ cidrs: listOf(at(each, 'Cidrs')).map(String) }))
    : undefined;
};

const CALLS: Record<Call, (request: Request) => Promise<unknown>> = {
  tags: putBackTags,

  endpoints: onCluster((request) => {
    const endpointPublicAccess = isOn(request, 'ResourcesVpcConfig.EndpointPublicAccess');
    // An endpoint that opens again must not open to the ranges that it last had.
    const ranges = orNone(namesOf(request, 'ResourcesVpcConfig.PublicAccessCidrs')) ?? ['0.0.0.0/0'];
    return {
      resourcesVpcConfig: {
        endpointPublicAccess,
        endpointPrivateAccess: isOn(request, 'ResourcesVpcConfig.EndpointPrivateAccess'),
        publicAccessCidrs: endpointPublicAccess ? ranges : undefined,
      },
    };
  }),
  network: onCluster((request) => ({
    resourcesVpcConfig: {
      subnetIds: namesOf(request, 'ResourcesVpcConfig.SubnetIds'),
      securityGroupIds: namesOf(request, 'ResourcesVpcConfig.SecurityGroupIds'),
    },
  })),
  logs: onCluster((request) => {
    const on = wanted(request, 'logs')?.split(',') ?? [];
    const setups = [true, false].map((enabled) => ({
      enabled,
      types: Object.values(LogType).filter((type) => on.includes(type) === enabled),
    }));
    return { logging: { clusterLogging: setups.filter(({ types }) => types.length > 0) } };
  }),
  protection: onCluster((request) => ({ deletionProtection: isOn(request, 'DeletionProtection') })),
  support: onCluster((request) => ({
    upgradePolicy: { supportType: wanted(request, 'upgradePolicy') as SupportType },
  })),
  'zonal-shift': onCluster((request) => ({ zonalShiftConfig: { enabled: isOn(request, 'ZonalShiftConfig.Enabled') } })),
  tier: onCluster((request) => ({
    controlPlaneScalingConfig: { tier: wanted(request, 'scalingTier') as ProvisionedControlPlaneTier },
  })),
  'auto-mode': onCluster((request) => ({
    computeConfig: {
      enabled: true,
      nodePools: orNone(namesOf(request, 'ComputeConfig.NodePools')),
      nodeRoleArn: textOf(request, 'ComputeConfig.NodeRoleArn'),
    },
    storageConfig: { blockStorage: { enabled: true } },
    kubernetesNetworkConfig: { elasticLoadBalancing: { enabled: true } },
  })),
  'remote-networks': onCluster((request) => ({
    remoteNetworkConfig: {
      remoteNodeNetworks: networksOf(request, 'Node'),
      remotePodNetworks: networksOf(request, 'Pod'),
    },
  })),

  bounds: putBackBounds,
  labels: (request) =>
    updateManagedGroup(request, {
      labels: {
        addOrUpdateLabels: orNone(entriesOf(request)) && Object.fromEntries(entriesOf(request)),
        removeLabels: orNone(request.due.filter(({ code }) => code === undefined).map(({ key }) => key!)),
      },
    }),
  async taints(request) {
    const removeTaints = request.due
      .filter(({ code }) => code === undefined)
      .map(({ key, live }) => taintOf(key, live));
    const addOrUpdateTaints = entriesOf(request).map(([key, value]) => taintOf(key, value));
    // One key may be in both lists, with two effects. The code's go on first, so that the nodes are never without.
    if (addOrUpdateTaints.length > 0) await updateManagedGroup(request, { taints: { addOrUpdateTaints } });
    if (removeTaints.length > 0) await updateManagedGroup(request, { taints: { removeTaints } });
  },
  updates: (request) =>
    updateManagedGroup(request, {
      updateConfig: {
        maxUnavailable: numberOf(request, 'UpdateConfig.MaxUnavailable'),
        maxUnavailablePercentage: numberOf(request, 'UpdateConfig.MaxUnavailablePercentage'),
        updateStrategy: (textOf(request, 'UpdateConfig.UpdateStrategy') ?? 'DEFAULT') as NodegroupUpdateStrategies,
      },
    }),
  repair: (request) =>
    updateManagedGroup(request, { nodeRepairConfig: { enabled: isOn(request, 'NodeRepairConfig.Enabled') } }),

  group(request) {
    const [rebalance, lifetime] = ['capacityRebalance', 'maxInstanceLifetime'].map((name) => wanted(request, name));
    return updateAutoScalingGroup(request, {
      VPCZoneIdentifier: wanted(request, 'subnets'),
      CapacityRebalance: rebalance === undefined ? undefined : rebalance === 'true',
      MaxInstanceLifetime: lifetime === undefined ? undefined : Number(lifetime),
      HealthCheckType: wanted(request, 'healthCheckType'),
    });
  },
  async 'instance-types'(request) {
    const policy = (request.live as Partial<AutoScalingGroup>).MixedInstancesPolicy;
    if (!policy) return;
    const { LaunchTemplateId, Version } = policy.LaunchTemplate?.LaunchTemplateSpecification ?? {};
    const types = wanted(request, 'instanceTypes')?.split(',');
    const { SpotAllocationStrategy, SpotInstancePools, SpotMaxPrice } = policy.InstancesDistribution ?? {};
    const strategy = wanted(request, 'spotAllocationStrategy') ?? SpotAllocationStrategy;
    const pools = Number(wanted(request, 'spotInstancePools') ?? SpotInstancePools);
    const MixedInstancesPolicy: MixedInstancesPolicy = {
      LaunchTemplate: {
        LaunchTemplateSpecification: { LaunchTemplateId, Version },
        Overrides: types?.map((InstanceType) => ({ InstanceType })) ?? policy.LaunchTemplate?.Overrides,
      },
      InstancesDistribution: {
        ...policy.InstancesDistribution,
        SpotAllocationStrategy: strategy,
        SpotInstancePools: (strategy === 'lowest-price' && pools) || undefined,
        SpotMaxPrice: wanted(request, 'spotMaxPrice') ?? SpotMaxPrice,
      },
    };
    await updateAutoScalingGroup(request, { MixedInstancesPolicy });
  },
  'target-groups': (request) =>
    autoScalingOf(request).send(
      new AttachLoadBalancerTargetGroupsCommand({
        AutoScalingGroupName: request.revert.id,
        TargetGroupARNs: keysOf(request),
      }),
    ),
  'load-balancers': (request) =>
    autoScalingOf(request).send(
      new AttachLoadBalancersCommand({ AutoScalingGroupName: request.revert.id, LoadBalancerNames: keysOf(request) }),
    ),
  metrics(request) {
    const all = listOf(request.revert.code.MetricsCollection).some((each) => at(each, 'Metrics') === undefined);
    const input = {
      AutoScalingGroupName: request.revert.id,
      Granularity: '1Minute',
      Metrics: all ? undefined : keysOf(request),
    };
    return autoScalingOf(request).send(new EnableMetricsCollectionCommand(input));
  },
  async hooks(request) {
    const hooks = listOf(request.revert.code.LifecycleHookSpecificationList) as LifecycleHookSpecification[];
    for (const hook of hooks.filter(({ LifecycleHookName = '' }) => keysOf(request).includes(LifecycleHookName))) {
      const input = {
        AutoScalingGroupName: request.revert.id,
        DefaultResult: 'ABANDON',
        HeartbeatTimeout: 3600,
        ...hook,
      };
      await autoScalingOf(request).send(new PutLifecycleHookCommand(input));
    }
  },

  addon: putBackAddon,
  entry(request) {
    // The call replaces the list, so the groups that the code did not add are sent again.
    const { clusterName, principalArn, kubernetesGroups = [], username } = request.live as AccessEntry;
    const input = {
      clusterName,
      principalArn,
      kubernetesGroups: [...kubernetesGroups, ...keysOf(request)],
      username: wanted(request, 'username') ?? username,
    };
    return eksOf(request).send(new UpdateAccessEntryCommand(input));
  },
  async policies(request) {
    const { clusterName, principalArn } = request.live as AccessEntry;
    const policies = listOf(request.revert.code.AccessPolicies);
    for (const policy of policies.filter((each) => keysOf(request).includes(policyName(each)))) {
      const accessScope = {
        type: textAt(policy, 'AccessScope.Type') as AccessScopeType,
        namespaces: orNone(listOf(at(policy, 'AccessScope.Namespaces')).map(String)),
      };
      const input = { clusterName, principalArn, policyArn: textAt(policy, 'PolicyArn'), accessScope };
      await eksOf(request).send(new AssociateAccessPolicyCommand(input));
    }
  },
  association(request) {
    const { clusterName, associationId, roleArn, targetRoleArn } = request.live as PodIdentityAssociation;
    const input = {
      clusterName,
      associationId,
      roleArn: wanted(request, 'role') ?? roleArn,
      targetRoleArn: wanted(request, 'targetRole') ?? targetRoleArn,
      disableSessionTags: isOn(request, 'DisableSessionTags'),
    };
    return eksOf(request).send(new UpdatePodIdentityAssociationCommand(input));
  },
};
