import { CONTROLLERS, type ControllerName, ControllerOutput } from '../../contract/controllers';
import type { Architecture } from '../../contract/node-pools';
import type { DeployedPart } from './deployment';

/** A Karpenter node pool, by the instances that it has. EC2 knows those even when Kubernetes is out of reach. */
export interface LivePool {
  readonly name: string;
  /** The id of the part that holds it. Absent for a pool that something else made. */
  readonly part?: string;
  readonly instances: PoolInstance[];
}

export interface PoolInstance {
  readonly instanceId: string;
  readonly instanceType: string;
  readonly architecture: Architecture;
  readonly imageId: string;
  /** EC2's word, such as `running` or `shutting-down`. */
  readonly state: string;
}

export function poolInPart({ pools }: { readonly pools?: LivePool[] }, partId: string): LivePool | undefined {
  return pools?.find(({ part }) => part === partId);
}

/** The controller that a deployed workload holds, if it is one of the library's. */
export function controllerIn({ role, outputs }: DeployedPart): ControllerName | undefined {
  return role === 'workload' ? CONTROLLERS.find((name) => name === outputs[ControllerOutput.NAME]) : undefined;
}
