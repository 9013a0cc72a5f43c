import { unless } from '../../common/errors';
import { type ClusterManifest, UNRESOLVED } from '../../contract/manifest';
import type { Cluster } from '../app/cluster';
import { unlessDenied } from '../aws/optional';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { readDeployment } from '../kinds/deployment';
import { readGroup } from '../kinds/groups';
import { connectKubectl, kindOf } from '../kinds/kind';
import { machinesOf, nodesOn } from '../kinds/members';
import { readPools } from '../kinds/pools';
import { listNodes } from '../kubernetes/drain';
import { deployedRole, type Deployment, orphansOf } from '../model/deployment';
import { ROLES } from '../model/roles';
import { type Live, type LiveGroup, partWithRole, type Scope, type Snapshot } from '../model/snapshot';
import { sizesAfter } from '../plan/drift/reconcile';
import { readCatalog } from './catalog';
import { readContents } from './contents';
import { readInCluster } from './in-cluster';
import { readPublished } from './published';
import { observeReplacements } from './replacements';
import { readSettings } from './settings';
import { survey } from './survey';
import { readTemplates, readTemplatesIfAllowed } from './templates';

/** Reads the code, the stacks and the live cluster, as far as the scope goes. */
export async function observe(cluster: Cluster, scope: Scope): Promise<Snapshot> {
  const { account, region, partition } = cluster.aws;
  const manifest = withoutUnresolvedPins(cluster.manifest);
  const deployment = await readDeployment(cluster);
  const liveScope = scope.replacing ? { ...scope, parts: undefined } : scope;
  const running = await observeLive(cluster, deployment, liveScope);
  const live = {
    ...running,
    ...(scope.replacements && (await observeReplacements(cluster, deployment, running, liveScope))),
  };
  const templates = scope.templates ? await readTemplates(cluster, deployment, scope.parts) : new Map();
  const known = { manifest, place: { account, region, partition }, ...deployment, ...live, templates };
  const snapshot: Snapshot = {
    ...known,
    ...(await readPublished(cluster, known, scope)),
    catalog: await readCatalog(cluster, known, scope),
    survey: scope.survey ? await survey(cluster, known) : undefined,
  };
  const compares = scope.templates || scope.settings;
  const read = {
    ...(compares ? await withSettings(cluster, snapshot, scope) : snapshot),
    inCluster: await readInCluster(cluster, snapshot, scope),
  };
  return compares || scope.removing ? { ...read, contents: await readContents(cluster, read, scope) } : read;
}

async function withSettings(cluster: Cluster, known: Snapshot, scope: Scope): Promise<Snapshot> {
  const { parts = known.manifest.parts.map(({ id }) => id), members } = scope;
  const templates = scope.templates ? known.templates : await readTemplatesIfAllowed(cluster, known);
  const snapshot = { ...known, templates, settings: await readSettings(cluster, { ...known, templates }, scope) };
  if (members?.above !== 'bounds') return snapshot;
  const sizes = sizesAfter(snapshot, parts);
  const groups = await mapBounded(snapshot.groups, READ_CONCURRENCY, (group) =>
    withMembers(cluster, group, { ...members, above: sizes.get(group.part ?? '') ?? Infinity }),
  );
  return { ...snapshot, groups };
}

export async function observeLive(
  cluster: Cluster,
  deployment: Deployment,
  { parts, versions, members, fates, instances = versions === 'required' }: Scope,
): Promise<Live & Pick<Snapshot, 'knowsVersions'>> {
  const { manifest, session } = cluster;
  const kind = kindOf(cluster);
  const reading = versions && kind.observe(cluster, deployment);
  const denied =
    "your credentials may not read the live control plane and add-ons, so this command relies on what their stacks say; allow the IAM actions that 'status' needs";
  const running = await (versions === 'optional' ? unlessDenied(session, denied, reading!) : reading);
  // Every group has to keep up with a control plane that moves.
  const moves = running?.controlPlane?.version !== manifest.version;
  const everyGroup =
    !parts || (versions !== undefined && moves && parts.includes(partWithRole(manifest, 'control-plane')?.id ?? ''));
  const own = deployedRole(deployment, 'node-group').filter(({ id }) => everyGroup || parts.includes(id));
  const groups = (await mapBounded(own, READ_CONCURRENCY, (part) => readGroup(cluster, part, { instances }))).flatMap(
    (group) => group ?? [],
  );
  const foreign =
    everyGroup && versions === 'required' && running?.controlPlane
      ? await kind.foreignGroups(cluster, deployment)
      : fates
        ? await groupsThatKeepOrphans(cluster, deployment)
        : [];
  return {
    etcd: [],
    addons: [],
    ...running,
    knowsVersions: running !== undefined,
    groups: [
      ...(await mapBounded(groups, READ_CONCURRENCY, (group) => withMembers(cluster, group, members))),
      ...foreign,
    ],
    pools: await readPools(cluster, deployment),
  };
}

async function groupsThatKeepOrphans(cluster: Cluster, deployment: Deployment): Promise<LiveGroup[]> {
  if (!orphansOf(deployment).some(({ role }) => ROLES[role].orphan === 'unless-needed')) return [];
  const denied = 'the nodes of groups that other tools created are not counted; allow eks:ListNodegroups';
  const reading = unless('ResourceNotFoundException', kindOf(cluster).foreignGroups(cluster, deployment));
  return (await unlessDenied(cluster.session, denied, reading)) ?? [];
}

async function withMembers(cluster: Cluster, group: LiveGroup, members: Scope['members']): Promise<LiveGroup> {
  if (!members || members.above === 'bounds' || group.desiredSize <= members.above) return group;
  const machines = await machinesOf(cluster, group);
  if (!members.kubernetes || machines.length <= members.above) return { ...group, machines };
  return { ...group, machines, nodes: nodesOn(group.name, machines, await listNodes(await connectKubectl(cluster))) };
}

/** A pin that is a token has no value to compare before it is deployed. */
function withoutUnresolvedPins(manifest: ClusterManifest): ClusterManifest {
  const known = (value?: string): string | undefined => (value === UNRESOLVED ? undefined : value);
  return {
    ...manifest,
    addons: manifest.addons.map((addon) => ({ ...addon, version: known(addon.version) })),
    nodePools: manifest.nodePools?.map((pool) => ({
      ...pool,
      images: pool.images.map((image) => ({ ...image, value: known(image.value) })),
    })),
    nodeGroups: manifest.nodeGroups.map((group) => ({
      ...group,
      release: { ...group.release, value: known(group.release.value) },
    })),
  };
}
