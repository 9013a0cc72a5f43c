import { CfnAutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import type { CfnLaunchTemplate } from 'aws-cdk-lib/aws-ec2';
import { CfnInstanceProfile, type IRole } from 'aws-cdk-lib/aws-iam';
import type { Duration } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { omit } from '../../common/records';
import { discoveryTags } from '../../contract/autoscaler-tags';
import { NodeGroupResource, ownershipTag, StackTag } from '../../contract/deployed';
import { ResourceType } from '../../contract/requests';
import type { Support } from '../../part/private/support';
import { checkInteger, isKnown, refuseOptions } from '../../private/checks';
import { fail } from '../../private/errors';
import { acknowledge } from '../../private/findings';
import { renderedProperties, whenRendering, withoutSecretReferences } from '../../private/rendering';
import { SpotAllocationStrategy } from '../node-options';
import { launchVersion } from './launch-version';
import type { NodeGroupSpec } from './spec';

/** These would add and remove instances behind the back of a rolling update. */
export const SUSPENDED_WHILE_ROLLING = [
  'HealthCheck',
  'ReplaceUnhealthy',
  'AZRebalance',
  'AlarmNotification',
  'ScheduledActions',
];
const UNSIGNALLED_PAUSE = 'PT3M';

export interface AutoScalingGroupProps {
  readonly clusterName: string;
  readonly spec: NodeGroupSpec;
  readonly support: Support;
  readonly launchTemplate: CfnLaunchTemplate;
  /** Given when the nodes signal CloudFormation. Otherwise a rolling update pauses for a fixed time. */
  readonly signalTimeout?: Duration;
  readonly lifecycleHooks?: CfnAutoScalingGroup.LifecycleHookSpecificationProperty[];
}

/** The launch template data that an Auto Scaling group needs and a managed group may not have. */
export function autoScalingLaunchData(
  scope: Construct,
  spec: NodeGroupSpec,
  role: Pick<IRole, 'roleName'>,
  imageId: string,
): CfnLaunchTemplate.LaunchTemplateDataProperty {
  const supplied = spec.options.autoScaling?.instanceProfileArn;
  if (supplied && !spec.options.role) {
    fail(scope, "autoScaling.instanceProfileArn needs the profile's role too; pass it as role");
  }
  const arn = supplied ?? new CfnInstanceProfile(scope, 'InstanceProfile', { roles: [role.roleName] }).attrArn;
  return { imageId, instanceType: spec.instanceTypes[0], iamInstanceProfile: { arn } };
}

/** Becomes the default child of `scope`. */
export function createAutoScalingGroup(scope: Construct, props: AutoScalingGroupProps): CfnAutoScalingGroup {
  const { spec, signalTimeout } = props;
  const { options } = spec;
  const settings = options.autoScaling ?? {};
  const managedOnly = 'is for EKS managed groups; leave it out';
  refuseOptions(scope, options, ['launchTemplate', 'nodeRepair', 'initialLabels', 'initialTaints'], managedOnly);
  refuseOptions(scope, options.update ?? {}, ['maxUnavailablePercentage', 'minimalCapacity', 'force'], managedOnly);
  checkInteger(scope, 'autoScaling.maxInstanceLifetime in seconds', settings.maxInstanceLifetime?.toSeconds(), 86_400);

  const template = {
    launchTemplateId: props.launchTemplate.ref,
    version: launchVersion(props.support, props.launchTemplate, () => group),
  };
  const mixedInstancesPolicy = mixedInstances(scope, spec, template);
  const group: CfnAutoScalingGroup = new CfnAutoScalingGroup(scope, NodeGroupResource.GROUP, {
    minSize: String(spec.minSize),
    maxSize: String(spec.maxSize),
    vpcZoneIdentifier: spec.subnetIds,
    launchTemplate: mixedInstancesPolicy ? undefined : template,
    mixedInstancesPolicy,
    capacityRebalance: settings.capacityRebalance,
    targetGroupArns: settings.targetGroupArns,
    loadBalancerNames: settings.classicLoadBalancerNames,
    maxInstanceLifetime: settings.maxInstanceLifetime?.toSeconds(),
    metricsCollection: settings.groupMetrics && [
      { granularity: '1Minute', metrics: settings.groupMetrics.length > 0 ? settings.groupMetrics : undefined },
    ],
    lifecycleHookSpecificationList: props.lifecycleHooks,
    tags: groupTags(props.clusterName, spec),
  });
  group.cfnOptions.updatePolicy = {
    autoScalingRollingUpdate: {
      maxBatchSize: options.update?.maxUnavailable ?? 1,
      // CloudFormation wants this below the maximum, so a group at its maximum loses a node while it rolls.
      minInstancesInService:
        isKnown(spec.minSize) && isKnown(spec.maxSize) ? Math.min(spec.minSize, spec.maxSize - 1) : 0,
      waitOnResourceSignals: signalTimeout !== undefined,
      pauseTime: signalTimeout?.toIsoString() ?? UNSIGNALLED_PAUSE,
      suspendProcesses: [...new Set([...SUSPENDED_WHILE_ROLLING, ...(settings.suspendProcesses ?? [])])],
    },
  };
  const initialSize = options.desiredSize ?? spec.minSize;
  if (signalTimeout && initialSize !== 0) {
    group.cfnOptions.creationPolicy = { resourceSignal: { count: initialSize, timeout: signalTimeout.toIsoString() } };
  }
  if (options.desiredSize !== undefined) group.desiredCapacity = sizeLookup(scope, group, props);
  const disks = [options.disk, ...(options.additionalDisks ?? [])];
  acknowledge(group, {
    'AwsSolutions-AS3': 'Kubernetes reports nodes that come and go, and the cluster autoscaler scales the group.',
    ...(mixedInstancesPolicy &&
      disks.every((disk) => disk?.encrypted !== false) && {
        'AwsSolutions-EC26':
          'Every volume in the launch template is encrypted; the rule does not look inside a mixed instances policy.',
      }),
  });
  scope.node.defaultChild = group;
  return group;
}

/** A size written in the template would undo the autoscaler's at every update. */
function sizeLookup(scope: Construct, group: CfnAutoScalingGroup, { support, spec }: AutoScalingGroupProps): string {
  const lookup = support.request(scope, 'Size', ResourceType.AUTO_SCALING_SIZE, {
    GroupLogicalId: group.logicalId,
    MinSize: spec.minSize,
    MaxSize: spec.maxSize,
    DesiredSize: spec.options.desiredSize,
    Observed: whenRendering(() => withoutSecretReferences(omit(renderedProperties(group), ['DesiredCapacity']))),
  });
  return lookup.getAtt('DesiredSize').toString();
}

function mixedInstances(
  scope: Construct,
  { options, instanceTypes }: NodeGroupSpec,
  template: CfnAutoScalingGroup.LaunchTemplateSpecificationProperty,
): CfnAutoScalingGroup.MixedInstancesPolicyProperty | undefined {
  const settings = options.autoScaling ?? {};
  const strategy = settings.spotAllocationStrategy ?? SpotAllocationStrategy.PRICE_CAPACITY_OPTIMIZED;
  const onDemandPercentage = settings.onDemandPercentage ?? (options.spot ? 0 : 100);
  checkInteger(scope, 'autoScaling.onDemandPercentage', onDemandPercentage, 0, 100);
  checkInteger(scope, 'autoScaling.onDemandBaseCapacity', settings.onDemandBaseCapacity, 0);
  checkInteger(scope, 'autoScaling.spotInstancePools', settings.spotInstancePools, 1, 20);
  if (strategy !== SpotAllocationStrategy.LOWEST_PRICE) {
    refuseOptions(
      scope,
      settings,
      ['spotInstancePools'],
      `is for SpotAllocationStrategy.LOWEST_PRICE, not ${strategy}; leave it out`,
    );
  }
  if (instanceTypes.length === 1 && onDemandPercentage === 100) return undefined;
  return {
    launchTemplate: {
      launchTemplateSpecification: template,
      overrides: instanceTypes.map((instanceType) => ({ instanceType })),
    },
    instancesDistribution: {
      onDemandBaseCapacity: settings.onDemandBaseCapacity,
      onDemandPercentageAboveBaseCapacity: onDemandPercentage,
      spotAllocationStrategy: strategy,
      spotInstancePools: settings.spotInstancePools,
      spotMaxPrice: settings.spotMaxPrice?.toString(),
    },
  };
}

function groupTags(clusterName: string, spec: NodeGroupSpec): CfnAutoScalingGroup.TagPropertyProperty[] {
  const tags = { ...ownershipTag(clusterName), ...spec.options.tags };
  // These let IAM policies and the cluster autoscaler find the group.
  const discovery = {
    [StackTag.CLUSTER]: clusterName,
    ...(spec.options.autoScaling?.autoscalerDiscovery !== false && discoveryTags(clusterName)),
  };
  return Object.entries({ ...discovery, ...tags }).map(([key, value]) => ({
    key,
    value,
    propagateAtLaunch: key in tags,
  }));
}
