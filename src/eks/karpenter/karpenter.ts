import type { IRole } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import type { RoleOptions } from '../../roles/role-options';
import type { ControllerChartOptions } from '../controllers/controller-options';
import type { NodePool } from './node-pool';
import type { NodePoolOptions } from './node-pool-options';

/** What `addKarpenter()` takes. */
export interface KarpenterOptions extends ControllerChartOptions {
  /**
   * How many copies of the controller run. Each needs a node of its own that Karpenter did not launch.
   *
   * @default 2
   */
  readonly replicas?: number;

  /**
   * Gives the controller its role through IAM roles for service accounts (IRSA), which it needs on Fargate.
   *
   * @default false - it uses EKS Pod Identity
   */
  readonly irsa?: boolean;

  /**
   * Settings of the controller's role.
   *
   * @default - only what Karpenter needs
   */
  readonly roleOptions?: RoleOptions;

  /**
   * A role for Linux nodes that has what nodes need already, such as one from `addNodeRole()`.
   *
   * @default - one is made
   */
  readonly nodeRole?: IRole;

  /**
   * Settings of the roles that are made for nodes. A Windows pool's role takes all of them but the name.
   *
   * @default - only what a node needs
   */
  readonly nodeRoleOptions?: RoleOptions;

  /**
   * A name for the instance profile of `nodeRole`, so that an EC2NodeClass of your own can name it. Choose it before
   * the first node starts: a new name replaces the profile.
   *
   * @default - CloudFormation makes one up
   */
  readonly instanceProfileName?: string;

  /**
   * Makes the SQS queue that tells Karpenter to drain a node before AWS interrupts or retires its instance.
   *
   * @default true
   */
  readonly interruptionQueue?: boolean;

  /**
   * Tells Karpenter that it has no route to the internet. It then calls only the services that have VPC endpoints.
   *
   * @default - true if the VPC has only isolated subnets, as with `network.internetAccess: false`
   */
  readonly isolatedVpc?: boolean;
}

/** Karpenter in an EKS cluster, from `addKarpenter()`. It launches nodes for pods that are waiting for one. */
export abstract class Karpenter extends Construct {
  /** The version of the controller and of its charts. */
  public abstract readonly version: string;

  /** The controller's role. */
  public abstract readonly role: IRole;

  /** The role of the nodes of every Linux pool. */
  public abstract readonly nodeRole: IRole;

  /** The pools that have been added. */
  public abstract readonly nodePools: NodePool[];

  /**
   * Adds a NodePool and its EC2NodeClass, in a part that deploys alone as the target `pool:<name>`.
   *
   * @param name The name of both objects: lower-case letters, digits and `-`.
   */
  public abstract addNodePool(name: string, options?: NodePoolOptions): NodePool;
}
