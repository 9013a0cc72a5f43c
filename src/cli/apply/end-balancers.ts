import { type KubeObject, objectName, referenceTo } from '../../contract/workloads';
import { poll } from '../framework/concurrency';
import { firstFew } from '../framework/text';
import { isBalancerFinalizer, listBalanced } from '../kubernetes/balancers';
import { deleteObjects, dropFinalizers, listServedWebhooks } from '../kubernetes/collections';
import type { Kubectl } from '../kubernetes/kubectl';
import type { StepOf } from '../model/plan';
import { askOwnKubernetes } from '../observe/in-cluster';
import type { Run } from './run';
import { sweep } from './sweep';

/** A controller takes its finalizer off an object once the load balancer has gone, so the objects are what it waits for. */
export async function endBalancersStep(
  { cluster, swept }: Run,
  { site, timeout }: StepOf<'end-balancers'>,
): Promise<void> {
  const { session } = cluster;
  const { result: stuck, unreachable } = await askOwnKubernetes(cluster, (kubectl) => deleteBalanced(kubectl, timeout));
  if (unreachable) return session.warn(`Ingresses and Services are left for their stacks to delete: ${unreachable}`);
  if (!stuck?.length) return;
  session.warn(
    `the load balancer controller did not release ${namesOf(stuck)}, so this removes their load balancers itself. It does not remove what is outside the VPC, such as a global accelerator`,
  );
  swept.push(...(await sweep(cluster, site, { last: false, kinds: ['classic load balancer', 'load balancer'] })));
  const released = await askOwnKubernetes(cluster, async (kubectl) => {
    // With no pod behind them, they refuse the edit of a finalizer too.
    const webhooks = await listServedWebhooks(kubectl);
    await deleteObjects(
      kubectl,
      webhooks.filter(({ metadata }) => metadata.name.includes('load-balancer')),
    );
    await deleteObjects(kubectl, stuck);
    await dropFinalizers(kubectl, stuck, isBalancerFinalizer);
  });
  if (released.unreachable) session.warn(`their finalizers stay: ${released.unreachable}`);
}

/** Resolves to the objects that a load balancer still holds when the time is up. */
async function deleteBalanced(kubectl: Kubectl, seconds: number): Promise<KubeObject[]> {
  const objects = (await listBalanced(kubectl)).flatMap(({ object, derived }) => (derived ? [] : object));
  if (objects.length > 0) kubectl.session.progress(`Deleting ${namesOf(objects)}...`);
  await deleteObjects(kubectl, objects);
  const uids = objects.map(({ metadata }) => metadata.uid);
  let held: KubeObject[] = [];
  await poll(async () => {
    // What an operator has made again is for the next such step, when the operator has gone.
    held = (await listBalanced(kubectl))
      .flatMap(({ object, derived }) => (derived || uids.includes(object.metadata.uid) ? object : []))
      .filter(({ metadata }) => metadata.finalizers?.some(isBalancerFinalizer));
    return held.length === 0 || undefined;
  }, seconds * 1000);
  return held;
}

function namesOf(objects: KubeObject[]): string {
  return firstFew(objects.map((object) => objectName(referenceTo(object))));
}
