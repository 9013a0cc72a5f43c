import type { InstanceArchitecture, InstanceType, ISecurityGroup, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { Duration, Size } from 'aws-cdk-lib/core';
import type { AmiFamily } from '../../ami/ami-family';
import type { AmiRelease } from '../../ami/ami-release';
import type { DiskOptions, Taint } from '../../node-group/node-options';
import type { KubernetesVersion } from '../../versions/kubernetes-version';
import type { NodeRequirement } from './node-requirement';

/** Hardware that needs an image with its driver. */
export enum NodeAccelerator {
  /** NVIDIA GPUs. */
  NVIDIA = 'nvidia',
  /** AWS Inferentia and Trainium. */
  NEURON = 'neuron',
}

/** When Karpenter removes nodes to save money. */
export enum ConsolidationPolicy {
  /** When a node runs nothing but DaemonSets. No other pod is moved. */
  WHEN_EMPTY = 'WhenEmpty',
  /** Also when its pods fit on other nodes, or on a cheaper one. Those pods are evicted. */
  WHEN_EMPTY_OR_UNDERUTILIZED = 'WhenEmptyOrUnderutilized',
  /** As WHEN_EMPTY_OR_UNDERUTILIZED, but only if the saving outweighs the evictions. From Karpenter 1.14. */
  BALANCED = 'Balanced',
  /** Not even when a node is empty. */
  NEVER = 'Never',
}

/** Why Karpenter removes a node. */
export enum DisruptionReason {
  /** It runs nothing but DaemonSets. */
  EMPTY = 'Empty',
  /** Its pods fit elsewhere. */
  UNDERUTILIZED = 'Underutilized',
  /** It no longer matches its pool, as after a new image. */
  DRIFTED = 'Drifted',
}

/** How many of a pool's nodes Karpenter may remove at once. Give `nodes` or `percentage`. */
export interface NodeDisruptionBudget {
  /**
   * A number of nodes. 0 stops the removals.
   *
   * @default - `percentage` applies
   */
  readonly nodes?: number;

  /**
   * A share of the pool's nodes, rounded up.
   *
   * @default - `nodes` applies
   */
  readonly percentage?: number;

  /**
   * The removals that the budget applies to.
   *
   * @default - all
   */
  readonly reasons?: DisruptionReason[];

  /**
   * When the budget starts to apply: five cron fields in UTC, such as `0 8 * * mon-fri`. It needs `duration`.
   *
   * @default - it always applies
   */
  readonly schedule?: string;

  /**
   * How long it applies after each start, in whole minutes.
   *
   * @default - it always applies
   */
  readonly duration?: Duration;
}

/** When Karpenter removes a pool's nodes, and how many at once. */
export interface NodePoolDisruption {
  /**
   * Which nodes it removes to save money.
   *
   * @default ConsolidationPolicy.WHEN_EMPTY
   */
  readonly consolidationPolicy?: ConsolidationPolicy;

  /**
   * How long a node's pods have to stay the same before that.
   *
   * @default Duration.minutes(5)
   */
  readonly consolidateAfter?: Duration;

  /**
   * How many nodes go at once. The strictest budget that applies wins.
   *
   * @default - 10% of the nodes, rounded up
   */
  readonly budgets?: NodeDisruptionBudget[];
}

/** Totals over a pool's nodes at which Karpenter stops launching more. */
export interface NodePoolLimits {
  /**
   * vCPUs.
   *
   * @default - no limit
   */
  readonly cpu?: number;

  /**
   * Memory.
   *
   * @default - no limit
   */
  readonly memory?: Size;

  /**
   * Any other resource by its name, such as `nvidia.com/gpu`.
   *
   * @default - no limit
   */
  readonly resources?: Record<string, number>;
}

/** What `addNodePool()` takes. */
export interface NodePoolOptions {
  /**
   * Keeps the pool behind the cluster's version.
   *
   * @default - the cluster's `dataPlaneVersion`
   */
  readonly version?: KubernetesVersion;

  /**
   * The operating system. With `customImage`, the one that the image was built from.
   *
   * @default AmiFamily.AL2023
   */
  readonly amiFamily?: AmiFamily;

  /**
   * Which release of the family the nodes run. A pin names a release of Amazon Linux or Bottlerocket, or is an image id
   * if the pool has one architecture.
   *
   * @default - the cluster's `release`, which is `AmiRelease.latest()`
   */
  readonly release?: AmiRelease;

  /**
   * The id of an image of your own, for a pool with one architecture.
   *
   * @default - the family's image
   */
  readonly customImage?: string;

  /**
   * The architectures that Karpenter may choose from. The pool has an image for each.
   *
   * @default - those that `instanceTypes` and `requirements` name, or else x86-64
   */
  readonly architectures?: InstanceArchitecture[];

  /**
   * Launches only instances with this accelerator, and gives them the image with its driver.
   *
   * @default - the one that `instanceTypes` and `requirements` name, or else none
   */
  readonly accelerator?: NodeAccelerator;

  /**
   * The instance types that Karpenter may choose from. They may differ in architecture, but not in accelerator.
   *
   * @default - the categories c, m and r from generation 5, unless `requirements` or `accelerator` choose others
   */
  readonly instanceTypes?: InstanceType[];

  /**
   * Launches Spot instances, and on-demand ones when EC2 has no Spot capacity.
   *
   * @default false
   */
  readonly spot?: boolean;

  /**
   * More conditions that every node meets.
   *
   * @default - none
   */
  readonly requirements?: NodeRequirement[];

  /**
   * How large the pool may grow.
   *
   * @default - no limit
   */
  readonly limits?: NodePoolLimits;

  /**
   * From 1 to 100. Of the pools that suit a pod, Karpenter tries the one with the highest weight first.
   *
   * @default - after every pool that has a weight
   */
  readonly weight?: number;

  /**
   * When nodes are removed, and how many at once.
   *
   * @default - only empty nodes and those that no longer match the pool, 10% at a time
   */
  readonly disruption?: NodePoolDisruption;

  /**
   * Removes each node at this age, whatever `disruption.budgets` says.
   *
   * @default - never
   */
  readonly expireAfter?: Duration;

  /**
   * How long a node may drain. Its pods are deleted by then, whatever their PodDisruptionBudgets say.
   *
   * @default - it waits for as long as they take
   */
  readonly terminationGracePeriod?: Duration;

  /**
   * Kubernetes labels of each node.
   *
   * @default - only Karpenter's own, such as `karpenter.sh/nodepool`
   */
  readonly labels?: Record<string, string>;

  /**
   * Kubernetes taints of each node.
   *
   * @default - none
   */
  readonly taints?: Taint[];

  /**
   * Taints that a node starts with and that something of yours removes, such as a CNI's agent. Pods need not tolerate them.
   *
   * @default - none
   */
  readonly startupTaints?: Taint[];

  /**
   * Where the nodes run.
   *
   * @default - the private subnets
   */
  readonly subnets?: SubnetSelection;

  /**
   * Security groups of each node, besides the cluster's.
   *
   * @default - none
   */
  readonly securityGroups?: ISecurityGroup[];

  /**
   * The disk that holds images and pods. Karpenter's role is allowed to use its `encryptionKey`.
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
   * Tags of each instance, volume and network interface.
   *
   * @default - a `Name`, and Karpenter's own
   */
  readonly instanceTags?: Record<string, string>;

  /**
   * Commands that run before the node joins: bash, or PowerShell on Windows. Bottlerocket has no shell.
   *
   * @default - none
   */
  readonly preBootstrapCommands?: string[];

  /**
   * For AL2023, more of nodeadm's `NodeConfig`: what goes under `spec`.
   *
   * @default - none
   */
  readonly nodeConfig?: Record<string, unknown>;

  /**
   * Fields of the kubelet's configuration file. AL2023 takes any. Other families take those that an EC2NodeClass has
   * under `kubelet`, such as `kubeReserved` and `evictionHard`.
   *
   * @default - Karpenter's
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
   * @default - Karpenter's limit for the instance type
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
   * @default - 1, or 2 on Windows and when Karpenter's `nodeRoleOptions` has well-known policies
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
   * Any other field of the NodePool: what goes under `spec`. Mappings are merged over the library's, and a list replaces
   * the library's. Requirements, labels and taints are refused here.
   *
   * @default - none
   */
  readonly nodePoolSpec?: Record<string, unknown>;

  /**
   * Any other field of the EC2NodeClass: what goes under `spec`. It is merged in the same way. Images are refused here.
   *
   * @default - none
   */
  readonly nodeClassSpec?: Record<string, unknown>;

  /**
   * How long deleting the pool waits for its nodes to drain, up to 12 minutes.
   *
   * @default Duration.minutes(10)
   */
  readonly timeout?: Duration;

  /**
   * Any new value applies both objects again, which puts back what was edited or deleted in the cluster.
   *
   * @default - they are applied only when they change
   */
  readonly revision?: string;
}
