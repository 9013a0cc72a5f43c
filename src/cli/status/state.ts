import type { ClusterManifest, PartManifest, PartRole } from '../../contract/manifest';
import { compareVersions } from '../../contract/versions';

/** The code, the deployed stacks and the live cluster at one moment. Every decision is a function of this. */
export interface ClusterState {
  readonly manifest: ClusterManifest;
  /** By part id. A part that is not deployed has no entry. */
  readonly stacks: Map<string, StackState>;
  /** The groups that have a stack and are no longer in the code. */
  readonly orphans: string[];
  readonly controlPlane?: LiveControlPlane;
  /** The version of each member of a self-managed cluster's etcd. */
  readonly etcd: string[];
  /** Includes the managed groups that this app does not declare. */
  readonly groups: GroupState[];
  readonly addons: LiveAddon[];
}

export interface StackState {
  readonly name: string;
  readonly status: string;
  readonly outputs: Record<string, string>;
}

export interface LiveControlPlane {
  /** The newest, where controllers differ. */
  readonly version: string;
  /** The oldest, where controllers differ. */
  readonly oldestVersion: string;
  readonly status: string;
  readonly subnetIds: string[];
  readonly extendedSupport: boolean;
}

export interface GroupState {
  /** The name in the code; for a group that the code does not declare, its name in AWS. */
  readonly name: string;
  readonly declared: boolean;
  readonly managed: boolean;
  readonly version: string;
  /** A release or an image id. Absent for an Auto Scaling group with no instances. */
  readonly release?: string;
  readonly status: string;
  readonly subnetIds: string[];
  /** How many nodes a roll adds before it removes any. */
  readonly surge: number;
}

export interface LiveAddon {
  readonly name: string;
  readonly version: string;
  readonly status: string;
}

/** What AWS offers. */
export interface Catalog {
  readonly versions: OfferedVersion[];
  /** By group name, for the version in the code. No entry when AWS publishes none. */
  readonly releases: Map<string, string>;
  /** By add-on name. */
  readonly addons: Map<string, OfferedAddon[]>;
}

export interface OfferedVersion {
  readonly version: string;
  readonly support: 'standard' | 'extended' | 'ended';
  readonly standardSupportEnds?: string;
  readonly extendedSupportEnds?: string;
}

export interface OfferedAddon {
  readonly version: string;
  readonly minors: string[];
  readonly defaultFor: string[];
}

export function partWithRole(manifest: ClusterManifest, role: PartRole): PartManifest | undefined {
  return manifest.parts.find((part) => part.role === role);
}

export function partOfGroup(manifest: ClusterManifest, group: string): PartManifest | undefined {
  return manifest.parts.find((part) => part.nodeGroup === group);
}

export function outputOf(state: ClusterState, partId: string | undefined, output: string): string | undefined {
  return partId === undefined ? undefined : state.stacks.get(partId)?.outputs[output];
}

export function liveGroup(state: ClusterState, name: string): GroupState | undefined {
  return state.groups.find((group) => group.declared && group.name === name);
}

/** Where the user changes the cluster's version. */
export function sourceOf(manifest: ClusterManifest): string {
  const place = manifest.configFile ?? manifest.declaredAt;
  return place ? `${manifest.path} (${place})` : manifest.path;
}

/** The version that EKS installs when none is named. */
export function defaultAddonVersion(offered: OfferedAddon[] | undefined, minor: string): string | undefined {
  return offered?.find(({ defaultFor }) => defaultFor.includes(minor))?.version;
}

/** Newest first. */
export function compatibleAddonVersions(offered: OfferedAddon[] | undefined, minor: string): string[] {
  const compatible = (offered ?? []).filter(({ minors }) => minors.includes(minor));
  return compatible.map(({ version }) => version).sort((a, b) => compareVersions(b, a));
}
