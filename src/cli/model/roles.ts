import type { PartRole } from '../../contract/manifest';

/** A step of an upgrade, by the name that `--output json` gives it. */
export type Stage =
  'support' | 'controllers' | 'etcd' | 'control-plane' | 'addons' | 'node-groups' | 'autoscaler' | 'node-pools';

export interface RoleRow {
  /** Its target, or what comes before the name there. By default the role. A colon keeps it from being a group's name. */
  readonly target?: string;
  /** Where an upgrade deploys it. A rollback goes the other way. Absent if it has no version. */
  readonly upgrade?: { readonly stage: Stage; readonly order: number };
  /** It follows the control plane's version, so it may not share an update in which that rises. */
  readonly dataPlane: boolean;
  /**
   * Where `delete cluster` deletes it. The `workloads` go while nodes still run their controllers. What Kubernetes made is
   * removed after the `nodes` and again after the `cluster`, and the `foundation` goes only once the VPC is empty.
   */
  readonly teardown: { readonly phase: 'workloads' | 'nodes' | 'cluster' | 'foundation'; readonly order: number };
  /**
   * What happens when it leaves the code. No deploy removes it: `prune` drains and deletes it, `prune` deletes it
   * with what it holds, or once no node needs it, or once no stack uses it, or it stays until `delete cluster`.
   */
  readonly orphan: 'drain' | 'delete' | 'unless-needed' | 'unless-used' | 'keep';
}

/** All that the command knows of a kind of part. */
export const ROLES: Record<PartRole, RoleRow> = {
  network: { dataPlane: false, teardown: { phase: 'foundation', order: 7 }, orphan: 'keep' },
  support: { dataPlane: false, teardown: { phase: 'foundation', order: 6 }, orphan: 'keep' },
  etcd: {
    upgrade: { stage: 'etcd', order: 0 },
    dataPlane: false,
    teardown: { phase: 'cluster', order: 5 },
    orphan: 'keep',
  },
  'control-plane': {
    upgrade: { stage: 'control-plane', order: 1 },
    dataPlane: false,
    teardown: { phase: 'cluster', order: 4 },
    orphan: 'keep',
  },
  'node-support': {
    upgrade: { stage: 'addons', order: 2 },
    dataPlane: true,
    teardown: { phase: 'cluster', order: 3 },
    orphan: 'keep',
  },
  addons: {
    upgrade: { stage: 'addons', order: 3 },
    dataPlane: true,
    teardown: { phase: 'cluster', order: 2 },
    orphan: 'unless-needed',
  },
  'node-group': {
    target: '',
    upgrade: { stage: 'node-groups', order: 4 },
    dataPlane: true,
    teardown: { phase: 'nodes', order: 0 },
    orphan: 'drain',
  },
  // It outlives the groups, since a group's stack may hold a manifest.
  'workload-support': {
    target: 'support:workloads',
    dataPlane: false,
    teardown: { phase: 'nodes', order: 1 },
    orphan: 'unless-used',
  },
  workload: {
    target: 'workload:',
    dataPlane: false,
    teardown: { phase: 'workloads', order: -1 },
    orphan: 'delete',
  },
  'node-pool': {
    target: 'pool:',
    upgrade: { stage: 'node-pools', order: 5 },
    dataPlane: true,
    teardown: { phase: 'workloads', order: -1 },
    orphan: 'drain',
  },
};

export function holdsAddons({ role }: { readonly role: PartRole }): boolean {
  return ROLES[role].upgrade?.stage === 'addons';
}
