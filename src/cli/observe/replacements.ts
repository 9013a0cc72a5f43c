import { unless } from '../../common/errors';
import type { Cluster } from '../app/cluster';
import { unlessDenied } from '../aws/optional';
import { readParameter } from '../aws/parameters';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { CliError, ExitCode, refusal, toCliError } from '../framework/errors';
import { connectKubectl, kindOf } from '../kinds/kind';
import { machinesOf, ownNodes } from '../kinds/members';
import { mustMove } from '../kubernetes/budgets';
import { type KubeNode, listNodes, podsOn } from '../kubernetes/drain';
import type { Deployment } from '../model/deployment';
import { leftoversOf, type Replacement, replacementsParameter } from '../model/replacement';
import type { Live, LiveGroup, Scope, Snapshot } from '../model/snapshot';
import { replacingPaths } from '../templates/replacements';

export async function readReplacements({ aws, manifest }: Cluster): Promise<Replacement[]> {
  const path = replacementsParameter(manifest);
  const text = await readParameter(aws, path);
  try {
    return [...JSON.parse(text ?? '[]')].map(({ leaving, maxSizes, ...names }) => ({
      ...names,
      leaving: [...leaving],
      maxSizes: { ...maxSizes },
    }));
  } catch {
    throw new CliError(
      `the SSM parameter ${path} was edited, and kube-stacks can no longer read it; restore its previous version, or delete it`,
    );
  }
}

/** The replacements in progress, and the groups with what those add: the ones outside any stack, and their nodes. */
export async function observeReplacements(
  cluster: Cluster,
  deployment: Deployment,
  live: Live,
  { parts, versions, replacing }: Scope,
): Promise<Pick<Snapshot, 'replacements' | 'replacingPaths' | 'groups'>> {
  const denied = `a replacement in progress would go unnoticed; allow ssm:GetParameter on ${replacementsParameter(cluster.manifest)}`;
  const reading = readReplacements(cluster);
  const replacements = (await (replacing ? reading : unlessDenied(cluster.session, denied, reading))) ?? [];
  const unread = replacements.length > 0 && !parts && !versions && live.groups.every(({ part }) => part);
  const stackless = unread
    ? await unless('ResourceNotFoundException', kindOf(cluster).foreignGroups(cluster, deployment))
    : [];
  const groups = [...live.groups, ...(stackless ?? [])];
  if (!replacing) return { replacements, groups };

  const nodes = await readNodes(cluster);
  const own = replacements.filter(({ old }) => replacing.includes(old));
  const leftovers = own.flatMap((replacement) => leftoversOf({ groups }, replacement));
  const withNodes = async (group: LiveGroup): Promise<LiveGroup> => {
    if (!replacing.includes(group.name) && !leftovers.includes(group)) return group;
    const machines = await machinesOf(cluster, group);
    const members = ownNodes(group, machines, nodes);
    const receives = own.length === 0 && group.name !== replacing[0] && members.length > 0;
    const runsPods = receives && (await podsOn(await connectKubectl(cluster), members)).some(mustMove);
    return { ...group, machines, nodes: members, runsPods };
  };
  const all = await mapBounded(groups, READ_CONCURRENCY, withNodes);
  return { replacements, replacingPaths: replacingPaths(), groups: all };
}

async function readNodes(cluster: Cluster): Promise<KubeNode[]> {
  try {
    return await listNodes(await connectKubectl(cluster));
  } catch (error) {
    const { message, exitCode } = toCliError(error);
    throw exitCode === ExitCode.FAILED
      ? refusal(`a replacement needs Kubernetes, so nothing was changed: ${message}`)
      : error;
  }
}
