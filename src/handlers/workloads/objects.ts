import { setTimeout as sleep } from 'node:timers/promises';
import {
  asApplied,
  FIELD_MANAGER,
  groupKind,
  type KubeObject,
  ObjectAnnotation,
  objectName,
  type ObjectReference,
  ownersOf,
  referenceTo,
} from '../../contract/workloads';
import { type KubeClient, KubeError, type Location } from './kube-client';
import { claimAnnotations, isReclaimed, otherOwner, releaseOf } from './ownership';
import { NODE_CLASS_FINALIZER, whyNodeClassStays } from './remains';
import type { Deadline } from './waiting';

/** For what another stack, or a controller that has just been installed, may bring about. These add up to a minute. */
const PAUSES_MS = [1000, 2000, 4000, 8000, 15_000, 15_000, 15_000];
const MAX_CONFLICTS = 20;
/** No object has this version. An apply that names it creates the object, and conflicts if another has just done so. */
const NOT_THERE_YET = '1';

/** Whose work this is, and how long it may take. */
export interface Claimant {
  readonly client: KubeClient;
  readonly claim: string;
  readonly deadline: Deadline;
}

/** A claimant whose claim is ending. */
export interface Leaver extends Claimant {
  mayBeRollback(): Promise<boolean>;
}

/** The cluster may accept the object a little later. */
class NotYet extends Error {}

/** Its pods may have been applied a moment ago, and may need a node and an image. So it gets the whole timeout. */
class WebhookDown extends NotYet {}

/** Throws if the object exists and is someone else's. */
export async function checkOwner({ client, claim }: Claimant, reference: ObjectReference): Promise<void> {
  const location = await client.locate(reference);
  const live = location && (await client.find<KubeObject>(location.path));
  if (live) refuseIfForeign(live, claim);
}

function refuseIfForeign(live: KubeObject, claim: string): void {
  const other = otherOwner(live, claim);
  if (!other) return;
  throw new Error(
    `it exists already, and belongs to ${other}; set adopt: true to manage it from here (it is then never deleted), or give yours another name`,
  );
}

/** It is left as a retained one would be, with no claim, so that a manifest may come to declare it. */
export async function ensureNamespace({ client }: Claimant, name: string): Promise<void> {
  if (await client.find(`/api/v1/namespaces/${encodeURIComponent(name)}`)) return;
  const metadata = { name, annotations: { [ObjectAnnotation.OWNERS]: '[]' } };
  await client
    .call('POST', `/api/v1/namespaces?fieldManager=${FIELD_MANAGER}`, { apiVersion: 'v1', kind: 'Namespace', metadata })
    .catch((error: unknown) => {
      if (!(error instanceof KubeError && error.status === 409)) throw error;
    });
}

/** Applies the object with the claim on it, and says where it is. */
export async function applyObject(claimant: Claimant, object: KubeObject, adopt: boolean): Promise<Location> {
  for (let tries = 0; ; tries++) {
    try {
      return await applyOnce(claimant, object, adopt);
    } catch (error) {
      const again = error instanceof WebhookDown || (error instanceof NotYet && tries < PAUSES_MS.length);
      if (!again || claimant.deadline.remainingMs === 0) throw error;
      await sleep(PAUSES_MS[Math.min(tries, PAUSES_MS.length - 1)]);
    }
  }
}

async function applyOnce(claimant: Claimant, object: KubeObject, adopt: boolean): Promise<Location> {
  const { client, claim, deadline } = claimant;
  const location = await client.locate(referenceTo(object));
  if (!location) {
    throw new NotYet(
      `the cluster does not serve ${object.kind} in ${object.apiVersion}; correct the apiVersion, or install its CustomResourceDefinition first`,
    );
  }
  await despiteConflicts(async () => {
    let live: KubeObject | undefined;
    // What is applied to an object that is being deleted goes with it.
    await deadline.until(async () => {
      live = await client.find<KubeObject>(location.path);
      return live?.metadata.deletionTimestamp ? stuck(client, live) : undefined;
    });
    if (live && !adopt) refuseIfForeign(live, claim);
    const adopting = live !== undefined && otherOwner(live, claim) !== undefined;
    const metadata = {
      ...object.metadata,
      namespace: location.reference.namespace,
      annotations: { ...object.metadata.annotations, ...claimAnnotations(live, claim, adopting) },
      resourceVersion: live?.metadata.resourceVersion ?? NOT_THERE_YET,
    };
    const path = `${location.path}?fieldManager=${FIELD_MANAGER}&force=true&fieldValidation=Strict`;
    await client.call('PATCH', path, { ...asApplied(object), metadata }, 'application/apply-patch+yaml');
  }).catch((error: unknown) => {
    throw error instanceof KubeError ? rejection(object, error) : error;
  });
  return location;
}

function rejection(object: KubeObject, error: KubeError): Error {
  const { status, answer, message } = error;
  if (status === 404 && answer.details?.kind === 'namespaces') {
    return new NotYet(`${message}; declare the Namespace, or deploy the stack that does first`);
  }
  if (message.includes('failed calling webhook')) {
    return new WebhookDown(`${message}; see why that webhook's pods are not ready, or raise timeout if they are slow`);
  }
  const remedy = /immutable|updates to .* are forbidden/.test(message)
    ? 'that cannot change in place, so give the object a new name'
    : 'correct the object';
  if (groupKind(object) !== 'Secret') return new Error(`${message}; ${remedy}`);
  const fields = (answer.details?.causes ?? []).flatMap(({ field }) => field ?? []);
  const where = fields.length > 0 ? ` at ${fields.join(', ')}` : '';
  return new Error(
    `the API server refused it${where} (${answer.reason || status}), and its message is left out because it may quote the object's data; ${remedy}`,
  );
}

/**
 * Ends the claim on an object, and deletes the object if that was the last. `beforeDelete` runs first in that case.
 * Resolves to the object if it was deleted, as it may take a while to go.
 */
export async function releaseObject(
  { client, claim, mayBeRollback }: Leaver,
  reference: ObjectReference & { readonly retained?: boolean },
  beforeDelete?: () => Promise<void>,
): Promise<Deleted | undefined> {
  const location = await client.locateAtAnyVersion(reference);
  if (!location) return undefined;
  return despiteConflicts(async () => {
    const live = await client.find<KubeObject>(location.path);
    if (!live) return undefined;
    const { uid, resourceVersion } = live.metadata;
    // A rollback deletes only what the failed deploy made.
    const retained = reference.retained || (isReclaimed(live) && (await mayBeRollback()));
    const release = releaseOf(live, claim, retained);
    if (release.action === 'annotate') {
      const patch = { metadata: { resourceVersion, annotations: release.annotations } };
      await client.call(
        'PATCH',
        `${location.path}?fieldManager=${FIELD_MANAGER}`,
        patch,
        'application/merge-patch+json',
      );
    }
    if (release.action !== 'delete') return undefined;
    if (!live.metadata.deletionTimestamp) {
      await beforeDelete?.();
      // A Job's default would leave its pods behind.
      const options = { propagationPolicy: 'Background', preconditions: { uid, resourceVersion } };
      await client.call('DELETE', location.path, options);
    }
    return { ...location, uid };
  }).catch((error: unknown) => {
    if (error instanceof KubeError && error.status === 404) return undefined;
    throw error;
  });
}

/** Ends the claim on an object only if another claim holds it too. */
export async function releaseIfShared(leaver: Leaver, reference: ObjectReference): Promise<void> {
  const location = await leaver.client.locateAtAnyVersion(reference);
  const live = location && (await leaver.client.find<KubeObject>(location.path));
  if (live && (ownersOf(live) ?? []).length > 1) await releaseObject(leaver, { ...reference, retained: true });
}

export interface Deleted extends Location {
  readonly uid?: string;
}

/** A finalizer holds an object until its controller has removed what it made in AWS, such as a load balancer. */
export async function untilGone({ client, deadline }: Claimant, { path, uid }: Deleted): Promise<void> {
  await deadline.until(async () => {
    const live = await client.find<KubeObject>(path);
    return live && live.metadata.uid === uid ? stuck(client, live) : undefined;
  });
}

async function stuck(client: KubeClient, { metadata: { name, finalizers = [] } }: KubeObject): Promise<string> {
  if (finalizers.includes(NODE_CLASS_FINALIZER)) return whyNodeClassStays(client, name);
  return finalizers.length === 0
    ? "it is still being deleted; 'kubectl describe' shows what it waits for"
    : `it is still being deleted, held by the finalizer ${finalizers.join(', ')}; make sure that the controller which owns that finalizer is running, or remove the finalizer with 'kubectl edit', and try again`;
}

/** Every write names the version that was read, so that two stacks cannot lose one another's claim. */
async function despiteConflicts<T>(work: () => Promise<T>): Promise<T> {
  for (let conflicts = 0; ; conflicts++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof KubeError && error.status === 409) || conflicts === MAX_CONFLICTS) throw error;
    }
  }
}

/** Puts what was being done, and to what, before the message of a failure. The error keeps its class. */
export async function concerning<T>(verb: string, what: ObjectReference | string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    const subject = typeof what === 'string' ? what : objectName(what);
    throw Object.assign(error as Error, { message: `cannot ${verb} ${subject}: ${(error as Error).message}` });
  }
}
