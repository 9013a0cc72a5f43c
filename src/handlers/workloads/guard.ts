import type { ControllerName } from '../../contract/controllers';
import type { WorkloadRequest } from '../../contract/workloads';
import type { Provider } from '../common/custom-resource';
import { isRollback } from './claims';
import { connectUnlessGone } from './connect';
import { remainingInstances, remainingLoadBalancers } from './remains';
import { Deadline } from './waiting';

export interface GuardRequest extends WorkloadRequest {
  readonly Controller: ControllerName;
  /** Set in a pool's stack. */
  readonly NodePool?: string;
}

/** Each look lists instances, or every Service. */
const POLL_MS = 5000;

/** Fails the deletion of its stack while something remains that only the controller can remove. */
export const controllerGuard: Provider<GuardRequest> = {
  removalCanFail: true,

  async resolve() {
    return {};
  },

  async remove({ ResourceProperties: request, StackId, LogicalResourceId }) {
    const deadline = new Deadline(request);
    // What a failed create finds was there before it. What it made itself, its manifest waits for.
    if (await isRollback(StackId)) return;
    const look = await lookerFor(request);
    await deadline.until(async () => {
      const remains = await look();
      return (
        remains &&
        `${remains}. Then delete this stack again. To leave them instead, run 'aws cloudformation delete-stack --stack-name ${StackId.split('/')[1]} --retain-resources ${LogicalResourceId}'`
      );
    }, POLL_MS);
  },
};

async function lookerFor(request: GuardRequest): Promise<() => Promise<string | undefined>> {
  const { Controller, ClusterName, NodePool } = request;
  if (Controller === 'karpenter') return () => remainingInstances(ClusterName, NodePool);
  const client = await connectUnlessGone(ClusterName);
  return async () => client && remainingLoadBalancers(client);
}
