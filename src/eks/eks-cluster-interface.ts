import type { IConnectable, ISecurityGroup } from 'aws-cdk-lib/aws-ec2';
import type { CfnAccessEntry, CfnAddon, CfnFargateProfile, ICluster as IAwsEksCluster } from 'aws-cdk-lib/aws-eks';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { ILayerVersion } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import type { ICluster } from '../cluster/cluster-interface';
import type { RoleOptions } from '../roles/role-options';
import type { AccessOptions } from './access';
import type {
  ClusterAutoscalerOptions,
  DevicePluginOptions,
  LoadBalancerControllerOptions,
} from './controllers/controller-options';
import type { AwsController, DevicePlugin } from './controllers/controllers';
import type { Karpenter, KarpenterOptions } from './karpenter/karpenter';
import type { AwsEksClusterOptions } from './workload/aws-eks-options';
import type {
  AddonOptions,
  FargateProfileOptions,
  PodIdentityOptions,
  ServiceAccountRoleOptions,
} from './workload-options';

/** An EKS cluster, made by this app or elsewhere. */
export interface IEksCluster extends ICluster, IConnectable {
  /** The cluster's ARN. */
  readonly clusterArn: string;

  /** The address of the Kubernetes API. Reading it throws on an attached cluster that was not given it. */
  readonly clusterEndpoint: string;

  /** The address of the cluster's OIDC issuer. Reading it throws on an attached cluster that was not given it. */
  readonly oidcIssuerUrl: string;

  /** The security group that EKS gives the control plane and every node. */
  readonly clusterSecurityGroup: ISecurityGroup;

  /** The scope of the function that applies manifests and charts. Reading it adds the WorkloadSupport part. */
  readonly workloadSupport: Construct;

  /** Gives that function Helm, which only charts need. Make the layer with `workloadSupport` as its scope. */
  useHelmLayer(layer: ILayerVersion): void;

  /** Adds a part that deploys alone, as the target `workload:<name>`, and returns the scope for what goes into it. */
  addWorkload(name: string): Construct;

  /**
   * Adds an EKS add-on, or gives a default one its settings.
   *
   * @param name The name that EKS lists, such as `aws-ebs-csi-driver`.
   */
  addAddon(name: string, options?: AddonOptions): void;

  /** An add-on's resource. One that needs nodes has none until a group that can run it has been added. */
  findAddon(name: string): CfnAddon | undefined;

  /** Lets an IAM role or user into the cluster. Grants to the same principal add up. */
  grantAccess(principalArn: string, options: AccessOptions): CfnAccessEntry;

  /** Makes a role that several node groups can share, and that outlives each of them. */
  addNodeRole(id: string, options?: RoleOptions): IRole;

  /**
   * Keeps a node role's access entry although no group in the source uses the role. Use it for the deploy that moves
   * the last group off a supplied role.
   */
  keepNodeRole(role: IRole, windows?: boolean): void;

  /** Gives a service account a role through EKS Pod Identity, and returns the role. The service account is yours to create. */
  addPodIdentity(options: PodIdentityOptions): IRole;

  /**
   * Makes a role that a service account assumes through the cluster's OIDC provider. The service account, with its
   * `eks.amazonaws.com/role-arn` annotation, is yours to create.
   */
  addServiceAccountRole(options: ServiceAccountRoleOptions): IRole;

  /** Runs the selected pods on Fargate. */
  addFargateProfile(name: string, options: FargateProfileOptions): CfnFargateProfile;

  /** Installs Karpenter, in a part that deploys as the target `workload:karpenter`. It needs `useHelmLayer()`. */
  addKarpenter(options?: KarpenterOptions): Karpenter;

  /** Installs the AWS Load Balancer Controller, as the target `workload:load-balancer-controller`. It needs `useHelmLayer()`. */
  addLoadBalancerController(options?: LoadBalancerControllerOptions): AwsController;

  /** Installs Cluster Autoscaler, as the target `workload:cluster-autoscaler`. It needs `useHelmLayer()`. */
  addClusterAutoscaler(options?: ClusterAutoscalerOptions): AwsController;

  /** Installs NVIDIA's device plugin, as the target `workload:nvidia-device-plugin`. It needs `useHelmLayer()`. */
  addNvidiaDevicePlugin(options?: DevicePluginOptions): DevicePlugin;

  /** Installs the Neuron device plugin, as the target `workload:neuron-device-plugin`. It needs `useHelmLayer()`. */
  addNeuronDevicePlugin(options?: DevicePluginOptions): DevicePlugin;

  /**
   * Gives this cluster as an `ICluster` of `aws-cdk-lib/aws-eks`, for constructs that take one. It puts that module's
   * kubectl functions into `scope`, with their roles and an administrator's access entry.
   */
  toAwsEksCluster(scope: Construct, id: string, options: AwsEksClusterOptions): IAwsEksCluster;
}
