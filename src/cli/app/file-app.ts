/** The CDK app behind `-f`. It takes a request as JSON on stdin, and leaves its answer in a file beside the assembly. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { App } from 'aws-cdk-lib/core';
import { KubernetesVersion } from '../../versions/kubernetes-version';
import { buildCluster, type ClusterFactory } from '../../config/build';
import { ClusterFileError, type Finding } from '../../config/findings';
import { installedHelm } from '../../config/installed-helm';
import { LOCK_FILE_NAME } from '../../contract/lock-file';
import { EksCluster } from '../../eks-cluster/eks-cluster';

export interface FileAppRequest {
  readonly path: string;
  readonly version?: string;
  readonly waive?: string[];
  readonly context: Record<string, unknown>;
  readonly outdir: string;
  readonly answerFile: string;
}

export interface FileAppAnswer {
  readonly findings: Finding[];
  readonly stacks: string[];
}

interface ValidationReport {
  readonly pluginReports: {
    readonly violations: { severity?: string; description: string; violatingConstructs: { constructPath: string }[] }[];
  }[];
}

const CONTEXT = {
  // The CDK CLI turns this on, so moving the file into an app later changes no template.
  'aws:cdk:enable-path-metadata': true,
  // The template check keeps its errors, and leaves them in its report for this app to pass on.
  '@aws-cdk/core:validateAgainstDefaultRules': true,
  '@aws-cdk/core:failSynthOnValidationErrors': false,
};

function shortPath(constructPath: string): string {
  return constructPath.replace(/^\/?Cluster\/|\/Default\b/g, '');
}

function templateErrors(outdir: string): string[] {
  const file = join(outdir, 'validation-report.json');
  if (!existsSync(file)) return [];
  const { pluginReports }: ValidationReport = JSON.parse(readFileSync(file, 'utf8'));
  return pluginReports
    .flatMap(({ violations }) => violations)
    .filter(({ severity }) => severity === 'error' || severity === 'fatal')
    .flatMap(({ description, violatingConstructs }) =>
      violatingConstructs.map(({ constructPath }) => `${shortPath(constructPath)}: ${description}`),
    );
}

function synthesize({ path, version, waive, context, outdir }: FileAppRequest): FileAppAnswer {
  const findings: Finding[] = [];
  const aboutFile = (severity: Finding['severity'], message: string): Finding => ({
    severity,
    line: 1,
    field: '',
    message,
  });
  try {
    const app = new App({ outdir, autoSynth: false, context: { ...CONTEXT, ...context } });
    const options = {
      version: version === undefined ? undefined : KubernetesVersion.of(version),
      waive,
      lockFile: join(dirname(path), LOCK_FILE_NAME),
    };
    const create: ClusterFactory<EksCluster> = (props) => new EksCluster(app, 'Cluster', props);
    findings.push(...buildCluster(app, path, options, create, () => installedHelm(dirname(path))).findings);
    const { stacks } = app.synth();
    for (const { level, id, entry } of stacks.flatMap((stack) => stack.messages)) {
      if (level !== 'info') {
        findings.push(
          aboutFile(
            level === 'error' ? 'error' : 'warning',
            `${shortPath(id)}: ${String(entry.data).replace(/ \[ack: \S+\]$/, '')}`,
          ),
        );
      }
    }
    findings.push(...templateErrors(outdir).map((message) => aboutFile('error', message)));
    return { findings, stacks: stacks.map((stack) => stack.stackName) };
  } catch (error) {
    const failures =
      error instanceof ClusterFileError ? error.findings : [aboutFile('error', (error as Error).message)];
    return { findings: [...findings, ...failures], stacks: [] };
  }
}

const request: FileAppRequest = JSON.parse(readFileSync(0, 'utf8'));
writeFileSync(request.answerFile, JSON.stringify(synthesize(request)));
