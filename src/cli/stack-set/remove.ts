import { DeleteStackSetCommand } from '@aws-sdk/client-cloudformation';
import { unless } from '../../common/errors';
import { CliError, usageError } from '../framework/errors';
import type { Session } from '../framework/session';
import { counted } from '../framework/text';
import { type Declaration, openSet } from './declared';
import { type LiveInstance, nameOf } from './model';
import { missingSet, refuseUnlessOurs, runSteps, untilUndisturbed } from './operations';
import { planRemoval } from './plan';
import { inoperableAdvice, instanceTable } from './report';
import { removalRequest } from './requests';
import { patiently, type SetReader } from './service';

export interface RemoveOptions {
  readonly accounts?: string[];
  readonly regions?: string[];
  readonly retainStacks?: boolean;
}

export async function removeInstances(session: Session, options: RemoveOptions, name: string): Promise<void> {
  const { accounts, regions, retainStacks = false } = options;
  if (!accounts && !regions) {
    throw usageError("pass --accounts, --regions or both; 'stackset delete' removes every instance");
  }
  const malformed = accounts?.find((account) => !/^\d{12}$/.test(account));
  if (malformed) throw usageError(`--accounts takes ids of 12 digits, got '${malformed}'`);
  const [set, declaration] = await openSet(session, name);

  await untilUndisturbed(session, set, async () => {
    const live = await set.read();
    if (!live) throw missingSet(set);
    await refuseUnlessOurs(set, live);
    const chosen = live.instances.filter(
      ({ account, region }) => (accounts?.includes(account) ?? true) && (regions?.includes(region) ?? true),
    );
    if (chosen.length === 0) {
      return session.print(
        { name: set.name, removed: [] },
        () => `${set.name} has no such instances; nothing was removed.`,
      );
    }
    session.progress(instanceTable(chosen));
    if (declaration) session.progress('The next deployment creates again any of these that the code still lists.');
    if (!(await session.confirm(`Remove ${describeRemoval(chosen, retainStacks)}?`))) return;
    await remove(session, set, declaration, chosen, retainStacks);
    const removed = chosen.map(({ account, region, stackId }) => ({ account, region, stackId }));
    await session.print({ name: set.name, removed }, () => `Removed ${describeRemoval(chosen, retainStacks)}.`);
  });
}

export async function deleteSet(
  session: Session,
  { retainStacks = false }: RemoveOptions,
  name: string,
): Promise<void> {
  const [set, declaration] = await openSet(session, name);
  await untilUndisturbed(session, set, async () => {
    const live = await set.read();
    if (!live) throw missingSet(set);
    await refuseUnlessOurs(set, live);
    if (live.instances.length > 0) session.progress(instanceTable(live.instances));
    if (!(await session.confirm(`Delete ${set.name} and ${describeRemoval(live.instances, retainStacks)}?`))) return;

    await remove(session, set, declaration, live.instances, retainStacks);
    const deletion = patiently(() => set.client.send(new DeleteStackSetCommand({ StackSetName: set.name })));
    await unless('StackSetNotFoundException', deletion);
    const assetStacks = declaration?.manifest.assetStacks ?? [];
    if (assetStacks.length > 0) {
      session.progress(`Its file assets remain: 'cdk destroy ${assetStacks.join(' ')}' removes them.`);
    }
    await session.print({ name: set.name, deleted: true }, () => `Deleted ${set.name}.`);
  });
}

function describeRemoval(instances: LiveInstance[], retainStacks: boolean): string {
  return `${counted(instances.length, 'instance')}, ${retainStacks ? 'keeping' : 'deleting'} the stacks`;
}

async function remove(
  session: Session,
  set: SetReader,
  declaration: Declaration | undefined,
  instances: LiveInstance[],
  retainStacks: boolean,
): Promise<void> {
  const preferences = declaration?.manifest.preferences;
  const steps = planRemoval(instances, retainStacks, preferences?.regionOrder);
  const stopped = await runSteps(session, set, steps, (step) => removalRequest(set.name, step, preferences));

  const chosen = new Set(instances.map(nameOf));
  const problems = ((await set.read())?.instances ?? []).filter((instance) => chosen.has(nameOf(instance)));
  if (problems.length === 0) return;
  await session.print({ name: set.name, problems }, () => instanceTable(problems));
  const reason = `${counted(problems.length, 'instance')} of ${set.name} could not be removed${stopped ? `: ${stopped}` : ''}.`;
  throw new CliError([reason, ...inoperableAdvice(set.name, problems)].join('\n'));
}
