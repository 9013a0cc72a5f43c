import type { CfnLogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { type CfnResource, RemovalPolicy } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import {
  CLUSTER_LOGS_TYPE,
  clusterLogGroup,
  type ClusterLogsRequest,
  placeholderPrefix,
} from '../../contract/cluster-logs';
import { NOTHING } from '../../contract/deployed';
import type { Support } from '../../part/private/support';
import { allow, regionalArn } from '../../private/iam';
import { createLogGroup } from '../../private/logs';

export interface ClusterLogs {
  readonly group: CfnLogGroup;
  /** Finds out whether the group exists already, and so names the stack's. */
  readonly lookup: CfnResource;
}

/** EKS would otherwise make this group itself, and keep the logs for ever. It outlives the cluster. */
export function createClusterLogs(scope: Construct, support: Support, retention?: RetentionDays): ClusterLogs {
  const group = createLogGroup(scope, 'Logs', retention);
  group.applyRemovalPolicy(RemovalPolicy.RETAIN);
  const request: Record<keyof ClusterLogsRequest, unknown> = {
    ClusterName: support.clusterName,
    Name: clusterLogGroup(support.clusterName),
    GroupLogicalId: group.logicalId,
    RetentionDays: retention === undefined ? undefined : (group.retentionInDays ?? NOTHING),
  };
  const lookup = support.request(scope, 'LogsName', CLUSTER_LOGS_TYPE, request);
  group.logGroupName = lookup.ref;
  return { group, lookup };
}

/** What the cluster's function needs for that. It cannot delete the cluster's logs. */
export function clusterLogsStatements(clusterName: string): PolicyStatement[] {
  const arn = (pattern: string): string[] => [regionalArn('logs', `log-group:${pattern}`)];
  return [
    allow(['logs:DescribeLogGroups'], ['*']),
    allow(['logs:PutRetentionPolicy', 'logs:DeleteRetentionPolicy'], arn(`${clusterLogGroup(clusterName)}:*`)),
    allow(['logs:DeleteLogGroup'], arn(`${placeholderPrefix(clusterName)}*`)),
  ];
}
