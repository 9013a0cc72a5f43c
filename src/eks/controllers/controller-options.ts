import type { Duration } from 'aws-cdk-lib/core';

/** What every controller takes. */
export interface ControllerChartOptions {
  /**
   * The exact version of the controller's chart.
   *
   * @default - one that is fixed for each Kubernetes minor, so upgrading this library does not change it
   */
  readonly chartVersion?: string;

  /**
   * A mirror of the chart's repository (`https://` or `oci://`), without the chart's name.
   *
   * @default - the repository of the controller's makers
   */
  readonly chartRepository?: string;

  /**
   * A mirror of the controller's image, without a tag, such as `111111111111.dkr.ecr.eu-west-1.amazonaws.com/karpenter`.
   *
   * @default - the image that the chart names
   */
  readonly imageRepository?: string;

  /**
   * Values for the chart. They are merged over those that the library sets, and may hold tokens.
   *
   * @default - none
   */
  readonly values?: Record<string, unknown>;

  /**
   * How long installing or removing the controller may wait, up to 12 minutes.
   *
   * @default Duration.minutes(5)
   */
  readonly timeout?: Duration;

  /**
   * Any new value installs the chart again, which puts back what was edited or deleted in the cluster.
   *
   * @default - it is installed only when it changes
   */
  readonly revision?: string;
}
