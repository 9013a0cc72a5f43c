import { type Environment, Stage } from 'aws-cdk-lib/core';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import type { ICluster } from '../cluster-interface';

const claimedNames = new WeakMap<object, Map<string, ICluster>>();

/** Two clusters of one name would deploy over each other's stacks. */
export function claimName(cluster: ICluster, env: Environment | undefined, attachment?: string): void {
  const stage = Stage.of(cluster);
  const place = [env?.account ?? stage?.account, env?.region ?? stage?.region].map((each) =>
    isKnown(each) ? each : '',
  );
  const key = [cluster.clusterName, attachment, ...place].join(' ');
  const scope = stage ?? cluster.node.root;
  const claimed = claimedNames.get(scope) ?? new Map<string, ICluster>();
  const other = claimed.get(key);
  if (other) {
    fail(
      cluster,
      `clusterName '${cluster.clusterName}' is taken by ${other.node.path}, whose stacks this cluster would overwrite; give each its own clusterName or env, or, if both attach to one cluster, its own attachmentName`,
    );
  }
  claimedNames.set(scope, claimed.set(key, cluster));
}
