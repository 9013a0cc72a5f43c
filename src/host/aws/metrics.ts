import { CloudWatchClient, PutMetricDataCommand } from '@aws-sdk/client-cloudwatch';
import type { HostSettings } from '../../contract/host-settings';
import { METRIC_NAMESPACE, MetricDimension } from '../../contract/host-storage';
import { clientConfig } from './client-config';

/** Leaves out what could not be measured. */
export async function putMetrics(settings: HostSettings, values: Record<string, number | undefined>): Promise<void> {
  const Dimensions = [
    { Name: MetricDimension.CLUSTER, Value: settings.clusterName },
    { Name: MetricDimension.ROLE, Value: settings.role },
  ];
  const MetricData = Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([MetricName, Value]) => ({ MetricName, Value, Dimensions }));
  const client = new CloudWatchClient(clientConfig(settings));
  await client.send(new PutMetricDataCommand({ Namespace: METRIC_NAMESPACE, MetricData }));
}
