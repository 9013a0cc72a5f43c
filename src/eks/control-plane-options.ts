import type { ISecurityGroup, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { RoleOptions } from '../roles/role-options';
import type { KubernetesVersion } from '../versions/kubernetes-version';

/** From where the Kubernetes API can be reached. */
export enum EndpointAccess {
  /** From the internet, and from the VPC without leaving it. */
  PUBLIC_AND_PRIVATE = 'PUBLIC_AND_PRIVATE',
  /** From the VPC only. */
  PRIVATE = 'PRIVATE',
  /** From the internet only, nodes included. */
  PUBLIC = 'PUBLIC',
}

/** A log of the control plane. */
export enum ControlPlaneLog {
  /** The API server's. */
  API = 'api',
  /** Who did what. */
  AUDIT = 'audit',
  /** IAM authentication. */
  AUTHENTICATOR = 'authenticator',
  /** The controller manager's. */
  CONTROLLER_MANAGER = 'controllerManager',
  /** The scheduler's. */
  SCHEDULER = 'scheduler',
}

/** What happens when a version's standard support ends. */
export enum UpgradePolicy {
  /** AWS upgrades the control plane. */
  STANDARD = 'STANDARD',
  /** The cluster stays, at the price of extended support. */
  EXTENDED = 'EXTENDED',
}

/** Whether pods and services get IPv4 or IPv6 addresses. */
export enum IpFamily {
  /** IPv4. */
  IPV4 = 'ipv4',
  /** IPv6. */
  IPV6 = 'ipv6',
}

/** Settings of EKS Auto Mode. */
export interface AutoModeOptions {
  /**
   * Whether Auto Mode is on. Turning it off terminates its nodes and deletes its load balancers.
   *
   * To turn it off, deploy once with `enabled: false`. After that you can remove `autoMode`.
   *
   * @default true
   */
  readonly enabled?: boolean;

  /**
   * The built-in node pools to run.
   *
   * @default ['general-purpose', 'system']
   */
  readonly nodePools?: string[];

  /**
   * The role of those pools' nodes. It cannot change.
   *
   * @default - a role is created
   */
  readonly nodeRole?: IRole;

  /**
   * Settings of the role that is created when you pass none.
   *
   * @default - only what a node needs
   */
  readonly nodeRoleOptions?: RoleOptions;
}

/** Settings of an EKS control plane. */
export interface EksControlPlaneOptions {
  /**
   * The ARNs of the IAM roles or users that administer the cluster. Deploying a cluster does not give you access to it,
   * so list your own role here.
   *
   * @default - none; a warning appears if the cluster has no administrator at all
   */
  readonly adminRoleArns?: string[];

  /**
   * Makes the principal that creates the cluster an administrator. Under the CDK that is CloudFormation's
   * execution role, not you. It cannot change.
   *
   * @default false
   */
  readonly creatorIsAdmin?: boolean;

  /**
   * Whether the `aws-auth` ConfigMap grants access too, in addition to access entries. A cluster that was deployed
   * without it cannot turn it on.
   *
   * @default false
   */
  readonly awsAuthConfigMap?: boolean;

  /**
   * From where the Kubernetes API can be reached.
   *
   * @default EndpointAccess.PUBLIC_AND_PRIVATE
   */
  readonly endpointAccess?: EndpointAccess;

  /**
   * The address ranges that may use the public endpoint.
   *
   * @default - all
   */
  readonly publicAccessCidrs?: string[];

  /**
   * The subnets for the control plane's network interfaces, in two or more zones. The zones cannot change later.
   *
   * @default - the VPC's private subnets, or else its isolated ones, or else its public ones
   */
  readonly controlPlaneSubnets?: SubnetSelection;

  /**
   * More security groups for the control plane's interfaces.
   *
   * @default - only the one that EKS makes
   */
  readonly controlPlaneSecurityGroups?: ISecurityGroup[];

  /**
   * The logs to send to CloudWatch.
   *
   * @default - all
   */
  readonly logs?: ControlPlaneLog[];

  /**
   * How long those logs are kept. Their log group outlives the cluster, and a later cluster of the same name reuses it.
   *
   * @default - three months for a new log group, while one that is reused keeps the retention that it has
   */
  readonly logRetention?: RetentionDays;

  /**
   * A key of yours to encrypt Kubernetes secrets with. It cannot be added or changed later.
   *
   * @default - a key that AWS owns
   */
  readonly secretsEncryptionKey?: IKey;

  /**
   * Makes EKS refuse to delete the cluster.
   *
   * @default false
   */
  readonly deletionProtection?: boolean;

  /**
   * What happens when the version's standard support ends.
   *
   * @default UpgradePolicy.EXTENDED
   */
  readonly upgradePolicy?: UpgradePolicy;

  /**
   * When false, `kube-stacks deploy` leaves a failed update of the control plane in place for inspection. Plain
   * `cdk deploy` needs `--no-rollback` for that.
   *
   * @default true
   */
  readonly rollbackOnFailure?: boolean;

  /**
   * The version to keep in the CloudFormation template after the cluster was upgraded outside CloudFormation.
   *
   * You need this only if CloudFormation refuses to update to the version that the cluster already runs. Set `version`
   * to the running version and this to the last deployed one. Remove it with the next upgrade.
   *
   * @default - the same as `version`
   */
  readonly recordedVersion?: KubernetesVersion;

  /**
   * Whether pods and services get IPv4 or IPv6 addresses. It cannot change later.
   *
   * @default IpFamily.IPV4
   */
  readonly ipFamily?: IpFamily;

  /**
   * The address range of services, from /12 to /24. It cannot change.
   *
   * @default - EKS picks 10.100.0.0/16 or 172.20.0.0/16
   */
  readonly serviceIpv4Cidr?: string;

  /**
   * The cluster's IAM role, which EKS assumes to manage AWS resources. It cannot change later.
   *
   * @default - a role is created
   */
  readonly role?: IRole;

  /**
   * Settings of the role that is created when you pass none.
   *
   * @default - only what EKS needs
   */
  readonly roleOptions?: RoleOptions;

  /**
   * Lets EKS run nodes, block storage and load balancing itself. There are then no default add-ons.
   *
   * @default - off
   */
  readonly autoMode?: AutoModeOptions;

  /**
   * Lets Application Recovery Controller move traffic away from an impaired zone. To turn it off again, set it to
   * false: removing it is not enough.
   *
   * @default - off in a new cluster
   */
  readonly zonalShift?: boolean;

  /**
   * The control plane's capacity, such as `tier-xl`. To go back, set it to `standard`.
   *
   * @default - `standard` in a new cluster
   */
  readonly scalingTier?: string;

  /**
   * The address ranges of hybrid nodes. An empty list removes them, and those of their pods.
   *
   * @default - none
   */
  readonly remoteNodeCidrs?: string[];

  /**
   * The address ranges of pods on hybrid nodes. An empty list removes them.
   *
   * @default - none
   */
  readonly remotePodCidrs?: string[];

  /**
   * Tags of the EKS cluster resource. `Tags.of(cluster)` tags everything.
   *
   * @default - none
   */
  readonly tags?: Record<string, string>;
}
