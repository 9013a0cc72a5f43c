import { ExitCode } from '../framework/errors';

export interface Problem {
  readonly blocking: boolean;
  readonly message: string;
  /** For a problem that is not a safety check's. */
  readonly exitCode?: ExitCode;
}

export function blocks(message: string): Problem {
  return { blocking: true, message };
}

export function warns(message: string): Problem {
  return { blocking: false, message };
}

export function lacksSetup(message: string): Problem {
  return { blocking: true, message, exitCode: ExitCode.SETUP };
}

/** The checks that rest on advice or on an estimate. The others guard against an update that cannot succeed. */
export const SKIPPABLE_CHECKS = [
  'edits',
  'managed-skew',
  'insights',
  'apis',
  'addons',
  'controllers',
  'subnets',
  'budgets',
  'health',
] as const;

export interface CheckResult {
  readonly check: string;
  readonly result: 'passed' | 'warning' | 'blocked' | 'skipped';
  readonly messages: string[];
}
