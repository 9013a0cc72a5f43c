import { partId } from '../../../contract/manifest';
import { NodePoolOutput } from '../../../contract/node-pools';
import { MAX_KUBELET_SKEW, minorDistance, minorOf } from '../../../contract/versions';
import { counted } from '../../framework/text';
import { effectsIn, rollsIn, updatesIn } from '../../model/plan';
import { laggingNodes, nodesOf } from '../../model/pools';
import { blocks, type Problem, warns } from '../../model/problem';
import { outputOf } from '../../model/snapshot';
import { poolObjectsOf } from '../pools/objects';
import { closedBudgets } from '../pools/roll';
import { deployedIds, distance, type Situation } from './situation';

export function imageForEveryPool({ state, steps }: Situation): Problem[] {
  const ids = deployedIds(steps);
  return (state.manifest.nodePools ?? []).flatMap(({ name, version, images }) => {
    const id = partId('node-pool', name);
    if (!ids.includes(id)) return [];
    const minor = minorOf(version);
    const movesMinor = (outputOf(state, id, NodePoolOutput.VERSION) ?? minor) !== minor;
    return images.flatMap(({ architecture, policy, parameter, pinnedParameter }) => {
      const path = policy === 'latest' ? parameter : pinnedParameter;
      if (path && state.ssm.has(path) && state.ssm.get(path) === undefined) {
        return [blocks(`node pool ${name} has no ${architecture} image for ${minor}: ${path} is not published here`)];
      }
      return movesMinor && !path && policy !== 'locked'
        ? [warns(`node pool ${name} has its image by id; make sure that it is built for ${minor}`)]
        : [];
    });
  });
}

/** A pool counts by the version that it starts nodes at, and by those that its nodes report. */
export function poolSkew(situation: Situation): Problem[] {
  const { state, steps, evidence, rollback, awaitsPools } = situation;
  if (distance(situation) === 0) return [];
  const target = state.manifest.version;
  return (state.pools ?? []).flatMap((pool) => {
    const { name, part = '' } = pool;
    const reported = ({ instanceId }: { instanceId: string }): string[] =>
      [evidence.kubelets?.get(instanceId) ?? []].flat();
    const starts = outputOf(state, part, NodePoolOutput.VERSION);
    const running = nodesOf(pool).flatMap(reported);
    const versions = [...(starts ? [starts] : []), ...running];
    const unknown = (part ? laggingNodes(state, part) : nodesOf(pool)).filter((node) => reported(node).length === 0);
    const doubt =
      unknown.length > 0
        ? [warns(`the version of ${counted(unknown.length, 'node')} of node pool ${name} could not be read`)]
        : [];
    if (!rollback) {
      const old = versions.find((version) => minorDistance(target, version) > MAX_KUBELET_SKEW);
      const why = `node pool ${name} runs ${old}, more than ${MAX_KUBELET_SKEW} minors behind ${target}; raise it first`;
      return old ? [blocks(why)] : doubt;
    }
    const ahead = versions.find((version) => minorDistance(version, target) > 0);
    if (!deployedIds(steps).includes(part)) {
      return ahead ? [blocks(`node pool ${name} would stay at ${ahead}, ahead of ${target}`)] : doubt;
    }
    return (ahead || unknown.length > 0) && !awaitsPools && nodesOf(pool).length > 0
      ? [blocks(`the nodes of node pool ${name} have to go back before the control plane; leave out --roll-timeout 0`)]
      : [];
  });
}

/** What the pools' own settings do to a roll. */
export function poolBudgets({ state, steps, evidence, awaitsPools }: Situation): Problem[] {
  if (!state.pools) return [];
  const own = updatesIn(steps).flatMap((update) => {
    const { id, nodePool: name } = update.part;
    if (!name || !rollsIn([update]).some(({ nodes }) => nodes)) return [];
    const { before, after } = poolObjectsOf(state, id, update.circumstances.coming).pool;
    const isCertain = effectsIn([update], 'roll').some(({ nodes }) => nodes);
    const closed = closedBudgets(after).map(({ schedule, duration }) => {
      const budget = `the disruption budget of pool:${name} lets no node go`;
      if (schedule) return warns(`${budget} for ${duration} from each '${schedule}' (UTC)`);
      return awaitsPools && isCertain
        ? blocks(`${budget}; raise it, or pass --roll-timeout 0 to leave the nodes as they are until you do`)
        : warns(`${budget}, so they stay until you raise it`);
    });
    // A node keeps the period that it was started with.
    const grace = Object(Object(before?.template).spec).terminationGracePeriod;
    const forced = `pool:${name} has a terminationGracePeriod, so Karpenter deletes the pods that are left on a node after ${grace}, whatever their disruption budgets say`;
    return grace ? [...closed, warns(forced)] : closed;
  });
  return [...own, ...(evidence.budgets.shielded ?? []).map(warns)];
}
