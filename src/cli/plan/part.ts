import { isDeepStrictEqual } from 'node:util';
import { filterEntries } from '../../common/records';
import { chooseAddonVersion, completeAddonVersion } from '../../contract/addon-versions';
import { addonOutput, AddonsOutput, ControlPlaneOutput } from '../../contract/deployed';
import type { AddonManifest, PartManifest } from '../../contract/manifest';
import { minorOf } from '../../contract/versions';
import { compatibleAddonVersions, defaultAddonVersion } from '../model/catalog';
import { holderInputs } from '../model/contents';
import type { Circumstances, Effect, Interim, PartUpdate } from '../model/plan';
import { outputOf, type Snapshot } from '../model/snapshot';
import { accessChanges } from '../templates/access';
import { isContentType } from '../templates/contents';
import { diffTemplates, type EntryChange, hidingInputs } from '../templates/diff';
import type { Resource, Template } from '../templates/template';
import { withParameters } from '../templates/values';
import { contentEffects } from './contents/changes';
import { overwrites } from './drift/differences';
import { changedInputs, type Inputs, inputsOf, resolved } from './inputs';
import { without } from './interims';
import { planMachines, retryEffects, unknownEffects } from './machines';
import { missingIn } from './missing';

/** What deploying one part would do. Every command that deploys asks this. */
export function planPart(snapshot: Snapshot, part: PartManifest, circumstances: Circumstances): PartUpdate {
  const { declared, deployed, settings } = snapshot.templates.get(part.id)!;
  const stack = snapshot.parts.get(part.id);
  const inputs = inputsOf(snapshot, part, circumstances.coming);
  const missing = missingIn(snapshot, part);
  // With its inputs written in, the deployed template stays as it is wherever an interim does not edit it.
  const frozen = deployed && withParameters(deployed, inputs.before);
  const lost = missing.flatMap(({ logicalIds }) => logicalIds);
  const base = frozen && lost.length > 0 ? without(frozen, lost, stack!.outputs) : frozen;
  const mending: Interim[] =
    base && lost.length > 0
      ? [{ purpose: `to forget ${missing.map(({ name }) => name).join(', ')}`, template: base }]
      : [];

  const facts = { snapshot, part, base, inputs, circumstances };
  const machines = planMachines(facts);
  const changes = [
    ...diffTemplates(deployed ?? {}, declared, holderInputs(snapshot, part.id)),
    ...(deployed ? ownChanges(snapshot, part, inputs) : []),
  ];
  const [before, after] = [base ?? {}, declared].map((template) => resolved(snapshot, template, inputs.after));
  const addons = addonUpdates(snapshot, part);
  const certain: Effect[] = [
    ...versionEffects(snapshot, part, circumstances),
    ...machines.effects,
    ...(deployed ? retryEffects(facts) : []),
    ...missing.map(({ name }): Effect => ({ kind: 'revert', reason: `${name} was deleted, and is made again` })),
    ...addons.filter(({ from, to }) => from !== to),
    ...accessEffects(before, after),
    ...removals(deployed ?? {}, changes),
    ...contentEffects(snapshot, part.id, circumstances.coming),
  ];
  certain.push(...overwrites(snapshot, part, circumstances.coming, [...certain, ...addons]));
  const unknown = deployed ? unknownEffects(facts, changes) : [];
  // That a pool's nodes may roll is no proof of a change.
  const proven = certain.filter((effect) => effect.kind !== 'unknown' || effect.poolNodes === undefined);
  const action = !deployed ? 'create' : changes.length + proven.length > 0 ? 'update' : 'none';
  const untouched = sameTemplate(deployed ?? {}, declared) && settings.length + changedInputs(inputs).length === 0;
  return {
    part,
    action,
    idle: action === 'none' && untouched && certain.length + unknown.length === 0 && !machines.retries,
    changes,
    effects: [...certain, ...unknown].map((effect) => ({ ...effect, part: part.id })),
    interims: [...mending, ...machines.interims],
    replaced: machines.replaced,
    ssm: inputs.ssm,
    circumstances,
    problems: machines.problems,
  };
}

/** The CDK's own resource changes with each of its releases, and is no reason to deploy. */
export function sameTemplate(a: Template, b: Template): boolean {
  const essence = ({ Resources, Conditions, ...rest }: Template): unknown =>
    JSON.parse(
      JSON.stringify({
        ...rest,
        Resources: { ...Resources, CDKMetadata: undefined },
        Conditions: { ...Conditions, CDKMetadataAvailable: undefined },
      }),
    );
  return isDeepStrictEqual(essence(a), essence(b));
}

/** The stack's own settings, and the values that reach it from outside its template, apart from a release or an image. */
function ownChanges(snapshot: Snapshot, part: PartManifest, inputs: Inputs): EntryChange[] {
  const { settings } = snapshot.templates.get(part.id)!;
  const release = snapshot.manifest.nodeGroups.find(({ name }) => name === part.nodeGroup)?.release.parameter;
  const images = snapshot.manifest.nodePools?.find(({ name }) => name === part.nodePool)?.images ?? [];
  const published = [release, ...images.map(({ parameter }) => parameter)].map((path) => snapshot.ssm.get(path ?? ''));
  const { before, after } = inputs;
  const values = changedInputs(inputs)
    .filter((name) => !published.includes(after[name]))
    .map((name) => ({ path: `Parameters.${name}`, from: before[name], to: after[name] }));
  const all = [...settings, ...hidingInputs(values, holderInputs(snapshot, part.id))];
  return all.length > 0 ? [{ logicalId: part.id, type: 'Stack', change: 'modify', values: all }] : [];
}

function versionEffects(snapshot: Snapshot, part: PartManifest, { controlPlaneVersion }: Circumstances): Effect[] {
  const recorded = part.role === 'control-plane' && outputOf(snapshot, part.id, ControlPlaneOutput.VERSION);
  const to = snapshot.manifest.version;
  if (!recorded || recorded === to) return [];
  const from = snapshot.controlPlane?.oldestVersion ?? controlPlaneVersion;
  const reason = from === to ? `the stack still says ${recorded}` : 'the code has another version';
  return [{ kind: 'version', reason, from, to }];
}

/** The add-ons that the stack gives another version. It sends their settings again even if that version already runs. */
function addonUpdates(snapshot: Snapshot, part: PartManifest): Effect[] {
  return snapshot.manifest.addons.flatMap((addon): Effect[] => {
    const recorded = addon.part === part.id ? outputOf(snapshot, part.id, addonOutput(addon.name)) : undefined;
    const from = snapshot.addons.find(({ name }) => name === addon.name)?.version ?? recorded;
    const to = recorded && addonDestination(snapshot, addon, from);
    return to && to !== recorded ? [{ kind: 'addon', reason: addon.name, from, to }] : [];
  });
}

/** The version that a deploy would give an add-on, or undefined if it would leave the choice as it was. */
export function addonDestination(snapshot: Snapshot, addon: AddonManifest, live?: string): string | undefined {
  const { name, part, version, partialVersion } = addon;
  if (version) return version;
  const minor = minorOf(snapshot.manifest.dataPlaneVersion);
  const offered = snapshot.catalog?.addons.get(name);
  const compatible = compatibleAddonVersions(offered, minor);
  if (partialVersion) return completeAddonVersion(partialVersion, compatible, live);
  if (outputOf(snapshot, part, AddonsOutput.VERSION) === minor) return undefined;
  const choices = compatible.map((each) => ({
    version: each,
    isDefault: each === defaultAddonVersion(offered, minor),
  }));
  return chooseAddonVersion(choices, live) ?? `the default for ${minor}`;
}

export function accessEffects(before: Template, after: Template): Effect[] {
  // A resource that is retained when it leaves the template goes on granting what it did.
  const Resources = { ...filterEntries(before.Resources, isRetained), ...after.Resources };
  return accessChanges(before, { ...after, Resources }).map(({ change, kind, text }) => ({
    kind: change,
    access: kind,
    reason: text,
  }));
}

/** A manifest's or a chart's own resources are left out. What their removal does is an effect on each object or release. */
export function removals({ Resources = {} }: Template, changes: EntryChange[]): Effect[] {
  return changes
    .filter(({ change, type }) => change === 'remove' && type.includes('::') && !isContentType(type))
    .map(({ logicalId, type }) => ({
      kind: isRetained(Resources[logicalId]) ? 'keep' : 'delete',
      reason: `${logicalId} (${type})`,
    }));
}

function isRetained({ DeletionPolicy = '' }: Resource): boolean {
  return /^Retain/.test(DeletionPolicy);
}
