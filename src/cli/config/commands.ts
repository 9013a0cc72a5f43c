import { Option } from 'commander';
import { commaList, type Registry } from '../framework/command';
import type { InitOptions } from './init';

export function registerConfigCommands(registry: Registry): void {
  registry.command<InitOptions>({
    usage: 'init [name]',
    summary: 'Write a starter cluster file',
    details:
      "It writes cluster.yaml, or the file that -f names, in eksctl's format, and never overwrites one. " +
      'It takes the region from --region or AWS_REGION, and the version from --kubernetes-version.',
    examples: ['kube-stacks init demo --region eu-west-1 --admin-role-arn arn:aws:iam::111111111111:role/Admin'],
    options: [
      new Option('--admin-role-arn <arns>', 'IAM roles or users that administer the cluster').argParser(commaList),
    ],
    run: async (session, options, name) => (await import('./init.js')).init(session, options, name),
  });

  registry.command({
    usage: 'validate',
    summary: 'Check a cluster file offline',
    details:
      'It lists every error, warning and difference from eksctl with its line, and checks the templates that the ' +
      'file gives. It needs no credentials and no CDK app.',
    examples: [
      'kube-stacks validate -f cluster.yaml',
      'kube-stacks validate -f cluster.yaml --kubernetes-version 1.35 --waive gitops',
    ],
    run: async (session) => (await import('./validate.js')).validate(session),
  });
}
