import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { runCommand } from '../support/command';
import { NO_CREDENTIALS } from '../support/offline';
import { PROJECT_ROOT } from '../support/tools';

let cwd: string;
beforeEach(() => {
  cwd = mkdtempSync(join(tmpdir(), 'validator-'));
});
afterEach(() => rmSync(cwd, { recursive: true, force: true }));

describe('the setting that cdk gets', () => {
  async function settingFor(line: string, CDK_VALIDATION?: string): Promise<string> {
    const [bin, seen] = [join(cwd, 'node_modules/.bin'), join(cwd, 'seen')];
    mkdirSync(bin, { recursive: true });
    writeFileSync(join(bin, 'cdk'), '#!/bin/sh\nprintf %s "${CDK_VALIDATION-unset}" >seen\nexit 1\n', { mode: 0o755 });
    const { stderr } = await runCommand([...line.split(' '), '--app', 'app'], { cwd, env: { CDK_VALIDATION } });
    return existsSync(seen) ? readFileSync(seen, 'utf8') : stderr;
  }

  test.each([
    'deploy',
    'deploy --dry-run',
    'diff',
    'diff --all-clusters',
    'upgrade',
    'upgrade --all-clusters',
    'upgrade nodegroup --all',
    'replace nodegroup web',
    'create nodegroup web',
    'delete nodegroup web',
    'prune',
    'stackset deploy Fleet',
    'stackset diff Fleet',
  ])('%s leaves the validator on', async (line) => {
    expect(await settingFor(line)).toBe('unset');
  });

  test.each([
    'status',
    'status --all-clusters',
    'get clusters',
    'get nodegroups',
    'get serviceaccounts',
    'kubeconfig',
    'lock',
    'scale nodegroup web --nodes 2',
    'drain nodegroup web',
    'delete cluster',
    'etcd status',
    'stackset status Fleet',
    'stackset delete Fleet',
  ])('%s turns it off', async (line) => {
    expect(await settingFor(line)).toBe('false');
  });

  test("the user's own setting stands", async () => {
    expect([await settingFor('status', 'true'), await settingFor('deploy', 'false')]).toEqual(['true', 'false']);
  });
});

test("a template that the validator rejects stops diff and not status, and the app's own plugin sees it in both", async () => {
  writeFileSync(
    join(cwd, 'app.js'),
    `const fs = require('node:fs');
    const { App, CfnResource, Stack, Validations } = require(${JSON.stringify(require.resolve('aws-cdk-lib/core'))});
    const app = new App({ context: { '@aws-cdk/core:validateAgainstDefaultRules': true } });
    new CfnResource(new Stack(app, 'Jobs'), 'Queue', { type: 'AWS::SQS::Queue', properties: { Colour: 'red' } });
    Validations.of(app).addPlugins({
      name: 'Own',
      validate: ({ templatePaths }) => {
        fs.copyFileSync(templatePaths[0], process.env.COPY);
        return { success: true, violations: [] };
      },
    });`,
  );
  const PATH = [join(PROJECT_ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  const run = async (command: string) => {
    const env = { ...NO_CREDENTIALS, PATH, CDK_HOME: cwd, CDK_VALIDATION: undefined, COPY: join(cwd, command) };
    const { stderr } = await runCommand([command, '--app', 'node app.js'], { cwd, env });
    return { stderr, template: readFileSync(env.COPY, 'utf8') };
  };
  const [status, diff] = [await run('status'), await run('diff')];
  expect(diff.stderr).toMatch(/the app did not synthesize[^]*Colour/);
  expect(status.stderr).toContain('the app declares no cluster');
  expect(status.template).toBe(diff.template);
});
