import { isDeepStrictEqual } from 'node:util';
import { isWorkloadRole } from '../../contract/manifest';
import { refusal } from '../framework/errors';
import { orphansOf } from '../model/deployment';
import { type IntentOf, isRollback } from '../model/intent';
import { type Draft, effectsIn, partsIn, type Step, updatesIn } from '../model/plan';
import { type Problem, warns } from '../model/problem';
import { partWithRole, type Snapshot } from '../model/snapshot';
import { targetOf } from '../model/targets';
import { dueWorkloadSupport } from './contents/support';
import { deployStep, retrySteps, rootIsDue, rootPreviews, runningVersion, wholeStep } from './deploy';
import { planPart } from './part';
import { planPatch } from './patch';
import { previewOf } from './previews';
import { upgradeWaves, type Wave } from './upgrade-order';

/** Deploys the parts whose versions disagree, wave by wave. */
export function planUpgrade(snapshot: Snapshot, intent: IntentOf<'upgrade' | 'patch'>): Draft {
  const { manifest, place } = snapshot;
  if (!snapshot.controlPlane) {
    throw refusal(`no control plane of ${manifest.name} runs in ${place.region}; see 'kube-stacks status'`);
  }
  const { waves: due, problems: own } =
    intent.kind === 'patch'
      ? planPatch(snapshot, intent.group)
      : { waves: upgradeWaves(snapshot, intent), problems: [] };
  const waves = due.length > 0 ? [...supportWaves(snapshot), ...servingWaves(snapshot, due), ...due] : [];
  const rollback = isRollback(intent);
  const rises = !rollback && due.some(({ stage }) => stage === 'control-plane');
  const circumstances = {
    coming: partsIn(waves),
    controlPlaneVersion: rises ? manifest.version : runningVersion(snapshot),
    takesRelease: intent.kind === 'patch',
    finishesRolls: true,
  };
  const steps: Step[] = waves.map(({ stage, parts }) => {
    const updates = manifest.parts
      .filter(({ id }) => parts.includes(id))
      .map((part) => planPart(snapshot, part, circumstances));
    return deployStep(updates, {
      stage,
      concurrency: intent.concurrency,
      lowersVersion: rollback && stage === 'control-plane',
    });
  });
  const core = waves.findIndex(({ stage }) => stage === 'etcd' || stage === 'control-plane');
  if (manifest.kind === 'self-managed' && core >= 0) {
    steps.splice(core, 0, { kind: 'snapshot', parts: [], effects: [] });
  }
  if (steps.length > 0) steps.unshift(...retrySteps(snapshot));

  const previews = updatesIn(steps).map((update) => previewOf(snapshot, update));
  const problems = [...own, ...(intent.kind === 'upgrade' ? waitingWorkloads(snapshot, partsIn(waves)) : [])];
  if (!canThawRoot(snapshot, steps)) return { steps, previews, problems };
  return { steps: [...steps, { ...wholeStep(snapshot, [], steps), stage: 'root' }], previews, problems };
}

/** A workload has no version, so no upgrade deploys it, unless it is a controller that moves. */
function waitingWorkloads(snapshot: Snapshot, deployed: string[]): Problem[] {
  const circumstances = { coming: [], controlPlaneVersion: runningVersion(snapshot) };
  const targets = snapshot.manifest.parts
    .filter(({ id, role }) => isWorkloadRole(role) && !deployed.includes(id))
    .filter((part) => planPart(snapshot, part, circumstances).action !== 'none')
    .map(targetOf);
  if (targets.length === 0) return [];
  return [
    warns(
      `an upgrade leaves the changes to ${targets.join(', ')} undeployed; run 'kube-stacks deploy --targets ${targets.join(',')}'`,
    ),
  ];
}

/** The other parts call the function in Support, so after a library upgrade it goes first. */
function supportWaves({ manifest, templates }: Snapshot): Wave[] {
  const { id = '' } = partWithRole(manifest, 'support') ?? {};
  const { deployed, declared } = templates.get(id) ?? {};
  const [before, after] = [deployed, declared].map((template) => ({ ...template?.Resources, CDKMetadata: undefined }));
  return deployed && !isDeepStrictEqual(before, after) ? [{ stage: 'support', parts: [id] }] : [];
}

/** Controllers and pools call the workloads' function in the same way. */
function servingWaves(snapshot: Snapshot, due: Wave[]): Wave[] {
  const callers = due.filter(({ stage }) => ['controllers', 'autoscaler', 'node-pools'].includes(stage));
  const serving = dueWorkloadSupport(snapshot, partsIn(callers));
  return serving ? [{ stage: 'support', parts: [serving.id] }] : [];
}

/**
 * A targeted update of the nested layout freezes the other children's inputs in the root, which `cdk diff` then
 * reports. Deploying the whole root undoes that, and is a step only where it would change nothing else.
 */
function canThawRoot(snapshot: Snapshot, steps: Step[]): boolean {
  const { manifest } = snapshot;
  if (manifest.layout !== 'nested' || orphansOf(snapshot).length + rootPreviews(snapshot).length > 0) return false;
  if (effectsIn(steps, 'hold').length > 0 || (steps.length === 0 && !rootIsDue(snapshot))) return false;
  const circumstances = { coming: partsIn(steps), controlPlaneVersion: manifest.version };
  return manifest.parts.every(
    (part) => circumstances.coming.includes(part.id) || planPart(snapshot, part, circumstances).idle,
  );
}
