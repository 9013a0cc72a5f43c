import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { assemblyForFile } from './run-file-app';
import { usageError } from '../framework/errors';
import { readJson } from '../framework/files';
import { runCdk } from '../framework/programs';
import type { Session } from '../framework/session';
import { Assembly } from './assembly';
import { validatorEnvironment } from './validator';

const assemblies = new WeakMap<Session, Promise<Assembly>>();

/** The app's cloud assembly, synthesized once. */
export function openAssembly(session: Session): Promise<Assembly> {
  return assemblies.get(session) ?? synthesize(session);
}

/** Synthesizes afresh, as after editing a file. `openAssembly` gives this result from then on. */
export function synthesize(
  session: Session,
  extraContext: Record<string, string> = {},
  validate = session.options.deploysTemplates ?? false,
): Promise<Assembly> {
  const assembly = runApp(session, extraContext, validate);
  assemblies.set(session, assembly);
  return assembly;
}

export function hasApp(session: Session): boolean {
  return Boolean(session.options.configFile ?? configuredApp(session));
}

/** Has the user's `cdk` synthesize the app, unless the app already is an assembly. */
async function runApp(session: Session, extraContext: Record<string, string>, validate: boolean): Promise<Assembly> {
  const given = session.options.context.map((pair) => pair.split(/=(.*)/s, 2));
  const context: Record<string, string> = { ...Object.fromEntries(given), ...extraContext };
  const app = await findApp(session, context);
  const directory = resolve(session.cwd, app);
  if (existsSync(join(directory, 'manifest.json'))) return new Assembly(directory);

  // A folder of its own, so that no command changes the cdk.out that something else is about to deploy.
  const output = session.temporaryDirectory();
  session.progress('Synthesizing...');
  const args = [
    'synth',
    '--quiet',
    `--app=${app}`,
    `--output=${output}`,
    ...Object.entries(context).map(([key, value]) => `--context=${key}=${value}`),
  ];
  const env = validatorEnvironment(validate);
  const { exitCode, stdout, stderr } = await runCdk(session, args, { stream: session.options.verbose, env });
  if (exitCode !== 0) throw usageError(`the app did not synthesize:\n${withoutStackTraces(stdout + stderr)}`);
  for (const line of stderr.split('\n').filter((text) => /^\[?warning/i.test(text))) session.progress(line);
  return new Assembly(output);
}

function withoutStackTraces(output: string): string {
  const lines = output.split('\n').filter((line) => line.trim() !== '' && !/^\s+at /.test(line));
  return lines.join('\n');
}

async function findApp(session: Session, context: Record<string, string>): Promise<string> {
  const { app, configFile, kubernetesVersion, waive } = session.options;
  if (app && configFile) throw usageError('pass either --app or --config-file, not both');
  if (configFile) return assemblyForFile(session, resolve(session.cwd, configFile), context);
  if (kubernetesVersion || waive) {
    throw usageError(
      '--kubernetes-version and --waive go with -f; with a CDK app, set the version in its code and leave these flags out',
    );
  }
  const found = configuredApp(session);
  if (!found) throw usageError('no app found; run this beside a cdk.json, or pass --app or -f cluster.yaml');
  return found;
}

function configuredApp({ cwd, options }: Session): string | undefined {
  const settings = [join(cwd, 'cdk.json'), join(homedir(), '.cdk.json')].filter((file) => existsSync(file));
  return options.app ?? settings.map((file) => readJson<{ app?: string }>(file).app).find(Boolean);
}
