import { EC2Client } from '@aws-sdk/client-ec2';
import { drainPoolsStep, expectPoolsGone, expectPoolsStillEmpty } from '../../../src/cli/apply/drain-pools';
import { awaitPools, checkPools } from '../../../src/cli/apply/pool-roll';
import { connectKubectl } from '../../../src/cli/kinds/kind';
import { readPools } from '../../../src/cli/kinds/pools';
import { evictAll } from '../../../src/cli/kubernetes/drain';
import { updatesIn } from '../../../src/cli/model/plan';
import { askKubernetes } from '../../../src/cli/observe/in-cluster';
import { deploying } from '../workloads/world';
import { IMAGE, poolWorld } from './moving-world';

jest.mock('../../../src/cli/kinds/kind', () => ({
  ...jest.requireActual('../../../src/cli/kinds/kind'),
  connectKubectl: jest.fn(),
}));
jest.mock('../../../src/cli/kubernetes/drain', () => ({
  ...jest.requireActual('../../../src/cli/kubernetes/drain'),
  evictAll: jest.fn(),
}));
jest.mock('../../../src/cli/observe/in-cluster', () => ({ askKubernetes: jest.fn() }));

const POOL = 'karpenter.sh/nodepool';
const PART = 'NodePool-general';

/** A run in which EC2 has these instances in the pool `general`. */
function runWith(snapshot: any, instances: object[]): any {
  const Instances = instances.map((more, index) => ({
    InstanceId: `i-${index}`,
    InstanceType: 'm7i.large',
    ImageId: IMAGE,
    State: { Name: 'running' },
    Tags: [{ Key: POOL, Value: 'general' }],
    ...more,
  }));
  const ec2 = Object.assign(Object.create(EC2Client.prototype), {
    send: async () => ({ Reservations: [{ Instances }] }),
  });
  const session = { progress: jest.fn(), warn: jest.fn(), onClose: () => jest.fn(), board: { show: jest.fn() } };
  return {
    cluster: { manifest: { name: 'Prod' }, aws: { client: () => ec2 }, session },
    snapshot,
    intent: { kind: 'deploy', rollTimeout: 0.001 },
    gate: { pass: jest.fn() },
    drained: [],
    reminders: new Map(),
  };
}

const updatesFor = (state: any) => updatesIn(deploying(state, 'pool:general').steps);

describe('a pool whose nodes have changed since the preview', () => {
  const state = poolWorld({ pools: { general: { spot: true } } }, { pools: { general: {} } });

  test('is not deployed if the edit would now replace one', async () => {
    await expect(
      checkPools(runWith(state, [{}, { InstanceLifecycle: 'spot' }]), updatesFor(state)),
    ).rejects.toMatchObject({
      exitCode: 4,
      message: expect.stringMatching(/^pool:general has other nodes .*no longer meet its requirements/),
    });
  });

  test('is deployed if it only has more', async () => {
    expect(await checkPools(runWith(state, [{}, {}, {}, {}]), updatesFor(state))).toMatchObject([{ replaced: [] }]);
  });

  test('is not deleted if it had none to drain', async () => {
    const run = runWith({ pools: [{ name: 'general', part: PART, instances: [] }] }, [{}]);
    await expect(expectPoolsStillEmpty(run, { parts: [PART] } as any)).rejects.toThrow('had none in the preview');
  });
});

test('the wait for nodes that may have drifted does not end because Kubernetes has stopped answering', async () => {
  const state = poolWorld({});
  const part = state.manifest.parts.find(({ id }) => id === PART);
  jest.mocked(askKubernetes).mockResolvedValue({ unreachable: 'timed out' }).mockResolvedValueOnce({ result: {} });
  const update: any = { part, effects: [{ kind: 'unknown', nodes: 1 }] };
  await expect(awaitPools(runWith(state, [{}]), state, [update])).rejects.toThrow(
    'Kubernetes no longer answers: timed out',
  );
});

describe("a stack whose creation failed on someone else's pool", () => {
  const parts = (status: string, outputs = {}) =>
    new Map([[PART, { id: PART, role: 'node-pool', nodePool: 'general', status, outputs }]]);
  const poolsWith = (stacks: unknown) => readPools(runWith({}, [{}]).cluster, { parts: stacks } as any);

  test.each(['ROLLBACK_COMPLETE', 'ROLLBACK_FAILED', 'DELETE_FAILED'])('has no nodes in %s', async (status) => {
    const pools = await poolsWith(parts(status));
    expect(pools).toMatchObject([{ name: 'general', part: undefined }]);
    await expectPoolsGone(runWith({ pools, parts: parts(status) }, [{}]), { parts: [PART] } as any);
  });

  test('is told from one that made its pool and could not be deleted', async () => {
    expect(await poolsWith(parts('DELETE_FAILED', { Version: '1.35' }))).toMatchObject([{ part: PART }]);
  });
});

describe('a drain that follows an interrupted one', () => {
  const RESUMED = expect.stringContaining('"kube-stacks/paused":null}},"spec":{"limits":{"pods":"50"}}');

  /** Resolves to kubectl's writes, and to the step's error. */
  async function drain(instances: object[], leaving: boolean, pods = '0') {
    const pool = {
      metadata: { name: 'general', annotations: { 'kube-stacks/paused': '"50"' } },
      spec: { limits: { pods } },
    };
    const node = {
      metadata: { name: 'one', labels: { [POOL]: 'general' } },
      spec: { providerID: 'aws:///zone/i-0', unschedulable: true },
      status: {},
    };
    const writes: string[] = [];
    jest.mocked(connectKubectl).mockResolvedValue({
      json: async () => ({ items: [node] }),
      run: async (args: string[]) =>
        args[0] === 'get' ? JSON.stringify({ items: [pool] }) : writes.push(args.join(' ')),
    } as any);
    const step: any = { pools: ['general'], draining: {}, maxUnavailable: 1, leaving };
    const error = await drainPoolsStep(runWith({}, instances), step).catch(({ message }) => message);
    return { writes, error };
  }

  test('uncordons the nodes of that run too', async () => {
    expect((await drain([{}], false)).writes.slice(-2)).toEqual([RESUMED, 'uncordon one']);
    jest.mocked(evictAll).mockRejectedValueOnce(new Error('a budget holds'));
    const { writes, error } = await drain([{}], true);
    expect([error, ...writes.slice(-2)]).toEqual([
      expect.stringContaining('takes pods again'),
      RESUMED,
      'uncordon one',
    ]);
  });

  test('ends the pause of a pool that lives on and has no node left', async () => {
    expect((await drain([], false)).writes).toEqual([RESUMED]);
    expect((await drain([], true)).writes).toEqual([]);
  });

  test('keeps a limit that someone has set since', async () => {
    expect((await drain([{}], false, '70')).writes.at(-1)).toContain('{"limits":{"pods":"70"}}');
  });
});
