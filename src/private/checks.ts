import { Token } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import { fail } from './errors';

/** Whether a value is there to be checked: given, and not a token. */
export function isKnown<T>(value: T | undefined): value is T {
  return value !== undefined && !Token.isUnresolved(value);
}

export function checkInteger(
  scope: IConstruct,
  prop: string,
  value: number | undefined,
  min: number,
  max?: number,
): void {
  if (isKnown(value) && (!Number.isInteger(value) || value < min || value > (max ?? Infinity))) {
    fail(
      scope,
      `${prop} must be a whole number ${max === undefined ? `of at least ${min}` : `from ${min} to ${max}`}, got ${value}`,
    );
  }
}

/** Refuses options that would otherwise be ignored. `reason` completes "<prop> ...". */
export function refuseOptions<T>(scope: IConstruct, options: T, props: Array<keyof T & string>, reason: string): void {
  const given = props.find((prop) => options[prop] !== undefined);
  if (given) fail(scope, `${given} ${reason}`);
}

/** A list that is itself a token hides its length. Its items may be tokens. */
export function checkPlainList(scope: IConstruct, prop: string, list: string[] | undefined): void {
  if (list && !isKnown(list)) {
    fail(
      scope,
      `${prop} is a list token, so its length is unknown at synthesis; pass a plain list, with Fn.select() for each item`,
    );
  }
}
