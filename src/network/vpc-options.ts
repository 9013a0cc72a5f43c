import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import type { NetworkOptions } from './network-options';

/** Where a cluster runs: in a VPC of its own, or in yours. */
export interface VpcOptions {
  /**
   * An existing VPC to run the cluster in. The cluster then has no network stack.
   *
   * If this app defines the VPC's subnets, they get the tags that load balancer controllers look for. If they are
   * imported, a warning lists the tags to add.
   *
   * @default - the cluster creates a VPC
   */
  readonly vpc?: IVpc;

  /**
   * Settings of the VPC that the cluster creates. You cannot combine this with `vpc`.
   *
   * @default - three zones with a public subnet, a private subnet and a NAT gateway each
   */
  readonly network?: NetworkOptions;
}
