import { DescribeTargetHealthCommand, ElasticLoadBalancingV2Client } from '@aws-sdk/client-elastic-load-balancing-v2';
import type { ControllerSettings } from '../../contract/host-settings';
import { retry } from '../system/retry';
import { clientConfig } from './client-config';

/** Until then, terminating the next controller could leave the load balancer with no target. */
export async function awaitHealthyTarget(settings: ControllerSettings, instanceId: string): Promise<void> {
  const client = new ElasticLoadBalancingV2Client(clientConfig(settings));
  await retry("pass the load balancer's health check", async () => {
    const { TargetHealthDescriptions } = await client.send(
      new DescribeTargetHealthCommand({ TargetGroupArn: settings.targetGroupArn, Targets: [{ Id: instanceId }] }),
    );
    const health = TargetHealthDescriptions?.[0]?.TargetHealth;
    if (health?.State !== 'healthy') throw new Error(health?.Description ?? `the target is ${health?.State}`);
  });
}
