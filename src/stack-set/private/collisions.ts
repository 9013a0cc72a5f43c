import { type Stack, Stage } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import { isKnown } from '../../private/checks';
import { warn } from '../../private/errors';

/** The names that a set takes in the administrator account. */
export interface Claims {
  readonly set: IConstruct;
  readonly home: Stack;
  readonly name: string;
  readonly roleName?: string;
  readonly assetRegions: string[];
}

/** Returns the collisions that are sure, and warns of one that depends on the credentials. */
export function checkCollisions(own: Claims, earlier: Claims[]): string[] {
  return earlier.flatMap((other) => {
    const { path } = other.set.node;
    // Stages with no environment may be meant for different credentials. One stage is deployed with the same.
    const together = Stage.of(own.set) === Stage.of(other.set);
    const same = (key: 'account' | 'region'): boolean =>
      own.home[key] === other.home[key] && (together || isKnown(own.home[key]));
    const maybeSame = (key: 'account' | 'region'): boolean =>
      same(key) || !isKnown(own.home[key]) || !isKnown(other.home[key]);

    if (own.name === other.name) {
      const rename = 'give one of them another stackSetName';
      const shared = own.assetRegions.find((region) => other.assetRegions.includes(region));
      if (same('account') && same('region')) return [`${path} is also named '${own.name}'; ${rename}`];
      if (same('account') && shared) {
        return [`${path} is also named '${own.name}', so both would use one asset stack in ${shared}; ${rename}`];
      }
      if (maybeSame('account') && maybeSame('region')) {
        warn(
          own.home,
          'stackSetSameName',
          `${path} and ${own.set.node.path} are both named '${own.name}', and would overwrite each other if you deploy them to one ` +
            `account and region; give each an env, or ${rename}`,
        );
      }
    }
    return same('account') && own.roleName !== undefined && other.roleName === own.roleName
      ? [
          `${path} also makes the role '${own.roleName}'; choose another administrationRoleName, ` +
            'or share the role through administrationRoleArn',
        ]
      : [];
  });
}
