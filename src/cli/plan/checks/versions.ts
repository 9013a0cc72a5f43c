import { isDeepStrictEqual } from 'node:util';
import { completeAddonVersion } from '../../../contract/addon-versions';
import { ResourceType } from '../../../contract/requests';
import { deployedEtcdShape, etcdChangeProblem, type SelfManagedDetails } from '../../../contract/self-managed';
import { compareVersions, MAX_KUBELET_SKEW, minorDistance, minorOf } from '../../../contract/versions';
import { compatibleAddonVersions, defaultAddonVersion } from '../../model/catalog';
import { blocks, type Problem, warns } from '../../model/problem';
import { ROLES } from '../../model/roles';
import { nodeVersionOf, partWithRole, sourceOf } from '../../model/snapshot';
import { labelOf, reasonsBehind, statusRows } from '../status-rows';
import { rollbackProblems } from './rollback-window';
import { deployedGroups, deployedIds, deploysControlPlane, distance, type Situation } from './situation';

export function oneMinorForward(situation: Situation): Problem[] {
  const { state, rollback, steps, upgrade } = situation;
  const { manifest, controlPlane, catalog } = state;
  if (!controlPlane) return [];
  const [from, to] = [controlPlane.oldestVersion, manifest.version];
  if (rollback) {
    if (compareVersions(to, from) <= 0) return [];
    return [blocks(`the code is at ${to}, ahead of the control plane's ${from}, so there is nothing to roll back`)];
  }
  if (!upgrade && !deploysControlPlane(situation)) return aheadOfAttached(situation, from);
  const behind = reasonsBehind(state, deployedIds(steps));
  if (behind.length > 0) return behind.map(blocks);
  if (to === from) return [];
  if (manifest.kind === 'attached') {
    return [blocks(`the control plane runs ${from}; upgrade it to ${to} with the tool that owns it first`)];
  }
  if (!deploysControlPlane(situation)) {
    return [blocks(`the control plane runs ${from} and the code says ${to}; run 'kube-stacks upgrade' first`)];
  }
  if (minorDistance(to, from) > 1) {
    const next = `1.${Number(from.split('.')[1]) + 1}`;
    return [blocks(`${from} to ${to} skips a minor; set version to ${next} in ${sourceOf(manifest)} first`)];
  }
  if (manifest.kind === 'eks' && catalog && !catalog.versions.some(({ version }) => version === to)) {
    return [blocks(`EKS does not offer ${to} in this region`)];
  }
  return [];
}

/** In a cluster of this library, the check of needed parts names the control plane as a target instead. */
function aheadOfAttached({ state, steps }: Situation, running: string): Problem[] {
  const { kind, parts, dataPlaneVersion } = state.manifest;
  const wanted = parts
    .filter(({ id, role }) => kind === 'attached' && ROLES[role].dataPlane && deployedIds(steps).includes(id))
    .map((part) => nodeVersionOf(state.manifest, part) ?? dataPlaneVersion)
    .find((version) => minorDistance(version, running) > 0);
  return wanted
    ? [blocks(`the control plane runs ${running}; upgrade it to ${wanted} with the tool that owns it first`)]
    : [];
}

/** A rollback cannot undo a move of the control plane, so its guard lets nothing else change with it. */
export function versionChangesAlone(situation: Situation): Problem[] {
  if (distance(situation) === 0) return [];
  const { id } = partWithRole(situation.state.manifest, 'control-plane')!;
  const { deployed, declared } = situation.state.templates.get(id) ?? {};
  const [before, after] = [deployed, declared].map(
    (template) =>
      Object.values(template?.Resources ?? {}).find(({ Type }) => Type === ResourceType.VERSION_GUARD)?.Properties,
  );
  return before?.Version !== after?.Version && !isDeepStrictEqual(before?.Settings, after?.Settings)
    ? [
        blocks(
          `${id} would change its version and other settings at once; deploy the other settings before or after the upgrade`,
        ),
      ]
    : [];
}

export function etcdCanChange({ state }: Situation): Problem[] {
  const outputs = state.parts.get(partWithRole(state.manifest, 'etcd')!.id)!.outputs;
  const { etcdVersion, etcdMemberCount } = state.manifest.details as SelfManagedDetails;
  const wanted = { Version: etcdVersion, MemberCount: String(etcdMemberCount) };
  const problem = etcdChangeProblem(deployedEtcdShape(outputs), wanted);
  if (problem) return [blocks(problem)];
  const running = state.etcd.length;
  return running < etcdMemberCount ? [blocks(`only ${running} of ${etcdMemberCount} etcd members are in service`)] : [];
}

export function rollbackWindow(situation: Situation): Problem[] {
  const { state, evidence } = situation;
  const problems = rollbackProblems(
    state.manifest,
    state.controlPlane!,
    state.catalog!.versions,
    evidence.upgradedAt,
    evidence.now,
  );
  return problems.some(({ blocking }) => blocking) ? problems : [...unrecordedRises(situation), ...problems];
}

/** CloudFormation compares a template with the last one, so it cannot take back a rise that it never saw. */
function unrecordedRises({ state, steps }: Situation): Problem[] {
  if (state.manifest.kind === 'self-managed') return [];
  return statusRows(state)
    .filter((row) => row.state === 'behind' && row.stack === row.code && deployedIds(steps).includes(row.part!))
    .map((row) =>
      blocks(
        `${labelOf(row)} went to ${row.live} outside its stack, which still says ${row.stack}; deploy ${row.part} alone at ${row.live} first, or go back with the tool that raised it`,
      ),
    );
}

export function kubeletSkew(situation: Situation): Problem[] {
  const { state, rollback } = situation;
  const target = state.manifest.version;
  if (distance(situation) === 0) return [];
  if (rollback) {
    const moving = deployedGroups(situation);
    return state.groups
      .filter((group) => !moving.includes(group) && minorDistance(group.version, target) > 0)
      .map(({ name, version }) => blocks(`node group ${name} would stay at ${version}, ahead of ${target}`));
  }
  // The control plane moves first, so every group meets it at the version that it runs now.
  return state.groups
    .filter(({ version }) => minorDistance(target, version) > MAX_KUBELET_SKEW)
    .map(({ name, version }) =>
      blocks(
        `node group ${name} runs ${version}, more than ${MAX_KUBELET_SKEW} minors behind ${target}; raise it first`,
      ),
    );
}

export function managedGroupsMatch(situation: Situation): Problem[] {
  const { state } = situation;
  const { controlPlane } = state;
  if (!controlPlane || distance(situation) <= 0) return [];
  return state.groups
    .filter(({ type, version }) => type === 'managed' && minorDistance(controlPlane.version, version) > 0)
    .map(({ name, version }) =>
      blocks(
        `EKS upgrades the control plane only when every managed group is at its current version, ${controlPlane.version}; ${name} runs ${version}`,
      ),
    );
}

export function insightsPass(situation: Situation): Problem[] {
  const { state, evidence, rollback, steps } = situation;
  if (distance(situation) === 0) return [];
  // A rollback starts with the nodes and add-ons, whose insights fail until it has. EKS judges them again itself.
  const lowersDataPlane = state.manifest.parts.some(
    ({ id, role }) => ROLES[role].dataPlane && deployedIds(steps).includes(id),
  );
  const aboutToPass = (name: string): boolean => rollback && lowersDataPlane && /skew|add-?on/i.test(name);
  return (evidence.insights ?? [])
    .filter(({ status }) => status !== 'PASSING')
    .map(({ name, status, reason }) => ({
      blocking: status === 'ERROR' && !aboutToPass(name),
      message: `${name} is ${status}${reason ? `: ${reason}` : ''}`,
    }));
}

export function compatibleAddons(situation: Situation): Problem[] {
  const { state, steps, upgrade } = situation;
  const { manifest, catalog } = state;
  if (!catalog) return [];
  const moving = manifest.addons.filter(({ part }) => part && deployedIds(steps).includes(part));
  const mismatch = (name: string, version: string, minor: string): string | undefined => {
    const compatible = compatibleAddonVersions(catalog.addons.get(name), minor);
    if (compatible.includes(version)) return undefined;
    const remedy = compatible.length > 0 ? `${compatible[0]} is` : 'no version is';
    return `${name} ${version} is not compatible with ${minor}; ${remedy}`;
  };

  const minor = minorOf(manifest.dataPlaneVersion);
  const declared = moving.map(({ name, version, partialVersion }) => {
    if (version) return mismatch(name, version, minor);
    if (partialVersion) {
      const build = completeAddonVersion(partialVersion, compatibleAddonVersions(catalog.addons.get(name), minor));
      return mismatch(name, build ?? partialVersion, minor);
    }
    return defaultAddonVersion(catalog.addons.get(name), minor) ? undefined : `${name} has no version for ${minor}`;
  });
  const minorChanges = situation.rollback ? distance(situation) < 0 : distance(situation) !== 0;
  const staying = state.addons
    .filter(({ name }) => minorChanges && !moving.some((addon) => addon.name === name))
    .map(({ name, version }) => ({ name, message: mismatch(name, version, manifest.version) }));
  // With dataPlaneVersion or with targets, leaving the add-ons behind for a while is what the user asked for.
  const isMeant = (name: string): boolean =>
    manifest.dataPlaneVersion !== manifest.version ||
    (!upgrade && manifest.addons.some((addon) => addon.name === name));
  return [
    ...declared.flatMap((message) => (message ? [blocks(message)] : [])),
    ...staying.flatMap(({ name, message }) =>
      message ? [(isMeant(name) ? warns : blocks)(`${message}, and this upgrade does not move it`)] : [],
    ),
  ];
}
