import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { KubeClient } from '../workloads/kube-client';
import type { Deadline } from '../workloads/waiting';

/** Helm's `--timeout` holds for each hook and each wait alone, so it is also stopped, this long after the deadline. */
const STOP_AFTER_MS = 15_000;
/** On SIGTERM it records the release as failed. SIGKILL leaves it pending. */
const KILL_AFTER_MS = 10_000;

/** Its message may quote values. */
export class HelmError extends Error {}

/** Runs the Helm of the function's layer on one namespace. Whatever it writes goes into a folder of its own. */
export class Helm {
  /** The folder holds values and logins, so it is gone before the next request. */
  public static async with<T>(client: KubeClient, namespace: string, work: (helm: Helm) => Promise<T>): Promise<T> {
    const helm = new Helm(findHelm(), await mkdtemp(join(tmpdir(), 'helm-')), client, namespace);
    try {
      return await work(helm);
    } finally {
      await rm(helm.folder, { recursive: true, force: true });
    }
  }

  private version?: string;

  private constructor(
    private readonly program: string,
    public readonly folder: string,
    private readonly client: KubeClient,
    private readonly namespace: string,
  ) {}

  /** Resolves to the file's path. */
  public async write(name: string, content: string | Uint8Array): Promise<string> {
    await writeFile(join(this.folder, name), content, { mode: 0o600 });
    return join(this.folder, name);
  }

  /** The flags that let the code win over a field that was edited by hand, as it does in Helm 3 anyway. */
  public async forcing(deadline: Deadline): Promise<string[]> {
    this.version ??= await this.run('version', ['--short'], [], deadline);
    return this.version.startsWith('v3.') ? [] : ['--server-side=true', '--force-conflicts'];
  }

  public async valuesFlag(values: unknown): Promise<string> {
    return `--values=${await this.write('values.yaml', asYaml(values))}`;
  }

  /** Runs a command that changes the release. */
  public async change(command: string, flags: string[], operands: string[], deadline: Deadline): Promise<void> {
    const { endpoint: server, certificateAuthority, token } = this.client;
    const cluster = { server, 'certificate-authority-data': Buffer.from(certificateAuthority).toString('base64') };
    const kubeconfig = JSON.stringify({
      clusters: [{ name: 'eks', cluster }],
      users: [{ name: 'eks', user: { token: await token() } }],
      contexts: [{ name: 'eks', context: { cluster: 'eks', user: 'eks' } }],
      'current-context': 'eks',
    });
    const common = [
      `--kubeconfig=${await this.write('kubeconfig', kubeconfig)}`,
      `--namespace=${this.namespace}`,
      `--timeout=${Math.max(Math.ceil(deadline.remainingMs / 1000), 1)}s`,
    ];
    await this.run(command, [...common, ...flags], operands, deadline);
  }

  /** A user's text goes after a flag's `=` or into `operands`, where it cannot become a flag. */
  public async run(command: string, flags: string[], operands: string[], deadline: Deadline): Promise<string> {
    const child = spawn(this.program, [command, ...flags, '--', ...operands], {
      cwd: this.folder,
      // Without the function's credentials.
      env: { PATH: process.env.PATH, HOME: this.folder, TMPDIR: this.folder },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const timers = [
      setTimeout(() => child.kill('SIGTERM'), deadline.remainingMs + STOP_AFTER_MS),
      setTimeout(() => child.kill('SIGKILL'), deadline.remainingMs + STOP_AFTER_MS + KILL_AFTER_MS),
    ];
    try {
      const [output, errors, [status, signal]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, 'close'),
      ]);
      if (status === 0) return output;
      if (child.killed) throw new HelmError(`helm ${command} timed out after ${deadline.seconds} seconds`);
      // The warnings before it are left out, as they quote values.
      const reason = /^Error: ([^]*)/m.exec(errors)?.[1].trim();
      throw new HelmError(reason ?? `helm ${command} ended with ${signal ?? `exit code ${status}`}`);
    } finally {
      timers.forEach(clearTimeout);
    }
  }
}

/** Lambda unpacks layers into /opt, and has /opt/bin on the PATH. The CDK's layers hold helm/helm, and others bin/helm. */
function findHelm(): string {
  const folders = [...(process.env.PATH?.split(delimiter) ?? []), '/opt/bin'];
  const found = folders.flatMap((folder) => [join(folder, '../helm/helm'), join(folder, 'helm')]).find(existsSync);
  if (found) return found;
  throw new Error(
    'the function has no layer with helm/helm or bin/helm; pass one to cluster.useHelmLayer() and deploy WorkloadSupport, and keep it until the last chart is uninstalled',
  );
}

/** JSON is YAML, but for some characters that YAML refuses or takes for the end of a line. */
function asYaml(values: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(values).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escape);
}
