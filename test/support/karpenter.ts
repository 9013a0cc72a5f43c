import { setTimeout as sleep } from 'node:timers/promises';
import { EC2, type Instance } from '@aws-sdk/client-ec2';
import { blockedPods, mustMove } from '../../src/cli/kubernetes/budgets';
import { type Candidate, whyUnplaceable } from '../../src/cli/kubernetes/scheduling';
import { sha256 } from '../../src/common/hash';
import type { Emulator } from './emulator';
import type { KubeApiServer } from './kube-api-server';
import type { Kubelets } from './kubelets';
import { until } from './run';

export const POOLS = '/apis/karpenter.sh/v1/nodepools';
export const CLAIMS = '/apis/karpenter.sh/v1/nodeclaims';
export const CLASSES = '/apis/karpenter.k8s.aws/v1/ec2nodeclasses';
const NODES = '/api/v1/nodes';
const CONTROLLER = '/apis/apps/v1/namespaces/kube-system/deployments/karpenter';

// Spelled out here, so that a mistake in the library's own names shows.
const POOL = 'karpenter.sh/nodepool';
const CLASS = 'karpenter.k8s.aws/ec2nodeclass';
const POOL_HASH = 'karpenter.sh/nodepool-hash';
const CLASS_HASH = 'karpenter.k8s.aws/ec2nodeclass-hash';
const FINALIZER = 'karpenter.sh/termination';
const CLASS_FINALIZER = 'karpenter.k8s.aws/termination';
const DISRUPTED = { key: 'karpenter.sh/disrupted', effect: 'NoSchedule' };
const ARCH = 'kubernetes.io/arch';
const TYPE = 'node.kubernetes.io/instance-type';

const LOOK_EVERY_MS = 400;
/** What every node has, in the units of `quantity()`. */
const ROOM = { cpu: 2, memory: 4 * 2 ** 30, pods: 20, nodes: 1 };
/** The object has gone or changed since it was listed, or a budget holds. The next look tries again. */
const PASSING = /NotFound|404 page not found|Conflict|TooManyRequests|CustomResourceDefinition is terminating/;

interface World {
  readonly pools: any[];
  readonly classes: any[];
  readonly claims: any[];
  readonly nodes: any[];
  readonly pods: any[];
  readonly instances: Instance[];
}

/**
 * Stands in for Karpenter 1.14 against a real API server and the emulator's EC2. It works while the chart's Deployment
 * has a ready pod. All its nodes have 2 CPUs. It judges no pod's need for room, and never consolidates or expires a node.
 */
export class Karpenter {
  /** False plays a controller that hangs. The garbage collector and the cloud controller work on. */
  alive = true;
  /** Whether a node that starts now turns Ready. */
  joinsReady = true;
  /** The most nodes that were being replaced for drift at one time. */
  mostDisrupted = 0;
  /** The pool of each instance that was ever launched. */
  readonly launched: string[] = [];
  private readonly ec2: EC2;
  /** By the name of a drifted NodeClaim, that of its successor, or '' if it needs none. */
  private readonly replacing = new Map<string, string>();
  private readonly failures: unknown[] = [];
  private looking: Promise<unknown> = Promise.resolve();
  private stopped = false;

  constructor(
    aws: Emulator,
    private readonly kube: KubeApiServer,
    private readonly kubelets: Kubelets,
    private readonly cluster: string,
  ) {
    this.ec2 = aws.client(EC2);
  }

  start(): void {
    void (async () => {
      while (await sleep(LOOK_EVERY_MS).then(() => !this.stopped)) await this.look();
    })();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.looking;
    if (this.failures.length > 0) throw this.failures[0];
  }

  /** One round of every controller. */
  look(): Promise<unknown> {
    return this.inTurn(() => this.reconcile()).catch(
      (error) => PASSING.test(error.message) || this.failures.push(error),
    );
  }

  /** Adds nodes to a pool as if pods had asked for them, once it is Ready. Resolves to their names, which are instance ids. */
  async launch(name: string, count = 1, architecture?: string): Promise<string[]> {
    await until(`pool ${name} to be Ready`, async () =>
      isTrue(await this.kube.call('GET', `${POOLS}/${name}`), 'Ready'),
    );
    return this.inTurn(async () => {
      const world = await this.read();
      const pool = named(world.pools, name);
      const shape = shapesOf(pool, world).find(({ labels }) => !architecture || labels[ARCH] === architecture)!;
      const names: string[] = [];
      while (names.length < count) names.push(nodeOf(await this.create(pool, shape, world)));
      return names;
    });
  }

  /** Those that are not terminated, of one pool or of all. */
  async instances(pool?: string): Promise<Instance[]> {
    const { Reservations = [] } = await this.ec2.describeInstances({});
    return Reservations.flatMap(({ Instances = [] }) => Instances).filter(
      ({ State, Tags = [] }) =>
        State?.Name !== 'terminated' && Tags.some(({ Key, Value }) => Key === POOL && (!pool || Value === pool)),
    );
  }

  /** The names of those that it has made and not deleted. */
  async launchTemplates(): Promise<string[]> {
    const { LaunchTemplates = [] } = await this.ec2.describeLaunchTemplates({});
    return LaunchTemplates.map((each) => each.LaunchTemplateName!).filter((name) =>
      name.startsWith('karpenter.k8s.aws/'),
    );
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.looking.then(work);
    this.looking = result.catch(() => undefined);
    return result;
  }

  private async read(): Promise<World> {
    const list = async (path: string) => (await this.tolerant('GET', path))?.items ?? [];
    const [pools, classes, claims, nodes, pods] = await Promise.all(
      [POOLS, CLASSES, CLAIMS, NODES, '/api/v1/pods'].map(list),
    );
    const used = [pools, classes, claims].flat().length > 0 || nodes.some(({ metadata }) => metadata.labels?.[POOL]);
    return { pools, classes, claims, nodes, pods, instances: used ? await this.instances() : [] };
  }

  private async reconcile(): Promise<void> {
    const world = await this.read();
    await this.playKubernetes(world);
    const controller = this.alive && (await this.tolerant('GET', CONTROLLER));
    if (!controller?.status?.readyReplicas) return;
    for (const nodeClass of world.classes) await this.tendClass(nodeClass, world);
    for (const pool of world.pools) await this.tendPool(pool, world);
    for (const claim of world.claims) await this.tendClaim(claim, world);
    for (const pool of world.pools.filter(isOpen)) await this.replaceDrifted(pool, world);
    await this.provision(world);
  }

  /** A NodeClaim goes with the NodePool that owns it, and a node with its instance. Finalizers still hold both. */
  private async playKubernetes({ pools, claims, nodes, instances }: World): Promise<void> {
    for (const claim of claims.filter((each) => !isGoing(each))) {
      const [owner] = claim.metadata.ownerReferences;
      if (!pools.some(({ metadata }) => metadata.uid === owner.uid)) await this.remove(CLAIMS, claim);
    }
    for (const { metadata } of nodes.filter((node) => node.metadata.labels?.[POOL])) {
      if (!instances.some(({ InstanceId }) => InstanceId === metadata.name)) await this.kubelets.lose(metadata.name);
    }
  }

  private async tendClass(nodeClass: any, { claims }: World): Promise<void> {
    const { metadata, spec } = nodeClass;
    if (isGoing(nodeClass)) {
      await this.report(CLASSES, nodeClass, {}, { Ready: false });
      if (claims.some((claim) => claim.spec.nodeClassRef.name === metadata.name)) return;
      const Filters = [
        { Name: 'tag:eks:eks-cluster-name', Values: [this.cluster] },
        { Name: `tag:${CLASS}`, Values: [metadata.name] },
      ];
      const { LaunchTemplates = [] } = await this.ec2.describeLaunchTemplates({ Filters });
      for (const { LaunchTemplateName } of LaunchTemplates) await this.ec2.deleteLaunchTemplate({ LaunchTemplateName });
      return this.release(CLASSES, nodeClass);
    }
    if (metadata.annotations?.[CLASS_HASH] !== classHash(nodeClass) || !metadata.finalizers) {
      const annotations = { [CLASS_HASH]: classHash(nodeClass) };
      await this.patch(CLASSES, nodeClass, { metadata: { annotations, finalizers: [CLASS_FINALIZER] } });
    }
    if (condition(nodeClass, 'Ready')?.observedGeneration === metadata.generation) return;
    const ids = (terms: any[]) => terms.flatMap(({ id }) => id ?? []);
    const { Images = [] } = await this.ec2.describeImages({
      Filters: [{ Name: 'image-id', Values: ids(spec.amiSelectorTerms) }],
    });
    const { Subnets = [] } = await this.ec2.describeSubnets({ SubnetIds: ids(spec.subnetSelectorTerms) });
    const status = {
      amis: Images.map(({ ImageId: id, Architecture }) => ({
        id,
        requirements: [{ key: ARCH, operator: 'In', values: [Architecture === 'arm64' ? 'arm64' : 'amd64'] }],
      })),
      subnets: Subnets.map(({ SubnetId: id, AvailabilityZone: zone }) => ({ id, zone })),
      securityGroups: ids(spec.securityGroupSelectorTerms).map((id) => ({ id })),
    };
    await this.report(CLASSES, nodeClass, status, { Ready: Object.values(status).every((found) => found.length > 0) });
  }

  private async tendPool(pool: any, world: World): Promise<void> {
    if (pool.metadata.annotations?.[POOL_HASH] !== poolHash(pool)) {
      await this.patch(POOLS, pool, { metadata: { annotations: { [POOL_HASH]: poolHash(pool) } } });
    }
    const count = claimsOf(pool, world).length;
    const resources = Object.fromEntries(Object.entries(ROOM).map(([name, each]) => [name, String(each * count)]));
    const ready = isTrue(classOf(pool, world), 'Ready');
    await this.report(POOLS, pool, { resources, nodes: count }, { NodeClassReady: ready, Ready: ready });
  }

  private async tendClaim(claim: any, world: World): Promise<void> {
    const node = named(world.nodes, nodeOf(claim));
    const runs = world.instances.some(({ InstanceId }) => InstanceId === nodeOf(claim));
    if (!isGoing(claim)) {
      if (!runs || isGoing(node)) return this.remove(CLAIMS, claim);
      // A node that has once been Ready stays initialized.
      const ready = isTrue(claim, 'Initialized') || isTrue(node, 'Ready');
      return this.report(CLAIMS, claim, {}, { Initialized: ready, Ready: ready, Drifted: driftOf(claim, world) });
    }
    if (node && !isGoing(node)) return this.remove(NODES, node);
    if (node && runs && !(await this.drain(node, world))) return;
    if (runs) await this.ec2.terminateInstances({ InstanceIds: [nodeOf(claim)] });
    else await this.release(node ? NODES : CLAIMS, node ?? claim);
  }

  /** Whether the node is empty. Budgets hold, and so does a pod's do-not-disrupt. */
  private async drain(node: any, { pods }: World): Promise<boolean> {
    if (await this.taint(node)) return false;
    const waiting = podsOn(node.metadata.name, pods).filter((pod) => mustMove(pod) || isGoing(pod));
    for (const { metadata } of waiting.filter((pod) => !isGoing(pod) && !isShielded(pod))) {
      const { name, namespace } = metadata;
      const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } };
      await this.tolerant('POST', `/api/v1/namespaces/${namespace}/pods/${name}/eviction`, eviction);
    }
    return waiting.length === 0;
  }

  /** A successor comes first, unless the node is empty. */
  private async replaceDrifted(pool: any, world: World): Promise<void> {
    const claims = claimsOf(pool, world);
    const busy = (claim: any) => isGoing(claim) || this.replacing.has(claim.metadata.name);
    for (const claim of claims.filter((each) => busy(each) && !isGoing(each))) {
      const successor = this.replacing.get(claim.metadata.name);
      if (!successor || isTrue(named(claims, successor), 'Initialized')) await this.remove(CLAIMS, claim);
    }
    const drifted = claims.filter((claim) => isTrue(claim, 'Drifted') && driftOf(claim, world) && !busy(claim));
    const disrupted = claims.filter(busy).length;
    const counted = claims.filter((claim) => isTrue(claim, 'Initialized'));
    const broken = counted.filter((claim) => !busy(claim) && !isTrue(named(world.nodes, nodeOf(claim)), 'Ready'));
    if (drifted.length === 0 || disrupted + broken.length >= allowedDisruptions(pool, counted.length)) return;
    const { items: budgets } = await this.kube.call('GET', '/apis/policy/v1/poddisruptionbudgets');
    for (const claim of drifted) {
      const node = named(world.nodes, nodeOf(claim));
      const pods = podsOn(nodeOf(claim), world.pods).filter(mustMove);
      if (!node || [node, ...pods].some(isShielded) || blockedPods(pods, budgets).length > 0) continue;
      const shapes = shapesOf(pool, world).filter((each) => pods.every((pod) => fits(pod, each)));
      const shape = shapes.find(({ labels }) => labels[ARCH] === claim.metadata.labels[ARCH]) ?? shapes[0];
      if (pods.length > 0 && !(shape && hasRoom(pool, world, claim))) continue;
      await this.taint(node);
      this.replacing.set(
        claim.metadata.name,
        pods.length > 0 ? (await this.create(pool, shape, world)).metadata.name : '',
      );
      this.mostDisrupted = Math.max(this.mostDisrupted, disrupted + 1);
      return;
    }
  }

  /** One node for the first pod that the scheduler has given up on, and that no open node of a pool would take. */
  private async provision(world: World): Promise<void> {
    const open = world.nodes
      .filter((node) => node.metadata.labels?.[POOL] && !node.spec.unschedulable && !isGoing(node))
      .map(({ metadata, spec: { taints = [] } }) => ({
        labels: metadata.labels,
        taints: taints.filter(({ key }) => !key.startsWith('node.kubernetes.io/')),
      }));
    const waiting = world.pods
      .filter((pod) => !pod.spec.nodeName && condition(pod, 'PodScheduled')?.reason === 'Unschedulable')
      .filter((pod) => mustMove(pod) && !open.some((node) => fits(pod, node)));
    const pools = world.pools.filter((pool) => isOpen(pool) && hasRoom(pool, world));
    for (const pool of pools.sort((a, b) => (b.spec.weight ?? 0) - (a.spec.weight ?? 0))) {
      const shape = shapesOf(pool, world).find((each) => waiting.some((pod) => fits(pod, each)));
      if (shape) return void (await this.create(pool, shape, world));
    }
  }

  /** A launch template, an instance, its NodeClaim and its node. Resolves to the NodeClaim. */
  private async create(pool: any, shape: Shape, world: World): Promise<any> {
    const nodeClass = classOf(pool, world);
    const { name, uid } = pool.metadata;
    const Tags = Object.entries<string>({
      ...nodeClass.spec.tags,
      [`kubernetes.io/cluster/${this.cluster}`]: 'owned',
      'eks:eks-cluster-name': this.cluster,
      [POOL]: name,
      [CLASS]: nodeClass.metadata.name,
    }).map(([Key, Value]) => ({ Key, Value }));
    const LaunchTemplateName = `karpenter.k8s.aws/${sha256(`${name}${shape.imageId}`).slice(0, 16)}`;
    if (!(await this.launchTemplates()).includes(LaunchTemplateName)) {
      await this.ec2.createLaunchTemplate({
        LaunchTemplateName,
        LaunchTemplateData: { ImageId: shape.imageId },
        TagSpecifications: [{ ResourceType: 'launch-template', Tags }],
      });
    }
    const { Instances = [] } = await this.ec2.runInstances({
      ImageId: shape.imageId,
      InstanceType: shape.labels[TYPE] as Instance['InstanceType'],
      SubnetId: shape.subnet.id,
      SecurityGroupIds: nodeClass.status.securityGroups.map(({ id }) => id),
      MinCount: 1,
      MaxCount: 1,
      TagSpecifications: [{ ResourceType: 'instance', Tags }],
    });
    this.launched.push(name);
    const nodeName = Instances[0].InstanceId!;
    const providerID = `aws:///${shape.subnet.zone}/${nodeName}`;
    const claim = await this.kube.call('POST', CLAIMS, {
      apiVersion: 'karpenter.sh/v1',
      kind: 'NodeClaim',
      metadata: {
        generateName: `${name}-`,
        labels: shape.labels,
        annotations: { [POOL_HASH]: poolHash(pool), [CLASS_HASH]: classHash(nodeClass) },
        finalizers: [FINALIZER],
        ownerReferences: [{ apiVersion: 'karpenter.sh/v1', kind: 'NodePool', name, uid, blockOwnerDeletion: true }],
      },
      spec: pool.spec.template.spec,
    });
    const room = { cpu: String(ROOM.cpu), memory: String(ROOM.memory), pods: String(ROOM.pods) };
    const ready = this.joinsReady;
    const status = { providerID, nodeName, imageID: shape.imageId, capacity: room, allocatable: room };
    await this.report(CLAIMS, claim, status, { Launched: true, Registered: true, Initialized: ready, Ready: ready });
    const labels = { 'kubernetes.io/hostname': nodeName, 'karpenter.sh/registered': 'true' };
    const unready = ready ? [] : [{ key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' }];
    const node = await this.kube.call('POST', NODES, {
      metadata: {
        name: nodeName,
        labels: { ...shape.labels, ...labels, ...(ready && { 'karpenter.sh/initialized': 'true' }) },
        finalizers: [FINALIZER],
      },
      spec: { providerID, taints: [...shape.taints, ...unready] },
      status: { capacity: room, allocatable: room, conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }] },
    });
    world.claims.push({ ...claim, status });
    world.nodes.push(node);
    return { ...claim, status };
  }

  /** Whether the taint is new. */
  private async taint(node: any): Promise<boolean> {
    const { taints = [] } = node.spec;
    if (taints.some(({ key }) => key === DISRUPTED.key)) return false;
    await this.patch(NODES, node, { spec: { taints: [...taints, DISRUPTED] } });
    return true;
  }

  /** A condition is true or false. Drifted is its reason, and absent when there is none. */
  private async report(
    path: string,
    object: any,
    status: object,
    states: Record<string, boolean | string | undefined>,
  ) {
    const { generation: observedGeneration, name } = object.metadata;
    const conditions = [
      ...(object.status?.conditions ?? []).filter(({ type }) => !(type in states)),
      ...Object.entries(states).flatMap(([type, state]) => {
        if (state === undefined) return [];
        const reason = typeof state === 'string' ? state : state ? type : `Not${type}`;
        const lastTransitionTime = object.metadata.creationTimestamp;
        return { type, status: state ? 'True' : 'False', reason, message: '', observedGeneration, lastTransitionTime };
      }),
    ];
    const text = ({ resources, conditions: all = [] }: any = {}) =>
      JSON.stringify([resources?.nodes, all.map((each) => [each.type, each.reason, each.observedGeneration]).sort()]);
    const next = { ...status, conditions };
    if (text({ ...object.status, ...next }) === text(object.status)) return;
    await this.tolerant('PATCH', `${path}/${name}/status`, { status: next });
  }

  private async patch(path: string, { metadata }: any, body: object): Promise<void> {
    await this.tolerant('PATCH', `${path}/${metadata.name}`, body);
  }

  private async remove(path: string, { metadata }: any): Promise<void> {
    await this.tolerant('DELETE', `${path}/${metadata.name}`);
  }

  private release(path: string, object: any): Promise<void> {
    return this.patch(path, object, { metadata: { finalizers: null } });
  }

  private tolerant(method: string, path: string, body?: object): Promise<any> {
    return this.kube.call(method, path, body).catch((error) => {
      if (!PASSING.test(error.message)) throw error;
    });
  }
}

/** A kind of node that a pool can start. */
interface Shape extends Candidate {
  readonly imageId: string;
  readonly subnet: { readonly id: string; readonly zone: string };
}

const named = (objects: any[], name: string) => objects.find(({ metadata }) => metadata.name === name);
const condition = (object: any, type: string) => object?.status?.conditions?.find((each) => each.type === type);
const isTrue = (object: any, type: string) => condition(object, type)?.status === 'True';
const isGoing = (object: any) => Boolean(object?.metadata.deletionTimestamp);
const isOpen = (pool: any) => isTrue(pool, 'Ready') && !isGoing(pool);
const isShielded = ({ metadata }: any) => metadata.annotations?.['karpenter.sh/do-not-disrupt'] === 'true';
const nodeOf = (claim: any): string => claim.status?.nodeName;
const podsOn = (node: string, pods: any[]) => pods.filter(({ spec }) => spec.nodeName === node);
const fits = (pod: any, node: Candidate) => !whyUnplaceable(pod, [], [node]);
const classOf = (pool: any, { classes }: World) => named(classes, pool.spec.template.spec.nodeClassRef.name);
const claimsOf = (pool: any, { claims }: World) =>
  claims.filter(({ metadata }) => metadata.labels[POOL] === pool.metadata.name);

/** Requirements, images, subnets and security groups are left out of the hashes, and compared with the node instead. */
function poolHash({ spec: { template } }: any): string {
  return sha256(JSON.stringify([template.metadata, { ...template.spec, requirements: undefined }]));
}

/** Karpenter hashes the family that it resolves. With images by id, as here, that is `amiFamily` itself. */
function classHash({ spec }: any): string {
  return sha256(JSON.stringify(Object.entries(spec).filter(([key]) => !/SelectorTerms$|^ipPrefixCount$/.test(key))));
}

function allows(pool: any, key: string, value: unknown): boolean {
  return pool.spec.template.spec.requirements
    .filter((each) => each.key === key && /In$/.test(each.operator))
    .every(({ operator, values }) => values.includes(value) === (operator === 'In'));
}

function shapesOf(pool: any, world: World): Shape[] {
  const { metadata, spec } = pool.spec.template;
  const nodeClass = classOf(pool, world);
  const chosen = spec.requirements
    .filter(({ operator }) => operator === 'In')
    .map(({ key, values }) => [key, values[0]]);
  const { amis = [], subnets = [] } = nodeClass?.status ?? {};
  const shapes: Shape[] = amis.flatMap(({ id: imageId, requirements }) =>
    subnets.map((subnet) => {
      const [architecture] = requirements[0].values;
      const labels = {
        [TYPE]: architecture === 'arm64' ? 'c7g.large' : 'c6a.large',
        'karpenter.sh/capacity-type': 'on-demand',
        'kubernetes.io/os': 'linux',
        ...Object.fromEntries(chosen),
        ...metadata?.labels,
        [ARCH]: architecture,
        'topology.kubernetes.io/zone': subnet.zone,
        [POOL]: pool.metadata.name,
        [CLASS]: nodeClass.metadata.name,
      };
      return { imageId, subnet, labels, taints: spec.taints ?? [] };
    }),
  );
  return shapes.filter(({ labels }) => Object.entries(labels).every(([key, value]) => allows(pool, key, value)));
}

function driftOf({ metadata: { labels, annotations }, status }: any, world: World): string | undefined {
  const pool = named(world.pools, labels[POOL]);
  const nodeClass = pool && classOf(pool, world);
  if (!isTrue(nodeClass, 'Ready')) return undefined;
  if (annotations[POOL_HASH] !== poolHash(pool)) return 'NodePoolDrifted';
  if (!Object.entries(labels).every(([key, value]) => allows(pool, key, value))) return 'RequirementsDrifted';
  if (annotations[CLASS_HASH] !== classHash(nodeClass)) return 'NodeClassDrift';
  return nodeClass.status.amis.some(({ id }) => id === status.imageID) ? undefined : 'AMIDrift';
}

/** The node that is being replaced does not count, so a pool that is exactly at its limit rolls. */
function hasRoom(pool: any, world: World, replaced?: any): boolean {
  const count = claimsOf(pool, world).filter((claim) => !isGoing(claim) && claim !== replaced).length + 1;
  return Object.entries(pool.spec.limits ?? {}).every(([name, limit]) => (ROOM[name] ?? 0) * count <= quantity(limit));
}

function quantity(value: unknown): number {
  const [, number, unit] = String(value).match(/^([\d.]+)(.*)$/)!;
  return Number(number) * ({ m: 1e-3, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40 }[unit] ?? 1);
}

/** The strictest budget for drift wins, and a percentage rounds up. A budget with a schedule is taken to be active. */
function allowedDisruptions(pool: any, count: number): number {
  const { budgets = [{ nodes: '10%' }] } = pool.spec.disruption ?? {};
  return Math.min(
    ...budgets
      .filter(({ reasons }) => reasons?.includes('Drifted') ?? true)
      .map(({ nodes }) => (nodes.endsWith('%') ? Math.ceil((count * parseInt(nodes)) / 100) : Number(nodes))),
  );
}
