import { createPrivateKey, createPublicKey } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Pkcs10CertificateRequest } from '@peculiar/x509';
import { App } from 'aws-cdk-lib/core';
import { openCluster } from '../../src/cli/app/cluster';
import { readDeployment } from '../../src/cli/kinds/deployment';
import { createRegistry } from '../../src/cli/program';
import { guardProblems } from '../../src/cli/plan/checks/guards';
import { liveVersions } from '../../src/cli/kinds/self-managed/observe';
import { declareCluster } from '../self-managed/synthesize';
import { type AwsCall, awsError, type InProcessOptions, runCommand } from '../support/command';

const MEMBERS = ['i-m0', 'i-m1', 'i-m2'];
const CONTROLLERS = ['i-c0', 'i-c1'];
const CALLER = 'arn:aws:sts::111111111111:assumed-role/Admin/ada';
const snapshot = (name: string) => ({ key: `snapshots/${name}.db`, takenAt: '2026-12-01T00:00:00Z', bytes: 2 ** 21 });
const status = (healthy: boolean[], snapshots = [snapshot('new'), snapshot('old')]) => ({
  hasQuorum: healthy.filter(Boolean).length > 1,
  members: healthy.map((ok, index) => ({
    name: `etcd${index}`,
    address: `10.0.0.${index}`,
    healthy: ok,
    leader: ok && index === 0,
    problem: ok ? undefined : 'connection refused',
  })),
  snapshots,
});

const outdir = mkdtempSync(join(tmpdir(), 'self-managed-'));
beforeAll(() => {
  const app = new App({ outdir });
  declareCluster(app);
  app.synth();
});
afterAll(() => rmSync(outdir, { recursive: true }));

interface World extends InProcessOptions {
  /** The agent's commands. One that throws exits with 1. */
  agent?: Record<string, (host: string, request: any) => unknown>;
  /** Hosts that Systems Manager does not know, and hosts that are being terminated. */
  offline?: string[];
  leaving?: string[];
  etcdOutputs?: Record<string, string> | null;
}

/** Runs the command against a scripted AWS, and records what the hosts were asked. */
async function run(args: string[], world: World = {}) {
  const { offline = [], leaving = [], etcdOutputs = { Version: '3.5.30', MemberCount: '3' } } = world;
  const agent: World['agent'] = {
    status: () => status([true, true, true]),
    snapshot: () => snapshot('taken'),
    'restore-prepare': () => ({ revision: 42 }),
    ...world.agent,
  };
  const asked: { name: string; host: string; request: any; polls: number }[] = [];
  const groups: Record<string, string[]> = {
    Group: CONTROLLERS,
    ...Object.fromEntries(MEMBERS.map((id, i) => [`Member${i}Group`, [id]])),
  };
  const stack = (role: string, outputs: object) => ({
    StackId: role,
    StackName: role,
    StackStatus: 'CREATE_COMPLETE',
    Tags: Object.entries({ 'kube-stacks:cluster': 'Own', 'kube-stacks:role': role }).map(([Key, Value]) => ({
      Key,
      Value,
    })),
    Outputs: Object.entries(outputs).map(([OutputKey, OutputValue]) => ({ OutputKey, OutputValue })),
  });
  const operations: Record<string, (input: any) => unknown> = {
    GetCallerIdentity: () => ({ Account: '111111111111', Arn: CALLER }),
    DescribeStacks: () => ({
      Stacks: etcdOutputs
        ? [
            stack('network', {}),
            stack('support', {}),
            stack('etcd', etcdOutputs),
            stack('control-plane', { Endpoint: 'https://Public:6443' }),
          ]
        : [],
    }),
    ListStackResources: ({ StackName }) => ({
      StackResourceSummaries: Object.keys(groups)
        .filter((id) => (id === 'Group') === (StackName === 'control-plane'))
        .map((id) => ({
          LogicalResourceId: id,
          PhysicalResourceId: id,
          ResourceType: 'AWS::AutoScaling::AutoScalingGroup',
        })),
    }),
    DescribeAutoScalingGroups: () => ({
      AutoScalingGroups: Object.entries(groups).map(([AutoScalingGroupName, ids]) => ({
        AutoScalingGroupName,
        Instances: ids.map((InstanceId) => ({
          InstanceId,
          LifecycleState: leaving.includes(InstanceId) ? 'Terminating' : 'InService',
        })),
      })),
    }),
    DescribeInstances: ({ InstanceIds }) => ({
      Reservations: [
        { Instances: InstanceIds.map((id: string) => ({ Tags: [{ Key: 'kube-stacks:version', Value: `of ${id}` }] })) },
      ],
    }),
    GetMetricStatistics: () => ({ Datapoints: [{ Timestamp: new Date(), Maximum: MEMBERS.length }] }),
    SendCommand: ({ InstanceIds: [host], Parameters }) => {
      if (offline.includes(host)) throw awsError('InvalidInstanceId');
      const [name, request] = Parameters.commands[0].split(' ').slice(2);
      return {
        Command: { CommandId: String(asked.push({ name, host, request: JSON.parse(atob(request)), polls: 0 }) - 1) },
      };
    },
    GetCommandInvocation: ({ CommandId }) => {
      const command = asked[CommandId];
      if (CommandId === '0' && command.polls++ === 0) throw awsError('InvocationDoesNotExist');
      try {
        return {
          Status: 'Success',
          StandardOutputContent: JSON.stringify(agent[command.name]?.(command.host, command.request) ?? {}),
        };
      } catch (error) {
        return {
          Status: 'Failed',
          StandardErrorContent: `log\n${(error as Error).message}\nfailed to run commands: exit status 1`,
        };
      }
    },
  };
  const intercept = ({ operation, input }: AwsCall) => operations[operation](input);
  const result = await runCommand([...args, '--app', outdir], { ...world, intercept });
  const steps = asked.map(({ name }) => name).filter((name, index, all) => name !== all[index - 1]);
  const hosts = (step: string) => asked.filter(({ name }) => name === step).map(({ host }) => host);
  return { ...result, asked, steps, hosts };
}

const failOn = (failing: string, reason: string) => (host: string) => {
  if (host === failing) throw new Error(reason);
  return {};
};

describe('etcd status', () => {
  test('shows members and snapshots', async () => {
    const { exitCode, stdout } = await run(['etcd', 'status']);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(
      /3 of 3 members are healthy[^]*etcd0 +10\.0\.0\.0 +leader[^]*snapshots\/new\.db .* 2\.0 MiB/,
    );
  });

  test('passes over a member that is unreachable or cut off, and fails unless all are healthy', async () => {
    const agent = { status: (host: string) => status(host === 'i-m1' ? [false, true, false] : [true, false, true]) };
    const { exitCode, stdout } = await run(['etcd', 'status', '-o', 'json'], { agent, offline: ['i-m0'] });
    expect([exitCode, JSON.parse(stdout).hasQuorum]).toEqual([1, true]);
  });

  test('says why nobody answered', async () => {
    expect((await run(['etcd', 'status'], { offline: MEMBERS })).stderr).toContain(
      'i-m2 is not connected to Systems Manager',
    );
    expect(await run(['etcd', 'status'], { etcdOutputs: null })).toMatchObject({
      exitCode: 4,
      stderr: expect.stringContaining('etcd is not deployed'),
    });
  });
});

test('etcd snapshot prints the key, from the first member that can take one', async () => {
  const agent = { snapshot: (host: string) => failOn('i-m0', 'no quorum')(host) && snapshot('taken') };
  const { stdout, hosts } = await run(['etcd', 'snapshot'], { agent });
  expect([stdout, hosts('snapshot')]).toEqual(['snapshots/taken.db\n', ['i-m0', 'i-m1']]);
});

describe('etcd restore', () => {
  const restore = ['etcd', 'restore', '--yes'];

  test('ends each step on every host before the next, and first saves a state that still works', async () => {
    const { stdout, steps, hosts, asked } = await run([...restore, 'old.db', '-o', 'json']);
    expect(steps).toEqual([
      'status',
      'restore-prepare',
      'snapshot',
      'restore-stop',
      'restore-start',
      'status',
      'restart-control-plane',
    ]);
    for (const step of ['prepare', 'stop', 'start']) expect(hosts(`restore-${step}`)).toEqual(MEMBERS);
    expect(hosts('restart-control-plane')).toEqual(CONTROLLERS);
    expect(new Set(asked.flatMap(({ request }) => request.restoreId ?? [])).size).toBe(1);
    expect(JSON.parse(stdout)).toEqual({
      snapshot: 'snapshots/old.db',
      revision: 42,
      previousSnapshot: 'snapshots/taken.db',
    });
  });

  test('restarts nothing in a cluster that has no controller yet', async () => {
    const { exitCode, stderr, steps } = await run(restore, { leaving: CONTROLLERS });
    expect([exitCode, steps.at(-1)]).toEqual([0, 'status']);
    expect(stderr).toContain('to every member');
    expect(stderr).not.toContain('Restarting');
  });

  test('takes the newest snapshot when there is no quorum, and waits for health', async () => {
    let reads = 0;
    const agent = { status: () => status(++reads > 4 ? [true, true, true] : [false, reads > 3, reads > 3]) };
    const { exitCode, steps, asked } = await run(restore, { agent });
    expect([exitCode, reads]).toEqual([0, 5]);
    expect(steps).not.toContain('snapshot');
    expect(asked.find(({ name }) => name === 'restore-prepare')!.request.snapshotKey).toBe('snapshots/new.db');
  });

  test.each<[string, string[], World, number, string | undefined]>([
    ['nothing was changed', ['etcd', 'restore', '--dry-run'], {}, 0, 'status'],
    ['pass --yes', ['etcd', 'restore'], {}, 4, 'status'],
    ['cancelled', ['etcd', 'restore'], { answers: ['n'] }, 4, 'status'],
    ['Member1Group has no instance in service', restore, { leaving: ['i-m1'] }, 4, undefined],
    ['nothing to restore', restore, { agent: { status: () => status([true, true, true], []) } }, 4, 'status'],
    [
      'on i-m2: bad digest; etcd was not touched',
      restore,
      { agent: { 'restore-prepare': failOn('i-m2', 'bad digest') } },
      1,
      'restore-prepare',
    ],
    [
      "run 'kube-stacks etcd restore snapshots/new.db' again",
      restore,
      { agent: { 'restore-stop': failOn('i-m1', 'stuck') } },
      1,
      'restore-stop',
    ],
    [
      'on i-c1: stuck; etcd is restored',
      restore,
      { agent: { 'restart-control-plane': failOn('i-c1', 'stuck') } },
      1,
      'restart-control-plane',
    ],
  ])('stops and says: %s', async (message, args, world, code, lastStep) => {
    const { exitCode, stderr, steps } = await run(args, world);
    expect(stderr).toContain(message);
    expect([exitCode, steps.at(-1)]).toEqual([code, lastStep]);
  });
});

test('kubeconfig has a controller sign a key that never leaves this machine', async () => {
  const answer = {
    certificate: 'certificate',
    caCertificate: 'ca',
    server: 'https://internal:6443',
    expires: 'tonight',
  };
  const { stdout, stderr, asked, calls } = await run(['kubeconfig', '--print', '-o', 'json'], {
    agent: { sign: () => answer },
  });
  const { clusters, users } = JSON.parse(stdout);
  const [{ host, request }] = asked;
  expect([host, request.user, request.lifetimeSeconds]).toEqual(['i-c0', CALLER, 8 * 3600]);
  expect(clusters[0].cluster).toEqual({ server: 'https://public:6443', 'certificate-authority-data': btoa('ca') });
  expect(stderr).toContain('ends at tonight');

  const key = atob(users[0].user['client-key-data']);
  const publicKey = createPublicKey(createPrivateKey(key)).export({ type: 'spki', format: 'der' });
  expect(Buffer.from(new Pkcs10CertificateRequest(request.csr).publicKey.rawData)).toEqual(publicKey);
  expect(JSON.stringify([calls, asked])).not.toContain('PRIVATE');
});

describe('what other commands use', () => {
  const probe = (work: (cluster: any) => Promise<unknown>, world?: World) => {
    const registry = createRegistry();
    registry.command({
      usage: 'probe',
      summary: '',
      examples: [''],
      run: async (session) => session.io.out(JSON.stringify(await work(await openCluster(session)))),
    });
    return run(['probe'], { ...world, registry });
  };

  const etcdProblems = async (roles: string[], etcdOutputs: Record<string, string>, layout = 'separate') => {
    const steps: any = [{ kind: 'deploy', updates: roles.map((role) => ({ part: { role } })) }];
    const check = async (cluster) => {
      const snapshot: any = { manifest: { ...cluster.manifest, layout }, ...(await readDeployment(cluster)) };
      return guardProblems(snapshot, steps, { accepted: new Map() } as any).map(({ message }) => message);
    };
    return JSON.parse((await probe(check, { etcdOutputs })).stdout);
  };

  test('the live versions are those of the hosts in service', async () => {
    const versions = async (cluster) => liveVersions(cluster, await readDeployment(cluster));
    expect(JSON.parse((await probe(versions, { leaving: ['i-c0'] })).stdout)).toEqual({
      controllers: ['of i-c1'],
      etcd: MEMBERS.map((id) => `of ${id}`),
    });
  });

  test.each([
    [['control-plane'], { Version: '3.5.21', MemberCount: '3' }, 'add etcd to --targets'],
    [['etcd', 'control-plane'], { Version: '3.5.21', MemberCount: '3' }, ''],
    [['etcd'], { Version: '3.6.5', MemberCount: '3' }, 'cannot go down to 3.5.30'],
    [['control-plane'], { Version: '3.6.5', MemberCount: '3' }, ''],
    [['control-plane'], { Version: '3.5.30', MemberCount: '5' }, 'set memberCount back to 5'],
    [['node-group'], { Version: '3.5.30', MemberCount: '5' }, ''],
  ])('a deploy of %j over %j: %s', async (roles, etcdOutputs, refusal) => {
    expect(await etcdProblems(roles, etcdOutputs)).toEqual(refusal ? [expect.stringContaining(refusal)] : []);
  });

  test.each([
    [['etcd', 'control-plane'], [expect.stringContaining("deploy --targets etcd' first")]],
    [['etcd'], []],
  ])("in the nested layout etcd's minor rises alone: %j", async (roles, expected) => {
    expect(await etcdProblems(roles, { Version: '3.4.35', MemberCount: '3' }, 'nested')).toEqual(expected);
  });
});
