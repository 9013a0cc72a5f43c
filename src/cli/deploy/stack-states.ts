import type { PartManifest } from '../../contract/manifest';
import type { Cluster } from '../cluster/cluster';
import type { Deployment } from '../cluster/deployment';
import { describeFailure } from '../cluster/failures';
import type { DeployedStack } from '../cluster/stacks';
import { refusal } from '../framework/errors';

/** Refuses targets whose stack cannot take an update now. */
export async function checkStates({ aws }: Cluster, { root, parts }: Deployment, targets: PartManifest[]): Promise<void> {
  const pausedElsewhere = [...parts.values()].some(
    (part) => isPaused(part) && !targets.some(({ id }) => id === part.id),
  );
  for (const target of targets) {
    const stack = root ?? parts.get(target.id);
    if (!stack) continue;
    refuseIfBusy(stack);
    // A paused stack takes another try only with rollback off, and a root would retry every part that failed.
    const retriable = root
      ? !pausedElsewhere && targets.some(({ rollbackOnFailure }) => !rollbackOnFailure)
      : !target.rollbackOnFailure;
    if (stack.status.endsWith('_FAILED') && !(isPaused(stack) && retriable)) {
      throw refusal(await describeFailure(aws, stack, target.stackId));
    }
  }
}

export function isPaused(stack: DeployedStack | undefined): boolean {
  return stack?.status === 'UPDATE_FAILED' || stack?.status === 'CREATE_FAILED';
}

export function refuseIfBusy({ stackName, status }: DeployedStack): void {
  if (status.endsWith('_IN_PROGRESS') && status !== 'REVIEW_IN_PROGRESS') {
    throw refusal(`stack ${stackName} is ${status}; run the command again when that has ended`);
  }
}
