import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EC2 } from '@aws-sdk/client-ec2';
import { EKS } from '@aws-sdk/client-eks';
import { type CfnResource, Duration } from 'aws-cdk-lib/core';
import { type NodePoolOptions, StackLayout } from '../../../src';
import type { AwsCall } from '../../support/command';
import { CLAIMS, CLASSES, POOLS } from '../../support/karpenter';
import { LoadBalancerController } from '../../support/load-balancer-controller';
import { until } from '../../support/run';
import { CLUSTER } from '../cli/site';
import { KarpenterScene } from './karpenter-scene';

/** CI has time for one layout. Set LAYOUT=nested for the other. */
const layout = process.env.LAYOUT === 'nested' ? StackLayout.NESTED : StackLayout.SEPARATE;
const separately = layout === StackLayout.SEPARATE ? test : test.skip;
const BUDGET = '/apis/policy/v1/namespaces/default/poddisruptionbudgets/web';
const WEBHOOKS = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';
const BALANCER_VERSION = '3.5.0';

let balancers: LoadBalancerController;
afterAll(() => balancers?.stop());
const scene = new KarpenterScene(layout);
const { site, base } = scene;
/** An instance of another cluster, in a pool with a name that this one has too. */
let bystander: string;

function write(pools: Record<string, NodePoolOptions>, { old = false, controllers = true } = {}): void {
  scene.write((cluster) => {
    const options = scene.prepare(cluster);
    if (old) cluster.addNodeGroup('old', { minSize: 2, maxSize: 2 });
    if (!controllers) return;
    const karpenter = cluster.addKarpenter(options);
    for (const [name, each] of Object.entries(pools)) karpenter.addNodePool(name, each);
    const controller = cluster.addLoadBalancerController({ ...options, chartVersion: BALANCER_VERSION });
    // `timeout` would hurry Helm too.
    (controller.node.findChild('Guard') as CfnResource).addPropertyOverride('TimeoutSeconds', 1);
  });
}

const idsIn = async (pool?: string) =>
  (await scene.karpenter.instances(pool)).map(({ InstanceId }) => InstanceId!).filter((id) => id !== bystander);
const names = async (path: string) => (await site.kube.call('GET', path)).items.map(({ metadata }) => metadata.name);
const inputsOf = (calls: AwsCall[], name: string) =>
  calls.filter(({ operation }) => operation === name).map(({ input }) => input);
const destroy = (part: string) => base.cdk('destroy', '--exclusively', '--force', `${CLUSTER}/${part}`);

async function expectServedBy(nodes: string[]): Promise<void> {
  await scene.untilServing('web', 2);
  expect(nodes).toEqual(expect.arrayContaining(scene.kubelets.serving('web')));
}

async function setBudget(minAvailable: number): Promise<void> {
  const { metadata } = await site.kube.call('PATCH', BUDGET, { spec: { minAvailable } });
  await until('the budget', async () => (await base.find(BUDGET)).status.observedGeneration === metadata.generation);
}

/** A pool that no stack declares, with one node. */
async function addOwnPool(like: string): Promise<string[]> {
  const [nodeClass, pool] = await Promise.all([CLASSES, POOLS].map((path) => base.find(`${path}/${like}`)));
  const metadata = { name: 'own' };
  pool.spec.template.spec.nodeClassRef.name = 'own';
  pool.spec.template.spec.taints = [{ key: 'own', effect: 'NoSchedule' }];
  await site.kube.call('POST', CLASSES, { ...nodeClass, metadata });
  await site.kube.call('POST', POOLS, { ...pool, metadata });
  return scene.karpenter.launch('own');
}

beforeAll(async () => {
  await scene.publish(BALANCER_VERSION, ['aws-load-balancer-controller']);
  balancers = new LoadBalancerController(site.aws, site.kube, CLUSTER);
  balancers.start();
  write({ first: { weight: 10, limits: { cpu: 100 } }, second: {} }, { old: true });
  await site.run('deploy --yes');
  // One pod on each of the old nodes.
  await scene.addDeployment('web', 1);
  const taken = `/api/v1/nodes/${scene.kubelets.serving('web')[0]}`;
  await site.kube.call('PATCH', taken, { spec: { unschedulable: true } });
  await site.kube.call('PATCH', '/apis/apps/v1/namespaces/default/deployments/web', { spec: { replicas: 2 } });
  await scene.untilServing('web', 2);
  await site.kube.call('PATCH', taken, { spec: { unschedulable: false } });
  await site.kube.addBudget('web', { app: 'web' }, 1);

  const { imageId: ImageId } = await site.aws.latestRelease('AL2023_x86_64_STANDARD', '1.35');
  const Tags = [
    { Key: 'kubernetes.io/cluster/Other', Value: 'owned' },
    { Key: 'karpenter.sh/nodepool', Value: 'first' },
  ];
  const { Instances } = await site.aws
    .client(EC2)
    .runInstances({ ImageId, MinCount: 1, MaxCount: 1, TagSpecifications: [{ ResourceType: 'instance', Tags }] });
  bystander = Instances![0].InstanceId!;
});

describe('replace nodegroup --with pool:', () => {
  beforeAll(() => write({ first: { weight: 10, limits: { cpu: 100 } }, second: {} }));

  test('stops when no node comes, and --undo takes the pods off the pool', async () => {
    const { instances } = await site.group('old');
    scene.karpenter.alive = false;
    const { stderr } = await site.run('replace nodegroup old --with pool:first --health-timeout 2 --yes', 4);
    expect(stderr).toContain('no node has come for default/web-');
    expect(scene.kubelets.serving('web')).toHaveLength(1);
    scene.karpenter.alive = true;
    await scene.untilServing('web', 2);
    expect(await idsIn('first')).toHaveLength(1);

    await site.run('replace nodegroup old --undo --yes');
    await expectServedBy(instances);
    expect(await site.kube.cordonedNodes()).toEqual([]);
    expect((await base.find(`${POOLS}/first`)).spec.limits).toEqual({ cpu: expect.anything() });
  });

  test('moves the pods within their budget, and then deletes the group', async () => {
    const replace = () => site.run('replace nodegroup old --with pool:first --yes');
    expect(await scene.kubelets.fewestServing('web', replace)).toBe(1);
    await expectServedBy(await idsIn('first'));
    expect(await site.parts()).not.toContain('old');
    expect(scene.kubelets.lostPods).toEqual([]);
  });

  test.each(['replace nodegroup system --with pool:first', 'delete nodegroup system'])(
    "'%s' keeps the last group that can run Karpenter",
    async (line) => {
      const { stderr } = await site.run(`${line} --force --yes`, 4);
      expect(stderr).toContain("no Ready node outside Karpenter's pools could run Karpenter's controller");
      expect(await site.kube.cordonedNodes()).toEqual([]);
    },
  );
});

describe('prune', () => {
  beforeAll(() => write({ second: {} }));

  test('leaves a pool as it was when a budget blocks the drain', async () => {
    const [nodes, { spec }] = [await idsIn('first'), await base.find(`${POOLS}/first`)];
    await setBudget(2);
    const { stderr } = await site.run('prune --timeout 1 --yes', 4);
    expect(stderr).toMatch(/budget default\/web[^]*No node was removed/);
    expect(await idsIn('first')).toEqual(nodes);
    await expectServedBy(nodes);
    expect((await base.find(`${POOLS}/first`)).spec).toEqual(spec);
    expect(await site.kube.cordonedNodes()).toEqual([]);
  });

  test('drains a pool, which starts no node meanwhile, and then deletes it', async () => {
    await setBudget(1);
    const before = scene.karpenter.launched.length;
    expect(await scene.kubelets.fewestServing('web', () => site.run('prune --yes'))).toBe(1);
    expect(scene.karpenter.launched.slice(before)).toEqual(['second']);
    await expectServedBy(await idsIn('second'));
    expect(await idsIn('first')).toEqual([]);
    expect([await names(POOLS), await names(CLASSES)]).toEqual([['second'], ['second']]);
    expect(await site.parts()).not.toContain('pool:first');
    expect(scene.kubelets.lostPods).toEqual([]);
  });

  test('keeps the controllers that still have work', async () => {
    await Promise.all([balancers.serve('Ingress', 'shop'), balancers.serve('Service', 'game'), addOwnPool('second')]);
    write({}, { controllers: false });
    const { stdout, stderr } = await site.run('prune --dry-run --output json');
    expect(stderr).toContain('it stays while it serves NodePool own, EC2NodeClass own,');
    expect(stderr).toContain('it stays while it serves Ingress default/shop, Service default/game');
    expect(JSON.parse(stdout).stacks).toEqual([expect.stringMatching(/NodePool-?second/)]);
  });
});

test("delete cluster does not use a kubeconfig that may be another cluster's", async () => {
  const config = JSON.parse(readFileSync(site.kube.kubeconfig, 'utf8'));
  config.clusters[0].cluster = { server: `${site.kube.endpoint}/`, 'insecure-skip-tls-verify': true };
  const file = join(site.folder, 'unproven.json');
  writeFileSync(file, JSON.stringify(config));
  const preview = async (path: string) => (await site.run(`delete cluster --dry-run --kubeconfig ${path}`)).stderr;
  const unproven = await preview(file);
  expect(unproven).toContain('so nothing is deleted through it');
  expect(unproven).not.toContain('Ingress default/shop');
  expect(await preview(site.kube.kubeconfig)).toContain('Ingress default/shop');
});

test('delete cluster ends load balancers and pools before any controller, whatever a budget says', async () => {
  write({ second: {} });
  await setBudget(2);
  const held = [...new Set(scene.kubelets.serving('web'))];
  const intercept = ({ operation }: AwsCall, send: () => Promise<unknown>) => {
    if (operation !== 'DeleteStack') return send();
    throw new Error('The test stops here');
  };
  const { stderr, calls } = await site.run('delete cluster --timeout 10 --yes', 1, { intercept });
  expect(stderr).toMatch(/Ingress default\/shop, Service default\/game[^]*budgets DO NOT HOLD[^]*The test stops here/);

  // The controllers did all that they could, and the command the rest.
  expect(inputsOf(calls, 'DeleteLoadBalancer')).toEqual([]);
  expect(inputsOf(calls, 'TerminateInstances')).toEqual([{ InstanceIds: held }]);
  expect(await balancers.loadBalancers()).toEqual([]);
  expect(await idsIn()).toEqual([]);
  expect(await Promise.all([POOLS, CLASSES, CLAIMS].map(names))).toEqual([[], [], []]);
  expect(inputsOf(calls, 'DeleteStack')).toEqual([{ StackName: (await site.stacks())['pool:second'].StackId }]);
});

describe('with controllers that do not work', () => {
  let nodes: string[];
  let ingress: string;
  beforeAll(async () => {
    write({ last: { timeout: Duration.seconds(5) } });
    await site.run('deploy --targets pool:last --yes');
    await scene.untilServing('web', 2);
    nodes = await idsIn('last');
    await addOwnPool('last');
    ingress = await balancers.serve('Ingress', 'shop');
    balancers.alive = false;
    // It has no Service, so the API server refuses the request without a call.
    const clientConfig = { service: { namespace: 'kube-system', name: 'aws-load-balancer-webhook-service' } };
    const rules = [{ apiGroups: ['*'], apiVersions: ['*'], resources: ['ingresses'], operations: ['UPDATE'] }];
    await site.kube.call('POST', WEBHOOKS, {
      metadata: { name: 'aws-load-balancer-webhook' },
      webhooks: [
        { name: 'vingress.elbv2.k8s.aws', clientConfig, rules, sideEffects: 'None', admissionReviewVersions: ['v1'] },
      ],
    });
  });

  separately('cdk destroy in the wrong order fails, and names what remains', async () => {
    const failure = async (part: string) => {
      const { status, output } = await destroy(part);
      expect(status).toBe(1);
      return output;
    };
    expect(await failure('Workload-karpenter')).toContain(`${CLUSTER}-NodePool-`);
    expect(await failure('Workload-load-balancer-controller')).toContain('still serves Ingress default/shop');
    expect(await names('/apis/apps/v1/namespaces/kube-system/deployments')).toEqual([
      'aws-load-balancer-controller',
      'karpenter',
    ]);
    // Karpenter's pods go with these nodes.
    expect((await destroy('NodeGroup-system')).status).toBe(0);
    await scene.kubelets.look();
    await until('Karpenter to stop', async () => {
      const { status } = await base.find('/apis/apps/v1/namespaces/kube-system/deployments/karpenter');
      return !status.readyReplicas;
    });
    expect(await failure('NodePool-last')).toContain(`Karpenter has not removed its nodes ${nodes[0]}`);
    // Taking the finalizer off is the usual way past that error, and would leak the instance.
    await site.kube.call('PATCH', `${CLASSES}/last`, { metadata: { finalizers: null } });
    expect(await failure('NodePool-last')).toContain(`the pool last still has the instances ${nodes[0]}`);
    expect(await idsIn('last')).toEqual(nodes);
  });

  test("delete cluster does their work, and leaves another cluster's instance", async () => {
    scene.karpenter.alive = false;
    const running = await idsIn();
    expect(running).toHaveLength(2);
    expect(await scene.karpenter.launchTemplates()).toHaveLength(2);
    const { stderr, calls } = await site.run('delete cluster --timeout 1 --yes');
    expect(stderr).toContain('did not release Ingress default/shop');
    expect(
      inputsOf(calls, 'TerminateInstances')
        .flatMap(({ InstanceIds }) => InstanceIds)
        .sort(),
    ).toEqual(running.sort());

    expect(await site.stacks()).toEqual({});
    expect((await site.aws.client(EKS).listClusters({})).clusters).toEqual([]);
    expect(await base.find(ingress)).toBeUndefined();
    expect(await balancers.loadBalancers()).toEqual([]);
    expect(await scene.karpenter.launchTemplates()).toEqual([]);
    expect((await scene.karpenter.instances()).map(({ InstanceId }) => InstanceId)).toEqual([bystander]);
  });
});
