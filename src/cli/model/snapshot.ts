import type { Tree } from '../../common/records';
import type { ClusterManifest, NodeGroupManifest, PartManifest, PartRole } from '../../contract/manifest';
import type { KubeNode } from '../kubernetes/drain';
import type { ValueChange } from '../templates/diff';
import type { Template } from '../templates/template';
import type { Catalog } from './catalog';
import type { Contents } from './contents';
import type { Deployment } from './deployment';
import type { InCluster } from './in-cluster';
import type { LivePool } from './pools';
import type { Replacement } from './replacement';
import type { LiveSettings } from './settings';
import type { Survey } from './survey';

/** What a command has to read. The stacks are always listed, and the groups in scope always described. */
export interface Scope {
  /** The ids of the parts. By default all, with the orphans and the groups that something else made. */
  readonly parts?: string[];
  /** The parts' templates, and the SSM parameters that they read. */
  readonly templates?: boolean;
  /** What the control plane, the add-ons and the hosts run. A role that only previews may be denied that. */
  readonly versions?: 'required' | 'optional';
  /** What the instances of Auto Scaling groups run, even without `versions`. */
  readonly instances?: boolean;
  /** What AWS offers. Without this it is read only if the templates move a version. */
  readonly catalog?: boolean;
  /** The machines of each group that is larger than `above`, or than the `bounds` that are put back, and with `kubernetes` their nodes. */
  readonly members?: { readonly above: number | 'bounds'; readonly kubernetes: boolean };
  /**
   * Every setting of the parts, to `reconcile` them or to `report` them along with all other access. With templates
   * alone, only those that a deploy could overwrite are read.
   */
  readonly settings?: 'reconcile' | 'report';
  /** The groups that something else made, if an orphan stays for as long as any node runs. */
  readonly fates?: boolean;
  /** The replacements in progress, and the groups that those have put out of their stacks. */
  readonly replacements?: boolean;
  /** The names of the old and the new group in a replacement. Their nodes are read, and every other group is described. */
  readonly replacing?: string[];
  /** The parts that may be deleted, for the objects and releases that they hold. */
  readonly removing?: 'all' | 'orphans' | string[];
  /** It was read before, and has been warned of. */
  readonly quiet?: boolean;
  /** What the stacks hold and what is in the VPC. */
  readonly survey?: boolean;
}

/** The code, the deployed stacks and the live cluster at one moment. Every decision is a function of this. */
export interface Snapshot extends Deployment, Live {
  readonly manifest: ClusterManifest;
  readonly place: { readonly account: string; readonly region: string; readonly partition: string };
  /** Whether the control plane and the add-ons were read, so that their absence means something. */
  readonly knowsVersions: boolean;
  /** By part id, and for the nested layout's root. */
  readonly templates: Map<string, StackTemplates>;
  /** By path. Undefined for a parameter that does not exist, and no entry for one that could not be read. */
  readonly ssm: Map<string, string | undefined>;
  /** The newest release or image by group name, for the version in the code. No entry when AWS publishes none. */
  readonly releases: Map<string, string>;
  /** When an image was made, by its id, where that decides whether a group moves. */
  readonly imageDates: Map<string, string | undefined>;
  readonly catalog?: Catalog;
  readonly survey?: Survey;
  /** Those in progress. */
  readonly replacements?: Replacement[];
  /** By resource type, the properties that replace it. Read only when a group is being replaced. */
  readonly replacingPaths?: Record<string, string[] | undefined>;
  readonly settings?: LiveSettings;
  /** Absent for a cluster with no workloads, and for a command that neither deploys, deletes nor reports. */
  readonly contents?: Contents;
  readonly inCluster?: InCluster;
}

export interface Live {
  readonly controlPlane?: LiveControlPlane;
  /** The version of each member of a self-managed cluster's etcd. */
  readonly etcd: string[];
  readonly groups: LiveGroup[];
  readonly addons: LiveAddon[];
  /** Absent unless the app has deployed Karpenter. */
  readonly pools?: LivePool[];
}

export interface StackTemplates {
  readonly declared: Template;
  /** Absent until the stack has been created. */
  readonly deployed?: Template;
  /** The two, flattened with the stacks that the user has nested there. Read only for a cluster with workloads. */
  readonly flat?: Pick<StackTemplates, 'declared' | 'deployed'>;
  /** Tells later whether anything has updated the stack since. */
  readonly revision?: string;
  /** What the code changes of the stack itself: its tags, its protection and its notifications. */
  readonly settings: ValueChange[];
  /** The app's own stacks that it depends on, in the same account and region. */
  readonly needs: { readonly id: string; readonly stackName: string }[];
}

export interface LiveControlPlane {
  /** The newest, where controllers differ. */
  readonly version: string;
  /** The oldest, where controllers differ. */
  readonly oldestVersion: string;
  readonly status: string;
  readonly subnetIds: string[];
  readonly extendedSupport: boolean;
  readonly byEksctl?: boolean;
  /** As its API describes it. */
  readonly described?: Tree;
}

/** A node group as EKS or Auto Scaling has it now. */
export interface LiveGroup {
  /** The name in the code; for a group that has no stack here, its name in AWS. */
  readonly name: string;
  readonly declared: boolean;
  /** The id of the part that holds it. Absent for a group that something else made. */
  readonly part?: string;
  readonly type: NodeGroupManifest['type'];
  readonly physicalName: string;
  readonly status: string;
  /** Auto Scaling knows no version or release, so there they come from the instances, or else from the stack. */
  readonly version: string;
  /** A release or an image id. Absent for an Auto Scaling group with no instances. */
  readonly release?: string;
  readonly minSize: number;
  readonly maxSize: number;
  readonly desiredSize: number;
  readonly instanceTypes: string[];
  readonly subnetIds: string[];
  /** How many nodes a roll adds before it removes any. */
  readonly surge: number;
  readonly autoScalingGroupName?: string;
  /** Managed groups only. */
  readonly labels?: Record<string, string>;
  readonly amiType?: string;
  readonly nodeRoleArn?: string;
  /** The name in the code, if the group has the tags of one of this app's stacks. */
  readonly madeFor?: string;
  /** As its API describes it. */
  readonly described?: Tree;
  /** Only if the scope asks for them. */
  readonly machines?: Machine[];
  readonly nodes?: KubeNode[];
  /** Whether a drain would move any pod. Only for the group that is about to take another's pods. */
  readonly runsPods?: boolean;
}

export interface Machine {
  readonly instanceId: string;
  readonly zone: string;
}

export interface LiveAddon {
  readonly name: string;
  readonly version: string;
  readonly status: string;
  /** As its API describes it. */
  readonly described?: Tree;
}

export function partWithRole(manifest: ClusterManifest, role: PartRole): PartManifest | undefined {
  return manifest.parts.find((part) => part.role === role);
}

export function partOfGroup(manifest: ClusterManifest, group: string): PartManifest | undefined {
  return manifest.parts.find((part) => part.nodeGroup === group);
}

export function outputOf(
  snapshot: Pick<Snapshot, 'parts'>,
  partId: string | undefined,
  output: string,
): string | undefined {
  return partId === undefined ? undefined : snapshot.parts.get(partId)?.outputs[output];
}

export function liveGroup(snapshot: Snapshot, name: string): LiveGroup | undefined {
  return snapshot.groups.find((group) => group.declared && group.name === name);
}

/** Where the user changes the cluster's version. */
export function sourceOf(manifest: ClusterManifest): string {
  const place = manifest.configFile ?? manifest.declaredAt;
  return place ? `${manifest.path} (${place})` : manifest.path;
}

/** The setting that gives a group or a pool its version. */
export function versionProp(
  manifest: ClusterManifest,
  { name, ownVersion }: Pick<NodeGroupManifest, 'name' | 'ownVersion'>,
  noun = 'node group',
): string {
  if (ownVersion) return `the version of ${noun} ${name}`;
  return manifest.dataPlaneVersion === manifest.version ? 'version' : 'dataPlaneVersion';
}

/** The version in the code of the group or the pool that a part holds. */
export function nodeVersionOf({ nodeGroups, nodePools = [] }: ClusterManifest, part: PartManifest): string | undefined {
  const group = nodeGroups.find(({ name }) => name === part.nodeGroup);
  return (group ?? nodePools.find(({ name }) => name === part.nodePool))?.version;
}

/** Where the code creates the cluster, for messages. */
export function whereDeclared({ declaredAt }: ClusterManifest): string {
  return declaredAt ?? 'the app';
}

export function groupInPart({ groups }: Live, partId: string): LiveGroup | undefined {
  return groups.find(({ part }) => part === partId);
}
