import type { IRole } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';

/** A controller that calls AWS, from `addLoadBalancerController()` or `addClusterAutoscaler()`. */
export abstract class AwsController extends Construct {
  /** The version of the controller, with no `v`. For Cluster Autoscaler that is its image's, and not its chart's. */
  public abstract readonly version: string;

  /** The controller's role. */
  public abstract readonly role: IRole;
}

/** A device plugin, from `addNvidiaDevicePlugin()` or `addNeuronDevicePlugin()`. */
export abstract class DevicePlugin extends Construct {
  /** The version of the plugin's chart. */
  public abstract readonly version: string;
}
