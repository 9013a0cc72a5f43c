import type { Cluster } from '../app/cluster';
import type { Layout } from '../layouts/layout';
import type { Intent } from '../model/intent';
import type { Machine, Snapshot } from '../model/snapshot';
import type { BlockingInterfaces } from './blocking-interfaces';
import type { Gate } from './gate';

/** What the steps of one plan share while they run. */
export interface Run {
  readonly cluster: Cluster;
  /** What the preview rested on. */
  readonly snapshot: Snapshot;
  readonly intent: Intent;
  readonly layout: Layout;
  /** By id, the revision that each top-level stack has to have still. */
  readonly revisions: Map<string, string | undefined>;
  /** It lets everything pass if the intent has no gate, or skips it. */
  readonly gate: Gate;
  readonly interfaces: BlockingInterfaces;
  /** The names of the nodes that have been drained, and the machines that a drain has made ready to end. */
  readonly drained: string[];
  readonly emptied: Machine[];
  /** What has been removed from the VPC. */
  readonly swept: string[];
  /** By the name of each paused pool, what cancels the message that says so when the command ends. */
  readonly reminders: Map<string, () => void>;
}
