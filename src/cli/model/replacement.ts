import { type ClusterManifest, partId } from '../../contract/manifest';
import { parameterPrefix } from '../../contract/requests';
import type { Draining } from './intent';
import { groupInPart, type LiveGroup, type Snapshot } from './snapshot';

/** What AWS holds of a replacement from its first step to its last. All else is read from the groups and the nodes. */
export interface Replacement {
  /** The two names are the same when an edit replaces a managed group within its own stack. `new` may be a pool's target. */
  readonly old: string;
  readonly new: string;
  /** The names in EKS of the groups that such edits have put out of the stack, or are about to. The first comes first. */
  readonly leaving: string[];
  /** By physical name, the maximum that a group had before it was held at its size. */
  readonly maxSizes: Record<string, number>;
  readonly undone?: boolean;
  /** The new group ran pods before the replacement began, so an undo may not empty it. */
  readonly shared?: boolean;
}

export interface ReplaceRequest {
  readonly old: string;
  readonly new: string;
  readonly undo: boolean;
  readonly keepOld: boolean;
  readonly maxUnavailable: number;
  readonly draining: Draining;
}

/** Finds a group when its step runs. A managed group that exists has a physical name, and any other is its part's. */
export type GroupRef = { readonly physicalName: string } | { readonly part: string };

export type ReplacementAction =
  | { readonly kind: 'record'; readonly replacement: Replacement }
  /** Gives the group room and at least `size` nodes, and waits until they are Ready. */
  | {
      readonly kind: 'receive';
      readonly old: string;
      readonly to: GroupRef;
      readonly size: number;
      readonly maxSize?: number;
      /** The names of the nodes to uncordon. */
      readonly uncordon: string[];
    }
  | { readonly kind: 'move'; readonly request: ReplaceRequest; readonly from: LiveGroup[]; readonly to: GroupRef }
  /** Deletes managed groups that have left their stack. */
  | { readonly kind: 'delete-groups'; readonly groups: LiveGroup[] }
  /** Gives the groups that live on their maximum back, and forgets the replacement. */
  | {
      readonly kind: 'conclude';
      readonly old: string;
      readonly maxima: { readonly group: LiveGroup; readonly maxSize: number }[];
      /** Some nodes live on, and the autoscaler may have them again. */
      readonly releasesNodes: boolean;
    };

/** Holds the app's replacements in progress as a JSON list, and is absent when there is none. */
export function replacementsParameter({ name, attachment }: ClusterManifest): string {
  return `${parameterPrefix(name)}${attachment ? `/attachments/${attachment}` : ''}/replacements`;
}

export function isInPlace(replacement: Pick<Replacement, 'old' | 'new'>): boolean {
  return replacement.old === replacement.new;
}

export function partsOf(replacement: Pick<Replacement, 'old' | 'new'>): string[] {
  const pool = poolNamedBy(replacement.new);
  const successor = pool === undefined ? partId('node-group', replacement.new) : partId('node-pool', pool);
  return [...new Set([partId('node-group', replacement.old), successor])];
}

/** The pool in a successor's name, such as `pool:general`. No group's name has a colon. */
export function poolNamedBy(successor: string): string | undefined {
  return successor.match(/^pool:(.*)$/)?.[1];
}

export function replacementOf({ replacements = [] }: Snapshot, part: string): Replacement | undefined {
  return replacements.find((replacement) => partsOf(replacement).includes(part));
}

/** A group by the name that the user knows: its name in the code, or else the name in EKS of one that has no stack here. */
export function groupNamed(snapshot: Snapshot, name: string): LiveGroup | undefined {
  const id = partId('node-group', name);
  if (snapshot.parts.has(id)) return groupInPart(snapshot, id);
  return snapshot.groups.find(({ part, physicalName }) => !part && physicalName === name);
}

/** The groups that are out of their stack and still ours, oldest first. A rollback may have left one that no record names. */
export function leftoversOf({ groups }: Pick<Snapshot, 'groups'>, replacement: Replacement | undefined): LiveGroup[] {
  if (!replacement || !isInPlace(replacement)) return [];
  const stackless = groups.filter(({ part }) => !part);
  const recorded = replacement.leaving.flatMap((name) => stackless.filter(({ physicalName }) => physicalName === name));
  return [...new Set([...recorded, ...stackless.filter(({ madeFor }) => madeFor === replacement.old)])];
}

export function refOf({ type, physicalName, part = '' }: LiveGroup): GroupRef {
  return type === 'managed' ? { physicalName } : { part };
}

export function commandFor(replacement: Pick<Replacement, 'old' | 'new'>, flag?: '--undo'): string {
  const words = [replacement.old, !isInPlace(replacement) && `--with ${replacement.new}`, flag].filter(Boolean);
  return `'kube-stacks replace nodegroup ${words.join(' ')}'`;
}

/** How a replacement in progress comes to an end. */
export function wayOut(replacement: Replacement): string {
  const [forward, back] = [commandFor(replacement), commandFor(replacement, '--undo')];
  if (!replacement.undone) return `finish it with ${forward}, or go back with ${back}`;
  return isInPlace(replacement)
    ? `it was undone; give ${replacement.old} the settings that it is to have in the code, and run ${forward}`
    : `it is being undone; finish that with ${back}`;
}
