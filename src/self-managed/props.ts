import type { InstanceType, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Duration, Size } from 'aws-cdk-lib/core';
import type { ClusterProps } from '../cluster/cluster';
import type { VpcOptions } from '../network/vpc-options';

/** Properties of a `SelfManagedCluster`. Its `version` needs a patch number, as in `1.34.3`. */
export interface SelfManagedClusterProps extends ClusterProps, VpcOptions {
  /**
   * The etcd members.
   *
   * @default - three members, with a snapshot every hour
   */
  readonly etcd?: EtcdOptions;

  /**
   * The control plane's EC2 instances, which run the API server, the scheduler and the controller managers.
   *
   * @default - three controllers behind an internal load balancer
   */
  readonly controllers?: ControllerOptions;

  /**
   * The range of pod addresses. Each node takes a /24 of it. It cannot change later.
   *
   * @default '10.244.0.0/16'
   */
  readonly podCidr?: string;

  /**
   * The range of service addresses. It cannot change later.
   *
   * @default '10.96.0.0/16'
   */
  readonly serviceCidr?: string;

  /**
   * The pod network that the controllers install.
   *
   * @default PodNetwork.FLANNEL
   */
  readonly podNetwork?: PodNetwork;

  /**
   * Mirrors from which the instances download Kubernetes packages and container images.
   *
   * @default - each project's own repository
   */
  readonly mirrors?: Mirrors;

  /**
   * An SNS topic that is notified when one of the cluster's alarms starts and when it ends.
   *
   * @default - the alarms have no action
   */
  readonly alarmTopic?: ITopic;
}

/** The network plugin of a self-managed cluster. */
export enum PodNetwork {
  /** Flannel, over VXLAN. It does not enforce network policies. */
  FLANNEL = 'flannel',
  /** None. Nodes stay NotReady until you install one. */
  NONE = 'none',
}

/** Mirrors for the packages and container images that controllers and nodes download. */
export interface Mirrors {
  /**
   * The URL of a mirror of the Kubernetes project's signed packages. It serves `v<minor>/rpm/`.
   *
   * @default - the Kubernetes project's repository
   */
  readonly packageRepository?: string;

  /**
   * A mirror of the Kubernetes project's image registry, with no scheme and the same paths. It must need no login.
   *
   * @default - the Kubernetes project's registry
   */
  readonly imageRepository?: string;

  /**
   * The whole reference of Flannel's image, which is not in `imageRepository`.
   *
   * @default - the Flannel project's
   */
  readonly flannelImage?: string;

  /**
   * The whole reference of the image of Flannel's CNI plugin.
   *
   * @default - the Flannel project's
   */
  readonly flannelPluginImage?: string;

  /**
   * The whole reference of the AWS cloud controller's image.
   *
   * @default - a release for the cluster's minor, from 1.31 to 1.36; a later minor has no default
   */
  readonly cloudControllerImage?: string;
}

/** The settings that etcd members and controllers share. */
export interface HostOptions {
  /**
   * The instance type, x86 or ARM.
   *
   * @default - m6i.large
   */
  readonly instanceType?: InstanceType;

  /**
   * The subnets of the instances. Those of etcd cannot change later.
   *
   * @default - the VPC's private subnets, or else its isolated ones, or else its public ones
   */
  readonly subnets?: SubnetSelection;

  /**
   * The id of your own AMI, which must be built on Amazon Linux 2023.
   *
   * @default - the newest Amazon Linux 2023 at creation, until `imageRevision` changes
   */
  readonly customImage?: string;

  /**
   * The id of your own AMI.
   *
   * @default - `customImage` applies
   * @deprecated Use `customImage`, as for a node group. Changing the name replaces nothing.
   */
  readonly imageId?: string;

  /**
   * Any text, such as a date. Changing it replaces the instances with ones that run the newest Amazon Linux 2023.
   *
   * @default - the instances keep the image that was the newest when they were first deployed
   */
  readonly imageRevision?: string;

  /**
   * The size of the encrypted root volume.
   *
   * @default Size.gibibytes(30)
   */
  readonly diskSize?: Size;

  /**
   * How long a new host may take to become healthy before it signals failure, from 1 to 50 minutes.
   *
   * @default Duration.minutes(15)
   */
  readonly bootTimeout?: Duration;

  /**
   * With false, `kube-stacks deploy` leaves a failed update in place, so that you can inspect the host.
   *
   * @default true
   */
  readonly rollbackOnFailure?: boolean;
}

/** Settings of a self-managed cluster's etcd. */
export interface EtcdOptions extends HostOptions {
  /**
   * The number of etcd members: 1, 3, 5 or 7. They are spread over the zones. It cannot change later.
   *
   * @default 3
   */
  readonly memberCount?: number;

  /**
   * etcd's version. Raise it one minor version at a time, and only from a recent patch release.
   *
   * Set it to '3.5.33' or later. The default has a known denial-of-service flaw. It remains the default because
   * changing it would replace the members of deployed clusters.
   *
   * @default '3.5.30'
   */
  readonly version?: string;

  /**
   * The size of each member's data volume, which is retained. It can grow but not shrink.
   *
   * @default Size.gibibytes(20)
   */
  readonly volumeSize?: Size;

  /**
   * The KMS key that encrypts the data volumes. It cannot change later.
   *
   * @default - the account's default key for EBS
   */
  readonly volumeKey?: IKey;

  /**
   * The time between snapshots, from one minute to one day.
   *
   * @default Duration.hours(1)
   */
  readonly snapshotInterval?: Duration;

  /**
   * How long snapshots are kept, in whole days.
   *
   * @default Duration.days(14)
   */
  readonly snapshotRetention?: Duration;

  /**
   * The URL of a mirror that serves `v<version>/etcd-v<version>-linux-<arch>.tar.gz`. Plain HTTP needs `sha256`.
   *
   * @default - the etcd project's releases
   */
  readonly downloadUrl?: string;

  /**
   * The SHA-256 digest of that archive.
   *
   * @default - the digest in the `SHA256SUMS` file beside the archive
   */
  readonly sha256?: string;

  /**
   * Flags for etcd, named without the leading dashes.
   *
   * @default - none
   */
  readonly extraArgs?: Record<string, string>;
}

/** Settings of a self-managed cluster's controllers, the EC2 instances that run its control plane. */
export interface ControllerOptions extends HostOptions {
  /**
   * The number of controllers. An update adds one before it takes one away.
   *
   * @default 3
   */
  readonly count?: number;

  /**
   * The IPv4 ranges that may reach the API through the internal load balancer. Nodes always may.
   *
   * @default - the VPC's range, if it is known
   */
  readonly privateAccessCidrs?: string[];

  /**
   * Adds a second, internet-facing load balancer in the public subnets, open to these IPv4 ranges.
   *
   * @default - the API is private
   */
  readonly publicAccessCidrs?: string[];

  /**
   * More names or addresses for the API server's certificate.
   *
   * @default - none
   */
  readonly extraSans?: string[];

  /**
   * Flags for the API server, named without the leading dashes.
   *
   * @default - none
   */
  readonly apiServerExtraArgs?: Record<string, string>;

  /**
   * Flags for the controllers' kubelets, named without the leading dashes.
   *
   * @default - none
   */
  readonly kubeletExtraArgs?: Record<string, string>;

  /**
   * How long CloudWatch Logs keeps the audit log.
   *
   * @default RetentionDays.THREE_MONTHS
   */
  readonly auditLogRetention?: RetentionDays;
}
