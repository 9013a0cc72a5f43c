import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from '../../app/cluster';
import { apply, type Planned } from '../../apply/apply';
import { Gate } from '../../apply/gate';
import { mapBounded, runInOrder } from '../../framework/concurrency';
import { type CliError, refusal } from '../../framework/errors';
import { activeGate, type Intent } from '../../model/intent';
import { beyondConfirmed } from '../../plan/fleet';
import { heedChecks, heedProblems, planFor } from '../pipeline';
import { waitForStacks } from '../upgrade/upgrade';
import { describeEffect } from '../views/effects';
import type { Fleet, Member } from './fleet';
import { CLUSTERS_AT_ONCE } from './options';

/** One cluster's way through a run. */
export interface Turn {
  readonly member: Member;
  /** Absent for a cluster that is left alone. */
  readonly wave?: number;
  readonly intent: Intent;
  result: 'skipped' | 'current' | 'planned' | 'blocked' | 'untouched' | 'running' | 'done' | 'failed';
  /** What the user was shown. */
  planned?: Planned;
  error?: CliError;
  note?: string;
}

/** So that a wave which breaks early in a long soak is not left broken until its end. */
const LOOK_EVERY_MS = 5 * 60_000;

/** Leaves each turn with its result. Once a cluster has failed no other starts, and those under way finish. */
export async function runWaves(fleet: Fleet, turns: Turn[], options: { soak: number; limit: number }): Promise<void> {
  const due = turns.filter(({ result }) => result === 'planned');
  for (const turn of due) turn.result = 'untouched';
  const waves = [...new Set(due.map(({ wave }) => wave))];
  try {
    for (const wave of waves) {
      // The owner of a control plane goes before the apps that attach to it.
      const rank = ({ member }: Turn): number => Number(member.manifest.kind === 'attached');
      const own = due.filter((turn) => turn.wave === wave).sort((a, b) => rank(a) - rank(b));
      fleet.session.progress(`Wave ${wave}: ${own.map(({ member }) => member.manifest.path).join(', ')}`);
      const follows = (turn: Turn, other: Turn): boolean =>
        own.indexOf(other) < own.indexOf(turn) && isSameCluster(turn.member, other.member);
      await runInOrder(own, follows, options.limit, (turn) => attend(fleet, turn, (cluster) => change(cluster, turn)));
      await soak(fleet, own, wave === waves.at(-1) ? 0 : options.soak);
    }
  } catch (error) {
    if (!turns.some((turn) => turn.error === error)) throw error;
    return;
  }
  // These may have a baseline too, which a run without the gate does not look for.
  const overridden = turns.filter(({ result, intent }) => result === 'current' && !activeGate(intent));
  await mapBounded(overridden, CLUSTERS_AT_ONCE.read, ({ member, intent }) =>
    fleet.visit(member, async (cluster) => (await Gate.find(cluster, intent)).close()),
  );
}

function isSameCluster(a: Member, b: Member): boolean {
  return (
    a.manifest.name === b.manifest.name && a.place.account === b.place.account && a.place.region === b.place.region
  );
}

/** Records a failure, and throws it to stop the rest. */
async function attend(fleet: Fleet, turn: Turn, work: (cluster: Cluster) => Promise<void>): Promise<void> {
  const { error } = await fleet.visit(turn.member, work);
  if (!error) return;
  Object.assign(turn, { result: 'failed', error });
  fleet.session.progress(`${turn.member.manifest.path} has failed, so no further cluster starts.`);
  throw error;
}

/** Hours may have passed since the preview, so this goes by a new plan, which may hold no more than the old. */
async function change(cluster: Cluster, turn: Turn): Promise<void> {
  const { session } = cluster;
  turn.result = 'running';
  await waitForStacks(cluster);
  const planned = await planFor(cluster, turn.intent);
  const { checks, problems } = planned.plan;
  const { effects, others } = beyondConfirmed(turn.planned!.plan, planned.plan);
  const more = [
    ...effects.map((effect) => [effect.part, describeEffect(effect)].filter(Boolean).join(': ')),
    ...others,
  ];
  if (more.length > 0) {
    throw refusal(['it now needs changes that you did not confirm, so it was left as it is:', ...more].join('\n  '));
  }
  heedChecks(checks);
  heedProblems(session, problems);
  for (const { check, result, messages } of checks) {
    if (result === 'warning') messages.forEach((message) => session.warn(`${check}: ${message}`));
  }
  await apply(planned, { keepGate: true });
  Object.assign(turn, { result: 'done', note: activeGate(turn.intent) && "its wave's health gate is still to come" });
}

/** The baselines stay stored until the end, which tells a later run that this wave has yet to pass. */
async function soak(fleet: Fleet, turns: Turn[], seconds: number): Promise<void> {
  const { session } = fleet;
  const pass = (last: boolean): Promise<unknown> =>
    mapBounded(turns, CLUSTERS_AT_ONCE.read, (turn) =>
      attend(fleet, turn, async (cluster) => {
        const gate = await Gate.open(cluster, turn.intent);
        await gate.pass();
        if (!last) return;
        await gate.close();
        turn.note = undefined;
      }),
    );
  const end = Date.now() + seconds * 1000;
  if (seconds > 0) session.progress(`Wave ${turns[0].wave} soaks until ${new Date(end).toISOString()}.`);
  const closed = new AbortController();
  const forget = session.onClose(() => closed.abort());
  try {
    for (let last = false; !last;) {
      const left = Math.max(end - Date.now(), 0);
      last = left <= LOOK_EVERY_MS;
      await sleep(Math.min(left, LOOK_EVERY_MS), undefined, { signal: closed.signal });
      await pass(last);
    }
  } finally {
    forget();
  }
}
