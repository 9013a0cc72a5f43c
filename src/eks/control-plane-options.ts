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

/** The addresses of pods and services. */
export enum IpFamily {
  /** IPv4. */
  IPV4 = 'ipv4',
  /** IPv6. */
  IPV6 = 'ipv6',
}

/** Settings of EKS Auto Mode. */
export interface AutoModeOptions {
  /**
   * Set it to false to turn Auto Mode off, which ends its nodes and deletes its load balancers. After that deploy,
   * `autoMode` can go.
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
   * @default - one is made
   */
  readonly nodeRole?: IRole;

  /**
   * Settings of the role that is made.
   *
   * @default - only what a node needs
   */
  readonly nodeRoleOptions?: RoleOptions;
}

/** Settings of an EKS control plane. */
export interface EksControlPlaneOptions {
  /**
   * IAM roles or users that administer the cluster. Whoever deploys it gets no access from that alone.
   *
   * @default - none, with a warning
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
   * Honours the `aws-auth` ConfigMap besides access entries. Once off, it cannot be turned on.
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
   * Subnets in two or more zones for the control plane's interfaces. Their zones cannot change.
   *
   * @default - the private subnets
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
   * The version to leave in CloudFormation's record, if it refuses to catch up with an upgrade that was made elsewhere.
   * Set `version` to the one that runs, and remove this with the next upgrade.
   *
   * @default - `version`
   */
  readonly recordedVersion?: KubernetesVersion;

  /**
   * The addresses of pods and services. It cannot change.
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
   * The role that EKS acts as. It cannot change.
   *
   * @default - one is made
   */
  readonly role?: IRole;

  /**
   * Settings of the role that is made.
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
   * Lets Application Recovery Controller move traffic away from an impaired zone. To turn it off again, set it to false.
   *
   * @default false
   */
  readonly zonalShift?: boolean;

  /**
   * The control plane's capacity, such as `tier-xl`. To go back, set it to `standard`.
   *
   * @default - standard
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
