import { setTimeout as sleep } from 'node:timers/promises';
import { AutoScaling, type AutoScalingGroup, type Instance } from '@aws-sdk/client-auto-scaling';
import { EKS } from '@aws-sdk/client-eks';
import type { Emulator } from './emulator';
import type { KubeApiServer } from './kube-api-server';

const LOOK_EVERY_MS = 400;
/** Long enough for a second eviction to meet a budget that the first has used up. */
const POD_START_MS = 300;
const EFFECTS = { NO_SCHEDULE: 'NoSchedule', PREFER_NO_SCHEDULE: 'PreferNoSchedule', NO_EXECUTE: 'NoExecute' };

/**
 * Stands in for the kubelets and the cloud controller. Each of the emulator's instances becomes a node, a pod that the
 * scheduler binds turns ready, and an instance that ends takes its node and its pods with it, whatever their budgets.
 */
export class Kubelets {
  /** Whether an instance that starts now turns Ready. */
  joinsReady = true;
  /** The pods that were still on an instance when it ended. */
  readonly lostPods: string[] = [];
  private readonly nodes = new Set<string>();
  private readonly lost = new Set<string>();
  private readonly pods = new Map<string, any>();
  private readonly onPods = new Set<() => void>();
  private readonly failures: unknown[] = [];
  private looking: Promise<void> = Promise.resolve();
  private stopped = false;
  private endWatch?: () => void;

  constructor(
    private readonly aws: Emulator,
    private readonly kube: KubeApiServer,
    private readonly cluster: string,
  ) {}

  async start(): Promise<void> {
    this.endWatch = await this.kube.watch('/api/v1/pods', (type, pod) => this.see(type, pod));
    await this.look();
    void (async () => {
      while (await sleep(LOOK_EVERY_MS).then(() => !this.stopped)) await this.look();
    })();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.endWatch?.();
    await this.looking;
    if (this.failures.length > 0) throw this.failures[0];
  }

  /** Resolves once the nodes are those of the instances that run now. */
  look(): Promise<void> {
    return (this.looking = this.looking.then(() => this.syncNodes()).catch((error) => void this.failures.push(error)));
  }

  /** The node of each of an app's pods that is ready and not being deleted. */
  serving(app: string): string[] {
    return [...this.pods.values()]
      .filter(({ metadata }) => metadata.labels?.app === app && !metadata.deletionTimestamp)
      .filter(({ status }) => status.conditions?.some((each) => each.type === 'Ready' && each.status === 'True'))
      .map(({ spec }) => spec.nodeName);
  }

  /** The fewest pods that served at any moment of `action`, from every event that the API server sent. */
  async fewestServing(app: string, action: () => Promise<unknown>): Promise<number> {
    let fewest = this.serving(app).length;
    const count = () => void (fewest = Math.min(fewest, this.serving(app).length));
    this.onPods.add(count);
    try {
      await action();
      await this.look();
    } finally {
      this.onPods.delete(count);
    }
    return fewest;
  }

  /** For a node whose instance has ended. */
  async lose(name: string): Promise<void> {
    if (this.lost.has(name)) return;
    this.lost.add(name);
    // The successors of its pods must not land on it, and a finalizer may keep the node for long.
    const taints = [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }];
    await this.unlessGone('PATCH', `/api/v1/nodes/${name}`, { spec: { taints } });
    for (const pod of [...this.pods.values()].filter(({ spec }) => spec.nodeName === name)) {
      this.lostPods.push(pod.metadata.name);
      await this.end(pod);
    }
    await this.unlessGone('DELETE', `/api/v1/nodes/${name}`);
  }

  private see(type: string, pod: any): void {
    const { uid, deletionTimestamp } = pod.metadata;
    const before = this.pods.get(uid);
    if (type === 'DELETED') this.pods.delete(uid);
    else this.pods.set(uid, pod);
    this.onPods.forEach((listener) => listener());
    if (type === 'DELETED' || !pod.spec.nodeName) return;
    if (deletionTimestamp || this.lost.has(pod.spec.nodeName)) void this.end(pod);
    else if (!before?.spec.nodeName) void sleep(POD_START_MS).then(() => this.markReady(pod));
  }

  private markReady(pod: any): Promise<void> {
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    return this.unlessGone('PATCH', `${pathOf(pod)}/status`, { status });
  }

  private end(pod: any): Promise<void> {
    return this.unlessGone('DELETE', `${pathOf(pod)}?gracePeriodSeconds=0`);
  }

  private async unlessGone(method: string, path: string, body?: object): Promise<void> {
    if (this.stopped) return;
    await this.kube
      .call(method, path, body)
      .catch((error) => /NotFound/.test(error.message) || this.failures.push(error));
  }

  private async syncNodes(): Promise<void> {
    const { AutoScalingGroups: groups = [] } = await this.aws.client(AutoScaling).describeAutoScalingGroups({});
    const running = new Set<string>();
    for (const group of groups) {
      for (const instance of group.Instances ?? []) {
        running.add(instance.InstanceId!);
        if (!this.nodes.has(instance.InstanceId!)) await this.join(group, instance);
      }
    }
    for (const name of [...this.nodes].filter((node) => !running.has(node))) {
      await this.lose(name);
      this.nodes.delete(name);
    }
  }

  private async join({ Tags = [] }: AutoScalingGroup, instance: Instance): Promise<void> {
    const { InstanceId: name = '', AvailabilityZone: zone, InstanceType: type = '' } = instance;
    const nodegroupName = Tags.find(({ Key }) => Key === 'eks:nodegroup-name')?.Value;
    const described = nodegroupName
      ? await this.aws
          .client(EKS)
          .describeNodegroup({ clusterName: this.cluster, nodegroupName })
          .catch(() => undefined)
      : {};
    // EKS is still making the group, or has just deleted it.
    if (!described) return;
    const managed = 'nodegroup' in described ? described.nodegroup : undefined;
    const labels = {
      ...managed?.labels,
      ...(nodegroupName && { 'eks.amazonaws.com/nodegroup': nodegroupName }),
      'kubernetes.io/hostname': name,
      'kubernetes.io/os': 'linux',
      'kubernetes.io/arch': /^[a-z]+\d+g/.test(type) ? 'arm64' : 'amd64',
      'node.kubernetes.io/instance-type': type,
      'topology.kubernetes.io/zone': zone,
    };
    const taints = [
      ...(managed?.taints ?? []).map((taint) => ({ ...taint, effect: EFFECTS[taint.effect!] })),
      ...(this.joinsReady ? [] : [{ key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' }]),
    ];
    const room = { cpu: '2', memory: '4Gi', pods: '20' };
    const conditions = [{ type: 'Ready', status: this.joinsReady ? 'True' : 'False' }];
    await this.kube.call('POST', '/api/v1/nodes', {
      metadata: { name, labels },
      spec: { providerID: `aws:///${zone}/${name}`, taints },
      status: { capacity: room, allocatable: room, conditions },
    });
    this.nodes.add(name);
  }
}

function pathOf({ metadata }: any): string {
  return `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;
}
