import { CloudFormationClient } from '@aws-sdk/client-cloudformation';
import type { WorkloadRequest } from '../../contract/workloads';
import { IN_VPC_CLIENT_CONFIG } from '../common/aws';
import { despiteNewPolicies, type Provider, type ResourceEvent } from '../common/custom-resource';
import { readStack, type StackState } from '../common/stacks';
import { connect, connectUnlessGone } from './connect';
import { concerning, type Leaver } from './objects';
import { claimId, isClaimId } from './ownership';
import { Deadline } from './waiting';

const cloudFormation = new CloudFormationClient(IN_VPC_CLIENT_CONFIG);

export interface Claimed {
  /** One key for each thing that is claimed. */
  readonly keys: string[];
  /** Names them in a message. */
  readonly subject: string;
  /** Ends the claim. */
  release(leaver: Leaver): Promise<void>;
}

/** The provider of a claim. `contract/workloads.ts` says what a claim is for. */
export function claimProvider<Request extends WorkloadRequest>(
  read: (request: Request) => Promise<Claimed>,
): Provider<Request> {
  return {
    removalCanFail: true,

    async resolve(event) {
      const { keys, subject } = await read(event.ResourceProperties);
      const physicalId = claimId(event, keys);
      // A claim that is never made needs no deleting, which would fail in the same way and wedge the rollback.
      if (physicalId !== event.PhysicalResourceId) {
        await unlessRollingBack(event, concerning('apply', subject, connect(event.ResourceProperties.ClusterName)));
      }
      return { physicalId };
    },

    async remove({ PhysicalResourceId: claim = '', ResourceProperties: request, StackId }) {
      if (!isClaimId(claim)) return;
      const deadline = new Deadline(request);
      const { subject, release } = await read(request);
      const client = await concerning('delete', subject, connectUnlessGone(request.ClusterName));
      if (client) await release({ client, claim, deadline, mayBeRollback: () => mayBeRollback(StackId) });
    },
  };
}

/** In doubt, the answer is the one that deletes less. */
async function mayBeRollback(stackId: string): Promise<boolean> {
  return (await isRollback(stackId)) ?? true;
}

/** A new nested stack is simply deleted when its root rolls back. Undefined if a stack cannot be read. */
export async function isRollback(stackId: string): Promise<boolean | undefined> {
  const stack = await stackState(stackId);
  if (!stack || stack.rollingBack) return stack?.rollingBack;
  return stack.rootId !== undefined && isRollback(stack.rootId);
}

/** Undefined if it cannot be read. */
function stackState(stackId: string): Promise<StackState | undefined> {
  return despiteNewPolicies(() => readStack(stackId, cloudFormation)).catch((error: Error) => {
    console.warn(error.message);
    return undefined;
  });
}

/**
 * Logs a failure during a rollback, and goes on. What failed the update often fails its reverse too, and the stack
 * would then take no deploy at all. `kube-stacks status` finds what was not put back.
 */
export async function unlessRollingBack<T>(event: ResourceEvent<unknown>, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (event.RequestType !== 'Update') throw error;
    if (!(await stackState(event.StackId))?.rollingBack) throw error;
    console.warn(`Left as it is in a rollback: ${(error as Error).message}`);
    return undefined;
  }
}
