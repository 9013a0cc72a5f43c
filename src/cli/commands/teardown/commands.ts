import { Option } from 'commander';
import { type Registry, wholeNumber } from '../../framework/command';
import { CONTROLLER_TIMEOUT_SECONDS } from '../../model/intent';
import { concurrencyOption } from '../options';

export function registerTeardownCommands(registry: Registry): void {
  registry.command<{ concurrency?: number; timeout?: number }>({
    usage: 'delete cluster',
    summary: 'Delete every stack of the cluster, and what Kubernetes left in its VPC',
    details:
      'It drains no nodes, and ignores disruption budgets. It deletes load balancers, workloads and node pools ' +
      'first, while their controllers still have nodes to run on. It deletes only what it can prove belongs to ' +
      'the cluster, and reports what is retained. After a failure, run it again to continue.',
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
