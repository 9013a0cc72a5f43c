import type { EksCluster } from '../../../src';
import { quantity } from '../../../src/cli/kubernetes/quantity';
import { draftPlan } from '../../../src/cli/plan/plan';
import { hostProblems } from '../../../src/cli/plan/pools/controller-hosts';
import { fitProblems, whyClosed } from '../../../src/cli/plan/pools/fit';
import { leavePoolSteps } from '../../../src/cli/plan/pools/move-onto';
import { manifest, useHelm, world } from '../workloads/world';

const ARCH = 'kubernetes.io/arch';
const ZONE = 'topology.kubernetes.io/zone';
const POOL = 'karpenter.sh/nodepool';
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };
const CRITICAL = { key: 'CriticalAddonsOnly', effect: 'NoSchedule' };
const draining = { timeout: 60 };

const ingress = (name: string, annotations = {}) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name, namespace: 'default', annotations },
});
const served = (object: object) => ({ object, served: true, derived: false });
const nodePool = (name: string, spec: object = {}, template: object = {}): any => ({
  apiVersion: 'karpenter.sh/v1',
  kind: 'NodePool',
  metadata: { name },
  spec: { template: { spec: { nodeClassRef: { name }, ...template } }, ...spec },
  status: READY,
});
const nodeClass = (name: string, architectures = ['amd64']): any => ({
  apiVersion: 'karpenter.k8s.aws/v1',
  kind: 'EC2NodeClass',
  metadata: { name, finalizers: ['karpenter.k8s.aws/termination'] },
  status: {
    amis: architectures.map((each) => ({ requirements: [{ key: ARCH, operator: 'In', values: [each] }] })),
    subnets: [{ zone: 'a' }, { zone: 'b' }],
  },
});
const node = (name: string, labels: object = { 'eks.amazonaws.com/nodegroup': name }, more: object = {}): any => ({
  name,
  instanceId: name,
  labels: { [ARCH]: 'amd64', ...labels },
  ready: true,
  cordoned: false,
  ...more,
});
const pod = (name: string, nodeName: string, spec: object = {}, labels: object = {}): any => ({
  metadata: { name, namespace: 'kube-system', labels, ownerReferences: [{ kind: 'ReplicaSet' }] },
  spec: { nodeName, ...spec },
  status: READY,
});
const controllerOn = (name: string, spec: object = {}) =>
  pod('karpenter', name, { tolerations: [CRITICAL], ...spec }, { 'app.kubernetes.io/name': 'karpenter' });
const group = (name: string): any => ({
  name,
  physicalName: name,
  part: `NodeGroup-${name}`,
  type: 'managed',
  status: 'ACTIVE',
  desiredSize: 1,
  maxSize: 1,
});
const stateWith = (more: object = {}): any => ({
  pools: [nodePool('a')],
  classes: [nodeClass('a')],
  nodes: [node('system', undefined, { taints: [CRITICAL] }), node('old')],
  pods: [controllerOn('system')],
  volumes: [],
  ...more,
});

interface Code {
  groups?: string[];
  /** Null leaves Karpenter out. */
  pools?: string[] | null;
  balancer?: boolean;
  workloads?: Record<string, object[]>;
}

const declare =
  ({ groups = ['system', 'old'], pools = ['a', 'b'], balancer = true, workloads = {} }: Code) =>
  (cluster: EksCluster) => {
    useHelm(cluster);
    for (const name of groups) cluster.addNodeGroup(name);
    const karpenter = pools && cluster.addKarpenter();
    for (const name of pools ?? []) karpenter!.addNodePool(name);
    if (balancer) cluster.addLoadBalancerController();
    for (const [name, objects] of Object.entries(workloads)) manifest(cluster.addWorkload(name), cluster, objects);
  };

/** Each deployed group and pool has one node. */
function snapshotOf(before: Code, after: Code = before): any {
  const snapshot = world(declare(before), declare(after));
  const parts: any[] = [...snapshot.parts.values()];
  const pools = parts.filter((part) => part.nodePool);
  for (const { workload, outputs } of parts) {
    if (['karpenter', 'load-balancer-controller'].includes(workload)) outputs.Controller = workload;
  }
  const site = { cluster: 'Prod', vpcId: 'vpc-1' };
  return {
    ...snapshot,
    groups: parts.flatMap(({ nodeGroup }) => (nodeGroup ? group(nodeGroup) : [])),
    pools:
      before.pools === null
        ? undefined
        : pools.map((part) => ({ name: part.nodePool, part: part.id, instances: [{}] })),
    inCluster: {
      balanced: before.balancer === false ? undefined : [],
      karpenter: stateWith({
        pools: pools.map((part) => nodePool(part.nodePool)),
        classes: pools.map((part) => nodeClass(part.nodePool)),
      }),
    },
    survey: { site, leftovers: { own: [], foreign: [] }, retained: [] },
  };
}

function plan(snapshot: any, intent: object) {
  const { steps, problems } = draftPlan(snapshot, intent as any);
  return {
    steps: steps as any[],
    order: steps.map(({ kind, parts }) => [kind, ...[...parts].sort()].join(' ')),
    text: steps.flatMap(({ effects }) => effects.map(({ reason }) => reason)).join('\n'),
    blocks: problems.filter(({ blocking }) => blocking).map(({ message }) => message),
    warns: problems.filter(({ blocking }) => !blocking).map(({ message }) => message),
  };
}

describe('prune', () => {
  const prune = (snapshot: any, more = {}) => plan(snapshot, { kind: 'prune', draining: { ...draining, ...more } });
  const nothing: Code = { groups: ['system'], pools: null, balancer: false };

  test('removes workloads, drains all the pools together, and keeps the controllers and their nodes until last', () => {
    const { order, blocks } = prune(snapshotOf({ workloads: { shop: [ingress('shop')] } }, nothing));
    expect(blocks).toEqual([]);
    expect(order).toEqual([
      'remove Workload-shop',
      'drain-pools NodePool-a NodePool-b',
      'remove NodePool-a NodePool-b',
      'remove Workload-karpenter Workload-load-balancer-controller',
      'drain NodeGroup-old',
      'remove NodeGroup-old',
    ]);
  });

  test('drains no pool that is empty, and none with --skip-drain', () => {
    const snapshot = snapshotOf({}, { pools: ['b'] });
    expect(prune(snapshot, { skipDrain: true }).order).toEqual(['remove NodePool-a']);
    snapshot.pools[0].instances = [];
    expect(prune(snapshot).order).toEqual(['remove NodePool-a']);
  });

  test('pauses an empty pool that goes too, so that no evicted pod moves there', () => {
    const snapshot = snapshotOf({}, { pools: [] });
    snapshot.pools[1].instances = [];
    const { steps, text } = prune(snapshot);
    expect(steps[0]).toMatchObject({ kind: 'drain-pools', pools: ['a', 'b'] });
    expect(text).toContain('Pause pool:b so that it starts no node\n');
  });

  test('waits for a renamed pool to be deployed', () => {
    expect(prune(snapshotOf({}, { pools: ['b', 'c'] })).blocks).toEqual([
      expect.stringContaining("run 'kube-stacks deploy --targets pool:c' first"),
    ]);
  });

  test('leaves a pool alone while Karpenter is down', () => {
    const snapshot = snapshotOf({}, { pools: ['b'] });
    snapshot.inCluster.karpenter.pods[0].status = {};
    expect(prune(snapshot).blocks).toEqual([expect.stringContaining('only Karpenter can remove pool:a')]);
  });

  test("keeps Karpenter for a pool of the user's, with nodes or without, unless that is pruned too", () => {
    const workloads = { own: [{ ...nodePool('own'), status: undefined }] };
    const before = { pools: [], workloads };
    const kept = snapshotOf(before, { pools: null, workloads });
    const pruned = snapshotOf(before, { pools: null });
    for (const each of [kept, pruned]) each.inCluster.karpenter.pools.push(nodePool('own'));
    expect(prune(kept)).toMatchObject({ order: [], warns: [expect.stringContaining('serves NodePool own, so')] });
    expect(prune(pruned).order).toEqual(['remove Workload-own', 'remove Workload-karpenter']);

    // EC2 tells of it when Kubernetes cannot.
    const blind = { ...kept, pools: [{ name: 'own', instances: [{}] }], inCluster: { unreachable: 'no route' } };
    expect(prune(blind).order).toEqual([]);
  });

  test('keeps the load balancer controller for an Ingress that does not go with it', () => {
    const snapshot = snapshotOf({ workloads: { shop: [ingress('shop')] } }, { balancer: false });
    snapshot.inCluster.balanced = [served(ingress('shop'))];
    expect(prune(snapshot).order).toEqual(['remove Workload-shop', 'remove Workload-load-balancer-controller']);
    snapshot.inCluster.balanced.push(served(ingress('other')));
    expect(prune(snapshot)).toMatchObject({
      order: ['remove Workload-shop'],
      warns: [expect.stringContaining('serves Ingress default/other, so')],
    });
  });

  test('keeps the last group that can run Karpenter, though the pools have no node yet', () => {
    const snapshot = snapshotOf({}, { groups: [] });
    for (const pool of snapshot.pools) pool.instances = [];
    expect(prune(snapshot).blocks).toEqual([expect.stringContaining("could run Karpenter's controller")]);
    expect(prune(snapshotOf({}, { groups: ['old'] })).blocks).toEqual([]);
  });
});

describe("the nodes that Karpenter's controller needs", () => {
  const without = (name: string, inCluster: object, groups = ['system', 'old'].map(group)) =>
    hostProblems({ groups, neighbours: [], inCluster } as any, [groups.find((each) => each.name === name)]);
  const lost = (what: string) => [{ blocking: true, message: expect.stringContaining(`could run ${what}`) }];

  test.each([
    ['a pool', node('other', { [POOL]: 'a' })],
    ['a node that is not Ready', node('other', {}, { ready: false })],
    ['a cordoned node', node('other', {}, { cordoned: true })],
    ['a tainted node', node('other', {}, { taints: [{ key: 'gpu', effect: 'NoSchedule' }] })],
  ])('%s cannot take over', (_, other) => {
    const karpenter = stateWith({ nodes: [node('system'), other] });
    expect(without('system', { karpenter })).toMatchObject(lost("Karpenter's controller"));
  });

  test("CoreDNS needs one too, unless the controller uses the node's resolver", () => {
    const dns = pod('coredns', 'old', {}, { 'k8s-app': 'kube-dns' });
    const withPolicy = (dnsPolicy?: string) => stateWith({ pods: [controllerOn('system', { dnsPolicy }), dns] });
    expect(without('old', { karpenter: withPolicy() })).toMatchObject(lost('CoreDNS'));
    expect(without('old', { karpenter: withPolicy('Default') })).toEqual([]);
  });

  test('with Kubernetes out of reach, only the last group is kept', () => {
    const blind = { unreachable: 'no route' };
    expect(without('system', blind)).toMatchObject([{ blocking: false }]);
    expect(without('system', blind, [group('system')])).toMatchObject([{ blocking: true }]);
  });
});

describe('replace nodegroup --with pool:', () => {
  function replace(target: string, code: Code = { groups: ['system'] }) {
    const snapshot = snapshotOf({}, code);
    snapshot.groups.forEach((each) => (each.nodes = [node(each.name)]));
    return plan(snapshot, { kind: 'replace', old: 'old', new: target, maxUnavailable: 1, draining });
  }

  test('deploys and grows nothing', () => {
    const { steps, text, blocks } = replace('pool:a');
    expect(blocks).toEqual([]);
    expect(steps.map(({ kind }) => kind)).toEqual(['record', 'move', 'remove', 'conclude']);
    expect(text).toContain('An evicted pod waits until Karpenter has started a node for it in pool:a');
  });

  test('names the pause that an interrupted undo has left, and the next undo ends it though the pool is empty', () => {
    const pool = nodePool('a', { limits: { pods: '0' } });
    pool.metadata.annotations = { 'kube-stacks/paused': 'null' };
    const karpenter = stateWith({ pools: [pool] });
    expect(whyClosed(karpenter, 'a')).toContain('kubectl patch nodepool a');
    const snapshot: any = { pools: [{ name: 'a', instances: [] }], inCluster: { karpenter } };
    const undo = () => leavePoolSteps(snapshot, { new: 'pool:a', draining } as any);
    expect(undo()).toMatchObject([{ kind: 'drain-pools', pools: ['a'], leaving: false }]);
    karpenter.pools = [nodePool('a')];
    expect(undo()).toEqual([]);
  });

  test('needs a pool that is declared and deployed', () => {
    expect(() => replace('pool:c')).toThrow('has no pool:c; its pools are pool:a, pool:b');
    expect(() => replace('pool:c', { pools: ['c'] })).toThrow("run 'kube-stacks deploy --targets pool:c' first");
    expect(() => replace('pool:a', { pools: ['b'] })).toThrow('pool:a is not in the code');
  });

  test.each([
    [{ pools: [] }, 'has no NodePool a'],
    [{ pods: [] }, 'has no ready pod'],
    [{ pools: [{ ...nodePool('a'), status: {} }] }, 'is not Ready'],
    [{ pools: [nodePool('a', { limits: { cpu: '0' } })] }, 'a limit of 0 on cpu'],
  ])('a pool that starts no node: %#', (more, why) => expect(whyClosed(stateWith(more), 'a')).toContain(why));

  const fit = (spec: object, more: object = {}, forced = false) => {
    const state = stateWith({ pods: [pod('web', 'old', spec)], ...more });
    return fitProblems(state, 'a', [node('old')], forced).map(
      ({ blocking, message }) => `${blocking ? 'blocks' : 'warns'}: ${message}`,
    );
  };
  const spot = { requirements: [{ key: 'karpenter.sh/capacity-type', operator: 'In', values: ['spot'] }] };
  const twoCpus = { containers: [{ resources: { requests: { cpu: '2' } } }] };

  test.each([
    [{ nodeSelector: { [ZONE]: 'b', [POOL]: 'a', 'beta.kubernetes.io/arch': 'amd64' } }, {}],
    [{ nodeSelector: { 'node.kubernetes.io/instance-type': 'm7i.large' } }, {}],
    [{ nodeSelector: { 'eks.amazonaws.com/nodegroup': 'system' }, tolerations: [CRITICAL] }, {}],
    [twoCpus, { pools: [nodePool('a', { limits: { cpu: '2000m' } })] }],
  ])('a pod with %j has somewhere to go', (spec, more) => expect(fit(spec, more)).toEqual([]));

  test.each([
    [{ nodeSelector: { 'eks.amazonaws.com/nodegroup': 'old' } }, {}, /^blocks.*selects eks/],
    [{ nodeSelector: { [ZONE]: 'c' } }, {}, /^blocks.*zone=c/],
    [{ nodeSelector: { 'karpenter.sh/capacity-type': 'on-demand' } }, { pools: [nodePool('a', {}, spot)] }, /^blocks/],
    [{}, { pools: [nodePool('a', {}, { taints: [{ key: 'gpu', effect: 'NoSchedule' }] })] }, /^blocks.*taint gpu/],
    [twoCpus, { pools: [nodePool('a', { limits: { cpu: 1 } })] }, /^blocks.*more cpu than the limit/],
    [{}, { classes: [nodeClass('a', ['arm64'])] }, /^warns.*would move from amd64 to arm64/],
    [{}, { classes: [nodeClass('a', ['amd64', 'arm64'])] }, /^warns.*may move from amd64 to arm64/],
    [{}, { pools: [nodePool('a', { replicas: 2 })] }, /^warns.*fixed size/],
  ])('a pod with %j may not: %#', (spec, more, said) => {
    expect(fit(spec, more)).toEqual([expect.stringMatching(said)]);
    expect(fit(spec, more, true)).toEqual([expect.stringMatching(/^warns/)]);
  });

  test('quantities', () => {
    expect(['500m', '2Gi', '1k', '1Ki', '1e3', 3, 'x'].map(quantity)).toEqual([0.5, 2 ** 31, 1e3, 1024, 1e3, 3, NaN]);
  });
});

describe('delete cluster', () => {
  const teardown = (snapshot: any) => plan(snapshot, { kind: 'teardown', timeout: 90 });
  const attach = (snapshot: any) => {
    Object.assign(snapshot.manifest, { kind: 'attached', attachment: 'team' });
    snapshot.inCluster.balanced = [served(ingress('shop'))];
    return snapshot;
  };
  const code = { workloads: { shop: [ingress('shop')] } };

  test('ends load balancers, then pools, then controllers, then the nodes that run those', () => {
    const snapshot = snapshotOf(code);
    snapshot.inCluster.balanced = [served(ingress('shop'))];
    snapshot.pools.push({ name: 'own', instances: [{}, {}] });
    const { order, text } = teardown(snapshot);
    expect(order.slice(0, 8)).toEqual([
      'end-balancers',
      'remove Workload-shop',
      'end-balancers',
      'end-pools',
      'remove NodePool-a NodePool-b',
      'remove Workload-karpenter Workload-load-balancer-controller',
      'sweep-pools',
      'remove NodeGroup-old NodeGroup-system',
    ]);
    expect(text).toMatch(/Ingress default\/shop[^]*a \(1 node\), b \(1 node\), own \(2 nodes[^]*90 s.*DO NOT HOLD/);
  });

  test('has none of those steps without the controllers', () => {
    const { order } = teardown(snapshotOf({ ...code, pools: null, balancer: false }));
    expect(order.filter((step) => /pools|balancers/.test(step))).toEqual([]);
  });

  test("sweeps up after a run that stopped, but not a namesake's instances", () => {
    const snapshot = snapshotOf({ pools: null }, {});
    expect(teardown(snapshot).order).toContain('sweep-pools');
    snapshot.parts.get('ControlPlane').status = 'ROLLBACK_COMPLETE';
    expect(teardown(snapshot).order).not.toContain('sweep-pools');
  });

  test("on an attached cluster it touches only the app's own", () => {
    const { steps, order, blocks } = teardown(attach(snapshotOf(code)));
    expect(blocks).toEqual([]);
    expect(order).not.toContain('end-balancers');
    expect(steps.filter(({ kind }) => kind.endsWith('-pools'))).toMatchObject([
      { pools: ['a', 'b'], classes: ['a', 'b'], dropsWebhooks: false },
      { pools: ['a', 'b'] },
    ]);
    expect(steps.filter(({ expendable }) => expendable)).toEqual([]);
  });

  test('and there it ends no pool that only shares its name with a stack that failed to create', () => {
    const snapshot = attach(snapshotOf(code));
    snapshot.parts.get('NodePool-a').status = 'ROLLBACK_COMPLETE';
    snapshot.contents.holdings.delete('NodePool-a');
    delete snapshot.pools[0].part;
    const { steps, blocks } = teardown(snapshot);
    expect(steps.filter(({ kind }) => kind.endsWith('-pools'))).toMatchObject([{ pools: ['b'] }, { pools: ['b'] }]);
    expect(blocks).toEqual([expect.stringContaining('Karpenter has nodes in a')]);
  });

  test("and there it leaves the controllers that others' objects need", () => {
    const snapshot = attach(snapshotOf(code));
    snapshot.pools.push({ name: 'theirs', instances: [{}] });
    snapshot.inCluster.balanced.push(served(ingress('theirs')));
    expect(teardown(snapshot).blocks).toEqual([
      expect.stringContaining('Karpenter has nodes in theirs'),
      expect.stringContaining('serves Ingress default/theirs'),
    ]);
  });
});
