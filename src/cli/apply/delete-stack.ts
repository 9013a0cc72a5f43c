import { CloudFormationClient, DeleteStackCommand } from '@aws-sdk/client-cloudformation';
import { CONTROLLER_GUARD_TYPE } from '../../contract/controllers';
import { WorkloadType } from '../../contract/workloads';
import { failureCause } from '../aws/stack-failures';
import { type DeployedStack, describeStack, stackResources } from '../aws/stacks';
import type { Cluster } from '../app/cluster';
import { poll } from '../framework/concurrency';
import { CliError, toCliError } from '../framework/errors';
import { section } from '../framework/text';
import type { BlockingInterfaces } from './blocking-interfaces';

const MAX_ATTEMPTS = 3;
/** The resources that only act in Kubernetes, or only look. */
const IN_KUBERNETES: string[] = [...Object.values(WorkloadType), CONTROLLER_GUARD_TYPE];

/**
 * Deletes a stack and waits, with another try after interfaces were in the way. One that is gone or going is no error.
 * An `expendable` one gives up on what it cannot delete in Kubernetes.
 */
export async function deleteStack(
  cluster: Cluster,
  stack: DeployedStack,
  interfaces: BlockingInterfaces,
  expendable = false,
): Promise<void> {
  const { aws, session } = cluster;
  if (!(await describeStack(aws, stack.stackId))) return;
  const skipped: string[] = [];
  let retain: string[] = [];
  for (let attempt = 1; ; attempt++) {
    session.board.show(stack.stackName, attempt > 1 ? 'deleting again' : 'deleting');
    const removedBefore = interfaces.removed.length;
    const failed = await interfaces.clearDuring([stack], () => tryToDelete(cluster, stack, retain));
    if (!failed) return session.board.end(stack.stackName, 'deleted');
    retain = expendable ? (await stuckInKubernetes(cluster, failed)).filter((id) => !skipped.includes(id)) : [];
    if (retain.length > 0) {
      skipped.push(...retain);
      session.warn(
        `stack ${stack.stackName} goes without ${retain.join(', ')}, and later steps remove what that leaves. Cause: ${await failureCause(aws, failed)}`,
      );
      continue;
    }
    const left = await interfaces
      .clear([stack])
      .catch((error) => [`unknown, because of this error: ${toCliError(error).message}`]);
    if (left.length === 0 && interfaces.removed.length > removedBefore && attempt < MAX_ATTEMPTS) continue;
    session.board.end(stack.stackName, 'failed');
    const lines = [
      `Cause: ${await failureCause(aws, failed)}`,
      ...section('Network interfaces that are still in its security groups:', left),
      'Fix that and run the command again. It skips what is already deleted.',
    ];
    throw new CliError(section(`stack ${stack.stackName} is ${failed.status}`, lines).join('\n'));
  }
}

/** The logical ids of those that a deletion has failed on. */
async function stuckInKubernetes({ aws }: Cluster, stack: DeployedStack): Promise<string[]> {
  if (stack.status !== 'DELETE_FAILED') return [];
  return (await stackResources(aws, stack))
    .filter(
      ({ ResourceStatus, ResourceType = '' }) =>
        ResourceStatus === 'DELETE_FAILED' && IN_KUBERNETES.includes(ResourceType),
    )
    .flatMap(({ LogicalResourceId }) => LogicalResourceId ?? []);
}

export async function startDeleting(
  { aws }: Cluster,
  { stackId }: DeployedStack,
  retain: string[] = [],
): Promise<void> {
  const RetainResources = retain.length > 0 ? retain : undefined;
  await aws.client(CloudFormationClient).send(new DeleteStackCommand({ StackName: stackId, RetainResources }));
}

/** Resolves to the stack if it is still there. */
async function tryToDelete(
  cluster: Cluster,
  deployed: DeployedStack,
  retain: string[],
): Promise<DeployedStack | undefined> {
  const { aws, session } = cluster;
  const { stackId, stackName } = deployed;
  await startDeleting(cluster, deployed, retain);
  const ended = await session.inAws(`the deletion of stack ${stackName}`, () =>
    poll(async () => {
      const stack = await describeStack(aws, stackId);
      return stack?.status === 'DELETE_IN_PROGRESS' ? undefined : { stack };
    }),
  );
  return ended?.stack;
}
