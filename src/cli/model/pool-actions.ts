import type { Site } from '../aws/ownership';
import type { DeployedStack } from '../aws/stacks';
import type { Draining } from './intent';

/** The steps that empty or end Karpenter's pools, and load balancers. Timeouts are in seconds. */
export type PoolAction =
  /** Pauses the pools and drains their nodes. Unless they are `leaving`, they take pods again afterwards. */
  | {
      readonly kind: 'drain-pools';
      readonly pools: string[];
      readonly draining: Draining;
      readonly maxUnavailable: number;
      readonly leaving: boolean;
    }
  /** Deletes the pools' objects, gives Karpenter `timeout` to remove their instances, and terminates the rest. */
  | {
      readonly kind: 'end-pools';
      readonly pools: Selection;
      readonly classes: Selection;
      /** The stacks that hold them, which can delete the objects when this command cannot. */
      readonly stacks: DeployedStack[];
      readonly dropsWebhooks: boolean;
      readonly timeout: number;
    }
  /** Once Karpenter has gone: terminates what it started meanwhile, and deletes its launch templates. */
  | { readonly kind: 'sweep-pools'; readonly pools: Selection }
  /** Deletes every object that has a load balancer, and after `timeout` the load balancers that remain. */
  | { readonly kind: 'end-balancers'; readonly site: Site; readonly timeout: number };

/** Names, or all that the cluster has. */
export type Selection = string[] | 'all';

export function isSelected(selection: Selection, name: string): boolean {
  return selection === 'all' || selection.includes(name);
}
