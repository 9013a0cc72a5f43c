import { InvalidArgumentError, Option } from 'commander';
import { commaList, type Registry, wholeNumber } from '../../framework/command';
import { type FleetOptions, isFleet, waveOptions } from '../fleet/options';
import { gateOptions, rollTimeoutOption, skipChecksOption } from '../options';
import type { UpgradeOptions } from './upgrade';

export function registerUpgradeCommands(registry: Registry): void {
  registry.command<UpgradeOptions & FleetOptions>({
    usage: 'upgrade',
    summary: 'Bring the cluster to the version in the code',
    details:
      'Raise the version in the code first. The command runs its checks, and then deploys in this order: the ' +
      'controllers, the control plane, the add-ons, one node group, the other groups, Cluster Autoscaler and the ' +
      'node pools. After each step it waits for the cluster to be healthy, which is the health gate. It stops at ' +
      'the first failure. Run it again to resume.',
    examples: [
      'kube-stacks upgrade --dry-run',
      'kube-stacks upgrade --hold gpu --yes',
      'kube-stacks upgrade -f cluster.yaml --to 1.36',
      'kube-stacks upgrade --rollback',
      "kube-stacks upgrade --all-clusters --wave Dev --wave 'Prod-*' --soak 30m",
    ],
    options: [
      new Option('--to <version>', 'write this version to the cluster file first').argParser(kubernetesVersion),
      new Option(
        '--hold <groups>',
        'node groups, and pools as pool:NAME, to leave as they are, separated by commas',
      ).argParser(commaList),
      new Option('--rollback', 'go back to the lower version in the code: nodes, add-ons, then the control plane'),
      ...rollOptions(),
    ],
    changes: true,
    usesKubectl: true,
    run: async (session, options) =>
      isFleet(options)
        ? (await import('../fleet/upgrade.js')).upgradeFleet(session, options)
        : (await import('./upgrade.js')).upgradeCommand(session, options),
  });
  registry.command<UpgradeOptions & FleetOptions>({
    usage: 'upgrade nodegroup [name]',
    summary: 'Roll one node group or pool, or all, onto the newest release',
    details:
      'A pinned or locked group moves to the release in the code or the lock file instead. With --all, the first ' +
      'group rolls alone, and the others follow once the cluster is healthy again. Pools roll after the groups. ' +
      'Name a Karpenter pool as pool:NAME.',
    examples: [
      'kube-stacks upgrade nodegroup general',
      'kube-stacks upgrade nodegroup pool:general',
      'kube-stacks upgrade nodegroup --all --alarm shop-errors --yes',
      'kube-stacks upgrade nodegroup --all --all-clusters --assume-role Operator',
    ],
    options: [new Option('--all', 'every group and pool of the cluster'), ...rollOptions()],
    changes: true,
    usesKubectl: true,
    run: async (session, options, name) =>
      isFleet(options)
        ? (await import('../fleet/upgrade.js')).patchFleet(session, options, name)
        : (await import('./upgrade.js')).upgradeNodeGroupCommand(session, options, name),
  });
}

function rollOptions(): Option[] {
  return [
    new Option('--concurrency <count>', 'how many groups or pools roll at once after the first')
      .argParser(wholeNumber(1))
      .default(2),
    skipChecksOption(),
    rollTimeoutOption(),
    ...gateOptions(),
    ...waveOptions(),
  ];
}

function kubernetesVersion(value: string): string {
  if (!/^1\.\d+$/.test(value)) throw new InvalidArgumentError('Give a Kubernetes minor, such as 1.36.');
  return value;
}
