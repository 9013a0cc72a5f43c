import type { Registry } from '../../framework/command';

export function registerServiceAccountCommands(registry: Registry): void {
  registry.command({
    usage: 'get serviceaccounts',
    summary: 'Print the Kubernetes service accounts that a cluster file asks for',
    details:
      'Each service account is annotated with its deployed IAM role. The output includes their namespaces, so you ' +
      "can pipe it to 'kubectl apply -f -'.",
    examples: ['kube-stacks get serviceaccounts -f cluster.yaml'],
    run: async (session) => (await import('./get.js')).getServiceAccounts(session),
  });
}
