import { existsSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { formatFinding } from '../../config/findings';
import { CliError, setupError, usageError } from '../framework/errors';
import { readJson } from '../framework/files';
import { runProgram } from '../framework/programs';
import type { Session } from '../framework/session';
import { checkVersionFlag } from './check-flags';
import type { FileAppAnswer, FileAppRequest } from './file-app';
import { validatorEnvironment } from './validator';

/** The bundle's neighbour, or from the source tree the built one. */
const FILE_APP = [join(__dirname, 'file-app.js'), join(__dirname, '../../../assets/cli/file-app.js')];

export interface FileSynthesis extends FileAppAnswer {
  readonly outdir: string;
  /** The file's path as messages show it. */
  readonly shownPath: string;
}

/** Runs the app with Node itself: a file needs no lookups, so neither `cdk` nor credentials. */
export async function synthesizeFile(
  session: Session,
  path: string,
  context: FileAppRequest['context'],
  env: Record<string, string> = {},
): Promise<FileSynthesis> {
  if (!existsSync(path)) throw usageError(`${path} does not exist; 'kube-stacks init' writes a starter file`);
  if (statSync(path).isDirectory()) throw usageError(`${path} is a folder; -f takes the cluster file itself`);
  const { kubernetesVersion: version, waive } = session.options;
  if (version !== undefined) checkVersionFlag(version);
  const folder = session.temporaryDirectory();
  const [outdir, answerFile] = [join(folder, 'assembly'), join(folder, 'answer.json')];
  const request: FileAppRequest = { path, version, waive, context, outdir, answerFile };
  const app = FILE_APP.find((candidate) => existsSync(candidate)) ?? FILE_APP[0];
  const { stderr } = await runProgram(session, process.execPath, [app], { input: JSON.stringify(request), env });
  if (/Cannot find module '(aws-cdk-lib|constructs)/.test(stderr)) {
    throw setupError("-f needs aws-cdk-lib beside cdk-kube-stacks; run 'npm install aws-cdk-lib constructs'");
  }
  if (!existsSync(answerFile)) throw new CliError(`${path} could not be synthesized:\n${stderr}`);
  const near = relative(session.cwd, path);
  return { ...readJson<FileAppAnswer>(answerFile), outdir, shownPath: near.startsWith('..') ? path : near };
}

const alreadySaid = new WeakMap<Session, Set<string>>();

export async function assemblyForFile(
  session: Session,
  path: string,
  context: Record<string, string>,
): Promise<string> {
  session.progress('Synthesizing...');
  // The CDK's own template check takes seconds, so it is left to `validate`.
  const { findings, outdir, shownPath } = await synthesizeFile(session, path, context, validatorEnvironment(false));
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) {
    throw usageError(
      [`${shownPath} cannot be used:`, ...errors.map((error) => formatFinding(shownPath, error))].join('\n'),
    );
  }
  // A command that edits the file synthesizes it twice.
  const said = alreadySaid.get(session) ?? new Set<string>();
  alreadySaid.set(session, said);
  for (const finding of findings.filter(({ severity }) => severity === 'warning')) {
    if (!said.has(finding.field + finding.message)) session.progress(formatFinding(shownPath, finding));
    said.add(finding.field + finding.message);
  }
  return outdir;
}
