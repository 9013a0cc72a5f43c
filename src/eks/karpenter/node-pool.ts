import type { Connections, IConnectable } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import type { KubernetesVersion } from '../../versions/kubernetes-version';

/** A kind of node that Karpenter may launch, from `addNodePool()`. */
export abstract class NodePool extends Construct implements IConnectable {
  /** The pool's name, which each of its nodes has in the label `karpenter.sh/nodepool`. */
  public abstract readonly nodePoolName: string;

  /** The Kubernetes version of its nodes. */
  public abstract readonly version: KubernetesVersion;

  /** The role of its nodes. Linux pools share one. */
  public abstract readonly role: IRole;

  /** The cluster's security group, which every node has. Rules added here land in the pool's stack. */
  public abstract readonly connections: Connections;
}
