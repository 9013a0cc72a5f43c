import { unless } from '../../common/errors';
import { parameterPrefix } from '../../contract/requests';
import { deleteParameter, readParameter, writeParameter } from '../common/parameters';
import { readStack } from '../common/stacks';

/**
 * Where groups share the control plane's rollback, a roll that failed would take a version rise back with it. The guard
 * notes the update that makes the rise, and the lookups hold their releases until that update has ended.
 */
const notePath = (clusterName: string): string => `${parameterPrefix(clusterName)}/rise`;

export async function noteRise(clusterName: string, stackId: string, operation: string): Promise<void> {
  await writeParameter(notePath(clusterName), `${stackId} ${operation}`);
}

export async function riseIsPending(clusterName: string): Promise<boolean> {
  const [stackId, operation] = (await readParameter(notePath(clusterName)))?.split(' ') ?? [];
  if (!stackId) return false;
  // A nested stack stays in progress, waiting to clean up, until its root has updated every child.
  const stack = await unless('ValidationError', readStack(stackId));
  return stack?.operation !== undefined && stack.operation === operation;
}

export function forgetRise(clusterName: string): Promise<void> {
  return deleteParameter(notePath(clusterName));
}
