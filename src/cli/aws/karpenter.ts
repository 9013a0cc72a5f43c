import {
  DeleteLaunchTemplateCommand,
  EC2Client,
  paginateDescribeLaunchTemplates,
  TerminateInstancesCommand,
} from '@aws-sdk/client-ec2';
import { unless } from '../../common/errors';
import { POOL_LABEL, poolTagFilters } from '../../contract/node-pools';
import { allPages, type Aws } from './connection';

/** EC2 takes 1,000 at most, and advises fewer. */
const INSTANCES_PER_CALL = 200;

export async function terminateInstances(aws: Aws, ids: string[]): Promise<void> {
  for (let start = 0; start < ids.length; start += INSTANCES_PER_CALL) {
    const InstanceIds = ids.slice(start, start + INSTANCES_PER_CALL);
    await aws.client(EC2Client).send(new TerminateInstancesCommand({ InstanceIds }));
  }
}

/** Deletes the launch templates that Karpenter made for the cluster's selected pools, and returns their names. */
export async function deletePoolTemplates(
  aws: Aws,
  cluster: string,
  selects: (pool: string) => boolean,
): Promise<string[]> {
  const client = aws.client(EC2Client);
  const Filters = poolTagFilters(cluster);
  const all = await allPages(paginateDescribeLaunchTemplates({ client }, { Filters }), (page) => page.LaunchTemplates);
  const own = all.filter(({ Tags = [] }) => Tags.some(({ Key, Value = '' }) => Key === POOL_LABEL && selects(Value)));
  for (const { LaunchTemplateId } of own) {
    await unless(
      'InvalidLaunchTemplateId.NotFound',
      client.send(new DeleteLaunchTemplateCommand({ LaunchTemplateId })),
    );
  }
  return own.map(({ LaunchTemplateName = '' }) => LaunchTemplateName);
}
