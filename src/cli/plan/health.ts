import { NEEDED_BY_NODES } from '../../contract/addon-versions';
import { ExitCode } from '../framework/errors';
import type { KubeNode } from '../kubernetes/drain';
import type { Workload } from '../kubernetes/workloads';
import type { AlarmStates, Baseline, Finding, GateEvidence, Health, Members } from '../model/health';
import { blocks, type Problem } from '../model/problem';
import type { LiveAddon, Snapshot } from '../model/snapshot';
import { nodesNamed } from '../model/targets';

/** Longer than a week, so that a weekly job never forgets the gate that it failed. */
export const BASELINE_LIFETIME_DAYS = 14;

export function baselineOf(health: Health, run: Pick<Baseline, 'parts' | 'goesBack'>, now: Date): Baseline {
  const { nodes, members, workloads, addons } = health;
  return {
    format: 1,
    takenAt: now.toISOString(),
    usedAt: now.toISOString(),
    ...run,
    unreadyNodes: nodes && unready(nodes),
    lacking: Object.fromEntries(nodes ? members.map((each) => [each.group, lackOf(each, nodes).count]) : []),
    degradedAddons: degradedAddons(addons),
    workloads: Object.fromEntries(
      workloads.filter(({ ready }) => ready > 0).map((each) => [idOf(each), [each.ready, each.wanted]]),
    ),
  };
}

/** Undefined for text that somebody has edited, or that a newer release wrote. */
export function parseBaseline(text: string | undefined): Baseline | undefined {
  try {
    const stored: Baseline = JSON.parse(text ?? '');
    const lists = [stored.parts, stored.degradedAddons, stored.unreadyNodes ?? [], ...Object.values(stored.workloads)];
    const isWhole = lists.every(Array.isArray) && stored.lacking && Date.parse(stored.usedAt) > 0;
    return stored.format === 1 && isWhole ? stored : undefined;
  } catch {
    return undefined;
  }
}

/** Why a run that finds this baseline should take a new one. */
export function whyObsolete(stored: Baseline, goesBack: boolean, now: Date): string | undefined {
  // What the stopped run broke may stay broken until the way back has ended.
  if (goesBack && !stored.goesBack) return 'this run undoes the one that stored it';
  const days = (now.getTime() - Date.parse(stored.usedAt)) / 86_400_000;
  return days > BASELINE_LIFETIME_DAYS ? `no run has used it for ${Math.floor(days)} days` : undefined;
}

/** All that is wrong, whether or not it is new. */
export function troubleIn({ nodes, members, workloads, addons }: Health): string[] {
  return [
    ...unready(nodes ?? []).map(describeNode),
    ...members.flatMap((each) => (nodes ? describeLack(each, nodes, 0) : [])),
    ...degradedAddons(addons).map(describeAddon),
    ...workloads.filter(({ ready, wanted }) => ready < wanted).map(describeWorkload),
  ];
}

/** What is worse than in the baseline. The groups named in `whole` may lack no node, whatever they lacked before. */
export function regressions(baseline: Baseline, health: Health, whole: string[] = []): Finding[] {
  const { nodes, members, workloads, addons } = health;
  const { unreadyNodes, lacking } = baseline;
  const allowed = (group: string): number => {
    if (whole.includes(group)) return 0;
    return unreadyNodes ? (Object.hasOwn(lacking, group) ? lacking[group] : 0) : Infinity;
  };
  const messages = [
    ...unready(nodes ?? [])
      .filter((name) => unreadyNodes?.includes(name) === false)
      .map(describeNode),
    ...members.flatMap((each) => (nodes ? describeLack(each, nodes, allowed(each.group)) : [])),
    ...degradedAddons(addons)
      .filter((name) => !baseline.degradedAddons.includes(name))
      .map(describeAddon),
  ];
  return [
    ...messages.map((message) => ({ message })),
    ...workloads.flatMap((workload) => {
      const before = baseline.workloads[idOf(workload)];
      if (!before || workload.ready >= podsOwed(workload, before)) return [];
      return [{ message: `${describeWorkload(workload)}, and had ${before[0]} of ${before[1]}`, workload }];
    }),
  ];
}

/** A workload that was scaled down since owes fewer pods, and one that was scaled up owes no more. */
function podsOwed({ kind, wanted }: Workload, [wasReady, wasWanted]: [number, number]): number {
  const lacked = Math.max(wasWanted - wasReady, 0);
  // A daemon that ran on every node has to run on the new ones too.
  if (kind === 'DaemonSet' && lacked === 0) return wanted;
  return Math.min(wasReady, wasWanted, wanted - lacked);
}

/** The names of the add-ons that nodes need and that are not healthy. */
export function degradedAddons(addons: LiveAddon[]): string[] {
  return addons
    .filter(({ name, status }) => NEEDED_BY_NODES.includes(name) && status === 'DEGRADED')
    .map(({ name }) => name);
}

/** No node rolls while one of these is degraded, even if it was before the run, since the new node would not work. */
export function reasonsNotToRoll(addons: LiveAddon[]): string[] {
  return degradedAddons(addons).map(
    (name) => `${describeAddon(name)}. If replacing the nodes will fix that, pass --skip-checks health`,
  );
}

export function alarmTrouble(alarms: AlarmStates): string[] {
  return [...alarms].flatMap(([name, alarm]) => {
    if (!alarm) return `alarm ${name} does not exist`;
    return alarm.firing ? `alarm ${name} is in ALARM${alarm.reason && `: ${alarm.reason}`}` : [];
  });
}

/** What would make the gate fail whatever the steps do. */
export function gateProblems({ place }: Snapshot, evidence: GateEvidence | undefined, hasSteps: boolean): Problem[] {
  if (!evidence) return [];
  const missing = [...evidence.alarms].filter(([, alarm]) => !alarm).map(([name]) => `'${name}'`);
  if (missing.length > 0) {
    const message = `--alarm: account ${place.account} has no CloudWatch alarm ${missing.join(' or ')} in ${place.region}`;
    return [{ blocking: true, message, exitCode: ExitCode.USAGE }];
  }
  return [
    ...(evidence.unreachable ? [blocks(lacksKubernetes(evidence.unreachable))] : []),
    ...(hasSteps ? alarmTrouble(evidence.alarms) : []).map((trouble) =>
      blocks(`${trouble}\nNothing was changed. Wait until it has cleared, or leave out that --alarm.`),
    ),
  ];
}

export function lacksKubernetes(reason: string): string {
  return `the health gate needs Kubernetes: ${reason}\nPass --skip-checks health to go on without the gate.`;
}

function unready(nodes: KubeNode[]): string[] {
  return nodes.filter(({ ready }) => !ready).map(({ name }) => name);
}

function lackOf({ desired, instanceIds }: Members, nodes: KubeNode[]): { count: number; instanceIds: string[] } {
  const serving = new Set(nodes.filter(({ ready }) => ready).map(({ instanceId }) => instanceId));
  const idle = instanceIds.filter((id) => !serving.has(id));
  return { count: idle.length + Math.max(desired - instanceIds.length, 0), instanceIds: idle };
}

function describeLack(members: Members, nodes: KubeNode[], allowed: number): string[] {
  const { count, instanceIds } = lackOf(members, nodes);
  if (count <= allowed) return [];
  const size = Math.max(members.desired, members.instanceIds.length);
  const reasons = instanceIds.map((id) => {
    const node = nodes.find(({ instanceId }) => instanceId === id);
    return node ? `${node.name} is not Ready` : `${id} has not joined`;
  });
  if (count > reasons.length) reasons.push(`${count - reasons.length} not launched`);
  return [`${nodesNamed(members.group)} has ${size - count} of ${size} nodes Ready (${reasons.join(', ')})`];
}

function describeNode(name: string): string {
  return `node ${name} is not Ready`;
}

function describeAddon(name: string): string {
  return `EKS reports ${name} as DEGRADED, and new nodes need it; 'aws eks describe-addon' says why`;
}

function describeWorkload(workload: Workload): string {
  return `${idOf(workload)} has ${workload.ready} of ${workload.wanted} pods ready`;
}

function idOf({ kind, namespace, name }: Workload): string {
  return `${kind} ${namespace}/${name}`;
}
