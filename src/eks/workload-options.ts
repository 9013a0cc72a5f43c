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
   * @default - one is made
   */
  readonly role?: IRole;

  /**
   * Settings of the role that is made.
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
   * A role, usually in another account, that the pods get by way of the first.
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
   * Whether the association, and the role and policies that are made for it, are deleted when they leave the code.
   * Retain them to move them to another stack.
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
   * The version, such as `v1.19.2-eksbuild.1`. A partial one, such as `1.19.2` or `1.19`, gets the build that
   * `kube-stacks lock` recorded, or else the newest for the cluster's minor at deploy time.
   *
   * @default - EKS's default for the cluster's minor, which moves only when the minor does
   */
  readonly version?: string;

  /**
   * Values that follow the add-on's configuration schema.
   *
   * @default - none
   */
  readonly configuration?: Record<string, unknown>;

  /**
   * Roles for the add-on's service accounts, through EKS Pod Identity. To take away those that it has, give an empty list.
   *
   * @default - none
   */
  readonly podIdentities?: PodRoleOptions[];

  /**
   * For an add-on that uses the cluster's OIDC provider, a role that trusts it.
   *
   * @default - none
   */
  readonly serviceAccountRole?: IRole;

  /**
   * Makes such a role, beside the add-on.
   *
   * @default - none
   */
  readonly serviceAccountRoleOptions?: ServiceAccountRoleOptions;

  /**
   * Installs the add-on before any node exists. That suits only those that run on every node and nowhere else.
   *
   * @default - true for vpc-cni, kube-proxy, eks-pod-identity-agent and eks-node-monitoring-agent
   */
  readonly beforeNodes?: boolean;

  /**
   * What happens to fields that were edited in the cluster.
   *
   * @default AddonConflicts.FAIL
   */
  readonly conflicts?: AddonConflicts;

  /**
   * Leaves the software running when the add-on is deleted.
   *
   * @default - true for vpc-cni, kube-proxy and coredns, without which a cluster stops working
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
   * Private subnets for the pods.
   *
   * @default - all of them
   */
  readonly subnets?: SubnetSelection;

  /**
   * The pod execution role.
   *
   * @default - one is made
   */
  readonly role?: IRole;

  /**
   * Settings of the role that is made.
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
