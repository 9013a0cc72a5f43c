import { ControlPlaneParameter, rollbackPermit } from '../../contract/deployed';
import { readAddonVersions } from '../aws/eks';
import { DEFAULT_CONCURRENCY, mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { refusal } from '../framework/errors';
import { readGroup } from '../kinds/groups';
import { movedValues } from '../layouts/change-stack';
import type { Deploying } from '../layouts/layout';
import { activeGate, skipsHealth } from '../model/intent';
import { type DeployStep, effectsIn, type PartUpdate, rollsIn } from '../model/plan';
import { targetOf } from '../model/targets';
import { readNeededAddons } from '../observe/health';
import { rootPreviews } from '../plan/deploy';
import { reasonsNotToRoll } from '../plan/health';
import { addonDestination, planPart } from '../plan/part';
import { checkContents, expectCleanedUp } from './contents';
import { checkPools } from './pool-roll';
import { readBack } from './read-back';
import type { Run } from './run';

/** Long enough for the deploy to reach the guard, and too short to serve a later one. */
const PERMIT_LIFETIME_MS = 30 * 60_000;

export async function deployStep(run: Run, step: DeployStep): Promise<void> {
  if (step.stage === 'root' && (await wouldTakeRelease(run, step))) return;
  const rollsNodes = step.stage === 'node-groups' || step.stage === 'node-pools';
  if (!rollsNodes || !activeGate(run.intent)) return run.layout.deploy(deploying(run, step), step);
  // While one group rolls the cluster is never at rest, so the gate stands between whole batches.
  const size = step.concurrency ?? DEFAULT_CONCURRENCY;
  for (let start = 0; start < step.updates.length; start += size) {
    const updates = step.updates.slice(start, start + size);
    await run.layout.deploy(deploying(run, step), { ...step, updates });
    if (start + size < step.updates.length) await run.gate.pass({ parts: updates.map(({ part }) => part.id) });
  }
}

export function deploying(run: Run, step?: DeployStep): Deploying {
  const { cluster, revisions } = run;
  const { board } = cluster.session;
  const permit = rollbackPermit(cluster.manifest.version, new Date(Date.now() + PERMIT_LIFETIME_MS));
  return {
    cluster,
    revisions,
    parameters: step?.lowersVersion ? { [ControlPlaneParameter.ROLLBACK_PERMIT]: permit } : {},
    async around(updates, work) {
      await checkAddons(run, updates);
      await checkAddonVersions(run, updates);
      await mapBounded(updates, READ_CONCURRENCY, (update) => checkGroup(run, update));
      const checked = await checkPools(run, updates);
      await checkContents(run, updates, step?.whole !== undefined);
      if (updates.length === 0) board.show('root', 'updating');
      try {
        await work();
        await readBack(run, checked, step?.stage !== undefined);
        for (const root of step?.whole ? rootPreviews(run.snapshot) : []) {
          await expectCleanedUp(run, root.target, run.snapshot.root!, root);
        }
      } catch (error) {
        for (const name of ['root', ...updates.map(({ part }) => targetOf(part))]) board.end(name, 'stopped');
        throw error;
      }
      board.end('root', 'updated');
      for (const { part, action } of updates) board.end(targetOf(part), action === 'create' ? 'created' : 'updated');
    },
  };
}

/** This step only makes the root agree with the code, which it cannot while a release has to wait. */
async function wouldTakeRelease({ cluster }: Run, { whole }: DeployStep): Promise<boolean> {
  const moved = await movedValues(cluster, whole?.ssm ?? {});
  const group = cluster.manifest.nodeGroups.find(
    ({ release }) => release.policy === 'latest' && (release.parameter ?? '') in moved,
  );
  const pool = cluster.manifest.nodePools?.find(({ images }) =>
    images.some(({ policy, parameter = '' }) => policy === 'latest' && parameter in moved),
  );
  const rolled = group ? `node group ${group.name}` : pool && `node pool ${pool.name}`;
  if (rolled) cluster.session.progress(`Left out: it would roll ${rolled} onto a newer release.`);
  return rolled !== undefined;
}

/** An earlier step may have broken an add-on. */
async function checkAddons({ cluster, snapshot, intent }: Run, updates: PartUpdate[]): Promise<void> {
  if (rollsIn(updates).length + effectsIn(updates, 'replace').length === 0 || skipsHealth(intent)) return;
  const installed = snapshot.addons.map(({ name }) => name);
  const [problem] = reasonsNotToRoll(await readNeededAddons(cluster, installed));
  if (problem) throw refusal(`no node was rolled: ${problem}`);
}

/** The stack chooses an open version when it deploys, so what EKS offers has to be what the preview rested on. */
async function checkAddonVersions({ cluster, snapshot }: Run, updates: PartUpdate[]): Promise<void> {
  const { catalog, manifest } = snapshot;
  await mapBounded(effectsIn(updates, 'addon'), READ_CONCURRENCY, async ({ reason: name, from, to }) => {
    const addon = manifest.addons.find((each) => each.name === name)!;
    if (!catalog || addon.version) return;
    const addons = new Map([[name, await readAddonVersions(cluster.aws, name)]]);
    const now = addonDestination({ ...snapshot, catalog: { ...catalog, addons } }, addon, from);
    if (now === to) return;
    throw refusal(
      `add-on ${name} would now get ${now} in place of ${to}, so it was left as it is; run the command again for a new preview`,
    );
  });
}

/** Plans the part again with the group as it is now, and stops if that does more to the nodes than was shown. */
async function checkGroup({ cluster, snapshot, intent }: Run, update: PartUpdate): Promise<void> {
  const stack = snapshot.parts.get(update.part.id);
  if (!stack?.nodeGroup || update.action === 'create' || update.planned) return;
  const live = await readGroup(cluster, stack);
  const { effects, problems } = planPart(
    { ...snapshot, groups: live ? [live] : [] },
    update.part,
    update.circumstances,
  );
  const unshown = effectsIn([{ effects }], 'create', 'roll', 'replace', 'shrink').find(
    ({ kind, nodes = 0 }) => !effectsIn([update], kind).some((shown) => kind !== 'shrink' || nodes <= shown.nodes!),
  );
  // These commands move a group's bounds themselves before they deploy it.
  const isOwn = (setting: string): boolean =>
    ['scale', 'replace'].includes(intent.kind) && / m(in|ax)Size$/.test(setting);
  const overwritten = effects.find(
    ({ setting }) => setting && !isOwn(setting) && !update.effects.some((each) => each.setting === setting),
  );
  const reason =
    problems[0]?.message ??
    (unshown && `deploying it would now also ${unshown.kind} it (${unshown.reason})`) ??
    overwritten?.reason;
  if (reason) {
    throw refusal(`node group ${stack.nodeGroup} has changed since the preview, and was left as it is: ${reason}`);
  }
}
