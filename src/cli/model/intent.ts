import type { DrainOptions } from '../kubernetes/drain';
import type { ReplaceRequest } from './replacement';

/** An edit of the cluster's file. The snapshot is of the code as it will be after it. */
export interface PendingEdit {
  /** Completes "cluster.yaml now holds ...", such as `node group web with 3 nodes`. */
  readonly summary: string;
  /** The lines that would change. */
  readonly preview: string;
  /** Fails if the file has changed since it was read. */
  write(): void;
}

export interface Draining extends DrainOptions {
  readonly skipDrain?: boolean;
}

export interface GateOptions {
  /** The user's own test, a line for the shell. */
  readonly command?: string;
  /** The names of CloudWatch alarms in the cluster's account and region. */
  readonly alarms: string[];
  /** Seconds to wait at each gate. */
  readonly timeout: number;
  /** Whether a Kubernetes API that cannot be used stops the run. Otherwise it warns. */
  readonly needsKubernetes: boolean;
}

interface Common {
  readonly gate?: GateOptions;
  readonly edit?: PendingEdit;
  readonly skipChecks?: string[];
  readonly concurrency?: number;
  /** Seconds to wait for Karpenter to replace a pool's next node. With 0 it is not waited for. */
  readonly rollTimeout?: number;
}

/** What was asked. Parts are given by id, and groups by name, or pools as `pool:NAME`. A patch with no group is of them all. */
export type Intent = Common &
  (
    | { readonly kind: 'deploy'; readonly parts: string[]; readonly reconcile?: Draining }
    | { readonly kind: 'upgrade'; readonly rollback: boolean; readonly hold: string[] }
    | { readonly kind: 'patch'; readonly group?: string }
    | { readonly kind: 'scale'; readonly group: string; readonly nodes?: number; readonly draining: Draining }
    | { readonly kind: 'drain'; readonly group: string; readonly undo: boolean; readonly draining: Draining }
    | { readonly kind: 'delete'; readonly group: string; readonly draining: Draining }
    | { readonly kind: 'prune'; readonly draining: Draining }
    | ({ readonly kind: 'replace' } & ReplaceRequest)
    | { readonly kind: 'teardown'; readonly timeout?: number }
  );

export type IntentOf<Kind extends Intent['kind']> = Extract<Intent, { readonly kind: Kind }>;

/** These exist to move versions, so they need every check to be answered, and a cluster that is at rest. */
export function isUpgrade({ kind }: Pick<Intent, 'kind'>): boolean {
  return kind === 'upgrade' || kind === 'patch';
}

export function isRollback(intent: Intent): boolean {
  return intent.kind === 'upgrade' && intent.rollback;
}

/** Whether it undoes an earlier run. */
export function goesBack(intent: Intent): boolean {
  return isRollback(intent) || ('undo' in intent && Boolean(intent.undo));
}

export function skipsHealth({ skipChecks }: Pick<Intent, 'skipChecks'>): boolean {
  return skipChecks?.includes('health') ?? false;
}

export function activeGate(intent: Intent): GateOptions | undefined {
  return skipsHealth(intent) ? undefined : intent.gate;
}

/** How long `delete cluster` waits for a controller before it does the controller's work itself. */
export const CONTROLLER_TIMEOUT_SECONDS = 300;

export const ROLL_TIMEOUT_SECONDS = 900;

export function rollTimeoutOf({ rollTimeout }: Intent): number {
  return rollTimeout ?? ROLL_TIMEOUT_SECONDS;
}
