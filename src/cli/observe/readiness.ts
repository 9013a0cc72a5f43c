import { EC2Client, paginateDescribeSubnets } from '@aws-sdk/client-ec2';
import { DescribeUpdateCommand, EKSClient, paginateListInsights, paginateListUpdates } from '@aws-sdk/client-eks';
import { minorDistance } from '../../contract/versions';
import { allPages, type Aws } from '../aws/connection';
import type { Cluster } from '../app/cluster';
import { unlessDenied } from '../aws/optional';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import type { Readiness } from '../model/evidence';
import { type Intent, isRollback, isUpgrade } from '../model/intent';
import type { Step } from '../model/plan';
import { nodesOf } from '../model/pools';
import type { Snapshot } from '../model/snapshot';
import { distance, rollingGroups, rollingPools } from '../plan/checks/situation';
import { readBudgets } from './budgets';
import { readKubelets } from './pools';

/** A role that deploys need not be allowed these reads. One that upgrades has to be. */
export async function readReadiness(
  cluster: Cluster,
  state: Snapshot,
  intent: Intent,
  steps: Step[],
): Promise<Readiness> {
  const { aws, session } = cluster;
  const { manifest, controlPlane } = state;
  const { skipChecks = [] } = intent;
  const forCheck = async <T>(check: string, action: string, read: () => Promise<T>): Promise<T | undefined> =>
    isUpgrade(intent) ? read() : unlessDenied(session, `the check of ${check} is left out; allow ${action}`, read());
  const rollback = isRollback(intent);
  const moves = manifest.kind === 'eks' && distance({ state, steps }) !== 0;
  const groups = rollingGroups({ state, steps });
  const subnetIds = [...(moves ? [controlPlane!] : []), ...groups].flatMap((owner) => owner.subnetIds);
  const occupied = groups.filter(({ desiredSize }) => desiredSize > 0 && !skipChecks.includes('budgets'));
  return {
    insights:
      moves && !skipChecks.includes('insights')
        ? await forCheck('insights', 'eks:ListInsights', () =>
            readInsights(aws, manifest.name, manifest.version, rollback),
          )
        : [],
    freeAddresses: await forCheck('subnets', 'ec2:DescribeSubnets', () =>
      readFreeAddresses(aws, [...new Set(subnetIds)]),
    ),
    budgets: await readBudgets(
      cluster,
      occupied.map(({ name }) => name),
      skipChecks.includes('budgets') ? [] : rollingPools({ state, steps }).map(({ name }) => name),
    ),
    kubelets: moves && state.pools?.some((pool) => nodesOf(pool).length > 0) ? await readKubelets(cluster) : undefined,
    upgradedAt: moves && rollback ? await readUpgradeTime(aws, manifest.name, controlPlane?.version) : undefined,
  };
}

async function readInsights(
  aws: Aws,
  clusterName: string,
  target: string,
  rollback: boolean,
): Promise<Readiness['insights']> {
  const categories = [rollback ? 'ROLLBACK_READINESS' : 'UPGRADE_READINESS'] as const;
  const pages = paginateListInsights(
    { client: aws.client(EKSClient) },
    { clusterName, filter: { categories: [...categories] } },
  );
  // EKS also reports APIs that go away in later minors, which are no obstacle to this one.
  const isLater = (version?: string): boolean => !rollback && minorDistance(version ?? target, target) > 0;
  return (await allPages(pages, (page) => page.insights))
    .filter(({ kubernetesVersion }) => !isLater(kubernetesVersion))
    .map(({ name = '', insightStatus }) => ({
      name,
      status: insightStatus?.status ?? 'UNKNOWN',
      reason: insightStatus?.reason,
    }));
}

async function readFreeAddresses(aws: Aws, subnetIds: string[]): Promise<Map<string, number>> {
  if (subnetIds.length === 0) return new Map();
  // Asking by id would fail the whole call over one deleted subnet. A filter leaves that one out.
  const Filters = [{ Name: 'subnet-id', Values: subnetIds }];
  const pages = paginateDescribeSubnets({ client: aws.client(EC2Client) }, { Filters });
  const subnets = await allPages(pages, (page) => page.Subnets);
  return new Map(subnets.map(({ SubnetId = '', AvailableIpAddressCount = 0 }) => [SubnetId, AvailableIpAddressCount]));
}

async function readUpgradeTime(aws: Aws, name: string, version: string | undefined): Promise<Date | undefined> {
  const eks = aws.client(EKSClient);
  const ids = await allPages(paginateListUpdates({ client: eks }, { name }), (page) => page.updateIds);
  const described = await mapBounded(ids, READ_CONCURRENCY, (updateId) =>
    eks.send(new DescribeUpdateCommand({ name, updateId })),
  );
  const [last] = described
    .flatMap(({ update }) => update ?? [])
    .filter(({ type, status }) => status === 'Successful' && (type === 'VersionUpdate' || type === 'VersionRollback'))
    .sort((a, b) => Number(b.createdAt) - Number(a.createdAt));
  const reachedIt = last?.params?.some(({ type, value }) => type === 'Version' && value === version);
  return last?.type === 'VersionUpdate' && reachedIt ? last.createdAt : undefined;
}
