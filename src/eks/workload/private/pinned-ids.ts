import { AspectPriority, Aspects, CfnResource } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import type { ICluster } from '../../../cluster/cluster-interface';
import { shortHash } from '../../../private/names';
import { keyFor } from '../../../private/rendering';

/**
 * Names the resources under `scope` after what they are for, wherever the construct is in its stack. CloudFormation
 * creates before it deletes, so under a new logical id an association or an entry would collide with the old one.
 */
export function pinLogicalIds(scope: IConstruct, cluster: ICluster, subject: string): void {
  const clusterKey = keyFor(scope, cluster.clusterName);
  const pinned = new Set<IConstruct>();
  const visit = (node: IConstruct): void => {
    if (!CfnResource.isCfnResource(node) || pinned.has(node)) return;
    pinned.add(node);
    const below = node.node.path.slice(scope.node.path.length).replace(/\/Resource$/, '');
    const readable = `${subject}${below}`.replace(/[^A-Za-z0-9]/g, '').slice(-100);
    node.overrideLogicalId(`${readable}${shortHash([clusterKey, subject, below].join(' ')).toUpperCase()}`);
  };
  scope.node.findAll().forEach(visit);
  // A role's policies come with later grants. Two copies of them could pass IAM's limit on their size.
  Aspects.of(scope).add({ visit }, { priority: AspectPriority.MUTATING });
}
