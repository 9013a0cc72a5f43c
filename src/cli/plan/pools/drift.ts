/**
 * Which edits make Karpenter replace a node, which it calls drift. These are the rules of Karpenter 1.14: `Hash()` of
 * NodePool and of EC2NodeClass, and `drift.go` in its core and in its provider for AWS.
 */
import { isDeepStrictEqual } from 'node:util';
import { isTree, omit, type Tree } from '../../../common/records';
import { meets, type Requirement } from '../../kubernetes/scheduling';
import type { PoolInstance } from '../../model/pools';
import { holdsLate, type PoolObject } from './objects';

export interface Drift {
  readonly reason: string;
  readonly instances: PoolInstance[];
  /** Otherwise they may or may not be replaced. */
  readonly certain: boolean;
}

/** Karpenter compares these with each node. Any change to another field of the class, but `ipPrefixCount`, replaces all. */
const SELECTORS = [
  'amiSelectorTerms',
  'subnetSelectorTerms',
  'securityGroupSelectorTerms',
  'capacityReservationSelectorTerms',
];
const UNHASHED = [...SELECTORS, 'ipPrefixCount'];

/** All but a change of image. */
export function driftsOf(pool: PoolObject, nodeClass: PoolObject, nodes: PoolInstance[]): Drift[] {
  const maybe = (reason: string): Drift => ({ reason, instances: nodes, certain: false });
  const putBack = [
    ...pool.putBack.filter((path) => path.startsWith('template')),
    ...nodeClass.putBack.filter((path) => path !== 'ipPrefixCount'),
  ];
  const byHand = putBack.length > 0 ? [maybe('settings that were edited in the cluster are put back')] : [];
  if (!pool.before || !pool.after || !nodeClass.before || !nodeClass.after) {
    return pool.edited || nodeClass.edited ? [maybe('its deployed settings could not be read')] : byHand;
  }

  const [before, after] = [
    wholeNodeFields(pool.before, nodeClass.before),
    wholeNodeFields(pool.after, nodeClass.after),
  ];
  const changed = Object.keys({ ...before, ...after }).filter((name) => !isSame(before[name], after[name]));
  // Another search may well find the same security groups.
  const searches = (name: string): boolean =>
    name === 'securityGroupSelectorTerms' && [before, after].some((side) => termsOf(side, name).some(({ id }) => !id));
  const late = changed.filter(
    (name) => name in before && name in after && (holdsLate([before[name], after[name]]) || searches(name)),
  );
  const known = changed.filter((name) => !late.includes(name));
  if (known.length > 0) {
    return [{ reason: `${[...known, ...late].join(', ')} changed`, instances: nodes, certain: true }];
  }
  return [
    ...requirementDrifts(requirementsOf(pool.before), requirementsOf(pool.after), nodes),
    ...subnetDrifts(nodeClass.before, nodeClass.after, nodes),
    ...(late.length > 0 ? [maybe(`${late.join(', ')} may come to something else`)] : []),
    ...(losesTerm(nodeClass.before, nodeClass.after, 'capacityReservationSelectorTerms')
      ? [maybe('a capacity reservation is no longer selected')]
      : []),
    ...(consolidates(pool.after) && !consolidates(pool.before)
      ? [maybe('Karpenter may now consolidate nodes that run pods')]
      : []),
    ...byHand,
  ];
}

/** By name, the fields that every node has to agree with. A node has exactly the security groups that are selected. */
function wholeNodeFields(pool: Tree, nodeClass: Tree): Tree {
  const { metadata = {}, spec = {} } = Object(pool.template);
  const { securityGroupSelectorTerms } = nodeClass;
  return { ...metadata, ...omit(spec, ['requirements']), ...omit(nodeClass, UNHASHED), securityGroupSelectorTerms };
}

/** Karpenter hashes a list as a set. */
function isSame(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(unordered(a), unordered(b));
}

function unordered(value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => JSON.stringify(unordered(item))).sort();
  if (!isTree(value)) return value;
  const keys = Object.keys(value).sort();
  // The kubelet's settings are hashed as text.
  return Object.fromEntries(keys.map((key) => [key, key === 'clusterDNS' ? value[key] : unordered(value[key])]));
}

function requirementsOf(pool: Tree): Requirement[] {
  return Object(Object(pool.template).spec).requirements ?? [];
}

function requirementDrifts(before: Requirement[], after: Requirement[], nodes: PoolInstance[]): Drift[] {
  const stricter = after.filter((term) => !before.some((old) => implies(old, term)));
  const verdicts = (node: PoolInstance): (boolean | undefined)[] =>
    stricter.map((term) => {
      const label = labelsOf(node)[term.key];
      return label === undefined || holdsLate(term) ? undefined : meets(term, label);
    });
  const failing = nodes.filter((node) => verdicts(node).includes(false));
  const doubtful = nodes.filter((node) => !failing.includes(node) && verdicts(node).includes(undefined));
  return [
    { reason: 'they no longer meet its requirements', instances: failing, certain: true },
    { reason: 'they may no longer meet its requirements', instances: doubtful, certain: false },
  ].filter(({ instances }) => instances.length > 0);
}

/** Whether every node that met the old term meets the new one. */
function implies(old: Requirement, term: Requirement): boolean {
  if (old.key !== term.key) return false;
  const [had, has] = [old.values ?? [], term.values ?? []];
  if (old.operator === term.operator && isSame(had, has)) return true;
  if (holdsLate([old, term])) return false;
  if (old.operator === 'In') return had.every((value) => meets(term, value));
  if (old.operator !== term.operator) return false;
  if (term.operator === 'NotIn') return has.every((value) => had.includes(value));
  return term.operator.startsWith('G') ? Number(has[0]) <= Number(had[0]) : Number(has[0]) >= Number(had[0]);
}

/** Those of a node's labels that follow from what EC2 says of its instance. */
function labelsOf({
  instanceType,
  architecture,
  zone,
  capacityType,
}: PoolInstance): Record<string, string | undefined> {
  const [family, size] = instanceType.split('.');
  const [, category, generation] = /^([a-z]+)(?:-\d+tb)?(\d+)/.exec(family) ?? [];
  return {
    'node.kubernetes.io/instance-type': instanceType,
    'kubernetes.io/arch': architecture,
    'topology.kubernetes.io/zone': zone,
    'karpenter.sh/capacity-type': capacityType,
    'karpenter.k8s.aws/instance-family': family,
    'karpenter.k8s.aws/instance-size': size,
    'karpenter.k8s.aws/instance-category': category,
    'karpenter.k8s.aws/instance-generation': generation,
  };
}

function subnetDrifts(before: Tree, after: Tree, nodes: PoolInstance[]): Drift[] {
  if (!losesTerm(before, after, 'subnetSelectorTerms')) return [];
  const terms = termsOf(after, 'subnetSelectorTerms');
  const instances = nodes.filter(({ subnetId }) => !terms.some(({ id }) => id && id === subnetId));
  const certain = terms.every(({ id }) => id && !holdsLate(id));
  const reason = certain ? "their subnet is no longer the pool's" : "their subnet may no longer be the pool's";
  return instances.length > 0 ? [{ reason, instances, certain }] : [];
}

function termsOf(nodeClass: Tree, field: string): Tree[] {
  return [nodeClass[field] ?? []].flat().map(Object);
}

function losesTerm(before: Tree, after: Tree, field: string): boolean {
  return termsOf(before, field).some((term) => !termsOf(after, field).some((each) => isSame(term, each)));
}

function consolidates(pool: Tree): boolean {
  const { consolidationPolicy, consolidateAfter } = Object(pool.disruption);
  return consolidationPolicy !== 'WhenEmpty' && consolidateAfter !== 'Never';
}
