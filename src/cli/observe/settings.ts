import type { PartManifest } from '../../contract/manifest';
import type { Cluster } from '../app/cluster';
import { stackResources } from '../aws/stacks';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { keyOf, type LiveSettings, type TrackedType, Tracks, Unread } from '../model/settings';
import type { Scope, Snapshot } from '../model/snapshot';
import { lacksValues } from '../plan/drift/compare';
import {
  ACCESS_TYPES,
  comparedParts,
  describedAlready,
  isNodeGroup,
  type Tracked,
  trackedIn,
} from '../plan/drift/resources';
import { rolesAdmittedByEks } from '../plan/drift/rows';
import { textAt } from '../plan/drift/values';
import { changedInputs, inputsOf } from '../plan/inputs';
import { sameTemplate } from '../plan/part';
import { readBindings } from './bindings';
import { describeResource, listAccess, orUnread } from './describe';

/**
 * Reads what a comparison of settings needs. A plain deploy can overwrite drift only in a part that changes, so of the
 * others it learns no more than whether their access entries and associations still exist.
 */
export async function readSettings(cluster: Cluster, known: Snapshot, scope: Scope): Promise<LiveSettings> {
  const settings: LiveSettings = { physicalIds: new Map(), described: new Map(), access: new Map() };
  const snapshot = { ...known, settings };
  const { manifest, controlPlane } = snapshot;
  const onEks = manifest.kind !== 'self-managed' && controlPlane !== undefined;
  const reports = scope.settings === 'report';
  const parts = comparedParts(snapshot, scope.parts);
  const inFull = new Set(parts.filter((part) => scope.settings || mayChange(snapshot, part, scope)));
  const wanted = (part: PartManifest): Tracked[] =>
    trackedIn(snapshot, part).filter((each) => {
      if (ACCESS_TYPES.includes(each.type)) return onEks && (reports || (each.code && each.stack));
      const runs = describedAlready(snapshot, each) || (each.type === Tracks.AUTO_SCALING_GROUP && !isNodeGroup(each));
      return inFull.has(part) && runs && each.code && each.stack;
    });

  const resources = await mapBounded(parts, READ_CONCURRENCY, async (part) => {
    const found = wanted(part);
    const lacksIds =
      found.some(({ type, id, code = {}, stack }) => stack && (!id || (inFull.has(part) && lacksValues(type, code)))) ||
      (reports && rolesAdmittedByEks(snapshot, part).includes(undefined));
    if (!lacksIds) return found;
    settings.physicalIds.set(part.id, await physicalIdsIn(cluster, snapshot, part));
    return wanted(part);
  });

  const named = resources.flat().filter((each): each is Tracked & { id: string } => each.id !== undefined);
  const listed = new Map<TrackedType, string[] | Unread>();
  for (const type of onEks ? ACCESS_TYPES : []) {
    // With targets the work has to follow those, and a listing grows with the cluster.
    const sparesCalls = !scope.parts && named.filter((each) => each.type === type && !inFull.has(each.part)).length > 1;
    const exists =
      type !== Tracks.ACCESS_ENTRY ||
      textAt(controlPlane?.described, 'accessConfig.authenticationMode') !== 'CONFIG_MAP';
    if (exists && (reports || sparesCalls)) listed.set(type, await listAccess(cluster, type));
  }
  await mapBounded(named, READ_CONCURRENCY, async (each) => {
    const ids = listed.get(each.type);
    // Only a description counts as proof that something is gone.
    const isListed = Array.isArray(ids) && ids.includes(each.id);
    const code = inFull.has(each.part) ? each.code : undefined;
    const read =
      !code && isListed ? new Unread() : await describeResource(cluster, each, code, describedAlready(snapshot, each));
    settings.described.set(keyOf(each), read);
  });
  if (reports) return { ...settings, access: listed, elsewhere: onEks ? await readBindings(cluster) : [] };
  warnOfDenials(cluster, settings);
  return settings;
}

function mayChange(snapshot: Snapshot, part: PartManifest, scope: Scope): boolean {
  const { declared, deployed = {}, settings } = snapshot.templates.get(part.id)!;
  const inputs = inputsOf(snapshot, part, scope.parts ?? snapshot.manifest.parts.map(({ id }) => id));
  const changes = settings.length + changedInputs(inputs).length + inputs.unknown.length;
  return changes > 0 || inputs.retry?.changed === true || !sameTemplate(deployed, declared);
}

function physicalIdsIn(
  { aws }: Cluster,
  { parts }: Snapshot,
  { id }: PartManifest,
): Promise<Record<string, string> | Unread> {
  const ids = stackResources(aws, parts.get(id)!).then((resources) =>
    resources.flatMap(({ LogicalResourceId, PhysicalResourceId }) =>
      PhysicalResourceId ? [[LogicalResourceId, PhysicalResourceId]] : [],
    ),
  );
  return orUnread('cloudformation:ListStackResources', ids.then(Object.fromEntries));
}

/** A report has a row for each. */
function warnOfDenials({ session }: Cluster, { physicalIds, described }: LiveSettings): void {
  const read = [...physicalIds.values(), ...described.values()];
  const actions = read
    .flatMap((each) => [each, ...Object.values(each)])
    .flatMap((each) => (each instanceof Unread && each.action) || []);
  if (actions.length === 0) return;
  session.warn(`cannot check every setting for drift; allow ${[...new Set(actions)].sort().join(', ')}`);
}
