import { isTree, type Tree } from '../../common/records';
import { poll } from '../framework/concurrency';
import { CliError, refusal } from '../framework/errors';
import { effectsIn, type RevertStep } from '../model/plan';
import { type Revert, Unread } from '../model/settings';
import { describeResource } from '../observe/describe';
import { compare, type Comparison, describeDifference, whyKept } from '../plan/drift/compare';
import { putBack } from './revert-calls';
import type { Run } from './run';

/** EKS describes a change of access a few seconds late. */
const SETTLES_MS = 10_000;

/** Puts back what the preview showed, through the service's own API, and reads it back. */
export async function revertStep({ cluster }: Run, step: RevertStep): Promise<void> {
  const { revert } = step;
  const { label, code, settings, seen } = revert;
  const read = async (): Promise<{ live: Tree; differing: Comparison[] }> => {
    const live = await describeResource(cluster, revert, code);
    if (live instanceof Unread) throw refusal(`your credentials may not read ${label}; allow ${live.action}`);
    if (!isTree(live)) throw refusal(`${label} has gone since the preview`);
    return { live, differing: differences(revert, live) };
  };
  const isDue = ({ name }: Comparison): boolean => settings.includes(name);

  const { live, differing } = await read();
  const calls = new Set(differing.filter(isDue).map(({ setting }) => setting.call!));
  // A call may send its other settings too. A drain has moved the lower bound on purpose.
  const moved = differing.find(
    (each) =>
      calls.has(each.setting.call!) &&
      each.live !== seen[each.name] &&
      !(each.name === 'minSize' && effectsIn([step], 'resize').length > 0),
  );
  if (moved) {
    throw refusal(
      `${label} has changed since the preview, and was left as it is: ${describeDifference(moved)}; run the command again`,
    );
  }

  const { board } = cluster.session;
  const mayShrink = effectsIn([step], 'shrink').length > 0;
  board.show(label, 'putting back');
  try {
    for (const call of calls) {
      const due = differing.filter((each) => isDue(each) && each.setting.call === call && !whyKept(each));
      if (due.length > 0) await putBack(call, { cluster, revert, live, due, mayShrink });
    }
    let left: Comparison[] = [];
    await poll(async () => {
      left = (await read()).differing.filter(isDue);
      return left.length === 0 || undefined;
    }, SETTLES_MS);
    if (left.length > 0) throw new CliError(`${label} was not put back: ${left.map(describeDifference).join('; ')}`);
  } catch (error) {
    board.end(label, 'stopped');
    throw error;
  }
  board.end(label, 'put back');
}

/** A setting that is due and can no longer be read counts, since nothing then shows that it is back. */
function differences({ type, code, settings }: Revert, live: Tree): Comparison[] {
  const all = compare(type, code, code, live);
  const unread = all.find(({ state, name }) => state === 'unknown' && settings.some((each) => each.startsWith(name)));
  if (unread) throw refusal(`${unread.name} can no longer be read, so it cannot be put back`);
  return all.filter(({ state }) => state === 'drifted');
}
