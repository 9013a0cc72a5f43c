import { Duration } from 'aws-cdk-lib/core';
import { AmiRelease, KubernetesVersion } from '../../../src';
import { statusText } from '../../../src/cli/commands/views/status';
import { entriesOf } from '../../../src/cli/lock/entries';
import type { Draft } from '../../../src/cli/model/plan';
import { selectTargets } from '../../../src/cli/model/targets';
import { draftPlan } from '../../../src/cli/plan/plan';
import { holdsOnPools, nodesToGo, obstaclesTo, whyUnsettled } from '../../../src/cli/plan/pools/roll';
import { statusReport, withReleaseAges } from '../../../src/cli/plan/status-report';
import { statusRows } from '../../../src/cli/plan/status-rows';
import { deploying, setLive } from '../workloads/world';
import { type Code, IMAGE, NEW_IMAGE, onNodes, parameterFor, poolWorld, UPGRADE, verdict } from './moving-world';

const order = ({ steps }: Draft) => steps.map(({ parts }) => parts.join('+'));
const upgrading = (state: any, more: object = {}) => draftPlan(state, { ...UPGRADE, hold: [], ...more });
const deploy = (state: any, ...words: string[]) => ({
  kind: 'deploy',
  parts: selectTargets(state.manifest, words).map(({ id }) => id),
});
const withAutoscaler: Code['more'] = (cluster) => cluster.addClusterAutoscaler();
const OLD: Code = { chartVersion: '1.12.0', pools: { a: {}, b: {}, c: {} }, more: withAutoscaler };
const NEW: Code = { ...OLD, chartVersion: '1.14.1', version: '1.36' };
const LAGGING = [{}, { imageId: 'ami-old' }];

describe('an upgrade', () => {
  const POOLS = ['NodePool-a', 'NodePool-b+NodePool-c'];

  test('moves Karpenter, the control plane, the autoscaler and then the pools, and leaves out one that is held', () => {
    const state = poolWorld(OLD, NEW);
    const draft = upgrading(state);
    expect(order(draft)).toEqual([
      'Workload-karpenter',
      'ControlPlane',
      'NodeSupport',
      'Workload-cluster-autoscaler',
      ...POOLS,
    ]);
    expect(onNodes(draft)).toEqual(
      Array(3).fill(expect.stringContaining("(Kubernetes 1.35 to 1.36): 3 of the pool's 3")),
    );
    expect([draft.problems, verdict(state, UPGRADE, 'controllers')]).toEqual([[], 'passed']);
    expect(order(upgrading(state, { hold: ['pool:a'] })).slice(-2)).toEqual(['NodePool-b', 'NodePool-c']);
  });

  test('goes back the other way, and not past nodes that stay ahead', () => {
    const state = poolWorld(NEW, OLD);
    state.catalog = { versions: [], addons: new Map() };
    const back = { ...UPGRADE, rollback: true };
    expect(order(upgrading(state, back))).toEqual([
      ...POOLS,
      'Workload-cluster-autoscaler',
      'NodeSupport',
      'ControlPlane',
      'Workload-karpenter',
    ]);
    expect([verdict(state, back, 'skew'), verdict(state, back, 'controllers')]).toEqual(['passed', 'passed']);
    expect(verdict(state, { ...back, hold: ['pool:b'] }, 'skew')).toBe(
      'blocked: node pool b would stay at 1.36, ahead of 1.35',
    );
    expect(verdict(state, { ...back, rollTimeout: 0 }, 'skew')).toMatch(/^blocked: .*leave out --roll-timeout 0/);
  });

  test('is the only way to lower a pool', () => {
    const state = poolWorld({}, { pools: { general: { version: KubernetesVersion.of('1.34') } } });
    expect(draftPlan(state, deploy(state, 'pool:general') as any).problems[0].message).toMatch(
      /node-pool.general runs 1.35 and the code says 1.34[^]*--rollback/,
    );
  });

  test('leaves the autoscaler and the pools at dataPlaneVersion', () => {
    const state = poolWorld(OLD, { ...NEW, dataPlaneVersion: '1.35' });
    expect(order(upgrading(state))).toEqual(['Workload-karpenter', 'ControlPlane']);
    expect(verdict(state, UPGRADE, 'controllers')).toMatch(/^warning: cluster-autoscaler 1.35.* leaves it there/);
  });

  test('resumes with the nodes that Karpenter has yet to replace', () => {
    expect(onNodes(upgrading(poolWorld({}, {}, LAGGING)))).toEqual([
      `Karpenter REPLACES nodes, amd64 image ami-old -> ${IMAGE} (Karpenter has yet to replace them): 1 of the pool's 2 nodes`,
    ]);
    expect(upgrading(poolWorld({})).steps).toEqual([]);
    const stray = poolWorld({}, {}, [{ architecture: 'arm64', imageId: 'ami-old' }]);
    expect(order(upgrading(stray))).toEqual(['NodePool-general']);
  });
});

describe('the checks', () => {
  test('block on a Karpenter that does not support the next minor, in an upgrade and in a deploy', () => {
    const state = poolWorld({ chartVersion: '1.12.0' }, { chartVersion: '1.12.0', version: '1.36' });
    for (const intent of [UPGRADE, deploy(state, 'control-plane')]) {
      expect(verdict(state, intent, 'controllers')).toMatch(
        /^blocked: karpenter 1.12.0 does not support Kubernetes 1.36, which needs 1.13.0 or later; change its chartVersion/,
      );
    }
    expect(verdict(state, { ...UPGRADE, skipChecks: ['controllers'] }, 'controllers')).toMatch(/^skipped/);
  });

  test('block a deploy that moves a controller on the wrong side of the control plane', () => {
    const state = poolWorld(OLD, NEW);
    const of = (word: string) => verdict(state, deploy(state, word), 'controllers');
    expect(of('all')).toMatch(/^blocked: karpenter 1.12.0 .*moves it to 1.14.1 before the control plane/);
    expect(of('workload:cluster-autoscaler')).toMatch(/^blocked: cluster-autoscaler 1.36.* Kubernetes 1.35/);
    expect(of('workload:karpenter')).toBe('passed');
  });

  test("count a pool's version, and those that its nodes report, in the skew", () => {
    const pools = { general: { version: KubernetesVersion.of('1.33') } };
    const state = poolWorld({ pools }, { pools, version: '1.36' }, LAGGING);
    expect(verdict(state, UPGRADE, 'skew')).toBe(
      'warning: the version of 1 node of node pool general could not be read',
    );
    const reporting = (version: string) => verdict(state, UPGRADE, 'skew', { kubelets: new Map([['i-1', version]]) });
    expect(reporting('1.33')).toBe('passed');
    expect(reporting('1.32')).toMatch(/^blocked: node pool general runs 1.32, more than 3 minors behind 1.36/);
    state.parts.get('NodePool-general').outputs.Version = '1.32';
    expect(reporting('1.33')).toMatch(/^blocked: node pool general runs 1.32/);
  });

  test('block on an image that AWS has not published', () => {
    const state = poolWorld({}, { version: '1.36' });
    state.ssm.set(parameterFor('1.36'), undefined);
    expect(verdict(state, UPGRADE, 'amis')).toMatch(/^blocked: node pool general has no amd64 image for 1.36/);
  });

  test("block a roll that the pool's own budget forbids, unless it is not waited for", () => {
    const general = { disruption: { budgets: [{ nodes: 0 }] }, terminationGracePeriod: Duration.hours(1) };
    const state = poolWorld({ pools: { general } }, { pools: { general: { ...general, labels: { a: 'b' } } } });
    const intent = deploy(state, 'pool:general');
    expect(verdict(state, intent, 'budgets')).toMatch(
      /^blocked: the disruption budget of pool:general lets no node go/,
    );
    expect(verdict(state, { ...intent, rollTimeout: 0 }, 'budgets')).toMatch(
      /^warning: .*after 1h, whatever their disruption budgets/,
    );
  });
});

describe('a newer image', () => {
  const published = () => {
    const state = poolWorld({ pools: { general: {}, held: { release: AmiRelease.pinned(IMAGE) } } });
    state.ssm.set(parameterFor('1.35'), NEW_IMAGE);
    return state;
  };

  test('is taken by a patch, which leaves a pinned pool and refuses it by name', () => {
    const state = published();
    const all = draftPlan(state, { kind: 'patch' });
    const why = `node pool held is pinned to ${IMAGE}, and ${NEW_IMAGE} is out`;
    expect([order(all), all.problems[0].message]).toEqual([['NodePool-general'], expect.stringContaining(why)]);
    expect(order(draftPlan(state, { kind: 'patch', group: 'pool:general' }))).toEqual(['NodePool-general']);
    expect(() => draftPlan(state, { kind: 'patch', group: 'pool:held' })).toThrow(why);
    expect(upgrading(state).steps).toEqual([]);
  });

  test('makes the status outdated, and is no drift', () => {
    const state = published();
    const imageDates = new Map(
      Object.entries({ [IMAGE]: '2026-01-01T00:00:00Z', [NEW_IMAGE]: '2026-02-01T00:00:00Z' }),
    );
    const report = withReleaseAges(statusReport(state), state, {
      now: new Date('2026-01-11'),
      images: new Map(),
      imageDates,
    });
    expect(report).toMatchObject({ inSync: true, outdated: true });
    expect(statusText(report)).toContain(
      `Node pool general has 3 nodes.\nNode pool general has an amd64 image that is 10 days old (2026-01-01), and ${NEW_IMAGE} is out.`,
    );
  });

  test('is locked once for all the pools that share it', () => {
    const images = ['locked', 'locked', 'latest'].map((policy) => ({ policy, parameter: `/${policy}` }));
    const manifest: any = { nodeGroups: [], addons: [], nodePools: [{ images }] };
    expect(entriesOf(manifest, 'eu-west-1')).toEqual([
      { table: 'images', row: '/locked', column: 'eu-west-1', parameter: '/locked' },
    ]);
  });
});

test('the status has nodes that lag, and pools that are new, have left the code or were made elsewhere', () => {
  const state = poolWorld({ pools: { general: {}, gone: {} } }, { pools: { general: {}, fresh: {} } }, LAGGING);
  state.pools.push({ name: 'theirs', instances: [{ state: 'running' }] });
  expect(statusRows(state).filter(({ component }) => /pool|image|controller/.test(component))).toMatchObject([
    { component: 'controller', name: 'karpenter', stack: '1.14.1', state: 'ok' },
    { component: 'node-pool', name: 'general', nodes: 2, state: 'ok' },
    { component: 'image', code: 'latest', stack: IMAGE, live: 'ami-old', nodes: 2, nodesBehind: 1, state: 'rolling' },
    { name: 'fresh', state: 'missing' },
    { name: 'theirs', nodes: 1, state: 'unmanaged' },
    { name: 'gone', nodes: 2, state: 'orphan' },
  ]);
});

test('a pool that a drain has left paused shows in the status, in a deploy and in a wait', () => {
  const state = poolWorld({}, { pools: { general: { weight: 2 } } });
  const pool: any = {
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name: 'general', annotations: { 'kube-stacks/paused': 'null' } },
    spec: { limits: { pods: '0' } },
  };
  setLive(state, 'NodePool general', { state: 'object', object: pool });
  const notice = expect.stringMatching(/^pool:general starts no node.*kubectl patch nodepool general .*"pods":null/);
  const row = () => statusRows(state).find(({ component }) => component === 'node-pool');
  expect(row()).toMatchObject({ state: 'drifted', advice: notice });
  expect(deploying(state, 'pool:general').problems).toContainEqual({ blocking: false, message: notice });
  expect(obstaclesTo([], { pool, claims: [] }, { nodes: [], pods: [], budgets: [], events: [] })).toContainEqual(
    notice,
  );
  expect(statusReport(state).inSync).toBe(false);
  expect(statusText(statusReport(state))).toContain('kubectl patch nodepool general');
  pool.spec.limits = {};
  expect(row()).toMatchObject({ state: 'ok' });
});

describe('the wait for Karpenter', () => {
  const HASH = 'karpenter.sh/nodepool-hash';
  const ready = { conditions: [{ type: 'Ready', status: 'True', observedGeneration: 2 }] };
  const object = (kind: string, status: object = ready, spec = {}): any => ({
    kind,
    metadata: { name: 'general', generation: 2, annotations: { [HASH]: 'new' } },
    spec,
    status,
  });
  const objects = { pool: object('NodePool'), nodeClass: object('EC2NodeClass'), claims: [] };
  const nodes: any[] = ['old-image', 'marked', 'old-hash', 'fine'].map((instanceId, index) => ({
    instanceId,
    imageId: index === 0 ? 'ami-old' : IMAGE,
  }));

  test("goes by Karpenter's marks and hashes, or without Kubernetes by the preview", () => {
    const claim = (id: string, hash: string, conditions: object[] = []): any => ({
      metadata: { annotations: { [HASH]: hash } },
      status: { providerID: `aws:///zone/${id}`, conditions },
    });
    const claims = [
      claim('marked', 'new', [{ type: 'Drifted', status: 'True' }]),
      claim('old-hash', 'old'),
      claim('fine', 'new'),
    ];
    const left = (view: object) =>
      nodesToGo({ nodes, images: [IMAGE], ...view }, ['fine']).map(({ instanceId }) => instanceId);
    expect(left({ objects: { ...objects, claims } })).toEqual(['old-image', 'marked', 'old-hash']);
    expect(left({})).toEqual(['old-image', 'fine']);
    // A kubeconfig for another cluster may show a pool of the same name.
    expect(left({ objects: { ...objects, claims: [claim('theirs', 'new')] } })).toEqual(['old-image', 'fine']);
  });

  test('does not end before Karpenter has read the pool and found it usable', () => {
    const having = (condition: object) =>
      whyUnsettled({ ...objects, nodeClass: object('EC2NodeClass', { conditions: [condition] }) });
    expect(whyUnsettled(objects)).toBeUndefined();
    expect(having({ ...ready.conditions[0], observedGeneration: 1 })).toBe(
      'Karpenter has not yet read its EC2NodeClass',
    );
    expect(having({ type: 'Ready', status: 'False', message: 'no AMIs' })).toBe(
      'its EC2NodeClass is not Ready: no AMIs',
    );
  });

  test("names a node that has stopped being Ready, since it uses up the pool's budget", () => {
    const node = (name: string, pool: string, ready: boolean, initialized = 'true') => ({
      name,
      ready,
      labels: { 'karpenter.sh/nodepool': pool, 'karpenter.sh/initialized': initialized },
    });
    const all = [
      node('broken', 'general', false),
      node('well', 'general', true),
      node('starting', 'general', false, ''),
      node('elsewhere', 'batch', false),
    ];
    const lines = obstaclesTo([nodes[0]], objects, { nodes: all, pods: [], budgets: [], events: [] } as any);
    expect(lines.filter((line) => line.startsWith('node '))).toEqual([
      expect.stringMatching(/^node broken is not Ready, which counts against the pool's disruption budget/),
    ]);
  });

  test('names what holds the nodes that are left, and nothing on the others', () => {
    const annotations = { 'karpenter.sh/do-not-disrupt': 'true' };
    const pod = (name: string, nodeName: string, more = {}) => ({
      metadata: { namespace: 'shop', name, ...more },
      spec: { nodeName },
    });
    const labels = { 'karpenter.sh/nodepool': 'general' };
    const facts: any = {
      nodes: [
        { name: 'one', instanceId: 'old-image', annotations, labels },
        { name: 'two', instanceId: 'fine', labels: {} },
      ],
      pods: [
        pod('job', 'one', { annotations }),
        pod('other', 'two', { annotations }),
        pod('db', 'one', { labels: { app: 'db' } }),
      ],
      budgets: [{ metadata: { namespace: 'shop', name: 'db' }, spec: { selector: { matchLabels: { app: 'db' } } } }],
      events: ['one', 'two'].map((name) => ({ involvedObject: { kind: 'Node', name }, message: 'limits' })),
    };
    const budgets = [
      { nodes: '0', schedule: '0 8 * * *', duration: '8h' },
      { nodes: '0', reasons: ['Empty'] },
      { nodes: '10%' },
    ];
    const pool = object('NodePool', ready, { disruption: { budgets } });
    expect(obstaclesTo([nodes[0]], { ...objects, pool }, facts)).toEqual([
      "no pod of Karpenter's controller is ready",
      "the pool's disruption budget lets no node go for 8h from each '0 8 * * *' (UTC)",
      'node one has the annotation karpenter.sh/do-not-disrupt',
      'pod shop/job has the annotation karpenter.sh/do-not-disrupt',
      'pod shop/db is held by the disruption budget shop/db (0 healthy, 0 required)',
      'Karpenter said of Node one: limits',
    ]);
    expect(holdsOnPools(['general'], facts)).toEqual({
      blocked: [expect.stringMatching(/^on pool:general, pod shop\/db/)],
      shielded: [expect.stringContaining('node one'), expect.stringContaining('shop/job')],
    });
  });
});
