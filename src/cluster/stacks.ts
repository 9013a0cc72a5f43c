import { Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import type { NodeGroup } from '../node-group/node-group';
import type { NodeGroupOptions } from '../node-group/node-group-options';
import type { ICluster } from './cluster-interface';

/** The stack of a cluster's VPC. The cluster creates it, as `Network`. */
export class NetworkStack extends Stack {}

/** The stack of a self-managed cluster's etcd members. The cluster creates it, as `Etcd`. */
export class EtcdStack extends Stack {}

/** The stack of the EKS cluster, or of a self-managed cluster's controllers. The cluster creates it, as `ControlPlane`. */
export class ControlPlaneStack extends Stack {}

/** Properties of a `NodeGroupStack`. */
export interface NodeGroupStackProps extends NodeGroupOptions {
  /** The cluster to join, which must have the separate layout. */
  readonly cluster: ICluster;

  /** The group's name, unique in the cluster. */
  readonly nodeGroupName: string;
}

/**
 * The stack of one node group. `addNodeGroup()` creates one for you.
 *
 * Its environment and its name in CloudFormation come from the cluster, so moving it in the construct tree keeps the
 * deployed stack.
 */
export class NodeGroupStack extends Stack {
  /** The group that this stack holds. */
  public readonly nodeGroup: NodeGroup;

  constructor(scope: Construct, id: string, props: NodeGroupStackProps) {
    const { cluster, nodeGroupName, ...options } = props;
    super(scope, id, cluster._nodeGroupStackProps(nodeGroupName));
    this.nodeGroup = cluster._fillNodeGroupStack(this, nodeGroupName, options);
  }
}
