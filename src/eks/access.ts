import { Aws } from 'aws-cdk-lib/core';

/** One of EKS's access policies, for the whole cluster or for some namespaces. */
export class AccessPolicy {
  /** Allows everything in the whole cluster. */
  public static clusterAdmin(): AccessPolicy {
    return AccessPolicy.of('AmazonEKSClusterAdminPolicy');
  }

  /** Allows most things, including managing roles and role bindings, in these namespaces or in all. */
  public static admin(namespaces?: string[]): AccessPolicy {
    return AccessPolicy.of('AmazonEKSAdminPolicy', namespaces);
  }

  /** Allows changing most Kubernetes resources, in these namespaces or in all. */
  public static edit(namespaces?: string[]): AccessPolicy {
    return AccessPolicy.of('AmazonEKSEditPolicy', namespaces);
  }

  /** Allows reading most Kubernetes resources but not Secrets, in these namespaces or in all. */
  public static view(namespaces?: string[]): AccessPolicy {
    return AccessPolicy.of('AmazonEKSViewPolicy', namespaces);
  }

  /** Any access policy by its name or ARN, in these namespaces or in all. */
  public static of(nameOrArn: string, namespaces?: string[]): AccessPolicy {
    if (namespaces?.length === 0) {
      throw new Error(
        `the access policy ${nameOrArn} has an empty list of namespaces; name some, or leave the list out for all`,
      );
    }
    const arn = nameOrArn.startsWith('arn:')
      ? nameOrArn
      : `arn:${Aws.PARTITION}:eks::aws:cluster-access-policy/${nameOrArn}`;
    return new AccessPolicy(arn, namespaces);
  }

  /** The policy's ARN. */
  public readonly policyArn: string;
  /** Where it applies; undefined for the whole cluster. */
  public readonly namespaces?: string[];

  private constructor(policyArn: string, namespaces?: string[]) {
    this.policyArn = policyArn;
    this.namespaces = namespaces;
  }
}

/** What kind of principal an access entry is for. */
export enum AccessEntryType {
  /** A person or a program. */
  STANDARD = 'STANDARD',
  /** The role of Linux nodes that are not in one of this cluster's node groups. */
  EC2_LINUX = 'EC2_LINUX',
  /** The role of Windows nodes that are not in one of this cluster's node groups. */
  EC2_WINDOWS = 'EC2_WINDOWS',
  /** The role of an Auto Mode node class. */
  EC2 = 'EC2',
  /** A Fargate pod execution role. */
  FARGATE_LINUX = 'FARGATE_LINUX',
  /** The role of hybrid nodes. */
  HYBRID_LINUX = 'HYBRID_LINUX',
}

/** What an IAM principal may do in a cluster. */
export interface AccessOptions {
  /**
   * EKS's access policies.
   *
   * @default - none
   */
  readonly policies?: AccessPolicy[];

  /**
   * Kubernetes groups, for your own role bindings.
   *
   * @default - none
   */
  readonly kubernetesGroups?: string[];

  /**
   * The name that Kubernetes sees.
   *
   * @default - derived from the principal
   */
  readonly username?: string;

  /**
   * The kind of principal. It cannot change.
   *
   * @default AccessEntryType.STANDARD
   */
  readonly entryType?: AccessEntryType;

  /**
   * Tags of the entry.
   *
   * @default - none
   */
  readonly tags?: Record<string, string>;
}
