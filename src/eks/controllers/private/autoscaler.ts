import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Aws } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import { AUTOSCALER_TAG, nodeTemplateTags } from '../../../contract/autoscaler-tags';
import { isExactVersion } from '../../../contract/workloads';
import type { NodeGroupSpec } from '../../../node-group/private/spec';
import { isKnown } from '../../../private/checks';
import { fail, warn } from '../../../private/errors';
import { actionsOf, allow, regionalArn } from '../../../private/iam';
import type { EksClusterBase } from '../../eks-cluster-base';
import type { ClusterAutoscalerOptions } from '../controller-options';
import type { AwsController } from '../controllers';
import { checkPlainClusterName, valueAt } from './checks';
import { addControllerPart } from './controller';
import { Installation } from './installation';
import { type ChartVersions, chartVersion, rows, warnIfUnsupported } from './versions';

const NAME = 'cluster-autoscaler';
const TITLE = 'Cluster Autoscaler';

/** For each Kubernetes minor. As with the charts, a row never changes. */
export const AUTOSCALER_IMAGES: Record<string, string> = {
  '1.29': '1.29.5',
  '1.30': '1.30.7',
  '1.31': '1.31.5',
  '1.32': '1.32.7',
  '1.33': '1.33.6',
  '1.34': '1.34.5',
  '1.35': '1.35.2',
  '1.36': '1.36.1',
};

const unknown = (minor: string): string =>
  `this library knows no Cluster Autoscaler for Kubernetes ${minor}; give addClusterAutoscaler() a chartVersion and an imageTag that starts with 'v${minor}.'`;

export const AUTOSCALER_VERSIONS: ChartVersions = {
  title: TITLE,
  defaults: rows(29, 36, '9.59.0'),
  oldest: '9.0.0',
  unknown,
};

export function addClusterAutoscaler(cluster: EksClusterBase, options: ClusterAutoscalerOptions): AwsController {
  checkPlainClusterName(cluster, TITLE);
  const { clusterName } = cluster;
  const { minor } = cluster.dataPlaneVersion;
  const version = imageVersion(cluster, minor, options);
  const chart = chartVersion(cluster, AUTOSCALER_VERSIONS, minor, options.chartVersion);
  const autoscaler = new Installation(cluster, addControllerPart(cluster, NAME, version), options, {
    title: TITLE,
    warningPrefix: 'clusterAutoscaler',
    services: ['autoscaling', 'ec2', 'eks'],
    repository: 'https://kubernetes.github.io/autoscaler',
    chart: NAME,
    chartVersion: chart,
    version,
    podName: 'aws-cluster-autoscaler',
    accountNamePath: 'rbac.serviceAccount.name',
    statements: statements(clusterName),
    whyWildcards:
      "Node groups come and go without a change to this stack. A condition on a tag keeps the writes to this cluster's, and the reads take no resource.",
    values: ({ serviceAccount }) => ({
      autoDiscovery: { clusterName },
      awsRegion: Aws.REGION,
      image: { tag: `v${version}` },
      rbac: { serviceAccount },
    }),
  });
  warnIfUnsupported(autoscaler, NAME, version, minor, 'imageTag');
  cluster._dataPlane.onNodeGroup((group) => warnIfHidden(autoscaler, group));
  return autoscaler;
}

function imageVersion(scope: IConstruct, minor: string, options: ClusterAutoscalerOptions): string {
  const { imageTag } = options;
  if (valueAt(options, 'image.tag') !== undefined) {
    fail(scope, "Cluster Autoscaler's values set image.tag, which an upgrade could not check; use imageTag instead");
  }
  if (imageTag === undefined) return AUTOSCALER_IMAGES[minor] ?? fail(scope, unknown(minor));
  if (!isKnown(imageTag) || !imageTag.startsWith('v') || !isExactVersion(imageTag)) {
    fail(
      scope,
      `Cluster Autoscaler's imageTag must be 'v' and an exact version, as plain text such as 'v${AUTOSCALER_IMAGES[minor] ?? `${minor}.0`}'; got ${isKnown(imageTag) ? JSON.stringify(imageTag) : 'a token'}`,
    );
  }
  return imageTag.slice(1);
}

/** The actions of the full policy in the AWS README of Cluster Autoscaler 1.36.1, kept to this cluster where IAM can. */
function statements(clusterName: string): PolicyStatement[] {
  const reads = actionsOf({
    autoscaling:
      'DescribeAutoScalingGroups DescribeAutoScalingInstances DescribeLaunchConfigurations DescribeScalingActivities',
    ec2: 'DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions GetInstanceTypesFromInstanceRequirements',
  });
  return [
    allow(reads, ['*']),
    allow(['eks:DescribeNodegroup'], [regionalArn('eks', `nodegroup/${clusterName}/*`)]),
    allow(
      actionsOf({ autoscaling: 'SetDesiredCapacity TerminateInstanceInAutoScalingGroup' }),
      [regionalArn('autoscaling', 'autoScalingGroup:*:autoScalingGroupName/*')],
      // Discovery goes by the key alone, so this does too: it may scale exactly the groups that it finds.
      { Null: { [`aws:ResourceTag/${AUTOSCALER_TAG}${clusterName}`]: 'false' } },
    ),
  ];
}

/** It asks EKS about an empty managed group. Of an empty Auto Scaling group it knows only what the tags say. */
function warnIfHidden(scope: IConstruct, { name, options, minSize, taints }: NodeGroupSpec): void {
  if (!options.selfManaged || minSize !== 0 || options.autoScaling?.autoscalerDiscovery === false) return;
  const missing = Object.entries(nodeTemplateTags(options.labels, taints)).filter(
    ([key]) => options.tags?.[key] === undefined,
  );
  if (missing.length === 0) return;
  warn(
    scope,
    'clusterAutoscalerEmptyGroup',
    `Cluster Autoscaler does not see the labels and taints of the Auto Scaling group '${name}' while it has no node; add these to its tags: ${missing.map(([key, value]) => `'${key}': '${value}'`).join(', ')}`,
  );
}
