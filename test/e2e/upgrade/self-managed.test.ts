import { rmSync } from 'node:fs';
import { EC2 } from '@aws-sdk/client-ec2';
import { KubernetesVersion, SelfManagedCluster, StackLayout } from '../../../src';
import { bootstrap, deploy } from '../../support/cdk';
import { Emulator } from '../../support/emulator';
import { expectInSync, kubeStacks, NAME, scratch, statusOf, succeed, synth } from './harness';

const UPGRADE = ['upgrade', '--yes', '--skip-checks', 'budgets'];

let server: Emulator;
beforeAll(async () => void (server = await Emulator.start()));
afterAll(async () => {
  await server?.stop();
  rmSync(scratch, { recursive: true, force: true });
});

describe.each([
  [StackLayout.SEPARATE, 'eu-west-1'],
  [StackLayout.NESTED, 'us-west-2'],
])('the %s layout', (layout, region) => {
  let aws: Emulator;
  let before: string;
  let after: string;

  const code = (version: string, etcd: string, podCidr?: string) =>
    synth((app) => {
      const props = { version: KubernetesVersion.of(version), etcd: { version: etcd, memberCount: 1 }, layout };
      new SelfManagedCluster(app, NAME, { ...props, podCidr, controllers: { count: 1 } }).addNodeGroup('general');
    });

  async function hostVersions() {
    const Filters = [{ Name: 'instance-state-name', Values: ['running'] }];
    const { Reservations } = await aws.client(EC2).describeInstances({ Filters });
    const tags = Reservations!.flatMap(({ Instances }) => Instances!.flatMap(({ Tags }) => Tags ?? []));
    return [...new Set(tags.filter(({ Key }) => Key === 'kube-stacks:version').map(({ Value }) => Value))].sort();
  }

  /** No host boots in the emulator, so this answers in place of the agent. */
  const agent = (invocation: object, onRequest = async (): Promise<unknown> => undefined) => ({
    async intercept({ operation, input }, send) {
      if (operation === 'GetCommandInvocation') return invocation;
      if (operation !== 'SendCommand') return send();
      // The health gate asks for a certificate, and goes on without Kubernetes when it gets none.
      if (input.Comment === 'kube-stacks snapshot') await onRequest();
      return { Command: { CommandId: 'id' } };
    },
  });

  beforeAll(async () => {
    aws = server.in({ region });
    await aws.publishImage('/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64');
    [before, after] = [code('1.33.5', '3.5.24'), code('1.34.3', '3.5.30')];
    await bootstrap(aws);
    await deploy(aws, before, ['--all', '--concurrency', '4']);
  });

  test('nothing moves without a snapshot', async () => {
    expect((await statusOf(aws, after)).drift).toEqual([
      'control-plane pending',
      'etcd pending',
      'node-group general pending',
    ]);
    const result = await kubeStacks(
      aws,
      after,
      UPGRADE,
      agent({ Status: 'Failed', StandardErrorContent: 'disk full' }),
    );
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/disk full\nStopped at step 1/) });
    expect(await hostVersions()).toEqual(['1.33.5', '3.5.24']);
  });

  test("a deploy's dry run refuses what the guards would", async () => {
    const dryRun = (app: string) => kubeStacks(aws, app, ['deploy', '--dry-run', '--skip-checks', 'budgets']);
    expect(await dryRun(code('1.33.5', '3.5.24', '10.77.0.0/16'))).toMatchObject({
      exitCode: 4,
      stderr: expect.stringContaining('restore podCidr'),
    });
    expect(await dryRun(after)).toMatchObject(
      layout === StackLayout.NESTED
        ? { exitCode: 4, stderr: expect.stringContaining("this stack's rollback would downgrade the control plane") }
        : { exitCode: 0 },
    );
  });

  test('the snapshot comes first, then etcd, the controllers and the workers', async () => {
    const seen: unknown[] = [];
    const stored = { Status: 'Success', StandardOutputContent: JSON.stringify({ key: 'snapshots/1' }) };
    const snapshots = agent(stored, async () => seen.push(await hostVersions()));
    await aws.failResource({ stack: 'ControlPlane', logicalId: 'Group', operation: 'update' });
    expect((await kubeStacks(aws, after, UPGRADE, snapshots)).stderr).toMatch(/Stopped at step 3 of .: ControlPlane/);
    expect(await hostVersions()).toEqual(['1.33.5', '3.5.30']);

    await succeed(aws, after, UPGRADE, snapshots);
    expect(seen).toEqual([
      ['1.33.5', '3.5.24'],
      ['1.33.5', '3.5.30'],
    ]);
    expect(await hostVersions()).toEqual(['1.34.3', '3.5.30']);
    await expectInSync(aws, after);
  });

  test('the old code is refused, with --rollback too', async () => {
    expect(await kubeStacks(aws, before, ['deploy', '--yes'])).toMatchObject({ exitCode: 4 });
    const rollback = await kubeStacks(aws, before, [...UPGRADE, '--rollback']);
    expect(rollback).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('kube-stacks etcd restore') });
  });
});
