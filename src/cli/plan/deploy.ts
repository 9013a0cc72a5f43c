import { isDeepStrictEqual } from 'node:util';
import { ControlPlaneOutput } from '../../contract/deployed';
import type { PartManifest } from '../../contract/manifest';
import { ResourceType } from '../../contract/requests';
import { isBusy, isCreated, isPaused } from '../aws/stack-status';
import { holderInputs } from '../model/contents';
import { orphansOf, ROOT } from '../model/deployment';
import {
  type Circumstances,
  type DeployStep,
  type Draft,
  type Effect,
  effectsIn,
  type PartPreview,
  type PartUpdate,
  rollsIn,
  type Step,
} from '../model/plan';
import { blocks, type Problem, warns } from '../model/problem';
import { outputOf, partWithRole, type Snapshot } from '../model/snapshot';
import { inDependencyOrder, targetOf } from '../model/targets';
import { diffTemplates, hidingInputs } from '../templates/diff';
import { isPartStack } from '../templates/nesting';
import { NESTED_STACK, referencesIn, type Template } from '../templates/template';
import { ssmInputs, ssmPaths, withParameters } from '../templates/values';
import { contentEffects } from './contents/changes';
import { destinationsFirst } from './contents/moves';
import { dueWorkloadSupport } from './contents/support';
import { retryPath, ssmValues } from './inputs';
import { lateValues } from './machines';
import { accessEffects, planPart, removals, sameTemplate } from './part';
import { pausedPools, rollsUnderWay } from './pools/effects';
import { orphanPreview, previewOf } from './previews';
import { reasonsBehind } from './status-rows';

interface DeployOptions extends Pick<Circumstances, 'takesRelease'> {
  readonly concurrency?: number;
  /** Even if the parts are all that there are, a nested root is not taken from the code. */
  readonly targeted?: boolean;
}

/** Deploys these parts and no others. A part that would not change gets no step. */
export function planDeploy(snapshot: Snapshot, asked: string[], options: DeployOptions = {}): Draft {
  const { concurrency, takesRelease, targeted } = options;
  const { manifest } = snapshot;
  const support = outdatedSupport(snapshot, asked);
  const serving = dueWorkloadSupport(snapshot, asked);
  const targets = inDependencyOrder(manifest.parts).filter(
    (part) => asked.includes(part.id) || part === support || part === serving,
  );
  const coming = targets.map(({ id }) => id);
  const rises = targets.some(({ role }) => role === 'control-plane');
  const controlPlaneVersion = rises ? manifest.version : runningVersion(snapshot);
  const circumstances = { coming, controlPlaneVersion, takesRelease };
  const updates = targets.map((part) => planPart(snapshot, part, circumstances));
  const due = updates.filter(({ idle }) => !idle);
  const everything = !targeted && targets.length === manifest.parts.length;
  const order = manifest.layout === 'nested' ? undefined : destinationsFirst(snapshot, due);
  const steps = order?.waves.map((wave) => deployStep(wave, { concurrency })) ?? nestedSteps(snapshot, due, everything);
  const restoring = retrySteps(snapshot);
  return {
    steps: [...restoring, ...steps],
    previews: [
      ...withSupportEffects(
        snapshot,
        updates.map((update) => previewOf(snapshot, update)),
        effectsIn(restoring, 'revert'),
      ),
      ...(everything
        ? [...rootPreviews(snapshot), ...orphansOf(snapshot).map((part) => orphanPreview(snapshot, part))]
        : []),
    ],
    problems: [
      ...foreignCluster(snapshot),
      ...lostCluster(snapshot),
      ...codeBehind(snapshot, coming),
      ...(support
        ? [warns("the cluster's Lambda function is from another release of the library, so support is deployed too")]
        : []),
      ...(serving ? [warns(`the targets need ${targetOf(serving)} as the code has it, so that is deployed too`)] : []),
      ...(order?.problems ?? []),
      ...pausedPools(snapshot),
      ...rollsUnderWay(
        snapshot,
        updates.filter((update) => rollsIn([update]).length === 0).map(({ part }) => part.id),
      ),
    ],
  };
}

function withSupportEffects(snapshot: Snapshot, previews: PartPreview[], effects: Effect[]): PartPreview[] {
  if (effects.length === 0) return previews;
  const part = partWithRole(snapshot.manifest, 'support')!;
  const own = previews.find(({ target }) => target === targetOf(part));
  const preview = own ?? {
    target: targetOf(part),
    stack: snapshot.parts.get(part.id)!.stackName,
    effects: [],
    changes: [],
  };
  return [
    { ...preview, action: 'update', effects: [...effects, ...preview.effects] },
    ...previews.filter((each) => each !== own),
  ];
}

export function deployStep(updates: PartUpdate[], more: Partial<DeployStep> = {}): DeployStep {
  const parts = updates.map(({ part }) => part.id);
  return { kind: 'deploy', parts, updates, effects: updates.flatMap(({ effects }) => effects), ...more };
}

export function runningVersion(snapshot: Snapshot): string {
  const { manifest, controlPlane } = snapshot;
  const recorded = outputOf(snapshot, partWithRole(manifest, 'control-plane')?.id, ControlPlaneOutput.VERSION);
  return controlPlane?.version ?? recorded ?? manifest.version;
}

/** After a library upgrade the targets may ask what the deployed function cannot answer, so Support joins them. */
function outdatedSupport({ manifest, templates }: Snapshot, asked: string[]): PartManifest | undefined {
  const support = partWithRole(manifest, 'support');
  const needed = manifest.parts.some(({ id, role }) => asked.includes(id) && role !== 'network');
  const { deployed, declared } = (support && needed && !asked.includes(support.id) && templates.get(support.id)) || {};
  const [before, after] = [deployed, declared].map((template) => template?.Resources?.Function?.Properties?.Code);
  return deployed && !isDeepStrictEqual(before, after) ? support : undefined;
}

/** Every group that follows the latest release reads this parameter, so none of them deploys without it. */
export function retrySteps(snapshot: Snapshot): Step[] {
  const path = retryPath(snapshot);
  const support = partWithRole(snapshot.manifest, 'support');
  const isGone = snapshot.ssm.has(path) && snapshot.ssm.get(path) === undefined;
  if (!isGone || !support || !isCreated(snapshot.parts.get(support.id))) return [];
  const reason = `the SSM parameter ${path} was deleted, and is made again`;
  return [{ kind: 'restore-parameter', path, parts: [], effects: [{ kind: 'revert', part: support.id, reason }] }];
}

/**
 * As few updates of the root as possible. An update has one rollback setting, and a rollback cannot undo a rise of
 * EKS, so that goes alone. A self-managed control plane is left for its guard's check to refuse, since `upgrade` also
 * takes a snapshot of etcd. Nodes roll only after the update that changes their add-ons, whose health is read between.
 */
function nestedSteps(snapshot: Snapshot, due: PartUpdate[], everything: boolean): DeployStep[] {
  const rollsBack = ({ part }: PartUpdate): boolean => part.rollbackOnFailure;
  const goesAlone = (update: PartUpdate): boolean =>
    snapshot.manifest.kind === 'eks' && effectsIn([update], 'version').some(({ from, to }) => from !== to);
  // Any update of a paused root retries the part that failed, so the first one has to bring that part's fix.
  const retried = isPaused(snapshot.root) ? due.map(rollsBack).lastIndexOf(false) + 1 : 0;
  const batches: PartUpdate[][] = retried > 0 ? [due.slice(0, retried)] : [];
  for (const [index, update] of due.slice(retried).entries()) {
    const batch = index > 0 ? batches.at(-1)! : [];
    const joins = batch.length > 0 && rollsBack(batch[0]) === rollsBack(update) && ![...batch, update].some(goesAlone);
    if (joins && !awaitsAddons(update, batch)) batch.push(update);
    else batches.push([update]);
  }
  const steps = batches.map((batch) => deployStep(batch));
  if (!everything || (steps.length === 0 && !rootIsDue(snapshot))) return steps;
  const last = steps.at(-1)?.updates.every((update) => rollsBack(update) && !goesAlone(update))
    ? steps.pop()
    : undefined;
  return [...steps, wholeStep(snapshot, last?.updates ?? [], steps)];
}

function awaitsAddons(update: PartUpdate, earlier: PartUpdate[]): boolean {
  const changesAddons = ({ action, changes }: PartUpdate): boolean =>
    action === 'update' &&
    changes.some(({ type }) => type === 'AWS::EKS::Addon' || type === ResourceType.ADDON_VERSION);
  return rollsIn([update]).length + effectsIn([update], 'replace').length > 0 && earlier.some(changesAddons);
}

/** An update that takes the root itself from the code. A group that has just held a release would take it, so it stays frozen. */
export function wholeStep(snapshot: Snapshot, updates: PartUpdate[], earlier: Step[]): DeployStep {
  const held = effectsIn(earlier, 'hold').flatMap(({ part }) => part ?? []);
  const ssm = Object.assign(
    ssmValues(snapshot, snapshot.templates.get(ROOT)!.declared, snapshot.root),
    ...[...snapshot.parts.values()].map((part) =>
      ssmValues(snapshot, snapshot.templates.get(part.id)?.declared ?? {}, part),
    ),
  );
  const step = deployStep(updates, { whole: { frozen: [...orphansOf(snapshot).map(({ id }) => id), ...held], ssm } });
  return { ...step, effects: [...step.effects, ...rootPreviews(snapshot).flatMap(({ effects }) => effects)] };
}

/** Whether the root differs from the code in more than its orphans, as it does after a targeted update has frozen its children. */
export function rootIsDue(snapshot: Snapshot): boolean {
  const { declared, deployed } = snapshot.templates.get(ROOT)!;
  if (!deployed || isPaused(snapshot.root) || rootPreviews(snapshot).length > 0) return true;
  if (orphansOf(snapshot).length === 0) return !sameTemplate(deployed, declared);
  const essence = ({ Resources, Outputs }: Template): Template => ({
    Outputs: Outputs ?? {},
    Resources: Object.fromEntries(
      Object.entries(Resources ?? {})
        .filter(([id, { Type }]) => Type !== NESTED_STACK || declared.Resources?.[id])
        .map(([id, resource]) => [id, { ...resource, DependsOn: [resource.DependsOn ?? []].flat() }]),
    ),
  });
  return !sameTemplate(essence(deployed), essence(declared));
}

/** The root without its parts. Of a stack that the user nests there, a targeted update freezes all but the template. */
function ownResources({ Resources = {} }: Template): Template {
  const own = Object.entries(Resources).flatMap(([id, resource]) => {
    if (resource.Type !== NESTED_STACK) return [[id, resource]];
    const { TemplateURL } = resource.Properties ?? {};
    return isPartStack(resource) ? [] : [[id, { ...resource, DependsOn: [], Properties: { TemplateURL } }]];
  });
  return { Resources: Object.fromEntries(own) };
}

/** What the user has put into the root beside the parts. */
export function rootPreviews(snapshot: Snapshot): PartPreview[] {
  const { templates, root, ssm } = snapshot;
  const { declared = {}, deployed, settings = [] } = templates.get(ROOT) ?? {};
  if (!root || !deployed) return [];
  // A targeted update writes the values in, so the two are compared by value.
  const running = ssmInputs(deployed, root);
  const coming = Object.entries(ssmPaths(declared, root)).flatMap(([name, path]) => {
    const to = ssm.get(path) ?? running[name];
    return to === undefined ? [] : [{ name, from: running[name], to }];
  });
  const before = ownResources(withParameters(deployed, running));
  const after = ownResources(withParameters(declared, Object.fromEntries(coming.map(({ name, to }) => [name, to]))));
  const own = diffTemplates(before, after);
  const read = referencesIn(after.Resources);
  const inputs = coming.filter(({ name, from, to }) => read.includes(name) && from !== undefined && from !== to);
  const changed = inputs.map(({ name, from, to }) => ({ path: `Parameters.${name}`, from, to }));
  const values = [...settings, ...hidingInputs(changed, holderInputs(snapshot, ROOT))];
  const changes =
    values.length > 0 ? [...own, { logicalId: ROOT, type: 'Stack', change: 'modify' as const, values }] : own;
  const everyPart = snapshot.manifest.parts.map(({ id }) => id);
  const effects = [
    ...accessEffects(before, after),
    ...removals(before, own),
    ...contentEffects(snapshot, ROOT, everyPart),
    ...lateValues(after),
  ];
  const action = changes.length > 0 ? 'update' : 'none';
  return changes.length + effects.length > 0
    ? [{ target: 'root', stack: root.stackName, action, effects, changes }]
    : [];
}

/** Without this check, a first deploy would build a VPC and then fail on the cluster's name. */
function foreignCluster({ manifest, controlPlane, parts, others, place }: Snapshot): Problem[] {
  const { name, kind } = manifest;
  const stack = others.find(({ stackName }) => stackName === `eksctl-${name.replaceAll('_', '-')}-cluster`);
  if (kind !== 'eks' || (controlPlane ? isCreated(parts.get('ControlPlane')) : !stack)) return [];
  const byEksctl = stack || controlPlane?.byEksctl;
  const owner = byEksctl ? `eksctl runs${stack ? ` (stack ${stack.stackName})` : ''}` : 'these stacks did not create';
  return [
    blocks(
      `${place.region} already has a cluster named ${name} that ${owner}, and deploying does not take a cluster over; ` +
        'give the new cluster another name, or add node groups to the existing one with EksCluster.fromAttributes',
    ),
  ];
}

function lostCluster({ manifest, knowsVersions, controlPlane, parts }: Snapshot): Problem[] {
  const stack = parts.get('ControlPlane');
  if (manifest.kind !== 'eks' || !knowsVersions || controlPlane || !stack) return [];
  const remedy = "run 'kube-stacks delete cluster' to remove what is left of it, and deploy again";
  return isCreated(stack) && !isBusy(stack)
    ? [blocks(`cluster ${manifest.name} was deleted outside CloudFormation; ${remedy}`)]
    : [];
}

function codeBehind(snapshot: Snapshot, partIds: string[]): Problem[] {
  const reasons = reasonsBehind(snapshot, partIds);
  return reasons.length > 0 ? [blocks(['the code is behind the live cluster', ...reasons].join('\n  '))] : [];
}
