import type { Environment } from 'aws-cdk-lib/core';
import type { AmiRelease } from '../ami/ami-release';
import type { KubernetesVersion } from '../versions/kubernetes-version';
import type { StackLayout } from '../cluster/stack-layout';

/** What `EksCluster.fromConfigFile` takes besides the file. */
export interface ConfigFileOptions {
  /**
   * The Kubernetes version to use if the file has none. A version in the file takes priority, because `kube-stacks
   * upgrade` writes the new version there.
   *
   * @default - the file must have `metadata.version`
   */
  readonly version?: KubernetesVersion;

  /**
   * Unsupported fields to ignore, in addition to those in the file's `kube-stacks/waive` annotation. Use the names that
   * their errors give, such as `nodeGroups.efaEnabled`.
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
   * Whether the cluster's parts are top-level stacks, nested stacks, or resources in the enclosing stack.
   *
   * @default StackLayout.SEPARATE
   */
  readonly layout?: StackLayout;

  /**
   * Which AMI release the node groups run. The file's `kube-stacks/release` annotation takes priority, and so does a
   * group's `releaseVersion` or `ami`.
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
   * The Kubernetes version of the add-ons and node groups. Set it to the old version to upgrade only the control plane.
   *
   * @default - the cluster's version
   */
  readonly dataPlaneVersion?: KubernetesVersion;
}
