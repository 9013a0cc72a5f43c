import type { CfnAutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import type { CfnLaunchTemplate, Connections, IConnectable } from 'aws-cdk-lib/aws-ec2';
import type { CfnNodegroup } from 'aws-cdk-lib/aws-eks';
import type { IGrantable, IPrincipal, IRole } from 'aws-cdk-lib/aws-iam';
import { Stack } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import type { NodeGroupManifest } from '../contract/manifest';
import type { KubernetesVersion } from '../versions/kubernetes-version';

/** A node group of any kind, as `addNodeGroup()` returns it. */
export abstract class NodeGroup extends Construct implements IConnectable, IGrantable {
  /**
   * The group's name in your code and in `kube-stacks` commands. The EKS node group or Auto Scaling group has a
   * generated name.
   */
  public abstract readonly nodeGroupName: string;

  /** The Kubernetes version of the nodes. */
  public abstract readonly version: KubernetesVersion;

  /** The role of the nodes. */
  public abstract readonly role: IRole;

  /** The nodes' security groups. One of them is the cluster's, so a rule opens the port on every node. */
  public abstract readonly connections: Connections;

  /** The launch template, unless you supplied one. */
  public abstract readonly cfnLaunchTemplate?: CfnLaunchTemplate;

  /** @internal */
  public abstract readonly _manifest: NodeGroupManifest;

  protected constructor(scope: Construct, id: string) {
    super(scope, id);
  }

  /** The `AWS::EKS::Nodegroup` resource. It is undefined for an Auto Scaling group. */
  public get cfnNodegroup(): CfnNodegroup | undefined {
    return this._manifest.type === 'managed' ? (this.node.defaultChild as CfnNodegroup) : undefined;
  }

  /** The `AWS::AutoScaling::AutoScalingGroup` resource. It is undefined for a managed group. */
  public get cfnAutoScalingGroup(): CfnAutoScalingGroup | undefined {
    return this._manifest.type === 'managed' ? undefined : (this.node.defaultChild as CfnAutoScalingGroup);
  }

  /** The stack that holds the group. */
  public get stack(): Stack {
    return Stack.of(this);
  }

  public get grantPrincipal(): IPrincipal {
    return this.role;
  }
}
