import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EKS } from '@aws-sdk/client-eks';
import { bootstrap, cdk } from '../../support/cdk';
import { Emulator } from '../../support/emulator';
import { brokenLinks, pagesIn } from '../../support/links';
import { run, runOrThrow } from '../../support/run';
import { PROJECT_ROOT } from '../../support/tools';
import {
  artifact,
  buildPackages,
  copyExample,
  installFromGit,
  installTarball,
  installWheel,
  MANIFEST,
  manualCode,
  MAVEN_ENV,
  pythonEnv,
} from './install';

// As for a user, each `cdk` is a process of its own.
delete process.env.WARM_CDK_SOCKET;

const INSTALL_TIMEOUT_MS = 30 * 60_000;
const MAX_TARBALL_BYTES = 2_500_000;

const work = mkdtempSync(join(tmpdir(), 'packages-'));
const apps = { tarball: '', git: '', python: '', java: '' };
let aws: Emulator;
let expected: Record<string, unknown>;

/** The usage report is left out, as it names the language. */
async function templatesOf(cwd: string, env?: Record<string, string>): Promise<Record<string, unknown>> {
  await cdk(aws, ['synth', '--quiet', '--no-version-reporting'], { cwd, env });
  return templatesIn(join(cwd, 'cdk.out'));
}

function templatesIn(assembly: string): Record<string, unknown> {
  const files = readdirSync(assembly).filter((file) => file.endsWith('.template.json'));
  return Object.fromEntries(files.map((file) => [file, JSON.parse(read(assembly, file))]));
}

function read(...path: string[]): string {
  return readFileSync(join(...path), 'utf8');
}

async function unzip(archive: string): Promise<string> {
  const folder = mkdtempSync(join(work, 'unzipped-'));
  await runOrThrow('python3', ['-m', 'zipfile', '--extract', archive, folder]);
  return folder;
}

function installedFiles(app: string): string[] {
  const folder = join(app, 'node_modules', MANIFEST.name);
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => statSync(join(folder, name)).isFile()).sort();
}

beforeAll(async () => {
  aws = await Emulator.start();
  const fromPackages = async () => {
    await buildPackages(work);
    apps.tarball = await installTarball(work);
    apps.python = await installWheel(work);
    apps.java = copyExample(work, 'java');
    writeFileSync(join(apps.java, 'src/main/java/example/FirstCluster.java'), manualCode('java')[0]);
    expected = await templatesOf(apps.tarball);
  };
  const fromGit = async () => void (apps.git = await installFromGit(work));
  for (const result of await Promise.allSettled([fromPackages(), fromGit()])) {
    if (result.status === 'rejected') throw result.reason;
  }
}, INSTALL_TIMEOUT_MS);

afterAll(async () => {
  await aws?.stop();
  rmSync(work, { recursive: true, force: true });
});

test('the tarball holds only what users need', async () => {
  const files = installedFiles(apps.tarball);
  const shipped = /^(lib\/.*\.(js|d\.ts)|assets\/.*|node_modules\/(yaml|smol-toml|\.bin)\/.*)$/;
  const listing = ['ls-files', '--cached', '--others', '--exclude-standard', 'docs', 'examples'];
  const manual = (await runOrThrow('git', listing, { cwd: PROJECT_ROOT })).stdout.trim().split('\n');
  const others = ['.jsii', 'API.md', 'CONTRIBUTING.md', 'LICENSE', 'README.md', ...manual.sort(), 'package.json'];
  expect(files.filter((file) => !shipped.test(file))).toEqual(others);
  expect(files).toContain('docs/runbook.md');
  expect(files.filter((file) => /^lib\/(cli|handlers|host)\//.test(file))).toEqual([]);
  expect(statSync(artifact(work, 'js', '.tgz')).size).toBeLessThan(MAX_TARBALL_BYTES);
});

test('the tarball credits the code that is bundled into it', () => {
  const file = join(apps.tarball, 'node_modules', MANIFEST.name, 'assets/THIRD_PARTY_LICENSES.txt');
  const credits = readFileSync(file, 'utf8');
  for (const name of ['@aws-sdk/client-eks', '@peculiar/x509', 'commander']) expect(credits).toContain(`\n${name} `);
  expect(credits).toContain('Permission is hereby granted');
});

describe("each package's README is in its language, and leads to pages that it has:", () => {
  /** The pages that a README names as text, where it can have no links. */
  const namedPages = (text: string) => [...text.matchAll(/\((?:`|<code>)([\w./-]+\.\w+)(?:`|<\/code>)\)/g)];
  const expectNamedPagesIn = (folder: string, text: string) => {
    const pages = namedPages(text).map(([, page]) => page);
    expect(pages).toContain('docs/upgrades.md');
    expect(readdirSync(folder, { recursive: true })).toEqual(expect.arrayContaining(pages));
  };

  test('the tarball', () => {
    const folder = join(apps.tarball, 'node_modules', MANIFEST.name);
    expect(read(folder, 'README.md')).toContain('production.addNodeGroup(');
    expect(brokenLinks(folder, pagesIn(folder))).toEqual([]);
  });

  test('the wheel', async () => {
    const wheel = await unzip(artifact(work, 'python', '.whl'));
    const manual = join(wheel, 'cdk_kube_stacks/manual');
    const description = read(wheel, `cdk_kube_stacks-${MANIFEST.version}.dist-info/METADATA`);
    const docstring = read(wheel, 'cdk_kube_stacks/__init__.py').split("'''")[1];
    for (const text of [description, docstring, read(manual, 'README.md')]) {
      expect(text).toContain(manualCode('python')[0]);
      expect(text).not.toMatch(/\bconst |npx kube-stacks|example\.invalid/);
    }
    for (const text of [description, docstring]) {
      expect(text).not.toMatch(/\]\((?!https:)/);
      expectNamedPagesIn(manual, text);
    }
    expect(brokenLinks(manual, pagesIn(manual))).toEqual([]);
    expect(read(manual, 'API.md')).toContain('def add_node_group(');
    expect(read(manual, 'API.md') === read(work, 'dist/reference/python.md')).toBe(true);
  });

  test('the Javadoc', async () => {
    const { name, version } = MANIFEST;
    const jar = join(work, 'dist/java/io/cdkkubestacks', name, version, `${name}-${version}-javadoc.jar`);
    const javadoc = await unzip(jar);
    const summary = read(javadoc, 'io/cdkkubestacks/package-summary.html');
    expect(summary).toContain('EksCluster cluster = EksCluster.Builder.create(');
    expect(summary).not.toMatch(/\bconst |href="[^"]*\.md|\|---/);
    expectNamedPagesIn(join(apps.tarball, 'node_modules', name), summary);
    expect(read(javadoc, 'io/cdkkubestacks/EksCluster.Builder.html')).toContain('adminRoleArns');
    expect(read(work, 'dist/reference/java.md')).toContain('EksCluster.Builder.create(');
  });
});

test('an ES module can import the classes by name', async () => {
  const program = `import { EksCluster } from '${MANIFEST.name}'; console.log(EksCluster.name);`;
  const { stdout } = await runOrThrow(process.execPath, ['--input-type=module', '-e', program], { cwd: apps.tarball });
  expect(stdout).toBe('EksCluster\n');
});

test('an install from git has the files of the tarball', () => {
  expect(installedFiles(apps.git)).toEqual(installedFiles(apps.tarball));
});

test('the TypeScript app has both kinds of cluster and a StackSet', () => {
  const text = JSON.stringify(expected);
  for (const part of ['AL2023_x86_64', 'BOTTLEROCKET_ARM_64', 'Own-Etcd', 'AWS::CloudFormation::StackSet']) {
    expect(text).toContain(part);
  }
});

test('Python gives the same templates', async () => {
  expect(await templatesOf(apps.python, pythonEnv(apps.python))).toEqual(expected);
});

test('Java gives the same templates', async () => {
  expect(await templatesOf(apps.java, MAVEN_ENV)).toEqual(expected);
});

describe('docs/languages.md', () => {
  test('has the same first cluster in TypeScript and Python', async () => {
    const synthesize = async (cwd: string, program: string, args: string[]) => {
      const outdir = join(cwd, 'first.out');
      await runOrThrow(program, args, { cwd, env: { ...pythonEnv(apps.python), CDK_OUTDIR: outdir } });
      return templatesIn(outdir);
    };
    const templates = await synthesize(apps.tarball, process.execPath, ['first.js']);
    expect(JSON.stringify(templates)).toContain('BOTTLEROCKET_ARM_64');
    expect(await synthesize(apps.python, 'python3', ['-c', manualCode('python')[0]])).toEqual(templates);
    const [, inReadme] = /```ts\n(.*?)```/s.exec(read(PROJECT_ROOT, 'README.md'))!;
    expect(manualCode('ts')[0]).toContain(inReadme);
  });

  // Its imports are checked when it is compiled with the example.
  test('has the statements of the Java example', () => {
    const [, statements] = /(App app = .*)\n\n +app\.synth\(\);/s.exec(manualCode('java')[0])!;
    expect(read(apps.java, 'src/main/java/example/Clusters.java')).toContain(statements);
  });
});

test('Python takes a dict wherever it takes a struct', async () => {
  const args = [join(__dirname, 'fixtures/dicts.py'), join(PROJECT_ROOT, '.jsii'), manualCode('python')[1]];
  const { output, status } = await run('python3', args, { cwd: apps.python, env: pythonEnv(apps.python) });
  expect(status === 0 ? '' : output).toBe('');
});

test('an install from git, on a later CDK, gives the same templates', async () => {
  expect(await templatesOf(apps.git)).toEqual(expected);
});

test.each(['tarball', 'git', 'python'] as const)('the command of the %s install reads a cluster file', async (name) => {
  const cwd = apps[name];
  const program = join(cwd, name === 'python' ? '.venv/bin' : 'node_modules/.bin', 'kube-stacks');
  const file = ['-f', 'my cluster.yaml'];
  const options = { cwd, env: { XDG_CACHE_HOME: join(cwd, 'cache') } };
  await runOrThrow(program, ['init', 'demo', ...file], options);
  expect(readFileSync(join(cwd, 'my cluster.yaml'), 'utf8')).toContain('kind: ClusterConfig');
  const { stdout } = await runOrThrow(program, ['validate', ...file, '--output', 'json'], options);
  expect(stdout).toContain('demo-ControlPlane');
});

describe("the wheel's command", () => {
  const program = () => join(apps.python, '.venv/bin/kube-stacks');
  const start = (args: string[], env: Record<string, string>, input = '') =>
    spawnSync(program(), args, { cwd: apps.python, env: { ...process.env, ...env }, input, encoding: 'utf8' });

  test('prints only its version, and loads neither jsii nor the CDK', () => {
    const { status, stdout, stderr } = start(['--version'], { PYTHONPROFILEIMPORTTIME: '1' });
    expect({ status, stdout }).toEqual({ status: 0, stdout: `${MANIFEST.version}\n` });
    expect(stderr).toMatch(/^(import time:.*\n)+$/);
    expect(stderr).not.toMatch(/\b(jsii|aws_cdk|cdk_kube_stacks)\b/);
  });

  test('becomes Node, so that stdin, signals and the exit code are its own', () => {
    const probe = join(work, 'probe.cjs');
    const code = "fs.writeSync(1, process.pid + fs.readFileSync(0, 'utf8')); process.kill(process.pid, 'SIGTERM');";
    writeFileSync(probe, `const fs = require('node:fs'); ${code}`);
    const { pid, stdout, signal } = start([], { NODE_OPTIONS: `--require "${probe}"` }, ' typed');
    expect({ stdout, signal }).toEqual({ stdout: `${pid} typed`, signal: 'SIGTERM' });
    expect(start(['no-such-command'], {}).status).toBe(2);
  });

  test('says when Node is missing', () => {
    const { status, stderr } = start(['--version'], { PATH: work });
    expect({ status, stderr }).toEqual({ status: 5, stderr: expect.stringContaining('install Node.js') });
  });

  test('reads a cluster file when it can write no cache, and leaves nothing behind', () => {
    const env = { XDG_CACHE_HOME: join(apps.python, 'app.py'), TMPDIR: join(work, 'tmp') };
    mkdirSync(env.TMPDIR);
    start(['init', 'other', '-f', 'other.yaml'], { XDG_CACHE_HOME: join(apps.python, 'cache') });
    const { stdout, stderr } = start(['validate', '-f', 'other.yaml', '--output', 'json'], env);
    expect(stdout + stderr).toContain('other-ControlPlane');
    expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith('kube-stacks'))).toEqual([]);
  });
});

test("the Python app deploys, and the wheel's command works on it", async () => {
  const options = { cwd: apps.python, env: { ...aws.env, ...pythonEnv(apps.python) } };
  const eks = aws.client(EKS);
  await bootstrap(aws);
  await cdk(aws, ['deploy', 'Cluster/ControlPlane', '--require-approval', 'never'], options);
  expect((await eks.describeCluster({ name: 'Cluster' })).cluster).toMatchObject({ version: '1.35', status: 'ACTIVE' });
  expect((await eks.listNodegroups({ clusterName: 'Cluster' })).nodegroups).toEqual([]);

  await runOrThrow(
    'kube-stacks',
    ['deploy', '--targets', 'node-support,arm', '--cluster', 'Cluster', '--yes'],
    options,
  );
  const { nodegroups = [] } = await eks.listNodegroups({ clusterName: 'Cluster' });
  expect(nodegroups).toHaveLength(1);
  const { nodegroup } = await eks.describeNodegroup({ clusterName: 'Cluster', nodegroupName: nodegroups[0] });
  expect(nodegroup?.amiType).toBe('BOTTLEROCKET_ARM_64');

  const ambiguous = await run('kube-stacks', ['get', 'nodegroups', '--app', 'cdk.out'], options);
  expect(ambiguous).toMatchObject({ status: 2, stderr: expect.stringContaining('--cluster') });
});
