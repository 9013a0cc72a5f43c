import { Option } from 'commander';
import { type Registry, wholeNumber } from '../../framework/command';
import { CONTROLLER_TIMEOUT_SECONDS } from '../../model/intent';
import { concurrencyOption } from '../options';

export function registerTeardownCommands(registry: Registry): void {
  registry.command<{ concurrency?: number; timeout?: number }>({
    usage: 'delete cluster',
    summary: 'Delete every stack of the cluster, and what Kubernetes left in its VPC',
    details:
      'Load balancers, workloads and node pools go first, while nodes still run their controllers. It removes only what provably belongs to the cluster, reports what is retained, and can be run again after a failure. It drains nothing, and disruption budgets do not hold.',
    examples: ['kube-stacks delete cluster --dry-run', 'kube-stacks delete cluster --yes'],
    options: [
      concurrencyOption(),
      new Option(
        '--timeout <seconds>',
        `how long Karpenter and the load balancer controller get to clean up; ${CONTROLLER_TIMEOUT_SECONDS} by default`,
      ).argParser(wholeNumber(1)),
    ],
    usesKubectl: true,
    changes: true,
    deploysTemplates: false,
    run: async (session, options) => (await import('./delete-cluster.js')).deleteCluster(session, options),
  });
}
