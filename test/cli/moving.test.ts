import { moveStep } from '../../src/cli/apply/move';
import { recordStep } from '../../src/cli/apply/replace';
import { awsError } from '../support/command';

/** The old group has the instances `a` and `b`. `b` is a node once the nodes have been listed `joinsAfter` times. */
const mockWorld = { joinsAfter: 0, cordoned: [] as string[] };
jest.mock('../../src/cli/kinds/kind', () => ({
  connectKubectl: async () => ({
    session: { progress: () => undefined, options: {} },
    async json([, kind]: string[]) {
      const names = kind !== 'nodes' ? [] : mockWorld.joinsAfter-- > 0 ? ['a'] : ['a', 'b'];
      const spec = (name: string) => ({ providerID: name, unschedulable: mockWorld.cordoned.includes(name) });
      return { items: names.map((name) => ({ metadata: { name }, spec: spec(name), status: {} })) };
    },
    run: async ([, ...names]: string[]) => mockWorld.cordoned.push(...names),
    attempt: async () => ({ exitCode: 0, stderr: '' }),
  }),
}));
jest.mock('../../src/cli/kinds/groups', () => ({
  readManagedGroup: async (_, physicalName: string) => ({ physicalName, desiredSize: 2, maxSize: 2 }),
}));
jest.mock('../../src/cli/aws/instances', () => ({
  describeAutoScalingGroup: async () => ({ Instances: [{ InstanceId: 'a' }, { InstanceId: 'b' }] }),
}));

describe('an old instance that is no node yet', () => {
  async function move(joinsAfter: number, timeout: number, more: object = {}): Promise<string[]> {
    Object.assign(mockWorld, { joinsAfter, cordoned: [] });
    const cluster = { session: { progress: () => undefined } };
    const run: any = { cluster, intent: { gate: { timeout } }, gate: { pass: async () => undefined }, drained: [] };
    const from = [{ type: 'managed', physicalName: 'old', autoScalingGroupName: 'old', desiredSize: 2 }];
    const request = { old: 'web', new: 'web', maxUnavailable: 1, draining: {}, ...more };
    await moveStep(run, { request, from, to: { physicalName: 'new' } } as any);
    return run.drained;
  }

  test('is waited for, and drained', async () => {
    expect(await move(3, 600)).toEqual(['a', 'b']);
  });

  test('stops the command if it does not join', async () => {
    await expect(move(Infinity, 0)).rejects.toMatchObject({
      exitCode: 4,
      message: expect.stringMatching(/take pods:\n {2}b\n.*--health-timeout.*--force/),
    });
  });

  test.each([{ undo: true }, { draining: { force: true } }])('does not hold up %j', async (more) => {
    expect(await move(Infinity, 0, more)).toEqual(['a']);
  });
});

describe('a replacement that starts after the preview of another', () => {
  const replacement = (old: string) => ({ old, new: old, leaving: [], maxSizes: {} });

  /** The other's record is in SSM, and the last read before the write may or may not have seen it. */
  test.each([true, false])('keeps that one from being recorded; seen: %s', async (seen) => {
    let Value = JSON.stringify([replacement('other')]);
    const send = async ({ input }) => {
      if (!input.Value) return seen ? { Parameter: { Value } } : {};
      if (!input.Overwrite) throw awsError('ParameterAlreadyExists', 'it exists');
      return (Value = input.Value);
    };
    const cluster = { manifest: { name: 'Prod' }, aws: { client: () => ({ send }) } };
    const recording = recordStep(
      { cluster, snapshot: { replacements: [] } } as any,
      { replacement: replacement('web') } as any,
    );
    await expect(recording).rejects.toThrow('another run has worked on a replacement');
    expect(JSON.parse(Value)).toEqual([replacement('other')]);
  });
});
