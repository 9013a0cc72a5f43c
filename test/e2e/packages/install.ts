/** Builds the packages and installs each as a user would. Every function returns the folder of a CDK app. */
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runOrThrow } from '../../support/run';
import { PROJECT_ROOT } from '../../support/tools';

export const MANIFEST = JSON.parse(readFileSync(join(PROJECT_ROOT, 'package.json'), 'utf8'));
export const CDK_FLOOR: string = MANIFEST.peerDependencies['aws-cdk-lib'].replace('^', '');

const MAVEN_CACHE = join(PROJECT_ROOT, '.tools/maven');
/** The JVMs here are short-lived, so their optimizing compiler only costs time. */
export const MAVEN_ENV = { MAVEN_OPTS: `-Dmaven.repo.local=${MAVEN_CACHE} -XX:TieredStopAtLevel=1` };

/** The code blocks of docs/languages.md in this language. */
export function manualCode(language: 'ts' | 'python' | 'java'): string[] {
  const page = readFileSync(join(PROJECT_ROOT, 'docs/languages.md'), 'utf8');
  return [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);
}

export async function buildPackages(work: string): Promise<void> {
  const args = ['run', 'package', '--', '--outdir', join(work, 'dist')];
  await runOrThrow('npm', args, { cwd: PROJECT_ROOT, env: MAVEN_ENV });
  // An earlier run left its jar there, and the app has to find this one in dist/.
  rmSync(join(MAVEN_CACHE, 'io/cdkkubestacks'), { recursive: true, force: true });
}

export function artifact(work: string, language: 'js' | 'python', ending: string): string {
  const folder = join(work, 'dist', language);
  return join(
    folder,
    readdirSync(folder).find((file) => file.endsWith(ending))!,
  );
}

export function installTarball(work: string): Promise<string> {
  return installNpm(join(work, 'tarball'), artifact(work, 'js', '.tgz'), CDK_FLOOR);
}

/** From a repository of the working tree, so that uncommitted changes count. */
export async function installFromGit(work: string): Promise<string> {
  const repository = join(work, 'repository');
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = (await runOrThrow('git', listing, { cwd: PROJECT_ROOT })).stdout.split('\0').filter(Boolean);
  for (const file of files.filter((name) => existsSync(join(PROJECT_ROOT, name)))) {
    cpSync(join(PROJECT_ROOT, file), join(repository, file));
  }
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  const git = (...args: string[]) =>
    runOrThrow('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd: repository });
  await git('init');
  await git('add', '--all');
  await git('commit', '--message', 'The working tree');
  return installNpm(join(work, 'git'), `git+${pathToFileURL(repository)}`, MANIFEST.devDependencies['aws-cdk-lib']);
}

async function installNpm(cwd: string, source: string, cdkVersion: string): Promise<string> {
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{}');
  writeFileSync(join(cwd, 'cdk.json'), JSON.stringify({ app: 'node app.js' }));
  cpSync(join(__dirname, 'fixtures/app.ts'), join(cwd, 'app.ts'));
  writeFileSync(join(cwd, 'first.ts'), manualCode('ts')[0]);
  const env = { npm_config_prefer_offline: 'true', npm_config_audit: 'false' };
  await runOrThrow('npm', ['install', source, `aws-cdk-lib@${cdkVersion}`], { cwd, env });
  const options = ['--strict', '--skipLibCheck', '--module', 'node16', '--target', 'es2022'];
  await runOrThrow(join(PROJECT_ROOT, 'node_modules/.bin/tsc'), [...options, 'app.ts', 'first.ts'], { cwd });
  return cwd;
}

/** The example's virtual environment, activated, with the CDK CLI at hand. */
export function pythonEnv(folder: string): Record<string, string> {
  const programs = [join(folder, '.venv/bin'), join(PROJECT_ROOT, 'node_modules/.bin')];
  return { PATH: [...programs, process.env.PATH].join(delimiter) };
}

export async function installWheel(work: string): Promise<string> {
  const cwd = copyExample(work, 'python');
  await runOrThrow('python3', ['-m', 'venv', '.venv'], { cwd });
  // Compiling the CDK's 300 modules would take longer than the test's use of a few.
  const args = ['install', '--no-compile', artifact(work, 'python', '.whl'), `aws-cdk-lib==${CDK_FLOOR}`];
  await runOrThrow('pip', args, { cwd, env: pythonEnv(cwd) });
  return cwd;
}

/** It keeps its place relative to dist/, where the Java example looks for the jar. */
export function copyExample(work: string, name: 'python' | 'java'): string {
  const folder = join(work, 'examples', name);
  const filter = (path: string) => !/\/(\.venv|target|cdk\.out)$/.test(path);
  cpSync(join(PROJECT_ROOT, 'examples', name), folder, { recursive: true, filter });
  return folder;
}
