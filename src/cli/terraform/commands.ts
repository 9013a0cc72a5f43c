import { Option } from 'commander';
import type { Registry } from '../framework/command';
import type { TerraformOptions } from './program';
import type { StatusOptions } from './status';

export function registerTerraformCommands(registry: Registry): void {
  const shared = (): Option[] => [
    new Option('--dir <folder>', 'the initialized Terraform configuration; by default the current folder'),
    new Option(
      '--binary <program>',
      'the program to run; by default tofu if it initialized the folder or terraform is not installed, and otherwise terraform',
    ),
    new Option('--var-file <file>', 'a variable file, relative to --dir; repeat it for several').argParser(
      (file: string, earlier: string[] = []) => [...earlier, file],
    ),
  ];
  registry.group('terraform', 'Keep an EKS cluster that Terraform owns in step with its code');
  registry.command<StatusOptions>({
    usage: 'terraform status',
    summary: "Compare Terraform's configuration and state with the live cluster",
    details:
      'It covers every EKS cluster, node group and add-on, including those in modules. It warns if the next apply ' +
      'would downgrade one. It exits with 3 when a version differs or is unknown.',
    examples: [
      'kube-stacks terraform status --dir infra',
      'kube-stacks terraform status --plan-json plan.json --fail-on downgrade',
    ],
    options: [
      ...shared(),
      new Option('--plan-json <file>', "the saved output of 'show -json PLAN', instead of running Terraform"),
      new Option('--state-json <file>', "the saved output of 'show -json', instead of running Terraform"),
      new Option(
        '--fail-on <finding>',
        "when to exit with 3, where 'downgrade' means only for the results 'behind' and 'unknown'",
      )
        .choices(['difference', 'downgrade'])
        .default('difference'),
    ],
    run: async (session, options) => (await import('./status.js')).terraformStatus(session, options),
  });
  registry.command<TerraformOptions>({
    usage: 'terraform sync',
    summary: "Bring Terraform's variables and state up to date after an upgrade made elsewhere",
    details:
      'It writes each live version to the Terraform variable that sets it, and has Terraform refresh its state. ' +
      'Where a version is not in a variable, it lists the edit for you to make. It also says what the next apply ' +
      'will do. It exits with 3 while edits remain or a version is unknown.',
    examples: ['kube-stacks terraform sync --dir infra --var-file prod.tfvars'],
    options: shared(),
    changes: true,
    run: async (session, options) => (await import('./sync.js')).terraformSync(session, options),
  });
}
