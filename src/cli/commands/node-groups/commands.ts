import { Option } from 'commander';
import { groupOptions } from '../../config/group-options';
import { type Registry, wholeNumber } from '../../framework/command';
import type { DrainOptions } from '../../kubernetes/drain';
import type { Draining } from '../../model/intent';
import { draining, gateOptions, skipChecksOption, skipDrain } from '../options';
import type { ReplaceOptions } from './replace';
import type { ScaleOptions } from './scale';
import { sizeOptions } from '../../config/size-options';

export function registerNodeGroupCommands(registry: Registry): void {
  registry.group('get', 'List clusters, node groups, or the service accounts of a cluster file');
  registry.command({
    usage: 'get nodegroups [name]',
    aliases: ['nodegroup', 'ng'],
    summary: 'List the node groups that are deployed or in the code',
    details: 'A group that is deployed but no longer in the code is marked as an orphan.',
    examples: ['kube-stacks get nodegroups', 'kube-stacks get nodegroups web --output json'],
    run: async (session, _options, name) => (await import('./get.js')).getNodeGroups(session, name),
  });
  registry.group('create', 'Create a node group');
  registry.command<Record<string, unknown>>({
    usage: 'create nodegroup [name]',
    aliases: ['ng'],
    summary: 'Deploy one node group, and no other',
    details:
      'In a CDK app, declare the group in the code first. With a cluster file, it can also add a new group to the file, which the options describe.',
    examples: ['kube-stacks create nodegroup web', 'kube-stacks create nodegroup batch -f cluster.yaml'],
    options: groupOptions(),
    changes: true,
    run: async (session, options, name) => (await import('./create.js')).createNodeGroup(session, options, name),
  });
  registry.group('scale', 'Change the size of a node group');
  registry.command<ScaleOptions>({
    usage: 'scale nodegroup <name>',
    aliases: ['ng'],
    summary: 'Set the number of nodes, between the minimum and maximum in the code',
    details:
      'Later deploys keep the new size. To scale down, it drains the nodes that it removes. With a cluster file, ' +
      'it edits the file and deploys the group.',
    examples: ['kube-stacks scale nodegroup web --nodes 5'],
    options: [
      ...sizeOptions({
        min: 'the new lower bound, for a cluster file',
        max: 'the new upper bound, for a cluster file',
      }),
      ...draining(),
      skipDrain(),
      skipChecksOption(),
    ],
    changes: true,
    usesKubectl: true,
    deploysTemplates: false,
    run: async (session, options, name) => (await import('./scale.js')).scaleNodeGroup(session, options, name),
  });
  registry.group('drain', 'Move the pods off a node group');
  registry.command<DrainOptions & { undo?: boolean }>({
    usage: 'drain nodegroup <name>',
    aliases: ['ng'],
    summary: "Cordon a group's nodes and evict their pods",
    details: 'If a disruption budget blocks an eviction, it stops and names the pod and the budget.',
    examples: ['kube-stacks drain nodegroup web', 'kube-stacks drain nodegroup web --undo'],
    options: [new Option('--undo', 'uncordon the nodes').conflicts('force'), ...draining()],
    changes: true,
    usesKubectl: true,
    deploysTemplates: false,
    run: async (session, options, name) => (await import('./drain.js')).drainNodeGroup(session, options, name),
  });
  registry.group('replace', 'Replace a node group');
  registry.command<ReplaceOptions>({
    usage: 'replace nodegroup <name>',
    aliases: ['ng'],
    summary: 'Start new nodes, move the pods to them, and delete the old group last',
    details:
      'Use it after an edit that needs a new managed group, such as a new instance type. To move the pods to a ' +
      'group of another name or to a Karpenter pool, add --with. It respects disruption budgets, and waits for ' +
      'the cluster to be healthy after each batch of nodes. If it stops, both groups keep running, and you can ' +
      'run it again to resume. If the old group does not belong to this app, it is drained but not deleted.',
    examples: [
      'kube-stacks replace nodegroup web',
      'kube-stacks replace nodegroup old --with web --max-unavailable 2 --keep-old',
      'kube-stacks replace nodegroup old --with pool:general',
      'kube-stacks replace nodegroup old --undo',
    ],
    options: [
      new Option(
        '--with <name>',
        'the group in the code to move the pods to, which is deployed if necessary, or pool:NAME for a deployed Karpenter pool',
      ),
      new Option('--max-unavailable <count>', 'how many nodes to drain at once').argParser(wholeNumber(1)).default(1),
      new Option('--keep-old', 'stop before the old group is deleted'),
      new Option(
        '--undo',
        'go back: uncordon the old nodes, and drain the new group unless it already had pods of its own',
      ).conflicts('keepOld'),
      ...draining(),
      ...gateOptions(),
      skipChecksOption(),
    ],
    changes: true,
    usesKubectl: true,
    run: async (session, options, name) => (await import('./replace.js')).replaceNodeGroup(session, options, name),
  });
  registry.group('delete', 'Delete a node group or the cluster');
  registry.command<Draining>({
    usage: 'delete nodegroup <name>',
    aliases: ['ng'],
    summary: 'Drain a node group and delete its stack',
    details:
      'If a disruption budget blocks the drain, nothing is deleted. For a cluster that comes from a file, it also takes the group out of the file.',
    examples: ['kube-stacks delete nodegroup web', 'kube-stacks delete nodegroup web --force --yes'],
    options: [...draining(), skipDrain()],
    changes: true,
    usesKubectl: true,
    run: async (session, options, name) => (await import('./delete.js')).deleteNodeGroup(session, options, name),
  });
  registry.command<Draining>({
    usage: 'prune',
    summary: 'Delete the node groups, node pools and workloads that are no longer in the code',
    details:
      'It drains groups and pools before it deletes them. It keeps a controller that something still needs. It ' +
      'also deletes the Addons stack if that has left the code and no nodes need it. It refuses to start while a ' +
      'group or pool in the code is not running, because that may be the old one under a new name. It also ' +
      'refuses to delete a Kubernetes object or Helm release that you have moved to a stack that is not deployed ' +
      'with it yet.',
    examples: ['kube-stacks prune --dry-run', 'kube-stacks prune --yes'],
    options: [...draining(), skipDrain()],
    changes: true,
    usesKubectl: true,
    run: async (session, options) => (await import('./delete.js')).prune(session, options),
  });
}
