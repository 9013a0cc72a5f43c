import { EKS_GROUP_LABEL } from '../src/contract/deployed';
import type { Machine } from './account';

const SHOP = { name: 'shop', namespace: 'default' };
const LABELS = { app: SHOP.name };
const REPLICAS = 3;
const MIN_AVAILABLE = 2;
const EFFECTS = { NO_SCHEDULE: 'NoSchedule', PREFER_NO_SCHEDULE: 'PreferNoSchedule', NO_EXECUTE: 'NoExecute' };

export interface Node {
  readonly metadata: { name: string; labels: Record<string, string>; annotations: Record<string, string> };
  readonly spec: { providerID: string; unschedulable?: boolean; taints: { effect: string }[] };
  readonly status: object;
}

export interface Pod {
  readonly metadata: { readonly name: string };
  readonly spec: { readonly nodeName?: string };
  readonly status: { readonly phase: 'Running' | 'Pending' };
}

/**
 * Stands in for one cluster's Kubernetes. Each instance is a Ready node, and the Deployment `shop` runs under a
 * disruption budget. Its pods start at once, on the emptiest node that is neither cordoned nor tainted.
 */
export class Kubernetes {
  /** Those of kube-system, where the health gate keeps its baseline. */
  readonly configMaps = new Map<string, string>();
  nodes: Node[] = [];
  /** Each pod's node, if it has one. */
  private readonly placed = new Map<string, string | undefined>();
  private started = 0;

  /** A node keeps its cordon and its annotations. One whose instance has ended takes its pods with it. */
  follow(machines: Machine[]): void {
    this.nodes = machines.map((machine) => nodeOf(machine, this.node(machine.id)));
    for (const [pod, node] of this.placed) if (node && !this.node(node)) this.placed.delete(pod);
    this.schedule();
  }

  node(name: string): Node | undefined {
    return this.nodes.find(({ metadata }) => metadata.name === name);
  }

  /** Evicts the node's pods one by one, and throws when the budget forbids the next. */
  drain(node: Node, { ignoreBudget = false } = {}): void {
    node.spec.unschedulable = true;
    for (const pod of this.podsOn(node)) {
      if (this.ready <= MIN_AVAILABLE && !ignoreBudget) {
        throw new Error(`the disruption budget ${SHOP.name} does not allow the eviction of pod ${pod}`);
      }
      this.placed.delete(pod);
      this.schedule();
    }
  }

  get pods(): Pod[] {
    const unplaced = { type: 'PodScheduled', status: 'False', message: 'every node is cordoned or tainted' };
    return [...this.placed].map(([name, nodeName]) => ({
      metadata: { ...SHOP, name, labels: LABELS, ownerReferences: [{ kind: 'ReplicaSet', controller: true }] },
      spec: { nodeName },
      status: nodeName
        ? { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] }
        : { phase: 'Pending', conditions: [unplaced] },
    }));
  }

  get deployment(): { metadata: typeof SHOP; spec: { replicas: number }; status: { readyReplicas: number } } {
    const spec = { replicas: REPLICAS, selector: { matchLabels: LABELS } };
    return { metadata: SHOP, spec, status: { readyReplicas: this.ready } };
  }

  get budget(): { metadata: typeof SHOP; spec: { minAvailable: number }; status: { disruptionsAllowed: number } } {
    const spec = { minAvailable: MIN_AVAILABLE, selector: { matchLabels: LABELS } };
    const disruptionsAllowed = Math.max(0, this.ready - MIN_AVAILABLE);
    const status = { disruptionsAllowed, currentHealthy: this.ready, desiredHealthy: MIN_AVAILABLE };
    return { metadata: SHOP, spec, status };
  }

  private get ready(): number {
    return [...this.placed.values()].filter(Boolean).length;
  }

  private podsOn({ metadata }: Node): string[] {
    return [...this.placed].flatMap(([pod, node]) => (node === metadata.name ? pod : []));
  }

  private schedule(): void {
    while (this.placed.size < REPLICAS) this.placed.set(`${SHOP.name}-${++this.started}`, undefined);
    const open = this.nodes.filter(
      ({ spec }) => !spec.unschedulable && spec.taints.every(({ effect }) => effect === EFFECTS.PREFER_NO_SCHEDULE),
    );
    for (const [pod, node] of this.placed) {
      if (node) continue;
      const [emptiest] = [...open].sort((a, b) => this.podsOn(a).length - this.podsOn(b).length);
      this.placed.set(pod, emptiest?.metadata.name);
    }
  }
}

function nodeOf({ id, zone, type, group }: Machine, before?: Node): Node {
  const labels = {
    ...group?.labels,
    ...(group?.nodegroupName && { [EKS_GROUP_LABEL]: group.nodegroupName }),
    'kubernetes.io/arch': /^[a-z]+\d+g/.test(type) ? 'arm64' : 'amd64',
    'node.kubernetes.io/instance-type': type,
    'topology.kubernetes.io/zone': zone,
  };
  const taints = (group?.taints ?? []).map((taint) => ({ ...taint, effect: EFFECTS[taint.effect ?? 'NO_SCHEDULE'] }));
  return {
    metadata: { name: id, labels, annotations: before?.metadata.annotations ?? {} },
    spec: { providerID: `aws:///${zone}/${id}`, unschedulable: before?.spec.unschedulable, taints },
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  };
}
