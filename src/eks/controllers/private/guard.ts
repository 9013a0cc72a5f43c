import { CfnPolicy } from 'aws-cdk-lib/aws-iam';
import type { CfnResource, Duration } from 'aws-cdk-lib/core';
import type { Construct, IConstruct } from 'constructs';
import { CONTROLLER_GUARD_TYPE, type ControllerName } from '../../../contract/controllers';
import { policyDocument } from '../../../contract/policy';
import { acknowledge } from '../../../private/findings';
import { shortHash } from '../../../private/names';
import type { EksClusterBase } from '../../eks-cluster-base';
import { timeoutSeconds } from '../../workload/private/content';

/** What is already going takes no longer. What is not going would only delay the error. */
const MAX_WAIT_SECONDS = 300;

export interface GuardProps {
  readonly controller: ControllerName;
  /** Set in a pool's stack. */
  readonly nodePool?: string;
  /** That of the chart or the manifest beside it. */
  readonly timeout?: Duration;
  /** What stays in place until the guard has let the deletion go on. */
  readonly protects: IConstruct[];
}

/** Fails the deletion of its stack while something remains that only the controller can remove. */
export function addGuard(scope: Construct, cluster: EksClusterBase, props: GuardProps): CfnResource {
  const { controller, nodePool } = props;
  const { support } = cluster._workloads;
  const seconds = Math.min(timeoutSeconds(scope, props.timeout), MAX_WAIT_SECONDS);
  const guard = support.request(scope, 'Guard', CONTROLLER_GUARD_TYPE, seconds, {
    Controller: controller,
    NodePool: nodePool,
  });
  guard.node.addDependency(...props.protects);
  // Karpenter's stack outlives its pools', so one grant there serves their guards too.
  if (controller === 'karpenter' && nodePool === undefined) {
    const grant = new CfnPolicy(scope, 'GuardPolicy', {
      policyName: `Karpenter${shortHash(scope.node.path)}`,
      roles: [support.roleName],
      policyDocument: policyDocument({ Action: 'ec2:DescribeInstances', Resource: '*' }),
    });
    acknowledge(grant, { 'AwsSolutions-IAM5[Resource::*]': 'DescribeInstances takes no resource.' });
    guard.addResourceDependency(grant);
  }
  return guard;
}
