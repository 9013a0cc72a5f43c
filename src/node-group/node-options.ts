import type { EbsDeviceVolumeType, IPeer } from 'aws-cdk-lib/aws-ec2';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Duration, Size } from 'aws-cdk-lib/core';

/** What a taint does to pods that do not tolerate it. */
export enum TaintEffect {
  /** They are not scheduled. */
  NO_SCHEDULE = 'NoSchedule',
  /** They are scheduled only if nothing else fits. */
  PREFER_NO_SCHEDULE = 'PreferNoSchedule',
  /** They are not scheduled, and those that run are evicted. */
  NO_EXECUTE = 'NoExecute',
}

/** A Kubernetes taint. */
export interface Taint {
  /** The key. */
  readonly key: string;

  /**
   * The value.
   *
   * @default - none
   */
  readonly value?: string;

  /** The effect. */
  readonly effect: TaintEffect;
}

/** An EBS volume of each node. */
export interface DiskOptions {
  /**
   * The size, in whole GiB.
   *
   * @default Size.gibibytes(80)
   */
  readonly size?: Size;

  /**
   * The volume type.
   *
   * @default EbsDeviceVolumeType.GP3
   */
  readonly volumeType?: EbsDeviceVolumeType;

  /**
   * Provisioned I/O operations per second, for gp3, io1 and io2. It is required for io1 and io2.
   *
   * @default - the volume type's baseline
   */
  readonly iops?: number;

  /**
   * Throughput in MiB/s, for gp3.
   *
   * @default - the volume type's baseline
   */
  readonly throughput?: number;

  /**
   * Whether the volume is encrypted.
   *
   * @default true
   */
  readonly encrypted?: boolean;

  /**
   * The KMS key to encrypt the volume with. EC2 Auto Scaling's service-linked role must be allowed to use it. If this
   * app creates the key, that is added to its policy. For an imported key, add it yourself.
   *
   * @default - the account's default key for EBS
   */
  readonly encryptionKey?: IKey;

  /**
   * The device name, such as `/dev/xvdc`. It is required for each of `additionalDisks`.
   *
   * @default - the family's root device, or Bottlerocket's data device
   */
  readonly deviceName?: string;

  /**
   * A snapshot to start from.
   *
   * @default - the image's, or none
   */
  readonly snapshotId?: string;
}

/** Remote access to the nodes: SSH, or RDP on Windows. Give `keyName` or `publicKey`. */
export interface SshOptions {
  /**
   * The name of an EC2 key pair.
   *
   * @default - one made from `publicKey`
   */
  readonly keyName?: string;

  /**
   * A public key in OpenSSH format.
   *
   * @default - none
   */
  readonly publicKey?: string;

  /**
   * Who may connect: address ranges and security groups.
   *
   * @default - no port is opened
   */
  readonly allowFrom?: IPeer[];
}

/** A launch template that you maintain. */
export interface ExistingLaunchTemplate {
  /** The launch template's id. It cannot change after the group is created. */
  readonly id: string;

  /**
   * The template's version number. Changing it rolls the nodes.
   *
   * @default - the template's default version when the group is created
   */
  readonly version?: string;

  /**
   * Set this to true if the launch template specifies an AMI. The group's `release` then does not apply.
   *
   * @default false
   */
  readonly hasCustomImage?: boolean;
}

/** How a group exchanges its nodes for new ones in a rolling update. */
export interface NodeUpdateOptions {
  /**
   * How many nodes are replaced at once.
   *
   * @default 1
   */
  readonly maxUnavailable?: number;

  /**
   * What percentage of the nodes is replaced at once. For managed groups, in place of `maxUnavailable`.
   *
   * @default - `maxUnavailable` applies
   */
  readonly maxUnavailablePercentage?: number;

  /**
   * Terminates old nodes before starting new ones, which helps when instances are scarce. For managed groups.
   *
   * @default false
   */
  readonly minimalCapacity?: boolean;

  /**
   * Replaces a node even when a PodDisruptionBudget blocks the eviction of its pods. For managed groups.
   *
   * @default false
   */
  readonly force?: boolean;
}

/** How an Auto Scaling group picks among spot pools. */
export enum SpotAllocationStrategy {
  /** The cheapest among the pools least likely to be interrupted. */
  PRICE_CAPACITY_OPTIMIZED = 'price-capacity-optimized',
  /** The pools least likely to be interrupted. */
  CAPACITY_OPTIMIZED = 'capacity-optimized',
  /** As CAPACITY_OPTIMIZED, preferring instance types in the order given. */
  CAPACITY_OPTIMIZED_PRIORITIZED = 'capacity-optimized-prioritized',
  /** The cheapest pools. */
  LOWEST_PRICE = 'lowest-price',
}

/** Settings of a node group that is an EC2 Auto Scaling group, and not an EKS managed node group. */
export interface AutoScalingOptions {
  /**
   * How many instances are on-demand before any is spot.
   *
   * @default 0
   */
  readonly onDemandBaseCapacity?: number;

  /**
   * The percentage of instances above `onDemandBaseCapacity` that are on-demand. The rest are spot.
   *
   * @default - 0 with `spot`, otherwise 100
   */
  readonly onDemandPercentage?: number;

  /**
   * How spot pools are chosen.
   *
   * @default SpotAllocationStrategy.PRICE_CAPACITY_OPTIMIZED
   */
  readonly spotAllocationStrategy?: SpotAllocationStrategy;

  /**
   * How many pools LOWEST_PRICE spreads over.
   *
   * @default 2
   */
  readonly spotInstancePools?: number;

  /**
   * The highest spot price, in dollars an hour.
   *
   * @default - the on-demand price
   */
  readonly spotMaxPrice?: number;

  /**
   * Replaces spot instances that are about to be interrupted.
   *
   * @default false
   */
  readonly capacityRebalance?: boolean;

  /**
   * Gives the group the `k8s.io/cluster-autoscaler/` tags by which Cluster Autoscaler discovers the groups to scale.
   * Changing this rolls no node.
   *
   * @default true
   */
  readonly autoscalerDiscovery?: boolean;

  /**
   * Target groups that the instances register with.
   *
   * @default - none
   */
  readonly targetGroupArns?: string[];

  /**
   * Classic load balancers that the instances register with.
   *
   * @default - none
   */
  readonly classicLoadBalancerNames?: string[];

  /**
   * Group metrics to publish each minute, such as `GroupInServiceInstances`. An empty list means all of them.
   *
   * @default - none
   */
  readonly groupMetrics?: string[];

  /**
   * More scaling processes to suspend during a rolling update.
   *
   * @default - only HealthCheck, ReplaceUnhealthy, AZRebalance, AlarmNotification and ScheduledActions
   */
  readonly suspendProcesses?: string[];

  /**
   * Replaces instances at this age, which is at least a day.
   *
   * @default - never
   */
  readonly maxInstanceLifetime?: Duration;

  /**
   * How long a terminating node waits for its pods to be evicted. After that it terminates, even if a
   * PodDisruptionBudget still blocks an eviction.
   *
   * @default Duration.minutes(15)
   */
  readonly drainTimeout?: Duration;

  /**
   * On EKS, runs a small service on each node that drains it before termination and tells a rolling update when it
   * is Ready. It needs Python and the AWS CLI on the image, and a route to CloudFormation and Auto Scaling.
   *
   * @default - true for AL2023 and Ubuntu; other families cannot run it
   */
  readonly nodeWatcher?: boolean;

  /**
   * The ARN of an existing instance profile. Pass its role as the group's `role`.
   *
   * @default - an instance profile is created for the group's role
   */
  readonly instanceProfileArn?: string;
}
