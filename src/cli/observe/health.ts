import { isDenied } from '../../common/errors';
import { NEEDED_BY_NODES } from '../../contract/addon-versions';
import { parsePartId } from '../../contract/manifest';
import type { Cluster } from '../app/cluster';
import { describeAlarm } from '../aws/alarms';
import { describeAddon } from '../aws/eks';
import { describeAutoScalingGroup } from '../aws/instances';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { setupError, toCliError } from '../framework/errors';
import { readDeployment } from '../kinds/deployment';
import { readGroup } from '../kinds/groups';
import { connectKubectl } from '../kinds/kind';
import { machinesIn } from '../kinds/members';
import { poolInstances } from '../kinds/pools';
import { ConfigMap } from '../kubernetes/config-map';
import { listNodes } from '../kubernetes/drain';
import { isKubeFailure, type Kubectl } from '../kubernetes/kubectl';
import { listWorkloads, WORKLOAD_KINDS } from '../kubernetes/workloads';
import type { AlarmStates, GateEvidence, Health, Members } from '../model/health';
import { activeGate, type Intent } from '../model/intent';
import { nodesOf } from '../model/pools';
import type { LiveAddon, LiveGroup } from '../model/snapshot';
import { targetOf } from '../model/targets';

/** Each app that attaches to a cluster has runs of its own, and so its own baseline. */
export function baselineStore({ manifest: { attachment } }: Cluster, kubectl: Kubectl): ConfigMap {
  const suffix = attachment ? `-${attachment.toLowerCase().replace(/[^a-z0-9]/g, '-')}` : '';
  return new ConfigMap(kubectl, `kube-stacks${suffix}-health-baseline`);
}

/** Whether a run has stopped before its last gate. It only reads. */
export async function hasBaseline(cluster: Cluster): Promise<boolean> {
  return (await baselineStore(cluster, await connectKubectl(cluster)).read()) !== undefined;
}

export async function readGateEvidence(
  cluster: Cluster,
  intent: Intent,
  { groups, hasSteps }: { groups: LiveGroup[]; hasSteps: boolean },
): Promise<GateEvidence | undefined> {
  const gate = activeGate(intent);
  if (!gate) return undefined;
  const alarms = await readAlarms(cluster, gate.alarms);
  if (!gate.needsKubernetes) return { alarms };
  // Nothing else reads the instances of a managed group, so a denial would first show at the gate.
  const sample = groups.filter(({ part, autoScalingGroupName }) => part && autoScalingGroupName).slice(0, 1);
  if (hasSteps) await readMembers(cluster, sample);
  return { alarms, unreachable: await whyUnreachable(cluster, hasSteps) };
}

/** All that the gate would find it cannot do in Kubernetes, in a run that comes to a gate. */
async function whyUnreachable(cluster: Cluster, hasSteps: boolean): Promise<string | undefined> {
  try {
    if (!(await hasBaseline(cluster)) && !hasSteps) return undefined;
    const kubectl = await connectKubectl(cluster);
    const { forbidden } = await readKubernetes(kubectl);
    const verbs = await baselineStore(cluster, kubectl).deniedVerbs();
    const rights = [
      ...(forbidden.length > 0 ? [`list on ${forbidden.join(', ')}`] : []),
      ...(verbs.length > 0 ? [`${verbs.join(', ')} on ConfigMaps in kube-system`] : []),
    ];
    return rights.length > 0 ? `allow ${rights.join(', and ')}` : undefined;
  } catch (error) {
    return toCliError(error).message;
  }
}

/** The user asked for these by name, so a denial is an error. */
export async function readAlarms({ aws }: Cluster, names: string[]): Promise<AlarmStates> {
  try {
    return new Map(
      await mapBounded(names, READ_CONCURRENCY, async (name) => [name, await describeAlarm(aws, name)] as const),
    );
  } catch (error) {
    throw isDenied(error) ? setupError('--alarm needs cloudwatch:DescribeAlarms, which these credentials lack') : error;
  }
}

/** Those of `names` that nodes need and that are installed. A self-managed cluster's are plain DaemonSets. */
export async function readNeededAddons({ aws, manifest }: Cluster, names = NEEDED_BY_NODES): Promise<LiveAddon[]> {
  const needed = names.filter((name) => manifest.kind !== 'self-managed' && NEEDED_BY_NODES.includes(name));
  const found = await mapBounded(needed, READ_CONCURRENCY, async (name) => {
    const addon = await describeAddon(aws, manifest.name, name);
    return addon ? [{ name, version: addon.addonVersion ?? '', status: addon.status ?? '' }] : [];
  });
  return found.flat();
}

/** The groups that these parts hold now, which after a replacement are not those of the snapshot. */
export async function readGroupsIn(cluster: Cluster, ids: string[]): Promise<LiveGroup[]> {
  if (ids.length === 0) return [];
  const { parts } = await readDeployment(cluster);
  const held = ids.flatMap((id) => parts.get(id) ?? []);
  return (await mapBounded(held, READ_CONCURRENCY, (part) => readGroup(cluster, part))).flatMap((group) => group ?? []);
}

export function readMembers({ aws }: Cluster, groups: LiveGroup[]): Promise<Members[]> {
  return mapBounded(groups, READ_CONCURRENCY, async ({ name, autoScalingGroupName, desiredSize }) => {
    const group = autoScalingGroupName ? await describeAutoScalingGroup(aws, autoScalingGroupName) : undefined;
    const instanceIds = machinesIn(group).map(({ instanceId }) => instanceId);
    return { group: name, desired: group?.DesiredCapacity ?? desiredSize, instanceIds };
  });
}

/** A pool should have as many Ready nodes as it has instances. */
export async function readPoolMembers(cluster: Cluster, ids: string[]): Promise<Members[]> {
  const pools = ids.flatMap((id) => parsePartId(id) ?? []).filter(({ nodePool }) => nodePool);
  if (pools.length === 0) return [];
  const instances = await poolInstances(cluster);
  return pools.map((part) => {
    const instanceIds = nodesOf({ instances: instances.get(part.nodePool!) ?? [] }).map(({ instanceId }) => instanceId);
    return { group: targetOf(part), desired: instanceIds.length, instanceIds };
  });
}

/** The nodes and the workloads, and the kinds among them that the caller may not list. Any other failure throws. */
export async function readKubernetes(
  kubectl: Kubectl,
): Promise<Pick<Health, 'nodes' | 'workloads'> & { forbidden: string[] }> {
  const forbidden: string[] = [];
  const ifAllowed = <T>(kinds: string, list: Promise<T>): Promise<T | undefined> =>
    list.catch((error) => {
      if (!isKubeFailure(error, 'Forbidden')) throw error;
      forbidden.push(kinds);
      return undefined;
    });
  const nodes = await ifAllowed('nodes', listNodes(kubectl));
  const workloads = await mapBounded(WORKLOAD_KINDS, READ_CONCURRENCY, (kind) =>
    ifAllowed(`${kind}s`, listWorkloads(kubectl, kind)),
  );
  return { nodes, workloads: workloads.flatMap((each) => each ?? []), forbidden: forbidden.sort() };
}
