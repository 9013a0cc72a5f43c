import type { CfnAutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import type { Construct } from 'constructs';
import { checkInteger } from '../../private/checks';
import type { NodeGroupSpec } from './spec';

export const DRAIN_HOOK = 'kube-stacks-drain';

/** Holds a terminating node while it drains. If the node never answers, it goes anyway. */
export function drainHook(timeoutSeconds: number): CfnAutoScalingGroup.LifecycleHookSpecificationProperty {
  return {
    lifecycleHookName: DRAIN_HOOK,
    lifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING',
    heartbeatTimeout: timeoutSeconds,
    defaultResult: 'CONTINUE',
  };
}

/** How long a terminating node may take to drain. */
export function drainSeconds(scope: Construct, spec: NodeGroupSpec): number {
  const seconds = spec.options.autoScaling?.drainTimeout?.toSeconds() ?? 900;
  checkInteger(scope, 'autoScaling.drainTimeout in seconds', seconds, 30, 7000);
  return seconds;
}
