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
      'Parts that are not targets do not change, and a part with nothing to do is skipped. It runs the checks of an upgrade that its changes call for. It asks first if nodes would roll or go, the version would change, a resource, an object or a release would be removed, access would change, or a setting or an object that was changed by hand would be overwritten. Only --reconcile drains nodes, when it lowers a maximum that was raised by hand.',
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
      'It says which groups and pools would roll or be replaced, and from which release to which, and which Kubernetes objects and Helm releases would be added, changed or deleted. It only reads.',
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
