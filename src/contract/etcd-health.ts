/** How the guard and the command decide whether etcd can spare a member. */
import { HostMetric, METRIC_NAMESPACE, MetricDimension } from './host-storage';
import { parameterPrefix } from './requests';

/** Members report every minute. */
const RECENT_MINUTES = 5;

export interface EtcdHealthProperties {
  readonly ClusterName: string;
  readonly MemberCount: string;
  /** A member's launch settings, so that the guard runs whenever members are about to be replaced. */
  readonly Observed: unknown;
}

interface MetricQuery {
  readonly Namespace: string;
  readonly MetricName: string;
  readonly Dimensions: { Name: string; Value: string }[];
  readonly StartTime: Date;
  readonly EndTime: Date;
  readonly Period: number;
  readonly Statistics: 'Maximum'[];
}

/** While this SSM parameter exists, one update may replace members although one is down. */
export function etcdPermitParameter(clusterName: string): string {
  return `${parameterPrefix(clusterName)}/accepted/degraded-etcd`;
}

/** The input of GetMetricStatistics. The metric tells without the right to run commands on the members. */
export function healthyMembersQuery(clusterName: string, now: Date): MetricQuery {
  return {
    Namespace: METRIC_NAMESPACE,
    MetricName: HostMetric.HEALTHY_MEMBERS,
    Dimensions: [
      { Name: MetricDimension.CLUSTER, Value: clusterName },
      { Name: MetricDimension.ROLE, Value: 'etcd' },
    ],
    StartTime: new Date(now.getTime() - RECENT_MINUTES * 60_000),
    EndTime: now,
    Period: 60,
    Statistics: ['Maximum'],
  };
}

/** Why no member may be replaced now. With no healthy member there is no quorum to lose, and a deploy may be the cure. */
export function replacementProblem(
  datapoints: { Timestamp?: Date; Maximum?: number }[],
  clusterName: string,
  memberCount: number,
): string | undefined {
  const [newest] = [...datapoints].sort((a, b) => Number(b.Timestamp) - Number(a.Timestamp));
  const healthy = newest?.Maximum;
  if (!healthy || healthy >= memberCount) return undefined;
  return `an etcd member is down (${healthy} of ${memberCount} are healthy), and etcd could lose its quorum while the others are replaced; see 'kube-stacks etcd status' and bring it back first, or accept that once by creating the SSM parameter ${etcdPermitParameter(clusterName)}`;
}
