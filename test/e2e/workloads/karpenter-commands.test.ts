import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AmiRelease, EksCluster, KubernetesVersion, type NodePoolOptions, StackLayout } from '../../../src';
import { LOCKING_CONTEXT } from '../../../src/contract/lock-file';
import { CLASSES } from '../../support/karpenter';
import { KARPENTER_VERSION, KarpenterScene } from './karpenter-scene';

const AL2023 = 'AL2023_x86_64_STANDARD';
/** It supports Kubernetes 1.35, and not 1.36. */
const EARLIER = '1.12.0';
const scene = new KarpenterScene(StackLayout.NESTED);
const { site } = scene;

function write({ version = '1.35', chart = EARLIER, general = {} as NodePoolOptions } = {}): void {
  scene.base.props = { ...scene.base.props, version: KubernetesVersion.of(version) };
  scene.write((cluster) => {
    const karpenter = cluster.addKarpenter(scene.prepare(cluster, chart));
    karpenter.addNodePool('general', general);
    karpenter.addNodePool('other');
  });
}

const instances = async (pool: string) => (await scene.karpenter.instances(pool)).map(({ InstanceId }) => InstanceId);
const images = async (pool: string) => [
  ...new Set((await scene.karpenter.instances(pool)).map(({ ImageId }) => ImageId)),
];
const imageOf = async (pool: string) => (await site.kube.call('GET', `${CLASSES}/${pool}`)).spec.amiSelectorTerms[0].id;
const status = async (exitCode: number) =>
  JSON.parse((await site.run('status --fail-on-outdated --output json', exitCode)).stdout);
const shield = (node: string, value: string | null) =>
  site.kube.call('PATCH', `/api/v1/nodes/${node}`, {
    metadata: { annotations: { 'karpenter.sh/do-not-disrupt': value } },
  });

/** The pools' nodes are read once for the preview, and next when its steps begin. */
function afterPreview(act: () => Promise<unknown>) {
  let looks = 0;
  return async (call, send) => {
    if (call.operation === 'DescribeInstances' && ++looks === 2) await act();
    return send();
  };
}

let first: string;

beforeAll(async () => {
  await scene.publish(EARLIER);
  first = (await site.aws.latestRelease(AL2023, '1.35')).imageId;
  write();
  await site.run('deploy --yes');
  await scene.karpenter.launch('general', 2);
  await scene.karpenter.launch('other');
  await scene.addDeployment('web', 2, { nodeSelector: { 'karpenter.sh/nodepool': 'general' } });
});

test('a new image is outdated until it is deployed, and only the previewed one reaches only the target', async () => {
  const { imageId: previewed } = await site.aws.publishRelease(AL2023, '1.35');
  const { inSync, rows } = await status(3);
  expect(inSync).toBe(true);
  expect(rows.find(({ component }) => component === 'image')).toMatchObject({
    name: 'general',
    live: first,
    newest: previewed,
    nodes: 2,
    outdated: true,
  });

  const intercept = afterPreview(() => site.aws.publishRelease(AL2023, '1.35'));
  const { stderr } = await site.run('deploy --targets pool:general --yes', 0, { intercept });
  expect(stderr).toContain(
    `REPLACES nodes, amd64 image ${first} -> ${previewed} (its image changed): 2 of the pool's 2`,
  );
  expect(stderr).toContain('The previewed value was deployed');
  expect([await images('general'), await imageOf('general')]).toEqual([[previewed], previewed]);
  expect([await images('other'), await imageOf('other')]).toEqual([[first], first]);
});

test('an upgrade is refused while Karpenter does not support the next minor', async () => {
  write({ version: '1.36' });
  const changed = await site.changedBy(async () => {
    expect((await site.run('upgrade --yes', 4)).stderr).toContain('karpenter 1.12.0 does not support Kubernetes 1.36');
  });
  expect(changed).toEqual([]);
});

test('an upgrade moves Karpenter first and the pools last, says what holds a node, and resumes', async () => {
  write({ version: '1.36', chart: KARPENTER_VERSION });
  const [held] = await instances('general');
  await shield(held!, 'true');
  const stopped = (await site.run('upgrade --yes --roll-timeout 1', 4)).stderr;
  expect([...stopped.matchAll(/^Step \d+ of \d+: (.*)/gm)].map(([, parts]) => parts)).toEqual([
    'Workload-karpenter',
    'ControlPlane',
    'NodeSupport',
    'NodeGroup-system',
    'NodePool-general',
  ]);
  expect(stopped).toMatch(new RegExp(`pool:general deployed, but .* to go:[^]*  node ${held} has the annotation`));
  const { imageId } = await site.aws.latestRelease(AL2023, '1.36');
  expect((await status(3)).rows.filter(({ state }) => state !== 'ok')).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ component: 'image', name: 'general', stack: imageId, state: 'rolling' }),
      expect.objectContaining({ component: 'node-pool', name: 'other', stack: '1.35', state: 'pending' }),
    ]),
  );

  const intercept = afterPreview(() => shield(held!, null));
  const { stdout, stderr } = await site.run('upgrade --yes --output json', 0, { intercept });
  expect(stderr).toContain('Karpenter has yet to replace them');
  // The other pool's node had no pod, so it gets no successor.
  expect([await images('general'), await instances('other')]).toEqual([[imageId], []]);
  expect(JSON.parse(stdout).status).toMatchObject({ inSync: true, outdated: false });
});

test('a deploy returns once Karpenter has replaced the nodes for a new label', async () => {
  const before = await instances('general');
  write({ version: '1.36', chart: KARPENTER_VERSION, general: { labels: { team: 'a' } } });
  await site.run('deploy --targets pool:general --yes');
  const after = await instances('general');
  expect(after.length).toBeGreaterThan(0);
  expect(after.filter((id) => before.includes(id))).toEqual([]);
  expect((await site.json('get clusters')).clusters).toMatchObject([{ nodePools: 2, poolNodes: after.length }]);
});

test("lock records a pool's image", async () => {
  const lockFile = join(site.folder, 'pools.lock.json');
  site.write((app) => {
    // The command sets this when it runs the app itself.
    app.node.setContext(LOCKING_CONTEXT, 'true');
    const props = { version: KubernetesVersion.V1_36, lockFile, env: { region: site.aws.region } };
    const cluster = new EksCluster(app, 'Locked', props);
    cluster.addKarpenter(scene.prepare(cluster)).addNodePool('general', { release: AmiRelease.locked() });
  });
  await site.run('lock');
  expect(readFileSync(lockFile, 'utf8')).toContain(await imageOf('general'));
});
