import { brief, counted, section, table } from '../framework/text';
import type { Change, Differences } from './differences';
import type { Batch, LiveInstance, Place, Step } from './model';

const SHOWN_ACCOUNTS = 4;

function describeBatch({ accounts, regions }: Batch): string {
  const who = accounts.length > SHOWN_ACCOUNTS ? counted(accounts.length, 'account') : accounts.join(', ');
  return `${who} in ${regions.join(', ')}`;
}

export function describeStep(step: Step): string {
  switch (step.kind) {
    case 'create-set':
      return 'Create the set';
    case 'update-set':
      return `Update the set and ${step.batch ? describeBatch(step.batch) : 'all of its instances'}`;
    case 'catch-up':
      return `Bring ${describeBatch(step.batch)} up to date`;
    case 'set-managed-execution':
      return 'Switch managed execution';
    case 'create-instances':
      return `Create instances for ${describeBatch(step.batch)}`;
    case 'set-overrides':
      return `${Object.keys(step.overrides).length > 0 ? 'Set' : 'Clear'} the overrides of ${describeBatch(step.batch)}`;
    case 'remove-instances':
      return `Remove ${describeBatch(step.batch)}, ${step.retainStacks ? 'keeping' : 'deleting'} the stacks`;
  }
}

function describeChange({ path, live, code }: Change): string {
  const shown = (value: unknown): string =>
    /^Resources\.[^.]+$/.test(path) ? String(Object(value).Type) : brief(value);
  if (live === undefined) return `+ ${path}: ${shown(code)}`;
  return code === undefined ? `- ${path}: ${shown(live)}` : `~ ${path}: ${shown(live)} -> ${shown(code)}`;
}

/** Empty when nothing differs. */
export function describeDifferences(differences: Differences, unlistedNote: string): string[] {
  const at = ({ account, region }: Place): string => `${account} ${region}`;
  const state = (instance: LiveInstance): string =>
    `! ${at(instance)}: ${instance.status}${instance.reason ? ` (${instance.reason})` : ''}`;
  return [
    ...section('Template', differences.template.map(describeChange)),
    ...section('Settings', differences.settings.map(describeChange)),
    ...section('Instances', [
      ...differences.missing.map((instance) => `+ ${at(instance)}`),
      ...differences.overrides.map(
        (instance) => `~ ${at(instance)}: ${instance.changes.map(describeChange).join(', ')}`,
      ),
      ...[...differences.outdated, ...differences.inoperable].map(state),
      ...differences.unlisted.map((instance) => `? ${at(instance)}: ${unlistedNote}`),
    ]),
  ];
}

export function instanceTable(instances: LiveInstance[]): string {
  return table(
    ['ACCOUNT', 'REGION', 'STATUS', 'LAST RESULT', 'REASON'],
    instances.map(({ account, region, status, detailedStatus, reason }) => [
      account,
      region,
      status,
      detailedStatus,
      reason,
    ]),
  );
}

/** An instance that the code lists and the set lacks. */
export function missingInstance({ account, region }: Place): LiveInstance {
  return { account, region, status: 'MISSING' };
}

export function inoperableAdvice(name: string, instances: LiveInstance[]): string[] {
  const stuck = instances.find(({ status }) => status === 'INOPERABLE');
  if (!stuck) return [];
  return [
    'An INOPERABLE instance takes no updates. Detach it, then delete its stack in the target account:',
    `  kube-stacks stackset remove-instances ${name} --accounts ${stuck.account} --regions ${stuck.region} --retain-stacks`,
  ];
}
