/** How far Karpenter has come with replacing a pool's nodes, and what holds it up. */
import { POOL_LABEL } from '../../../contract/node-pools';
import { blockedPods, idOf } from '../../kubernetes/budgets';
import { isReady } from '../../kubernetes/conditions';
import type { NodeClaimObject, NodeClassObject, NodePoolObject } from '../../kubernetes/karpenter';
import { pauseNotice } from '../../kubernetes/pool-pause';
import type { Budgets } from '../../model/evidence';
import { karpenterRuns, poolOfNode } from '../../model/in-cluster';
import type { DisruptionFacts, PoolInstance, PoolObjects, PoolView } from '../../model/pools';

const DO_NOT_DISRUPT = 'karpenter.sh/do-not-disrupt';
const INITIALIZED = 'karpenter.sh/initialized';
const POOL_HASH = 'karpenter.sh/nodepool-hash';
const CLASS_HASH = 'karpenter.k8s.aws/ec2nodeclass-hash';

/** The nodes that have yet to go. For one that Kubernetes has no NodeClaim of, the preview's word is all that there is. */
export function nodesToGo({ nodes, images, objects }: PoolView, previewed: string[]): PoolInstance[] {
  const drifted = new Map(
    objects?.claims.map((claim) => [claim.status?.providerID?.split('/').at(-1), hasDrifted(claim, objects)]),
  );
  return nodes.filter(
    ({ instanceId, imageId }) =>
      !images.includes(imageId) || (drifted.get(instanceId) ?? previewed.includes(instanceId)),
  );
}

/** The condition follows the hashes only after a moment. */
function hasDrifted({ metadata, status }: NodeClaimObject, { pool, nodeClass }: PoolObjects): boolean {
  const differs = (owner: NodePoolObject | NodeClassObject | undefined, key: string): boolean => {
    const [theirs, ours] = [owner?.metadata.annotations ?? {}, metadata.annotations ?? {}];
    const comparable = theirs[key] && ours[key] && theirs[`${key}-version`] === ours[`${key}-version`];
    return Boolean(comparable) && theirs[key] !== ours[key];
  };
  const isMarked = status?.conditions?.some((each) => each.type === 'Drifted' && each.status === 'True') ?? false;
  return isMarked || differs(pool, POOL_HASH) || differs(nodeClass, CLASS_HASH);
}

/** Why the absence of drifted nodes proves nothing yet, or why the pool could start no new one. */
export function whyUnsettled({ pool, nodeClass }: PoolObjects): string | undefined {
  if (!pool || !nodeClass) return `its ${pool ? 'EC2NodeClass' : 'NodePool'} is not in the cluster`;
  for (const object of [nodeClass, pool]) {
    const conditions = object.status?.conditions ?? [];
    // Early releases do not say which generation they saw.
    const seen = conditions.flatMap(({ observedGeneration }) => observedGeneration ?? []);
    if (conditions.length === 0 || (seen.length > 0 && Math.max(...seen) < Object(object.metadata).generation)) {
      return `Karpenter has not yet read its ${object.kind}`;
    }
    if (isReady(object)) continue;
    const said = conditions.flatMap(({ status, message }) => (status !== 'True' && message) || []);
    return `its ${object.kind} is not Ready${said.length > 0 ? `: ${said.join('; ')}` : ''}`;
  }
  return undefined;
}

interface Budget {
  readonly nodes?: string;
  readonly reasons?: string[];
  readonly schedule?: string;
  readonly duration?: string;
}

/** The budgets in a NodePool's `spec` that let no drifted node go while they apply. */
export function closedBudgets(spec: object | undefined): Budget[] {
  const budgets: Budget[] = Object(Object(spec).disruption).budgets ?? [];
  return budgets.filter(({ nodes = '', reasons }) => /^0+%?$/.test(nodes) && (reasons?.includes('Drifted') ?? true));
}

/** A line for each node or pod among these that asks not to be disrupted. A pod may ask that for a time only. */
function shielded({ nodes, pods }: Pick<DisruptionFacts, 'nodes' | 'pods'>): string[] {
  const asks = (value = ''): boolean => value === 'true' || /^[\d.]+[a-z]/.test(value);
  return [
    ...nodes.filter(({ annotations }) => annotations?.[DO_NOT_DISRUPT] === 'true').map(({ name }) => `node ${name}`),
    ...pods
      .filter(({ metadata }) => !metadata.deletionTimestamp && asks(metadata.annotations?.[DO_NOT_DISRUPT]))
      .map((pod) => `pod ${idOf(pod)}`),
  ].map((who) => `${who} has the annotation ${DO_NOT_DISRUPT}`);
}

/** What would hold up a roll of these pools if it began now. */
export function holdsOnPools(names: string[], facts: DisruptionFacts): Budgets {
  const found = names.map((name) => {
    const nodes = facts.nodes.filter((node) => poolOfNode(node) === name);
    const pods = facts.pods.filter(({ spec }) => nodes.some((node) => node.name === spec.nodeName));
    const where = (line: string): string => `on pool:${name}, ${line}`;
    return { blocked: blockedPods(pods, facts.budgets).map(where), shielded: shielded({ nodes, pods }).map(where) };
  });
  return { blocked: found.flatMap((each) => each.blocked), shielded: found.flatMap((each) => each.shielded) };
}

/** All that can be seen to keep Karpenter from replacing these nodes. */
export function obstaclesTo(left: PoolInstance[], objects: PoolObjects, facts: DisruptionFacts): string[] {
  const { pool, claims } = objects;
  const isLeft = (id?: string): boolean => left.some(({ instanceId }) => instanceId === id);
  const nodes = facts.nodes.filter(({ instanceId }) => isLeft(instanceId));
  const pods = facts.pods.filter(({ spec }) => nodes.some(({ name }) => name === spec.nodeName));
  const names = [pool?.metadata.name, ...nodes.map(({ name }) => name)];
  const starting = claims.filter((claim) => !isReady(claim) && !claim.metadata.deletionTimestamp);
  // Karpenter counts these as nodes that it is disrupting, whether or not they have drifted.
  const broken = facts.nodes.filter(
    (node) => pool && poolOfNode(node) === pool.metadata.name && node.labels[INITIALIZED] === 'true' && !node.ready,
  );
  const lines = [
    ...(karpenterRuns(facts.pods) ? [] : ["no pod of Karpenter's controller is ready"]),
    ...[pauseNotice(pool) ?? []].flat(),
    ...broken.map(
      ({ name }) =>
        `node ${name} is not Ready, which counts against the pool's disruption budget; repair it, raise the budget, or run 'kubectl delete node ${name}'`,
    ),
    ...closedBudgets(pool?.spec).map(
      ({ schedule, duration }) =>
        `the pool's disruption budget lets no node go${schedule ? ` for ${duration} from each '${schedule}' (UTC)` : ''}`,
    ),
    ...shielded({ nodes, pods }),
    ...blockedPods(pods, facts.budgets),
    ...starting.map(({ metadata }) => `NodeClaim ${metadata.name} is not Ready`),
    ...facts.events
      .filter(({ involvedObject }) => names.includes(involvedObject.name))
      .map(({ involvedObject: { kind, name }, message }) => `Karpenter said of ${kind} ${name}: ${message}`),
  ];
  return [...new Set(lines)];
}

export function claimsOfPool(claims: NodeClaimObject[], name: string): NodeClaimObject[] {
  return claims.filter(({ metadata }) => metadata.labels?.[POOL_LABEL] === name);
}
