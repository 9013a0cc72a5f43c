import { concurrencyOption } from '../options';
import type { Registry } from '../../framework/command';

export function registerTeardownCommands(registry: Registry): void {
  registry.command<{ concurrency?: number }>({
    usage: 'delete cluster',
    summary: 'Delete every stack of the cluster, and what Kubernetes left in its VPC',
    details:
      'Workloads go first, while nodes still run their controllers. It removes only what provably belongs to the cluster, reports what is retained, and can be run again after a failure. It drains nothing.',
    examples: ['kube-stacks delete cluster --dry-run', 'kube-stacks delete cluster --yes'],
    options: [concurrencyOption()],
    changes: true,
    deploysTemplates: false,
    run: async (session, options) => (await import('./delete-cluster.js')).deleteCluster(session, options),
  });
}
