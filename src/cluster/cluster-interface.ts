import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import type { Stack, StackProps } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import type { NodeGroup } from '../node-group/node-group';
import type { NodeGroupOptions } from '../node-group/node-group-options';
import type { KubernetesVersion } from '../versions/kubernetes-version';

/** A Kubernetes cluster that node groups can join. */
export interface ICluster extends IConstruct {
  /** The cluster's name. It is plain text, so using it does not make a stack depend on the cluster. */
  readonly clusterName: string;

  /** The control plane's version. */
  readonly version: KubernetesVersion;

  /** The network that the cluster runs in. */
  readonly vpc: IVpc;

  /** The groups added so far. */
  readonly nodeGroups: NodeGroup[];

  /**
   * Adds a node group. It gets a stack of its own, unless the layout is `INLINE`.
   *
   * @param name Up to 63 letters, digits, `-` and `_`. A new name is a new group.
   */
  addNodeGroup(name: string, options?: NodeGroupOptions): NodeGroup;

  /** @internal */
  _nodeGroupStackProps(name: string): StackProps;

  /** @internal */
  _fillNodeGroupStack(stack: Stack, name: string, options: NodeGroupOptions): NodeGroup;
}
