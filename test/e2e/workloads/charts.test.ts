import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ECR } from '@aws-sdk/client-ecr';
import { EKS } from '@aws-sdk/client-eks';
import { S3 } from '@aws-sdk/client-s3';
import { Aws, CfnParameter, Stack } from 'aws-cdk-lib/core';
import { stringify } from 'yaml';
import { HelmChart, type HelmChartProps, KubernetesManifest } from '../../../src';
import { releaseMarker } from '../../../src/contract/workloads';
import { chart, chartClaim } from '../../../src/handlers/charts/chart';
import { ChartServers } from '../../support/chart-servers';
import { HelmLayer } from '../../support/helm';
import { until } from '../../support/run';
import { CLUSTER } from '../cli/site';
import { configMap, deployment, namespace, volumeClaim, widgetDefinition } from './objects';
import { type Declare, Scene } from './scene';

const scene = new Scene();
const { site } = scene;

const CHART = join(__dirname, 'any-chart');
const SHOP = 'Prod/Workload-shop';
const PASSWORD = 'correct-horse-battery';
const AWKWARD = 'a "quote", a \\, a\nnew line, é, 🐴, \u0085, \x7f and {{resolve:ssm:/missing}}';
const DEFINITIONS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
const LEASES = '/apis/coordination.k8s.io/v1/namespaces/kube-system/leases';
const markerName = (Release: string) => releaseMarker({ Release, Namespace: 'shop' }).name;
const inShop = (collection: string, name: string) => scene.find(`/api/v1/namespaces/shop/${collection}/${name}`);
const marker = (release: string) => scene.find(`/api/v1/namespaces/kube-system/configmaps/${markerName(release)}`);
const textOf = async (release: string) =>
  Buffer.from((await inShop('configmaps', release)).data.text, 'base64').toString();
/** The API server refuses it, once Helm has applied the ConfigMaps. */
const BROKEN = deployment('broken', { replicas: -1 });

let servers: ChartServers;
let helm: HelmLayer;
let archive: string;

beforeAll(async () => {
  const { aws, folder } = site;
  const { authorizationData } = await aws.client(ECR).getAuthorizationToken({});
  const registry = `${aws.account}.dkr.ecr.${aws.region}.amazonaws.com`;
  servers = await ChartServers.start(folder, registry, authorizationData![0].authorizationToken!);
  helm = await HelmLayer.create(folder, 4, servers.env);
  for (const version of ['1.1.0', '1.2.0']) {
    await helm.run('package', CHART, `--version=${version}`, `--destination=${folder}`);
    archive = join(folder, `any-${version}.tgz`);
    servers.publish('any', version, readFileSync(archive));
  }
});
afterAll(() => servers?.stop());

const byHand = (...args: string[]) => helm.run(...args, `--kubeconfig=${site.kube.kubeconfig}`, '--namespace=shop');

/** The status of each revision, oldest first. */
async function history(release: string): Promise<string[]> {
  const { items } = await scene.find(`/api/v1/namespaces/shop/secrets?labelSelector=name%3D${release}`);
  const revisions = items.map(({ metadata }) => metadata.labels).sort((a, b) => a.version - b.version);
  return revisions.map(({ status }) => status);
}

describe('through CloudFormation', () => {
  type Charts = Record<string, Partial<HelmChartProps>>;
  const add = (scope, cluster, charts: Charts) => {
    for (const [id, props] of Object.entries(charts)) {
      new HelmChart(scope, id, { cluster, kubernetesNamespace: 'shop', ...props });
    }
  };
  const shop =
    (charts: Charts, more?: Declare): Declare =>
    (cluster, app) => {
      helm.addTo(cluster);
      add(cluster.addWorkload('shop'), cluster, charts);
      more?.(cluster, app);
    };
  const web = (values: object, props = {}) => ({ path: CHART, releaseName: 'web', values: { ...values }, ...props });

  test('charts are installed from a folder, an archive, a repository and ECR', async () => {
    servers.throttled = 1;
    await scene.deploy(
      (cluster) => {
        helm.addTo(cluster);
        const scope = cluster.addWorkload('shop');
        const motto = new CfnParameter(scope, 'Motto', { default: `"${PASSWORD}"\n` }).valueAsString;
        const replicas = new CfnParameter(scope, 'Size', { type: 'Number', default: 3 }).valueAsNumber;
        const ecr = `oci://${Aws.ACCOUNT_ID}.dkr.ecr.${Aws.REGION}.${Aws.URL_SUFFIX}/charts`;
        const objects = [volumeClaim('data'), widgetDefinition(), namespace('made'), configMap('dropped')];
        add(scope, cluster, {
          Web: web({ text: `<${motto}>`, replicas, objects }),
          Archive: { path: archive, values: { text: AWKWARD, objects: [volumeClaim('archive')] } },
          Remote: { repository: servers.repository, chart: 'any', version: '1.1.0', releaseName: 'remote' },
          Private: { repository: ecr, chart: 'any', version: '1.1.0', releaseName: 'private' },
        });
      },
      'Prod/WorkloadSupport',
      SHOP,
    );

    const releases = JSON.parse(await byHand('list', '--output=json'));
    expect(releases.map(({ name, chart: source, status }) => `${name} ${source} ${status}`)).toEqual([
      'any any-1.2.0 deployed',
      'private any-1.1.0 deployed',
      'remote any-1.1.0 deployed',
      'web any-1.0.0 deployed',
    ]);
    expect([await textOf('web'), await textOf('any')]).toEqual([`<"${PASSWORD}"\n>`, AWKWARD]);
    expect((await inShop('configmaps', 'web')).data.replicas).toBe('3');
    expect(await scene.find(`${DEFINITIONS}/gadgets.example.com`)).toBeDefined();
    expect(JSON.stringify(helm.runs())).not.toContain(PASSWORD);
    expect(JSON.stringify(await scene.find(LEASES))).not.toContain('kube-stacks');
  });

  test('an edit wins over one by hand, a rename uninstalls nothing, and what leaves the code keeps its data', async () => {
    const { metadata } = await site.kube.call('PATCH', '/api/v1/namespaces/shop/configmaps/web', {
      data: { text: 'x' },
    });

    await scene.deploy(
      shop(
        {
          Renamed: web({ text: 'second', objects: [configMap('extra')] }),
          Remote: { repository: servers.repository, chart: 'any', version: '1.2.0', releaseName: 'other' },
        },
        // A chart made this namespace.
        (cluster) => {
          const scope = cluster.node.findAll().find(({ node }) => node.id === 'Renamed')!.node.scope!;
          new KubernetesManifest(scope, 'Namespace', { cluster, objects: [namespace('shop')] });
        },
      ),
      SHOP,
    );

    expect((await byHand('list', '--short')).trim().split('\n')).toEqual(['other', 'web']);
    expect((await inShop('configmaps', 'web')).metadata.uid).toBe(metadata.uid);
    expect(await textOf('web')).toBe('second');
    expect((await inShop('configmaps', 'other')).data.version).toBe('1.2.0');
    for (const gone of ['dropped', 'any', 'remote', 'private']) {
      expect(await inShop('configmaps', gone)).toBeUndefined();
    }
    expect(await marker('any')).toBeUndefined();
    const kept = await Promise.all([
      inShop('persistentvolumeclaims', 'data'),
      inShop('persistentvolumeclaims', 'archive'),
      scene.find(`${DEFINITIONS}/widgets.example.com`),
      scene.find('/api/v1/namespaces/made'),
    ]);
    expect(kept.map((object) => object.metadata.deletionTimestamp)).toEqual(kept.map(() => undefined));
  });

  test('a failed upgrade goes back, and the rollback uninstalls what the update added', async () => {
    const { status, output } = await scene.tryDeploy(
      shop({
        Added: web({}, { releaseName: 'added' }),
        Renamed: web({ text: 'third', objects: [configMap('new'), BROKEN] }),
      }),
      SHOP,
    );

    expect(status).not.toBe(0);
    expect(output.replace(/\s+/g, ' ')).toMatch(
      /cannot install the release shop\/web: .*replicas.* is back at revision 2/,
    );
    expect((await site.stacks())['workload:shop'].StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
    expect(await textOf('web')).toBe('second');
    expect([await inShop('configmaps', 'new'), await marker('added')]).toEqual([undefined, undefined]);
    expect(await inShop('configmaps', 'extra')).toBeDefined();
    expect([await history('added'), await history('other')]).toEqual([[], ['deployed']]);
    expect(helm.runs().some(({ args }) => args[0] === 'uninstall' && args.includes('added'))).toBe(true);
  });

  test('the next deploy recovers a release that a killed function left pending', async () => {
    // A rollback of the stack would recover it too.
    const deployWith = (props: Partial<HelmChartProps>) => {
      scene.write(shop({ Renamed: props }));
      return scene.cdk('deploy', '-e', SHOP, '--require-approval=never', '--method=direct', '--no-rollback');
    };
    const deploy = deployWith(web({ text: 'never', objects: [deployment('slow')] }, { waitUntilReady: true }));
    const slow = '/apis/apps/v1/namespaces/shop/deployments/slow';
    await until('Helm to wait', () => scene.find(slow));
    const running = helm.runs().at(-1)!;
    for (const id of [running.caller, running.helm]) process.kill(id, 'SIGKILL');
    expect((await deploy).status).not.toBe(0);
    expect((await history('web')).at(-1)).toBe('pending-upgrade');
    // As time would.
    await site.kube.call('PATCH', `${LEASES}/${markerName('web')}`, {
      spec: { renewTime: '2020-01-01T00:00:00.000000Z' },
    });

    expect((await deployWith(web({}))).status).toBe(0);
    expect((await history('web')).at(-1)).toBe('deployed');
    expect([await textOf('web'), await scene.find(slow)]).toEqual(['', undefined]);
  });

  test('a release moves to another stack, and goes with that', async () => {
    const { uid } = (await inShop('configmaps', 'web')).metadata;
    const moved = shop({}, (cluster, app) => add(new Stack(app, 'Team'), cluster, { Web: web({}) }));

    await scene.deploy(moved, 'Team');
    await scene.deploy(moved, SHOP);
    expect((await inShop('configmaps', 'web')).metadata.uid).toBe(uid);

    expect((await scene.cdk('destroy', '--exclusively', 'Team', '--force')).status).toBe(0);
    expect([await history('web'), await inShop('configmaps', 'web')]).toEqual([[], undefined]);
  });
});

describe('the handler alone', () => {
  const ChartAsset = { Bucket: 'charts', Key: 'any.tgz' };
  const environment = { ...process.env };
  const use = (layer?: HelmLayer) => (process.env.PATH = join(layer?.folder ?? site.folder, 'bin'));

  beforeAll(async () => {
    await site.aws.client(S3).createBucket({ Bucket: ChartAsset.Bucket });
    await site.aws.client(S3).putObject({ ...ChartAsset, Body: readFileSync(archive) });
    Object.assign(process.env, site.aws.env);
  });
  beforeEach(() => void use(helm));
  afterAll(() => void (process.env = environment));

  const event = (Release: string, { Attachment = '', ...more }: any): any => {
    const Claim = `${Attachment}/Stack/Claim/${Release}`;
    const request = { ClusterName: CLUSTER, TimeoutSeconds: '120', Namespace: 'shop', CreateNamespace: 'true' };
    return {
      RequestType: 'Create',
      PhysicalResourceId: Claim,
      ResourceProperties: { ...request, Release, Claim, Chart: 'any', ChartAsset, ...more },
    };
  };
  const install = (release: string, values = {}, more = {}) =>
    chart.resolve(event(release, { ChartValues: { Text: JSON.stringify(values) }, ...more }));
  const remove = (release: string, more = {}) => chartClaim.remove!(event(release, more));
  const failure = (work: Promise<unknown>): Promise<string> =>
    work.then(
      () => 'no failure',
      ({ message }) => message,
    );

  test("someone else's release is refused, and once adopted is never uninstalled", async () => {
    await byHand('install', 'theirs', CHART, '--create-namespace', '--set=text=theirs');

    await expect(install('theirs')).rejects.toThrow(/something else installed it; set adopt: true/);
    await remove('theirs');
    expect(await history('theirs')).toEqual(['deployed']);

    await install('theirs', {}, { Adopt: 'true' });
    await install('theirs');
    expect(await textOf('theirs')).toBe('');
    await expect(install('theirs', {}, { Attachment: 'team' })).rejects.toThrow(/belongs to another app's stack/);
    await remove('theirs', { DeleteData: 'true' });
    expect([(await history('theirs')).at(-1), await marker('theirs')]).toEqual(['deployed', undefined]);
  });

  test('RETAIN leaves the release for a later claim, and DESTROY deletes volume claims too', async () => {
    const claims = ['first', 'second'];
    await install('policy', { objects: claims.map(volumeClaim) });
    await install('policy', { objects: claims.map(volumeClaim) });
    await remove('policy', { Retained: 'true' });
    expect((await history('policy')).at(-1)).toBe('deployed');
    // No controller runs here to take this finalizer off.
    for (const name of claims) {
      const path = `/api/v1/namespaces/shop/persistentvolumeclaims/${name}`;
      await site.kube.call('PATCH', path, { metadata: { finalizers: null } });
    }

    await install('policy', { objects: [volumeClaim('second')] }, { DeleteData: 'true' });
    expect(await inShop('persistentvolumeclaims', 'first')).toBeUndefined();
    await remove('policy', { DeleteData: 'true' });
    expect(await inShop('persistentvolumeclaims', 'second')).toBeUndefined();
  });

  test('a first install that fails or does not get ready is uninstalled, and can be tried again', async () => {
    const values = { objects: [volumeClaim('early'), deployment('slow')] };
    expect(await failure(install('first', values, { Wait: 'true', TimeoutSeconds: '3' }))).toMatch(
      /timeout gives it longer\. The release was uninstalled$/,
    );
    expect([await history('first'), await inShop('configmaps', 'first')]).toEqual([[], undefined]);
    const { uid } = (await inShop('persistentvolumeclaims', 'early')).metadata;

    await install('first', values);
    expect((await inShop('persistentvolumeclaims', 'early')).metadata.uid).toBe(uid);
  });

  async function useHelm(major: 3 | 4) {
    // Installing Helm 3 needs the machine's programs.
    process.env.PATH = environment.PATH;
    use(major === 4 ? helm : await HelmLayer.create(site.folder, major, servers.env));
  }

  test.each([3, 4] as const)('with Helm %d, updateCrds keeps the crds folders current', async (major) => {
    await useHelm(major);
    const name = (plural: string) => `${plural}.helm${major}.example.com`;
    const definition = (plural: string, description: string, version = 'v1') => {
      const schema = { openAPIV3Schema: { type: 'object', description } };
      const versions = [{ name: version, served: true, storage: true, schema }];
      const names = { kind: plural.toUpperCase(), plural, singular: `a${plural}` };
      const spec = { group: `helm${major}.example.com`, scope: 'Cluster', names, versions };
      return stringify({ ...widgetDefinition(), metadata: { name: name(plural) }, spec });
    };
    const upgrade = async (files: Record<string, string>, more = {}) => {
      const dependencies = ['used', 'unused'].map((each) => ({
        name: each,
        version: '1.0.0',
        condition: `${each}.use`,
      }));
      const about = (chartName: string, rest = {}) =>
        stringify({ apiVersion: 'v2', name: chartName, version: '1.0.0', ...rest });
      const all = {
        'Chart.yaml': about('top', { dependencies, kubeVersion: '>=1.30.0-0' }),
        'charts/used/Chart.yaml': about('used'),
        'charts/unused/Chart.yaml': about('unused'),
        ...files,
      };
      const asset = { Bucket: ChartAsset.Bucket, Key: 'top.json' };
      const Body = JSON.stringify(Object.fromEntries(Object.entries(all).map(([path, text]) => [path, btoa(text)])));
      await site.aws.client(S3).putObject({ ...asset, Body });
      await install(`crds${major}`, { used: { use: true }, unused: { use: false } }, { ChartAsset: asset, ...more });
    };
    const described = async (plural: string) =>
      (await scene.find(`${DEFINITIONS}/${name(plural)}`))?.spec.versions[0].schema.openAPIV3Schema.description;
    const next = {
      'crds/all.yaml': ['firsts', 'seconds'].map((plural) => `---\n${definition(plural, 'new')}`).join(''),
      'charts/used/crds/a.yaml': definition('useds', 'new'),
      'charts/unused/crds/a.yaml': definition('unuseds', 'new'),
    };

    await upgrade({ 'crds/all.yaml': definition('firsts', 'old') });
    await upgrade(next, { UpdateCrds: 'true' });
    const descriptions = await Promise.all(['firsts', 'seconds', 'useds', 'unuseds'].map(described));
    expect(descriptions).toEqual(['new', 'new', 'new', undefined]);

    await expect(upgrade({ 'crds/all.yaml': definition('firsts', '', 'v2') }, { UpdateCrds: 'true' })).rejects.toThrow(
      /refuses one of the chart's CustomResourceDefinitions: .*storedVersions.* The release was not changed/,
    );
  });

  test('a pending first install is recovered, but not while its function lives', async () => {
    await install('pending');
    await site.kube.call('PATCH', '/api/v1/namespaces/shop/secrets/sh.helm.release.v1.pending.v1', {
      metadata: { labels: { status: 'pending-install' } },
    });
    const lease = (renewTime: string) => ({ metadata: { name: markerName('pending') }, spec: { renewTime } });
    await site.kube.call('POST', LEASES, lease('2100-01-01T00:00:00.000000Z'));

    await expect(install('pending', {}, { TimeoutSeconds: '1' })).rejects.toThrow(/another deploy is still working/);
    expect(await history('pending')).toEqual(['pending-install']);

    await site.kube.call('PATCH', `${LEASES}/${markerName('pending')}`, lease('2020-01-01T00:00:00.000000Z'));
    await install('pending', { text: 'again' });
    expect([await history('pending'), await textOf('pending')]).toEqual([['deployed'], 'again']);
  });

  test.each([3, 4] as const)('Helm %i goes back after a failure, quotes no secret, and keeps data', async (major) => {
    await useHelm(major);
    const name = `helm${major}`;
    const secret = (more: object) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, ...more });
    const good = [volumeClaim(name), secret({ stringData: { a: PASSWORD } })];
    const remote = { ChartAsset: undefined, Repository: servers.repository, Version: '1.1.0' };
    await install(name, { text: 'good', objects: good }, remote);

    const messages = [
      await failure(install(name, { text: 'bad', objects: [secret({ stringData: { a: `${PASSWORD}!`, b: 12345 } })] })),
      await failure(install(name, { refuse: PASSWORD })),
    ];
    expect(messages[0]).toMatch(/The release is back at revision 1$/);
    expect(messages[1]).toMatch(/cannot use <values\.refuse>.* The release was not changed$/s);
    expect(messages.join()).not.toMatch(new RegExp(`${PASSWORD}|${btoa(PASSWORD)}|12345`));
    expect([await textOf(name), (await history(name)).at(-1)]).toEqual(['good', 'deployed']);

    use(helm);
    await install(name, { text: 'newer', objects: good });
    await remove(name);
    expect(await inShop('secrets', name)).toBeUndefined();
    expect((await inShop('persistentvolumeclaims', name)).metadata.deletionTimestamp).toBeUndefined();
  });

  test('each other failure names the release and a remedy', async () => {
    const remote = (Version: string) => ({ ChartAsset: undefined, Repository: servers.repository, Version });
    await install('faults');
    const messages = [
      await failure(install('faults', {}, remote('9.9.9'))),
      await failure(install('faults', {}, remote('^1.0.0'))),
      await failure(install('faults', {}, { Namespace: 'missing', CreateNamespace: undefined })),
      await failure(install('clash', { objects: [configMap('faults')] })),
    ];
    use(undefined);
    messages.push(await failure(install('faults')), await failure(remove('faults')));

    expect(messages).toEqual(
      [
        /^cannot install the release shop\/faults: cannot download any 9\.9\.9 .*check the version/s,
        /version "\^1\.0\.0" is not exact/,
        /declare the Namespace, or set createNamespace/,
        /cannot be imported .*remove the chart in one deploy/s,
        /^cannot install .*useHelmLayer/,
        /^cannot uninstall .*keep it until the last chart is uninstalled/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(await history('faults')).toEqual(['deployed']);
  });

  test('a finalizer fails every try to uninstall, until it is gone', async () => {
    const held = { ...configMap('held'), metadata: { name: 'held', finalizers: ['example.com/hold'] } };
    await install('stuck', { objects: [held] });

    for (let tries = 0; tries < 2; tries++) {
      const message = await failure(remove('stuck', { TimeoutSeconds: '5' }));
      expect(message).toMatch(/cannot uninstall the release shop\/stuck: .*held.*if a finalizer holds an object/s);
    }

    await site.kube.call('PATCH', '/api/v1/namespaces/shop/configmaps/held', { metadata: { finalizers: null } });
    await remove('stuck');
    expect([await history('stuck'), await marker('stuck')]).toEqual([[], undefined]);
  });

  test('skipCrds leaves out the crds folder', async () => {
    const gadgets = `${DEFINITIONS}/gadgets.example.com`;
    await site.kube.call('DELETE', gadgets);
    await until('the definition to go', async () => !(await scene.find(gadgets)));
    await install('skipping', {}, { SkipCrds: 'true' });
    expect(await scene.find(gadgets)).toBeUndefined();
  });

  test('deleting succeeds once the cluster has gone, and installing says so', async () => {
    await site.aws.client(EKS).deleteCluster({ name: CLUSTER });
    await expect(remove('faults')).resolves.toBeUndefined();
    await expect(install('faults')).rejects.toThrow(/shop\/faults: there is no EKS cluster Prod/);
  });
});
