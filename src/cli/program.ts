import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { registerDeployCommands } from './commands/deploy/commands';
import { registerSelfManagedCommands } from './commands/etcd/commands';
import { registerFleetCommands } from './commands/fleet/commands';
import { registerKubernetesCommands } from './commands/kubeconfig/commands';
import { registerNodeGroupCommands } from './commands/node-groups/commands';
import { registerServiceAccountCommands } from './commands/service-accounts/commands';
import { registerStatusCommands } from './commands/status/commands';
import { registerTeardownCommands } from './commands/teardown/commands';
import { registerUpgradeCommands } from './commands/upgrade/commands';
import { registerConfigCommands } from './config/commands';
import { commaList, type CommandSpec, Registry } from './framework/command';
import { CliError, EXIT_CODE_MEANINGS, ExitCode, toCliError } from './framework/errors';
import type { Io } from './framework/io';
import { type GlobalOptions, type Runtime, Session } from './framework/session';
import { registerLockCommands } from './lock/commands';
import { registerStackSetCommands } from './stack-set/commands';
import { registerTerraformCommands } from './terraform/commands';

export function createRegistry(): Registry {
  const registry = new Registry();
  registerConfigCommands(registry);
  registerFleetCommands(registry);
  registerServiceAccountCommands(registry);
  registerDeployCommands(registry);
  registerNodeGroupCommands(registry);
  registerTeardownCommands(registry);
  registerKubernetesCommands(registry);
  registerStatusCommands(registry);
  registerUpgradeCommands(registry);
  registerLockCommands(registry);
  registerTerraformCommands(registry);
  registerSelfManagedCommands(registry);
  registerStackSetCommands(registry);
  return registry;
}

export function globalOptions(): Option[] {
  return [
    new Option('-a, --app <command>', 'the CDK app, or the folder of a cloud assembly; by default from cdk.json'),
    new Option('-f, --config-file <file>', 'an eksctl cluster file, in place of an app'),
    new Option('--kubernetes-version <version>', 'with -f: the version, for a file that names none'),
    new Option('--waive <fields>', 'with -f: unsupported fields to ignore').argParser(commaList),
    new Option('-c, --context <key=value>', 'context for the app; repeat it for more').argParser(contextPair),
    new Option('--cluster <name>', 'the name or construct path of the cluster, when the app has several'),
    new Option('--profile <name>', 'the AWS profile'),
    new Option('--region <region>', 'the AWS region, for stacks that name none'),
    new Option('-o, --output <format>', 'the format of the data on stdout')
      .choices(['table', 'json', 'yaml', 'markdown'])
      .default('table'),
    new Option('--verbose', 'show the programs that run, and stack traces'),
  ];
}

function contextPair(pair: string, earlier: string[] = []): string[] {
  if (!/^[^=]+=/.test(pair)) throw new InvalidArgumentError('Write it as key=value.');
  return [...earlier, pair];
}

export function optionsOf(spec: CommandSpec<never>): Option[] {
  const options = [...(spec.options ?? [])];
  if (spec.usesKubectl) {
    options.push(new Option('--kubeconfig <file>', "reach the cluster through this file's current context"));
  }
  if (spec.changes) {
    options.push(
      new Option('-y, --yes', 'go ahead without asking'),
      new Option('--dry-run', 'preview, and change nothing'),
    );
  }
  return options;
}

/** Runs one command line. It never throws and never ends the process. */
export async function run(argv: string[], runtime: Runtime, registry = createRegistry()): Promise<ExitCode> {
  let exitCode: ExitCode = ExitCode.OK;
  const parsed = await parse(argv, runtime.io, registry, async (spec, command) => {
    const options = givenOptions(command);
    const deploysTemplates = spec.deploysTemplates ?? spec.changes;
    const session = new Session({ context: [], ...options, deploysTemplates } as unknown as GlobalOptions, runtime);
    exitCode = await execute(session, runtime.interrupt, () =>
      spec.run(session, options as never, ...command.processedArgs),
    );
  });
  return parsed || exitCode;
}

/** Answers help, the version and bad usage, and otherwise calls `action` with the chosen command. */
export async function parse(argv: string[], io: Io, registry: Registry, action: Action): Promise<ExitCode> {
  try {
    await buildProgram(registry, io, action).parseAsync(argv, { from: 'user' });
    return ExitCode.OK;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? ExitCode.OK : ExitCode.USAGE;
  }
}

/** A parent such as `upgrade` takes the flags that it shares with its subcommand, so the two sets are merged. */
function givenOptions(command: Command): Record<string, unknown> {
  const options = command.parent ? givenOptions(command.parent) : {};
  const given = (key: string): boolean => command.parent?.getOptionValueSource(key) === 'cli';
  return { ...options, ...Object.fromEntries(Object.entries(command.opts()).filter(([key]) => !given(key))) };
}

async function execute(
  session: Session,
  interrupt: AbortSignal | undefined,
  work: () => Promise<ExitCode | void>,
): Promise<ExitCode> {
  const interrupted = new Promise<never>((_, reject) => {
    interrupt?.addEventListener('abort', () => reject(interruption(session.runningInAws)), { once: true });
  });
  try {
    return (await Promise.race([work(), interrupted])) ?? ExitCode.OK;
  } catch (error) {
    const { message, exitCode } = toCliError(error);
    session.progress(exitCode === ExitCode.INTERRUPTED ? message : `error: ${message}`);
    if (session.options.verbose) session.progress(String((error as Error).stack));
    return exitCode;
  } finally {
    session.close();
  }
}

function interruption(running: string[]): CliError {
  const lines =
    running.length === 0
      ? ['Interrupted. Nothing that this command started is still running in AWS.']
      : [
          'Interrupted. Still running in AWS:',
          ...running.map((line) => `  ${line}`),
          'When it has ended, run the command again to finish.',
        ];
  return new CliError(`\n${lines.join('\n')}`, ExitCode.INTERRUPTED);
}

type Action = (spec: CommandSpec<never>, command: Command) => Promise<void>;

function buildProgram(registry: Registry, io: Io, action: Action): Command {
  const exitCodes = Object.entries(EXIT_CODE_MEANINGS).map(([code, meaning]) => `  ${code.padEnd(4)} ${meaning}`);
  const program = new Command('kube-stacks')
    .description('Deploy and operate Kubernetes clusters that are built from CDK stacks')
    .version(version)
    .exitOverride()
    .configureOutput({
      writeOut: io.out,
      writeErr: io.err,
      outputError: (text, write) => write(text + remedyFor(text)),
    })
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', examplesText(['kube-stacks deploy --targets control-plane', 'kube-stacks get nodegroups']))
    .addHelpText('after', `\nExit codes:\n${exitCodes.join('\n')}`);
  globalOptions().forEach((option) => program.addOption(option));

  const commandNamed = (parent: Command, word: string): Command =>
    parent.commands.find((command) => command.name() === word) ?? parent.command(word);

  for (const spec of registry.commands) {
    const tokens = spec.usage.split(' ');
    const words = tokens.filter((token) => /^\w/.test(token));
    const command = words.reduce(commandNamed, program);
    tokens.slice(words.length).forEach((argument) => command.argument(argument));
    optionsOf(spec).forEach((option) => command.addOption(option));
    command
      .aliases(spec.aliases ?? [])
      .summary(spec.summary)
      .description([`${spec.summary}.`, spec.details].filter(Boolean).join('\n\n'))
      .addHelpText('after', examplesText(spec.examples))
      .action(() => action(spec, command));
  }
  for (const [word, summary] of registry.groups) {
    const members = registry.commands.filter(({ usage }) => usage.startsWith(`${word} `));
    commandNamed(program, word)
      .description(summary)
      .addHelpText('after', examplesText(members.map(({ examples }) => examples[0])));
  }
  return program;
}

/** Commander names no remedy for a stray word, as in `deploy web`, which is how `cdk` takes a stack. */
function remedyFor(error: string): string {
  const targeted = /^error: too many arguments for '(deploy|diff)'/.exec(error)?.[1];
  if (targeted) return `To name parts, use --targets, as in 'kube-stacks ${targeted} --targets web,batch'.\n`;
  return /^error: (too many arguments|unknown command)/.test(error)
    ? 'Use --help to see what you can give here.\n'
    : '';
}

function examplesText(examples: string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`;
}
