import {
  type ClusterManifest,
  isNamedRole,
  nameOfPart,
  type PartManifest,
  type PartName,
} from '../../contract/manifest';
import { usageError } from '../framework/errors';
import { ROLES } from './roles';

/** The word that selects a part in `--targets`. */
export function targetOf(part: PartName): string {
  const { target = part.role } = ROLES[part.role];
  return isNamedRole(part.role) ? target + (nameOfPart(part) ?? part.role) : target;
}

export function isTarget(manifest: ClusterManifest, word: string): boolean {
  return word === 'all' || manifest.parts.some((part) => targetOf(part) === word);
}

/** The parts that the words select, in dependency order. */
export function selectTargets(manifest: ClusterManifest, words: string[] = ['all']): PartManifest[] {
  const parts = inDependencyOrder(manifest.parts);
  const valid = ['all', ...parts.map(targetOf)];
  const unknown = words.find((word) => !isTarget(manifest, word));
  if (unknown !== undefined) {
    const why = unknown === 'etcd' && manifest.kind !== 'self-managed' ? ' (EKS runs its own etcd)' : '';
    throw usageError(`unknown target '${unknown}'${why}; the targets of ${manifest.name} are ${valid.join(', ')}`);
  }
  return parts.filter((part) => words.includes('all') || words.includes(targetOf(part)));
}

export function inDependencyOrder(parts: PartManifest[]): PartManifest[] {
  const depth = new Map(parts.map((part) => [part, ancestorsOf(part, parts).size]));
  return [...parts].sort((a, b) => (depth.get(a) ?? 0) - (depth.get(b) ?? 0));
}

/** What a part depends on, directly or through others among `parts`. */
export function ancestorsOf(part: PartManifest, parts: PartManifest[]): Set<PartManifest> {
  const found = new Set(parts.filter(({ id }) => part.dependsOn.includes(id)));
  for (const ancestor of found) {
    parts.filter(({ id }) => ancestor.dependsOn.includes(id)).forEach((further) => found.add(further));
  }
  return found;
}

/** The words that name the groups and the pools. */
export function nodeTargets({ nodeGroups, nodePools = [] }: ClusterManifest): string[] {
  return [
    ...nodeGroups.map(({ name }) => name),
    ...nodePools.map(({ name }) => targetOf({ role: 'node-pool', nodePool: name })),
  ];
}

/** As a sentence names a group or a pool, given its target. */
export function nodesNamed(target: string): string {
  return target.includes(':') ? target : `node group ${target}`;
}
