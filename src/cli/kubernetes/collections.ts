import { collectionPath } from '../../contract/load-balancers';
import { apiGroup, type KubeObject } from '../../contract/workloads';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { isKubeFailure, type Kubectl } from './kubectl';

const TIMEOUT = '--request-timeout=60s';

export interface Collection {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
}

/** Every object of a kind, in all namespaces. There are none of a kind that the cluster does not serve. */
export async function listAll<T extends KubeObject>(kubectl: Kubectl, collection: Collection): Promise<T[]> {
  const { apiVersion, kind } = collection;
  const text = await unlessGone(kubectl.run(['get', '--raw', collectionPath(collection), TIMEOUT]));
  const items: T[] = text ? JSON.parse(text).items : [];
  return items.map((item) => ({ ...item, apiVersion, kind }));
}

/** It does not wait for their finalizers. */
export async function deleteObjects(kubectl: Kubectl, objects: KubeObject[]): Promise<void> {
  const standing = objects.filter(({ metadata }) => !metadata.deletionTimestamp);
  await mapBounded(standing, READ_CONCURRENCY, (object) =>
    kubectl.run(['delete', ...addressOf(object), '--wait=false', '--ignore-not-found', TIMEOUT]),
  );
}

export async function patchObject(kubectl: Kubectl, object: KubeObject, patch: object): Promise<void> {
  await unlessGone(
    kubectl.run(['patch', ...addressOf(object), '--type=merge', `--patch=${JSON.stringify(patch)}`, TIMEOUT]),
  );
}

/** For objects whose controller will never do that. Other finalizers stay. */
export async function dropFinalizers(
  kubectl: Kubectl,
  objects: KubeObject[],
  isOwn: (finalizer: string) => boolean,
): Promise<void> {
  const held = objects.filter(({ metadata }) => metadata.finalizers?.some(isOwn));
  await mapBounded(held, READ_CONCURRENCY, (object) =>
    patchObject(kubectl, object, {
      metadata: { finalizers: object.metadata.finalizers!.filter((each) => !isOwn(each)) },
    }),
  );
}

interface WebhookConfiguration extends KubeObject {
  readonly webhooks?: { readonly clientConfig: { readonly service?: object } }[];
}

/** The admission webhooks that pods in the cluster serve. EKS serves its own from the control plane. */
export async function listServedWebhooks(kubectl: Kubectl): Promise<KubeObject[]> {
  const lists = await mapBounded(['Mutating', 'Validating'], READ_CONCURRENCY, (type) =>
    listAll<WebhookConfiguration>(kubectl, {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: `${type}WebhookConfiguration`,
      plural: `${type.toLowerCase()}webhookconfigurations`,
    }),
  );
  return lists.flat().filter(({ webhooks = [] }) => webhooks.some(({ clientConfig }) => clientConfig.service));
}

function addressOf({ apiVersion, kind, metadata: { name, namespace } }: KubeObject): string[] {
  const type = [kind, apiVersion.split('/').at(-1), apiGroup({ apiVersion })].join('.');
  return [`${type}/${name}`, ...(namespace ? [`--namespace=${namespace}`] : [])];
}

function unlessGone(call: Promise<string>): Promise<string | undefined> {
  return call.catch((error) => {
    if (!isKubeFailure(error, 'NotFound')) throw error;
    return undefined;
  });
}
