import { Annotations } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { warn } from '../private/errors';
import { buildCluster, type ClusterFactory } from './build';
import { formatFinding } from './findings';
import type { ConfigFileOptions } from './options';
import type { OwnedCluster } from './owned-cluster';

/** Builds the cluster, and passes the file's warnings and notes on to the CDK CLI. */
export function clusterFromFile<C extends OwnedCluster>(
  scope: Construct,
  path: string,
  options: ConfigFileOptions,
  create: ClusterFactory<C>,
): C {
  const { cluster, findings } = buildCluster(scope, path, options, create);
  // The CLI shows only what is attached inside a stack, and the cluster itself is in none.
  const inStack = cluster.cfnCluster;
  for (const finding of findings) {
    const message = formatFinding(path, finding).replace(`: ${finding.severity}: `, ': ');
    if (finding.severity === 'warning') warn(inStack, `configFile:${finding.field}`, message);
    else Annotations.of(inStack).addInfoV2('cdk-kube-stacks:configFileNote', message);
  }
  return cluster;
}
