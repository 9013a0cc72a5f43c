import { Option } from 'commander';
import { commaList, type Registry } from '../framework/command';
import type { DeployOptions } from './deploy';
import type { RemoveOptions } from './remove';

const NAME = "<name> is the set's name, or its construct path or id in the app.";

export function registerStackSetCommands(registry: Registry): void {
  const retainStacks = (): Option =>
    new Option('--retain-stacks', 'leave the stacks of removed instances in their accounts');
  registry.group('stackset', 'Deploy and inspect self-managed StackSets');

  registry.command<DeployOptions>({
    usage: 'stackset deploy <name>',
    summary: 'Create or update a direct StackSet and its instances',
    details:
      `${NAME} An existing set of that name is taken over, unless a stack owns it. Instances that the code does not ` +
      'list are left alone. The command fails unless every listed instance ends up current, and running it again ' +
      'carries on from there. It asks before it removes instances, replaces or removes resources, or gives access, ' +
      'and stops if something else changes the set after the preview.',
    examples: ['kube-stacks stackset deploy Baseline', 'kube-stacks stackset deploy Baseline --prune --yes'],
    options: [
      new Option('--prune', 'remove the instances that the code does not list'),
      retainStacks(),
      new Option('--force', 'update every listed instance even if nothing differs'),
      new Option('--template-bucket <name>', 'for a template over 51,200 bytes; by default the CDK bootstrap bucket'),
    ],
    changes: true,
    run: async (session, options, name) => (await import('./deploy.js')).deploy(session, options, name),
  });

  registry.command({
    usage: 'stackset diff <name>',
    summary: "Compare a StackSet's template, settings and instances with the code",
    details: `${NAME} It works for a set that a stack owns too. The exit code is 3 when something differs.`,
    examples: ['kube-stacks stackset diff Baseline'],
    deploysTemplates: true,
    run: async (session, _options, name) => (await import('./inspect.js')).diff(session, name),
  });

  registry.command({
    usage: 'stackset status <name>',
    summary: 'List every instance of a StackSet, with the reasons for failures',
    details:
      `${NAME} It needs no app. The exit code is 3 when an instance is missing or not current. If the app ` +
      'declares the set, only the instances that it lists count.',
    examples: ['kube-stacks stackset status Baseline', 'kube-stacks stackset status Baseline --output json'],
    run: async (session, _options, name) => (await import('./inspect.js')).status(session, name),
  });

  registry.command<RemoveOptions>({
    usage: 'stackset remove-instances <name>',
    summary: 'Remove instances from a StackSet that no stack owns',
    details: `${NAME} It needs no app. Their stacks are deleted unless you pass --retain-stacks.`,
    examples: [
      'kube-stacks stackset remove-instances Baseline --accounts 222222222222',
      'kube-stacks stackset remove-instances Baseline --regions eu-west-1 --retain-stacks',
    ],
    options: [
      new Option('--accounts <ids>', 'only in these accounts, separated by commas').argParser(commaList),
      new Option('--regions <regions>', 'only in these regions, separated by commas').argParser(commaList),
      retainStacks(),
    ],
    changes: true,
    deploysTemplates: false,
    run: async (session, options, name) => (await import('./remove.js')).removeInstances(session, options, name),
  });

  registry.command<RemoveOptions>({
    usage: 'stackset delete <name>',
    summary: 'Delete a StackSet that no stack owns, with all of its instances',
    details: `${NAME} It needs no app. The instances' stacks are deleted unless you pass --retain-stacks.`,
    examples: ['kube-stacks stackset delete Baseline'],
    options: [retainStacks()],
    changes: true,
    deploysTemplates: false,
    run: async (session, options, name) => (await import('./remove.js')).deleteSet(session, options, name),
  });

  registry.command({
    usage: 'stackset role-template [name]',
    summary: 'Print a CloudFormation template for the execution role of a target account',
    details: "With the name of a set in the app, the template's parameters default to that set's roles.",
    examples: ['kube-stacks stackset role-template Baseline > execution-role.json'],
    run: async (session, _options, name) => (await import('./role-template.js')).printRoleTemplate(session, name),
  });
}
