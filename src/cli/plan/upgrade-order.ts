import { partialAddonVersion } from '../../contract/addon-versions';
import { ControllerOutput, followsControlPlane } from '../../contract/controllers';
import { AddonsOutput } from '../../contract/deployed';
import type { PartManifest, PartRole } from '../../contract/manifest';
import { compareVersions } from '../../contract/versions';
import { stacksOf } from '../model/deployment';
import { holdsAddons, ROLES, type Stage } from '../model/roles';
import { outputOf, type Snapshot } from '../model/snapshot';
import { targetOf } from '../model/targets';
import { type StatusRow, statusRows } from './status-rows';

/** Parts that an upgrade deploys side by side. */
export interface Wave {
  readonly stage: Stage;
  readonly parts: string[];
}

/**
 * The waves that remain, in order. Nothing records progress: a part is in one for as long as its code, stack and live
 * values disagree, which is what lets an interrupted upgrade resume.
 */
export function upgradeWaves(state: Snapshot, { rollback, hold }: { rollback: boolean; hold: string[] }): Wave[] {
  const due = dueParts(state).filter((part) => !(rollback && wouldRise(state, part)) && !hold.includes(targetOf(part)));
  const rows = Object.entries(ROLES)
    .flatMap(([role, { upgrade }]) => (upgrade ? [{ role, ...upgrade }] : []))
    .sort((a, b) => a.order - b.order);
  // etcd goes before the control plane either way.
  const core = rows.filter(({ role }) => !ROLES[role as PartRole].dataPlane);
  const ordered = rollback ? [...rows.filter((row) => !core.includes(row)).reverse(), ...core] : rows;
  const waves = ordered.flatMap(({ role, stage }) => {
    const ids = due.filter((part) => part.role === role).map(({ id }) => id);
    return firstAlone(stage, ids);
  });

  // One at a time, since a controller's webhook can refuse another's objects while it restarts.
  const controllers = (stage: Stage, follow: boolean): Wave[] =>
    (state.manifest.controllers ?? [])
      .filter(({ name, part }) => followsControlPlane(name) === follow && due.some(({ id }) => id === part))
      .map(({ part }) => ({ stage, parts: [part] }));
  const [leaders, autoscaler] = [controllers('controllers', false), controllers('autoscaler', true)];
  const [pools, rest] = [true, false].map((is) => waves.filter(({ stage }) => is === (stage === 'node-pools')));
  return rollback ? [...pools, ...autoscaler, ...rest, ...leaders] : [...leaders, ...rest, ...autoscaler, ...pools];
}

/** The first of several goes alone, so that a fault shows before it has reached them all. */
export function firstAlone(stage: Stage, ids: string[]): Wave[] {
  return [ids.slice(0, 1), ids.slice(1)].filter((parts) => parts.length > 0).map((parts) => ({ stage, parts }));
}

/** The deployed parts whose versions a deploy would change. */
export function dueParts(state: Snapshot): PartManifest[] {
  const rows = statusRows(state);
  const stacks = stacksOf(state);
  return state.manifest.parts.filter((part) => stacks.has(part.id) && isDue(state, part, rows));
}

function isDue(state: Snapshot, part: PartManifest, rows: StatusRow[]): boolean {
  if (holdsAddons(part)) {
    const deployedFor = outputOf(state, part.id, AddonsOutput.VERSION);
    if (deployedFor !== undefined && deployedFor !== state.manifest.dataPlaneVersion) return true;
  }
  return rows.some((row) => row.part === part.id && deployChanges(row));
}

/** Such as a group that an earlier upgrade held back, which a rollback must not take forward. */
function wouldRise(state: Snapshot, part: PartManifest): boolean {
  if (holdsAddons(part)) {
    const deployedFor = outputOf(state, part.id, AddonsOutput.VERSION);
    const rise = deployedFor ? compareVersions(state.manifest.dataPlaneVersion, deployedFor) : 0;
    if (rise !== 0) return rise > 0;
  }
  const controller = state.manifest.controllers?.find((each) => each.part === part.id);
  if (controller) return compareVersions(controller.version, outputOf(state, part.id, ControllerOutput.VERSION)!) > 0;
  // Image ids have no order, so a different one may well be the earlier one.
  const hasOrder = state.manifest.nodeGroups.some(({ name, amiType }) => name === part.nodeGroup && amiType);
  const verdicts = statusRows(state)
    .filter((row) => row.part === part.id && row.component !== 'image' && (row.component !== 'release' || hasOrder))
    .map((row) => row.state);
  return verdicts.includes('pending') && !verdicts.includes('behind');
}

function deployChanges(row: StatusRow): boolean {
  // An add-on whose build the code leaves open moves only with the minor, so a deploy would leave it as it is.
  const isOpen = row.component === 'addon' && (row.code === 'default' || partialAddonVersion(row.code) !== undefined);
  if (row.state === 'stale') return !isOpen;
  return ['pending', 'behind', 'rolling'].includes(row.state);
}
