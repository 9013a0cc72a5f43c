import { CloudFormationClient, DeleteStackCommand } from '@aws-sdk/client-cloudformation';
import type { Aws } from '../aws/connection';
import { failureCause } from '../aws/stack-failures';
import { type DeployedStack, describeStack, importersOf } from '../aws/stacks';
import type { Cluster } from '../cluster/cluster';
import { refuseIfBusy } from '../deploy/stack-states';
import { mapBounded, poll, READ_CONCURRENCY } from '../framework/concurrency';
import { CliError, refusal } from '../framework/errors';

/** Refuses stacks that CloudFormation would not delete, before anything is drained or removed for their sake. */
export async function checkDeletable(aws: Aws, stacks: DeployedStack[]): Promise<void> {
  const names = stacks.map(({ stackName }) => stackName);
  await mapBounded(stacks, READ_CONCURRENCY, async (stack) => {
    if (stack.status !== 'DELETE_IN_PROGRESS') refuseIfBusy(stack);
    // A listing of stacks can leave the protection out.
    if (!stack.parentId && (await describeStack(aws, stack.stackId))?.terminationProtection) {
      throw refusal(`stack ${stack.stackName} has termination protection; turn that off first`);
    }
    for (const name of stack.exportNames) {
      const users = (await importersOf(aws, name)).filter((importer) => !names.includes(importer));
      if (users.length > 0) {
        throw refusal(`${users.join(', ')} still imports ${name}; remove that use and deploy it first`);
      }
    }
  });
}

/** Deletes a stack and waits. One that is gone, or already going, is no error. */
export async function deleteStack({ aws, session }: Cluster, { stackId, stackName }: DeployedStack): Promise<void> {
  const before = await describeStack(aws, stackId);
  if (!before) return;
  session.progress(`Deleting stack ${stackName}...`);
  await aws.client(CloudFormationClient).send(new DeleteStackCommand({ StackName: stackId }));
  const ended = await session.inAws(`the deletion of stack ${stackName}`, () =>
    poll(async () => {
      const stack = await describeStack(aws, stackId);
      return stack?.status === 'DELETE_IN_PROGRESS' ? undefined : { stack };
    }),
  );
  if (!ended?.stack) return;
  const cause = await failureCause(aws, ended.stack);
  throw new CliError(
    `stack ${stackName} is ${ended.stack.status}\n  Cause: ${cause}\n  Fix that and run the command again; it goes on from here.`,
  );
}
