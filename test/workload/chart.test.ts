import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { LayerVersion } from 'aws-cdk-lib/aws-lambda';
import { Aws, RemovalPolicy, SecretValue, Stack } from 'aws-cdk-lib/core';
import { HelmChart, KubernetesManifest, KubernetesVersion, SelfManagedCluster, StackLayout } from '../../src';
import { LATE_KEY, WorkloadType } from '../../src/contract/workloads';
import { namespace } from '../e2e/workloads/objects';
import { folderWith, newApp, newCluster, synth } from '../eks/apps';

const REMOTE = { repository: 'https://charts.example.com/', chart: 'web', version: '1.2.3' };
const CHART_FILE = { 'Chart.yaml': 'apiVersion: v2\nname: local\nversion: 1.0.0\n' };

function withHelm(cluster = newCluster()) {
  const arn = 'arn:aws:lambda:eu-west-1:111111111111:layer:helm:1';
  cluster.useHelmLayer(LayerVersion.fromLayerVersionArn(cluster.workloadSupport, 'Helm', arn));
  return cluster;
}

function declare(props, cluster = withHelm()) {
  return new HelmChart(cluster.addWorkload('shop'), 'Chart', { cluster, ...props });
}

function chart(props) {
  const result = synth(declare(props));
  const [request] = result.properties('Workload-shop', WorkloadType.CHART);
  const [claim] = result.properties('Workload-shop', WorkloadType.CHART_CLAIM);
  const asset = ({ Key }) => readFileSync(join(result.assembly.directory, `asset.${Key}`));
  return { ...result, request, claim, asset, json: (location) => JSON.parse(asset(location).toString()) };
}

test('a release is named after its chart, and a chart with no values needs no asset', () => {
  const { request, manifest, files } = chart(REMOTE);
  const release = { Release: 'web', Namespace: 'default' };
  expect(request).toMatchObject({ ...release, Repository: 'https://charts.example.com', CreateNamespace: true });
  expect(JSON.stringify(manifest())).toContain(JSON.stringify(release));
  expect(files().filter((file) => file.startsWith('asset.'))).toEqual([]);
});

test('the removal policy says whether the release stays, and whether its data goes', () => {
  const flags = [undefined, RemovalPolicy.RETAIN, RemovalPolicy.DESTROY]
    .map((removalPolicy) => chart({ ...REMOTE, removalPolicy }))
    .map(({ claim, request }) => [claim.Retained, claim.DeleteData, request.DeleteData].map(Boolean));
  expect(flags).toEqual([
    [false, false, false],
    [true, false, false],
    [false, true, true],
  ]);
});

test('values override files key by key, and only their tokens are in the template', () => {
  const folder = folderWith({ 'a.yaml': 'image: {tag: a, name: web}\nlist: [1, 2]', 'b.yaml': 'image: {tag: b}' });
  const { request, json, text } = chart({
    ...REMOTE,
    valuesFiles: ['a.yaml', 'b.yaml'].map((file) => join(folder, file)),
    values: { image: { name: undefined, login: 'hunter2' }, list: [3], probe: null, region: Aws.REGION },
  });
  const [key] = Object.keys(request.ChartValues.Values);
  expect(json(request.ChartValues.Asset)).toEqual({
    image: { tag: 'b', name: 'web', login: 'hunter2' },
    list: [3],
    probe: null,
    region: { [LATE_KEY]: key },
  });
  expect(request.ChartValues.Values[key]).toEqual({ Ref: 'AWS::Region' });
  expect(text['Workload-shop']).not.toContain('hunter2');
});

test('a folder is packed without what it ignores, through links, and the same whatever its dates', () => {
  const kept = { ...CHART_FILE, '.helmignore': '# Local\r\n*.key\r\nci/\r\n', 'files/logo': Buffer.of(0xff, 0) };
  const path = folderWith({ ...kept, 'files/tls.key': '', 'ci/values.yaml': '', '.git/HEAD': '' });
  symlinkSync(folderWith({ 'a.yaml': 'shared' }), join(path, 'templates'));
  const { request, json } = chart({ path });
  const all = Object.entries({ ...kept, 'templates/a.yaml': 'shared' });
  expect(json(request.ChartAsset)).toEqual(
    Object.fromEntries(all.map(([name, content]) => [name, Buffer.from(content).toString('base64')])),
  );
  expect(request).toMatchObject({ Release: 'local', Chart: 'local' });
  utimesSync(join(path, 'Chart.yaml'), 1, 1);
  expect(chart({ path }).request).toEqual(request);
});

test("an archive is passed on as it is, and named after its own chart and not a subchart's", () => {
  const folder = folderWith({ 'x/charts/sub/Chart.yaml': 'name: sub', 'x/Chart.yaml': CHART_FILE['Chart.yaml'] });
  execFileSync('tar', ['czf', 'x.tgz', 'x/charts', 'x/Chart.yaml'], { cwd: folder });
  const { request, asset } = chart({ path: join(folder, 'x.tgz') });
  expect([request.Release, asset(request.ChartAsset)]).toEqual(['local', readFileSync(join(folder, 'x.tgz'))]);
});

test.each<[object, RegExp]>([
  [{ repository: undefined }, /there is no chart to install/],
  [{ path: '.' }, /repository is for a remote chart/],
  [{ repository: 'http://charts.example.com' }, /starts with 'https:\/\/' or 'oci:\/\/'/],
  [{ repository: 'https://me:hunter2@charts.example.com' }, /^(?!.*hunter2).*holds a login/],
  [{ chart: '--post-renderer=x' }, /must be the chart's name alone/],
  [{ chart: 'stable/web' }, /belongs in repository/],
  [{ chart: 'My_Chart' }, /the chart's name "My_Chart" is not a valid Helm release name; set releaseName/],
  [{ version: undefined }, /needs an exact version.*got none/],
  [{ version: '^1.2.3' }, /needs an exact version/],
  [{ version: '1.2' }, /needs an exact version/],
  [{ releaseName: '--debug' }, /releaseName "--debug" is not a valid Helm release name/],
  [{ releaseName: 'a'.repeat(54) }, /at most 53/],
  [{ kubernetesNamespace: 'Shop' }, /is not a namespace/],
  [{ values: ['a'] }, /values must be a mapping/],
  [{ values: { size: NaN } }, /values\.size is NaN/],
  [{ valuesFiles: ['missing.yaml'] }, /"missing.yaml", which is not a file/],
])('%j is refused', (props, message) => {
  expect(() => declare({ ...REMOTE, ...props })).toThrow(message);
});

test('a local chart that cannot work is refused', () => {
  const circle = folderWith(CHART_FILE);
  symlinkSync(circle, join(circle, 'self'));
  const cases: Array<[string, RegExp]> = [
    ['missing', /does not exist/],
    [folderWith({ 'a.yaml': '' }), /has no Chart.yaml/],
    [join(folderWith(CHART_FILE), 'Chart.yaml'), /is not a chart/],
    [folderWith({ 'Chart.yaml': 'version: 1.0.0' }), /needs the chart's name/],
    [folderWith({ 'Chart.yaml': 'name: a\nb: [' }), /Chart.yaml:2: this is not valid YAML/],
    [folderWith({ 'Chart.yaml': 'name: a\ndependencies: [{name: b}]' }), /helm dependency build/],
    [folderWith({ ...CHART_FILE, large: Buffer.alloc(10 * 1024 * 1024) }), /more than 10 MiB/],
    [circle, /links to a folder that holds it/],
  ];
  for (const [path, message] of cases) expect(() => declare({ path })).toThrow(message);
});

test('a secret from Secrets Manager and a self-managed cluster are refused', () => {
  const values = { login: SecretValue.secretsManager('login').unsafeUnwrap() };
  expect(() => chart({ ...REMOTE, values })).toThrow(/values\.login refers to a secret/);
  const app = newApp();
  const cluster: any = new SelfManagedCluster(app, 'Own', { version: KubernetesVersion.of('1.34.3') });
  expect(() => new HelmChart(new Stack(app, 'Mine'), 'Chart', { cluster, ...REMOTE })).toThrow(/is self-managed/);
});

test("without a layer the error gives the line for the cluster's version, and the layer may come last", () => {
  const bare = () => newCluster({ version: KubernetesVersion.V1_34 });
  expect(() => synth(declare(REMOTE, bare()))).toThrow(
    "install @aws-cdk/lambda-layer-kubectl-v34, and add: cluster.useHelmLayer(new KubectlV34Layer(cluster.workloadSupport, 'Helm'));",
  );
  const cluster = bare();
  declare(REMOTE, cluster);
  expect(synth(withHelm(cluster)).properties('WorkloadSupport', 'AWS::Lambda::Function')[0].Layers).toHaveLength(1);
});

test('a release may be declared twice only in the same way', () => {
  const cluster = withHelm();
  const add = (name: string, values: any) =>
    new HelmChart(cluster.addWorkload(name), 'Chart', { cluster, ...REMOTE, values });
  add('a', { size: 1 });
  add('b', { size: 1 });
  expect(() => add('c', { size: 2 })).toThrow(
    /the release default\/web is also declared, differently, by .*Workload-b/,
  );
});

test('a chart follows the manifest that declares its namespace', () => {
  const cluster = withHelm();
  declare({ ...REMOTE, kubernetesNamespace: 'shop' }, cluster);
  new KubernetesManifest(cluster.addWorkload('base'), 'Namespace', { cluster, objects: [namespace('shop')] });
  expect(synth(cluster).dependencies('Workload-shop')).toContain('Workload-base');
});

test.each([StackLayout.SEPARATE, StackLayout.NESTED])('%s: adding charts changes no other part', (layout) => {
  const templates = (charts: object[]) => {
    const cluster = withHelm(newCluster({ layout }));
    cluster.addNodeGroup('general');
    const shop = cluster.addWorkload('shop');
    charts.forEach((props, index) => new HelmChart(shop, `Chart${index}`, { cluster, ...props }));
    const { 'Workload-shop': own, Root, ...others } = synth(cluster).text;
    return others;
  };
  const ecr = { ...REMOTE, repository: `oci://${Aws.ACCOUNT_ID}.dkr.ecr.${Aws.REGION}.amazonaws.com/charts` };
  expect(templates([ecr, { path: folderWith(CHART_FILE), values: { a: 1 } }])).toEqual(templates([]));
});
