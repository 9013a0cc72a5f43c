import type { Snapshot } from '../../contract/host-commands';
import { BackupKey } from '../../contract/host-storage';

// Every list here is newest first.

/** However old they are, these stay: after a long outage they are all that there is. */
const ALWAYS_KEPT = 3;

export function snapshotKey(now: Date): string {
  return `${BackupKey.SNAPSHOTS}${now.toISOString().replaceAll(':', '-')}.db`;
}

export function ageSeconds(snapshot: Snapshot, now: Date): number {
  return (now.getTime() - Date.parse(snapshot.takenAt)) / 1000;
}

export function snapshotIsDue(snapshots: Snapshot[], intervalMinutes: number, now: Date): boolean {
  return snapshots.length === 0 || ageSeconds(snapshots[0], now) >= intervalMinutes * 60;
}

export function expiredSnapshots(snapshots: Snapshot[], retentionDays: number, now: Date): Snapshot[] {
  return snapshots.slice(ALWAYS_KEPT).filter((snapshot) => ageSeconds(snapshot, now) > retentionDays * 24 * 60 * 60);
}
