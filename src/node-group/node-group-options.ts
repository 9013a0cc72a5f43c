import type { InstanceType, ISecurityGroup, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { AmiFamily } from '../ami/ami-family';
import type { AmiRelease } from '../ami/ami-release';
import type { RoleOptions } from '../roles/role-options';
import type { KubernetesVersion } from '../versions/kubernetes-version';
import type {
  AutoScalingOptions,
  DiskOptions,
  ExistingLaunchTemplate,
  NodeUpdateOptions,
  SshOptions,
  Taint,
} from './node-options';

/** What a node group takes, in every kind of cluster. An option that does not apply to a group is refused. */
export interface NodeGroupOptions {
  /**
   * On EKS, makes the group an Auto Scaling group of yours instead of an EKS managed group.
   *
   * @default false
   */
  readonly selfManaged?: boolean;

  /**
   * Keeps the group behind the cluster's version. A managed group cannot be created or replaced while it lags.
   *
   * @default - the cluster's
   */
  readonly version?: KubernetesVersion;

  /**
   * The operating system. With `customImage`, the one that the image was built from.
   *
   * @default AmiFamily.AL2023
   */
  readonly amiFamily?: AmiFamily;

  /**
   * Which release of the family the nodes run.
   *
   * @default - the cluster's `release`, which is `AmiRelease.latest()`
   */
  readonly release?: AmiRelease;

  /**
   * The id of an image of your own. The user data that joins it to the cluster is written for you.
   *
   * @default - the family's image
   */
  readonly customImage?: string;

  /**
   * Instance types of one architecture and one kind of accelerator. Changing them replaces a managed group.
   *
   * @default - m6i.large
   */
  readonly instanceTypes?: InstanceType[];

  /**
   * Uses spot instances.
   *
   * @default false
   */
  readonly spot?: boolean;

  /**
   * The fewest nodes.
   *
   * @default - 2, or less if `desiredSize` or `maxSize` is
   */
  readonly minSize?: number;

  /**
   * The most nodes.
   *
   * @default - the larger of `minSize` and `desiredSize`, and at least 1
   */
  readonly maxSize?: number;

  /**
   * The size at creation, and whenever you change this value. Other deploys keep the size that the group has.
   *
   * @default - `minSize` at creation
   */
  readonly desiredSize?: number;

  /**
   * Kubernetes labels of each node.
   *
   * @default - only `kube-stacks/node-group`, which every node has
   */
  readonly labels?: Record<string, string>;

  /**
   * Kubernetes taints of each node.
   *
   * @default - none
   */
  readonly taints?: Taint[];

  /**
   * For a managed group with a custom image or Ubuntu, labels that a node has from the moment it joins. Changing them rolls
   * the nodes.
   *
   * @default - only `kube-stacks/node-group`; EKS adds `labels` a little later
   */
  readonly initialLabels?: Record<string, string>;

  /**
   * For a managed group with a custom image or Ubuntu, taints that a node has from the moment it joins. Changing them rolls
   * the nodes.
   *
   * @default - none; EKS adds `taints` a little later, and other pods can land on the node until then
   */
  readonly initialTaints?: Taint[];

  /**
   * Where the nodes run. Changing it replaces a managed group.
   *
   * @default - the private subnets
   */
  readonly subnets?: SubnetSelection;

  /**
   * The disk that holds images and pods.
   *
   * @default - 80 GiB of encrypted gp3
   */
  readonly disk?: DiskOptions;

  /**
   * More volumes for each node.
   *
   * @default - none
   */
  readonly additionalDisks?: DiskOptions[];

  /**
   * Tags of the group. An Auto Scaling group passes them to the instances that it starts. Changing them rolls nothing.
   *
   * @default - none
   */
  readonly tags?: Record<string, string>;

  /**
   * Tags of each instance, volume and network interface. They are in the launch template, so changing them rolls the nodes.
   *
   * @default - a `Name`
   */
  readonly instanceTags?: Record<string, string>;

  /**
   * A role that has what nodes need already. On EKS, `addNodeRole()` makes one that groups can share.
   *
   * @default - the group has its own
   */
  readonly role?: IRole;

  /**
   * Settings of the group's own role.
   *
   * @default - only what a node needs
   */
  readonly roleOptions?: RoleOptions;

  /**
   * Security groups of each node, besides the cluster's.
   *
   * @default - none
   */
  readonly securityGroups?: ISecurityGroup[];

  /**
   * Remote access.
   *
   * @default - none
   */
  readonly ssh?: SshOptions;

  /**
   * Commands that run before the node joins: bash, or PowerShell on Windows. Bottlerocket has no shell.
   *
   * @default - none
   */
  readonly preBootstrapCommands?: string[];

  /**
   * Commands that join the node, in place of the family's own. For custom images and Auto Scaling groups on EKS.
   *
   * They can read `CLUSTER_NAME`, `API_SERVER_URL`, `B64_CLUSTER_CA`, `CLUSTER_DNS`, `NODE_LABELS`, `NODE_TAINTS` and
   * `KUBELET_EXTRA_ARGS`. On Windows they get `$EKSBootstrapScriptFile`, and a variable for each of its parameters.
   *
   * @default - the family's own
   */
  readonly bootstrapCommands?: string[];

  /**
   * For AL2023 on EKS, more of nodeadm's `NodeConfig`: what goes under `spec`.
   *
   * @default - none
   */
  readonly nodeConfig?: Record<string, unknown>;

  /**
   * For AL2023 on EKS, fields of the kubelet's configuration file.
   *
   * @default - the image's
   */
  readonly kubeletConfig?: Record<string, unknown>;

  /**
   * For Bottlerocket, what goes under `settings`.
   *
   * @default - none
   */
  readonly bottlerocketSettings?: Record<string, unknown>;

  /**
   * The most pods on a node.
   *
   * @default - the image's limit for the instance type
   */
  readonly maxPods?: number;

  /**
   * The DNS server that pods use, such as a node-local cache.
   *
   * @default - the cluster's DNS service
   */
  readonly clusterDns?: string;

  /**
   * How far answers from the instance metadata service travel. At 2, pods can use the node's role.
   *
   * @default - 1, or 2 on Windows and when `roleOptions` has well-known policies
   */
  readonly metadataHopLimit?: number;

  /**
   * Refuses metadata requests without a session token.
   *
   * @default true
   */
  readonly requireImdsv2?: boolean;

  /**
   * Publishes each instance's metrics every minute.
   *
   * @default false
   */
  readonly detailedMonitoring?: boolean;

  /**
   * Asks for EBS optimization, which current instance types always have.
   *
   * @default - the instance type's
   */
  readonly ebsOptimized?: boolean;

  /**
   * Lets burstable instances use more CPU than their credits.
   *
   * @default - the instance type's
   */
  readonly unlimitedCpuCredits?: boolean;

  /**
   * The name of a placement group.
   *
   * @default - none
   */
  readonly placementGroup?: string;

  /**
   * A capacity reservation's id, a reservation group's ARN, `open` or `none`.
   *
   * @default - any open reservation that matches
   */
  readonly capacityReservation?: string;

  /**
   * For a managed group, a launch template of yours in place of the one that these options make.
   *
   * @default - the group has its own
   */
  readonly launchTemplate?: ExistingLaunchTemplate;

  /**
   * How nodes are replaced.
   *
   * @default - one at a time, never by force
   */
  readonly update?: NodeUpdateOptions;

  /**
   * For a managed group, lets EKS replace unhealthy nodes. To turn it off again, set it to false.
   *
   * @default false
   */
  readonly nodeRepair?: boolean;

  /**
   * Settings of an Auto Scaling group.
   *
   * @default - none
   */
  readonly autoScaling?: AutoScalingOptions;
}
