import { type Cluster, openCluster } from '../../app/cluster';
import { apply, type Planned } from '../../apply/apply';
import { isBusy } from '../../aws/stack-status';
import { openEdited } from '../../config/draft';
import { versionEdit } from '../../config/set-version';
import { poll } from '../../framework/concurrency';
import { refusal, toCliError, usageError } from '../../framework/errors';
import type { Session } from '../../framework/session';
import { readDeployment } from '../../kinds/deployment';
import { readLock } from '../../lock/read';
import { stacksOf } from '../../model/deployment';
import type { Intent, IntentOf, PendingEdit } from '../../model/intent';
import { numberedSteps } from '../../model/plan';
import { sourceOf } from '../../model/snapshot';
import { nodesNamed, nodeTargets } from '../../model/targets';
import { type GateFlags, gateOf } from '../options';
import { heedChecks, heedProblems, isBlocked, planFor } from '../pipeline';
import { readStatus } from '../status/status';
import { planMarkdown } from '../views/previews';
import { statusMarkdown, statusText } from '../views/status';
import { upgradeData, upgradeText } from '../views/upgrade';

export interface UpgradeOptions extends GateFlags {
  readonly all?: boolean;
  readonly to?: string;
  readonly hold?: string[];
  readonly rollback?: boolean;
  readonly concurrency?: number;
  readonly skipChecks?: string[];
  readonly rollTimeout?: number;
}

export async function upgradeCommand(session: Session, options: UpgradeOptions): Promise<void> {
  const given = await openCluster(session);
  const { to = given.manifest.version, hold = [], rollback = false } = options;
  requireGroups(given, hold);
  const { cluster, edit } =
    to === given.manifest.version ? { cluster: given, edit: undefined } : await atVersion(given, to);
  const { name, version } = cluster.manifest;
  const hint = rollback ? ` To go back, lower version in ${sourceOf(cluster.manifest)} first.` : '';
  await carryOut(
    cluster,
    { ...upgradeIntent(options), edit },
    {
      question: rollback ? `Roll ${name} back to ${version}?` : `Upgrade ${name} to ${version}?`,
      nothing: `${name} already runs ${version}.${hint}`,
    },
  );
}

export async function upgradeNodeGroupCommand(session: Session, options: UpgradeOptions, name?: string): Promise<void> {
  const intent = patchIntent(options, name);
  const { all } = options;
  const cluster = await openCluster(session);
  requireGroups(cluster, name === undefined ? [] : [name]);
  const pools = cluster.manifest.nodePools ? ' and pools' : '';
  const groups = all ? `the node groups${pools} of ${cluster.manifest.name}` : nodesNamed(name!);
  await carryOut(cluster, intent, {
    question: `Roll ${groups}?`,
    nothing: all ? `none of ${groups} can take a newer release.` : `no newer release is known for ${groups}.`,
  });
}

export function upgradeIntent(options: UpgradeOptions): IntentOf<'upgrade'> {
  const { hold = [], rollback = false, concurrency, skipChecks, rollTimeout } = options;
  return { kind: 'upgrade', rollback, hold, concurrency, skipChecks, rollTimeout, gate: gateOf(options, false) };
}

export function patchIntent(options: UpgradeOptions, name?: string): IntentOf<'patch'> {
  // The parser accepts the flags of `upgrade` here too.
  const stray = (['to', 'hold', 'rollback'] as const).find((flag) => options[flag] !== undefined);
  if (stray) throw usageError(`--${stray} belongs to 'kube-stacks upgrade', and has no meaning for one node group`);
  const { all = false, concurrency, skipChecks, rollTimeout } = options;
  if (all === (name !== undefined)) throw usageError('give either the name of a node group or --all');
  return { kind: 'patch', group: name, concurrency, skipChecks, rollTimeout, gate: gateOf(options, false) };
}

async function atVersion(given: Cluster, to: string): Promise<{ cluster: Cluster; edit: PendingEdit }> {
  const { configFile, name, version } = given.manifest;
  if (!configFile) {
    throw usageError(`--to edits a cluster file; set version to ${to} in ${sourceOf(given.manifest)} and run upgrade`);
  }
  // One of a newer format is refused before the app is run again.
  readLock(given.manifest.lockFile);
  const edit = {
    summary: `version ${to}`,
    preview: `version ${version} -> ${to}`,
    ...versionEdit(configFile, name, to),
  };
  const cluster = await openEdited(given, edit).catch((error) => {
    // `lock` resolves only the minor that is in the file.
    if (!toCliError(error).message.includes('kube-stacks lock')) throw error;
    throw refusal(
      `the lock file lacks entries for ${to}; set that version in ${configFile}, run 'kube-stacks lock --missing-only', and upgrade without --to`,
    );
  });
  if (cluster.manifest.version === to) return { cluster, edit };
  throw usageError(`the app gives version ${cluster.manifest.version} even with ${to} in ${configFile}`);
}

async function carryOut(cluster: Cluster, intent: Intent, words: { question: string; nothing: string }): Promise<void> {
  const { session } = cluster;
  const { dryRun } = session.options;
  if (!dryRun) await waitForStacks(cluster);
  const planned = await planFor(cluster, intent);
  const { steps, checks, problems } = planned.plan;
  const hasWork = numberedSteps(steps).length > 0;
  if (isBlocked(checks) || (dryRun && steps.length > 0)) {
    await session.print(
      upgradeData(planned),
      () => upgradeText(planned),
      () => planMarkdown(cluster.manifest.name, planned.plan),
    );
  } else session.progress(steps.length > 0 ? `${upgradeText(planned)}\n` : `Nothing to do: ${words.nothing}`);
  heedChecks(checks);
  heedProblems(session, problems);
  if (hasWork ? !(await session.confirm(words.question)) : steps.length > 0 && session.stopsForDryRun()) return;
  await apply(planned);
  await finish(planned);
}

/**
 * CloudFormation carries on when the command is killed, so the next run lets it finish and then looks. Resolves to the
 * cluster, without a listing of its stacks that the wait has outdated.
 */
export async function waitForStacks(given: Cluster): Promise<Cluster> {
  const announced = new Set<string>();
  let cluster = given;
  await poll(async () => {
    const busy = [...stacksOf(await readDeployment(cluster)).values()].filter(isBusy);
    if (busy.length > 0) cluster = { ...given, listedStacks: undefined };
    for (const { stackName, status } of busy.filter((stack) => !announced.has(stack.stackName))) {
      cluster.session.progress(`Waiting for ${stackName}, which is ${status}...`);
      announced.add(stackName);
    }
    return busy.length === 0 ? true : undefined;
  });
  return cluster;
}

/** Prints the status that the steps have left. */
async function finish(planned: Planned): Promise<void> {
  const status = await readStatus(planned.cluster);
  await planned.cluster.session.print(
    { ...upgradeData(planned), status },
    () => statusText(status),
    () => statusMarkdown(status),
  );
}

function requireGroups({ manifest }: Cluster, names: string[]): void {
  const declared = nodeTargets(manifest);
  const unknown = names.find((name) => !declared.includes(name));
  if (unknown) throw usageError(`the code has no node group '${unknown}'; it has ${declared.join(', ') || 'none'}`);
}
