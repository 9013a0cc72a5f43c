import { InvalidArgumentError, Option } from 'commander';
import { commaList, wholeNumber } from '../framework/command';
import { type GateOptions, ROLL_TIMEOUT_SECONDS } from '../model/intent';
import { SKIPPABLE_CHECKS } from '../model/problem';

export function concurrencyOption(): Option {
  return new Option('--concurrency <count>', 'how many independent stacks to work on at once; 4 by default').argParser(
    wholeNumber(1),
  );
}

export function skipChecksOption(): Option {
  const choices = SKIPPABLE_CHECKS.join(', ');
  const parse = (value: string, earlier: string[]): string[] => {
    const names = commaList(value, earlier);
    if (names.some((name) => !SKIPPABLE_CHECKS.some((check) => check === name))) {
      throw new InvalidArgumentError(`Choose from ${choices}.`);
    }
    return names;
  };
  return new Option('--skip-checks <checks>', `the checks to skip, separated by commas: ${choices}`).argParser(parse);
}

export function rollTimeoutOption(): Option {
  return new Option(
    '--roll-timeout <seconds>',
    `how long to wait for Karpenter to replace each node of a pool; ${ROLL_TIMEOUT_SECONDS} by default, and 0 does not wait`,
  ).argParser(wholeNumber(0));
}

const HEALTH_TIMEOUT_SECONDS = 600;

export interface GateFlags {
  readonly healthCheck?: string;
  readonly alarm?: string[];
  readonly healthTimeout?: number;
}

export function gateOptions(): Option[] {
  // An unset variable in a script must not turn a test off.
  const filled = (value: string): string => {
    if (value.trim() === '') throw new InvalidArgumentError('It may not be empty.');
    return value;
  };
  return [
    new Option('--health-check <command>', 'a shell command that has to succeed at each health gate').argParser(
      (value, earlier?: string) => {
        if (earlier) throw new InvalidArgumentError('Give it once, and join several commands with &&.');
        return filled(value);
      },
    ),
    new Option(
      '--alarm <name>',
      'a CloudWatch alarm that must not be in ALARM at a health gate; repeat it for more',
    ).argParser((value, earlier: string[] = []) => [...earlier, filled(value)]),
    new Option(
      '--health-timeout <seconds>',
      `how long each health gate waits; ${HEALTH_TIMEOUT_SECONDS} by default`,
    ).argParser(wholeNumber(1)),
  ];
}

export function gateOf({ healthCheck, alarm = [], healthTimeout }: GateFlags, needsKubernetes: boolean): GateOptions {
  return { command: healthCheck, alarms: alarm, timeout: healthTimeout ?? HEALTH_TIMEOUT_SECONDS, needsKubernetes };
}

export const draining = (): Option[] => [
  new Option('--timeout <seconds>', 'how long to wait for each node to drain').argParser(wholeNumber(1)).default(300),
  new Option('--force', 'delete pods even if a disruption budget forbids it, or nothing would recreate them'),
];
export const skipDrain = (): Option =>
  new Option('--skip-drain', 'drain nothing; use it for nodes that never joined').conflicts('force');
