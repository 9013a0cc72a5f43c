import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { groupOptions } from '../../../src/cli/config/group-options';
import { generatedName, groupFromFlags } from '../../../src/cli/config/new-group';
import { runCommand } from '../../support/command';

let cwd: string;
beforeEach(() => (cwd = mkdtempSync(join(tmpdir(), 'config-'))));
afterEach(() => rmSync(cwd, { recursive: true }));

const run = (line: string) => runCommand(line.split(' '), { cwd });

describe('init and validate', () => {
  test('the starter file is valid with no warning, and checking it calls nothing', async () => {
    await run('init shop --region eu-west-1 --admin-role-arn arn:aws:iam::111111111111:role/Admin');
    const { exitCode, stdout, calls } = await run('validate -f cluster.yaml -o json');
    const { valid, stacks, findings } = JSON.parse(stdout);
    expect({ exitCode, valid, calls }).toEqual({ exitCode: 0, valid: true, calls: [] });
    expect(stacks).toContain('shop-NodeGroup-general');
    expect(findings.filter(({ severity }: any) => severity !== 'note')).toEqual([]);
  });

  test('init never overwrites a file, and writes none for bad input', async () => {
    writeFileSync(join(cwd, 'mine.yaml'), 'mine');
    expect(await run('init -f mine.yaml --region eu-west-1')).toMatchObject({
      exitCode: 4,
      stderr: expect.stringContaining('already exists'),
    });
    expect(readFileSync(join(cwd, 'mine.yaml'), 'utf8')).toBe('mine');
    expect((await run('init a:b --region eu-west-1')).exitCode).toBe(2);
    expect(existsSync(join(cwd, 'cluster.yaml'))).toBe(false);
  });

  test('validate lists every error with its line, until the flags answer them', async () => {
    const head = 'apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\n';
    writeFileSync(join(cwd, 'c.yaml'), `${head}metadata: {name: a, region: eu-west-1}\nkarpenter: {version: 1.0.0}\n`);
    const refused = await run('validate -f c.yaml');
    expect(refused.exitCode).toBe(2);
    expect(refused.stdout).toMatch(
      /^c.yaml:3: error: metadata.version[^]*^c.yaml:4: error: karpenter[^]*not valid: 2 errors/m,
    );
    const passed = await run('validate -f c.yaml --kubernetes-version 1.35 --waive karpenter');
    expect(passed).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/c.yaml:4: warning: karpenter: .*waived/),
    });
  });

  test.each([
    ['validate -f none.yaml', 'does not exist'],
    ['validate -f .', 'is a folder'],
    ['validate -f cluster.yaml --kubernetes-version 1.35.2', '--kubernetes-version must be a minor version'],
    ['init -f absent/cluster.yaml', 'there is no folder'],
    ['lock -f cluster.yaml', "set 'kube-stacks/release: locked' under metadata.annotations"],
  ])('%s is bad usage', async (line, reason) => {
    await run('init --region eu-west-1');
    const intercept = () => ({ Account: '111111111111', Arn: 'arn:aws:iam::111111111111:user/me' });
    expect(await runCommand(line.split(' '), { cwd, intercept })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(reason),
    });
  });
});

describe('a new version in a UTF-16 file', () => {
  const text = [
    '\uFEFFapiVersion: eksctl.io/v1alpha5 # café',
    'kind: ClusterConfig',
    'metadata: {name: a, region: eu-west-1, version: "1.32"}',
    'managedNodeGroups: [{name: old, amiFamily: AmazonLinux2}]',
  ].join('\r\n');
  const bytes = Buffer.from(text, 'utf16le');
  let path: string;
  beforeEach(() => writeFileSync((path = join(cwd, 'c.yaml')), bytes));

  test('is taken back byte for byte when upgrade --to is refused', async () => {
    const intercept = () => ({ Account: '111111111111', Arn: 'arn:aws:iam::111111111111:user/me', Stacks: [] });
    const { stderr } = await runCommand('upgrade -f c.yaml --to 1.33 --yes'.split(' '), { cwd, intercept });
    // Only the edited file can give this error.
    expect(stderr).toMatch(/c.yaml:4: error: .*AL2/);
    expect(readFileSync(path)).toEqual(bytes);
  });
});

describe("eksctl's flags", () => {
  function flags(line: string) {
    const command = new Command().exitOverride().configureOutput({ writeErr: () => undefined });
    groupOptions().forEach((option) => command.addOption(option));
    return command.parse(line.split(' ').filter(Boolean), { from: 'user' }).opts();
  }

  test('give only the fields that were asked for', () => {
    expect(groupFromFlags('a', flags(''))).toEqual({ list: 'managedNodeGroups', group: { name: 'a' } });
    const line =
      '-t m7g.large -m 0 -M 4 --node-labels a=1,b=no --node-taints gpu:NoSchedule --node-ami-family Bottlerocket -P --asg-access --ssh-public-key keys/a.pub';
    expect(groupFromFlags('a', flags(line)).group).toStrictEqual({
      name: 'a',
      amiFamily: 'Bottlerocket',
      instanceType: 'm7g.large',
      minSize: 0,
      maxSize: 4,
      privateNetworking: true,
      labels: { a: '1', b: 'no' },
      taints: [{ key: 'gpu', effect: 'NoSchedule' }],
      ssh: { publicKeyPath: 'keys/a.pub' },
      iam: { withAddonPolicies: { autoScaler: true } },
    });
  });

  test('make an Auto Scaling group with --managed=false', () => {
    expect(groupFromFlags('a', flags('--managed=false --spot --instance-types c5.large,c6i.large'))).toEqual({
      list: 'nodeGroups',
      group: {
        name: 'a',
        instancesDistribution: { instanceTypes: ['c5.large', 'c6i.large'], onDemandPercentageAboveBaseCapacity: 0 },
      },
    });
  });

  test.each(['--node-labels novalue', '--node-taints a=b', '--managed=perhaps', '-t a --instance-types b'])(
    'refuse %s',
    (line) => {
      expect(() => flags(line)).toThrow();
    },
  );

  test('name a group that has no name', () => {
    expect(generatedName(flags('-t m7g.large --spot --node-ami-family Bottlerocket'), [])).toBe(
      'bottlerocket-m7g-large-spot',
    );
    expect(generatedName({}, ['workers', 'workers-2'])).toBe('workers-3');
  });
});
