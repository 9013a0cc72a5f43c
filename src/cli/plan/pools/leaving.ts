import { NODE_POOL, poolObjects } from '../../../contract/node-pools';
import { objectName, referenceTo } from '../../../contract/workloads';
import { counted, firstFew } from '../../framework/text';
import type { Held } from '../../model/contents';
import type { DeployedPart } from '../../model/deployment';
import { karpenterRuns } from '../../model/in-cluster';
import type { Effect, Step, StepOf } from '../../model/plan';
import { controllerIn, type LivePool, poolsMadeBy } from '../../model/pools';
import { blocks, type Problem, warns } from '../../model/problem';
import type { LiveGroup, Snapshot } from '../../model/snapshot';
import { targetOf } from '../../model/targets';
import { departures } from '../contents/departures';
import { hostProblems } from './controller-hosts';
import { NO_CONTROLLER } from './fit';

type Manner = Pick<StepOf<'drain-pools'>, 'draining' | 'maxUnavailable' | 'leaving'>;

/** An empty pool is paused with the others, or Karpenter would start nodes there for the evicted pods. */
export function drainPoolsSteps(pools: LivePool[], manner: Manner): Step[] {
  if (pools.every(({ instances }) => instances.length === 0) || manner.draining.skipDrain) return [];
  const effects = pools.map(({ name, part, instances: { length: nodes } }): Effect => ({
    kind: 'drain',
    part,
    nodes,
    reason: `Pause pool:${name} so that it starts no node${nodes > 0 ? `, and drain its ${counted(nodes, 'node')}` : ''}`,
  }));
  const parts = pools.flatMap(({ part }) => part ?? []);
  return [{ kind: 'drain-pools', pools: pools.map(({ name }) => name), ...manner, parts, effects }];
}

/** What stands against deleting these parts and groups from a cluster that lives on. */
export function leavingProblems(snapshot: Snapshot, leaving: DeployedPart[], groups: LiveGroup[]): Problem[] {
  const { pools = [], inCluster: { karpenter, unreachable } = {} } = snapshot;
  const names = poolsMadeBy(
    snapshot,
    leaving.map(({ id }) => id),
  );
  // An empty pool counts too: it may be where the evicted pods are meant to go.
  const inUse = pools.some(({ name }) => !names.includes(name));
  const held = karpenter?.classes.filter(
    ({ metadata }) => names.includes(metadata.name) && metadata.finalizers?.length,
  );
  const controller = leaving.find((part) => controllerIn(part) === 'load-balancer-controller');
  return [
    ...(inUse ? hostProblems(snapshot, groups, names) : []),
    ...(held?.length && !karpenterRuns(karpenter!.pods)
      ? [blocks(`only Karpenter can remove pool:${held[0].metadata.name}, and ${NO_CONTROLLER}`)]
      : []),
    ...(controller && unreachable
      ? [
          warns(
            `cannot tell what ${targetOf(controller)} still serves, and its deletion fails if it serves anything: ${unreachable}`,
          ),
        ]
      : []),
  ];
}

/** The objects and releases that are certain to be deleted together with these parts. */
export function deletedWith(snapshot: Snapshot, going: string[], final = false): Held[] {
  return going.flatMap((id) =>
    (snapshot.contents?.holdings.get(id)?.held ?? []).filter((held) =>
      departures(snapshot, id, [held], { going, final }).some(({ kind, uncertain }) => kind === 'delete' && !uncertain),
    ),
  );
}

/** Karpenter's objects that would outlive the `going` parts, as text. One with no nodes still has a finalizer to clear. */
export function stillManaged(snapshot: Snapshot, going: DeployedPart[], deleted: Held[]): string {
  const { pools = [], inCluster } = snapshot;
  const { pools: objects = [], classes = [] } = inCluster?.karpenter ?? {};
  const leaving = [
    ...poolsMadeBy(
      snapshot,
      going.map(({ id }) => id),
    ).flatMap(poolObjects),
    ...deleted.flatMap(({ object }) => object ?? []),
  ].map(objectName);
  const all = [...pools.map(({ name }) => ({ ...NODE_POOL, name })), ...[...objects, ...classes].map(referenceTo)];
  return firstFew([...new Set(all.map(objectName))].filter((name) => !leaving.includes(name)));
}

/** What the load balancer controller serves and would outlive `deleted`, as text. */
export function stillServed({ inCluster }: Snapshot, deleted: Held[]): string {
  const lasting = (inCluster?.balanced ?? []).filter(({ served, derived, object: { kind, metadata } }) => {
    const { name, namespace, annotations = {} } = metadata;
    const goesWith = ({ object, release }: Held): boolean =>
      object
        ? (object.kind === kind && object.name === name && (object.namespace ?? 'default') === namespace) ||
          (object.kind === 'Namespace' && object.name === namespace)
        : annotations['meta.helm.sh/release-name'] === release?.Release &&
          annotations['meta.helm.sh/release-namespace'] === release?.Namespace;
    return served && !derived && !deleted.some(goesWith);
  });
  return firstFew(lasting.map(({ object }) => objectName(referenceTo(object))));
}
