import type { CfnAutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import type { NodeSettings } from '../../contract/host-settings';
import { DRAIN_HOOK, drainHook } from '../../node-group/private/drain-hook';

export interface Drain {
  readonly settings: NodeSettings['drain'];
  readonly hooks: CfnAutoScalingGroup.LifecycleHookSpecificationProperty[];
}

/** The hook outlasts the drain, so that the node ends the wait itself. */
export function drainWithin(timeoutSeconds: number): Drain {
  return { settings: { hookName: DRAIN_HOOK, timeoutSeconds }, hooks: [drainHook(timeoutSeconds + 60)] };
}
