import {
  AutoScalingClient,
  CompleteLifecycleActionCommand,
  DescribeAutoScalingInstancesCommand,
  SetInstanceHealthCommand,
} from '@aws-sdk/client-auto-scaling';
import type { HostSettings } from '../../contract/host-settings';
import { clientConfig } from './client-config';

export async function allowTermination(settings: HostSettings, instanceId: string, hookName: string): Promise<void> {
  const client = new AutoScalingClient(clientConfig(settings));
  const found = await client.send(new DescribeAutoScalingInstancesCommand({ InstanceIds: [instanceId] }));
  await client.send(
    new CompleteLifecycleActionCommand({
      AutoScalingGroupName: found.AutoScalingInstances?.[0]?.AutoScalingGroupName,
      LifecycleHookName: hookName,
      InstanceId: instanceId,
      LifecycleActionResult: 'CONTINUE',
    }),
  );
}

export async function askForReplacement(settings: HostSettings, instanceId: string): Promise<void> {
  const client = new AutoScalingClient(clientConfig(settings));
  await client.send(
    new SetInstanceHealthCommand({
      InstanceId: instanceId,
      HealthStatus: 'Unhealthy',
      ShouldRespectGracePeriod: false,
    }),
  );
}
