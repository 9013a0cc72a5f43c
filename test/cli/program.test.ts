import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { ExitCode } from '../../src/cli/framework/errors';
import { createRegistry, parse } from '../../src/cli/program';
import { runBundle, runCommand } from '../support/command';

const { commands, groups } = createRegistry();
const wordsOf = (usage: string) => usage.split(' ').filter((token) => /^\w/.test(token));

test.each(['', ...groups.keys(), ...commands.map(({ usage }) => usage)])(
  "'%s --help' has an example",
  async (usage) => {
    const { exitCode, stdout } = await runCommand([...wordsOf(usage), '--help']);
    expect(stdout).toMatch(/Examples:\n {2}.*kube-stacks /);
    expect(exitCode).toBe(0);
  },
);

test.each(commands.flatMap(({ usage, examples }) => examples.map((example) => [example, usage])))(
  '%s parses',
  async (example, usage) => {
    const line = example.replace(/^.*?kube-stacks /, '').replace(/ [|>#].*/, '');
    const args = line.match(/'[^']*'|"[^"]*"|\S+/g)!.map((word) => word.replace(/^['"]|['"]$/g, ''));
    let chosen = '';
    const io = { out: () => undefined, err: (text: string) => void (chosen += text), ask: async () => undefined };
    await parse(args, io, createRegistry(), async (spec) => void (chosen = spec.usage));
    expect(chosen).toBe(usage);
  },
);

test.each([
  ['deplyo', /Did you mean deploy/],
  ['deploy web', /'kube-stacks deploy --targets web,batch'/],
  ['get nodes', /unknown command 'nodes'\nUse --help/],
  ['deploy --concurrency 0', /whole number of at least 1/],
  ['deploy --targets a,,b', /none of them empty/],
  ['diff --context novalue', /key=value/],
  ['get nodegroups -o xml', /table, json, yaml/],
  ['scale nodegroup web --nodes 2.5', /whole number/],
  ['scale nodegroup web', /--nodes/],
  ['kubeconfig --role-arn Admin', /Give a role's ARN/],
  ['delete nodegroup', /missing required argument/],
  ['diff --app a --config-file b', /not both/],
  ['diff --app a --waive b', /go with -f/],
])('%s is bad usage', async (line, message) => {
  expect(await runCommand(line.split(' '))).toMatchObject({
    exitCode: ExitCode.USAGE,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

describe('the bundle', () => {
  test('gives the same help and exit codes as the source', async () => {
    expect(await runBundle(['get', '--help'])).toMatchObject({
      exitCode: 0,
      stdout: (await runCommand(['get', '--help'])).stdout,
    });
    expect((await runBundle(['deplyo'])).exitCode).toBe(ExitCode.USAGE);
  });

  test('prints YAML', async () => {
    const cwd = mkdtempSync(join(tmpdir(), 'bundle-'));
    writeFileSync(join(cwd, 'cluster.yaml'), 'kind: Other\n');
    const { stdout } = await runBundle(['validate', '-f', 'cluster.yaml', '--output', 'yaml'], { cwd });
    rmSync(cwd, { recursive: true });
    expect(stdout).toMatch(/^valid: false$/m);
  });

  test('describes its commands without the SDK or the YAML parser', () => {
    const { metafile } = buildSync({
      entryPoints: ['src/cli/launcher.ts'],
      bundle: true,
      packages: 'external',
      platform: 'node',
      metafile: true,
      write: false,
    });
    const loaded = new Set(['src/cli/launcher.ts']);
    for (const file of loaded) {
      const imports = metafile.inputs[file]?.imports ?? [];
      imports.filter(({ kind }) => kind !== 'dynamic-import').forEach(({ path }) => loaded.add(path));
    }
    expect([...loaded].filter((path) => !/^(src\/|node:|package.json)/.test(path))).toEqual(['commander']);
  });

  test('says in one line that cdk is missing', async () => {
    expect(await runBundle(['diff', '--app', 'node app.js'], { cwd: '/', env: { PATH: '/nowhere' } })).toMatchObject({
      exitCode: ExitCode.SETUP,
      stderr: "Synthesizing...\nerror: cannot find the program 'cdk'; run 'npm install --save-dev aws-cdk'\n",
    });
  });
});
