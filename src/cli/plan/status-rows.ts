import { addonLockKey, isBuildOf } from '../../contract/addon-versions';
import { addonOutput, AddonsOutput, ControlPlaneOutput, NodeGroupOutput } from '../../contract/deployed';
import type { AddonManifest, NodeGroupManifest } from '../../contract/manifest';
import type { Architecture } from '../../contract/node-pools';
import { EtcdOutput, type SelfManagedDetails } from '../../contract/self-managed';
import { compareReleases, compareVersions, minorDistance } from '../../contract/versions';
import { needsRepair, wayForward } from '../aws/stack-status';
import { orphansOf, stacksOf } from '../model/deployment';
import { nodesOf, poolInPart } from '../model/pools';
import { isInPlace, leftoversOf, wayOut } from '../model/replacement';
import {
  groupInPart,
  liveGroup,
  outputOf,
  partOfGroup,
  partWithRole,
  type Snapshot,
  sourceOf,
  versionProp,
} from '../model/snapshot';
import { type Order, type Verdict, verdictOf } from '../model/verdict';
import { fateOf } from './orphans';
import { controllerRows, poolRows } from './pools/rows';

export interface StatusRow {
  readonly component:
    | 'control-plane'
    | 'etcd'
    | 'addon'
    | 'node-group'
    | 'release'
    | 'controller'
    | 'node-pool'
    | 'image'
    | 'certificate-authority'
    | 'stack'
    | 'replacement'
    | 'access-entry'
    | 'pod-identity'
    | 'object'
    | 'chart'
    | 'kubernetes';
  readonly name?: string;
  /** Absent in the row of a version, or of whether something exists. */
  readonly setting?: string;
  /** The id of the part that deploys it. */
  readonly part?: string;
  /** A version, or the policy that picks one at deploy time. */
  readonly code?: string;
  readonly stack?: string;
  readonly live?: string;
  readonly state: Verdict | 'orphan' | 'failed' | 'unmanaged' | 'replacing' | 'rolling' | 'drifted' | 'unknown';
  /** Which of a pool's images the row is of. */
  readonly architecture?: Architecture;
  /** How many nodes a pool has, in all or of that architecture, and how many of the latter run another image. */
  readonly nodes?: number;
  readonly nodesBehind?: number;
  /** What to change, and where. */
  readonly advice?: string;
}

/** Something that another tool owns, or that could not be read, is shown, and is nobody's drift. */
export function isDrift(row: StatusRow): boolean {
  return !['ok', 'unmanaged', 'unknown'].includes(row.state);
}

export function labelOf({ component, name, setting, architecture }: StatusRow): string {
  if (setting) return `${labelOf({ component, name, state: 'ok' })} ${setting}`;
  if (component === 'release') return `node-group/${name} release`;
  if (component === 'image') return `node-pool/${name} ${architecture} image`;
  return name ? `${component}/${name}` : component;
}

export function statusRows(state: Snapshot): StatusRow[] {
  const { manifest } = state;
  return [
    controlPlaneRow(state),
    ...etcdRows(state),
    ...manifest.addons.flatMap((addon) => addonRows(state, addon)),
    ...manifest.nodeGroups.flatMap((group) => groupRows(state, group)),
    ...controllerRows(state),
    ...poolRows(state),
    ...undeclaredRows(state),
    ...replacementRows(state),
    ...[...stacksOf(state)]
      .filter(([, stack]) => needsRepair(stack))
      .map(([part, stack]): StatusRow => ({
        component: 'stack',
        name: part,
        part,
        stack: stack.status,
        state: 'failed',
        advice: wayForward(stack.status, (manifest.parts.find(({ id }) => id === part) ?? manifest.parts[0]).stackId),
      })),
  ];
}

const UPGRADE = "run 'kube-stacks upgrade'";
const DEPLOY = "run 'kube-stacks deploy'";

function controlPlaneRow(state: Snapshot): StatusRow {
  const { manifest, controlPlane } = state;
  const part = partWithRole(manifest, 'control-plane')?.id;
  const stack = outputOf(state, part, ControlPlaneOutput.VERSION);
  // While controllers differ, the one that disagrees with the code is the one to show.
  const live = controlPlane?.version === manifest.version ? controlPlane.oldestVersion : controlPlane?.version;
  const verdict = verdictOf(manifest.version, stack, live, compareVersions);
  const owned = manifest.kind !== 'attached';
  const advice = {
    ok: undefined,
    behind: `set version to ${live} in ${sourceOf(manifest)}, then ${UPGRADE}`,
    pending: owned ? UPGRADE : `upgrade the control plane with the tool that owns it, then ${UPGRADE}`,
    stale: `${UPGRADE}, which records ${live} in the stack`,
    missing: owned ? DEPLOY : `no cluster is named ${manifest.name} here; check the name, the account and the region`,
  }[verdict];
  return { component: 'control-plane', part, code: manifest.version, stack, live, state: verdict, advice };
}

function etcdRows(state: Snapshot): StatusRow[] {
  const part = partWithRole(state.manifest, 'etcd')?.id;
  if (!part) return [];
  const code = (state.manifest.details as SelfManagedDetails).etcdVersion;
  const stack = outputOf(state, part, EtcdOutput.VERSION);
  const newestFirst = [...state.etcd].sort((a, b) => compareVersions(b, a));
  const live = newestFirst.find((version) => version !== code) ?? newestFirst[0];
  const verdict = verdictOf(code, stack, live, compareVersions);
  const advice = {
    ok: undefined,
    behind: `set the etcd version to ${live} in ${sourceOf(state.manifest)}`,
    pending: UPGRADE,
    stale: UPGRADE,
    missing: stack ? "no member answers: see 'kube-stacks etcd status'" : DEPLOY,
  }[verdict];
  return [{ component: 'etcd', part, code, stack, live, state: verdict, advice }];
}

function addonRows(state: Snapshot, addon: AddonManifest): StatusRow[] {
  const { manifest } = state;
  const live = state.addons.find(({ name }) => name === addon.name)?.version;
  // An add-on with no part may be waiting for the first node group.
  if (!addon.part && !live) return [];
  const stack = outputOf(state, addon.part, addonOutput(addon.name));
  const stackMinor = outputOf(state, addon.part, AddonsOutput.VERSION);
  const awaitsMinor =
    live && !addon.version && stackMinor && compareVersions(stackMinor, manifest.dataPlaneVersion) < 0;
  const { partialVersion } = addon;
  // Any build of a partial version satisfies it.
  const unmet = partialVersion && live && !isBuildOf(partialVersion, live) ? partialVersion : undefined;
  const verdict = awaitsMinor && !unmet ? 'pending' : verdictOf(addon.version ?? unmet, stack, live, compareVersions);
  const isLocked = partialVersion ? addon.version !== undefined : addon.policy === 'locked';
  const pin =
    isLocked && !unmet
      ? `set ${addonLockKey(addon.name, partialVersion)} to ${live} in ${manifest.lockFile}`
      : `set the version of add-on ${addon.name} to ${live} in ${sourceOf(manifest)}`;
  const advice = {
    ok: undefined,
    behind: `${pin}, then ${DEPLOY}`,
    pending: UPGRADE,
    stale: addon.version ? DEPLOY : `${pin}, then ${DEPLOY}`,
    missing: missingAdvice(stack),
  }[verdict];
  const code = addon.version ?? partialVersion ?? addon.policy;
  return [{ component: 'addon', name: addon.name, part: addon.part, code, stack, live, state: verdict, advice }];
}

function groupRows(state: Snapshot, group: NodeGroupManifest): StatusRow[] {
  const { manifest } = state;
  const { name } = group;
  const part = partOfGroup(manifest, name)?.id;
  const live = liveGroup(state, name);
  const stack = outputOf(state, part, NodeGroupOutput.VERSION);
  const verdict = verdictOf(group.version, stack, live?.version, compareVersions);
  const advice = {
    ok: undefined,
    behind: `set ${versionProp(manifest, group)} to ${live?.version} in ${sourceOf(manifest)}, then ${UPGRADE}`,
    pending: UPGRADE,
    stale: UPGRADE,
    missing: missingAdvice(stack),
  }[verdict];
  const common = { name, part, code: group.version, stack, live: live?.version };
  const row: StatusRow = { component: 'node-group', ...common, state: verdict, advice };
  return live ? [row, releaseRow(state, group, live.release)] : [row];
}

function releaseRow(state: Snapshot, group: NodeGroupManifest, live: string | undefined): StatusRow {
  const { manifest } = state;
  const { name, amiType, release } = group;
  const part = partOfGroup(manifest, name)?.id;
  const stack = outputOf(state, part, NodeGroupOutput.RELEASE);
  // Image ids have no order, so a different one in the code always counts as not applied yet.
  const order: Order = amiType ? (a, b) => compareReleases(amiType, a, b) : () => 1;
  const verdict = live === undefined ? 'ok' : verdictOf(release.value, stack, live, order);
  const patch = `run 'kube-stacks upgrade nodegroup ${name}'`;
  const pin =
    release.policy === 'locked'
      ? `set ${amiType} to ${live} in ${manifest.lockFile}`
      : `pin node group ${name} to ${live} in ${sourceOf(manifest)}`;
  const advice = { ok: undefined, missing: undefined, behind: `${pin}, then ${patch}`, pending: patch, stale: patch };
  const code = release.value ?? release.policy;
  return { component: 'release', name, part, code, stack, live, state: verdict, advice: advice[verdict] };
}

function missingAdvice(stack: string | undefined): string {
  return stack ? `it was deleted outside CloudFormation; ${DEPLOY}, which makes it again` : DEPLOY;
}

function replacementRows(state: Snapshot): StatusRow[] {
  return (state.replacements ?? []).map((replacement) => {
    const outside = leftoversOf(state, replacement).map(({ physicalName }) => physicalName);
    const beside = outside.length > 0 ? `${outside.join(' and ')} still runs outside the stack` : 'it has begun';
    const what = isInPlace(replacement) ? beside : `its pods are moving to ${replacement.new}`;
    const advice = replacement.undone ? wayOut(replacement) : `${what}; ${wayOut(replacement)}`;
    return { component: 'replacement', name: replacement.old, state: 'replacing', advice };
  });
}

function undeclaredRows(state: Snapshot): StatusRow[] {
  const leftovers = (state.replacements ?? []).flatMap((replacement) => leftoversOf(state, replacement));
  return [
    ...orphansOf(state).map((part): StatusRow => ({
      component: part.nodeGroup ? 'node-group' : part.nodePool ? 'node-pool' : 'stack',
      name: part.nodeGroup ?? part.nodePool ?? part.id,
      ...(part.nodePool && { nodes: nodesOf(poolInPart(state, part.id)).length }),
      live: groupInPart(state, part.id)?.version,
      state: 'orphan',
      advice: fateOf(state, part).advice,
    })),
    ...state.groups
      .filter(({ declared, part }) => !declared && !part)
      .map((group): StatusRow => ({
        component: 'node-group',
        name: group.name,
        live: group.version,
        state: leftovers.includes(group) ? 'replacing' : 'unmanaged',
      })),
    ...state.addons
      .filter(({ name }) => !state.manifest.addons.some((addon) => addon.name === name))
      .map(({ name, version }): StatusRow => ({ component: 'addon', name, live: version, state: 'unmanaged' })),
  ];
}

/**
 * Why deploying these parts would take the cluster back. Everything follows the control plane's version, so that counts
 * whatever is deployed. Lowering a pin below what its own stack deployed is the user's edit, and does not count.
 */
export function reasonsBehind(state: Snapshot, partIds: string[]): string[] {
  const isPin = (row: StatusRow): boolean => row.component === 'addon' || row.component === 'release';
  const rows = statusRows(state)
    .filter((row) => row.state === 'behind' && !(isPin(row) && row.stack === row.live))
    .filter((row) => row.component === 'control-plane' || partIds.includes(row.part!));
  const reasons = rows
    .filter((row, index) => rows.findIndex(({ advice }) => advice === row.advice) === index)
    .map((row) => `${labelOf(row)} runs ${row.live ?? row.stack} and the code says ${row.code}: ${row.advice}`);
  if (reasons.length === 0 || lowersKubeadmMinor(state)) return reasons;
  return [...reasons, "to go back on purpose, run 'kube-stacks upgrade --rollback'"];
}

/** A rollback always refuses this, so it is no advice. */
function lowersKubeadmMinor({ manifest, controlPlane }: Snapshot): boolean {
  return (
    manifest.kind === 'self-managed' && minorDistance(manifest.version, controlPlane?.version ?? manifest.version) < 0
  );
}
