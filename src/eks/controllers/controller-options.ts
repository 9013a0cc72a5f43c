import type { Duration } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import type { RoleOptions } from '../../roles/role-options';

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

/** What a device plugin takes. */
export interface DevicePluginOptions extends ControllerChartOptions {
  /**
   * Takes over a Helm release of the same name, or its objects, that something else installed in `kube-system`.
   * What is adopted is never uninstalled.
   *
   * @default false - the deploy fails, and names what it found
   */
  readonly adopt?: boolean;

  /**
   * Says that the cluster has no route to the internet. Synthesis then warns of a missing mirror.
   *
   * @default - true if the VPC has only isolated subnets, as with `network.internetAccess: false`
   */
  readonly isolatedVpc?: boolean;
}

/** What the load balancer controller and Cluster Autoscaler both take. */
export interface AwsControllerOptions extends ControllerChartOptions {
  /**
   * How many copies of the controller run. One works, and the others stand by.
   *
   * @default - 2 of the load balancer controller, and 1 of Cluster Autoscaler
   */
  readonly replicas?: number;

  /**
   * Gives the controller its role through IAM roles for service accounts (IRSA), which it needs on Fargate.
   *
   * @default false - it uses EKS Pod Identity
   */
  readonly irsa?: boolean;

  /**
   * Settings of the controller's role.
   *
   * @default - only what the controller needs
   */
  readonly roleOptions?: RoleOptions;

  /**
   * Takes over a Helm release of the same name, or its objects, that something else installed in `kube-system`.
   * What is adopted is never uninstalled.
   *
   * @default false - the deploy fails, and names what it found
   */
  readonly adopt?: boolean;

  /**
   * Says that the cluster has no route to the internet. Synthesis then checks the VPC endpoints and the mirrors, and the
   * load balancer controller leaves Shield and WAF alone.
   *
   * @default - true if the VPC has only isolated subnets, as with `network.internetAccess: false`
   */
  readonly isolatedVpc?: boolean;
}

/** What `addLoadBalancerController()` takes. */
export interface LoadBalancerControllerOptions extends AwsControllerOptions {
  /**
   * Workloads from `addWorkload()` that the controller needs, such as one with cert-manager. They deploy before it.
   *
   * @default - every workload of yours deploys after the controller, and is deleted before it
   */
  readonly prerequisites?: Construct[];
}

/** What `addClusterAutoscaler()` takes. */
export interface ClusterAutoscalerOptions extends AwsControllerOptions {
  /**
   * The tag of the autoscaler's image, such as `v1.35.2`. Its minor should be that of the cluster.
   *
   * @default - one that is fixed for each minor, and follows `dataPlaneVersion`
   */
  readonly imageTag?: string;
}
