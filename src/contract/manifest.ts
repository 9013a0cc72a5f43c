/**
 * How the constructs describe a cluster to the command: one metadata entry in the cloud assembly, holding JSON.
 * Nothing in src/contract imports the CDK or the AWS SDK, so the constructs, the handlers and the command share it.
 */
import type { ControllerManifest } from './controllers';
import type { NodePoolManifest } from './node-pools';
import type { ContentManifest } from './workloads';

export const CLUSTER_METADATA_TYPE = 'kube-stacks:cluster';
export const MANIFEST_FORMAT = 1;
/** For a cluster with an attachment name, which an older command would not know to look for. */
export const ATTACHMENT_MANIFEST_FORMAT = 2;
/** For a cluster with a part for workloads, which an older command would skip. */
export const WORKLOAD_MANIFEST_FORMAT = 3;
/** For a cluster with a node pool, which an older command would skip. It is the newest. */
export const POOL_MANIFEST_FORMAT = 4;

/** Stands in the manifest for text that is a token. A number that is a token is left out. */
export const UNRESOLVED = '(set at deploy time)';

export type PartRole =
  | 'network'
  | 'support'
  | 'etcd'
  | 'control-plane'
  | 'node-support'
  | 'node-group'
  | 'addons'
  | 'workload-support'
  | 'workload'
  | 'node-pool';

const PART_IDS: Record<PartRole, string> = {
  network: 'Network',
  support: 'Support',
  etcd: 'Etcd',
  'control-plane': 'ControlPlane',
  'node-support': 'NodeSupport',
  'node-group': 'NodeGroup',
  addons: 'Addons',
  'workload-support': 'WorkloadSupport',
  workload: 'Workload',
  'node-pool': 'NodePool',
};

/** The roles that a cluster has any number of, each with the field of a part that holds its name. */
export const NAME_FIELDS = { 'node-group': 'nodeGroup', workload: 'workload', 'node-pool': 'nodePool' } as const;

export type NamedRole = keyof typeof NAME_FIELDS;
export type PartName = Pick<PartManifest, 'role' | (typeof NAME_FIELDS)[NamedRole]>;

export function isNamedRole(role: string): role is NamedRole {
  return Object.hasOwn(NAME_FIELDS, role);
}

export function partName(role: PartRole, name?: string): PartName {
  return isNamedRole(role) ? { role, [NAME_FIELDS[role]]: name } : { role };
}

export function nameOfPart(part: PartName): string | undefined {
  return isNamedRole(part.role) ? part[NAME_FIELDS[part.role]] : undefined;
}

export function isWorkloadRole(role: string): boolean {
  return role === 'workload' || role === 'workload-support';
}

export function isPartRole(text: string): text is PartRole {
  return Object.hasOwn(PART_IDS, text);
}

/** A part's construct id, which also ends its stack's name. */
export function partId(role: PartRole, name?: string): string {
  return name === undefined ? PART_IDS[role] : `${PART_IDS[role]}-${name}`;
}

export function parsePartId(id: string): PartName | undefined {
  const [prefix, name] = id.split(/-(.*)/, 2);
  const role = Object.keys(PART_IDS)
    .filter(isPartRole)
    .find((each) => PART_IDS[each] === prefix);
  return role && partName(role, name);
}

/** The words that `--targets` takes or a preview shows, besides group names. No group may be named after one. */
export const TARGET_WORDS = ['all', 'root', 'network', 'support', 'etcd', 'control-plane', 'node-support', 'addons'];

export interface ClusterManifest {
  readonly format: number;
  /** The EKS cluster's name, and the value of the cluster tag on every stack. */
  readonly name: string;
  /** Tells the stacks of this app from those of others that attach to the same cluster. */
  readonly attachment?: string;
  /** The construct path. */
  readonly path: string;
  /** An attached cluster is an EKS cluster that something else owns: it has no network or control plane part. */
  readonly kind: 'eks' | 'self-managed' | 'attached';
  readonly layout: 'separate' | 'nested' | 'inline';
  /** As declared: `1.35`, or `1.34.3` for a self-managed cluster. */
  readonly version: string;
  /** The version that add-ons and groups follow unless they state their own. */
  readonly dataPlaneVersion: string;
  /** Where the cluster is declared, as `file:line` or the cluster file's path, when that is known. */
  readonly declaredAt?: string;
  /** The absolute path of the cluster file, for a cluster that comes from one. */
  readonly configFile?: string;
  /** The absolute path of the lock file, whether or not it exists. */
  readonly lockFile: string;
  readonly parts: PartManifest[];
  readonly nodeGroups: NodeGroupManifest[];
  readonly addons: AddonManifest[];
  /** The manifests and charts, in the cluster's parts and in the user's stacks. Absent if there are none. */
  readonly contents?: ContentManifest[];
  /** The access entries and pod identities in the user's stacks. Absent if there are none. */
  readonly bindings?: BindingManifest[];
  /** Each is absent if there are none. */
  readonly controllers?: ControllerManifest[];
  readonly nodePools?: NodePoolManifest[];
  /** What only one kind of cluster needs to tell the command. */
  readonly details: Record<string, unknown>;
}

/** One separately deployable part: a top-level stack, or a child of the root stack. */
export interface PartManifest {
  /** `ControlPlane`, `NodeGroup-general`, and so on. */
  readonly id: string;
  readonly role: PartRole;
  readonly nodeGroup?: string;
  readonly workload?: string;
  readonly nodePool?: string;
  /** What `cdk deploy` calls the top-level stack that is or contains the part: `Cluster/ControlPlane`, `Cluster/Root`. */
  readonly stackId: string;
  /** That stack's key among the assembly's artifacts. */
  readonly artifactId: string;
  /** That stack's name in CloudFormation. */
  readonly stackName: string;
  /** In the nested layout, the logical id of the part in the root template. */
  readonly nestedLogicalId?: string;
  /** In the nested layout, the part's template, relative to the assembly. */
  readonly nestedTemplateFile?: string;
  /** The ids of the parts that have to exist first. */
  readonly dependsOn: string[];
  readonly rollbackOnFailure: boolean;
}

export interface BindingManifest {
  readonly type: 'AWS::EKS::AccessEntry' | 'AWS::EKS::PodIdentityAssociation';
  /** The principal's ARN, or `namespace/service-account`. It is `UNRESOLVED` if it holds a token. */
  readonly name: string;
  /** The construct path. */
  readonly path: string;
  /** The name of the top-level stack that holds it. */
  readonly stackName: string;
  /** The resource's logical id, after those of the nested stacks that lead to it. */
  readonly logicalIds: string[];
}

export interface NodeGroupManifest {
  readonly name: string;
  /** An EKS managed group, or an Auto Scaling group in an EKS or a self-managed cluster. */
  readonly type: 'managed' | 'auto-scaling';
  readonly version: string;
  /** Whether the group states its own version instead of following the cluster. */
  readonly ownVersion: boolean;
  readonly amiFamily: string;
  /** EKS's AmiType; absent for a custom image and for Auto Scaling groups. */
  readonly amiType?: string;
  readonly release: {
    readonly policy: 'latest' | 'pinned' | 'locked' | 'custom';
    /** The pinned or locked value, or the custom image's id, when it is known at synthesis. */
    readonly value?: string;
    /** The SSM parameter that holds the newest release (managed groups) or image id (Auto Scaling groups). */
    readonly parameter?: string;
    /** Set when that parameter holds JSON. */
    readonly jsonKey?: string;
  };
  readonly instanceTypes: string[];
  readonly spot: boolean;
  readonly minSize: number;
  readonly maxSize: number;
  readonly desiredSize?: number;
  readonly labels: Record<string, string>;
  /** Both as Kubernetes writes them. They are absent from an older library's manifest. */
  readonly taints?: { readonly key: string; readonly value?: string; readonly effect: string }[];
  readonly architecture?: 'amd64' | 'arm64';
}

export interface AddonManifest {
  readonly name: string;
  /** The id of the part that holds it; absent when it waits for a first node group or lives in the user's stack. */
  readonly part?: string;
  readonly policy: 'default' | 'pinned' | 'locked';
  /** The whole version, when it is known at synthesis. */
  readonly version?: string;
  /** A version that names no build, such as `1.20.1`. The lock file completes it, or else the deploy does. */
  readonly partialVersion?: string;
}
