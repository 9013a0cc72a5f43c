import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { READ_CONCURRENCY } from '../../src/cli/framework/concurrency';
import { runCommand } from '../support/command';
import { groupStack, manifestWith, STACKS_PER_PAGE, standInAws, writeAssembly } from './stand-in';

let folder: string;
beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'get-'))));
afterEach(() => rmSync(folder, { recursive: true }));

async function get(stacks: object[], ...args: string[]) {
  const { intercept, load } = standInAws(stacks);
  return { ...(await runCommand(['get', 'nodegroups', '--app', folder, ...args], { intercept })), load };
}

test('lists running, undeployed, failed and orphaned groups, but no deleted one and no other cluster', async () => {
  writeAssembly(folder, manifestWith(['web', 'again', 'broken']));
  const { stdout } = await get([
    groupStack('web', { held: '1.35.0-20260202' }),
    groupStack('old'),
    groupStack('broken', { status: 'UPDATE_ROLLBACK_FAILED' }),
    groupStack('again', { status: 'DELETE_COMPLETE' }),
    groupStack('gone', { status: 'DELETE_COMPLETE' }),
    groupStack('theirs', { cluster: 'Prod2' }),
  ]);
  expect(stdout.split('\n')).toEqual([
    'NAME    STATUS                  VERSION  RELEASE          HELD             MIN  DESIRED  MAX  INSTANCE TYPES  LABELS',
    'again   NOT_DEPLOYED            1.35     -                -                1    -        5    m6i.large       -',
    'broken  UPDATE_ROLLBACK_FAILED  1.35     1.35.0-20260101  -                1    3        5    m6i.large       -',
    'old     ACTIVE,ORPHAN           1.35     1.35.0-20260101  -                1    3        5    -               -',
    'web     ACTIVE                  1.35     1.35.0-20260101  1.35.0-20260202  1    3        5    m6i.large       -',
    '',
  ]);
});

test('100 groups take one call each plus the pages, a few at a time', async () => {
  const names = Array.from({ length: 100 }, (_, index) => `g${index}`);
  writeAssembly(folder, manifestWith(names));
  const { stdout, calls, load } = await get(
    names.map((name) => groupStack(name)),
    '-o',
    'json',
  );
  expect(JSON.parse(stdout).filter((row: any) => row.status === 'ACTIVE')).toHaveLength(100);
  expect(calls).toHaveLength(1 + 100 / STACKS_PER_PAGE + 100);
  expect(load.peak).toBe(READ_CONCURRENCY);
});

test('an unknown name lists the known ones', async () => {
  writeAssembly(folder, manifestWith(['web']));
  const { exitCode, stderr } = await get([groupStack('old')], 'wbe');
  expect([exitCode, stderr]).toEqual([2, "error: cluster Prod has no node group 'wbe'; it has old, web\n"]);
});

describe('finding the cluster', () => {
  test("several clusters, in Stages' assemblies, need --cluster", async () => {
    const stage = (name: string) => {
      writeAssembly(
        join(folder, name),
        manifestWith([name], { name, path: `${name}/Cluster`, parts: manifestWith([]).parts }),
      );
      return [name, { type: 'cdk:cloud-assembly', properties: { directoryName: name } }];
    };
    writeFileSync(
      join(folder, 'manifest.json'),
      JSON.stringify({ artifacts: Object.fromEntries([stage('a'), stage('b')]) }),
    );
    expect(await get([])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('a (a/Cluster), b (b/Cluster)'),
    });
    expect((await get([], '--cluster', 'b')).stdout).toMatch(/^b +NOT_DEPLOYED/m);
    expect((await get([], '--cluster', 'a/Cluster')).stdout).toMatch(/^a +NOT_DEPLOYED/m);
    expect((await get([], '--cluster', 'c')).stderr).toContain("no cluster 'c'");
  });

  test.each([
    ['a newer manifest', { format: 5 }, /format 5.*reads up to 4/],
    ['the inline layout', { layout: 'inline' as const }, /inline layout/],
  ])('%s is refused', async (_, change, message) => {
    writeAssembly(folder, manifestWith([], change));
    expect(await get([])).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  });

  test('stacks of a newer release are refused', async () => {
    writeAssembly(folder, manifestWith(['web']));
    const result = await get([groupStack('web', { format: 5 })]);
    expect(result).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('upgrade cdk-kube-stacks') });
  });

  test("the code's account and region must be the command's", async () => {
    writeAssembly(folder, manifestWith([]), 'aws://222222222222/us-west-2');
    expect(await get([])).toMatchObject({ exitCode: 5, stderr: expect.stringContaining('account 222222222222') });
    expect((await get([], '--region', 'eu-west-1')).stderr).toContain('the code is for region us-west-2');
  });
});
