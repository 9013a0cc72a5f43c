import { InvalidArgumentError, Option } from 'commander';
import { commaList, wholeNumber } from '../../framework/command';
import { usageError } from '../../framework/errors';

export interface FleetOptions {
  readonly allClusters?: boolean;
  readonly clusterConcurrency?: number;
  /** The patterns of each wave. */
  readonly wave?: string[][];
  /** In seconds. */
  readonly soak?: number;
}

/** How many clusters are read side by side, and how many of one wave are changed side by side. */
export const CLUSTERS_AT_ONCE = { read: 10, change: 4 };

export function assumeRoleOption(): Option {
  return new Option('--assume-role <name>', "the role to assume in any account that is not the caller's").argParser(
    roleName,
  );
}

export function clusterConcurrencyOption(what = `to read at once; ${CLUSTERS_AT_ONCE.read} by default`): Option {
  return new Option('--cluster-concurrency <count>', `how many clusters ${what}`).argParser(wholeNumber(1));
}

const allClusters = (): Option => new Option('--all-clusters', 'every cluster of the app, in all accounts and regions');

/** For a command that only reads. */
export function fleetOptions(): Option[] {
  return [allClusters(), assumeRoleOption(), clusterConcurrencyOption()];
}

/** For a command that changes clusters. */
export function waveOptions(): Option[] {
  return [
    allClusters(),
    assumeRoleOption(),
    new Option(
      '--wave <patterns>',
      'the clusters to change together, by name, path or stage; separate patterns with commas, use * as a wildcard, and repeat the option for the next wave',
    ).argParser((value, earlier: string[][] = []) => [...earlier, commaList(value)]),
    new Option('--soak <duration>', 'how long a wave has to stay healthy before the next, such as 30m').argParser(
      seconds,
    ),
    clusterConcurrencyOption(`of a wave to change at once; ${CLUSTERS_AT_ONCE.change} by default`),
  ];
}

/** Whether the command is for the whole fleet. It refuses a fleet's flags for one cluster. */
export function isFleet({ allClusters: all = false, wave, soak, clusterConcurrency }: FleetOptions): boolean {
  const flags = { '--wave': wave, '--soak': soak, '--cluster-concurrency': clusterConcurrency };
  const [stray] = Object.entries(flags).find(([, value]) => value !== undefined) ?? [];
  if (stray && !all) throw usageError(`${stray} goes with --all-clusters`);
  return all;
}

function roleName(value: string): string {
  if (!/^([\w+=,.@-]+\/)*[\w+=,.@-]{1,64}$/.test(value)) {
    throw new InvalidArgumentError("Give a role's name, such as Operator or team/Operator, and not its ARN.");
  }
  return value;
}

function seconds(value: string): number {
  const match = /^(?=\d)(?:(\d{1,3})h)?(?:(\d{1,5})m)?(?:(\d{1,6})s)?$/.exec(value);
  if (!match) throw new InvalidArgumentError('Give a duration with its unit, such as 90s, 30m or 1h30m.');
  return match.slice(1).reduce((sum, count) => sum * 60 + Number(count ?? 0), 0);
}
