import { cleanupFailures } from '../aws/stack-failures';
import type { DeployedStack } from '../aws/stacks';
import { CliError, refusal } from '../framework/errors';
import { section } from '../framework/text';
import { readDeployment } from '../kinds/deployment';
import { ROOT } from '../model/deployment';
import { type Effect, effectsIn, type PartUpdate, type RemoveStep } from '../model/plan';
import { readContents } from '../observe/contents';
import { contentEffects } from '../plan/contents/changes';
import { removalEffects } from '../plan/contents/departures';
import { sidesOf } from '../plan/contents/sides';
import { rootPreviews } from '../plan/deploy';
import { isClaimType } from '../templates/contents';
import type { EntryChange } from '../templates/diff';
import type { Run } from './run';

/** Reads the claims and the objects again, and stops if deploying would now delete or overwrite more than was shown. */
export async function checkContents({ cluster, snapshot }: Run, updates: PartUpdate[], whole: boolean): Promise<void> {
  if (!snapshot.contents) return;
  const everyPart = snapshot.manifest.parts.map(({ id }) => id);
  const holders = [
    ...updates.map(({ part, effects, circumstances }) => ({ id: part.id, effects, coming: circumstances.coming })),
    ...(whole ? rootPreviews(snapshot) : []).map(({ effects }) => ({ id: ROOT, effects, coming: everyPart })),
  ].filter(({ id, coming }) => {
    const { declared, leaving } = sidesOf(snapshot, id, coming);
    return leaving.length > 0 || declared.some(({ applied }) => applied !== 'no');
  });
  if (holders.length === 0) return;
  // The other stacks may have been deployed since, so their templates are read afresh.
  const ids = holders.map(({ id }) => id);
  const templates = new Map([...snapshot.templates].filter(([id]) => ids.includes(id) || id === ROOT));
  const contents = await readContents(cluster, { ...snapshot, templates }, { parts: holders[0].coming, quiet: true });
  for (const { id, effects, coming } of holders) {
    expectShown(contentEffects({ ...snapshot, contents }, id, coming), effects);
  }
}

/** The same before parts are deleted from a cluster that lives on. */
export async function checkRemovedContents(
  { cluster, snapshot }: Run,
  { parts: going, effects }: RemoveStep,
): Promise<void> {
  if (!effects.some(({ kind, subject }) => kind === 'keep' && subject)) return;
  const known = { ...snapshot, ...(await readDeployment(cluster)) };
  const contents = await readContents(cluster, known, { parts: [], removing: going, quiet: true });
  const now = going.flatMap((id) => removalEffects({ ...known, contents }, id, { going }));
  expectShown(now, effects);
}

function expectShown(now: Effect[], shown: Effect[]): void {
  const isShown = ({ kind, subject, movesTo }: Effect): boolean =>
    shown.some((each) => each.subject === subject && (movesTo ? each.movesTo : each.kind === kind));
  const unshown = now.find(
    (effect) => (effect.movesTo || effect.kind === 'delete' || effect.kind === 'revert') && !isShown(effect),
  );
  if (!unshown) return;
  const what = unshown.kind === 'revert' ? unshown.reason : `${unshown.subject} would be deleted`;
  throw refusal(
    `the cluster has changed since the preview, so this step was not taken: ${what}; run the command again`,
  );
}

/**
 * What leaves the code is deleted after the update has succeeded. CloudFormation reports a failure there only in the
 * stack's events, and forgets the claim, so no later deploy tries again.
 */
export async function expectCleanedUp(
  { cluster }: Run,
  name: string,
  stack: DeployedStack,
  { changes, effects }: { readonly changes: EntryChange[]; readonly effects: Effect[] },
): Promise<void> {
  const deleted = effectsIn([{ effects }], 'delete').flatMap(({ subject }) => subject ?? []);
  if (deleted.length === 0 && !changes.some(({ type, change }) => isClaimType(type) && change !== 'add')) return;
  const failures = await cleanupFailures(cluster.aws, stack.stackId);
  if (failures.length === 0) return;
  const lines = [
    ...failures.map((failure) => `Cause: ${failure}`),
    ...section(
      'A later deploy will not try to remove them again. Fix the cause, and then delete what is left of these yourself:',
      deleted,
    ),
  ];
  throw new CliError(
    section(`${name} deployed, but some of what you removed from its code is still in the cluster`, lines).join('\n'),
  );
}
