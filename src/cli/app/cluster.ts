import { join } from 'node:path';
import {
  CLUSTER_METADATA_TYPE,
  type ClusterManifest,
  type PartManifest,
  POOL_MANIFEST_FORMAT,
} from '../../contract/manifest';
import { type Assembly, environmentOf } from './assembly';
import { openAssembly } from './synthesize';
import { type Aws, connect } from '../aws/connection';
import { lendRole } from '../aws/lend-role';
import type { DeployedStack } from '../aws/stacks';
import { usageError } from '../framework/errors';
import { readJson } from '../framework/files';
import type { Environment, Session } from '../framework/session';
import { dependenciesOf } from '../templates/splice';
import { referencesIn, type Template } from '../templates/template';

/** A cluster as the code declares it, with clients for the place where it belongs. */
export interface Cluster {
  readonly session: Session;
  readonly assembly: Assembly;
  readonly manifest: ClusterManifest;
  readonly aws: Aws;
  /** The region's stacks, where a fleet has listed them once for all of its clusters. Only for reading. */
  readonly listedStacks?: DeployedStack[];
}

/** The cluster that the command line selects. */
export async function openCluster(session: Session): Promise<Cluster> {
  const assembly = await openAssembly(session);
  const manifest = selectCluster(declaredClusters(assembly), session.options.cluster);
  if (manifest.layout === 'inline') {
    throw usageError(
      `cluster ${manifest.name} has the inline layout, so it has no stacks of its own; deploy the stack or StackSet that holds it`,
    );
  }
  return reachCluster(session, assembly, manifest);
}

/** Connects to the cluster's account. The session's programs get the same credentials. */
export async function reachCluster(session: Session, assembly: Assembly, manifest: ClusterManifest): Promise<Cluster> {
  const aws = await connect(session, placeOf(assembly, manifest));
  if (aws.role) session.roleEnvironment = await lendRole(session, aws.role, aws.region);
  return { session, assembly, manifest, aws };
}

/** The account and region that the code names for a cluster, if it does. */
export function placeOf(assembly: Assembly, { parts }: ClusterManifest): Environment {
  return parts.length > 0 ? environmentOf(assembly.stack(parts[0].artifactId)) : {};
}

export function declaredClusters(assembly: Assembly): ClusterManifest[] {
  const manifests = assembly.entries<ClusterManifest>(CLUSTER_METADATA_TYPE).map(({ data }) => data);
  const newer = manifests.find(({ format }) => format > POOL_MANIFEST_FORMAT);
  if (newer) {
    throw usageError(
      `the app describes its cluster in format ${newer.format}, and this command reads up to ${POOL_MANIFEST_FORMAT}; upgrade the kube-stacks command to the version of cdk-kube-stacks that the app uses`,
    );
  }
  const distinct = [...new Map(manifests.map((manifest) => [manifest.path, manifest])).values()];
  return distinct.map((manifest) => withUsersOrder(assembly, manifest));
}

/** The user's code orders workloads too, by a reference or a dependency, and only the CDK knows of that. */
function withUsersOrder(assembly: Assembly, manifest: ClusterManifest): ClusterManifest {
  const workloads = manifest.parts.filter(({ role }) => role === 'workload');
  if (workloads.length < 2 || manifest.layout === 'inline') return manifest;
  const root = manifest.layout === 'nested' ? topLevelTemplate({ assembly }, workloads[0]) : undefined;
  const parts = manifest.parts.map((part) => {
    if (!workloads.includes(part)) return part;
    const child = root?.Resources?.[part.nestedLogicalId ?? ''];
    const names = child
      ? [...dependenciesOf(child), ...referencesIn(child)]
      : assembly.stack(part.artifactId).dependencies;
    const earlier = workloads.filter(({ nestedLogicalId, artifactId }) =>
      names?.includes(nestedLogicalId ?? artifactId),
    );
    return { ...part, dependsOn: [...new Set([...part.dependsOn, ...earlier.map(({ id }) => id)])] };
  });
  return { ...manifest, parts };
}

export function selectCluster(manifests: ClusterManifest[], wanted?: string): ClusterManifest {
  if (manifests.length === 0) throw usageError('the app declares no cluster');
  const atPath = manifests.filter(({ path }) => path === wanted);
  const matches = atPath.length > 0 ? atPath : manifests.filter(({ name }) => wanted === undefined || name === wanted);
  if (matches.length === 1) return matches[0];
  const choices = manifests.map(({ name, path }) => (name === path ? name : `${name} (${path})`)).join(', ');
  if (matches.length === 0) throw usageError(`the app has no cluster '${wanted}'; it has ${choices}`);
  throw usageError(`the app has several clusters; pass --cluster with the name or path of one: ${choices}`);
}

/** The template of the top-level stack that is or contains the part. */
export function topLevelTemplate({ assembly }: Pick<Cluster, 'assembly'>, part: PartManifest): Template {
  const { directory, properties } = assembly.stack(part.artifactId);
  return readJson(join(directory, properties?.templateFile ?? ''));
}

/** The part's own template, as the code has it. */
export function declaredTemplate(cluster: Cluster, part: PartManifest): Template {
  if (!part.nestedTemplateFile) return topLevelTemplate(cluster, part);
  return readJson(join(cluster.assembly.stack(part.artifactId).directory, part.nestedTemplateFile));
}
