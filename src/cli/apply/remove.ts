import { nameOf } from '../aws/ownership';
import { describeStack } from '../aws/stacks';
import { findLeftovers } from '../aws/vpc-resources';
import { DEFAULT_CONCURRENCY, mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { refusal } from '../framework/errors';
import { counted, section } from '../framework/text';
import { readGroup } from '../kinds/groups';
import { ROOT } from '../model/deployment';
import type { RemoveStep, SweepStep } from '../model/plan';
import { checkRemovedContents } from './contents';
import { deleteStack } from './delete-stack';
import { deploying } from './deploy';
import { expectPoolsGone, expectPoolsStillEmpty } from './drain-pools';
import type { Run } from './run';

/** A stack that someone has deployed since the preview may be wanted again. */
export async function expectUntouched({ cluster }: Run, { stacks }: RemoveStep): Promise<void> {
  await mapBounded(stacks, READ_CONCURRENCY, async ({ stackId, stackName, updatedAt }) => {
    const now = await describeStack(cluster.aws, stackId);
    if (now && now.updatedAt !== updatedAt && !now.status.startsWith('DELETE_')) {
      throw refusal(
        `something has updated stack ${stackName} since the preview, so it was not deleted; run the command again`,
      );
    }
  });
}

/** A group that had no nodes got no drain, and an autoscaler may have raised it since. */
async function expectStillEmpty(run: Run, step: RemoveStep): Promise<void> {
  const { cluster, snapshot, intent } = run;
  if ('draining' in intent && intent.draining.skipDrain) return;
  await expectPoolsStillEmpty(run, step);
  const empty = step.effects
    .filter(({ nodes }) => nodes === 0)
    .flatMap(({ part = '' }) => snapshot.parts.get(part) ?? [])
    .filter(({ nodeGroup }) => nodeGroup);
  await mapBounded(empty, READ_CONCURRENCY, async (part) => {
    const size = (await readGroup(cluster, part))?.desiredSize ?? 0;
    if (size === 0) return;
    throw refusal(
      `node group ${part.nodeGroup} has ${counted(size, 'node')} now and had none in the preview, so it was not deleted; run the command again, which drains it`,
    );
  });
}

export async function removeStep(run: Run, step: RemoveStep): Promise<void> {
  const { cluster, interfaces, layout } = run;
  const { stacks, detach, concurrency = DEFAULT_CONCURRENCY } = step;
  if (detach) {
    // An earlier step's update of a root touches its children too. The root's own revision guards those.
    const own = run.revisions.has(ROOT) ? stacks.filter(({ parentId }) => !parentId) : stacks;
    await expectUntouched(run, { ...step, stacks: own });
    await expectStillEmpty(run, step);
    await checkRemovedContents(run, step);
    await interfaces.clearDuring(stacks, () => layout.detach(deploying(run), stacks));
  }
  // A root's update succeeds even when a removed child could not be deleted, so this runs in both layouts.
  await mapBounded(stacks, concurrency, (stack) =>
    deleteStack(cluster, stack, interfaces, step.expendable?.includes(stack.stackId)),
  );
  if (detach) await expectPoolsGone(run, step);
}

export async function vacateStep({ cluster }: Run, { site }: SweepStep): Promise<void> {
  const { foreign } = await findLeftovers(cluster.aws, site);
  if (foreign.length === 0) return;
  const heading = `the cluster is gone, but its VPC ${site.vpcId} still holds resources that may belong to something else:`;
  throw refusal(
    `${section(heading, foreign.map(nameOf)).join('\n')}\nRemove these, and run the command again to delete the rest.`,
  );
}
