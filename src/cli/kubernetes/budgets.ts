interface Metadata {
  readonly name: string;
  readonly namespace?: string;
  readonly labels?: Record<string, string>;
  readonly annotations?: Record<string, string>;
  readonly deletionTimestamp?: string;
  readonly ownerReferences?: { kind: string; name?: string }[];
}

export interface Pod {
  readonly metadata: Metadata;
  readonly spec: { readonly nodeName?: string };
}

export interface LabelSelector {
  readonly matchLabels?: Record<string, string>;
  readonly matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

export interface DisruptionBudget {
  readonly metadata: Metadata;
  readonly spec: { readonly selector?: LabelSelector };
  readonly status?: { disruptionsAllowed?: number; currentHealthy?: number; desiredHealthy?: number };
}

/** An empty selector picks every pod in the namespace, and a missing one picks none. */
export function covers({ metadata, spec: { selector } }: DisruptionBudget, pod: Pod): boolean {
  if (!selector || metadata.namespace !== pod.metadata.namespace) return false;
  const labels = new Map(Object.entries(pod.metadata.labels ?? {}));
  const exact = Object.entries(selector.matchLabels ?? {}).every(([key, value]) => labels.get(key) === value);
  const meets = ({ key, operator, values = [] }: NonNullable<LabelSelector['matchExpressions']>[number]): boolean => {
    if (operator === 'Exists' || operator === 'DoesNotExist') return labels.has(key) === (operator === 'Exists');
    return values.some((value) => value === labels.get(key)) === (operator === 'In');
  };
  return exact && (selector.matchExpressions ?? []).every(meets);
}

/** Whether a drain has to move the pod. A static pod's owner is its node. */
export function mustMove({ metadata }: Pod): boolean {
  return (
    !metadata.deletionTimestamp && !metadata.ownerReferences?.some(({ kind }) => ['DaemonSet', 'Node'].includes(kind))
  );
}

export function idOf({ metadata }: { metadata: Metadata }): string {
  return `${metadata.namespace}/${metadata.name}`;
}

/** A line for each pod that a budget keeps from being evicted. */
export function blockedPods(pods: Pod[], budgets: DisruptionBudget[]): string[] {
  return pods.filter(mustMove).flatMap((pod) => {
    const covering = budgets.filter((budget) => covers(budget, pod));
    if (covering.length > 1) {
      return `pod ${idOf(pod)} is under several budgets (${covering.map(idOf).join(', ')}), and Kubernetes evicts no such pod`;
    }
    const [budget] = covering;
    if (!budget || (budget.status?.disruptionsAllowed ?? 0) > 0) return [];
    const { currentHealthy = 0, desiredHealthy = 0 } = budget.status ?? {};
    return `pod ${idOf(pod)} is held by the disruption budget ${idOf(budget)} (${currentHealthy} healthy, ${desiredHealthy} required)`;
  });
}
