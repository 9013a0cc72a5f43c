import { unless } from '../../common/errors';
import type { Tree } from '../../common/records';
import type { GuardProperties } from '../../contract/self-managed';
import type { Cluster } from '../app/cluster';
import { unlessDenied } from '../aws/optional';
import { readParameter } from '../aws/parameters';
import { resourcesOf, securityGroupsAmong } from '../aws/stack-contents';
import { failureCause } from '../aws/stack-failures';
import { describeStack, importersOf } from '../aws/stacks';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { etcdTrouble } from '../kinds/self-managed/etcd';
import { ROOT, stacksOf } from '../model/deployment';
import type { Evidence } from '../model/evidence';
import type { Intent } from '../model/intent';
import { partsIn, type PartUpdate, rollsIn, type Step, stepsOf, updatesIn } from '../model/plan';
import type { Snapshot } from '../model/snapshot';
import { guardIn } from '../plan/checks/guards';
import { removedIn } from '../plan/checks/removals';
import { changedOutputs, childParameters, deploysAnything } from '../plan/checks/stacks';
import { RETRIED } from '../plan/machines';
import { readGateEvidence } from './health';
import { readBorrowedRoles } from './node-roles';
import { readPlacement } from './placement';
import { readQuotaProblems } from './quotas';
import { readReadiness } from './readiness';

const ETCD_DENIED =
  "etcd's health cannot be checked in advance, only by its stack during the deploy; allow cloudwatch:GetMetricStatistics";

/** Reads what the checks of these steps need, and nothing for a check that no step calls for. */
export async function gatherEvidence(
  cluster: Cluster,
  snapshot: Snapshot,
  intent: Intent,
  steps: Step[],
): Promise<Evidence> {
  const { aws } = cluster;
  const updates = updatesIn(steps);
  const removed = removedIn(steps);
  const deploys = deploysAnything(snapshot, steps);
  const stacks = stacksOf(snapshot);
  const touched = [...partsIn(stepsOf(steps, 'deploy')), ...(intent.kind === 'deploy' ? intent.parts : []), ROOT];
  const failed = touched.filter((id) => stacks.get(id)?.status.endsWith('_FAILED'));
  const exportNames = [
    ...updates.flatMap(({ part }) => changedOutputs(snapshot, part.id).flatMap(({ exportName }) => exportName ?? [])),
    ...removed.flatMap(({ exports }) => Object.keys(exports)),
  ];
  // A listing of stacks can leave the protection out.
  const topLevel = removed.filter(({ parentId }) => !parentId);
  const described = await mapBounded(topLevel, READ_CONCURRENCY, ({ stackId }) => describeStack(aws, stackId));
  const detached = partsIn(stepsOf(steps, 'remove').filter(({ detach }) => detach)).flatMap(
    (id) => snapshot.parts.get(id) ?? [],
  );
  const paths = deploys ? childParameters(snapshot, steps).map(({ path }) => path) : [];
  // The member that a paused update is about to replace again is down, and that is no reason to refuse it.
  const rollsEtcd = rollsIn(updates.filter(({ part }) => part.role === 'etcd')).some(
    ({ reason }) => reason !== RETRIED,
  );
  return {
    now: new Date(),
    bootstrapped: !deploys || (await isBootstrapped(cluster)),
    causes: await readEach(failed, (id) => failureCause(aws, stacks.get(id)!)),
    importers: await readEach(exportNames, (name) => importersOf(aws, name)),
    protectedStacks: described.flatMap((stack) => (stack?.terminationProtection ? [stack.stackName] : [])),
    securityGroups: securityGroupsAmong(await resourcesOf(aws, removed), /^(?!DELETE_(COMPLETE|SKIPPED))/),
    childParameters: await readEach(paths, (path) => readParameter(aws, path)),
    borrowedRoles: await readBorrowedRoles(
      cluster,
      snapshot,
      detached.filter(({ nodeGroup }) => nodeGroup),
    ),
    accepted: await readAccepted(cluster, snapshot, updates),
    etcdTrouble: rollsEtcd ? await unlessDenied(cluster.session, ETCD_DENIED, etcdTrouble(cluster)) : undefined,
    quotas: await readQuotaProblems(cluster, snapshot, updates),
    placement: await readPlacement(cluster, snapshot, steps),
    gate: await readGateEvidence(cluster, intent, { groups: snapshot.groups, hasSteps: steps.length > 0 }),
    ...(await readReadiness(cluster, snapshot, intent, steps)),
  };
}

async function readEach<T>(keys: string[], read: (key: string) => Promise<T>): Promise<Map<string, T>> {
  return new Map(
    await mapBounded([...new Set(keys)], READ_CONCURRENCY, async (key) => [key, await read(key)] as const),
  );
}

async function isBootstrapped({ assembly, aws, manifest }: Cluster): Promise<boolean> {
  const parameter = assembly.stack(manifest.parts[0].artifactId).properties?.bootstrapStackVersionSsmParameter;
  if (!parameter) return true;
  const exists = readParameter(aws, parameter).then((version) => version !== undefined);
  // The CDK's deploy role may read what the user may not.
  return (await unless('AccessDeniedException', exists)) ?? true;
}

async function readAccepted(
  { aws, session }: Cluster,
  { templates }: Snapshot,
  updates: PartUpdate[],
): Promise<Map<string, Tree>> {
  const accepted = new Map<string, Tree>();
  for (const { part } of updates.filter(({ action }) => action !== 'create')) {
    const { Parameter: path } = (guardIn(templates.get(part.id)!.declared)?.Properties ?? {}) as Partial<
      GuardProperties<Tree>
    >;
    const denied = `cannot tell in advance whether ${part.id} will refuse this change; allow ssm:GetParameter on ${path}`;
    const recorded = path && (await unlessDenied(session, denied, readParameter(aws, path)));
    if (recorded) accepted.set(part.id, JSON.parse(recorded));
  }
  return accepted;
}
