import { Option } from 'commander';
import type { Registry } from '../framework/command';
import type { LockOptions } from './lock';

export function registerLockCommands(registry: Registry): void {
  registry.command<LockOptions>({
    usage: 'lock',
    summary: 'Resolve AMI releases and add-on versions into kube-stacks.lock.json',
    details: 'Covers every cluster of the app unless --cluster names one, and prints old against new.',
    examples: ['kube-stacks lock', 'kube-stacks lock --missing-only'],
    options: [
      new Option('--missing-only', 'add the entries that the app lacks, and change no other'),
      new Option('--dry-run', 'print the changes and write nothing'),
    ],
    run: async (session, options) => (await import('./lock.js')).lockCommand(session, options),
  });
}
