import { Duration } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import type { Tree } from '../../../common/records';
import { NODE_CLASS } from '../../../contract/node-pools';
import type { Taint } from '../../../node-group/node-options';
import { checkKey } from '../../../node-group/private/labels';
import { checkInteger, isKnown, refuseOptions } from '../../../private/checks';
import { fail } from '../../../private/errors';
import {
  ConsolidationPolicy,
  DisruptionReason,
  type NodeDisruptionBudget,
  type NodePoolLimits,
} from '../node-pool-options';
import { NodeLabel } from '../node-requirement';
import { overrideNodePool } from './overrides';
import { isKarpenterKey } from './requirements';
import { checkSchedule } from './schedule';
import type { PoolSpec } from './spec';
import { durationOf, quantityOf, withUnit } from './units';
import { requireVersion } from './versions';

const MAX_LABELS = 100;
const MAX_BUDGETS = 50;

/** The `spec` of the NodePool. Karpenter replaces the nodes when its `template` changes, so a default there never may. */
export function nodePoolSpec(scope: IConstruct, spec: PoolSpec): Tree {
  const {
    labels = {},
    taints,
    startupTaints,
    expireAfter,
    terminationGracePeriod: grace,
    weight,
    limits,
  } = spec.options;
  checkLabels(scope, labels);
  checkInteger(scope, 'weight', weight, 1, 100);
  const expiry = expireAfter === undefined ? 'Never' : durationOf(scope, 'expireAfter', expireAfter);
  if (expireAfter?.toSeconds() === 0) {
    fail(
      scope,
      'expireAfter is 0, so each node would be removed as it starts; leave it out for nodes that never expire',
    );
  }
  return overrideNodePool(scope, spec, {
    template: {
      metadata: Object.keys(labels).length > 0 ? { labels } : undefined,
      spec: {
        nodeClassRef: { group: NODE_CLASS.apiVersion.split('/')[0], kind: NODE_CLASS.kind, name: spec.name },
        requirements: spec.requirements,
        taints: taintList(scope, taints),
        startupTaints: taintList(scope, startupTaints),
        expireAfter: expiry,
        terminationGracePeriod: grace === undefined ? undefined : durationOf(scope, 'terminationGracePeriod', grace),
      },
    },
    disruption: disruptionOf(scope, spec),
    limits: limits && limitsOf(scope, limits),
    weight,
  });
}

function checkLabels(scope: IConstruct, labels: Record<string, string>): void {
  const keys = Object.keys(labels);
  const reserved = keys.find((key) => isKarpenterKey(key) || key === NodeLabel.INSTANCE_TYPE);
  if (reserved) {
    fail(
      scope,
      `label '${reserved}' is Karpenter's to set; use a prefix of your own, or choose instances with requirements`,
    );
  }
  if (keys.length > MAX_LABELS) {
    fail(scope, `a pool takes at most ${MAX_LABELS} labels, got ${keys.length}; remove some`);
  }
}

function taintList(scope: IConstruct, taints: Taint[] = []): Tree[] | undefined {
  const reserved = taints.find(({ key }) => key === 'karpenter.sh/disrupted' || key === 'karpenter.sh/unregistered');
  if (reserved) fail(scope, `taint '${reserved.key}' is Karpenter's to set; leave it out`);
  // The CRD refuses an empty value.
  return taints.length > 0
    ? taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect }))
    : undefined;
}

function limitsOf(scope: IConstruct, { cpu, memory, resources = {} }: NodePoolLimits): Tree {
  for (const name of ['cpu', 'memory']) {
    if (name in resources) fail(scope, `limits.resources has '${name}'; use limits.${name}`);
  }
  const counts = Object.entries({ ...(cpu !== undefined && { cpu }), ...resources }).map(([name, amount]) => {
    checkKey(scope, 'limits.resources', name);
    checkInteger(scope, `the limit on ${name}`, amount ?? NaN, 0);
    return [name, withUnit(amount)];
  });
  return {
    ...Object.fromEntries(counts),
    memory: memory === undefined ? undefined : quantityOf(scope, 'limits.memory', memory),
  };
}

function disruptionOf(scope: IConstruct, { options: { disruption = {} }, karpenterVersion }: PoolSpec): Tree {
  const {
    consolidationPolicy: policy = ConsolidationPolicy.WHEN_EMPTY,
    consolidateAfter = Duration.minutes(5),
    budgets = [{ percentage: 10 }],
  } = disruption;
  if (!Object.values(ConsolidationPolicy).includes(policy)) {
    fail(scope, `disruption.consolidationPolicy ${JSON.stringify(policy)} is unknown; use a ConsolidationPolicy`);
  }
  if (policy === ConsolidationPolicy.BALANCED) {
    requireVersion(scope, karpenterVersion, '1.14.0', 'ConsolidationPolicy.BALANCED');
  }
  const never = policy === ConsolidationPolicy.NEVER;
  if (never) {
    refuseOptions(
      scope,
      disruption,
      ['consolidateAfter'],
      'has no meaning with ConsolidationPolicy.NEVER; leave it out',
    );
  }
  if (budgets.length < 1 || budgets.length > MAX_BUDGETS) {
    fail(
      scope,
      `disruption.budgets takes 1 to ${MAX_BUDGETS} budgets, got ${budgets.length}; for no limit, give { percentage: 100 }`,
    );
  }
  return {
    consolidationPolicy: never ? ConsolidationPolicy.WHEN_EMPTY : policy,
    consolidateAfter: never ? 'Never' : durationOf(scope, 'disruption.consolidateAfter', consolidateAfter),
    budgets: budgets.map((budget, index) => budgetOf(scope, `disruption.budgets[${index}]`, budget)),
  };
}

function budgetOf(scope: IConstruct, prop: string, budget: NodeDisruptionBudget): Tree {
  const { nodes, percentage, reasons, schedule, duration } = budget;
  if ((nodes === undefined) === (percentage === undefined)) {
    fail(scope, `${prop} needs either nodes or percentage; give one`);
  }
  checkInteger(scope, `${prop}.nodes`, nodes, 0);
  checkInteger(scope, `${prop}.percentage`, percentage, 0, 100);
  if (reasons && (reasons.length === 0 || !reasons.every((each) => Object.values(DisruptionReason).includes(each)))) {
    fail(scope, `${prop}.reasons is [${reasons.join(', ')}]; list values of DisruptionReason, or leave it out for all`);
  }
  if ((schedule === undefined) !== (duration === undefined)) {
    fail(
      scope,
      `${prop} has only one of schedule and duration; give both, or neither for a budget that always applies`,
    );
  }
  if (isKnown(schedule)) checkSchedule(scope, `${prop}.schedule`, schedule);
  return {
    nodes: nodes === undefined ? withUnit(percentage as number, '%') : withUnit(nodes),
    reasons: reasons && [...new Set(reasons)],
    schedule,
    duration: duration === undefined ? undefined : durationOf(scope, `${prop}.duration`, duration, 'minutes'),
  };
}
