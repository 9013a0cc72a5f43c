import { CliError, refusal } from '../framework/errors';
import { blockedPods, type DisruptionBudget, type Pod } from './budgets';
import { isReady } from './conditions';
import type { Kubectl } from './kubectl';
import type { Taint } from './scheduling';

export interface DrainOptions {
  /** Seconds to wait for each node. */
  readonly timeout: number;
  /** Deletes pods instead of evicting them, whatever their budgets say, and pods that nothing would recreate. */
  readonly force?: boolean;
}

export interface KubeNode {
  readonly name: string;
  readonly instanceId?: string;
  readonly labels: Record<string, string>;
  readonly annotations?: Record<string, string>;
  readonly taints?: Taint[];
  readonly cordoned: boolean;
  readonly ready: boolean;
  readonly kubeletVersion?: string;
}

interface NodeObject {
  readonly metadata: { name: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  readonly spec: { providerID?: string; unschedulable?: boolean; taints?: Taint[] };
  readonly status: { conditions?: { type: string; status: string }[]; nodeInfo?: { kubeletVersion?: string } };
}

export async function listNodes(kubectl: Kubectl): Promise<KubeNode[]> {
  const { items } = await kubectl.json<{ items: NodeObject[] }>(['get', 'nodes']);
  return items.map(({ metadata, spec, status }) => ({
    name: metadata.name,
    instanceId: spec.providerID?.split('/').at(-1),
    labels: metadata.labels ?? {},
    annotations: metadata.annotations,
    taints: spec.taints,
    cordoned: spec.unschedulable ?? false,
    ready: isReady({ status }),
    kubeletVersion: status.nodeInfo?.kubeletVersion || undefined,
  }));
}

/** The pods on these nodes that have not finished. */
export async function podsOn<T extends Pod>(kubectl: Kubectl, nodes: KubeNode[]): Promise<T[]> {
  const names = new Set(nodes.map(({ name }) => name));
  return (await unfinishedPods<T>(kubectl)).filter(({ spec }) => names.has(spec.nodeName ?? ''));
}

export async function unfinishedPods<T extends Pod>(kubectl: Kubectl): Promise<T[]> {
  const unfinished = '--field-selector=status.phase!=Succeeded,status.phase!=Failed';
  return (await kubectl.json<{ items: T[] }>(['get', 'pods', '--all-namespaces', unfinished])).items;
}

export async function listBudgets(kubectl: Kubectl): Promise<DisruptionBudget[]> {
  return (await kubectl.json<{ items: DisruptionBudget[] }>(['get', 'poddisruptionbudgets', '--all-namespaces'])).items;
}

export async function setSchedulable(kubectl: Kubectl, nodes: KubeNode[], schedulable: boolean): Promise<void> {
  if (nodes.length > 0) await kubectl.run([schedulable ? 'uncordon' : 'cordon', ...nodes.map(({ name }) => name)]);
}

/** Cordons all the nodes first, so that no pod moves twice, and then empties them one by one. */
export async function drainNodes(kubectl: Kubectl, nodes: KubeNode[], options: DrainOptions): Promise<void> {
  await setSchedulable(kubectl, nodes, false);
  const { session } = kubectl;
  const forget = session.onClose(() =>
    session.progress("The nodes stay cordoned; 'kube-stacks drain nodegroup NAME --undo' uncordons them."),
  );
  await evictAll(kubectl, nodes, options).finally(forget);
}

/** Empties nodes that are cordoned, one by one. */
export async function evictAll(kubectl: Kubectl, nodes: KubeNode[], { timeout, force }: DrainOptions): Promise<void> {
  const flags = [
    '--ignore-daemonsets',
    '--delete-emptydir-data',
    `--timeout=${timeout}s`,
    // A dead kubelet never confirms that its pods have ended.
    '--skip-wait-for-delete-timeout=60',
    ...(force ? ['--force', '--disable-eviction'] : []),
  ];
  for (const { name } of nodes) {
    kubectl.session.progress(`Draining ${name}...`);
    const { exitCode, stderr } = await kubectl.attempt(['drain', name, ...flags], {
      stream: kubectl.session.options.verbose,
    });
    // An autoscaler may remove a node as soon as it is empty.
    if (exitCode !== 0 && (await listNodes(kubectl)).some((node) => node.name === name)) {
      throw await whyNotDrained(kubectl, name, stderr);
    }
  }
}

async function whyNotDrained(kubectl: Kubectl, node: string, stderr: string): Promise<CliError> {
  const unowned = stderr.match(/^cannot delete .*Pods that declare no controller[^:]*: (.*)$/m)?.[1];
  if (unowned) {
    return refusal(
      `node ${node} runs pods that nothing would recreate: ${unowned}\nMove them, or pass --force to delete them.`,
    );
  }
  const pods = await kubectl.json<{ items: Pod[] }>([
    'get',
    'pods',
    '--all-namespaces',
    `--field-selector=spec.nodeName=${node}`,
  ]);
  const blocked = blockedPods(pods.items, await listBudgets(kubectl));
  if (blocked.length === 0) return new CliError(`node ${node} did not drain: ${stderr.trim().split('\n').at(-1)}`);
  const remedy =
    'Make room for the pods elsewhere, wait longer with --timeout, or pass --force to override the budgets.';
  return refusal([`node ${node} did not drain:`, ...blocked.map((line) => `  ${line}`), remedy].join('\n'));
}
