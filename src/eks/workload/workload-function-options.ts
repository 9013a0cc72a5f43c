import type { SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { RoleOptions } from '../../roles/role-options';

/** Settings of the Lambda function that applies manifests and charts. */
export interface WorkloadFunctionOptions {
  /**
   * Whether the function runs in the cluster's VPC, with the cluster's security group.
   *
   * @default - true if `subnets` is given, or the endpoint is private or has `publicAccessCidrs`; for an attached
   * cluster, true if `subnets` is given or its VPC has private or isolated subnets
   */
  readonly joinVpc?: boolean;

  /**
   * Where it runs in the VPC. From there it has to reach S3 and the EKS API, through a NAT gateway or VPC endpoints.
   *
   * @default - the private subnets, or else the isolated ones
   */
  readonly subnets?: SubnetSelection;

  /**
   * Settings of its role.
   *
   * @default - only what the function needs
   */
  readonly roleOptions?: RoleOptions;
}
