import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { until } from '../../support/run';
import { PROJECT_ROOT } from '../../support/tools';

/** Node has no pseudo-terminals. This hangs up when its stdin closes, and so also when the test is killed. */
const RELAY = `
import os, pty, select, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
while True:
    for source in select.select([0, terminal], [], [])[0]:
        try:
            data = os.read(source, 65536)
        except OSError:
            data = b""
        if not data:
            sys.exit()
        os.write(terminal if source == 0 else 1, data)
`;

/** Outlives the command, as the user's own shell does. */
const OUTER_SHELL = 'stty cols 500 rows 50; "$@"; echo "[ended with $?]"; exec sleep 600';
const PROMPT = /\(sandbox\) app \$ $/;
const QUESTION = /\[y\/N\] $/;

/** A terminal in which someone has started the sandbox. */
export class Terminal {
  private unread = '';
  private readonly relay;
  private readonly closed;

  constructor(command: string[], env: NodeJS.ProcessEnv = {}) {
    this.relay = spawn('python3', ['-c', RELAY, 'sh', '-c', OUTER_SHELL, 'sh', ...command], {
      cwd: PROJECT_ROOT,
      // Progress then comes as plain lines, and is not redrawn.
      env: { ...process.env, TERM: 'dumb', ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.closed = once(this.relay, 'close');
    this.relay.stdout.setEncoding('utf8').on('data', (text) => (this.unread += text));
  }

  type(keys: string): void {
    this.relay.stdin.write(keys);
  }

  /** Waits for the pattern, and returns all that has appeared since the last read. */
  async read(pattern = PROMPT): Promise<string> {
    const screen = () => stripVTControlCharacters(this.unread).replaceAll('\r', '');
    await until(`${pattern}`, () => pattern.test(screen()) || /\[ended with \d+\]/.test(screen())).catch(() => {});
    const text = screen();
    if (!pattern.test(text)) throw new Error(`The terminal does not show ${pattern}, but:\n${text}`);
    this.unread = '';
    return text;
  }

  /** Types a line, agrees to any question, and waits for the next prompt. */
  async run(line: string): Promise<{ output: string; exitCode: number }> {
    const output = await this.enter(line);
    return { output, exitCode: Number(await this.enter('echo $?')) };
  }

  async hangUp(): Promise<void> {
    this.relay.stdin.end();
    await this.closed;
  }

  private async enter(line: string): Promise<string> {
    let text = '';
    for (let keys = line; !PROMPT.test(text); keys = 'y') {
      this.type(`${keys}\n`);
      text += await this.read(new RegExp(`${PROMPT.source}|${QUESTION.source}`));
    }
    // The first line is the echo.
    return text.replace(/^.*\n/, '').replace(PROMPT, '').trimEnd();
  }
}
