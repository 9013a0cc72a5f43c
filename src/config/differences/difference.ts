import type { EksClusterProps } from '../../eks/eks-cluster-props';
import type { MappedAddon } from '../mapping/addons';
import type { MappedGroup } from '../mapping/node-groups';
import type { Place } from '../report';
import type { ClusterConfig } from '../schema/cluster';

/** A file, and what the mapping made of it. */
export interface MappedFile {
  readonly config: ClusterConfig;
  readonly props: EksClusterProps;
  readonly groups: MappedGroup[];
  readonly addons: MappedAddon[];
}

/** A place, or the falsy start of a condition that did not hold. */
type Found = Place | false | undefined | '' | 0;

/** Something that eksctl does otherwise with the same file. */
export interface Difference {
  /** The first cell of its row in docs/cluster-file-reference.md. */
  readonly subject: string;
  /** A warning is for what would break a workload or open access. The default is a note. */
  readonly severity?: 'warning';
  readonly message: string;
  /** Where the difference touches this file. */
  readonly find: (file: MappedFile) => Found | Found[];
}

export function inGroups(find: (group: MappedGroup, file: MappedFile) => Found): Difference['find'] {
  return (file) => file.groups.map((group) => find(group, file));
}

export function inAddons(find: (addon: MappedAddon, file: MappedFile) => Found): Difference['find'] {
  return (file) => file.addons.map((addon) => find(addon, file));
}

export function hasEntries(map: object | undefined): map is object {
  return Object.keys(map ?? {}).length > 0;
}
