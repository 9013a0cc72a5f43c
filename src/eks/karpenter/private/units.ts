/** Numbers, sizes and durations as Kubernetes writes them. The numbers may be tokens. */
import { type Duration, type Size, SizeRoundingBehavior, Tokenization } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import { fail } from '../../../private/errors';

export function withUnit(amount: number, unit = ''): string {
  return `${Tokenization.stringifyNumber(amount)}${unit}`;
}

export function quantityOf(scope: IConstruct, prop: string, size: Size): string {
  if (typeof size?.toMebibytes !== 'function' || size.isUnresolved()) {
    fail(scope, `${prop} must be a Size that is known at synthesis, such as Size.gibibytes(100)`);
  }
  const mebibytes = size.toMebibytes({ rounding: SizeRoundingBehavior.FLOOR });
  return mebibytes % 1024 === 0 ? `${mebibytes / 1024}Gi` : `${mebibytes}Mi`;
}

/** In the largest unit that divides it. `smallest` is the finest that the field takes. */
export function durationOf(
  scope: IConstruct,
  prop: string,
  duration: Duration,
  smallest: 'seconds' | 'minutes' = 'seconds',
): string {
  if (typeof duration?.toSeconds !== 'function' || duration.isUnresolved()) {
    fail(scope, `${prop} must be a Duration that is known at synthesis, such as Duration.hours(1)`);
  }
  const seconds = duration.toSeconds({ integral: false });
  if (seconds % (smallest === 'minutes' ? 60 : 1) !== 0) {
    fail(scope, `${prop} must be whole ${smallest}, got ${duration.toHumanString()}`);
  }
  if (seconds > 0 && seconds % 3600 === 0) return `${seconds / 3600}h`;
  return seconds % 60 === 0 ? `${seconds / 60}m` : `${seconds}s`;
}
