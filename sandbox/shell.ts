import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { join } from 'node:path';
import { isatty } from 'node:tty';

/**
 * In a terminal each job has a process group of its own, which only the shell knows. The janitor's list is emptied
 * afterwards: it dates from the last prompt, and the id of a job that has ended since may be another program's.
 */
const END_JOBS = 'for job in $(jobs -p); do kill -KILL -- -$job; done 2>/dev/null; : >|"$SANDBOX_JOBS"';

/** A process that ends the shell and deletes the folder when this one says so or dies, even of SIGKILL. */
export class Janitor {
  private readonly process: ChildProcess;
  private readonly done: Promise<unknown>;
  /** The file in which an interactive shell lists its jobs. A hang-up can end the shell before it has ended them. */
  readonly jobs: string;

  constructor(folder: string) {
    this.jobs = join(folder, 'jobs');
    const args = [join(__dirname, 'janitor.sh'), folder, this.jobs];
    this.process = spawn('sh', args, { stdio: ['pipe', 'ignore', 'ignore'], detached: true, cwd: '/' });
    this.done = once(this.process, 'exit');
  }

  watch(shell: number): void {
    this.process.stdin?.write(`${shell}\n`);
  }

  async cleanUp(): Promise<void> {
    this.process.stdin?.end();
    await this.done;
  }
}

/** Runs bash with none of the user's or the system's rc files, which could set AWS variables. Resolves to its exit code. */
export async function openShell(cwd: string, janitor: Janitor): Promise<number> {
  const interactive = isatty(0);
  const prompt = {
    PS1: '(sandbox) \\W $ ',
    // With no rc file, this is the only way to run a command first.
    PROMPT_COMMAND: `trap '${END_JOBS}' EXIT; jobs -p >|"$SANDBOX_JOBS"`,
    SANDBOX_JOBS: janitor.jobs,
    BASH_SILENCE_DEPRECATION_WARNING: '1',
  };
  const shell = spawn('bash', ['--noprofile', '--norc', interactive ? '-i' : '-s'], {
    cwd,
    env: { ...process.env, ...(interactive && prompt) },
    stdio: 'inherit',
    // A script gets a process group for the janitor to end. An interactive shell makes its own, and needs the terminal.
    detached: !interactive,
  });
  if (shell.pid) janitor.watch(shell.pid);
  const [code, signal] = await once(shell, 'exit').catch((error: Error) => {
    throw new Error(`The sandbox cannot start bash (${error.message}). Install it and put it on the PATH.`);
  });
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}
