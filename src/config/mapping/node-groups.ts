import { InstanceType, type SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { CfnNodegroup } from 'aws-cdk-lib/aws-eks';
import { Duration } from 'aws-cdk-lib/core';
import type { AmiFamily } from '../../ami/ami-family';
import { AmiRelease } from '../../ami/ami-release';
import type { EksCluster } from '../../eks/eks-cluster';
import type { NodeGroupOptions } from '../../node-group/node-group-options';
import type { AutoScalingOptions, SpotAllocationStrategy, TaintEffect } from '../../node-group/node-options';
import { Annotation, namesIn } from '../annotations';
import { at } from '../report';
import type { AutoScalingGroupConfig, GroupConfig, ManagedGroupConfig } from '../schema/node-groups';
import { amiFamilyOf, bootstrapOptions, kubeletOptions } from './bootstrap';
import { attempt, type Context } from './context';
import { instanceName, instanceOptions } from './instances';
import { addLaunchExtras } from './launch-extras';
import type { FileNetwork } from './network';
import { roleOptions, statementsOf } from './roles';

const DEFAULT_INSTANCE_TYPE = 'm5.large';
const DEFAULT_SIZE = 2;
const SESSION_MANAGER_POLICY = 'arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore';
const AUTOSCALER_TAG = 'k8s.io/cluster-autoscaler/';

export function addNodeGroups(context: Context, cluster: EksCluster, network: FileNetwork): void {
  const { config, report } = context;
  for (const group of config.managedNodeGroups ?? []) {
    const amiFamily = amiFamilyOf(context, group, true);
    const subnets = network.subnetsOf(group, cluster.vpc);
    if (!amiFamily) continue;
    const options = { ...common(context, group), amiFamily, subnets, ...managed(context, group, amiFamily, network) };
    const repair = nodeRepair(group);
    attempt(report, at(group), () => {
      const added = cluster.addNodeGroup(group.name, options);
      if (repair) added.cfnNodegroup!.nodeRepairConfig = repair;
      addLaunchExtras(added, group);
    });
  }
  for (const group of config.nodeGroups ?? []) {
    const amiFamily = amiFamilyOf(context, group, false);
    const subnets = group.localZones?.length ? localSubnets(context, group) : network.subnetsOf(group, cluster.vpc);
    if (!amiFamily) continue;
    const shared = { ...common(context, group), amiFamily, subnets };
    const options = { ...shared, ...autoScaling(context, group, amiFamily, network, shared.labels) };
    attempt(report, at(group), () => addLaunchExtras(cluster.addNodeGroup(group.name, options), group));
  }
  const unstated = [...(config.managedNodeGroups ?? []), ...(config.nodeGroups ?? [])].find(
    (group) => !('volumeEncrypted' in group) && !('launchTemplate' in group),
  );
  if (unstated) {
    report.note(
      at(unstated, 'volumeEncrypted'),
      "Volumes are encrypted unless this is false. eksctl leaves it to the account's setting.",
    );
  }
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
  if (group.securityGroups?.withLocal) {
    report.note(
      at(group.securityGroups, 'withLocal'),
      "A group needs no security group of its own: the cluster's admits the control plane.",
    );
  }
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
  if (iam?.instanceRoleARN) return { role: imports.role(iam.instanceRoleARN) };
  const given = iam?.attachPolicyARNs ?? [];
  if (given.length > 0 && !given.some((arn) => arn.endsWith('/AmazonEKSWorkerNodePolicy'))) {
    report.note(
      at(iam!, 'attachPolicyARNs'),
      'These come on top of the policies that a node needs. With eksctl they replace them.',
    );
  }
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
    release: group.releaseVersion === undefined ? undefined : AmiRelease.pinned(group.releaseVersion),
  };
  if (group.propagateASGTags) {
    report.warn(
      at(group, 'propagateASGTags'),
      "EKS's Auto Scaling group gets no tags. Cluster Autoscaler reads labels, taints and tags from the node group.",
    );
  }
  if (template) {
    const hasCustomImage = namesIn(context.config.metadata.annotations, Annotation.TEMPLATES_WITH_IMAGE).includes(
      group.name,
    );
    if (!hasCustomImage) {
      const remedy = `If it names an image, list the group in the annotation ${Annotation.TEMPLATES_WITH_IMAGE}.`;
      report.warn(
        at(template),
        `Synthesis is offline, so the template is taken to name no image and no Arm or GPU type. ${remedy}`,
      );
    }
    const launchTemplate = { id: template.id, version: template.version?.toString(), hasCustomImage };
    return { ...options, launchTemplate, tags: group.tags };
  }
  // EKS cannot change a group and its launch template in one update, so a tag that went on both could never be edited.
  const tags = Object.entries(group.tags ?? {});
  const forInstances = tags.filter(([key]) => !key.startsWith(AUTOSCALER_TAG));
  if (forInstances.length > 0) {
    report.note(
      at(group, 'tags'),
      'These go on the instances, volumes and interfaces. eksctl also puts them on the node group.',
    );
  }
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

/** The file's names are CloudFormation's. */
function nodeRepair({ nodeRepairConfig }: ManagedGroupConfig): CfnNodegroup.NodeRepairConfigProperty | undefined {
  return nodeRepairConfig && JSON.parse(JSON.stringify(nodeRepairConfig));
}

function autoScaling(
  context: Context,
  group: AutoScalingGroupConfig,
  family: AmiFamily,
  network: FileNetwork,
  labels: Record<string, string> = {},
): NodeGroupOptions {
  const { config, report } = context;
  const type = group.instanceType === 'mixed' ? undefined : group.instanceType;
  const mixed = group.instancesDistribution?.instanceTypes;
  if (type && mixed) {
    report.error(at(group, 'instanceType'), 'Give either this or instancesDistribution.instanceTypes.');
  }
  if (group.asgSuspendProcesses?.length) {
    report.warn(
      at(group, 'asgSuspendProcesses'),
      'CloudFormation suspends these during rolling updates only. eksctl suspends them for good.',
    );
  }
  const profile = group.iam?.instanceProfileARN;
  if (profile && !group.iam.instanceRoleARN) {
    report.error(
      at(group.iam, 'instanceProfileARN'),
      "Synthesis is offline, so give the profile's role in instanceRoleARN too.",
    );
  }
  const metrics = group.asgMetricsCollection?.map((collection) => collection.metrics ?? []);
  const launch = launchOptions(context, group, family, network, config.vpc?.sharedNodeSecurityGroup);
  return {
    selfManaged: true,
    ...launch,
    ...kubeletOptions(context, group, family),
    instanceTypes: instanceTypes(mixed ?? [type ?? DEFAULT_INSTANCE_TYPE]),
    unlimitedCpuCredits: group.cpuCredits && group.cpuCredits === 'unlimited',
    tags: { ...(group.propagateASGTags && nodeTemplateTags(group, labels)), ...group.tags },
    autoScaling: {
      ...distribution(group),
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

/** What Cluster Autoscaler needs to scale a group up from zero. */
function nodeTemplateTags(group: GroupConfig, labels: Record<string, string>): Record<string, string> {
  return Object.fromEntries([
    ...Object.entries(labels).map(([key, value]) => [`${AUTOSCALER_TAG}node-template/label/${key}`, value]),
    ...(group.taints ?? []).map(({ key, value = '', effect }) => [
      `${AUTOSCALER_TAG}node-template/taint/${key}`,
      `${value}:${effect}`,
    ]),
  ]);
}

function localSubnets({ config, report }: Context, group: AutoScalingGroupConfig): SubnetSelection | undefined {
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
