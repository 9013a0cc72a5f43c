/** Karpenter's CRD takes any five fields. If its controller cannot read them, it replaces no node of the pool. */
import type { IConstruct } from 'constructs';
import { fail } from '../../../private/errors';

interface Field {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  /** For the numbers from `min`. */
  readonly words?: string;
}

const FIELDS: Field[] = [
  { name: 'minute', min: 0, max: 59 },
  { name: 'hour', min: 0, max: 23 },
  { name: 'day', min: 1, max: 31 },
  { name: 'month', min: 1, max: 12, words: 'jan feb mar apr may jun jul aug sep oct nov dec' },
  { name: 'weekday', min: 0, max: 6, words: 'sun mon tue wed thu fri sat' },
];
const SHORTHAND = /^@(annually|yearly|monthly|weekly|daily|midnight|hourly)$/;

export function checkSchedule(scope: IConstruct, prop: string, schedule: string): void {
  if (SHORTHAND.test(schedule)) return;
  const start = `${prop} ${JSON.stringify(schedule)}`;
  if (!/^\S+( +\S+){4}$/.test(schedule)) {
    fail(scope, `${start} is not valid; write five cron fields in UTC, such as '0 8 * * mon-fri'`);
  }
  schedule.split(/ +/).forEach((text, index) => {
    const field = FIELDS[index];
    const wrong = text.split(',').find((item) => !isReadable(item, field));
    if (wrong === undefined) return;
    const words = field.words?.replace(/ .* /, ' to ');
    fail(
      scope,
      `${start} has '${wrong}' for the ${field.name}, which Karpenter cannot read; use ${field.min} to ${field.max}${words ? ` or ${words}` : ''}, with the lower end of a range first and a step of at least 1`,
    );
  });
}

function isReadable(item: string, { min, max, words }: Field): boolean {
  const match = /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/0*[1-9]\d*)?$/.exec(item);
  if (!match) return false;
  const [, first, last = first] = match;
  if (first === undefined) return true;
  const [low, high] = [first, last].map((end) =>
    /^\d+$/.test(end) ? Number(end) : min + (words?.split(' ') ?? []).indexOf(end.toLowerCase()),
  );
  return min <= low && low <= high && high <= max;
}
