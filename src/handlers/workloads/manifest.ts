import {
  CRD,
  groupKind,
  type IndexEntry,
  type KubeObject,
  type ManifestClaimRequest,
  type ManifestRequest,
  objectName,
  type ObjectReference,
  referenceTo,
} from '../../contract/workloads';
import type { Provider, ResourceEvent } from '../common/custom-resource';
import { claimProvider, unlessRollingBack } from './claims';
import { connect } from './connect';
import { readDocument } from './documents';
import { type Location, Unreachable } from './kube-client';
import {
  applyObject,
  checkOwner,
  type Claimant,
  concerning,
  ensureNamespace,
  type Leaver,
  releaseIfShared,
  releaseObject,
  untilGone,
} from './objects';
import { inWaves } from './order';
import { notReady } from './readiness';
import { Deadline } from './waiting';

/** Applies a manifest's objects. Its claim deletes them. */
export const manifest: Provider<ManifestRequest> = {
  async resolve(event) {
    await unlessRollingBack(event, applyAll(event));
    return {};
  },
};

async function applyAll(event: ResourceEvent<ManifestRequest>): Promise<void> {
  const request = event.ResourceProperties;
  const deadline = new Deadline(request);
  const objects = await readDocument<KubeObject[]>(request.Objects);
  const references = objects.map(referenceTo);
  const client = await concerning('apply', nameAll(references), connect(request.ClusterName));
  const claimant = { client, claim: request.Claim, deadline };
  const adopt = request.Adopt === 'true';
  // A rollback puts back every object that it can, unless the cluster has stopped answering or time is up.
  const step = async <T>(verb: string, reference: ObjectReference, work: Promise<T>): Promise<T | undefined> => {
    const named = concerning(verb, reference, work);
    const lost = await named.then(
      () => false,
      (error: unknown) => error instanceof Unreachable,
    );
    const result = await (lost ? named : unlessRollingBack(event, named));
    deadline.refuseIfOverdue(objectName(reference));
    return result;
  };

  // Refused before the first change.
  for (const reference of adopt ? [] : references) await step('apply', reference, checkOwner(claimant, reference));
  const namespaces = request.CreateNamespaces === 'true' ? references.flatMap(({ namespace }) => namespace ?? []) : [];
  for (const name of new Set(namespaces)) {
    await step('create', { apiVersion: 'v1', kind: 'Namespace', name }, ensureNamespace(claimant, name));
  }
  const applied: Location[] = [];
  for (const wave of inWaves(objects)) {
    const locations: Location[] = [];
    for (const object of wave) {
      const location = await step('apply', referenceTo(object), applyObject(claimant, object, adopt));
      if (location) locations.push(location);
    }
    for (const location of locations.filter(({ reference }) => groupKind(reference) === CRD)) {
      await step('apply', location.reference, untilReady(claimant, location));
    }
    applied.push(...locations);
  }
  for (const location of request.Wait === 'true' ? applied : []) {
    await step('wait for', location.reference, untilReady(claimant, location));
  }
}

async function untilReady({ client, deadline }: Claimant, { path }: Location): Promise<void> {
  await deadline.until(async () => {
    const live = await client.find<KubeObject>(path);
    // A Job can remove itself when it is done.
    const { why, final } = (live && notReady(live)) ?? {};
    if (final) throw new Error(`${why}; 'kubectl describe' shows more`);
    return why && `${why}; 'kubectl describe' shows why, and a higher timeout gives it longer`;
  });
}

export const manifestClaim = claimProvider<ManifestClaimRequest>(async (request) => {
  const index = await readDocument<IndexEntry[]>(request.Index);
  return {
    keys: index.map((entry) => [groupKind(entry), entry.namespace ?? 'default', entry.name].join('/')),
    subject: nameAll(index),
    release: (leaver) => releaseAll(leaver, index),
  };
});

/** Each wave is gone before the next is deleted. After a failure, what the stuck objects may need is left in place. */
async function releaseAll(leaver: Leaver, index: IndexEntry[]): Promise<void> {
  try {
    for (const wave of inWaves(index).reverse()) await releaseWave(leaver, wave.reverse());
  } catch (error) {
    // CloudFormation forgets a claim that it fails to clean up. Left on an object, it would keep that from ever going.
    await releaseShared(leaver, index).catch(({ message }: Error) => console.warn(message));
    throw error;
  }
}

async function releaseWave(leaver: Leaver, wave: IndexEntry[]): Promise<void> {
  const going = [];
  for (const entry of wave) {
    going.push(await concerning('delete', entry, releaseObject(leaver, entry)));
    leaver.deadline.refuseIfOverdue(objectName(entry));
  }
  for (const deleted of going) {
    if (deleted) await concerning('delete', deleted.reference, untilGone(leaver, deleted));
  }
}

async function releaseShared(leaver: Leaver, index: IndexEntry[]): Promise<void> {
  for (const entry of index) {
    leaver.deadline.refuseIfOverdue(objectName(entry));
    await releaseIfShared(leaver, entry);
  }
}

function nameAll([first, ...others]: ObjectReference[]): string {
  if (!first) return 'the manifest';
  return others.length === 0 ? objectName(first) : `${objectName(first)} and ${others.length} more`;
}
