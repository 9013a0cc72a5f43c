import {
  AutoScalingClient,
  TerminateInstanceInAutoScalingGroupCommand,
  UpdateAutoScalingGroupCommand,
} from '@aws-sdk/client-auto-scaling';
import { EKSClient, UpdateNodegroupConfigCommand } from '@aws-sdk/client-eks';
import type { Cluster } from '../app/cluster';
import { CliError, refusal } from '../framework/errors';
import { describeStack } from '../aws/stacks';
import { readGroup } from '../kinds/groups';
import { machinesOf } from '../kinds/members';
import type { SizeStep } from '../model/plan';
import type { LiveGroup, Machine } from '../model/snapshot';
import { awaitUpdate } from './eks-update';
import type { Run } from './run';

export async function terminateStep(run: Run, step: SizeStep): Promise<void> {
  const { size } = step;
  const live = await reread(run, step);
  // A cluster file's new lower bound is not deployed yet.
  if (size < live.minSize) await resize(run.cluster, live, { minSize: size });
  await terminate(run.cluster, run.emptied.splice(0), live.desiredSize - size);
}

export async function resizeStep(run: Run, step: SizeStep): Promise<void> {
  const { cluster } = run;
  const { size, effects } = step;
  const live = await reread(run, step);
  if (live.desiredSize === size) return;
  const agreed = effects.some(({ kind }) => kind === 'shrink');
  if (size < live.desiredSize && !agreed && (await machinesOf(cluster, live)).length > size) {
    throw refusal(
      `${live.name} has grown to ${live.desiredSize} nodes since the preview, and ${size} would terminate some without a drain; run the command again`,
    );
  }
  await resize(cluster, live, { desiredSize: size });
  const { desiredSize } = await reread(run, step);
  if (desiredSize !== size) {
    throw new CliError(`the size of ${live.name} was set to ${size}, and something has changed it to ${desiredSize}`);
  }
}

/** An earlier step may have replaced the group, so its name comes from the stack again. */
async function reread({ cluster, snapshot }: Run, { group, parts: [id] }: SizeStep): Promise<LiveGroup> {
  const part = snapshot.parts.get(id)!;
  const live = await readGroup(cluster, { ...part, ...(await describeStack(cluster.aws, part.stackId)) });
  if (!live) throw refusal(`node group ${group.name} has gone since the preview`);
  return live;
}

/** Sets the live sizes through the service that owns the group. */
export async function resize(
  cluster: Cluster,
  live: LiveGroup,
  sizes: { minSize?: number; maxSize?: number; desiredSize?: number },
): Promise<void> {
  const { aws, manifest } = cluster;
  if (live.type === 'auto-scaling') {
    const input = {
      AutoScalingGroupName: live.physicalName,
      MinSize: sizes.minSize,
      MaxSize: sizes.maxSize,
      DesiredCapacity: sizes.desiredSize,
    };
    await aws.client(AutoScalingClient).send(new UpdateAutoScalingGroupCommand(input));
    return;
  }
  const eks = aws.client(EKSClient);
  const nodegroupName = live.physicalName;
  const started = await eks.send(
    new UpdateNodegroupConfigCommand({ clusterName: manifest.name, nodegroupName, scalingConfig: sizes }),
  );
  await awaitUpdate(cluster, started.update, { nodegroupName }, `resize ${nodegroupName}`);
}

/** Lowering the size would let Auto Scaling choose, and it might not choose the drained instances. */
async function terminate({ aws }: Cluster, machines: Machine[], lowerSizeBy: number): Promise<void> {
  for (const [index, { instanceId }] of machines.entries()) {
    // A group can run more instances than its size, as while it rebalances.
    const input = { InstanceId: instanceId, ShouldDecrementDesiredCapacity: machines.length - index <= lowerSizeBy };
    await aws.client(AutoScalingClient).send(new TerminateInstanceInAutoScalingGroupCommand(input));
  }
}
