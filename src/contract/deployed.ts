/** The names by which the command and the handlers find things in a deployed cluster. None of them may change. */
import { isNamedRole, isWorkloadRole, type NamedRole } from './manifest';

export const TAG_FORMAT = 1;
/** On the stacks of a named attachment. An older command refuses them, where it would take them for its orphans. */
export const ATTACHMENT_TAG_FORMAT = 2;
/** On the stacks for workloads alone, which an older command would skip. */
export const WORKLOAD_TAG_FORMAT = 3;
/** On the stacks of node pools alone, for the same reason. It is the newest. */
export const POOL_TAG_FORMAT = 4;

/** On every stack of a cluster. The nested layout's root has the role `root`. */
export const StackTag = {
  FORMAT: 'kube-stacks:format',
  CLUSTER: 'kube-stacks:cluster',
  ROLE: 'kube-stacks:role',
  NODE_GROUP: 'kube-stacks:node-group',
  WORKLOAD: 'kube-stacks:workload',
  NODE_POOL: 'kube-stacks:node-pool',
  ATTACHMENT: 'kube-stacks:attachment',
} as const;

/** The tag that holds the name of a part of each role that has one. */
export const NAME_TAGS: Record<NamedRole, string> = {
  'node-group': StackTag.NODE_GROUP,
  workload: StackTag.WORKLOAD,
  'node-pool': StackTag.NODE_POOL,
};

/** Whose a stack is. `attachment` is set for an app that attaches to the cluster under a name. */
export interface Owner {
  readonly cluster: string;
  readonly attachment?: string;
}

function tagFormat(role: string, attachment?: string): number {
  if (role === 'node-pool') return POOL_TAG_FORMAT;
  if (isWorkloadRole(role)) return WORKLOAD_TAG_FORMAT;
  return attachment ? ATTACHMENT_TAG_FORMAT : TAG_FORMAT;
}

/** `name` is that of a node group, a workload or a node pool. */
export function stackTags({ cluster, attachment }: Owner, role: string, name?: string): Record<string, string> {
  return {
    [StackTag.FORMAT]: String(tagFormat(role, attachment)),
    [StackTag.CLUSTER]: cluster,
    [StackTag.ROLE]: role,
    ...(name && isNamedRole(role) && { [NAME_TAGS[role]]: name }),
    ...(attachment && { [StackTag.ATTACHMENT]: attachment }),
  };
}

/** The description in a stack's template, by which a stack is known that has lost its tags. */
export function stackDescription({ cluster, attachment }: Owner, id: string): string {
  return `${id} of the Kubernetes cluster ${cluster}${attachment ? `, attachment ${attachment}` : ''} (cdk-kube-stacks)`;
}

export function parseStackDescription(description = ''): (Owner & { readonly id: string }) | undefined {
  const pattern = /^(\S+) of the Kubernetes cluster ([^\s,]+)(?:, attachment (\S+))? \(cdk-kube-stacks\)$/;
  const [, id, cluster, attachment] = pattern.exec(description) ?? [];
  return id ? { id, cluster, attachment } : undefined;
}

/** Starts the tag by which Kubernetes' AWS controllers know what belongs to a cluster. The cluster's name ends it. */
export const OWNERSHIP_TAG_PREFIX = 'kubernetes.io/cluster/';

export function ownershipTag(clusterName: string): Record<string, string> {
  return { [OWNERSHIP_TAG_PREFIX + clusterName]: 'owned' };
}

/** Every node carries its group's name under this label. */
export const NODE_GROUP_LABEL = 'kube-stacks/node-group';
/** EKS puts a managed group's physical name on its nodes under this label. */
export const EKS_GROUP_LABEL = 'eks.amazonaws.com/nodegroup';

/** A group's name may end in `-` or `_`, and a label's value may not. */
export function groupLabel(name: string): Record<string, string> {
  return { [NODE_GROUP_LABEL]: name.replace(/[-_]+$/, '') };
}

/** Outputs of a node group's stack. */
export const NodeGroupOutput = {
  /** The name that EKS or Auto Scaling knows the group by. */
  PHYSICAL_NAME: 'PhysicalName',
  /** `managed` or `auto-scaling`. */
  TYPE: 'GroupType',
  /** The Kubernetes version that the stack last deployed. */
  VERSION: 'Version',
  /** The release (managed) or image id (Auto Scaling, custom images) that the stack last deployed. */
  RELEASE: 'Release',
  /** The release that waits for the next deploy, or NOTHING. Managed groups only. */
  HELD_RELEASE: 'HeldRelease',
} as const;

/** Outputs of the control plane's stack. */
export const ControlPlaneOutput = {
  VERSION: 'Version',
  ENDPOINT: 'Endpoint',
  KUBECONFIG_COMMAND: 'KubeconfigCommand',
} as const;

/** Outputs of the network's stack. */
export const NetworkOutput = { VPC_ID: 'VpcId' } as const;

/** An output cannot be empty, so this stands for no value. */
export const NOTHING = 'none';

/** Logical ids in a node group's stack, in the separate and nested layouts. */
export const NodeGroupResource = { GROUP: 'Group', LOOKUP: 'Lookup', LAUNCH_TEMPLATE: 'LaunchTemplate' } as const;

/** Parameters of an EKS control plane's template. */
export const ControlPlaneParameter = {
  /** Lets the version go down. It is a parameter of the top-level stack, so of the root in the nested layout. */
  ROLLBACK_PERMIT: 'RollbackPermit',
  /**
   * Nested layout only, passed by the root: the highest minor that a group or add-on would reach in the same
   * update. An update that leaves them all alone passes NOTHING.
   */
  DATA_PLANE_VERSION: 'DataPlaneVersion',
} as const;

/** The CDK CLI keeps a parameter's last value, so a permit has to run out by itself. */
export function rollbackPermit(minor: string, expires: Date): string {
  return `${minor}@${expires.toISOString()}`;
}

export function permitsRollback(permit: string, minor: string, now: Date): boolean {
  const [permitted, expires] = permit.split('@');
  return permitted === minor && now.getTime() < Date.parse(expires);
}

/** Outputs of a part that holds add-ons: the minor that it was deployed for, and `addonOutput()` for each. */
export const AddonsOutput = { VERSION: 'Version' } as const;

/** The output that holds an add-on's deployed version: `AddonVpcCni` for `vpc-cni`. */
export function addonOutput(addonName: string): string {
  const words = addonName.split(/[^A-Za-z0-9]+/).filter(Boolean);
  return `Addon${words.map((word) => word[0].toUpperCase() + word.slice(1)).join('')}`;
}
