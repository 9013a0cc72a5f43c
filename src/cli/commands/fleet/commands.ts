import type { Registry } from '../../framework/command';
import { assumeRoleOption, clusterConcurrencyOption, type FleetOptions } from './options';

export function registerFleetCommands(registry: Registry): void {
  registry.command<FleetOptions>({
    usage: 'get clusters',
    summary: 'List every cluster of the app, across stages, accounts and regions',
    details: "If it cannot read a cluster, that cluster's row gives the reason, and the exit code is not 0.",
    examples: ['kube-stacks get clusters', 'kube-stacks get clusters --assume-role Operator --output json'],
    options: [assumeRoleOption(), clusterConcurrencyOption()],
    run: async (session, options) => (await import('./read.js')).getClusters(session, options),
  });
}
