import type { VpcOptions } from '../network/vpc-options';
import type { EksControlPlaneOptions } from './control-plane-options';
import type { EksClusterBaseProps } from './eks-cluster-base';

/** Properties of an `EksCluster`. */
export interface EksClusterProps extends EksClusterBaseProps, VpcOptions, EksControlPlaneOptions {
  /**
   * The add-ons to install without being asked. `addAddon()` gives one of them settings.
   *
   * @default - vpc-cni, kube-proxy, eks-pod-identity-agent and coredns; none in Auto Mode
   */
  readonly defaultAddons?: string[];

  /**
   * Registers the cluster's OIDC issuer in IAM, for service account roles made elsewhere.
   *
   * @default - only once there is a `ServiceAccount`, or `addServiceAccountRole()` is called
   */
  readonly oidcProvider?: boolean;
}
