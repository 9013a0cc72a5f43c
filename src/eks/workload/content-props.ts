import type { Duration } from 'aws-cdk-lib/core';
import type { IEksCluster } from '../eks-cluster-interface';

/** What manifests and charts both take. */
export interface ContentProps {
  /** The cluster, which has to be in the same account and region. */
  readonly cluster: IEksCluster;

  /**
   * Takes over what exists already and belongs to something else. What is adopted is never deleted.
   *
   * @default - the deploy fails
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
   * Any new value applies everything again, which puts back what was edited or deleted in the cluster.
   *
   * @default - it is applied only when it changes
   */
  readonly revision?: string;
}
