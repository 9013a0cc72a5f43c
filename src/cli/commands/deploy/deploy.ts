import { type Cluster, openCluster } from '../../app/cluster';
import { apply, type Planned } from '../../apply/apply';
import { ExitCode, usageError } from '../../framework/errors';
import type { Session } from '../../framework/session';
import { counted } from '../../framework/text';
import { orphansOf } from '../../model/deployment';
import type { Draining, IntentOf } from '../../model/intent';
import { type Draft, effectsIn, partsIn, stepsOf, updatesIn } from '../../model/plan';
import { replacementOf } from '../../model/replacement';
import type { Snapshot } from '../../model/snapshot';
import { selectTargets, targetOf } from '../../model/targets';
import { observe } from '../../observe/observe';
import { fateOf } from '../../plan/orphans';
import { draftPlan } from '../../plan/plan';
import { needsConfirmation } from '../../plan/previews';
import { scopeOf } from '../../plan/scope';
import { agreed, heedChecks, heedProblems, planFor } from '../pipeline';
import { describeEffect } from '../views/effects';
import { ownEffects, planMarkdown, previewText } from '../views/previews';

export interface DeployOptions extends Partial<Draining> {
  readonly reconcile?: boolean;
  readonly targets?: string[];
  readonly concurrency?: number;
  readonly skipChecks?: string[];
  readonly rollTimeout?: number;
}

export function deployIntent(
  { manifest }: Cluster,
  { targets, concurrency, skipChecks, rollTimeout, reconcile, timeout = 0, force, skipDrain }: DeployOptions,
): IntentOf<'deploy'> {
  const parts = selectTargets(manifest, targets).map(({ id }) => id);
  return {
    kind: 'deploy',
    parts,
    concurrency,
    skipChecks,
    rollTimeout,
    ...(reconcile && { reconcile: { timeout, force, skipDrain } }),
  };
}

export interface DiffOptions {
  readonly targets?: string[];
  readonly fail?: boolean;
}

export interface Difference {
  readonly snapshot: Snapshot;
  /** With the problems of its parts. */
  readonly draft: Draft;
  readonly differs: boolean;
  readonly exitCode: ExitCode;
}

export async function diff(session: Session, options: DiffOptions): Promise<ExitCode> {
  const cluster = await openCluster(session);
  const difference = await readDifference(cluster, options);
  const { draft } = difference;
  await session.print(
    draft.previews,
    () => planText(session, draft),
    () => planMarkdown(cluster.manifest.name, draft),
  );
  warnOfDifference(session, difference);
  return difference.exitCode;
}

/** It needs less access than a deploy, so it runs no check that takes a read of its own. */
export async function readDifference(cluster: Cluster, options: DiffOptions): Promise<Difference> {
  const intent = deployIntent(cluster, options);
  const snapshot = await observe(cluster, { ...scopeOf(cluster.manifest, intent), versions: 'optional' });
  const draft = draftPlan(snapshot, intent);
  const problems = [...draft.problems, ...updatesIn(draft.steps).flatMap((update) => update.problems)];
  const differs = draft.previews.some(({ action }) => action !== 'none') || ownEffects(draft).length > 0;
  const exitCode = options.fail && differs ? ExitCode.DIFFERENT : ExitCode.OK;
  return { snapshot, draft: { ...draft, problems }, differs, exitCode };
}

export function warnOfDifference(session: Session, { snapshot, draft }: Difference): void {
  for (const { blocking, message } of draft.problems) {
    session.warn(blocking ? `a deploy would be refused: ${message}` : message);
  }
  reportOrphans(session, snapshot);
}

export async function deploy(session: Session, options: DeployOptions): Promise<void> {
  if ((options.force || options.skipDrain) && !options.reconcile) {
    throw usageError(
      '--force and --skip-drain apply only to the nodes that --reconcile drains; add --reconcile, or leave them out',
    );
  }
  const cluster = await openCluster(session);
  await carryOutDeploy(await planFor(cluster, deployIntent(cluster, options)));
}

/** Previews a plan that deploys, asks, applies it unless this is a dry run, and prints the result. */
export async function carryOutDeploy(planned: Planned, alsoAsks?: string): Promise<void> {
  const { cluster, plan } = planned;
  const { session, manifest } = cluster;
  const print = (): Promise<void> =>
    session.print(
      plan.previews,
      () => '',
      () => planMarkdown(manifest.name, plan),
    );
  if (session.options.output === 'markdown' && session.options.dryRun) await print();
  heedProblems(session, plan.problems);
  session.progress(planText(session, plan));
  for (const { check, result, messages } of plan.checks) {
    if (result === 'warning') messages.forEach((message) => session.warn(`${check}: ${message}`));
  }
  heedChecks(plan.checks);
  if (await agreed(session, alsoAsks ?? (needsConfirmation(plan.previews) && `Deploy this to ${manifest.name}?`))) {
    await apply(planned);
    reportOutcome(planned);
  } else if (session.options.output === 'markdown') return;
  await print();
}

export function planText({ options }: Session, draft: Draft): string {
  const thaws = stepsOf(draft.steps, 'deploy').some(({ whole, updates }) => whole && updates.length === 0);
  return [
    ...ownEffects(draft).map(describeEffect),
    previewText(draft.previews, options.verbose),
    ...(thaws ? ['The root stack is updated from the code. None of its nested stacks changes.'] : []),
  ].join('\n');
}

function reportOutcome({ cluster: { session, manifest }, snapshot, plan: { steps } }: Planned): void {
  const deployed = updatesIn(steps).map(({ part }) => part);
  if (steps.length === 0) session.progress('Nothing to do.');
  if (deployed.length > 0) session.progress(`Deployed ${deployed.map(targetOf).join(', ')}.`);
  const reverted = stepsOf(steps, 'revert').flatMap(({ revert }) => revert.settings);
  if (reverted.length > 0) session.progress(`Put back ${counted(reverted.length, 'setting')}.`);
  for (const { part, to } of effectsIn(steps, 'hold')) {
    const { nodeGroup } = deployed.find(({ id }) => id === part)!;
    session.progress(`Release ${to} is held for ${nodeGroup}; the next deploy of that group takes it.`);
  }
  const exists = (id: string): boolean => snapshot.parts.has(id) || partsIn(steps).includes(id);
  const hasNodes = [...snapshot.parts.values(), ...deployed].some(({ nodeGroup }) => nodeGroup);
  if (hasNodes && manifest.parts.some(({ id, role }) => role === 'addons' && !exists(id))) {
    session.warn("the add-ons that need nodes are not deployed yet; run 'kube-stacks deploy --targets addons'");
  }
  reportOrphans(session, snapshot);
}

function reportOrphans(session: Session, snapshot: Snapshot): void {
  for (const part of orphansOf(snapshot).filter(({ workload, nodePool }) => workload ?? nodePool)) {
    session.warn(`${targetOf(part)} is left running: ${fateOf(snapshot, part).advice}`);
  }
  const groups = orphansOf(snapshot).filter(({ id, nodeGroup }) => nodeGroup && !replacementOf(snapshot, id));
  if (groups.length === 0) return;
  const remedy = fateOf(snapshot, groups[0]).prunable
    ? "'kube-stacks prune' drains and deletes them"
    : "another app may have deployed them, so delete each that is yours with 'kube-stacks delete nodegroup NAME'";
  session.warn(`no longer in the code, and left running: ${groups.map(targetOf).join(', ')}; ${remedy}`);
}
