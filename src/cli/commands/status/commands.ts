import { Option } from 'commander';
import type { Registry } from '../../framework/command';
import { type FleetOptions, fleetOptions, isFleet } from '../fleet/options';
import type { StatusOptions } from './status';

export function registerStatusCommands(registry: Registry): void {
  registry.command<StatusOptions & FleetOptions>({
    usage: 'status',
    summary: 'Compare the code, the stacks and the live cluster',
    details:
      'It shows the version of the control plane, each add-on and each node group, beside the newest that AWS ' +
      'offers. It says how old each running AMI release is, and when support for the Kubernetes version ends. It ' +
      'lists the settings that differ from the code, and any access that the code does not declare. Add --verbose ' +
      'to see the settings that agree too. If the cluster has workloads, it reads their objects and Helm releases ' +
      'with kubectl. When anything differs, it says what to change and exits with 3.',
    examples: [
      'kube-stacks status',
      'kube-stacks status --output json',
      'kube-stacks status --fail-on-outdated',
      'kube-stacks status --all-clusters --assume-role Operator',
    ],
    options: [
      new Option('--fail-on-outdated', 'also exit with 3 when a newer release exists for a node group'),
      new Option(
        '--fail-on-unmanaged',
        'also exit with 3 for access, groups and add-ons that the code does not declare, and when access cannot be read',
      ),
      ...fleetOptions(),
    ],
    usesKubectl: true,
    run: async (session, options) =>
      isFleet(options)
        ? (await import('../fleet/read.js')).fleetStatus(session, options)
        : (await import('./status.js')).statusCommand(session, options),
  });
}
