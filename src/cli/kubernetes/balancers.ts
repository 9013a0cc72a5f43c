import { BALANCED_KINDS } from '../../contract/load-balancers';
import type { KubeObject } from '../../contract/workloads';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { listAll } from './collections';
import type { Kubectl } from './kubectl';

/** The cloud controller in EKS puts it on the Services that it has made a load balancer for. */
const CLOUD_FINALIZER = 'service.kubernetes.io/load-balancer-cleanup';
/** The controller labels the TargetGroupBindings that it makes with the object that they are for. */
const MADE_FOR = /^(ingress|service|gateway)\.k8s\.aws(\.(alb|nlb))?\/stack/;

/** An object that has or asks for a load balancer. */
export interface Balanced {
  readonly object: KubeObject;
  /** The load balancer controller's finalizer is on it. */
  readonly served: boolean;
  /** The controller made it for another object, and deletes it with that. */
  readonly derived: boolean;
}

export function isBalancerFinalizer(name: string): boolean {
  return name === CLOUD_FINALIZER || BALANCED_KINDS.some(({ finalizer }) => finalizer.test(name));
}

/** Every Ingress, every Service of type LoadBalancer, and whatever else the load balancer controller serves. */
export async function listBalanced(kubectl: Kubectl): Promise<Balanced[]> {
  const lists = await mapBounded(BALANCED_KINDS, READ_CONCURRENCY, async (collection) =>
    (await listAll(kubectl, collection)).map((object) => ({
      object,
      served: object.metadata.finalizers?.some((each) => collection.finalizer.test(each)) ?? false,
      derived: Object.keys(object.metadata.labels ?? {}).some((key) => MADE_FOR.test(key)),
    })),
  );
  return lists
    .flat()
    .filter(({ object, served }) => served || object.kind === 'Ingress' || Object(object.spec).type === 'LoadBalancer');
}
