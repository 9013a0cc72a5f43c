import { CfnAutoScalingGroup, type CfnAutoScalingGroupProps } from 'aws-cdk-lib/aws-autoscaling';
import type { CfnLaunchTemplate } from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import { SUSPENDED_WHILE_ROLLING } from '../../node-group/private/auto-scaling-group';
import { launchVersion } from '../../node-group/private/launch-version';
import type { Support } from '../../part/private/support';
import { acknowledge } from '../../private/findings';
import type { Hosts } from './hosts';
import { signalTimeout } from './user-data';

export interface FixedGroupProps extends Partial<Omit<CfnAutoScalingGroupProps, 'launchTemplate'>> {
  readonly support: Support;
  readonly hosts: Hosts;
  readonly launchTemplate: CfnLaunchTemplate;
  readonly count: number;
  /** Whether an update starts a host before it ends one. */
  readonly spare: boolean;
}

/** A group of a fixed size that replaces one host at a time, and waits for each one's signal. */
export function createFixedGroup(scope: Construct, id: string, props: FixedGroupProps): CfnAutoScalingGroup {
  const { support, hosts, launchTemplate, count, spare, ...rest } = props;
  const version = launchVersion(support, launchTemplate, () => group);
  const group: CfnAutoScalingGroup = new CfnAutoScalingGroup(scope, id, {
    minSize: String(count),
    desiredCapacity: String(count),
    maxSize: String(spare ? count + 1 : count),
    launchTemplate: { launchTemplateId: launchTemplate.ref, version },
    // While etcd is down every host looks unhealthy, and a restore needs them to stay.
    healthCheckType: 'EC2',
    ...rest,
  });
  const timeout = signalTimeout(hosts.bootTimeoutSeconds).toIsoString();
  group.cfnOptions.creationPolicy = { resourceSignal: { count, timeout } };
  group.cfnOptions.updatePolicy = {
    autoScalingRollingUpdate: {
      maxBatchSize: 1,
      minInstancesInService: spare ? count : 0,
      waitOnResourceSignals: true,
      pauseTime: timeout,
      suspendProcesses: SUSPENDED_WHILE_ROLLING,
    },
  };
  acknowledge(group, { 'AwsSolutions-AS3': "The group never scales, and the cluster's alarms report a missing host." });
  return group;
}
