import { until } from '../../support/run';
import { addon, CLUSTER, DEFERRED, group, standIn, type World } from './stand-in';

const [WEB, PROXY] = [group('web'), addon('kube-proxy')];
const [OLD, NEW] = ['1.35.0-20260101', '1.36.0-20260301'];
const VARIABLES = 'minor = "1.35"\n';

const main = (...lines: string[]) => ['module "eks" {', ...lines, '}'].join('\n');

/** The control plane went from 1.35 to 1.36 elsewhere. Its group and its add-on take the latest, and did not move. */
const upgraded = (more: Partial<World> = {}) =>
  standIn({
    state: { [CLUSTER]: '1.35', [WEB]: `1.35 ${OLD}`, [PROXY]: 'v1.35.0' },
    code: { [PROXY]: DEFERRED },
    codeWith: { '1.36': { [CLUSTER]: '1.36', [WEB]: `1.36 ${NEW}`, [PROXY]: 'v1.36.0' } },
    ...more,
    live: { [CLUSTER]: '1.36', ...more.live },
    files: {
      'main.tf': main('kubernetes_version = var.minor', 'groups = { web = {} }', 'addons = { kube-proxy = {} }'),
      'terraform.tfvars': VARIABLES,
      ...more.files,
    },
  });

describe('the preview', () => {
  test('names the real variable, and everything that the next apply moves, and a dry run writes nothing', async () => {
    const terraform = upgraded();
    const { stdout, stderr, exitCode } = await terraform.run('sync --dry-run -o json');
    expect(JSON.parse(stdout)).toMatchObject({ applied: false });
    expect(JSON.parse(stdout).preview).toEqual({
      variables: [
        'terraform.tfvars:1 var.minor: "1.35" -> "1.36"',
        `  feeds version of ${CLUSTER}`,
        `  feeds version of ${WEB}`,
      ],
      manualEdits: [],
      refresh: [`version of ${CLUSTER}: 1.35 -> 1.36`],
      nextApply: [
        `upgrade version of ${WEB} from 1.35 to 1.36`,
        `upgrade release_version of ${WEB} from ${OLD} to ${NEW}`,
        `upgrade addon_version of ${PROXY} from v1.35.0 to v1.36.0`,
      ],
    });
    expect(stderr).toContain('After these edits, the next apply will:\n  upgrade version');
    expect([exitCode, terraform.read('terraform.tfvars'), terraform.isRefreshed()]).toEqual([3, VARIABLES, false]);
  });

  test('names changes to resources of other types', async () => {
    const resource_changes = [
      { address: 'time_sleep.this', mode: 'managed', change: { actions: ['create', 'delete'] } },
    ];
    const { stderr } = await upgraded({ code: {}, plan: { resource_changes } }).run('sync --dry-run');
    expect(stderr).toContain('\n  replace time_sleep.this\n');
  });

  test('names the other resources whose changes the refresh will record, if there is one', async () => {
    const terraform = upgraded({ drifted: ['aws_security_group.nodes'] });
    const { stdout, exitCode } = await terraform.run('sync --yes -o json');
    expect([exitCode, JSON.parse(stdout).preview.refresh]).toEqual([
      0,
      [`version of ${CLUSTER}: 1.35 -> 1.36`, 'changes to aws_security_group.nodes'],
    ]);
    const current = upgraded({ drifted: ['aws_security_group.nodes'], code: {}, live: { [CLUSTER]: '1.35' } });
    expect((await current.run('sync --yes')).stderr).toMatch(/^Nothing to sync.$/m);
  });

  test('is part of the Markdown form', async () => {
    const { stdout } = await upgraded().run('sync --dry-run -o markdown');
    expect(stdout).toContain(
      '### Terraform sync (preview)\n\nVariables to write:\n\n```text\nterraform.tfvars:1 var.minor:',
    );
    expect(stdout).toContain(
      `upgrade addon_version of ${PROXY} from v1.35.0 to v1.36.0\n\`\`\`\n\nNow:\n\n| Resource |`,
    );
  });

  test('says which lookups follow a literal minor, and lists no edit for them', async () => {
    const files = {
      'main.tf': main('kubernetes_version = "1.35"', 'groups = { web = {} }', 'addons = { kube-proxy = {} }'),
    };
    const { stdout } = await upgraded({ files, live: { [WEB]: `1.36 ${NEW}` } }).run('sync --dry-run -o json');
    expect(JSON.parse(stdout).preview).toMatchObject({
      manualEdits: ['main.tf:2: "1.35" -> "1.36"', expect.stringContaining(CLUSTER), expect.stringContaining(WEB)],
      nextApply: [
        `look up release_version of ${WEB} for the new minor, and may move it from ${NEW}`,
        `look up addon_version of ${PROXY} for the new minor, and may move it from v1.35.0`,
      ],
    });
  });

  test('does not send the user into a downloaded module', async () => {
    const files = {
      'main.tf': main(),
      '.terraform/modules/eks/override.tf': 'variable "kubernetes_version" { default = "1.35" }',
    };
    const { stderr } = await standIn({ files, state: { [CLUSTER]: '1.35' }, live: { [CLUSTER]: '1.36' } }).run(
      'sync --dry-run',
    );
    expect(stderr).toContain(`set version of ${CLUSTER} to 1.36; a downloaded module chooses it`);
    expect(stderr).not.toContain('.terraform');
  });
});

describe('a version that is looked up', () => {
  test('needs no edit when it follows the minor', async () => {
    const terraform = upgraded({ live: { [WEB]: `1.36 ${NEW}` } });
    const { exitCode, stderr } = await terraform.run('sync --yes');
    expect(stderr).not.toContain('Edits for you');
    expect([exitCode, terraform.read('terraform.tfvars'), terraform.isRefreshed()]).toEqual([
      0,
      'minor = "1.36"\n',
      true,
    ]);
  });

  test('needs no edit after a rollback, which the next apply undoes', async () => {
    const live = { [CLUSTER]: '1.35', [WEB]: '1.35 1.35.0-20251201' };
    const { stderr } = await upgraded({ code: {}, live }).run('sync --dry-run');
    expect(stderr).not.toContain('Edits for you');
    expect(stderr).toContain(`upgrade release_version of ${WEB} from 1.35.0-20251201 to ${OLD}`);
  });

  test('has to be pinned when it is still below the live one', async () => {
    const { exitCode, stderr } = await upgraded({ live: { [PROXY]: 'v1.36.5' } }).run('sync --yes');
    expect(stderr).toContain(
      `set addon_version of ${PROXY} to v1.36.5; it is not pinned, and follows module.eks.data.aws_eks_addon_version.this["kube-proxy"]`,
    );
    expect(exitCode).toBe(3);
  });

  test('leaves alone a pin that the module ignores', async () => {
    const files = {
      'main.tf': main(
        'kubernetes_version = var.minor',
        'groups = { web = { release = var.release } }',
        'addons = { kube-proxy = {} }',
      ),
      'terraform.tfvars': `${VARIABLES}release = "${OLD}"`,
    };
    const terraform = upgraded({ files, live: { [WEB]: `1.36 ${NEW}` } });
    expect((await terraform.run('sync --yes')).exitCode).toBe(0);
    expect(terraform.read('terraform.tfvars')).toBe(`minor = "1.36"\nrelease = "${OLD}"`);
  });
});

describe('a pinned release', () => {
  const pinned = (release: string | null, more: Partial<World> = {}, running = release ?? OLD) =>
    standIn({
      files: {
        'main.tf': main(
          'kubernetes_version = var.minor',
          'groups = { web = { use_latest = false, release = var.release } }',
        ),
        'terraform.tfvars': `${VARIABLES}release = ${JSON.stringify(release)}`,
      },
      state: { [CLUSTER]: '1.35', [WEB]: `1.35 ${running}` },
      live: { [CLUSTER]: '1.36' },
      codeWith: { '1.36': { [CLUSTER]: '1.36', [WEB]: `1.36 ${running}` } },
      ...more,
    });

  test.each([OLD, '1.35-2026.01.13'])(
    '%s is listed when the minor moves on, and again by the next run',
    async (release) => {
      const terraform = pinned(release);
      for (let run = 0; run < 2; run++) {
        const { exitCode, stderr } = await terraform.run('sync --yes');
        expect(stderr).toContain(
          `set release_version of ${WEB} to a release of 1.36; it comes from terraform.tfvars:2`,
        );
        expect(exitCode).toBe(3);
      }
    },
  );

  test('moves with the minor when the group was upgraded too', async () => {
    const terraform = pinned(OLD, {
      live: { [CLUSTER]: '1.36', [WEB]: `1.36 ${NEW}` },
      codeWith: { [NEW]: { [CLUSTER]: '1.36', [WEB]: `1.36 ${NEW}` } },
    });
    expect((await terraform.run('sync --yes')).exitCode).toBe(0);
    expect(terraform.read('terraform.tfvars')).toBe(`minor = "1.36"\nrelease = "${NEW}"`);
  });

  test('of Bottlerocket belongs to no minor, and gets a note', async () => {
    const { exitCode, stderr } = await pinned('1.50.0-0a1b2c3d', { amiType: 'BOTTLEROCKET_x86_64' }).run('sync --yes');
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining('check that Bottlerocket has that release')]);
  });

  test('of null is no pin', async () => {
    const { exitCode, stderr } = await pinned(null).run('sync --yes');
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining(`from ${OLD} to a release of the new minor`)]);
  });
});

test("in a table of versions by minor, the new minor's entry is the one to write", async () => {
  const table = (minor: string, entry: string) =>
    `minor = "${minor}"\nproxy = { "1.35" = "v1.35.0", "1.36" = "${entry}" }`;
  const terraform = standIn({
    files: {
      'main.tf': main(
        'kubernetes_version = var.minor',
        'addons = { kube-proxy = { addon_version = var.proxy[var.minor] } }',
      ),
      'terraform.tfvars': table('1.35', 'v1.36.0'),
    },
    state: { [CLUSTER]: '1.35', [PROXY]: 'v1.35.0' },
    live: { [CLUSTER]: '1.36', [PROXY]: 'v1.36.5' },
    codeWith: {
      'minor = "1.36"': { [CLUSTER]: '1.36', [PROXY]: 'v1.36.0' },
      'v1.36.5': { [CLUSTER]: '1.36', [PROXY]: 'v1.36.5' },
    },
  });
  const { exitCode, stderr } = await terraform.run('sync --yes');
  expect(stderr).toContain('var.proxy["1.36"]: "v1.36.0" -> "v1.36.5"');
  expect([exitCode, terraform.read('terraform.tfvars')]).toEqual([0, table('1.36', 'v1.36.5')]);
});

describe('after the preview', () => {
  // The plans are, in order: the first, the one with the proposed edits, the one of the written files, the refresh.
  async function expectStop(terraform: ReturnType<typeof standIn>, reason: string, options = {}, text = VARIABLES) {
    const { exitCode, stderr } = await terraform.run('sync --yes', options);
    expect(stderr).toContain(`${reason} since the preview`);
    expect([exitCode, terraform.read('terraform.tfvars'), terraform.isRefreshed()]).toEqual([4, text, false]);
    return stderr;
  }

  test.each([
    [2, 'main.tf'],
    [2, 'new.auto.tfvars'],
    [2, '.terraform/environment'],
    [2, '.terraform/modules/eks/group/main.tf'],
    [4, 'main.tf'],
  ])('sync stops if, during plan %i, %s changes', async (plan, file) => {
    const terraform = upgraded();
    terraform.write(`.answers/after-${plan}`, `echo >> ${file}`);
    await expectStop(terraform, `${file} has changed on disk`);
  });

  test("undoing an edit does not undo somebody else's", async () => {
    const terraform = upgraded();
    terraform.write('.answers/after-3', 'echo "# mine" >> terraform.tfvars');
    const stderr = await expectStop(terraform, 'terraform.tfvars has changed on disk', {}, 'minor = "1.36"\n# mine\n');
    expect(stderr).toContain('the command did not undo its edit');
  });

  test('sync stops if the cluster has moved', async () => {
    const terraform = upgraded();
    const intercept = (call, send) => {
      if (terraform.plans() === 2) terraform.live[PROXY] = 'v1.35.1';
      return terraform.intercept(call, send);
    };
    await expectStop(terraform, `addon_version of ${PROXY} has changed in EKS`, { intercept });
  });

  test('sync stops if a lookup gives something else', async () => {
    const terraform = upgraded();
    terraform.write('.answers/after-2', 'sed s/v1.36.0/v1.36.1/ .answers/with-* > .answers/with-9-1.36');
    await expectStop(terraform, `addon_version of ${PROXY} has changed in the plan`);
  });

  test('sync stops if the refresh would record something else', async () => {
    const terraform = upgraded();
    terraform.write('.answers/refresh', terraform.plan({}, { ...terraform.live, [CLUSTER]: '1.37' }));
    await expectStop(terraform, `version of ${CLUSTER} has changed in EKS`);
  });

  test('sync stops if the refresh would record a change to a resource that was not named', async () => {
    const terraform = upgraded();
    terraform.write('.answers/refresh', upgraded({ drifted: ['aws_security_group.nodes'] }).read('.answers/refresh'));
    await expectStop(terraform, 'aws_security_group.nodes has changed outside Terraform');
  });

  test('Ctrl-C takes back an edit that no plan has confirmed', async () => {
    const terraform = upgraded();
    terraform.write('.answers/after-3', 'while grep -q 1.36 terraform.tfvars; do sleep 0.02; done');
    const interrupt = new AbortController();
    const running = terraform.run('sync --yes', { interrupt: interrupt.signal });
    await until('the third plan', () => terraform.plans() === 3);
    interrupt.abort();
    expect([(await running).exitCode, terraform.read('terraform.tfvars')]).toEqual([130, VARIABLES]);
  });

  test('a refresh that the state does not show is no success', async () => {
    const terraform = upgraded();
    terraform.write('.answers/refreshed', terraform.read('.answers/state'));
    expect((await terraform.run('sync --yes')).exitCode).toBe(3);
  });

  test('a file that is not UTF-8 is not rewritten', async () => {
    const terraform = upgraded({ files: { 'terraform.tfvars': Buffer.from(`${VARIABLES}# é`, 'latin1') } });
    expect(await terraform.run('sync --yes')).toMatchObject({
      exitCode: 4,
      stderr: expect.stringContaining('is not UTF-8'),
    });
    expect(terraform.read('terraform.tfvars')).toContain(VARIABLES);
  });
});

describe('the place of a version', () => {
  const synced = async (world: World, options = {}) => {
    const terraform = standIn(world);
    const { exitCode, stderr } = await terraform.run('sync --yes', options);
    return { exitCode, stderr, text: terraform.read('terraform.tfvars') };
  };

  test('is found in a list that for_each goes through', async () => {
    const list = (minor: string) =>
      `pools = [\n{ name = "jobs", minor = "1.35" },\n{ name = "web", minor = "${minor}" },\n]`;
    const result = await synced({
      files: {
        'main.tf': main('groups = { for pool in var.pools : pool.name => { kubernetes_version = pool.minor } }'),
        'terraform.tfvars': list('1.35'),
      },
      state: { [group('jobs')]: `1.35 ${OLD}`, [WEB]: `1.35 ${OLD}` },
      live: { [WEB]: `1.36 ${NEW}` },
      codeWith: { '1.36': { [WEB]: `1.36 ${NEW}` } },
    });
    expect(result).toEqual({
      exitCode: 0,
      text: list('1.36'),
      stderr: expect.stringContaining('terraform.tfvars:3 var.pools[1].minor:'),
    });
  });

  test.each([
    ['default', {}, {}],
    ['prod', { '.terraform/environment': 'prod' }, {}],
    ['dev', { '.terraform/environment': 'prod' }, { TF_WORKSPACE: 'dev' }],
  ])('is found in a map by workspace: %s', async (workspace, selection, env) => {
    const map = 'minors = { default = "1.35", dev = "1.35", prod = "1.35" }';
    const files = {
      'main.tf': main('kubernetes_version = var.minors[terraform.workspace]'),
      'terraform.tfvars': map,
      ...selection,
    };
    const live = { [CLUSTER]: '1.36' };
    const result = await synced({ files, state: { [CLUSTER]: '1.35' }, live, codeWith: { '1.36': live } }, { env });
    expect(result).toMatchObject({ exitCode: 0, text: map.replace(`${workspace} = "1.35"`, `${workspace} = "1.36"`) });
  });
});
