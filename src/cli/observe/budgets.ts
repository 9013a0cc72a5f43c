import { NODE_GROUP_LABEL } from '../../contract/deployed';
import type { Cluster } from '../app/cluster';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { toCliError } from '../framework/errors';
import { connectKubectl } from '../kinds/kind';
import { blockedPods, type DisruptionBudget, type Pod } from '../kubernetes/budgets';
import type { Kubectl } from '../kubernetes/kubectl';
import type { Budgets } from '../model/evidence';
import { holdsOnPools } from '../plan/pools/roll';
import { readDisruptionFacts } from './pools';

/** A private endpoint may be out of reach. The roll itself still honours the budgets, so that is no failure. */
export async function readBudgets(cluster: Cluster, groups: string[], pools: string[] = []): Promise<Budgets> {
  if (groups.length + pools.length === 0) return { blocked: [] };
  try {
    const kubectl = await connectKubectl(cluster);
    const blocked = groups.length > 0 ? await blockedOn(kubectl, groups) : [];
    if (pools.length === 0) return { blocked };
    const onPools = holdsOnPools(pools, await readDisruptionFacts(kubectl));
    return { ...onPools, blocked: [...blocked, ...onPools.blocked] };
  } catch (error) {
    return { blocked: [], unreadable: toCliError(error).message };
  }
}

async function blockedOn(kubectl: Kubectl, groups: string[]): Promise<string[]> {
  const list = async <T>(...args: string[]): Promise<T[]> =>
    (await kubectl.json<{ items: T[] }>(['get', ...args])).items;
  const budgets = await list<DisruptionBudget>('poddisruptionbudgets', '--all-namespaces');
  if (budgets.length === 0) return [];
  const nodes = await list<Pick<Pod, 'metadata'>>('nodes');
  const groupOf = new Map(nodes.map(({ metadata }) => [metadata.name, metadata.labels?.[NODE_GROUP_LABEL]]));
  const namespaces = [...new Set(budgets.map(({ metadata }) => metadata.namespace))];
  const running = await mapBounded(namespaces, READ_CONCURRENCY, (namespace) =>
    list<Pod>('pods', `--namespace=${namespace}`, '--field-selector=status.phase=Running'),
  );
  const pods = running.flat();
  return groups.flatMap((group) => {
    const onGroup = pods.filter(({ spec }) => groupOf.get(spec.nodeName ?? '') === group);
    return blockedPods(onGroup, budgets).map((line) => `on ${group}, ${line}`);
  });
}
