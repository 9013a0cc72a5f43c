import { readFileSync } from 'node:fs';
import { CloudFormationClient } from '@aws-sdk/client-cloudformation';
import { NODE_CLAIM, NODE_CLASS } from '../../../src/contract/node-pools';
import { ownersOf, referenceTo } from '../../../src/contract/workloads';
import { connect, connectUnlessGone } from '../../../src/handlers/workloads/connect';
import { controllerGuard } from '../../../src/handlers/workloads/guard';
import { KubeClient, KubeError } from '../../../src/handlers/workloads/kube-client';
import { manifest, manifestClaim } from '../../../src/handlers/workloads/manifest';
import { KubeApiServer } from '../../support/kube-api-server';
import { configMap, deployment, volumeClaim, widget, widgetDefinition } from './objects';

jest.mock('../../../src/handlers/workloads/connect');

/** The handler's pauses move its clock on, and take no time. */
let mockSkippedMs = 0;
jest.mock('node:timers/promises', () => {
  const actual = jest.requireActual('node:timers/promises');
  // The API server's start is awaited with short ones.
  const setTimeout = (ms: number) => (ms < 1000 ? actual.setTimeout(ms) : void (mockSkippedMs += ms));
  return { ...actual, setTimeout };
});

let kube: KubeApiServer;
let client: KubeClient;
/** By stack id. */
let stacks: Record<string, object>;

beforeAll(async () => {
  kube = await KubeApiServer.start();
  const { token } = JSON.parse(readFileSync(kube.kubeconfig, 'utf8')).users[0].user;
  client = new KubeClient(kube.endpoint, atob(kube.certificateAuthority), async () => token);
});
afterAll(() => kube?.stop());
beforeEach(() => {
  stacks = { stack: { StackStatus: 'UPDATE_IN_PROGRESS' } };
  jest.mocked(connect).mockResolvedValue(client);
  jest.mocked(connectUnlessGone).mockResolvedValue(client);
  jest
    .spyOn(CloudFormationClient.prototype, 'send')
    .mockImplementation(async ({ input }: any) => ({ Stacks: [stacks[input.StackName]] }));
  const now = Date.now;
  jest.spyOn(Date, 'now').mockImplementation(() => now() + mockSkippedMs);
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
});
afterEach(() => jest.restoreAllMocks());

const claim = (name: string) => `/Stack/${name}/0`;
const event = (RequestType: string, name: string, properties: object): any => ({
  RequestType,
  StackId: 'stack',
  PhysicalResourceId: claim(name),
  ResourceProperties: { ClusterName: 'Prod', TimeoutSeconds: '300', Claim: claim(name), ...properties },
});
const apply = (name: string, objects: object[], type = 'Create') =>
  manifest.resolve(event(type, name, { Objects: { Text: JSON.stringify(objects) } }));
function release(name: string, objects: any[], { retained = false, TimeoutSeconds = '300' } = {}) {
  const Text = JSON.stringify(objects.map((object) => ({ ...referenceTo(object), retained })));
  return manifestClaim.remove!(event('Delete', name, { Index: { Text }, TimeoutSeconds }));
}
const live = async (object): Promise<any> => client.find((await client.locate(referenceTo(object)))!.path);

/** Runs `before` ahead of each write. */
function onWrite(before: () => Promise<void>): void {
  const call = client.call.bind(client);
  jest.spyOn(client, 'call').mockImplementation(async (method, ...rest) => {
    if (method === 'PATCH') await before();
    return call(method, ...rest);
  });
}

describe('a retained object that is declared again', () => {
  test.each([
    ['own', { stack: { StackStatus: 'UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS' } }],
    ['root', { stack: { StackStatus: 'DELETE_IN_PROGRESS', RootId: 'r' }, r: { StackStatus: 'ROLLBACK_IN_PROGRESS' } }],
  ])('outlives the rollback of its %s stack, and not its removal', async (name, rollingBack) => {
    const [old, added] = [configMap(`old-${name}`), configMap(`added-${name}`)];
    await apply('First', [old]);
    await release('First', [old], { retained: true });

    await apply('Second', [old, added]);
    await apply('Second', [old, added]);
    stacks = rollingBack;
    await release('Second', [old, added]);
    expect(await live(added)).toBeUndefined();
    expect(await live(old)).toBeDefined();

    stacks = { stack: { StackStatus: 'DELETE_IN_PROGRESS' } };
    await apply('Third', [old]);
    await release('Third', [old]);
    expect(await live(old)).toBeUndefined();
  });
});

test.each([configMap('shared'), widget('shared')])(
  'two that create one $kind at once both claim it',
  async (object) => {
    await apply('Definition', [widgetDefinition()]);
    let first = true;
    onWrite(async () => {
      if (!first) return;
      first = false;
      await apply('Quick', [object]);
    });
    await apply('Slow', [object]);
    expect(ownersOf(await live(object))).toEqual([claim('Quick'), claim('Slow')]);
  },
);

test('the kinds that the API server stores in ways of their own are created too', async () => {
  const metadata = { name: 'special' };
  const rbac = 'rbac.authorization.k8s.io';
  const roleRef = { apiGroup: rbac, kind: 'ClusterRole', name: 'special' };
  const objects = [
    { apiVersion: 'v1', kind: 'Namespace', metadata },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { ports: [{ port: 80 }] } },
    { apiVersion: 'v1', kind: 'Pod', metadata, spec: deployment('special').spec.template.spec },
    { apiVersion: `${rbac}/v1`, kind: 'ClusterRole', metadata },
    { apiVersion: `${rbac}/v1`, kind: 'RoleBinding', metadata, roleRef },
    { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata },
    volumeClaim('special'),
  ];
  await apply('Special', objects);
  for (const object of objects) expect(ownersOf(await live(object))).toEqual([claim('Special')]);
  expect((await live(objects[1])).spec.clusterIP).toMatch(/^10\./);
});

test("a key that leaves a Secret's stringData leaves the Secret", async () => {
  const secret = (more) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'logins' }, ...more });
  await apply('Secret', [secret({ stringData: { kept: 'a', revoked: 'b' } })]);
  await apply('Secret', [secret({ data: { kept: btoa('loses'), plain: btoa('c') }, stringData: { kept: 'é' } })]);
  expect((await live(secret({}))).data).toEqual({ kept: 'w6k=', plain: btoa('c') });
});

test('an object that stays in the code loses the old claim, even if one that left is stuck', async () => {
  const stays = configMap('stays');
  const stuck = { ...deployment('stuck'), metadata: { name: 'stuck', finalizers: ['example.com/hold'] } };
  await apply('Old', [stays, stuck]);
  await apply('New', [stays]);
  await expect(release('Old', [stays, stuck], { TimeoutSeconds: '1' })).rejects.toThrow(/example.com\/hold/);
  expect(ownersOf(await live(stays))).toEqual([claim('New')]);
});

describe('a webhook that is down', () => {
  /** Each write takes the webhook's ten seconds to fail. Returns how long has been spent so far. */
  function downFor(seconds: number): () => number {
    const start = mockSkippedMs;
    const spent = () => (mockSkippedMs - start) / 1000;
    onWrite(async () => {
      if (spent() >= seconds) return;
      mockSkippedMs += 10_000;
      throw new KubeError(500, { message: 'Internal error occurred: failed calling webhook "a.example.com"' });
    });
    return spent;
  }

  test('is waited for while its pods start', async () => {
    downFor(200);
    await apply('Patient', [configMap('patient')]);
    expect(await live(configMap('patient'))).toBeDefined();
  });

  test('lets a rollback of many objects answer before CloudFormation gives up', async () => {
    stacks = { stack: { StackStatus: 'UPDATE_ROLLBACK_IN_PROGRESS' } };
    const spent = downFor(Infinity);
    const objects = Array.from({ length: 60 }, (_, n) => configMap(`many-${n}`));
    await apply('Many', objects, 'Update');
    expect(spent()).toBeLessThan(600);
  });
});

test("the load balancer controller's guard names what bears its finalizers, and passes once that is gone", async () => {
  const service = (name: string, finalizer: string) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, finalizers: [finalizer] },
    spec: { ports: [{ port: 80 }] },
  });
  const ingress = {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: 'web', finalizers: ['group.ingress.k8s.aws/shop'] },
    spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
  };
  const held = [ingress, service('nlb', 'service.k8s.aws/resources')];
  await apply('Balanced', [...held, service('auto-mode', 'service.eks.amazonaws.com/resources')]);
  const remove = () =>
    controllerGuard.remove!(event('Delete', 'Guard', { Controller: 'load-balancer-controller', TimeoutSeconds: '1' }));

  await expect(remove()).rejects.toThrow('still serves Ingress default/web, Service default/nlb, and nothing');
  for (const object of held) {
    await kube.call('PATCH', (await client.locate(referenceTo(object)))!.path, { metadata: { finalizers: null } });
  }
  await remove();
});

test('a node class that Karpenter does not release is reported with its instances', async () => {
  const definition = (group: string, kind: string, plural: string) => {
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const versions = [{ name: 'v1', served: true, storage: true, schema }];
    const spec = { group, scope: 'Cluster', names: { kind, plural }, versions };
    return { ...widgetDefinition(), metadata: { name: `${plural}.${group}` }, spec };
  };
  const nodeClaim = (name: string, id: string) => ({
    ...NODE_CLAIM,
    metadata: { name },
    spec: { nodeClassRef: { name } },
    status: { providerID: `aws:///eu-west-1a/${id}` },
  });
  const nodeClass = { ...NODE_CLASS, metadata: { name: 'web', finalizers: ['karpenter.k8s.aws/termination'] } };
  await apply('Karpenter', [
    definition('karpenter.sh', 'NodeClaim', 'nodeclaims'),
    definition('karpenter.k8s.aws', 'EC2NodeClass', 'ec2nodeclasses'),
    nodeClaim('web', 'i-1'),
    nodeClaim('other', 'i-2'),
  ]);
  await apply('Pool', [nodeClass]);
  await expect(release('Pool', [nodeClass], { TimeoutSeconds: '1' })).rejects.toThrow(
    /cannot delete EC2NodeClass web: .* has not removed its nodes i-1\. .*terminate-instances.* ec2nodeclass web/,
  );
});
