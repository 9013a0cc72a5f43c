import { InvalidArgumentError, type Option } from 'commander';
import type { ExitCode } from './errors';
import type { Session } from './session';

export interface CommandSpec<Options> {
  /** The command's words, then its arguments: `get nodegroups [name]`. */
  readonly usage: string;
  readonly aliases?: string[];
  /** One line, for lists of commands. */
  readonly summary: string;
  /** What `--help` and the reference add to the summary. */
  readonly details?: string;
  /** Whole command lines, starting with `kube-stacks`. */
  readonly examples: [string, ...string[]];
  readonly options?: Option[];
  /** The command changes something, so it takes --yes and --dry-run. */
  readonly changes?: boolean;
  /** The command deploys or previews the app's templates, so the CDK validates them. By default as `changes`. */
  readonly deploysTemplates?: boolean;
  /** The command calls kubectl, so it takes --kubeconfig. */
  readonly usesKubectl?: boolean;
  /** Loads its code with `await import()`, which keeps the SDK out of `--help`. */
  run(session: Session, options: Options, ...args: string[]): Promise<ExitCode | void>;
}

export class Registry {
  readonly commands: CommandSpec<never>[] = [];
  readonly groups = new Map<string, string>();

  command<Options>(spec: CommandSpec<Options>): void {
    this.commands.push(spec);
  }

  /** Describes a first word that is no command by itself, such as `get`. */
  group(word: string, summary: string): void {
    this.groups.set(word, summary);
  }
}

/** An option parser for `Option.argParser`. */
export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (!/^\d{1,9}$/.test(value) || Number(value) < least) {
      throw new InvalidArgumentError(`Give a whole number of at least ${least}.`);
    }
    return Number(value);
  };
}

/** An option parser for lists, separated by commas or given by repeating the option. */
export function commaList(value: string, earlier: string[] = []): string[] {
  const items = value.split(',').map((item) => item.trim());
  if (items.includes('')) throw new InvalidArgumentError('Give names separated by commas, none of them empty.');
  return [...earlier, ...items];
}
