import { Option } from 'commander';
import { commaList, type Registry } from '../../framework/command';
import { assumeRoleOption, type FleetOptions, fleetOptions, isFleet } from '../fleet/options';
import { concurrencyOption, draining, rollTimeoutOption, skipChecksOption, skipDrain } from '../options';
import type { DeployOptions, DiffOptions } from './deploy';

const targets = (): Option =>
  new Option(
    '-t, --targets <names>',
    'all (the default), network, support, etcd, control-plane, node-support, addons, node group names, pool:NAME, workload:NAME or support:workloads, separated by commas',
  ).argParser(commaList);

export function registerDeployCommands(registry: Registry): void {
  registry.command<DeployOptions>({
    usage: 'deploy',
    summary: 'Deploy the cluster, or only some of its parts',
    details:
      'A part is the network, the control plane, one node group or the like. Parts that you do not target stay as ' +
      'they are, and a part with nothing to do is skipped. If the deploy would raise the version or roll nodes, ' +
      "it first runs the checks that 'upgrade' runs. It asks before it rolls or removes nodes, changes the " +
      "version or anyone's access, overwrites a change made by hand, or removes a resource, a Kubernetes object " +
      "or a Helm release. It drains nodes in one case only: when --reconcile lowers a group's maximum that " +
      'someone raised by hand.',
    examples: [
      'kube-stacks deploy',
      'kube-stacks deploy --targets control-plane',
      'kube-stacks deploy --targets web,batch --yes',
      'kube-stacks deploy --targets workload:shop',
      'kube-stacks deploy --reconcile --dry-run',
    ],
    options: [
      targets(),
      concurrencyOption(),
      skipChecksOption(),
      rollTimeoutOption(),
      new Option('--reconcile', 'also put back the settings that were changed outside the code'),
      ...draining(),
      skipDrain(),
      assumeRoleOption(),
    ],
    changes: true,
    usesKubectl: true,
    run: async (session, options) => (await import('./deploy.js')).deploy(session, options),
  });
  registry.command<DiffOptions & FleetOptions>({
    usage: 'diff',
    summary: 'Show what a deploy would change',
    details:
      'It says which node groups and pools would roll or be replaced, with their old and new AMI releases. It ' +
      'also lists the Kubernetes objects and Helm releases that would be added, changed or deleted. It changes ' +
      'nothing.',
    examples: [
      'kube-stacks diff --targets web',
      'kube-stacks diff --fail --output json',
      'kube-stacks diff --all-clusters --output markdown',
    ],
    options: [targets(), new Option('--fail', 'exit with 3 if anything would change'), ...fleetOptions()],
    usesKubectl: true,
    deploysTemplates: true,
    run: async (session, options) =>
      isFleet(options)
        ? (await import('../fleet/read.js')).fleetDiff(session, options)
        : (await import('./deploy.js')).diff(session, options),
  });
}
