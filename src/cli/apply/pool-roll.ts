import { mapBounded, poll, READ_CONCURRENCY } from '../framework/concurrency';
import { refusal } from '../framework/errors';
import { counted } from '../framework/text';
import { poolInstances, readPools } from '../kinds/pools';
import { rollTimeoutOf } from '../model/intent';
import { effectsIn, type PartUpdate, rollsIn } from '../model/plan';
import { imagesOf, nodesOf, type PoolInstance, type PoolObjects, type PoolView } from '../model/pools';
import type { Snapshot } from '../model/snapshot';
import { targetOf } from '../model/targets';
import { askKubernetes } from '../observe/in-cluster';
import { readDisruptionFacts, readPoolObjects } from '../observe/pools';
import { planPart } from '../plan/part';
import { nodesToGo, obstaclesTo, whyUnsettled } from '../plan/pools/roll';
import type { Run } from './run';

const SHOWN_OBSTACLES = 20;

/**
 * Plans the pools among these again with the nodes that they have now, and stops if an edit that was shown to replace
 * none would. Returns the updates as they now are.
 */
export async function checkPools({ cluster, snapshot }: Run, updates: PartUpdate[]): Promise<PartUpdate[]> {
  const isPool = ({ part, action }: PartUpdate): boolean => part.nodePool !== undefined && action !== 'create';
  if (!updates.some(isPool)) return updates;
  const pools = await readPools(cluster, snapshot);
  return updates.map((update) => {
    if (!isPool(update)) return update;
    const now = planPart({ ...snapshot, pools }, update.part, update.circumstances);
    const unshown = rollsIn([update]).length === 0 ? rollsIn([now])[0] : undefined;
    const shrinks = effectsIn([update], 'shrink').length === 0 ? effectsIn([now], 'shrink')[0] : undefined;
    if (!unshown && !shrinks) return { ...update, replaced: now.replaced };
    throw refusal(
      `${targetOf(update.part)} has other nodes than in the preview, and was left as it is: deploying it would now take some away (${(unshown ?? shrinks)!.reason}); run the command again`,
    );
  });
}

/** A pool's stack is done as soon as Karpenter has the new settings, so the wait for its nodes is the command's. */
export async function awaitPools(run: Run, after: Snapshot, updates: PartUpdate[]): Promise<void> {
  const rolling = updates.filter((update) => update.part.nodePool && rollsIn([update]).length > 0);
  if (rollTimeoutOf(run.intent) > 0) {
    await mapBounded(rolling, READ_CONCURRENCY, (update) => awaitPool(run, after, update));
    return;
  }
  for (const { part } of rolling) {
    run.cluster.session.warn(`the nodes of ${targetOf(part)} are left to Karpenter, and were not waited for`);
  }
}

async function awaitPool({ cluster, intent }: Run, after: Snapshot, update: PartUpdate): Promise<void> {
  const { session } = cluster;
  const { part, replaced = [] } = update;
  const [name, target, seconds] = [part.nodePool!, targetOf(part), rollTimeoutOf(intent)];
  const images = imagesOf(after.parts.get(part.id));
  const ask = (): Promise<{ result?: PoolObjects; unreachable?: string }> =>
    askKubernetes(cluster, (kubectl) => readPoolObjects(kubectl, name));
  // A server that is out of reach would cost every look its timeout.
  const { unreachable } = await ask();
  if (unreachable) session.warn(`only EC2 is asked whether ${target} has new nodes: ${unreachable}`);

  const look = async (thorough = false): Promise<Progress> => {
    const nodes = nodesOf({ instances: (await poolInstances(cluster)).get(name) ?? [] });
    // While EC2 shows an old image, Kubernetes cannot end the wait.
    const asks = !unreachable && (thorough || nodes.every(({ imageId }) => images.includes(imageId)));
    const { result: objects, unreachable: lost } = asks ? await ask() : {};
    const left = nodesToGo({ nodes, images, objects }, replaced);
    if (left.length > 0) session.board.show(target, `waiting for Karpenter to replace ${counted(left.length, 'node')}`);
    // Silence must not pass for an answer that no node has drifted.
    const unsettled = objects ? whyUnsettled(objects) : lost && `Kubernetes no longer answers: ${lost}`;
    return { nodes, left, objects, unsettled };
  };
  const isDone = ({ left, unsettled }: Progress): boolean => left.length === 0 && !unsettled;

  // The time is for each node, as a large pool rightly takes hours. Only those that it has now count, so the wait ends.
  let now = await look();
  let original = now.nodes;
  while (!isDone(now)) {
    const { length } = original;
    const moved = await poll(async () => {
      now = await look();
      original = original.filter(({ instanceId }) => now.nodes.some((node) => node.instanceId === instanceId));
      return original.length < length || isDone(now) || undefined;
    }, seconds * 1000);
    if (moved) continue;
    now = await look(true);
    if (isDone(now)) return;
    const { left, objects, unsettled } = now;
    const facts = objects && (await askKubernetes(cluster, readDisruptionFacts));
    const unasked = unreachable ?? facts?.unreachable;
    const reasons = [
      ...(unsettled ? [unsettled] : []),
      ...(facts?.result ? obstaclesTo(left, objects!, facts.result).slice(0, SHOWN_OBSTACLES) : []),
      ...(unasked ? [`Kubernetes could not be asked why: ${unasked}`] : []),
    ];
    const outcome =
      left.length > 0
        ? `Karpenter has replaced no node for ${seconds} s, with ${left.length} to go`
        : `it is not ready after ${seconds} s`;
    throw refusal(
      [
        `${target} deployed, but ${outcome}:`,
        ...(reasons.length > 0 ? reasons : ["nothing is seen to hold it up; see the controller's log"]).map(
          (line) => `  ${line}`,
        ),
        'Karpenter carries on by itself once it can. Wait longer with --roll-timeout, or pass 0 not to wait.',
      ].join('\n'),
    );
  }
}

interface Progress extends Omit<PoolView, 'images'> {
  readonly left: PoolInstance[];
  readonly unsettled?: string;
}
