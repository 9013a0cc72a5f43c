import { InvalidArgumentError, Option } from 'commander';
import { commaList, type Registry, wholeNumber } from './framework/command';
import type { DrainOptions } from './kubernetes/drain';
import type { KubeconfigOptions } from './kubernetes/kubeconfig';
import type { DeleteOptions } from './node-groups/delete';
import type { ScaleOptions } from './node-groups/scale';
import { sizeOptions } from './node-groups/size-options';

const targets = (): Option =>
  new Option(
    '-t, --targets <names>',
    'all (the default), network, support, etcd, control-plane, node-support, addons or node group names, separated by commas',
  ).argParser(commaList);
const concurrency = (): Option =>
  new Option('--concurrency <count>', 'how many independent stacks to work on at once; 4 by default').argParser(
    wholeNumber(1),
  );
const draining = (): Option[] => [
  new Option('--timeout <seconds>', 'how long to wait for each node to drain').argParser(wholeNumber(1)).default(300),
  new Option('--force', 'delete pods even if a disruption budget forbids it, or nothing would recreate them'),
];
const skipDrain = (): Option =>
  new Option('--skip-drain', 'do not contact Kubernetes, as for nodes that never joined').conflicts('force');

/** Otherwise a role's bare name would be written, and fail only when kubectl first runs. */
function roleArn(value: string): string {
  if (/^arn:[\w-]+:iam::\d{12}:role\/./.test(value)) return value;
  throw new InvalidArgumentError("Give a role's ARN, such as arn:aws:iam::111111111111:role/Admin.");
}

export function registerClusterCommands(registry: Registry): void {
  registerDeploy(registry);
  registerNodeGroups(registry);
  registerRemoval(registry);
  registry.command<KubeconfigOptions>({
    usage: 'kubeconfig',
    summary: 'Add the cluster to your kubeconfig',
    details: 'Other entries stay as they are. For an EKS cluster the entry gets its tokens from the AWS CLI.',
    examples: [
      'kube-stacks kubeconfig',
      'kube-stacks kubeconfig --alias prod --role-arn arn:aws:iam::111111111111:role/Admin',
    ],
    options: [
      new Option('--kubeconfig <file>', 'the file to write; by default from KUBECONFIG, or ~/.kube/config'),
      new Option('--alias <name>', 'the name of the context; by default CLUSTER.REGION.ACCOUNT'),
      new Option('--role-arn <arn>', 'a role for kubectl to assume, for an EKS cluster').argParser(roleArn),
      new Option('--keep-context', 'leave the current context as it is'),
      new Option('--print', 'print a kubeconfig with this entry alone, and write no file'),
    ],
    changes: true,
    run: async (session, options) => (await import('./kubernetes/kubeconfig.js')).writeKubeconfig(session, options),
  });
}

function registerDeploy(registry: Registry): void {
  registry.command<{ targets?: string[]; concurrency?: number }>({
    usage: 'deploy',
    summary: 'Deploy the cluster, or only some of its parts',
    details:
      'Parts that are not targets do not change. It asks first if nodes would roll or go, the version would change, a resource would be removed, or access would change.',
    examples: [
      'kube-stacks deploy',
      'kube-stacks deploy --targets control-plane',
      'kube-stacks deploy --targets web,batch --yes',
    ],
    options: [targets(), concurrency()],
    changes: true,
    run: async (session, options) => (await import('./deploy/deploy.js')).deploy(session, options),
  });
  registry.command<{ targets?: string[]; fail?: boolean }>({
    usage: 'diff',
    summary: 'Show what a deploy would change',
    details: 'It says which groups would roll or be replaced, and from which release to which. It only reads.',
    examples: ['kube-stacks diff --targets web', 'kube-stacks diff --fail --output json'],
    options: [targets(), new Option('--fail', 'exit with 3 if anything would change')],
    run: async (session, options) => (await import('./deploy/deploy.js')).diff(session, options),
  });
}

function registerNodeGroups(registry: Registry): void {
  registry.group('get', 'List node groups, or the service accounts of a cluster file');
  registry.command({
    usage: 'get nodegroups [name]',
    aliases: ['nodegroup', 'ng'],
    summary: 'List the node groups: deployed, only declared, and orphaned',
    details: 'An orphan is deployed but no longer in the code.',
    examples: ['kube-stacks get nodegroups', 'kube-stacks get nodegroups web --output json'],
    run: async (session, _options, name) => (await import('./node-groups/get.js')).getNodeGroups(session, name),
  });
  registry.group('create', 'Create a node group');
  registry.command<Record<string, unknown>>({
    usage: 'create nodegroup [name]',
    aliases: ['ng'],
    summary: 'Deploy one declared node group, and no other',
    details: 'For a cluster that comes from a file, it adds a group that the file lacks, as the options describe it.',
    examples: ['kube-stacks create nodegroup web', 'kube-stacks create nodegroup batch -f cluster.yaml'],
    options: registry.extensions.clusterFileEditor?.createOptions,
    changes: true,
    run: async (session, options, name) =>
      (await import('./node-groups/create.js')).createNodeGroup(session, options, name),
  });
  registry.group('scale', 'Change the size of a node group');
  registry.command<ScaleOptions>({
    usage: 'scale nodegroup <name>',
    aliases: ['ng'],
    summary: 'Set the number of nodes, within the declared bounds',
    details:
      'Later deploys keep the size. Scaling down drains the nodes that go. For a cluster that comes from a file, it edits the file and deploys the group.',
    examples: ['kube-stacks scale nodegroup web --nodes 5'],
    options: [
      ...sizeOptions({ min: 'the new lower bound, for a cluster file', max: 'the new upper bound, for a cluster file' }),
      ...draining(),
      skipDrain(),
    ],
    changes: true,
    usesKubectl: true,
    run: async (session, options, name) =>
      (await import('./node-groups/scale.js')).scaleNodeGroup(session, options, name),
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
    run: async (session, options, name) =>
      (await import('./node-groups/drain.js')).drainNodeGroup(session, options, name),
  });
}

function registerRemoval(registry: Registry): void {
  registry.group('delete', 'Delete a node group or the cluster');
  registry.command<DeleteOptions>({
    usage: 'delete nodegroup <name>',
    aliases: ['ng'],
    summary: 'Drain a node group and delete its stack',
    details:
      'If a disruption budget blocks the drain, nothing is deleted. For a cluster that comes from a file, it also takes the group out of the file.',
    examples: ['kube-stacks delete nodegroup web', 'kube-stacks delete nodegroup web --force --yes'],
    options: [...draining(), skipDrain()],
    changes: true,
    usesKubectl: true,
    run: async (session, options, name) =>
      (await import('./node-groups/delete.js')).deleteNodeGroup(session, options, name),
  });
  registry.command<{ concurrency?: number }>({
    usage: 'delete cluster',
    summary: 'Delete every stack of the cluster, and what Kubernetes left in its VPC',
    details:
      'It removes only what provably belongs to the cluster, reports what is retained, and can be run again after a failure. It drains nothing.',
    examples: ['kube-stacks delete cluster --dry-run', 'kube-stacks delete cluster --yes'],
    options: [concurrency()],
    changes: true,
    run: async (session, options) => (await import('./teardown/delete-cluster.js')).deleteCluster(session, options),
  });
  registry.command<DeleteOptions>({
    usage: 'prune',
    summary: 'Drain and delete the node groups that are no longer in the code',
    examples: ['kube-stacks prune --dry-run', 'kube-stacks prune --yes'],
    options: [...draining(), skipDrain()],
    changes: true,
    usesKubectl: true,
    run: async (session, options) => (await import('./node-groups/delete.js')).prune(session, options),
  });
}
