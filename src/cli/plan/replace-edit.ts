import type { PartManifest } from '../../contract/manifest';
import { refusal } from '../framework/errors';
import { findGroup } from '../model/known-groups';
import { type Draft, type Effect, effectsIn, type PartUpdate, type Step, updatesIn } from '../model/plan';
import { leftoversOf, type Replacement } from '../model/replacement';
import { type LiveGroup, partOfGroup, type Snapshot } from '../model/snapshot';
import { tidy } from '../templates/splice';
import type { Template } from '../templates/template';
import { withParameters } from '../templates/values';
import { deployStep, planDeploy, runningVersion } from './deploy';
import { inputsOf, resolved } from './inputs';
import { holdsManagedGroup } from './machines';
import { planPart } from './part';
import { previewOf } from './previews';
import { bridging, MARKER, notRetaining, replacedUnder, retaining, retainsGroup } from './retention';

/** The updates of a managed group's stack around the move of its pods. */
export interface EditPlan extends Omit<Draft, 'steps'> {
  /** The group that the edit puts out of the stack, unless that has happened. */
  readonly replaced?: LiveGroup;
  readonly prepare: Step[];
  /** Once the old group is gone, gives the stack the code's own template. */
  readonly settle: Step[];
}

export function planEdit(snapshot: Snapshot, name: string, stored: Replacement | undefined): EditPlan {
  const part = partOfGroup(snapshot.manifest, name)!;
  const { live } = findGroup(snapshot, name);
  const templates = snapshot.templates.get(part.id)!;
  const { declared, deployed } = templates;
  const options = { takesRelease: true, targeted: true };
  if (!deployed && stored) {
    // The stack was deleted in mid-replacement. No other command may deploy it now, and there is no group to retain.
    const { steps, ...rest } = planDeploy(snapshot, [part.id], options);
    return { ...rest, prepare: steps, settle: [] };
  }
  if (!deployed || (!live && !stored)) {
    throw refusal(
      `node group ${name} is not running, so it has no pods to move; run 'kube-stacks deploy --targets ${name}'`,
    );
  }
  const frozen = frozenTemplate(snapshot, part);
  checkEdit(snapshot, part, frozen);

  const direct = planDeploy(snapshot, [part.id], options);
  const isOwn = (update: PartUpdate): boolean => update.part === part;
  const plain = updatesIn(direct.steps).find(isOwn);
  const replaced = plain && effectsIn([plain], 'replace').length > 0 ? live : undefined;
  if (!replaced && leftoversOf(snapshot, stored).length === 0) {
    if (stored) return { ...direct, prepare: [], settle: direct.steps };
    if (!plain || plain.action === 'none') return { prepare: [], settle: [], previews: [], problems: direct.problems };
    throw refusal(
      `the code's edit does not replace node group ${name}, so run 'kube-stacks deploy --targets ${name}', which honours disruption budgets where it rolls nodes`,
    );
  }

  const bridge = bridging(declared, frozen);
  const bridged = new Map(snapshot.templates).set(part.id, { ...templates, declared: bridge });
  const { steps, previews, problems } = planDeploy({ ...snapshot, templates: bridged }, [part.id], options);
  const found = updatesIn(steps).find(isOwn);
  const swap = found && { ...found, effects: found.effects.flatMap(beside), template: bridge, planned: true };
  // Which of two templates' policies applies to a replacement is not documented, so both have it.
  const retain = swap && replaced && !retainsGroup(deployed) ? [bare(swap, tidy(retaining(frozen)))] : [];
  const others = steps.flatMap((step): Step[] =>
    step.kind === 'deploy'
      ? step.updates.filter((update) => !isOwn(update)).map((update) => deployStep([update]))
      : [step],
  );

  const whole = plain ?? planPart(snapshot, part, { coming: [part.id], controlPlaneVersion: runningVersion(snapshot) });
  const early = swap?.effects ?? [];
  const late = effectsIn([whole], 'delete', 'keep', 'revoke').filter(
    ({ reason }) => !reason.startsWith(`${MARKER} `) && !early.some((effect) => effect.reason === reason),
  );
  const last: PartUpdate = { ...bare(whole), effects: late, ssm: whole.ssm };
  const changes = whole.changes.filter(({ logicalId, values }) => logicalId !== MARKER && !isPolicyOnly(values));
  const shown = previewOf(snapshot, {
    ...whole,
    effects: [...early, ...late],
    interims: swap?.interims ?? [],
    changes,
  });
  return {
    replaced,
    prepare: [...others, ...[...retain, ...(swap ? [swap] : [])].map((update) => deployStep([update]))],
    settle: [deployStep([last])],
    previews: previews.map((preview) => (preview.target === name ? shown : preview)),
    problems,
  };
}

/** Takes the policy off a stack whose group was not replaced after all. */
export function revertEdit(snapshot: Snapshot, name: string): Step[] {
  const part = partOfGroup(snapshot.manifest, name);
  const { declared = {}, deployed } = snapshot.templates.get(part?.id ?? '') ?? {};
  if (!part || !deployed?.Resources?.[MARKER]) return [];
  const circumstances = { coming: [part.id], controlPlaneVersion: runningVersion(snapshot) };
  return [deployStep([bare({ part, circumstances }, notRetaining(frozenTemplate(snapshot, part), declared))])];
}

/** With its inputs written in, an update to this template takes no new release. */
function frozenTemplate(snapshot: Snapshot, part: PartManifest): Template {
  return withParameters(snapshot.templates.get(part.id)!.deployed!, inputsOf(snapshot, part, [part.id]).before);
}

function checkEdit(snapshot: Snapshot, part: PartManifest, frozen: Template): void {
  const { declared } = snapshot.templates.get(part.id)!;
  const name = part.nodeGroup;
  const remedy = `give it a new name in the code, and run 'kube-stacks replace nodegroup ${name} --with NEW'`;
  if (![frozen, declared].every(holdsManagedGroup)) {
    throw refusal(
      `a group can keep its name through a replacement only if it is a managed group before and after; ${remedy}`,
    );
  }
  const { after } = inputsOf(snapshot, part, [part.id]);
  const [running, wanted] = [frozen, declared].map((template) => resolved(snapshot, template, after));
  const lost = replacedUnder(running, wanted, snapshot.replacingPaths!);
  if (lost.length > 0) throw refusal(`the edit replaces ${lost.join(', ')}, which the nodes of ${name} use; ${remedy}`);
}

/** The old group stays, so the update only starts nodes. The next step brings them to the old group's size. */
function beside(effect: Effect): Effect[] {
  const { kind, part, reason, to } = effect;
  if (kind === 'replace') return [{ kind: 'create', part, reason: `${reason}; they start beside the old ones`, to }];
  return kind === 'shrink' ? [] : [effect];
}

/** An update that touches no node. */
function bare({ part, circumstances }: Pick<PartUpdate, 'part' | 'circumstances'>, template?: Template): PartUpdate {
  const nothing = { changes: [], effects: [], interims: [], ssm: {}, problems: [] };
  return { part, circumstances, action: 'update', idle: false, ...nothing, template, planned: true };
}

function isPolicyOnly(values: { readonly path: string }[]): boolean {
  return values.length > 0 && values.every(({ path }) => path === 'UpdateReplacePolicy');
}
