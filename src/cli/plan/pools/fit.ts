import { POOL_LABEL } from '../../../contract/node-pools';
import { mustMove } from '../../kubernetes/budgets';
import { isReady } from '../../kubernetes/conditions';
import type { KubeNode } from '../../kubernetes/drain';
import type { NodeClassObject, NodePoolObject } from '../../kubernetes/karpenter';
import { pauseNotice } from '../../kubernetes/pool-pause';
import { quantity } from '../../kubernetes/quantity';
import {
  type Candidate,
  labelKeysOf,
  meets,
  type PlacedPod,
  type Requirement,
  whyUnplaceable,
} from '../../kubernetes/scheduling';
import { type KarpenterState, karpenterRuns, poolOfNode } from '../../model/in-cluster';
import { blocks, type Problem, warns } from '../../model/problem';
import { asCandidate, byReason } from '../checks/placement';

const ARCHITECTURE = 'kubernetes.io/arch';
const ZONE = 'topology.kubernetes.io/zone';
/** Karpenter reads each of these as the other label. */
const ALIASES: Record<string, string> = {
  'beta.kubernetes.io/arch': ARCHITECTURE,
  'beta.kubernetes.io/os': 'kubernetes.io/os',
  'beta.kubernetes.io/instance-type': 'node.kubernetes.io/instance-type',
  'failure-domain.beta.kubernetes.io/zone': ZONE,
  'failure-domain.beta.kubernetes.io/region': 'topology.kubernetes.io/region',
  'topology.ebs.csi.aws.com/zone': ZONE,
};
/** Labels whose values Karpenter chooses for a pod, as far as the pool leaves them open. */
const CHOSEN =
  /^(karpenter\.k8s\.aws\/|topology\.k8s\.aws\/|karpenter\.sh\/capacity-type$|kubernetes\.io\/(os|arch)$|node\.kubernetes\.io\/|topology\.kubernetes\.io\/)/;

/** Why Karpenter would start no node in the pool, whatever the pod. */
export function whyClosed({ pools, classes, pods }: KarpenterState, name: string): string | undefined {
  const pool = pools.find(({ metadata }) => metadata.name === name);
  if (!pool || pool.metadata.deletionTimestamp) {
    return `the cluster has no NodePool ${name}; give the pool a new revision, and run 'kube-stacks deploy --targets pool:${name}'`;
  }
  if (!karpenterRuns(pods)) return NO_CONTROLLER;
  if (!isReady(pool)) {
    const said = [classOf(classes, pool), pool]
      .map((each) => each?.status?.conditions?.find(({ type }) => type === 'Ready')?.message)
      .find(Boolean);
    return `pool:${name} is not Ready${said ? ` (${said})` : ''}; 'kubectl describe nodepool,ec2nodeclass ${name}' shows why`;
  }
  const [zero] =
    Object.entries(pool.spec.limits ?? {}).find(
      ([key, limit]) => ['cpu', 'memory', 'pods', 'nodes'].includes(key) && quantity(limit) === 0,
    ) ?? [];
  return (
    pauseNotice(pool) ??
    (zero && `pool:${name} has a limit of 0 on ${zero}, so it starts no node; raise or remove that limit`)
  );
}

export const NO_CONTROLLER =
  "Karpenter's controller has no ready pod; 'kubectl describe pods --namespace kube-system --selector app.kubernetes.io/name=karpenter' shows why";

/** Whether the pool can take the pods of these nodes. A pod that another node can take, such as Karpenter's own, may go there. */
export function fitProblems(state: KarpenterState, name: string, leaving: KubeNode[], forced = false): Problem[] {
  const { volumes, nodes } = state;
  const pool = state.pools.find(({ metadata }) => metadata.name === name)!;
  const hostOf = (pod: PlacedPod, among: KubeNode[]): KubeNode | undefined =>
    among.find((node) => node.name === pod.spec.nodeName);
  const pods = state.pods.filter((pod) => mustMove(pod) && hostOf(pod, leaving));
  const others = nodes
    .filter((node) => node.ready && !node.cordoned && !leaving.some((each) => each.name === node.name))
    .map(asCandidate);
  const shapes = new Map(
    pods.map((pod) => [pod, shapesFor(state, pool, [ARCHITECTURE, ...labelKeysOf(pod, volumes)])]),
  );
  const suiting = (pod: PlacedPod, all: Candidate[]): Candidate[] =>
    all.filter((node) => !whyUnplaceable(pod, volumes, [node]));
  const refused = byReason(pods, (pod) => {
    if (suiting(pod, [...shapes.get(pod)!, ...others]).length > 0) return undefined;
    const why = whyUnplaceable(pod, volumes, shapes.get(pod)!) ?? 'its requirements leave no image or no zone';
    return `could not run in pool:${name} or on any other node: ${why}`;
  });
  const crossing = byReason(pods, (pod) => {
    const from = hostOf(pod, leaving)?.labels[ARCHITECTURE];
    const possible = suiting(pod, shapes.get(pod)!).map(({ labels }) => labels[ARCHITECTURE]);
    const to = possible.find((each) => each && each !== from);
    return from && to
      ? `${possible.includes(from) ? 'may' : 'would'} move from ${from} to ${to}, which needs images for ${to}`
      : undefined;
  });
  const own = nodes.filter((node) => poolOfNode(node) === name);
  const wanted = [
    ...pods.filter((pod) => suiting(pod, shapes.get(pod)!).length > 0),
    ...state.pods.filter((pod) => hostOf(pod, own)),
  ];
  const excess = Object.entries(pool.spec.limits ?? {}).flatMap(([resource, limit]) =>
    wanted.reduce((sum, pod) => sum + requestOf(pod, resource), 0) > quantity(limit)
      ? `the pods request more ${resource} than the limit of pool:${name}, which is ${limit}`
      : [],
  );
  const { replicas } = pool.spec;
  return [
    ...[...refused, ...excess].map((line) =>
      forced ? warns(line) : blocks(`${line}. Change that, or pass --force, which also overrides disruption budgets`),
    ),
    ...crossing.map(warns),
    ...(replicas === undefined
      ? []
      : [warns(`pool:${name} has a fixed size of ${replicas}, and starts no node for a pod that waits`)]),
  ];
}

function classOf(classes: NodeClassObject[], { spec }: NodePoolObject): NodeClassObject | undefined {
  return classes.find(({ metadata }) => metadata.name === spec.template.spec.nodeClassRef.name);
}

/** The kinds of node that the pool can start, as far as they differ in these labels. */
function shapesFor({ classes }: KarpenterState, pool: NodePoolObject, keys: string[]): Candidate[] {
  const { metadata, spec } = pool.spec.template;
  const { amis = [], subnets = [] } = classOf(classes, pool)?.status ?? {};
  const fixed: Record<string, string> = {
    ...metadata?.labels,
    [POOL_LABEL]: pool.metadata.name,
    'kubernetes.io/hostname': '(new)',
  };
  const listed = (all: Requirement[], key: string): string[] =>
    all.flatMap((each) => (each.key === key && each.operator === 'In' ? (each.values ?? []) : []));
  const valuesOf = (key: string): (string | null)[] | undefined => {
    if (Object.hasOwn(fixed, key)) return [fixed[key]];
    const rules = (spec.requirements ?? []).filter((each) => (ALIASES[each.key] ?? each.key) === key);
    const offered =
      key === ZONE
        ? subnets.map(({ zone }) => zone)
        : listed(
            amis.flatMap(({ requirements = [] }) => requirements),
            key,
          );
    const known = offered.length > 0 ? offered : listed(rules, key);
    if (known.length > 0) return [...new Set(known)].filter((value) => rules.every((rule) => meets(rule, value)));
    if (rules.some(({ operator }) => operator === 'DoesNotExist')) return undefined;
    return rules.length > 0 || CHOSEN.test(key) ? [null] : undefined;
  };
  let shapes: Candidate['labels'][] = [{}];
  for (const key of new Set(keys.map((each) => ALIASES[each] ?? each))) {
    const values = valuesOf(key);
    const spellings = [key, ...Object.keys(ALIASES).filter((alias) => ALIASES[alias] === key)];
    const withValue = (labels: Candidate['labels'], value: string | null): Candidate['labels'] => ({
      ...labels,
      ...Object.fromEntries(spellings.map((each) => [each, value])),
    });
    if (values) shapes = shapes.flatMap((labels) => values.map((value) => withValue(labels, value)));
  }
  return shapes.map((labels) => ({ labels, taints: spec.taints ?? [] }));
}

/** At least this much. Init containers and what a node keeps for itself come on top. */
function requestOf({ spec: { containers = [] } }: PlacedPod, resource: string): number {
  return resource === 'pods'
    ? 1
    : containers.reduce((sum, { resources }) => sum + quantity(resources?.requests?.[resource] ?? 0), 0);
}
