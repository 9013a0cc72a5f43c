import { InstanceType, type SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { CfnNodegroup } from 'aws-cdk-lib/aws-eks';
import { Duration } from 'aws-cdk-lib/core';
import type { AmiFamily } from '../../ami/ami-family';
import { AmiRelease } from '../../ami/ami-release';
import type { NodeGroup } from '../../node-group/node-group';
import type { NodeGroupOptions } from '../../node-group/node-group-options';
import type { AutoScalingOptions, SpotAllocationStrategy, TaintEffect } from '../../node-group/node-options';
import { Annotation, namesIn } from '../../contract/annotations';
import { AUTOSCALER_TAG, nodeTemplateTags } from '../../contract/autoscaler-tags';
import { quoted } from '../findings';
import type { OwnedCluster } from '../owned-cluster';
import { at } from '../report';
import type { AutoScalingGroupConfig, GroupConfig, ManagedGroupConfig } from '../schema/node-groups';
import { amiFamilyOf, bootstrapOptions, kubeletOptions } from './bootstrap';
import { attempt, type Context } from './context';
import { instanceName, instanceOptions } from './instances';
import { addLaunchExtras } from './launch-extras';
import type { FileNetwork } from './network';
import { roleOptions, SESSION_MANAGER_POLICY, statementsOf } from './roles';

const DEFAULT_INSTANCE_TYPE = 'm5.large';
const DEFAULT_SIZE = 2;

/** A group of the file that the cluster accepted. */
export interface MappedGroup {
  readonly config: GroupConfig & Partial<Omit<ManagedGroupConfig, 'asgSuspendProcesses'> & AutoScalingGroupConfig>;
  readonly options: NodeGroupOptions & { readonly amiFamily: AmiFamily };
  readonly construct: NodeGroup;
}

export function addNodeGroups(context: Context, cluster: OwnedCluster, network: FileNetwork): MappedGroup[] {
  const { config, report } = context;
  const mapped: MappedGroup[] = [];
  const add = (group: MappedGroup['config'], options: MappedGroup['options']): void =>
    attempt(report, at(group), () => {
      const construct = cluster.addNodeGroup(group.name, options);
      const repair = nodeRepair(group);
      if (repair) construct.cfnNodegroup!.nodeRepairConfig = repair;
      addLaunchExtras(construct, group);
      mapped.push({ config: group, options, construct });
    });
  for (const group of config.managedNodeGroups ?? []) {
    const amiFamily = amiFamilyOf(context, group);
    const subnets = network.subnetsOf(group, cluster.vpc);
    if (!amiFamily) continue;
    add(group, { ...common(context, group), amiFamily, subnets, ...managed(context, group, amiFamily, network) });
  }
  const sharedSecurityGroup = config.vpc?.sharedNodeSecurityGroup;
  const tagsOnRequest = hasAutoscalerTagsOnRequest(context);
  for (const group of config.nodeGroups ?? []) {
    const amiFamily = amiFamilyOf(context, group);
    const subnets = group.localZones?.length ? localSubnets(context, group) : network.subnetsOf(group, cluster.vpc);
    if (!amiFamily) continue;
    const shared = { ...common(context, group), amiFamily, subnets };
    const launch = launchOptions(context, group, amiFamily, network, sharedSecurityGroup);
    add(group, { ...shared, ...launch, ...autoScaling(context, group, shared, tagsOnRequest) });
  }
  if (sharedSecurityGroup && !config.nodeGroups?.length) {
    report.note(at(config.vpc!, 'sharedNodeSecurityGroup'), 'This is for nodeGroups, and the file has none.');
  }
  return mapped;
}

function hasAutoscalerTagsOnRequest({ config, report }: Context): boolean {
  const { annotations } = config.metadata;
  const policy = annotations?.[Annotation.AUTOSCALER_TAGS] ?? 'always';
  if (policy !== 'always' && policy !== 'on-request') {
    report.error(at(annotations!, Annotation.AUTOSCALER_TAGS), `Expected always or on-request, got ${quoted(policy)}.`);
  }
  return policy === 'on-request';
}

function common(context: Context, group: GroupConfig): NodeGroupOptions {
  const { config, report } = context;
  // Workloads select nodes by these. A label's value cannot end as a name can.
  const eksctlLabels = {
    'alpha.eksctl.io/cluster-name': config.metadata.name.slice(0, 63).replace(/[-_]+$/, ''),
    'alpha.eksctl.io/nodegroup-name': group.name.slice(0, 63).replace(/[-_]+$/, ''),
  };
  if (group.securityGroups?.withShared === false) {
    report.unsupported(at(group.securityGroups, 'withShared'), "Every node is in the cluster's security group.");
  }
  // The cluster's security group does the work of a group's own.
  void group.securityGroups?.withLocal;
  return {
    ...sizes(context, group),
    ...identity(context, group),
    labels: { ...eksctlLabels, ...group.labels },
    taints: group.taints?.map(({ key, value, effect }) => ({ key, value, effect: effect as TaintEffect })),
    update: group.updateConfig && { ...group.updateConfig },
  };
}

function sizes({ report }: Context, group: GroupConfig): NodeGroupOptions {
  const desiredSize = group.desiredCapacity;
  const minSize = group.minSize ?? desiredSize ?? Math.min(DEFAULT_SIZE, group.maxSize ?? DEFAULT_SIZE);
  const maxSize = group.maxSize ?? Math.max(desiredSize ?? 0, minSize, 1);
  if (desiredSize !== undefined && (desiredSize < minSize || desiredSize > maxSize)) {
    const bound = desiredSize < minSize ? `below minSize ${minSize}` : `above maxSize ${maxSize}`;
    report.error(at(group, 'desiredCapacity'), `${desiredSize} is ${bound}. Change one of them.`);
    return {};
  }
  return { minSize, maxSize, desiredSize };
}

function identity(context: Context, group: GroupConfig): NodeGroupOptions {
  const { report, imports } = context;
  const { iam } = group;
  if (iam?.instanceRoleARN) {
    report.overrules(at(iam, 'instanceRoleARN'), at(iam));
    if (group.ssh?.enableSsm) {
      report.note(
        at(group.ssh, 'enableSsm'),
        'The role in iam.instanceRoleARN is used as it is, as in eksctl. For Session Manager it needs the policy AmazonSSMManagedInstanceCore.',
      );
    }
    return { role: imports.role(iam.instanceRoleARN) };
  }
  const given = iam?.attachPolicyARNs ?? [];
  const sessionManager = group.ssh?.enableSsm ?? given.length === 0;
  return {
    roleOptions: roleOptions(context, {
      name: iam?.instanceRoleName,
      boundary: iam?.instanceRolePermissionsBoundary,
      policyArns: sessionManager ? [...given, SESSION_MANAGER_POLICY] : given,
      statements: iam && statementsOf(report, iam, 'attachPolicy'),
      wellKnown: iam?.withAddonPolicies,
    }),
  };
}

function launchOptions(
  context: Context,
  group: GroupConfig,
  family: AmiFamily,
  network: FileNetwork,
  shared?: string,
): NodeGroupOptions {
  const instance = instanceOptions(context, group, network.cidr);
  return {
    ...instance,
    ...bootstrapOptions(context, group, family, instance.ssh?.allowFrom !== undefined),
    securityGroups: context.imports.securityGroups([shared, ...(group.securityGroups?.attachIDs ?? [])]),
    instanceTags: { Name: instanceName(context, group) },
  };
}

function managed(
  context: Context,
  group: ManagedGroupConfig,
  family: AmiFamily,
  network: FileNetwork,
): NodeGroupOptions {
  const { report } = context;
  const template = group.launchTemplate;
  const types = group.instanceTypes?.length
    ? group.instanceTypes
    : group.instanceType
      ? [group.instanceType]
      : undefined;
  const options: NodeGroupOptions = {
    instanceTypes: instanceTypes(types ?? (template ? undefined : [DEFAULT_INSTANCE_TYPE])),
    spot: group.spot,
    release: release(context, group),
  };
  if (group.instanceTypes?.length) report.overrules(at(group, 'instanceTypes'), at(group, 'instanceType'));
  if (group.iam?.instanceProfileARN) {
    report.unsupported(
      at(group.iam, 'instanceProfileARN'),
      "EKS makes a managed group's profile. Give instanceRoleARN.",
    );
  }
  // EKS owns the Auto Scaling group, which is one of the differences that get a warning.
  void group.propagateASGTags;
  if (template) {
    const hasCustomImage = namesIn(context.config.metadata.annotations, Annotation.TEMPLATES_WITH_IMAGE).includes(
      group.name,
    );
    report.overrules(at(template), at(group));
    const launchTemplate = { id: template.id, version: template.version?.toString(), hasCustomImage };
    return { ...options, launchTemplate, tags: group.tags };
  }
  // EKS cannot change a group and its launch template in one update, so a tag that went on both could never be edited.
  const tags = Object.entries(group.tags ?? {});
  const forInstances = tags.filter(([key]) => !key.startsWith(AUTOSCALER_TAG));
  const launch = launchOptions(context, group, family, network);
  return {
    ...options,
    ...launch,
    tags:
      tags.length > forInstances.length
        ? Object.fromEntries(tags.filter((tag) => !forInstances.includes(tag)))
        : undefined,
    instanceTags: { ...launch.instanceTags, ...Object.fromEntries(forInstances) },
  };
}

function release({ report }: Context, group: ManagedGroupConfig): AmiRelease | undefined {
  if (!group.launchTemplate && group.ami?.startsWith('ami-')) {
    report.overrules(at(group, 'ami'), at(group, 'releaseVersion'));
    return undefined;
  }
  return group.releaseVersion === undefined ? undefined : AmiRelease.pinned(group.releaseVersion);
}

/** The file's names are CloudFormation's. */
function nodeRepair({ nodeRepairConfig }: MappedGroup['config']): CfnNodegroup.NodeRepairConfigProperty | undefined {
  return nodeRepairConfig && JSON.parse(JSON.stringify(nodeRepairConfig));
}

function autoScaling(
  context: Context,
  group: AutoScalingGroupConfig,
  { amiFamily, labels = {} }: MappedGroup['options'],
  tagsOnRequest: boolean,
): NodeGroupOptions {
  const { report } = context;
  const type = group.instanceType === 'mixed' ? undefined : group.instanceType;
  const mixed = group.instancesDistribution?.instanceTypes;
  if (type && mixed) {
    report.error(at(group, 'instanceType'), 'Give either this or instancesDistribution.instanceTypes.');
  }
  const profile = group.iam?.instanceProfileARN;
  if (profile && !group.iam.instanceRoleARN) {
    report.error(
      at(group.iam, 'instanceProfileARN'),
      "Synthesis is offline, so give the profile's role in instanceRoleARN too.",
    );
  }
  const metrics = group.asgMetricsCollection?.map((collection) => collection.metrics ?? []);
  return {
    selfManaged: true,
    ...kubeletOptions(context, group, amiFamily),
    instanceTypes: instanceTypes(mixed ?? [type ?? DEFAULT_INSTANCE_TYPE]),
    unlimitedCpuCredits: group.cpuCredits && group.cpuCredits === 'unlimited',
    tags: { ...(group.propagateASGTags && nodeTemplateTags(labels, group.taints)), ...group.tags },
    autoScaling: {
      ...distribution(group),
      autoscalerDiscovery: !tagsOnRequest || group.iam?.withAddonPolicies?.autoScaler === true,
      instanceProfileArn: group.iam?.instanceRoleARN && profile,
      targetGroupArns: group.targetGroupARNs,
      classicLoadBalancerNames: group.classicLoadBalancerNames,
      groupMetrics: metrics?.length ? (metrics.some((names) => names.length === 0) ? [] : metrics.flat()) : undefined,
      suspendProcesses: group.asgSuspendProcesses,
      maxInstanceLifetime: group.maxInstanceLifetime ? Duration.seconds(group.maxInstanceLifetime) : undefined,
    },
  };
}

function distribution({ instancesDistribution: mix }: AutoScalingGroupConfig): AutoScalingOptions {
  if (!mix) return {};
  return {
    onDemandBaseCapacity: mix.onDemandBaseCapacity,
    onDemandPercentage: mix.onDemandPercentageAboveBaseCapacity,
    spotAllocationStrategy: (mix.spotAllocationStrategy ?? 'lowest-price') as SpotAllocationStrategy,
    spotInstancePools: mix.spotInstancePools,
    spotMaxPrice: mix.maxPrice,
    capacityRebalance: mix.capacityRebalance,
  };
}

function localSubnets({ config, report }: Context, group: AutoScalingGroupConfig): SubnetSelection | undefined {
  report.overrules(at(group, 'localZones'), at(group, 'availabilityZones'), at(group, 'subnets'));
  const missing = group.localZones!.find((zone) => !config.localZones?.includes(zone));
  if (missing) return report.error(at(group, 'localZones'), `${missing} is not in the cluster's own localZones.`);
  return {
    subnetGroupName: group.privateNetworking ? 'LocalPrivate' : 'LocalPublic',
    availabilityZones: group.localZones,
  };
}

function instanceTypes(names: string[] | undefined): InstanceType[] | undefined {
  return names?.map((name) => new InstanceType(name));
}
