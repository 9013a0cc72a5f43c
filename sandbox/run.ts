// `npm run sandbox`: the emulator, an example app, and a shell that reaches nothing else.
import { constants } from 'node:os';
import { Emulator } from '../test/support/emulator';
import { serveCommands } from './commands';
import { sandboxEnvironment } from './environment';
import { furnish, makeFolders } from './folders';
import { kubectl } from './kubectl';
import { pretend } from './pretend';
import { Janitor, openShell } from './shell';

const USAGE = `Usage: npm run sandbox

Opens a shell in which cdk and kube-stacks work against a local AWS emulator.
It takes no arguments. To run a script in it: npm run -s sandbox < script.sh`;

function welcome(app: string): string {
  return `
This is the sandbox. cdk and kube-stacks work against a local emulator here, and not against AWS.

  The app         ${app}/app.ts
  First steps     cdk bootstrap, then kube-stacks deploy. docs/tutorial.md goes on from there
  Check an edit   tsc. A deploy checks no types, so it ignores a misspelt option
  Play AWS        pretend --help
  Nodes and pods  kubectl --help. It is a stand-in: no Kubernetes runs here
  Leave           exit, or Ctrl-D. That deletes the app and all that you deployed
`;
}

/** Resolves to an exit code when a signal arrives, or when the process that started this one has gone. */
function untilAbandoned(): Promise<number> {
  return new Promise((resolve) => {
    for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const) {
      process.on(signal, () => resolve(128 + constants.signals[signal]));
    }
    const parent = process.ppid;
    setInterval(() => process.ppid !== parent && resolve(1), 500).unref();
  });
}

function replaceEnvironment(variables: Record<string, string>): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
}

async function main(args: string[]): Promise<number> {
  if (args.length > 0) {
    const asked = args.includes('--help') || args.includes('-h');
    (asked ? console.log : console.error)(USAGE);
    return asked ? 0 : 2;
  }
  console.error('Starting the emulator. The first run installs it into .tools/, which can take a few minutes.');
  // pip needs the user's proxies and settings. Nothing after it gets them.
  await Emulator.install();

  const abandoned = untilAbandoned();
  const folders = makeFolders();
  const janitor = new Janitor(folders.root);
  let aws: Emulator | undefined;
  try {
    replaceEnvironment(sandboxEnvironment(process.env, folders));
    aws = await Emulator.start();
    Object.assign(process.env, aws.env);
    const commands = { kubectl: kubectl(aws), pretend: pretend(aws) };
    furnish(folders, Object.keys(commands));
    await serveCommands(folders.socket, commands);
    console.error(welcome(folders.app));
    return await Promise.race([openShell(folders.app, janitor), abandoned]);
  } finally {
    await aws?.stop();
    await janitor.cleanUp();
  }
}

main(process.argv.slice(2)).then(process.exit, (error: Error) => {
  console.error(error.message);
  process.exit(1);
});
