import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { callGrowth, runOnFleet } from '../../bench/fleet';
import { CLUSTERS_AT_ONCE } from '../../src/cli/commands/fleet/options';
import { READ_CONCURRENCY } from '../../src/cli/framework/concurrency';
import type { Draft, Effect } from '../../src/cli/model/plan';
import { assignWaves, beyondConfirmed } from '../../src/cli/plan/fleet';
import { type AwsCall, awsError, runCommand } from '../support/command';
import { CALLER, clusterIn, type StandInCluster, standInFleet, writeFleet } from './fleet-stand-in';

const OTHER = '222222222222';
const folder = mkdtempSync(join(tmpdir(), 'fleet-'));
afterAll(() => rmSync(folder, { recursive: true }));

function run(line: string, clusters: StandInCluster[], override?: (call: AwsCall) => unknown) {
  const app = writeFleet(mkdtempSync(join(folder, 'app-')), clusters);
  const { intercept } = standInFleet(clusters);
  return runCommand([...line.split(' '), '--app', app], { intercept: (call) => override?.(call) ?? intercept(call) });
}

const results = (stdout: string) => JSON.parse(stdout).clusters.map(({ path, result }) => `${path} ${result}`);
const denying = (operation: string, name: string) => (call: AwsCall) => {
  if (call.operation === operation && JSON.stringify(call.input).includes(name)) {
    throw awsError('AccessDenied', 'no | @you');
  }
};

describe('waves', () => {
  const clusters = ['Dev/Cluster', 'Staging/Cluster', 'Prod-eu/Cluster', 'Prod-us/Cluster', 'Tools'].map((path) => ({
    path,
    name: path === 'Tools' ? 'ci.v2' : 'shop',
  }));

  test.each([
    [
      [['Dev'], ['Staging', 'Prod-eu'], ['Prod-*']],
      [1, 2, 2, 3, undefined],
    ],
    [
      [['ci.v2'], ['*']],
      [2, 2, 2, 2, 1],
    ],
    [
      [['Prod-us/Cluster'], ['shop']],
      [2, 2, 2, 1, undefined],
    ],
    [[['*-eu']], [undefined, undefined, 1, undefined, undefined]],
    [[], [1, 2, 3, 4, 5]],
  ])('%j puts each cluster in the first that matches it', (waves, expected) => {
    expect(assignWaves(clusters, waves)).toEqual(expected);
  });

  test.each(['Prod', 'dev', 'Cluster', 'ci.v.', '(Dev'])("'%s' matches nothing, and is refused", (pattern) => {
    expect(() => assignWaves(clusters, [['Dev', pattern]])).toThrow(`--wave '${pattern}' matches no cluster`);
  });
});

describe('a plan made again', () => {
  const roll: Effect = { kind: 'roll', part: 'web', reason: 'its release changed', from: 'a', to: 'b', nodes: 3 };
  const shrink: Effect = { kind: 'shrink', part: 'web', reason: 'its maximum fell', nodes: 1 };
  const plan = (effects: Effect[], parts = ['web'], label = 'x'): Draft => ({
    steps: [{ kind: 'deploy', parts, effects, updates: [] }],
    previews: [
      {
        target: 'web',
        stack: 'web',
        action: 'update',
        effects,
        changes: [{ logicalId: 'Group', type: 'T', change: 'modify', values: [{ path: 'Label', to: label }] }],
      },
    ],
    problems: [],
  });
  const confirmed = plan([roll, shrink]);

  test.each([
    ['the same', confirmed],
    ['nothing', { steps: [], previews: [], problems: [] }],
    ['a roll of more nodes', plan([{ ...roll, nodes: 9 }])],
  ])('may hold %s', (_, now) => {
    expect(beyondConfirmed(confirmed, now)).toEqual({ effects: [], others: [] });
  });

  test.each<[string, Effect]>([
    ['another release', { ...roll, to: 'c' }],
    ['a replacement', { ...roll, kind: 'replace' }],
    ["another group's roll", { ...roll, part: 'batch' }],
    ['the loss of more nodes', { ...shrink, nodes: 2 }],
  ])('may not hold %s', (_, effect) => {
    expect(beyondConfirmed(confirmed, plan([effect])).effects).toEqual([effect]);
  });

  test('may not hold a second roll, another part or another value', () => {
    expect(beyondConfirmed(confirmed, plan([roll, roll], ['web', 'Support'], 'y'))).toEqual({
      effects: [roll],
      others: ['deploy Support', 'web: modify Group Label'],
    });
  });
});

describe('reading', () => {
  const three = [clusterIn('Dev'), clusterIn('Staging', { version: '1.36' }), clusterIn('Prod')];

  test('a cluster that cannot be read is a row, and outranks a difference', async () => {
    expect((await run('status --all-clusters', three)).exitCode).toBe(3);
    const { exitCode, stdout } = await run('status --all-clusters -o json', three, denying('DescribeCluster', 'Prod'));
    expect(results(stdout)).toEqual(['Dev/Cluster ok', 'Staging/Cluster differs', 'Prod/Cluster unreadable']);
    expect(JSON.parse(stdout).clusters[2]).toMatchObject({ account: CALLER, reason: 'AccessDenied: no | @you' });
    expect(exitCode).toBe(1);
  });

  test('the table and the Markdown have a row for each, and the details of those that differ', async () => {
    const denied = denying('DescribeCluster', 'Prod');
    const { stdout: text } = await run('status --all-clusters', three, denied);
    expect(text).toMatch(/^Staging\/Cluster +111111111111 +eu-west-1 +1\.36 +1\.35 +differs +control-plane pending$/m);
    expect(text.match(/^== .*/gm)).toEqual(['== Staging/Cluster']);
    const { stdout: markdown } = await run('status --all-clusters -o markdown', three, denied);
    expect(markdown).toContain('| unreadable | `AccessDenied: no \\| @you` |');
    expect(markdown.match(/^#.*/gm)).toEqual([
      '## Status of the clusters',
      '### Cluster `Staging/Cluster` differs from its code',
    ]);
  });

  test("status has each cluster's own report, and heeds its flags", async () => {
    const newer = ({ input }: AwsCall) =>
      input.Name?.startsWith('/aws/') ? { Parameter: { Value: '1.35.0-20260202' } } : undefined;
    const dev = [clusterIn('Dev')];
    const [one, all] = [
      await run('status -o json', dev, newer),
      await run('status --all-clusters -o json', dev, newer),
    ];
    expect(JSON.parse(all.stdout).clusters[0].status).toEqual(JSON.parse(one.stdout));
    expect(all.exitCode).toBe(0);
    const strict = await run('status --all-clusters --fail-on-outdated', dev, newer);
    expect(strict).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('node-group/web release outdated') });
  });

  test('access that the code does not declare fails its own cluster, and only on request', async () => {
    const guest = `arn:aws:iam::${CALLER}:role/Guest`;
    const listed = ({ operation, input }: AwsCall) =>
      operation === 'ListAccessEntries' && input.clusterName === 'Prod-Cluster'
        ? { accessEntries: [guest] }
        : undefined;
    const clusters = [three[0], three[2]];
    expect((await run('status --all-clusters', clusters, listed)).exitCode).toBe(0);
    const { exitCode, stdout } = await run('status --all-clusters --fail-on-unmanaged -o json', clusters, listed);
    expect([exitCode, ...results(stdout)]).toEqual([3, 'Dev/Cluster ok', 'Prod/Cluster differs']);
    expect(JSON.parse(stdout).clusters[1].status.rows).toContainEqual(
      expect.objectContaining({ name: guest, state: 'unmanaged' }),
    );
  });

  test.each(['ListAccessEntries', 'ListPodIdentityAssociations'])(
    'a denied %s fails only with --fail-on-unmanaged',
    async (operation) => {
      const exitCodeOf = async (line: string) => (await run(line, [three[0]], denying(operation, 'Dev'))).exitCode;
      expect(await exitCodeOf('status')).toBe(0);
      expect(await exitCodeOf('status --fail-on-unmanaged')).toBe(3);
      expect(await exitCodeOf('status --all-clusters --fail-on-unmanaged')).toBe(3);
    },
  );

  test('another account takes --assume-role, once for all its clusters, and the own account does not', async () => {
    const clusters = [clusterIn('Dev'), ...['A', 'B'].map((id) => clusterIn(id, {}, `aws://${OTHER}/us-east-1`))];
    const without = await run('get clusters -o json', clusters);
    expect(without.exitCode).toBe(5);
    expect(JSON.parse(without.stdout).clusters[1]).toMatchObject({
      version: '1.35',
      region: 'us-east-1',
      reason: `the code is for account ${OTHER}, but the credentials are for ${CALLER}; pass --assume-role`,
    });
    const { exitCode, calls } = await run('get clusters --assume-role team/Ops --region eu-north-1', clusters);
    expect(exitCode).toBe(0);
    expect(calls.filter(({ operation }) => operation === 'AssumeRole').map(({ input }) => input.RoleArn)).toEqual([
      `arn:aws:iam::${OTHER}:role/team/Ops`,
    ]);
    const denied = await run('get clusters --assume-role Ops -o json', clusters, denying('AssumeRole', OTHER));
    expect(results(denied.stdout)).toEqual(['Dev/Cluster read', 'A/Cluster unreadable', 'B/Cluster unreadable']);
    expect(denied).toMatchObject({
      exitCode: 5,
      stdout: expect.stringContaining(`cannot assume arn:aws:iam::${OTHER}`),
    });
  });

  test('an inline cluster is listed and skipped', async () => {
    const { exitCode, stdout } = await run('diff --all-clusters -o json', [
      three[0],
      clusterIn('Set', { layout: 'inline' }),
    ]);
    expect([exitCode, results(stdout)[1]]).toEqual([0, 'Set/Cluster skipped']);
  });

  test('a target has to be in only one of the clusters', async () => {
    const small = clusterIn('Small');
    small.manifest.parts.splice(0, 2);
    const { exitCode, stdout } = await run('diff --all-clusters --targets web -o json', [three[0], small]);
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout).clusters.map(({ previews }) => previews.map(({ target }) => target))).toEqual([
      ['web'],
      [],
    ]);
  });

  test('calls grow linearly, and only so many are open at once', async () => {
    const sizes = [];
    for (const clusters of [10, 50]) {
      const { calls, peak } = await runOnFleet('status --all-clusters', clusters, 20);
      expect(peak).toBeGreaterThan(READ_CONCURRENCY);
      expect(peak).toBeLessThanOrEqual(CLUSTERS_AT_ONCE.read * READ_CONCURRENCY);
      sizes.push({ clusters, calls: [calls], peakConcurrency: peak });
    }
    expect(callGrowth({ sizes })).toBeLessThanOrEqual(1);
  });
});

test.each([
  ['status --all-clusters --cluster Dev', '--cluster is for one cluster'],
  ['upgrade --all-clusters --kubeconfig file', '--kubeconfig is for one cluster'],
  ['upgrade --wave Dev', '--wave goes with --all-clusters'],
  ['upgrade nodegroup --all --soak 5m', '--soak goes with --all-clusters'],
  ['upgrade --all-clusters --soak 30', 'Give a duration with its unit'],
  ['upgrade --all-clusters --wave Dev,', 'none of them empty'],
  ['upgrade --all-clusters --wave Dev --wave Prod', "--wave 'Prod' matches no cluster"],
  ['upgrade nodegroup --all --all-clusters --wave Prod --wave Dev', "--wave 'Prod' matches no cluster"],
  ['upgrade --all-clusters --to 1.36', "--to edits one cluster's file"],
  ['upgrade --all-clusters --hold gpu', "no cluster of the app has a node group 'gpu'"],
  ['upgrade nodegroup web --all-clusters', 'pass --all instead'],
  ['upgrade nodegroup web --all --all-clusters', 'either the name of a node group or --all'],
  ['diff --all-clusters --targets gpu', "unknown target 'gpu'"],
  [`get clusters --assume-role arn:aws:iam::${OTHER}:role/Ops`, 'and not its ARN'],
])('%s is refused before any call', async (line, message) => {
  expect(await run(line, [clusterIn('Dev')])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
    calls: [],
  });
});
