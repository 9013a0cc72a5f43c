import type { IConstruct } from 'constructs';
import { isKnown } from './checks';
import { fail } from './errors';

export function checkTags(scope: IConstruct, prop: string, tags: Record<string, string> = {}): void {
  for (const [key, value] of Object.entries(tags)) {
    if (isKnown(key) && (key.length === 0 || key.length > 128 || /^aws:/i.test(key))) {
      fail(scope, `${prop} has the key ${JSON.stringify(key)}; use 1 to 128 characters that do not start with 'aws:'`);
    }
    if (isKnown(value) && (typeof value !== 'string' || value.length > 256)) {
      fail(scope, `${prop} has the value ${JSON.stringify(value)} for '${key}'; use a string of up to 256 characters`);
    }
  }
}

/** A map as CloudFormation's list of tags. */
export function tagList(tags: Record<string, string> | undefined): Array<{ key: string; value: string }> | undefined {
  const entries = Object.entries(tags ?? {});
  return entries.length > 0 ? entries.map(([key, value]) => ({ key, value })) : undefined;
}
