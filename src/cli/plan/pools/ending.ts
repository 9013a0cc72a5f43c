import { NODE_CLASS, NODE_POOL } from '../../../contract/node-pools';
import { groupKind, objectName, referenceTo } from '../../../contract/workloads';
import { isCreated } from '../../aws/stack-status';
import { counted, firstFew } from '../../framework/text';
import type { Held } from '../../model/contents';
import { type DeployedPart, deployedRole } from '../../model/deployment';
import { partOfController } from '../../model/in-cluster';
import type { Effect, Step } from '../../model/plan';
import { isSelected, type Selection } from '../../model/pool-actions';
import { controllerIn, poolsMadeBy } from '../../model/pools';
import { blocks, type Problem, warns } from '../../model/problem';
import type { Snapshot } from '../../model/snapshot';
import { holdsPool } from '../contents/removal-order';
import { deletedWith, stillServed } from './leaving';

/**
 * The steps of `delete cluster` for the workloads, pools and controllers in `waves`. Load balancers go first, and once
 * more before any node or controller does, since an operator may have made them again. Pools end before their stacks.
 */
export function endingSteps(
  snapshot: Snapshot,
  waves: DeployedPart[][],
  timeout: number,
  remove: (wave: DeployedPart[]) => Step,
): Step[] {
  const owned = snapshot.manifest.kind !== 'attached';
  const isLibrarys = (part: DeployedPart): boolean => Boolean(part.nodePool ?? controllerIn(part));
  const poolsIn = (wave: DeployedPart[]): DeployedPart[] => wave.filter((part) => holdsPool(snapshot, part));
  const withPools = waves.filter((wave) => poolsIn(wave).length > 0);
  const first = waves.findIndex((wave) => withPools.includes(wave) || wave.some(isLibrarys));
  // The pools that no stack declares end with the last of the others.
  const last = withPools.at(-1) ?? waves.find((wave) => wave.some((part) => controllerIn(part) === 'karpenter'));
  const steps = waves.flatMap((wave, index): Step[] => {
    const expendable = owned ? wave.filter(isLibrarys).map(({ stackId }) => stackId) : [];
    const removal = remove(wave);
    return [
      ...(owned && (index === 0 || index === first) ? balancerSteps(snapshot, timeout, index === 0) : []),
      ...(withPools.includes(wave) || (owned && wave === last)
        ? [poolsStep(snapshot, poolsIn(wave), { timeout, all: owned && wave === last, dropsWebhooks: owned })]
        : []),
      expendable.length > 0 && removal.kind === 'remove' ? { ...removal, expendable } : removal,
    ];
  });
  // A run that stopped may have deleted Karpenter's stack and no more. Without a control plane of this app's own, the
  // instances that bear the cluster's name may be those of a namesake.
  const resumes =
    deployedRole(snapshot, 'control-plane').some(isCreated) &&
    snapshot.manifest.controllers?.some(({ name }) => name === 'karpenter');
  if (!snapshot.pools && !resumes) return steps;
  const pools = owned ? 'all' : ownNames(snapshot, withPools.flatMap(poolsIn), NODE_POOL);
  const reason = `Delete the launch templates that Karpenter made for ${owned ? 'this cluster' : "this app's pools"}, and terminate any instance that it starts there meanwhile`;
  return [...steps, { kind: 'sweep-pools', pools, parts: [], effects: [{ kind: 'delete', reason }] }];
}

function balancerSteps(snapshot: Snapshot, timeout: number, shown: boolean): Step[] {
  const { balanced } = snapshot.inCluster ?? {};
  if (!balanced || !snapshot.survey) return [];
  const names = balanced.filter(({ derived }) => !derived).map(({ object }) => objectName(referenceTo(object)));
  const reasons = [
    `Delete every Ingress and every other object that has a load balancer, declared or not: ${names.join(', ') || 'there are none now'}`,
    `Wait up to ${timeout} s for their load balancers to go, and then delete those, the controller's webhooks and its finalizers directly`,
  ];
  const effects = shown ? reasons.map((reason): Effect => ({ kind: 'delete', reason })) : [];
  return [{ kind: 'end-balancers', site: snapshot.survey.site, timeout, parts: [], effects }];
}

function poolsStep(
  snapshot: Snapshot,
  stacks: DeployedPart[],
  { timeout, all, dropsWebhooks }: { timeout: number; all: boolean; dropsWebhooks: boolean },
): Step {
  const [pools, classes] = [NODE_POOL, NODE_CLASS].map((kind): Selection =>
    all ? 'all' : ownNames(snapshot, stacks, kind),
  );
  const ending = (snapshot.pools ?? []).filter(({ name }) => isSelected(pools, name));
  const listed = ending.map(
    ({ name, part, instances }) =>
      `${name} (${counted(instances.length, 'node')}${part ? '' : ", not one of the cluster's own pools"})`,
  );
  const reasons = [
    dropsWebhooks &&
      'Delete the admission webhooks that pods serve, because one whose nodes have gone would refuse the rest',
    `Delete ${all ? 'every node pool, declared or not' : 'the node pools'}: ${listed.join(', ') || 'none has nodes now'}`,
    `Give Karpenter up to ${timeout} s to remove their nodes, and then terminate those that remain. Disruption budgets DO NOT HOLD`,
  ];
  const effects = reasons.flatMap((reason): Effect[] => (reason ? [{ kind: 'delete', reason }] : []));
  return { kind: 'end-pools', pools, classes, stacks, dropsWebhooks, timeout, parts: [], effects };
}

/** The names of the objects of one of Karpenter's kinds that go with these parts. */
function ownNames(snapshot: Snapshot, parts: DeployedPart[], kind: { apiVersion: string; kind: string }): string[] {
  const held: Held[] = parts.flatMap(({ id }) => snapshot.contents?.holdings.get(id)?.held ?? []);
  const deleted = deletedWith(snapshot, [...snapshot.parts.keys()], true).filter((each) => held.includes(each));
  const names = deleted.flatMap(({ object }) => (object && groupKind(object) === groupKind(kind) ? object.name : []));
  return [
    ...new Set([
      ...poolsMadeBy(
        snapshot,
        parts.map(({ id }) => id),
      ),
      ...names,
    ]),
  ];
}

export function endingProblems(snapshot: Snapshot): Problem[] {
  const { unreachable, gone } = snapshot.inCluster ?? {};
  const blind =
    unreachable && !gone
      ? [
          warns(
            `Kubernetes is out of reach, so only the stacks can delete objects there, and a controller that is stuck takes much longer to get past: ${unreachable}`,
          ),
        ]
      : [];
  if (snapshot.manifest.kind !== 'attached' || gone) return blind;
  // The cluster lives on, and what its other users made there is theirs.
  const own = ownNames(snapshot, [...snapshot.parts.values()], NODE_POOL);
  const foreign = (snapshot.pools ?? []).filter(({ name }) => !own.includes(name)).map(({ name }) => name);
  const served = stillServed(snapshot, deletedWith(snapshot, [...snapshot.parts.keys()], true));
  return [
    ...blind,
    ...(foreign.length > 0 && partOfController(snapshot, 'karpenter')
      ? [
          blocks(
            `the cluster lives on, and Karpenter has nodes in ${firstFew(foreign)}, which this app does not declare; delete each with 'kubectl delete nodepool NAME' first`,
          ),
        ]
      : []),
    ...(served
      ? [
          blocks(
            `the cluster lives on, and the load balancer controller serves ${served}, which would not go with this app; delete that first`,
          ),
        ]
      : []),
  ];
}
