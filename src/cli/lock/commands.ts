import { Option } from 'commander';
import type { Registry } from '../framework/command';
import type { LockOptions } from './lock';

export function registerLockCommands(registry: Registry): void {
  registry.command<LockOptions>({
    usage: 'lock',
    summary: 'Record AMI releases and add-on versions in kube-stacks.lock.json',
    details:
      'It looks up the versions for every cluster of the app, or for the one that --cluster names. It prints the ' +
      'old and the new values. Commit the file, and then deploy.',
    examples: ['kube-stacks lock', 'kube-stacks lock --missing-only'],
    options: [
      new Option('--missing-only', 'add the entries that the app lacks, and change no other'),
      new Option('--dry-run', 'print the changes and write nothing'),
    ],
    run: async (session, options) => (await import('./lock.js')).lockCommand(session, options),
  });
}
