/** What the constructs, the handlers and the command agree on about Karpenter's node pools. */
import { ownershipTag } from './deployed';
import type { NodeGroupManifest } from './manifest';
import type { ObjectReference } from './workloads';

export type Architecture = 'amd64' | 'arm64';

/** Karpenter puts the pool's name on each node and NodeClaim under this label, and on each instance under this tag. */
export const POOL_LABEL = 'karpenter.sh/nodepool';

export const NODE_POOL = { apiVersion: 'karpenter.sh/v1', kind: 'NodePool' } as const;
export const NODE_CLAIM = { apiVersion: 'karpenter.sh/v1', kind: 'NodeClaim' } as const;
export const NODE_CLASS = { apiVersion: 'karpenter.k8s.aws/v1', kind: 'EC2NodeClass' } as const;

/** A pool's stack has one manifest with these two, which both bear the pool's name. */
export function poolObjects(name: string): ObjectReference[] {
  return [NODE_CLASS, NODE_POOL].map((kind) => ({ ...kind, name }));
}

/** Outputs of a pool's stack, besides `imageOutput()` for each architecture that it allows. */
export const NodePoolOutput = { VERSION: 'Version' } as const;

/** The output that holds the image id that the stack last deployed. */
export function imageOutput(architecture: Architecture): string {
  return architecture === 'arm64' ? 'ImageArm64' : 'ImageAmd64';
}

/** For EC2: what Karpenter has made for one pool, or for all. */
export function poolTagFilters(clusterName: string, pool?: string): { Name: string; Values: string[] }[] {
  return [
    ...Object.entries(ownershipTag(clusterName)).map(([key, value]) => ({ Name: `tag:${key}`, Values: [value] })),
    pool ? { Name: `tag:${POOL_LABEL}`, Values: [pool] } : { Name: 'tag-key', Values: [POOL_LABEL] },
  ];
}

/** For DescribeInstances: those that are not yet terminated. */
export function poolInstanceFilters(clusterName: string, pool?: string): { Name: string; Values: string[] }[] {
  return [
    ...poolTagFilters(clusterName, pool),
    { Name: 'instance-state-name', Values: ['pending', 'running', 'shutting-down', 'stopping', 'stopped'] },
  ];
}

/** A pool as the assembly's metadata has it. */
export interface NodePoolManifest extends Pick<
  NodeGroupManifest,
  'name' | 'version' | 'ownVersion' | 'amiFamily' | 'labels' | 'taints'
> {
  readonly images: PoolImage[];
}

/** A deploy gives the pool `value`, or else what `pinnedParameter` holds, or else the later of its image and `parameter`'s. */
export interface PoolImage {
  readonly architecture: Architecture;
  readonly policy: NodeGroupManifest['release']['policy'];
  /** The image's id, when it is known at synthesis. */
  readonly value?: string;
  /** The SSM parameter that holds the newest image's id. Absent for a custom image. */
  readonly parameter?: string;
  /** For a pin that names a release, the SSM parameter that holds that release's image id. */
  readonly pinnedParameter?: string;
}
