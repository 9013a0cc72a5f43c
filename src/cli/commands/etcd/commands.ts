import type { Registry } from '../../framework/command';

export function registerSelfManagedCommands(registry: Registry): void {
  registry.group('etcd', 'Inspect, back up and restore the etcd of a self-managed cluster');
  registry.command({
    usage: 'etcd status',
    summary: "Show etcd's members and its newest snapshots",
    details: 'It asks a member through Systems Manager, and exits with 1 unless every member is healthy.',
    examples: ['kube-stacks etcd status', 'kube-stacks etcd status --output json'],
    run: async (session) => (await import('./status.js')).statusCommand(session),
  });
  registry.command({
    usage: 'etcd snapshot',
    summary: 'Store a snapshot of etcd in the backup bucket now',
    details: "It prints the snapshot's key, which `etcd restore` takes.",
    examples: ['kube-stacks etcd snapshot'],
    run: async (session) => (await import('./status.js')).snapshotCommand(session),
  });
  registry.command({
    usage: 'etcd restore [snapshot]',
    summary: "Replace etcd's data with a snapshot, by default the newest",
    details:
      'Every member verifies the snapshot before any of them stops. If etcd still has a quorum, a snapshot of the ' +
      'present state is stored first. The old data stays on each volume, and the control plane is restarted at the end.',
    examples: ['kube-stacks etcd restore --dry-run', 'kube-stacks etcd restore snapshots/KEY.db --yes'],
    changes: true,
    deploysTemplates: false,
    run: async (session, _options, snapshot) => (await import('./restore.js')).restoreCommand(session, snapshot),
  });
}
