import type { SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { RemovalPolicy } from 'aws-cdk-lib/core';
import type { RoleOptions } from '../roles/role-options';

/** The role that pods get through EKS Pod Identity. */
export interface PodRoleOptions {
  /** The name of the pods' service account. */
  readonly serviceAccount: string;

  /**
   * A role that trusts `pods.eks.amazonaws.com`.
   *
   * @default - a role is created
   */
  readonly role?: IRole;

  /**
   * Settings of the role that is created when you pass none.
   *
   * @default - no permissions
   */
  readonly roleOptions?: RoleOptions;
}

/** Gives a service account of yours a role, through EKS Pod Identity. */
export interface PodIdentityOptions extends PodRoleOptions {
  /** The service account's namespace. */
  readonly kubernetesNamespace: string;

  /**
   * A second role, usually in another account. EKS uses the first role to assume it, and gives the pods its
   * credentials.
   *
   * @default - none
   */
  readonly targetRoleArn?: string;

  /**
   * Leaves out the session tags that name the pod.
   *
   * @default false
   */
  readonly disableSessionTags?: boolean;

  /**
   * Tags of the association.
   *
   * @default - none
   */
  readonly tags?: Record<string, string>;

  /**
   * What happens to the pod identity association when you remove it from your code. This also covers the role and
   * policies that were created for it. Retain them to move them to another stack.
   *
   * @default RemovalPolicy.DESTROY
   */
  readonly removalPolicy?: RemovalPolicy;
}

/** A role that a service account assumes through the cluster's OIDC provider. */
export interface ServiceAccountRoleOptions extends RoleOptions {
  /** The service account's namespace. */
  readonly kubernetesNamespace: string;

  /** The service account's name. */
  readonly serviceAccount: string;
}

/** What EKS does when an add-on's fields were edited in the cluster. */
export enum AddonConflicts {
  /** The update fails and names the fields. */
  FAIL = 'NONE',
  /** The edits are discarded. */
  OVERWRITE = 'OVERWRITE',
  /** The edits are kept. */
  PRESERVE = 'PRESERVE',
}

/** Settings of an EKS add-on. */
export interface AddonOptions {
  /**
   * The add-on's version, such as `v1.19.2-eksbuild.1`.
   *
   * A partial version, such as `1.19.2` or `1.19`, gets the matching build from the lock file. If the lock file has
   * none, it gets the newest matching build at deploy time.
   *
   * @default - with `lockAddonVersions`, the version in the lock file; otherwise EKS's default version, which is looked
   * up again when the cluster's Kubernetes version changes
   */
  readonly version?: string;

  /**
   * The add-on's configuration values, as an object that follows its configuration schema.
   *
   * @default - none
   */
  readonly configuration?: Record<string, unknown>;

  /**
   * IAM roles for the add-on's service accounts, through EKS Pod Identity. To remove them all, pass an empty list.
   *
   * @default - a new add-on has none, and a deployed one keeps those that it has
   */
  readonly podIdentities?: PodRoleOptions[];

  /**
   * An existing IAM role for the add-on's service account (IRSA). It must trust the cluster's OIDC provider.
   *
   * @default - none
   */
  readonly serviceAccountRole?: IRole;

  /**
   * Creates an IAM role for the add-on's service account (IRSA), in place of `serviceAccountRole`.
   *
   * @default - none
   */
  readonly serviceAccountRoleOptions?: ServiceAccountRoleOptions;

  /**
   * Installs the add-on before any node exists. Use it only for an add-on that consists of DaemonSets.
   *
   * @default - true for vpc-cni, kube-proxy, eks-pod-identity-agent and eks-node-monitoring-agent; otherwise false
   */
  readonly beforeNodes?: boolean;

  /**
   * What an update does with fields of the add-on that someone edited in the cluster.
   *
   * @default AddonConflicts.FAIL
   */
  readonly conflicts?: AddonConflicts;

  /**
   * Leaves the software running when the add-on is deleted.
   *
   * @default - true for vpc-cni, kube-proxy and coredns, without which a cluster stops working; otherwise false
   */
  readonly preserveOnDelete?: boolean;

  /**
   * Tags of the add-on.
   *
   * @default - none
   */
  readonly tags?: Record<string, string>;
}

/** Pods that run on Fargate. */
export interface FargateSelector {
  /** The pods' namespace, which may hold `*` and `?`. */
  readonly kubernetesNamespace: string;

  /**
   * Up to five labels that the pods must all have.
   *
   * @default - every pod in the namespace
   */
  readonly labels?: Record<string, string>;
}

/** Settings of a Fargate profile. */
export interface FargateProfileOptions {
  /** One to five selectors. */
  readonly selectors: FargateSelector[];

  /**
   * The subnets for the pods. Fargate does not run pods in public subnets.
   *
   * @default - the VPC's private subnets, or else its isolated ones
   */
  readonly subnets?: SubnetSelection;

  /**
   * The pod execution role.
   *
   * @default - a role is created
   */
  readonly role?: IRole;

  /**
   * Settings of the role that is created when you pass none.
   *
   * @default - only what Fargate needs
   */
  readonly roleOptions?: RoleOptions;

  /**
   * Tags of the profile.
   *
   * @default - none
   */
  readonly tags?: Record<string, string>;
}
