import { NodeGroupOutput, NodeGroupResource, NOTHING } from '../../contract/deployed';
import { decide } from '../../contract/group-changes';
import { chooseSize, whyOutgrown } from '../../contract/group-size';
import type { PartManifest } from '../../contract/manifest';
import { Refusal } from '../../contract/refusal';
import { ResourceType, type SizeRequest } from '../../contract/requests';
import { minorOf } from '../../contract/versions';
import { isPaused } from '../aws/stack-status';
import type { Circumstances, Effect } from '../model/plan';
import { blocks, type Problem } from '../model/problem';
import { groupInPart, type LiveGroup, type Snapshot } from '../model/snapshot';
import { diffTemplates, type EntryChange } from '../templates/diff';
import { referencesIn, type Resource, type Template } from '../templates/template';
import { withValues } from '../templates/values';
import { imageAnswer } from './image-lookup';
import { type Inputs, resolved } from './inputs';
import { lateValueIn } from './late-values';
import { type ManagedPlan, planManagedGroup, requestIn, shrinkEffects, situationOf } from './managed-group';
import { controllerEffects, planPool } from './pools/effects';

const AUTO_SCALING_GROUP = 'AWS::AutoScaling::AutoScalingGroup';
const MANAGED_GROUP = 'AWS::EKS::Nodegroup';
const LAUNCH_TEMPLATE = 'AWS::EC2::LaunchTemplate';
const ROLLING = /^Properties\.(LaunchTemplate|MixedInstancesPolicy|VPCZoneIdentifier)\b/;

export interface MachinePlan extends ManagedPlan {
  readonly problems: Problem[];
  /** As in `PartUpdate`. */
  readonly replaced?: string[];
}

export interface MachineFacts {
  readonly snapshot: Snapshot;
  readonly part: PartManifest;
  /** The deployed template with its inputs written in. Absent for a new stack. */
  readonly base?: Template;
  readonly inputs: Inputs;
  readonly circumstances: Circumstances;
}

/** What deploying a part does to its machines: a group's or a pool's nodes, the controllers or etcd's members. */
export function planMachines(facts: MachineFacts): MachinePlan {
  const none = { effects: [], interims: [], retries: false, problems: [] };
  try {
    const plan = { ...none, ...play(facts) };
    return { ...plan, effects: plan.effects.map((effect) => withAlternative(facts, effect)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...none, problems: [blocks(`node group ${facts.part.nodeGroup}: ${error.message}`)] };
  }
}

function withAlternative({ snapshot, part, base }: MachineFacts, effect: Effect): Effect {
  if (effect.kind !== 'replace') return effect;
  const command = `kube-stacks replace nodegroup ${part.nodeGroup}`;
  const staysManaged = [base, snapshot.templates.get(part.id)!.declared].every(holdsManagedGroup);
  const instead = staysManaged ? `run '${command}'` : `give the group a new name, and run '${command} --with NEW'`;
  return { ...effect, instead };
}

export function holdsManagedGroup(template: Template | undefined): boolean {
  return template?.Resources?.[NodeGroupResource.GROUP]?.Type === MANAGED_GROUP;
}

function play(facts: MachineFacts): Partial<MachinePlan> {
  const { snapshot, part, base, inputs, circumstances } = facts;
  if (part.nodePool) return planPool(facts);
  if (snapshot.manifest.controllers?.some((each) => each.part === part.id)) {
    return { effects: controllerEffects(facts) };
  }
  const { declared, settings } = snapshot.templates.get(part.id)!;
  const outputs = snapshot.parts.get(part.id)?.outputs ?? {};
  const filled = (template: Template): Template => resolved(snapshot, template, inputs.after);
  const deployed = base && filled(base);
  const resolve = (template: Template): Template =>
    withImages(snapshot, filled(template), deployed ?? {}, outputs[NodeGroupOutput.RELEASE]);

  const live = groupInPart(snapshot, part.id);
  const [before, after] = [base, declared].map((template) => template?.Resources?.[NodeGroupResource.GROUP]?.Type);
  if (part.nodeGroup && (!base || !before || !live)) return { effects: [creation(facts, resolve(declared))] };
  if (!base) return {};
  if (live && before !== after) {
    return { effects: [{ kind: 'replace', reason: 'Type changed', nodes: live.desiredSize, from: live.release }] };
  }
  if (!live || after !== MANAGED_GROUP) {
    const [running, wanted] = [base, declared].map(resolve);
    const effects = autoScalingEffects(facts, running, wanted, live);
    const shrinks = live && effects.some(({ kind }) => kind === 'shrink');
    const outgrown = shrinks && whyOutgrown(sizesOf(wanted), sizesOf(running), live.desiredSize);
    return { effects, problems: outgrown ? [blocks(`node group ${part.nodeGroup}: ${outgrown}`)] : [] };
  }

  const release = outputs[NodeGroupOutput.RELEASE];
  return planManagedGroup({
    ...circumstances,
    base,
    declared,
    resolve,
    live,
    last: {
      version: outputs[NodeGroupOutput.VERSION],
      release: requestIn(base).AmiType && release !== NOTHING ? release : undefined,
    },
    retryChanged: inputs.retry?.changed ?? false,
    tagsChange: settings.some(({ path }) => path.startsWith('Tags')),
  });
}

function creation({ snapshot, part, base, circumstances }: MachineFacts, declared: Template): Effect {
  const group = snapshot.manifest.nodeGroups.find(({ name }) => name === part.nodeGroup)!;
  const request = requestIn(declared);
  // For its refusals.
  if (request) decide(situationOf(request, circumstances.controlPlaneVersion));
  return {
    kind: 'create',
    reason: base ? 'it was deleted outside CloudFormation' : 'it is new',
    nodes: group.desiredSize ?? group.minSize,
    to: group.release.value ?? snapshot.releases.get(group.name),
  };
}

/** Writes in what each image lookup would answer. Only a group's stack says which image it has. */
function withImages(snapshot: Snapshot, template: Template, deployed: Template, current = 'its image'): Template {
  const lookups = Object.entries(template.Resources ?? {}).filter(([, { Type }]) => Type === ResourceType.NODE_IMAGE);
  const answers = lookups.map(([id, { Properties: request = {} }]) => [
    `${id}.ImageId`,
    imageAnswer(snapshot, request, deployed.Resources?.[id]?.Properties, current),
  ]);
  return answers.length > 0 ? withValues(template, { attributes: Object.fromEntries(answers) }) : template;
}

function autoScalingEffects(facts: MachineFacts, before: Template, after: Template, live?: LiveGroup): Effect[] {
  const changes = diffTemplates(before, after);
  const edited = (type: string, pattern: RegExp): boolean => pathsIn(changes, type).some((path) => pattern.test(path));
  const rolls = edited(LAUNCH_TEMPLATE, /^Properties/) || edited(AUTO_SCALING_GROUP, ROLLING);
  const [from, to] = [before, after].map(imageOf);
  if (!live) {
    const reason = from === to ? 'its launch settings changed' : 'it moves to another image';
    return rolls ? [{ kind: 'roll', reason, nodes: hostCount(after) }] : [];
  }

  const { snapshot, part } = facts;
  const { version } = snapshot.manifest.nodeGroups.find(({ name }) => name === part.nodeGroup)!;
  const keepsMinor = [version, minorOf(version)].includes(live.version);
  const cause = from === to ? 'its launch settings changed' : 'its release changed';
  const [previous, request] = [before, after].map(sizesOf);
  // CloudFormation sends the bounds with any change to the group, and its tags are the stack's too.
  const tagsChange = snapshot.templates.get(part.id)!.settings.some(({ path }) => path.startsWith('Tags'));
  const updated =
    rolls || tagsChange || edited(AUTO_SCALING_GROUP, /^Properties/) || request.DesiredSize !== previous.DesiredSize;
  const chosen = updated ? chooseSize(request, previous, live.desiredSize) : NaN;
  const size = Number.isNaN(chosen) ? live.desiredSize : Math.min(chosen, live.desiredSize);
  const shrink = shrinkEffects(live.desiredSize, size);
  if (edited(AUTO_SCALING_GROUP, /^Properties\.AutoScalingGroupName/)) {
    return [{ kind: 'replace', reason: 'AutoScalingGroupName changed', nodes: live.desiredSize, from, to }, ...shrink];
  }
  const reason = keepsMinor ? cause : `Kubernetes ${live.version} to ${version}`;
  return rolls ? [{ kind: 'roll', reason, nodes: size, from, to }, ...shrink] : shrink;
}

/** What the templates cannot tell: a value that only a deploy reads, and a lookup of the certificate authorities. */
export function unknownEffects({ snapshot, part, inputs }: MachineFacts, changes: EntryChange[]): Effect[] {
  const { declared } = snapshot.templates.get(part.id)!;
  // What such a value does to a pool's nodes is among the pool's own effects.
  const nodes = part.nodePool ? undefined : (groupInPart(snapshot, part.id)?.desiredSize ?? hostCount(declared));
  const effects = lateValues(declared, inputs.unknown, nodes);
  const rereads = pathsIn(changes, ResourceType.CLUSTER_FACTS).includes('Properties.Revision');
  const reason = "it reads the cluster's certificate authorities again, and rolls if they have changed";
  return rereads ? [{ kind: 'unknown', reason, nodes }, ...effects] : effects;
}

export const RETRIED = 'its last update failed, and what is left of it is tried again';

/** A paused stack already has the template that failed, so no difference shows what a deploy would go on with. */
export function retryEffects({ snapshot, part }: MachineFacts): Effect[] {
  if (!isPaused(snapshot.parts.get(part.id))) return [];
  const hosts = hostCount(snapshot.templates.get(part.id)!.declared);
  return [
    { kind: 'unknown', reason: RETRIED, nodes: groupInPart(snapshot, part.id)?.desiredSize ?? (hosts || undefined) },
  ];
}

/** An effect for each resource that takes one of the `unknown` inputs, or another value that only a deploy reads. */
export function lateValues({ Resources = {} }: Template, unknown: string[] = [], nodes?: number): Effect[] {
  return Object.entries(Resources).flatMap(([logicalId, resource]): Effect[] => {
    // A lookup's properties repeat those of the resources that it watches.
    const own = { ...resource.Properties, Observed: undefined };
    const value = referencesIn(own).find((name) => unknown.includes(name)) ?? lateValueIn(resource.Type, own);
    if (!value) return [];
    const launches = [
      LAUNCH_TEMPLATE,
      MANAGED_GROUP,
      AUTO_SCALING_GROUP,
      ResourceType.NODE_IMAGE,
      ResourceType.NODE_GROUP_LOOKUP,
    ];
    const reason = `${logicalId} takes ${value}, which is read at deploy time`;
    return [{ kind: 'unknown', reason, ...(launches.includes(resource.Type) && { nodes }) }];
  });
}

function pathsIn(changes: EntryChange[], type: string): string[] {
  return changes.filter((change) => change.type === type).flatMap(({ values }) => values.map(({ path }) => path));
}

function resourcesOf({ Resources = {} }: Template, type: string): Resource[] {
  return Object.values(Resources).filter(({ Type }) => Type === type);
}

function imageOf(template: Template): string | undefined {
  const image: unknown = Object(resourcesOf(template, LAUNCH_TEMPLATE)[0]?.Properties?.LaunchTemplateData).ImageId;
  return typeof image === 'string' ? image : undefined;
}

function hostCount(template: Template): number {
  const sizes = resourcesOf(template, AUTO_SCALING_GROUP).map(
    ({ Properties }) => Properties?.DesiredCapacity ?? Properties?.MinSize,
  );
  return sizes.reduce<number>((sum, size) => sum + (Number(size) || 0), 0);
}

function sizesOf(template: Template): SizeRequest {
  const { MinSize, MaxSize } = template.Resources?.[NodeGroupResource.GROUP]?.Properties ?? {};
  const { DesiredSize } = resourcesOf(template, ResourceType.AUTO_SCALING_SIZE)[0]?.Properties ?? {};
  return { GroupLogicalId: NodeGroupResource.GROUP, MinSize, MaxSize, DesiredSize } as SizeRequest;
}
