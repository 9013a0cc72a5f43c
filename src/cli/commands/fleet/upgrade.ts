import type { Cluster } from '../../app/cluster';
import { CliError, usageError } from '../../framework/errors';
import type { Session } from '../../framework/session';
import { counted } from '../../framework/text';
import { activeGate, type Intent } from '../../model/intent';
import { numberedSteps } from '../../model/plan';
import { nodeTargets } from '../../model/targets';
import { hasBaseline } from '../../observe/health';
import { assignWaves } from '../../plan/fleet';
import { gateOf } from '../options';
import { agreed, heedChecks, heedProblems, planFor } from '../pipeline';
import { patchIntent, upgradeIntent, type UpgradeOptions, waitForStacks } from '../upgrade/upgrade';
import { planMarkdown } from '../views/previews';
import { upgradeData, upgradeText } from '../views/upgrade';
import { Fleet, type Member } from './fleet';
import { CLUSTERS_AT_ONCE, type FleetOptions } from './options';
import { printReport, type Report, reportText, type Row } from './report';
import { runWaves, type Turn } from './waves';

type Options = UpgradeOptions & FleetOptions;

export async function upgradeFleet(session: Session, options: Options): Promise<void> {
  if (options.to) {
    throw usageError(
      "--to edits one cluster's file; for several clusters, raise their versions in the code and leave out --to",
    );
  }
  const fleet = await Fleet.open(session);
  const intent = upgradeIntent(options);
  const unknown = intent.hold.find(
    (group) => !fleet.members.some(({ manifest }) => nodeTargets(manifest).includes(group)),
  );
  if (unknown) throw usageError(`no cluster of the app has a node group '${unknown}'`);
  await rollOut(fleet, intent, options, intent.rollback ? 'Roll back' : 'Upgrade');
}

export async function patchFleet(session: Session, options: Options, name?: string): Promise<void> {
  if (!options.all) throw usageError('--all-clusters does not take the name of a node group; pass --all instead');
  const intent = patchIntent(options, name);
  await rollOut(await Fleet.open(session), intent, options, 'Patch');
}

/** Plans and checks every cluster, asks once, and runs the waves. */
async function rollOut(fleet: Fleet, intent: Intent, options: Options, verb: string): Promise<void> {
  const { session, members } = fleet;
  const turns = turnsOf(members, intent, options);
  await planAll(fleet, turns);
  const report = (title: string, withPlans: boolean): Report => ({
    title,
    columns: ['Wave'],
    rows: turns.map((turn) => rowOf(turn, withPlans)),
  });
  const having = (result: Turn['result']): Turn[] => turns.filter((turn) => turn.result === result);
  const plan = report(`Plan to ${verb.toLowerCase()} the clusters`, true);

  const obstacles = turns.filter(({ error }) => error);
  if (obstacles.length > 0 || session.options.dryRun) await printReport(session, plan);
  else session.progress(`${reportText(plan)}\n`);
  if (obstacles.length > 0) throw failure('not every cluster can go ahead, so none was changed', obstacles);

  const due = having('planned');
  const changing = due.filter(({ planned }) => planned!.plan.steps.length > 0);
  const waves = new Set(due.map(({ wave }) => wave)).size;
  const soak = waves > 1 && options.soak ? `, with a soak of ${options.soak} s between them` : '';
  const question = `${verb} ${counted(changing.length, 'cluster')} in ${counted(waves, 'wave')}${soak}?`;
  if (due.length === 0) session.progress('Nothing to do.');
  if (!(await agreed(session, changing.length > 0 && question))) return;

  const outcome = (): Report => report(`${verb}: what became of each cluster`, false);
  const forget = session.onClose(() => session.progress(reportText(outcome())));
  await runWaves(fleet, turns, {
    soak: options.soak ?? 0,
    limit: options.clusterConcurrency ?? CLUSTERS_AT_ONCE.change,
  });
  forget();
  await printReport(session, outcome());
  if (having('failed').length === 0) return;
  const counts = (['done', 'failed', 'untouched'] as const).map((result) => `${having(result).length} ${result}`);
  throw failure(`the run stopped with ${counts.join(', ')}; run the command again to carry on`, having('failed'));
}

/** In the order of the waves, and then the clusters that have none. */
function turnsOf(members: Member[], intent: Intent, options: Options): Turn[] {
  const able = members.filter(({ skipped }) => !skipped);
  const waves = assignWaves(
    able.map(({ manifest }) => manifest),
    options.wave,
  );
  const gate = gateOf(options, true);
  const turns = members.map((member): Turn => {
    const wave = waves[able.indexOf(member)];
    const alarms = gate.alarms.map((name) => name.replaceAll('{cluster}', member.manifest.name));
    return { member, wave, intent: { ...intent, gate: { ...gate, alarms } }, result: wave ? 'planned' : 'skipped' };
  });
  const order = ({ wave }: Turn): number => wave ?? Number.MAX_SAFE_INTEGER;
  return turns.sort((a, b) => order(a) - order(b));
}

async function planAll(fleet: Fleet, turns: Turn[]): Promise<void> {
  const included = turns.filter(({ wave }) => wave);
  const attempts = await fleet.read(
    (cluster) =>
      planTurn(
        cluster,
        included.find(({ member }) => member.manifest === cluster.manifest)!,
      ),
    CLUSTERS_AT_ONCE.read,
    included.map(({ member }) => member),
  );
  attempts.forEach(({ error }, index) => error && Object.assign(included[index], { result: 'blocked', error }));
}

async function planTurn(given: Cluster, turn: Turn): Promise<void> {
  const cluster = given.session.options.dryRun ? given : await waitForStacks(given);
  turn.planned = await planFor(cluster, turn.intent);
  const { steps, checks, problems } = turn.planned.plan;
  heedChecks(checks);
  heedProblems(cluster.session, problems);
  // Its steps may all be done, while the gate or the soak after them is not.
  const unfinished = steps.length > 0 || (activeGate(turn.intent) && (await hasBaseline(cluster)));
  if (!unfinished) turn.result = 'current';
}

function rowOf({ member, wave, result, planned, error, note }: Turn, withPlans: boolean): Row {
  const steps = planned ? numberedSteps(planned.plan.steps).length : 0;
  const work = steps > 0 ? counted(steps, 'step') : 'the health gate of a run that stopped';
  const shown = withPlans && planned && (steps > 0 || error) ? planned : undefined;
  return {
    member,
    result,
    reason: error?.message ?? member.skipped ?? (wave ? undefined : 'it matches no wave'),
    cells: [wave],
    summary: note ?? (result === 'planned' || result === 'untouched' ? work : undefined),
    data: { wave: wave ?? null, ...(planned && upgradeData(planned)) },
    details: shown && {
      text: () => upgradeText(shown),
      markdown: () => planMarkdown(member.manifest.path, shown.plan),
    },
  };
}

/** It has the exit code of the first. */
function failure(summary: string, turns: Turn[]): CliError {
  const lines = turns.map(({ member, error }) => `${member.manifest.path}: ${error!.message}`);
  return new CliError([summary, ...lines].join('\n').replaceAll('\n', '\n  '), turns[0].error!.exitCode);
}
