import type { VpcOptions } from '../network/vpc-options';
import type { EksControlPlaneOptions } from './control-plane-options';
import type { EksClusterBaseProps } from './eks-cluster-base';

/** Properties of an `EksCluster`. */
export interface EksClusterProps extends EksClusterBaseProps, VpcOptions, EksControlPlaneOptions {
  /**
   * The add-ons that the cluster installs by itself. To configure one of them, call `addAddon()` with its name.
   *
   * @default - vpc-cni, kube-proxy, eks-pod-identity-agent and coredns; none in Auto Mode
   */
  readonly defaultAddons?: string[];

  /**
   * Set this to true to create the cluster's IAM OIDC provider even if nothing in this app uses it. You need that for
   * service account roles (IRSA) that are created elsewhere.
   *
   * @default - the provider is created once something in this app needs it, such as a `ServiceAccount`
   */
  readonly oidcProvider?: boolean;
}
