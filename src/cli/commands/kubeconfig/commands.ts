import { InvalidArgumentError, Option } from 'commander';
import type { Registry } from '../../framework/command';
import type { KubeconfigOptions } from './kubeconfig';

export function registerKubernetesCommands(registry: Registry): void {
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
    deploysTemplates: false,
    run: async (session, options) => (await import('./kubeconfig.js')).writeKubeconfig(session, options),
  });
}

/** Otherwise a role's bare name would be written, and fail only when kubectl first runs. */
function roleArn(value: string): string {
  if (/^arn:[\w-]+:iam::\d{12}:role\/./.test(value)) return value;
  throw new InvalidArgumentError("Give a role's ARN, such as arn:aws:iam::111111111111:role/Admin.");
}
