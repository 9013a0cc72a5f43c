// A stand-in for kubectl. It knows the calls that kube-stacks makes to judge health and to drain, and refuses the rest.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { parse } from 'yaml';
import { type Cell, table } from '../src/cli/framework/text';
import { NODE_GROUP_LABEL } from '../src/contract/deployed';
import type { Emulator } from '../test/support/emulator';
import { chooseCluster, machinesOf } from './account';
import type { SandboxCommand } from './commands';
import { Kubernetes, type Node, type Pod } from './kubernetes';

const HELP = `This is the sandbox's stand-in for kubectl. No Kubernetes runs here.

It shows each of the emulator's instances as a Ready node. It also shows a made-up Deployment, shop,
with three pods and a disruption budget that keeps two of them running.

  kubectl get nodes|pods|deployments|pdb [-o json]
  kubectl cordon|uncordon|drain NODE`;

const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
const OPTIONS = {
  help: { ...flag, short: 'h' },
  kubeconfig: text,
  output: { ...text, short: 'o' },
  namespace: { ...text, short: 'n' },
  'all-namespaces': { ...flag, short: 'A' },
  'field-selector': text,
  raw: text,
  'disable-eviction': flag,
  // These change nothing here.
  filename: text,
  overwrite: flag,
  force: flag,
  timeout: text,
  'request-timeout': text,
  'ignore-daemonsets': flag,
  'delete-emptydir-data': flag,
  'skip-wait-for-delete-timeout': text,
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

/** What the API server would answer. kube-stacks tells these apart by the reason. */
class ServerError extends Error {
  constructor(reason: 'NotFound' | 'AlreadyExists', what: string) {
    super(`Error from server (${reason}): ${what}`);
  }
}

function unknown(what: string): Error {
  return new Error(`the sandbox's stand-in for kubectl does not know ${what}. See 'kubectl --help'.`);
}

export function kubectl(aws: Emulator): SandboxCommand {
  const clusters = new Map<string, Kubernetes>();
  return async ({ args, input, cwd }) => {
    try {
      const { flags, words } = parseArguments(args);
      if (flags.help || words.length === 0) return HELP;
      const named = clusterIn(resolve(cwd, flags.kubeconfig ?? process.env.KUBECONFIG ?? ''));
      const name = await chooseCluster(aws, named, "Choose one with 'kube-stacks kubeconfig'.");
      const kubernetes = clusters.get(name) ?? new Kubernetes();
      clusters.set(name, kubernetes);
      kubernetes.follow(await machinesOf(aws, name));
      return flags.raw ? raw(kubernetes, words[0], flags.raw, input) : act(kubernetes, words, flags);
    } catch (error) {
      throw error instanceof ServerError ? error : new Error(`error: ${(error as Error).message}`);
    }
  };
}

function parseArguments(args: string[]): { flags: Flags; words: string[] } {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  for (const token of tokens) if (token.kind === 'option' && !(token.name in OPTIONS)) throw unknown(token.rawName);
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  return { flags: values, words: positionals };
}

/** All the emulator's clusters have one endpoint, so this goes by the name that kube-stacks gave the entry. */
function clusterIn(kubeconfig: string): string | undefined {
  if (!existsSync(kubeconfig)) return undefined;
  const config = parse(readFileSync(kubeconfig, 'utf8'));
  const current = config?.contexts?.find(({ name }: { name: string }) => name === config['current-context']);
  return current?.context.cluster.split('.')[0];
}

function act(kubernetes: Kubernetes, [verb, ...words]: string[], flags: Flags): string {
  const eachNode = (names: string[], done: string, change: (node: Node) => unknown): string => {
    if (names.length === 0) throw new Error(`${verb} needs a node's name. 'kubectl get nodes' lists them.`);
    const missing = names.filter((name) => !kubernetes.node(name));
    for (const node of names.flatMap((name) => kubernetes.node(name) ?? [])) change(node);
    if (missing.length > 0) throw new ServerError('NotFound', `no node is named ${missing.join(', ')}`);
    return names.map((name) => `node/${name} ${done}`).join('\n');
  };
  if (verb === 'get' && words.length === 1) return get(kubernetes, words[0], flags);
  if (verb === 'cordon' || verb === 'uncordon') {
    return eachNode(words, `${verb}ed`, ({ spec }) => (spec.unschedulable = verb === 'cordon'));
  }
  if (verb === 'drain') {
    return eachNode(words, 'drained', (node) => kubernetes.drain(node, { ignoreBudget: flags['disable-eviction'] }));
  }
  if (verb === 'annotate' && words[0] === 'nodes') {
    const changes = words.filter((word) => /=|-$/.test(word));
    const names = words.slice(1).filter((word) => !changes.includes(word));
    return eachNode(names, 'annotated', ({ metadata: { annotations } }) => {
      for (const [key, value] of changes.map((change) => change.split(/=(.*)/s))) {
        if (value === undefined) delete annotations[key.slice(0, -1)];
        else annotations[key] = value;
      }
    });
  }
  throw unknown(`'${[verb, ...words].join(' ')}'`);
}

function get(kubernetes: Kubernetes, kind: string, flags: Flags): string {
  const { output, namespace = 'default', 'field-selector': fields } = flags;
  if (output && output !== 'json' && output !== 'wide') throw unknown(`the output '${output}'`);
  const show = <T>(items: T[], header: string[], row: (item: T) => Cell[]): string => {
    if (output === 'json') return JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, undefined, 2);
    return items.length > 0 ? table(header, items.map(row)) : 'No resources found';
  };
  const inNamespace = <T>(...items: T[]): T[] => (namespace === 'default' || flags['all-namespaces'] ? items : []);

  if (/^(po|pods?)$/.test(kind)) {
    const pods = inNamespace(...kubernetes.pods).filter((pod) => !fields || hasFields(pod, fields));
    return show(pods, ['NAME', 'STATUS', 'NODE'], (pod) => [pod.metadata.name, pod.status.phase, pod.spec.nodeName]);
  }
  if (fields) throw unknown(`--field-selector for ${kind}`);
  if (/^(no|nodes?)$/.test(kind)) {
    return show(kubernetes.nodes, ['NAME', 'STATUS', 'GROUP', 'TYPE'], ({ metadata: { name, labels }, spec }) => [
      name,
      spec.unschedulable ? 'Ready,SchedulingDisabled' : 'Ready',
      labels[NODE_GROUP_LABEL],
      labels['node.kubernetes.io/instance-type'],
    ]);
  }
  if (/^(deploy|deployments?)(\.apps)?$/.test(kind)) {
    return show(inNamespace(kubernetes.deployment), ['NAME', 'READY'], ({ metadata, spec, status }) => [
      metadata.name,
      `${status.readyReplicas}/${spec.replicas}`,
    ]);
  }
  if (/^(pdb|poddisruptionbudgets?)$/.test(kind)) {
    const header = ['NAME', 'MIN AVAILABLE', 'ALLOWED DISRUPTIONS'];
    return show(inNamespace(kubernetes.budget), header, ({ metadata, spec, status }) => [
      metadata.name,
      spec.minAvailable,
      status.disruptionsAllowed,
    ]);
  }
  if (/^(stateful|daemon)sets?(\.apps)?$/.test(kind)) return show([], [], () => []);
  throw new Error(`the sandbox's stand-in doesn't have a resource type "${kind}". See 'kubectl --help'.`);
}

function hasFields({ spec, status }: Pod, selector: string): boolean {
  const values: Record<string, string | undefined> = { 'spec.nodeName': spec.nodeName, 'status.phase': status.phase };
  return selector.split(',').every((term) => {
    const [field, operator, wanted] = term.split(/(!?=)/);
    if (!(field in values)) throw unknown(`the field ${field}`);
    return (values[field] === wanted) === (operator === '=');
  });
}

function raw({ configMaps }: Kubernetes, verb: string, path: string, body: string): string {
  if (verb === 'get' && path === '/version') return '{}';
  if (verb === 'create' && path.endsWith('/selfsubjectaccessreviews')) return '{"status":{"allowed":true}}';
  const match = path.match(/^\/api\/v1\/namespaces\/kube-system\/configmaps(?:\/(.+))?$/);
  if (!match || !['get', 'create', 'replace', 'delete'].includes(verb)) throw unknown(`'${verb} --raw ${path}'`);
  const name: string = verb === 'create' ? JSON.parse(body).metadata.name : match[1];
  const stored = configMaps.get(name);
  if (verb === 'create' && stored) throw new ServerError('AlreadyExists', `the ConfigMap ${name} exists`);
  if (verb !== 'create' && !stored) throw new ServerError('NotFound', `no ConfigMap is named ${name}`);
  if (verb === 'delete') configMaps.delete(name);
  else if (verb !== 'get') configMaps.set(name, body);
  return configMaps.get(name) ?? '';
}
