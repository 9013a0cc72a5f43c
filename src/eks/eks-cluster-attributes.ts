import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import type { IpFamily } from './control-plane-options';
import type { EksClusterBaseProps } from './eks-cluster-base';

/**
 * Describes an existing EKS cluster that something else owns. `clusterName` is required, and `version` must be the
 * version that the cluster runs.
 */
export interface EksClusterAttributes extends EksClusterBaseProps {
  /** The cluster's VPC, with the subnets that nodes may use. */
  readonly vpc: IVpc;

  /** The security group that EKS made for the cluster: `clusterSecurityGroupId` in `aws eks describe-cluster`. */
  readonly clusterSecurityGroupId: string;

  /**
   * A name for this app, which keeps its stacks apart from those of other apps that attach to the same cluster. It goes
   * into the stacks' names, so choose it before the first deploy.
   *
   * @default - the stacks are named after the cluster alone, and `kube-stacks prune` deletes no node group, because it
   * may belong to another app
   */
  readonly attachmentName?: string;

  /**
   * Whether the cluster's pods and services have IPv4 or IPv6 addresses.
   *
   * @default IpFamily.IPV4
   */
  readonly ipFamily?: IpFamily;

  /**
   * Whether node roles get access entries. Turn it off for a cluster that has only the `aws-auth` ConfigMap, or for
   * roles that have their entries already.
   *
   * @default true
   */
  readonly accessEntries?: boolean;

  /**
   * The URL of the cluster's OIDC issuer. Its IAM OIDC provider must exist already.
   *
   * @default - `ServiceAccount` and `addServiceAccountRole()` are refused, and reading `oidcIssuerUrl` throws
   */
  readonly oidcIssuerUrl?: string;

  /**
   * The address of the cluster's Kubernetes API. The library itself does not need it.
   *
   * @default - reading `clusterEndpoint` throws
   */
  readonly clusterEndpoint?: string;
}
