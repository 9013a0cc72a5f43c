export { AmiFamily } from './ami/ami-family';
export { AmiRelease } from './ami/ami-release';

export { Cluster, type ClusterProps } from './cluster/cluster';
export { type ICluster } from './cluster/cluster-interface';
export { KubernetesVersion } from './versions/kubernetes-version';
export { type RoleOptions } from './roles/role-options';
export { StackLayout } from './cluster/stack-layout';
export { WellKnownPolicy } from './roles/well-known-policy';
export { ControlPlaneStack, EtcdStack, NetworkStack, NodeGroupStack, type NodeGroupStackProps } from './cluster/stacks';

export { type NetworkOptions } from './network/network-options';
export { type VpcOptions } from './network/vpc-options';

export { NodeGroup } from './node-group/node-group';
export { type NodeGroupOptions } from './node-group/node-group-options';
export {
  type AutoScalingOptions,
  type DiskOptions,
  type ExistingLaunchTemplate,
  type NodeUpdateOptions,
  SpotAllocationStrategy,
  type SshOptions,
  type Taint,
  TaintEffect,
} from './node-group/node-options';

export { type ConfigFileOptions } from './config/options';
export { EksCluster } from './eks-cluster/eks-cluster';

export { AccessEntryType, type AccessOptions, AccessPolicy } from './eks/access';
export {
  type AutoModeOptions,
  ControlPlaneLog,
  type EksControlPlaneOptions,
  EndpointAccess,
  IpFamily,
  UpgradePolicy,
} from './eks/control-plane-options';
export { type EksClusterAttributes } from './eks/eks-cluster-attributes';
export { EksClusterBase, type EksClusterBaseProps } from './eks/eks-cluster-base';
export { type IEksCluster } from './eks/eks-cluster-interface';
export { type EksClusterProps } from './eks/eks-cluster-props';
export {
  AddonConflicts,
  type AddonOptions,
  type FargateProfileOptions,
  type FargateSelector,
  type PodIdentityOptions,
  type PodRoleOptions,
  type ServiceAccountRoleOptions,
} from './eks/workload-options';
export { type CapabilityOptions, CapabilityType } from './eks/capability';
export { type IdentityProviderOptions } from './eks/identity-provider';

export {
  type AwsControllerOptions,
  type ClusterAutoscalerOptions,
  type ControllerChartOptions,
  type DevicePluginOptions,
  type LoadBalancerControllerOptions,
} from './eks/controllers/controller-options';
export { AwsController, DevicePlugin } from './eks/controllers/controllers';
export { Karpenter, type KarpenterOptions } from './eks/karpenter/karpenter';
export { NodePool } from './eks/karpenter/node-pool';
export {
  ConsolidationPolicy,
  DisruptionReason,
  NodeAccelerator,
  type NodeDisruptionBudget,
  type NodePoolDisruption,
  type NodePoolLimits,
  type NodePoolOptions,
} from './eks/karpenter/node-pool-options';
export { NodeLabel, NodeRequirement } from './eks/karpenter/node-requirement';
export { type AwsEksClusterOptions } from './eks/workload/aws-eks-options';
export { ClusterAccess, type ClusterAccessProps } from './eks/workload/cluster-access';
export { type ContentProps } from './eks/workload/content-props';
export { HelmChart, type HelmChartProps } from './eks/workload/helm-chart';
export { KubernetesManifest, type KubernetesManifestProps } from './eks/workload/kubernetes-manifest';
export { PodIdentity, type PodIdentityProps } from './eks/workload/pod-identity';
export { ServiceAccount, type ServiceAccountProps } from './eks/workload/service-account';
export { type WorkloadFunctionOptions } from './eks/workload/workload-function-options';

export {
  type ControllerOptions,
  type EtcdOptions,
  type HostOptions,
  type Mirrors,
  PodNetwork,
  type SelfManagedClusterProps,
} from './self-managed/props';
export { SelfManagedCluster } from './self-managed/self-managed-cluster';

export { StackSetExecutionRole, type StackSetExecutionRoleProps } from './stack-set/execution-role';
export {
  StackSetConcurrencyMode,
  StackSetDeployment,
  type StackSetOperationPreferences,
  type StackSetProps,
  StackSetRegionConcurrency,
  type StackSetTarget,
} from './stack-set/props';
export { StackSet } from './stack-set/stack-set';
