import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Board } from './board';
import { refusal } from './errors';
import type { Io } from './io';
import { codeBlock } from './markdown';

export interface GlobalOptions {
  readonly app?: string;
  readonly context: string[];
  readonly profile?: string;
  readonly region?: string;
  readonly cluster?: string;
  readonly configFile?: string;
  readonly kubernetesVersion?: string;
  readonly waive?: string[];
  readonly output: 'table' | 'json' | 'yaml' | 'markdown';
  readonly verbose?: boolean;
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly kubeconfig?: string;
  readonly allClusters?: boolean;
  /** The name of the role to assume in any account but the caller's. */
  readonly assumeRole?: string;
  /** From the command, and not from a flag: see `CommandSpec`. */
  readonly deploysTemplates?: boolean;
}

export interface Environment {
  readonly account?: string;
  readonly region?: string;
}

/** What every SDK client has in common. */
export interface AwsClient {
  readonly middlewareStack: unknown;
  destroy(): void;
}

/** What the command needs from the process around it. */
export interface Runtime {
  readonly io: Io;
  readonly cwd: string;
  /** Sees each SDK client before its first call. */
  readonly onClient?: (client: AwsClient) => void;
  /** Fires on Ctrl-C. */
  readonly interrupt?: AbortSignal;
}

/** One run of one command, or one cluster's share of it. */
export class Session {
  readonly io: Io;
  readonly cwd: string;
  readonly board: Board;
  /** The session of the whole command. */
  readonly root: Session;
  /** The variables that give programs an assumed role, in place of the user's own credentials. */
  roleEnvironment?: Record<string, string | undefined>;
  private readonly cleanups = new Set<() => void>();
  private readonly operations = new Set<{ description: string }>();

  constructor(
    readonly options: GlobalOptions,
    private readonly runtime: Runtime,
    parent?: Session,
  ) {
    this.root = parent?.root ?? this;
    this.io = runtime.io;
    this.cwd = runtime.cwd;
    // Programs write to the terminal too with --verbose, so no line can be drawn again.
    this.board = new Board(options.verbose ? { ...this.io, terminal: undefined } : this.io);
    this.onClose(() => this.board.close());
  }

  /** Runs `work` in a session of its own, whose lines start with `label`, so that several can run side by side. */
  async branch<T>(label: string, options: Partial<GlobalOptions>, work: (session: Session) => Promise<T>): Promise<T> {
    let unfinished = '';
    const err = (text: string): void => {
      const lines = (unfinished + text).split('\n');
      unfinished = lines.pop()!;
      for (const line of lines) this.progress(`[${label}] ${line}`);
    };
    const io = { ...this.io, err, terminal: undefined };
    const branch = new Session({ ...this.options, ...options }, { ...this.runtime, io }, this);
    const forget = this.onClose(() => branch.close());
    try {
      return await work(branch);
    } finally {
      forget();
      branch.close();
      if (unfinished) err('\n');
    }
  }

  /** A line on stderr. */
  progress(line: string): void {
    this.board.say(line);
  }

  warn(line: string): void {
    this.progress(`warning: ${line}`);
  }

  /** The command's result on stdout: `data` for --output json or yaml, otherwise the text for people. */
  async print(
    data: unknown,
    forPeople: () => string,
    asMarkdown = (): string => codeBlock(forPeople()),
  ): Promise<void> {
    const { output } = this.options;
    if (output === 'yaml') {
      const { stringify } = await import('./yaml.js');
      // Quoting by the rules of YAML 1.1 keeps a value such as `no` a string for every reader.
      this.io.out(stringify(data, { aliasDuplicateObjects: false, version: '1.1' }));
      return;
    }
    const formats = { json: () => JSON.stringify(data, undefined, 2), table: forPeople, markdown: asMarkdown };
    const text = formats[output]();
    if (text !== '') this.io.out(`${text}\n`);
  }

  /** Call it after the preview. False means a dry run, so stop. It throws unless the user agrees or passed --yes. */
  async confirm(question: string): Promise<boolean> {
    if (this.stopsForDryRun()) return false;
    if (this.options.yes) return true;
    const answer = await this.io.ask(`${question} [y/N] `);
    if (answer === undefined) {
      throw refusal('this needs your confirmation, and there is no terminal to ask on; pass --yes to go ahead');
    }
    if (!/^y(es)?$/i.test(answer.trim())) throw refusal('cancelled');
    return true;
  }

  /** For a change that needs no confirmation. */
  stopsForDryRun(): boolean {
    if (this.options.dryRun) this.progress('Dry run: nothing was changed.');
    return this.options.dryRun ?? false;
  }

  /** Shows a new SDK client to the runtime, and closes it with the session. */
  adopt(client: AwsClient): void {
    this.onClose(() => client.destroy());
    this.runtime.onClient?.(client);
  }

  /** Runs `work`. If the user interrupts it, they are told that `description` is still running in AWS. */
  async inAws<T>(description: string, work: () => Promise<T>): Promise<T> {
    const operation = { description };
    this.root.operations.add(operation);
    try {
      return await work();
    } finally {
      this.root.operations.delete(operation);
    }
  }

  get runningInAws(): string[] {
    return [...this.operations].map(({ description }) => description);
  }

  /** A private folder that is removed when the command ends. */
  temporaryDirectory(): string {
    const directory = mkdtempSync(join(tmpdir(), 'kube-stacks-'));
    this.onClose(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
    return directory;
  }

  /** Runs `cleanup` when the command ends, however it ends. Returns a function that cancels this. */
  onClose(cleanup: () => void): () => void {
    this.cleanups.add(cleanup);
    return () => void this.cleanups.delete(cleanup);
  }

  close(): void {
    for (const cleanup of [...this.cleanups].reverse()) cleanup();
    this.cleanups.clear();
  }
}
