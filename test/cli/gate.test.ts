import { tmpdir } from 'node:os';
import { Gate } from '../../src/cli/apply/gate';
import { healthCheckFailure } from '../../src/cli/apply/health-check';
import { CliError } from '../../src/cli/framework/errors';
import { Session } from '../../src/cli/framework/session';
import { readGateEvidence } from '../../src/cli/observe/health';

/** An API server with no workloads, which keeps the baseline. `denied` holds kinds to list and verbs on ConfigMaps. */
const mockServer = {
  answers: true,
  stored: undefined as string | undefined,
  nodes: [] as object[],
  denied: [] as string[],
};
beforeEach(() => Object.assign(mockServer, { answers: true, stored: undefined, nodes: [], denied: [] }));
const mockFailure = (reason: string) => new CliError(`Error from server (${reason})`);
jest.mock('../../src/cli/kinds/kind', () => ({
  connectKubectl: async () => ({
    async json([, kind]: string[]) {
      if (!mockServer.answers) throw new Error('connection refused');
      if (mockServer.denied.includes(kind)) throw mockFailure('Forbidden');
      return { items: kind === 'nodes' ? mockServer.nodes : [] };
    },
    async run([verb, , path]: string[], options?: { input: string }) {
      if (!mockServer.answers) throw new Error('connection refused');
      if (path.endsWith('reviews')) {
        const asked = JSON.parse(options!.input).spec.resourceAttributes.verb;
        return JSON.stringify({ status: { allowed: !mockServer.denied.includes(asked) } });
      }
      if (verb !== 'get') mockServer.stored = options?.input;
      else if (!mockServer.stored) throw mockFailure('NotFound');
      return mockServer.stored;
    },
  }),
}));

const credentials = { accessKeyId: 'AKID', secretAccessKey: 'the+secret', sessionToken: 'the/token' };

function standInCluster(): { cluster: any; said: string[] } {
  const said: string[] = [];
  const io = { out: () => undefined, err: (text: string) => void said.push(text), ask: async () => undefined };
  const cluster = {
    session: new Session({ context: [], output: 'table' }, { io, cwd: tmpdir() }),
    manifest: { name: 'C', path: 'C', kind: 'self-managed' },
    aws: { client: () => ({ config: { credentials: async () => credentials } }) },
  };
  return { cluster, said };
}

test.each([true, false])('the baseline is removed only if Kubernetes answered the last gate: %s', async (answers) => {
  const { cluster, said } = standInCluster();
  const gate = await Gate.open(cluster, { kind: 'patch', gate: { alarms: [], timeout: 0, needsKubernetes: false } });
  expect(mockServer.stored).toBeDefined();
  mockServer.answers = answers;
  await gate.pass();
  mockServer.answers = true;
  await gate.close();
  expect(mockServer.stored === undefined).toBe(answers);
  expect(said.join('').includes('the next run will start with the gate')).toBe(!answers);
});

test('a gate that lost sight of Kubernetes looks again at the next step', async () => {
  const { cluster } = standInCluster();
  const gate = await Gate.open(cluster, { kind: 'patch', gate: { alarms: [], timeout: 0, needsKubernetes: false } });
  mockServer.answers = false;
  await gate.pass();
  await gate.pass();
  Object.assign(mockServer, { answers: true, nodes: [{ metadata: { name: 'broken' }, spec: {}, status: {} }] });
  await expect(gate.pass()).rejects.toThrow('node broken is not Ready');
  mockServer.nodes = [];
  await gate.pass();
  await gate.close();
  expect(mockServer.stored).toBeUndefined();
});

describe('a run that needs the gate', () => {
  const intent = { kind: 'patch', gate: { alarms: [], timeout: 0, needsKubernetes: true } } as any;

  test.each([
    [[], true, undefined],
    [['nodes'], true, 'allow list on nodes'],
    [['nodes', 'create', 'delete'], true, 'allow list on nodes, and create, delete on ConfigMaps in kube-system'],
    [['nodes', 'create'], false, undefined],
  ])('learns from its plan that it lacks %j, if it has steps: %s', async (denied, hasSteps, lack) => {
    mockServer.denied = denied;
    const evidence = await readGateEvidence(standInCluster().cluster, intent, { groups: [], hasSteps });
    expect([evidence!.unreachable, mockServer.stored]).toEqual([lack, undefined]);
  });

  test("and that it may not read a group's instances", async () => {
    const aws = { client: () => ({ send: () => Promise.reject(new Error('not authorized')) }) };
    const groups: any = [{ part: 'NodeGroup-web', autoScalingGroupName: 'web' }];
    const reading = readGateEvidence({ ...standInCluster().cluster, aws }, intent, { groups, hasSteps: true });
    await expect(reading).rejects.toThrow('not authorized');
  });
});

test("a failed check's output is reported without the credentials that it was given", async () => {
  const command = 'set -x; false --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" --header "$AWS_SESSION_TOKEN"';
  const failure = await healthCheckFailure(standInCluster().cluster, { kubeconfig: 'file' } as any, {
    command,
    timeout: 60,
  });
  expect(failure).toContain('+ false --user AKID:**** --header ****');
});
