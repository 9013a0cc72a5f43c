/** What a CloudFormation stack's status says about it. */
interface HasStatus {
  readonly status: string;
}

/** Whether the stack's resources exist. One whose creation failed, or never began, has a name and nothing else. */
export function isCreated(stack: HasStatus | undefined): boolean {
  return stack !== undefined && !/^(REVIEW_|ROLLBACK_|CREATE_FAILED)/.test(stack.status);
}

/** A change set that was never run leaves a stack in review, with nothing in it. */
export function isInReview({ status }: HasStatus): boolean {
  return status === 'REVIEW_IN_PROGRESS';
}

export function isBusy(stack: HasStatus): boolean {
  return stack.status.endsWith('_IN_PROGRESS') && !isInReview(stack);
}

/** It failed with rollback off. */
export function isPaused(stack: HasStatus | undefined): boolean {
  return stack?.status === 'UPDATE_FAILED' || stack?.status === 'CREATE_FAILED';
}

/** The stack may well have rolled back since. */
export function lastOperationFailed({ status }: HasStatus): boolean {
  return /FAILED|ROLLBACK/.test(status);
}

/** It is in no working state, and will stay so until someone acts. */
export function needsRepair({ status }: HasStatus): boolean {
  return status.endsWith('_FAILED') || status === 'ROLLBACK_COMPLETE';
}
