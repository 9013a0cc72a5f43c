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

/** The options of a node group, in any kind of cluster. An option that does not apply to the group is an error. */
export interface NodeGroupOptions {
  /**
   * On EKS, creates an EC2 Auto Scaling group instead of an EKS managed node group.
   *
   * @default false
   */
  readonly selfManaged?: boolean;

  /**
   * Keeps the nodes on an older Kubernetes version than the cluster's. EKS cannot create or replace a managed group
   * while it is on an older version.
   *
   * @default - the cluster's `dataPlaneVersion`, which defaults to its `version`
   */
  readonly version?: KubernetesVersion;

  /**
   * The operating system. With `customImage`, name the family that the image was built from.
   *
   * @default AmiFamily.AL2023
   */
  readonly amiFamily?: AmiFamily;

  /**
   * Which release of the AMI family the nodes run: the latest, a pinned one, or the one in the lock file.
   *
   * @default - the cluster's `release`, which defaults to `AmiRelease.latest()`
   */
  readonly release?: AmiRelease;

  /**
   * The id of your own AMI. The library writes the user data that joins its instances to the cluster.
   *
   * @default - the published AMI of `amiFamily`
   */
  readonly customImage?: string;

  /**
   * The instance types, which must all have the same architecture and the same kind of accelerator. Changing them
   * replaces a managed group.
   *
   * @default - m6i.large, or the type in your `launchTemplate` if you pass one
   */
  readonly instanceTypes?: InstanceType[];

  /**
   * Uses spot instances.
   *
   * @default false
   */
  readonly spot?: boolean;

  /**
   * The minimum number of nodes.
   *
   * @default - 2, or `desiredSize` or `maxSize` if one of those is smaller
   */
  readonly minSize?: number;

  /**
   * The maximum number of nodes.
   *
   * @default - the larger of `minSize` and `desiredSize`, and at least 1
   */
  readonly maxSize?: number;

  /**
   * The number of nodes when the group is created, and whenever you change this value. Any other deploy keeps the
   * group's current size, so it does not undo an autoscaler's work.
   *
   * @default - the group starts with `minSize` nodes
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
   * The subnets of the nodes. Changing them replaces a managed group.
   *
   * @default - the VPC's private subnets, or else its isolated ones, or else its public ones
   */
  readonly subnets?: SubnetSelection;

  /**
   * The EBS volume that holds container images and pods' data.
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
   * Tags of the EKS node group or the Auto Scaling group. An Auto Scaling group also passes them to the instances that
   * it starts. Changing them does not roll the nodes.
   *
   * @default - only those from `Tags.of()`, and on an Auto Scaling group those that identify its cluster
   */
  readonly tags?: Record<string, string>;

  /**
   * Tags of each instance, volume and network interface. They are in the launch template, so changing them rolls the
   * nodes.
   *
   * @default - only `Name`, with the value `<clusterName>-<group name>`
   */
  readonly instanceTags?: Record<string, string>;

  /**
   * An existing IAM role for the nodes, which must already have the permissions that nodes need. On EKS,
   * `addNodeRole()` creates a role that several groups can share.
   *
   * @default - a role is created for this group
   */
  readonly role?: IRole;

  /**
   * Settings of the role that is created for this group. You cannot combine this with `role`.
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
   * SSH access to the nodes, or RDP access on Windows.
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
   * For AL2023 on EKS, more settings for nodeadm. Give what goes under `spec` in a `NodeConfig`.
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
   * Bottlerocket's settings. Give what goes under `settings`, as in `{ kubernetes: { ... } }`.
   *
   * @default - none
   */
  readonly bottlerocketSettings?: Record<string, unknown>;

  /**
   * The maximum number of pods on a node.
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
   * The hop limit of the instance metadata service. At 2 or more, pods can get the credentials of the node's role.
   *
   * @default - 1, or 2 on Windows and when `roleOptions` has well-known policies
   */
  readonly metadataHopLimit?: number;

  /**
   * Whether the instance metadata service accepts only IMDSv2 requests.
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
   * For a managed group, your own launch template. Options that go into a launch template, such as `disk` and `ssh`,
   * are then errors.
   *
   * @default - a launch template is created for this group
   */
  readonly launchTemplate?: ExistingLaunchTemplate;

  /**
   * How the nodes are exchanged for new ones in a rolling update.
   *
   * @default - one at a time, never by force
   */
  readonly update?: NodeUpdateOptions;

  /**
   * For a managed group, lets EKS replace unhealthy nodes. To turn it off again, set it to false.
   *
   * @default - off in a new group
   */
  readonly nodeRepair?: boolean;

  /**
   * Settings that only an Auto Scaling group has. On EKS, this needs `selfManaged`.
   *
   * @default - the default of each setting
   */
  readonly autoScaling?: AutoScalingOptions;
}
