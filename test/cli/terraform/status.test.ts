import { addon, CLUSTER, DEFERRED, group, standIn, type World } from './stand-in';

const CNI = addon('vpc-cni');
const main = (settings: string) =>
  `module "eks" {\n kubernetes_version = "1.35"\n addons = { vpc-cni = ${settings} }\n}`;

/** The add-on was raised elsewhere, and a pending change to the cluster holds its lookup back. */
const raised = (settings: string, more: Partial<World> = {}) =>
  standIn({
    state: { [CLUSTER]: '1.35', [CNI]: 'v1.19.0' },
    live: { [CNI]: 'v1.20.0' },
    code: { [CNI]: DEFERRED },
    ...more,
    files: { 'main.tf': main(settings), ...more.files },
  });

const rowsOf = ({ stdout }) => JSON.parse(stdout).rows;

describe('a version that waits for the apply', () => {
  test('is unknown, with the reason, even when the state is current', async () => {
    const result = await raised('{}', { live: {} }).run('status -o json');
    const reason = 'it depends on module.eks.data.aws_eks_addon_version.this["vpc-cni"], which Terraform reads only';
    expect(rowsOf(result)[1]).toMatchObject({ result: 'unknown', reason: expect.stringContaining(reason) });
    expect(result.stderr).toContain(`could downgrade addon_version of ${CNI}: ${reason}`);
    expect([result.exitCode, JSON.parse(result.stdout).inSync]).toEqual([3, false]);
  });

  test('brings no advice to apply what it waits for when that is a downgrade', async () => {
    expect((await raised('{}').run('status')).stderr).toContain('-target');
    expect((await raised('{}', { live: { [CLUSTER]: '1.36' } }).run('status')).stderr).not.toContain('-target');
  });

  test('keeps sync from exiting with 0', async () => {
    const terraform = raised('{}');
    const { exitCode, stderr } = await terraform.run('sync --yes');
    expect(stderr).toContain(`move addon_version of ${CNI} from v1.20.0 to a version that is not known yet`);
    expect([exitCode, terraform.isRefreshed()]).toEqual([3, true]);
  });

  test('is compared where it is pinned', async () => {
    const result = await raised('{ addon_version = "v1.19.0" }').run('status -o json');
    expect(rowsOf(result)[1]).toMatchObject({ code: 'v1.19.0', live: 'v1.20.0', result: 'behind' });
    expect((await raised('{ addon_version = "v1.19.0" }', { live: {} }).run('status')).exitCode).toBe(0);
  });

  test('is rewritten where a variable pins it', async () => {
    const terraform = raised('{ addon_version = var.cni }', { files: { 'terraform.tfvars': 'cni = "v1.19.0"' } });
    const { exitCode } = await terraform.run('sync --yes');
    expect([exitCode, terraform.read('terraform.tfvars')]).toEqual([0, 'cni = "v1.20.0"']);
  });

  test("takes the plan's value of a variable, which -var may have set, over the file's", async () => {
    const files = { 'terraform.tfvars': 'cni = "v1.20.0"' };
    const terraform = raised('{ addon_version = var.cni }', {
      files,
      plan: { variables: { cni: { value: 'v1.19.0' } } },
    });
    expect(rowsOf(await terraform.run('status -o json'))[1]).toMatchObject({ code: 'v1.19.0', result: 'behind' });
  });

  test.each([
    ['var.cni', '"v1.20.0"', null],
    ['lookup(var.cni, "version", null)', '{ version = "v1.20.0" }', {}],
    ['var.cni.pins.version', '{ pins = { version = "v1.20.0" } }', { pins: { version: null } }],
  ])('is not pinned by a default of %s that the plan was made without', async (pin, fallback, value) => {
    const files = { 'variables.tf': `variable "cni" {\n default = ${fallback}\n}` };
    const terraform = raised(`{ addon_version = ${pin} }`, { files, plan: { variables: { cni: { value } } } });
    const result = await terraform.run('status --plan-json .answers/plan --dir . --fail-on downgrade -o json');
    expect([result.exitCode, rowsOf(result)[1].result]).toEqual([3, 'unknown']);
  });

  test('stays hidden when its variable is sensitive', async () => {
    const files = { 'variables.tf': 'variable "cni" {\n sensitive = true\n default = "v1.19.0"\n}' };
    const { stdout, stderr } = await raised('{ addon_version = var.cni }', { files }).run('sync --dry-run -o json');
    expect(rowsOf({ stdout })[1]).toMatchObject({ code: '(sensitive)', result: 'behind' });
    expect(stdout + stderr).not.toMatch(/v1\.(19|20)/);
  });

  test('is traced from a saved plan only in the folder that --dir names', async () => {
    const terraform = raised('{ addon_version = "v1.19.0" }');
    const alone = rowsOf(await terraform.run('status --plan-json .answers/plan -o json'))[1];
    expect(alone).toMatchObject({
      result: 'unknown',
      reason: expect.stringContaining('module.eks.data.aws_eks_addon_version.this,'),
    });
    expect(rowsOf(await terraform.run('status --plan-json .answers/plan --dir . -o json'))[1].result).toBe('behind');
    expect(terraform.plans()).toBe(0);
  });

  test("is unknown for a group's release too", async () => {
    const files = { 'main.tf': 'module "eks" {\n kubernetes_version = "1.35"\n groups = { web = {} }\n}' };
    const state = { [group('web')]: '1.35 1.35.0-20260101' };
    const result = await standIn({ files, state, code: { [group('web')]: `${DEFERRED} ${DEFERRED}` } }).run(
      'status -o json',
    );
    expect(rowsOf(result)).toMatchObject([{ code: '1.35', result: 'ok' }, { result: 'unknown' }]);
  });

  test('is unknown when a replacement leaves it to EKS', async () => {
    const change = { actions: ['delete', 'create'], after_unknown: { addon_version: true } };
    const plan = { configuration: {}, resource_changes: [{ address: CNI, mode: 'managed', change }] };
    const terraform = standIn({
      files: { 'main.tf': '' },
      state: { [CNI]: 'v1.19.0' },
      code: { [CNI]: DEFERRED },
      plan,
    });
    expect(rowsOf(await terraform.run('status -o json'))).toMatchObject([
      { result: 'unknown', reason: expect.stringContaining('replaced') },
    ]);
  });
});

describe("a release beside its group's pending minor", () => {
  const [WEB, OLD] = [group('web'), '1.35.0-20260101'];
  const waiting = (release: string | null, running = release ?? OLD, amiType?: string) =>
    standIn({
      files: {
        'main.tf': `module "eks" {
          kubernetes_version = "1.36"
          groups = { web = { use_latest = false, release = ${JSON.stringify(release)} } }
        }`,
      },
      state: { [WEB]: `1.35 ${running}` },
      code: { [WEB]: `1.36 ${running}` },
      amiType,
    });

  test('is not ok when it is pinned to the old minor', async () => {
    const result = await waiting(OLD).run('status -o json');
    expect(rowsOf(result)).toMatchObject([{ result: 'pending' }, { code: OLD, result: 'pending' }]);
    expect(result.stderr).toContain(`release_version of ${WEB} is not a release of the Kubernetes version`);
  });

  test.each([
    ['it is left to EKS', null, OLD, undefined],
    ['it is of Bottlerocket', '1.50.0-0a1b2c3d', undefined, 'BOTTLEROCKET_x86_64'],
  ])('is ok when %s', async (_, release, running, amiType) => {
    const result = await waiting(release, running, amiType).run('status -o json');
    expect(rowsOf(result)).toMatchObject([{ result: 'pending' }, { result: 'ok' }]);
    expect(result.stderr).not.toContain('not a release of');
  });
});

describe('--fail-on downgrade', () => {
  test.each([
    ['pending', '1.36', '1.35', 0],
    ['stale', '1.36', '1.36', 0],
    ['behind', '1.35', '1.36', 3],
    ['unknown', DEFERRED, '1.35', 3],
  ])('%s', async (result, code, live, exitCode) => {
    const terraform = standIn({
      files: { 'main.tf': '' },
      state: { [CLUSTER]: '1.35' },
      code: { [CLUSTER]: code },
      live: { [CLUSTER]: live },
    });
    expect(await terraform.run('status --fail-on downgrade')).toMatchObject({
      exitCode,
      stdout: expect.stringContaining(result),
    });
    expect((await terraform.run('status')).exitCode).toBe(3);
  });

  test.each([
    ['--state-json .answers/state --fail-on downgrade', 'a state file alone cannot show whether'],
    ['--fail-on upgrade', 'difference, downgrade'],
    ['--plan-json .answers/plan', 'a plan that failed'],
  ])('%s is refused', async (flags, reason) => {
    const result = await raised('{}', { plan: { errored: true } }).run(`status ${flags}`);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(reason), calls: [] });
  });
});

test('the Markdown form has the table and the warnings', async () => {
  const { stdout } = await raised('{ addon_version = "v1.19.0" }').run('status -o markdown');
  expect(stdout).toContain('| Resource | Argument | Code | State | Live | Result |\n| --- |');
  expect(stdout).toContain(`| \`${CNI}\` | \`addon_version\` | \`v1.19.0\` | \`v1.19.0\` | \`v1.20.0\` | behind |`);
  expect(stdout).toMatch(/^- \*\*Warning:\*\* `the next apply would downgrade .* from v1.20.0 to v1.19.0`$/m);
});
