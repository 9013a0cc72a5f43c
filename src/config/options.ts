import type { Environment } from 'aws-cdk-lib/core';
import type { AmiRelease } from '../ami/ami-release';
import type { KubernetesVersion } from '../versions/kubernetes-version';
import type { StackLayout } from '../cluster/stack-layout';

/** What `EksCluster.fromConfigFile` takes besides the file. */
export interface ConfigFileOptions {
  /**
   * The version for a file that names none. A version in the file comes first, as `kube-stacks upgrade` writes it there.
   *
   * @default - the file must have `metadata.version`
   */
  readonly version?: KubernetesVersion;

  /**
   * Unsupported fields to go on without, by the names that their errors give: `karpenter`, `nodeGroups.efaEnabled`.
   *
   * @default - those in the file's `kube-stacks/waive` annotation
   */
  readonly waive?: string[];

  /**
   * IAM roles that administer the cluster, besides those in the file.
   *
   * @default - none
   */
  readonly adminRoleArns?: string[];

  /**
   * The account, and the region for a file that names none.
   *
   * @default - the file's region, in the account of the enclosing stack or stage, or else wherever the app is deployed
   */
  readonly env?: Environment;

  /**
   * What holds each part of the cluster.
   *
   * @default StackLayout.SEPARATE
   */
  readonly layout?: StackLayout;

  /**
   * Which AMI release the node groups run, unless a group has `releaseVersion` or `ami`.
   *
   * @default AmiRelease.latest()
   */
  readonly release?: AmiRelease;

  /**
   * The file that `kube-stacks lock` writes and `AmiRelease.locked()` reads.
   *
   * @default - `kube-stacks.lock.json` in the folder where the app runs
   */
  readonly lockFile?: string;

  /**
   * Holds add-ons and node groups at this version while the control plane rises.
   *
   * @default - the cluster's version
   */
  readonly dataPlaneVersion?: KubernetesVersion;
}
