import { ControllerOutput, REDRIFTING_KARPENTER } from '../../../contract/controllers';
import { type Architecture, NodePoolOutput } from '../../../contract/node-pools';
import { compareVersions, minorOf } from '../../../contract/versions';
import { counted } from '../../framework/text';
import { pauseNotice } from '../../kubernetes/pool-pause';
import type { Effect } from '../../model/plan';
import { laggingNodes, liveNodePool, nodesOf, type PoolInstance, poolInPart } from '../../model/pools';
import { type Problem, warns } from '../../model/problem';
import { outputOf, type Snapshot } from '../../model/snapshot';
import type { MachineFacts, MachinePlan } from '../machines';
import { type Drift, driftsOf } from './drift';
import { comingImage, deployedImage } from './images';
import { poolObjectsOf } from './objects';

type PoolDrift = Drift & Pick<Effect, 'architecture' | 'from' | 'to'>;

/** What deploying a pool makes Karpenter do to its nodes. */
export function planPool(facts: MachineFacts): Partial<MachinePlan> {
  const { snapshot, part, base, circumstances } = facts;
  const { images } = snapshot.manifest.nodePools!.find(({ name }) => name === part.nodePool)!;
  if (!base) {
    const effects = images.map(({ architecture }): Effect => {
      return { kind: 'create', reason: 'it is new', architecture, to: comingImage(facts, architecture), poolNodes: 0 };
    });
    return { effects };
  }

  const nodes = nodesOf(poolInPart(snapshot, part.id));
  const { pool, nodeClass } = poolObjectsOf(snapshot, part.id, circumstances.coming);
  const drifts: PoolDrift[] = [
    ...images.flatMap(({ architecture }) => imageDrift(facts, architecture, nodes) ?? []),
    ...driftsOf(pool, nodeClass, nodes),
  ];
  if (circumstances.finishesRolls) drifts.push(...unfinished(facts, drifts));
  const effects = drifts.map(({ certain, instances, ...rest }): Effect => {
    return { kind: certain ? 'roll' : 'unknown', ...rest, nodes: instances.length, poolNodes: nodes.length };
  });
  const added = images
    .filter((image) => !deployedImage(snapshot, part.nodePool!, image))
    .map(({ architecture }): Effect => {
      const to = comingImage(facts, architecture);
      return { kind: 'create', reason: `it now allows ${architecture}`, architecture, to, poolNodes: nodes.length };
    });
  const replaced = drifts.flatMap(({ certain, instances }) => (certain ? instances : []));
  return {
    effects: [...effects, ...added, ...shrinking(Number(pool.after?.replicas), pool.before?.replicas, nodes.length)],
    replaced: [...new Set(replaced.map(({ instanceId }) => instanceId))],
  };
}

function imageDrift(facts: MachineFacts, architecture: Architecture, nodes: PoolInstance[]): PoolDrift | undefined {
  const { snapshot, part } = facts;
  const [from, to] = [deployedImage(snapshot, part.nodePool!, { architecture }), comingImage(facts, architecture)];
  if (!from || from === to) return undefined;
  const instances = nodes.filter((node) => node.architecture === architecture && node.imageId !== to);
  const running = outputOf(snapshot, part.id, NodePoolOutput.VERSION);
  const minor = minorOf(snapshot.manifest.nodePools!.find(({ name }) => name === part.nodePool)!.version);
  const cause = running === minor ? 'its image changed' : `Kubernetes ${running} to ${minor}`;
  const reason = to ? cause : `its ${architecture} image is read at deploy time`;
  return { reason, instances, certain: to !== undefined, architecture, from, to };
}

/** The nodes that an earlier deploy has left to Karpenter, and that this one gives no other reason to go. */
function unfinished({ snapshot, part }: MachineFacts, drifts: PoolDrift[]): PoolDrift[] {
  const left = laggingNodes(snapshot, part.id).filter(
    ({ architecture }) => !drifts.some((drift) => drift.architecture === architecture),
  );
  return [...new Set(left.map(({ architecture }) => architecture))].map((architecture) => {
    const instances = left.filter((node) => node.architecture === architecture);
    const to = deployedImage(snapshot, part.nodePool!, { architecture });
    const reason = 'Karpenter has yet to replace them';
    return { reason, instances, certain: true, architecture, from: instances[0].imageId, to };
  });
}

/** Only a pool of a fixed size has `replicas`. */
function shrinking(replicas: number, earlier: unknown, count: number): Effect[] {
  if (!(replicas < count) || replicas === earlier) return [];
  const [from, to] = [count, replicas].map(String);
  return [{ kind: 'shrink', reason: `${from} to ${to} nodes`, nodes: count - replicas, poolNodes: count, from, to }];
}

/** A release of Karpenter can find fault with every node that an earlier one started. */
export function controllerEffects({ snapshot, part }: MachineFacts): Effect[] {
  const to = snapshot.manifest.controllers?.find((each) => each.part === part.id && each.name === 'karpenter')?.version;
  const from = outputOf(snapshot, part.id, ControllerOutput.VERSION);
  const nodes = (snapshot.pools ?? []).flatMap(nodesOf).length;
  if (!from || !to || nodes === 0) return [];
  return REDRIFTING_KARPENTER.filter(
    (release) => compareVersions(from, release) < 0 !== compareVersions(to, release) < 0,
  ).map((release) => ({
    kind: 'unknown',
    reason: `Karpenter ${release} changed how it compares nodes with their pool, and may replace those of every pool`,
    nodes,
  }));
}

/** No deploy ends a pause, unless the code sets the same limit. */
export function pausedPools(snapshot: Snapshot): Problem[] {
  return (snapshot.manifest.nodePools ?? [])
    .flatMap(({ name }) => pauseNotice(liveNodePool(snapshot, name)) ?? [])
    .map(warns);
}

/** A deploy has nothing to do for these, and should not look as if all were done. */
export function rollsUnderWay(snapshot: Snapshot, ids: string[]): Problem[] {
  return (snapshot.pools ?? []).flatMap(({ name, part = '' }) => {
    const { length } = ids.includes(part) ? laggingNodes(snapshot, part) : [];
    const remedy = `'kube-stacks upgrade nodegroup pool:${name}' waits for that, and says what holds it up`;
    return length > 0
      ? [warns(`Karpenter has yet to move ${counted(length, 'node')} of pool:${name} to its image; ${remedy}`)]
      : [];
  });
}
