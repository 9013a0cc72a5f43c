import { partId } from '../../contract/manifest';
import type { Evidence } from '../model/evidence';
import { type Intent, isRollback, isUpgrade, rollTimeoutOf } from '../model/intent';
import { type Draft, type Plan, type Step, updatesIn } from '../model/plan';
import type { Snapshot } from '../model/snapshot';
import { guardProblems } from './checks/guards';
import { runChecks } from './checks/named';
import { neededParts } from './checks/needed-parts';
import { placementProblems } from './checks/placement';
import { removalProblems } from './checks/removals';
import { replacementProblems } from './checks/replacements';
import { setupProblems, stackProblems } from './checks/stacks';
import { moveProblems } from './contents/moves';
import { unreconciled } from './contents/rows';
import { helmProblems } from './contents/support';
import { planDeploy } from './deploy';
import { planDrain } from './drain';
import { planReconcile, withDriftLeft } from './drift/reconcile';
import { gateProblems } from './health';
import { checkOwnership } from './ownership';
import { planDelete, planPrune } from './remove';
import { planReplace } from './replace';
import { planScale } from './scale';
import { planTeardown } from './teardown';
import { planUpgrade } from './upgrade';

/** The steps that an intent takes, with their effects. It reads nothing and changes nothing. */
export function draftPlan(snapshot: Snapshot, intent: Intent): Draft {
  if (intent.kind !== 'teardown' && intent.kind !== 'drain' && (intent.kind !== 'scale' || intent.edit)) {
    const made = intent.kind === 'replace' && !intent.undo ? [partId('node-group', intent.new)] : [];
    checkOwnership(snapshot, intent.kind === 'deploy' ? intent.parts : made);
  }
  const own = stepsFor(snapshot, intent);
  const problems = [
    ...replacementProblems(snapshot, intent, own.steps),
    ...own.problems,
    ...moveProblems(snapshot, own.steps),
    ...helmProblems(snapshot, own.steps),
    ...(intent.kind === 'deploy' && intent.reconcile ? unreconciled(snapshot, intent.parts, own) : []),
  ];
  const draft = { ...own, problems };
  if (!intent.edit) return draft;
  // A drain that fails leaves the file as it was.
  const at = draft.steps.filter(({ kind }) => kind === 'drain').length;
  const reason = `${snapshot.manifest.configFile}:\n${intent.edit.preview}`;
  const edit: Step = { kind: 'edit-file', parts: [], effects: [{ kind: 'edit', reason }] };
  return { ...draft, steps: [...draft.steps.slice(0, at), edit, ...draft.steps.slice(at)] };
}

function stepsFor(snapshot: Snapshot, intent: Intent): Draft {
  switch (intent.kind) {
    case 'deploy':
      return intent.reconcile
        ? planReconcile(snapshot, intent.parts, intent.reconcile, intent)
        : withDriftLeft(snapshot, intent.parts, planDeploy(snapshot, intent.parts, intent));
    case 'upgrade':
    case 'patch':
      return planUpgrade(snapshot, intent);
    case 'scale':
      return planScale(snapshot, intent);
    case 'drain':
      return planDrain(snapshot, intent);
    case 'delete':
      return planDelete(snapshot, intent);
    case 'prune':
      return planPrune(snapshot, intent);
    case 'replace':
      return planReplace(snapshot, intent);
    case 'teardown':
      return planTeardown(snapshot, intent);
  }
}

/** Runs the checks that the steps call for, whichever command made them. The gravest problem comes first. */
export function checkPlan(snapshot: Snapshot, intent: Intent, draft: Draft, evidence: Evidence): Plan {
  const { steps } = draft;
  const situation = {
    state: snapshot,
    evidence,
    steps,
    rollback: isRollback(intent),
    upgrade: isUpgrade(intent),
    awaitsPools: rollTimeoutOf(intent) > 0,
  };
  const asked = intent.kind === 'deploy' ? intent.parts : [];
  return {
    ...draft,
    problems: [
      ...draft.problems,
      ...guardProblems(snapshot, steps, evidence),
      ...neededParts(snapshot, steps, asked),
      ...setupProblems(snapshot, steps, evidence),
      ...stackProblems(snapshot, steps, evidence, asked),
      ...removalProblems(steps, evidence),
      ...updatesIn(steps).flatMap(({ problems }) => problems),
      ...placementProblems(snapshot, steps, evidence.placement),
      ...evidence.quotas,
      ...gateProblems(snapshot, evidence.gate, steps.length > 0),
    ],
    securityGroups: evidence.securityGroups,
    checks: runChecks(situation, intent.skipChecks ?? []),
  };
}
