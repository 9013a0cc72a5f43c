import type { IConstruct } from 'constructs';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import type { StackSetTarget } from '../props';

const ACCOUNT = /^\d{12}$/;
const REGION = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;
const MAX_INSTANCES = 100_000;

/** The targets of one set, checked as they are added. */
export class Targets {
  private readonly added: StackSetTarget[] = [];
  private readonly indexOfInstance = new Map<string, number>();
  /** Set once a policy has been written for the accounts so far. */
  private granted?: Set<string>;

  constructor(private readonly set: IConstruct) {}

  add(target: StackSetTarget): void {
    const index = this.added.length;
    this.checkList(`targets[${index}].accounts`, target.accounts, ACCOUNT, 'account ids as strings of 12 digits');
    this.checkList(`targets[${index}].regions`, target.regions, REGION, "region names such as 'eu-west-1'");
    if (target.regions.length === 0) fail(this.set, `targets[${index}].regions is empty; name at least one region`);
    const late = this.granted && target.accounts.find((account) => !this.granted?.has(account));
    if (late) {
      fail(
        this.set,
        `account ${late} is added after the target accounts were used for a grant, which would leave it out; call ` +
          'addTarget() before targetAccounts, targetPrincipal and grantLogDelivery()',
      );
    }
    for (const account of target.accounts) {
      for (const region of target.regions) this.claim(`account ${account} in ${region}`, index);
    }
    if (this.indexOfInstance.size > MAX_INSTANCES) {
      fail(
        this.set,
        `the targets make ${this.indexOfInstance.size} stack instances, and a StackSet can have ${MAX_INSTANCES}; split them among several StackSets`,
      );
    }
    this.added.push({ ...target, accounts: [...target.accounts], regions: [...target.regions] });
  }

  /** The targets that have instances. */
  get all(): StackSetTarget[] {
    return this.added.filter(({ accounts }) => accounts.length > 0);
  }

  /** Includes the regions of targets with no accounts, which are on their way out. */
  get regions(): string[] {
    return [...new Set(this.added.flatMap(({ regions }) => regions))];
  }

  /** Whether every region is named, and every list of accounts can be read, at synthesis. */
  get regionsAreKnown(): boolean {
    return this.added.every(({ accounts, regions }) => isKnown(accounts) && isKnown(regions) && regions.every(isKnown));
  }

  get accounts(): string[] {
    return [...new Set(this.added.flatMap(({ accounts }) => accounts))];
  }

  /** The accounts, for a policy. No other can be added afterwards. */
  accountsToGrant(): string[] {
    if (!this.added.every(({ accounts }) => isKnown(accounts))) {
      fail(this.set, "a grant to the targets needs each target's accounts as a plain list, not a list token");
    }
    if (this.accounts.length === 0) fail(this.set, 'there are no target accounts to grant to; add the targets first');
    this.granted = new Set(this.accounts);
    return this.accounts;
  }

  accountsIn(region: string): string[] {
    return this.added.filter(({ regions }) => regions.includes(region)).flatMap(({ accounts }) => accounts);
  }

  private checkList(prop: string, list: string[], pattern: RegExp, expected: string): void {
    if (!Array.isArray(list)) fail(this.set, `${prop} must be a list of ${expected}, got ${JSON.stringify(list)}`);
    if (!isKnown(list)) return;
    const bad = list.findIndex((item) => typeof item !== 'string' || (isKnown(item) && !pattern.test(item)));
    if (bad >= 0) fail(this.set, `${prop} must hold ${expected}, got ${JSON.stringify(list[bad])}`);
  }

  private claim(instance: string, index: number): void {
    const earlier = this.indexOfInstance.get(instance);
    if (earlier !== undefined) {
      const where = earlier === index ? `twice in targets[${index}]` : `in targets[${earlier}] and targets[${index}]`;
      fail(this.set, `${instance} is ${where}; list each account and region once`);
    }
    this.indexOfInstance.set(instance, index);
  }
}
