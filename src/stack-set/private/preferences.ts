import type { IConstruct } from 'constructs';
import type { PreferencesManifest } from '../../contract/stack-set';
import { checkInteger, isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import type { StackSetOperationPreferences } from '../props';
import type { Targets } from './targets';

export function checkedPreferences(set: IConstruct, given: StackSetOperationPreferences = {}): PreferencesManifest {
  for (const [stem, least] of [
    ['maxConcurrent', 1],
    ['failureTolerance', 0],
  ] as const) {
    const [count, percentage] = [given[`${stem}Count`], given[`${stem}Percentage`]];
    if (count !== undefined && percentage !== undefined) {
      fail(set, `operationPreferences has both ${stem}Count and ${stem}Percentage; keep one`);
    }
    checkInteger(set, `operationPreferences.${stem}Count`, count, least);
    checkInteger(set, `operationPreferences.${stem}Percentage`, percentage, least, 100);
  }
  const repeated = given.regionOrder?.find((region, index, order) => order.indexOf(region) !== index);
  if (repeated) fail(set, `operationPreferences.regionOrder has ${repeated} twice; list it once`);
  const { regionConcurrency, ...rest } = given;
  return { ...rest, regionConcurrencyType: regionConcurrency };
}

export function regionOrderProblems({ regionOrder = [] }: PreferencesManifest, targets: Targets): string[] {
  if (!targets.regionsAreKnown || !isKnown(regionOrder)) return [];
  return regionOrder
    .filter((region) => isKnown(region) && !targets.regions.includes(region))
    .map((region) => `operationPreferences.regionOrder has '${region}', which no target uses; remove it`);
}
