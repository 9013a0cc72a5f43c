import { once } from 'node:events';
import { createServer } from 'node:net';

export interface Request {
  readonly args: string[];
  readonly input: string;
  readonly cwd: string;
}

/** Resolves to what the program prints. What it throws is the program's error. */
export type SandboxCommand = (request: Request) => Promise<string>;

/** Answers client.cjs, one run at a time, so that no run sees another half done. */
export async function serveCommands(path: string, commands: Record<string, SandboxCommand>): Promise<void> {
  const asLines = (text: string): string => (text === '' ? '' : `${text.trimEnd()}\n`);
  const answer = async (text: string): Promise<object> => {
    try {
      const { program, ...request } = JSON.parse(text);
      return { stdout: asLines(await commands[program](request)), stderr: '', exitCode: 0 };
    } catch (error) {
      return { stdout: '', stderr: asLines((error as Error).message), exitCode: 1 };
    }
  };
  let queue = Promise.resolve();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let text = '';
    socket
      .setEncoding('utf8')
      .on('data', (chunk) => (text += chunk))
      .on('end', () => (queue = queue.then(async () => void socket.end(JSON.stringify(await answer(text))))))
      // Ctrl-C has ended the client.
      .on('error', () => undefined);
  });
  await once(server.listen(path), 'listening');
}
