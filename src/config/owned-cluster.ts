import type { CfnCluster } from 'aws-cdk-lib/aws-eks';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { CapabilityOptions } from '../eks/capability';
import type { EksClusterBase } from '../eks/eks-cluster-base';
import type { IdentityProviderOptions } from '../eks/identity-provider';
import type { RoleOptions } from '../roles/role-options';

/** What a cluster file needs of an `EksCluster`. That class imports this folder, for `fromConfigFile()`. */
export interface OwnedCluster extends EksClusterBase {
  readonly cfnCluster: CfnCluster;
  addIdentityProvider(name: string, options: IdentityProviderOptions): unknown;
  addCapability(name: string, options: CapabilityOptions): unknown;
  addHybridNodeRole(options?: RoleOptions): IRole;
  _keepRetentionOfReusedLogs(): void;
}
