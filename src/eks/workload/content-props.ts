import type { Duration } from 'aws-cdk-lib/core';
import type { IEksCluster } from '../eks-cluster-interface';

/** The properties that `KubernetesManifest` and `HelmChart` share. */
export interface ContentProps {
  /** The cluster, which has to be in the same account and region. */
  readonly cluster: IEksCluster;

  /**
   * Takes over Kubernetes objects or a Helm release that already exist and that something else created. Without this,
   * the deploy fails if they exist. What is adopted is never deleted.
   *
   * @default false
   */
  readonly adopt?: boolean;

  /**
   * Waits until what was applied is ready, and fails the deploy if it is not.
   *
   * @default false
   */
  readonly waitUntilReady?: boolean;

  /**
   * How long applying or deleting may wait, up to 12 minutes.
   *
   * @default Duration.minutes(5)
   */
  readonly timeout?: Duration;

  /**
   * Any text. Changing it applies everything again, which restores what was edited or deleted in the cluster.
   *
   * @default - the content is applied only when it changes
   */
  readonly revision?: string;
}
