import { WorkloadSupportOutput } from '../../contract/workloads';
import type { Cluster } from '../app/cluster';
import { unlessDenied } from '../aws/optional';
import { isCreated } from '../aws/stack-status';
import { type DeployedStack, deployedTemplate, importersOf } from '../aws/stacks';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import {
  type Contents,
  declaredThings,
  type Held,
  heldIn,
  type Holding,
  stackOfHolder,
  workloadParts,
} from '../model/contents';
import { deployedRole, orphansOf, ROOT } from '../model/deployment';
import type { Scope, Snapshot } from '../model/snapshot';
import { readableParameters, sidesOf } from '../plan/contents/sides';
import { losesHelm } from '../plan/contents/support';
import { resolved } from '../plan/inputs';
import type { Template } from '../templates/template';
import { readDocuments } from './documents';
import { readLiveThings } from './live-things';
import { readNestedStacks } from './nested-templates';

/** Reads what the scope needs of manifests and charts. A cluster that has none makes no call. */
export async function readContents(cluster: Cluster, snapshot: Snapshot, scope: Scope): Promise<Contents | undefined> {
  const { manifest, parts, templates } = snapshot;
  const own = workloadParts(manifest, parts);
  if (own.length === 0) return undefined;
  const reports = scope.settings === 'report';
  const coming = scope.parts ?? manifest.parts.map(({ id }) => id);
  const sides = [...templates.keys()].map((id) => sidesOf(snapshot, id, coming));
  const declared = sides.flatMap((each) => each.declared);
  const leaving = sides.flatMap((each) => each.leaving);
  const going = goingIn(snapshot, scope).filter((id) => parts.has(id));

  // What leaves one stack may be claimed by any other.
  const needsAll = reports || leaving.length + going.length > 0 || losesHelm(snapshot);
  const holders = [...own, ...declaredThings(manifest).map(({ holder }) => holder), ...going, ROOT];
  const holdings = await readHoldings(cluster, snapshot, needsAll ? holders : [], reports);
  const heldBy = (ids: string[]): Held[] => ids.flatMap((id) => holdings.get(id)?.held ?? []);

  const compared = declared.filter(({ applied }) => applied !== 'no' || scope.settings === 'reconcile');
  // Whatever runs in a cluster goes with it, adopted or not.
  const outlivesApp = scope.removing !== 'all' || manifest.kind === 'attached';
  const departing = [...leaving, ...heldBy(outlivesApp ? going : [])].filter(({ retained }) => !retained);
  const wanted = reports
    ? heldBy([...holdings.keys()].filter((id) => !parts.get(id)?.orphan))
    : [...compared.map(({ held }) => held), ...departing];
  // A deploy that only adds can do without a cluster, as the first one has to.
  const matters = reports || departing.length > 0 || compared.some(({ previous }) => previous);
  const { live, unreachable } = await readLiveThings(
    cluster,
    matters || snapshot.controlPlane ? wanted : [],
    reports ? [] : departing,
  );
  if (!reports && matters && !scope.quiet) warnOfUnread(cluster, live, unreachable);
  const all = [...wanted, ...declared.flatMap(({ held, previous }) => (previous ? [held, previous] : [held]))];
  return {
    holdings,
    live,
    unreachable,
    assets: await readDocuments(cluster, all, reports ? [] : compared.flatMap(({ previous }) => previous ?? [])),
    supportUsers: scope.parts ? [] : await readSupportUsers(cluster, snapshot, holdings),
  };
}

function goingIn(snapshot: Snapshot, { removing = [] }: Scope): string[] {
  if (removing === 'orphans') return orphansOf(snapshot).map(({ id }) => id);
  return removing === 'all' ? [...snapshot.parts.keys()] : removing;
}

async function readHoldings(
  cluster: Cluster,
  snapshot: Snapshot,
  holders: string[],
  optional: boolean,
): Promise<Contents['holdings']> {
  const deployed = [...new Set(holders)].filter((id) => isCreated(stackOfHolder(snapshot, id)));
  const entries = await mapBounded(deployed, READ_CONCURRENCY, async (id): Promise<[string, Holding | undefined]> => {
    const stack = stackOfHolder(snapshot, id)!;
    const reading = heldByStack(cluster, snapshot, stack, snapshot.templates.get(id)?.deployed);
    const denied = 'objects and releases are not compared; allow cloudformation:GetTemplate';
    const held = await (optional ? unlessDenied(cluster.session, denied, reading) : reading);
    return [id, held && { stack, held }];
  });
  return new Map(entries);
}

async function heldByStack(
  cluster: Cluster,
  snapshot: Snapshot,
  stack: DeployedStack,
  known?: Template,
): Promise<Holding['held']> {
  const { aws } = cluster;
  const template = known ?? (await deployedTemplate(aws, stack));
  const held = heldIn(template, resolved(snapshot, template, readableParameters(stack)));
  const children = await readNestedStacks(aws, stack, template, stack.stackId === snapshot.root?.stackId);
  const inner = await mapBounded(children, READ_CONCURRENCY, (child) =>
    heldByStack(cluster, snapshot, child.stack, child.template),
  );
  return [...held.map((each) => ({ ...each, stackName: stack.stackName })), ...inner.flat()];
}

function warnOfUnread({ session }: Cluster, live: Contents['live'], unreachable?: string): void {
  const [why = unreachable] = [...live.values()].flatMap((thing) => (thing.state === 'unknown' ? thing.why : []));
  if (why) session.warn(`cannot tell all that was edited or adopted in Kubernetes; ${why}`);
}

async function readSupportUsers(
  { aws, session }: Cluster,
  snapshot: Snapshot,
  holdings: Contents['holdings'],
): Promise<string[]> {
  const { root, parts } = snapshot;
  const [support] = deployedRole(snapshot, 'workload-support');
  if (!support?.orphan) return [];
  const shared = [WorkloadSupportOutput.SERVICE_TOKEN, WorkloadSupportOutput.ROLE_ARN].map(
    (name) => support.outputs[name],
  );
  // A root hands the values to its other children as parameters, and to the user's stacks as exports of its own.
  const names = [
    ...Object.keys(support.exports),
    ...Object.entries(root?.exports ?? {}).flatMap(([name, value]) => (shared.includes(value) ? name : [])),
  ];
  const denied =
    'cannot tell which stacks still use the Lambda function in WorkloadSupport; allow cloudformation:ListImports';
  const reading = mapBounded(names, READ_CONCURRENCY, (name) => importersOf(aws, name));
  const children = [...parts.values()].filter(({ parameters }) =>
    Object.values(parameters).some((value) => shared.includes(value)),
  );
  const stacks = [...children, ...(root && holdings.get(ROOT)?.held.length ? [root] : [])];
  const importers = (await unlessDenied(session, denied, reading)) ?? [];
  return [...new Set([...importers.flat(), ...stacks.map(({ stackName }) => stackName)])];
}
