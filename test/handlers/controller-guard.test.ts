import { CloudFormationClient } from '@aws-sdk/client-cloudformation';
import { EC2Client } from '@aws-sdk/client-ec2';
import { poolInstanceFilters } from '../../src/contract/node-pools';
import { connectUnlessGone } from '../../src/handlers/workloads/connect';
import { controllerGuard } from '../../src/handlers/workloads/guard';

jest.mock('../../src/handlers/workloads/connect');

/** The handler's pauses move its clock on, and take no time. */
let mockNow = 0;
jest.mock('node:timers/promises', () => ({ setTimeout: async (ms: number) => void (mockNow += ms) }));

const STACK = 'arn:aws:cloudformation:eu-west-1:111111111111:stack/Prod-NodePool-web/1';
let stacks: Record<string, object>;
let describeInstances: jest.SpyInstance;

const instances = (...ids: string[]) => ({
  Reservations: ids.map((InstanceId) => ({
    Instances: [{ InstanceId, Tags: [{ Key: 'karpenter.sh/nodepool', Value: 'web' }] }],
  })),
});
const event = (properties: object): any => ({
  StackId: STACK,
  LogicalResourceId: 'Guard',
  ResourceProperties: { ClusterName: 'Prod', TimeoutSeconds: '60', Controller: 'karpenter', ...properties },
});
const remove = (properties = {}) => controllerGuard.remove!(event(properties));

beforeEach(() => {
  mockNow = 0;
  stacks = { [STACK]: { StackStatus: 'DELETE_IN_PROGRESS' } };
  jest.spyOn(Date, 'now').mockImplementation(() => mockNow);
  jest.spyOn(console, 'warn').mockImplementation();
  jest.spyOn(CloudFormationClient.prototype, 'send').mockImplementation(async ({ input }: any) => {
    if (!stacks[input.StackName]) throw new Error('no route');
    return { Stacks: [stacks[input.StackName]] };
  });
  describeInstances = jest.spyOn(EC2Client.prototype, 'send').mockImplementation(async () => instances('i-1', 'i-2'));
});
afterEach(() => jest.restoreAllMocks());

test('making it looks at nothing', async () => {
  await controllerGuard.resolve(event({}));
  expect(describeInstances).not.toHaveBeenCalled();
});

test("a pool's guard waits until its instances are gone", async () => {
  describeInstances.mockImplementation(async () => (mockNow < 30_000 ? instances('i-1') : instances()));
  await remove({ NodePool: 'web' });
  expect(mockNow).toBe(30_000);
  expect(describeInstances.mock.calls[0][0].input.Filters).toEqual(poolInstanceFilters('Prod', 'web'));
});

test('it fails when its time is up, and names the instances and the ways out', async () => {
  await expect(remove({ NodePool: 'web' })).rejects.toThrow(
    /^after 60 seconds, the pool web still has the instances i-1, i-2\..*terminate-instances.*--stack-name Prod-NodePool-web --retain-resources Guard'$/,
  );
  expect(mockNow).toBe(60_000);
  expect(controllerGuard.removalCanFail).toBe(true);
});

test("Karpenter's guard counts every pool, on every page", async () => {
  const many = Array.from({ length: 30 }, (_, index) => `i-${index}`);
  describeInstances.mockImplementation(async ({ input }: any) =>
    input.NextToken ? instances('i-last') : { ...instances(...many), NextToken: 'next' },
  );
  await expect(remove()).rejects.toThrow(/i-0 \(pool web\), .* and 21 more, .*delete each pool's stack/);
  expect(describeInstances.mock.calls[0][0].input.Filters).toEqual(poolInstanceFilters('Prod'));
});

test.each([
  ['its own', { [STACK]: { StackStatus: 'ROLLBACK_IN_PROGRESS' } }],
  [
    "its root's",
    { [STACK]: { StackStatus: 'DELETE_IN_PROGRESS', RootId: 'root' }, root: { StackStatus: 'ROLLBACK_IN_PROGRESS' } },
  ],
])('it does not hold up %s rollback', async (_name, rollingBack) => {
  stacks = rollingBack;
  await expect(remove()).resolves.toBeUndefined();
});

test('it still guards when it cannot tell whether this is a rollback', async () => {
  stacks = {};
  await expect(remove()).rejects.toThrow('i-1');
});

test('no answer from EC2 is not taken for no instances', async () => {
  describeInstances.mockRejectedValue(Object.assign(new Error('no'), { name: 'TimeoutError' }));
  await expect(remove()).rejects.toThrow('a VPC endpoint for ec2');
});

test("the load balancer controller's guard passes once the cluster is gone", async () => {
  jest.mocked(connectUnlessGone).mockResolvedValue(undefined);
  await expect(remove({ Controller: 'load-balancer-controller' })).resolves.toBeUndefined();
});
