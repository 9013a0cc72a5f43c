import type { NodeGroupManifest } from '../../contract/manifest';
import type { PoolImage } from '../../contract/node-pools';
import { minorOf } from '../../contract/versions';
import { liveGroup, type Snapshot } from '../model/snapshot';
import { newerRelease, runningRelease } from './patch';
import { deployedImage, newerImage } from './pools/images';

export interface ReleaseAge {
  /** The day on which the running release was built, and the whole days since. Absent if AWS does not say. */
  readonly releasedOn?: string;
  readonly ageDays?: number;
  /** Whether AWS has published a newer one. */
  readonly outdated: boolean;
}

/** What dates the releases whose names do not. */
export interface ReleaseDates {
  readonly now: Date;
  /** The id of the running image, by group name. */
  readonly images: Map<string, string>;
  /** When an image was made, by its id. */
  readonly imageDates: Map<string, string | undefined>;
}

export function releaseAge(
  state: Snapshot,
  group: NodeGroupManifest,
  { now, images, imageDates }: ReleaseDates,
): ReleaseAge {
  const named = group.amiType?.startsWith('BOTTLEROCKET') ? undefined : dayIn(runningRelease(state, group) ?? '');
  const releasedOn = named ?? imageDates.get(images.get(group.name) ?? '')?.slice(0, 10);
  return { ...ageOf(releasedOn, now), outdated: newerRelease({ ...state, imageDates }, group) !== undefined };
}

/** That of the image which a pool starts its nodes on. */
export function imageAge(
  state: Snapshot,
  pool: string,
  image: PoolImage,
  { now, imageDates }: ReleaseDates,
): ReleaseAge {
  const releasedOn = imageDates.get(deployedImage(state, pool, image) ?? '')?.slice(0, 10);
  return { ...ageOf(releasedOn, now), outdated: newerImage({ ...state, imageDates }, pool, image) !== undefined };
}

function ageOf(releasedOn: string | undefined, now: Date): Omit<ReleaseAge, 'outdated'> {
  return {
    releasedOn,
    ageDays: releasedOn ? Math.max(Math.floor((now.getTime() - Date.parse(releasedOn)) / 86_400_000), 0) : undefined,
  };
}

/** Amazon Linux's releases end in `-20260105` and Windows's in `-2026.01.05`. Bottlerocket's hash can look like that too. */
function dayIn(release: string): string | undefined {
  const [, year, month, day] =
    /^1\.\d+(?:\.\d+)?-(20\d\d)\.?(0[1-9]|1[0-2])\.?(0[1-9]|[12]\d|3[01])$/.exec(release) ?? [];
  return year && `${year}-${month}-${day}`;
}

/** The public SSM parameter that names the image of a managed Bottlerocket group's running release. */
export function bottlerocketImageParameter(state: Snapshot, group: NodeGroupManifest): string | undefined {
  const live = liveGroup(state, group.name);
  if (!live?.release || !group.amiType?.startsWith('BOTTLEROCKET') || live.amiType !== group.amiType) return undefined;
  return group.release.parameter
    ?.replace(`-${minorOf(group.version)}`, `-${live.version}`)
    .replace(/latest\/image_version$/, `${live.release}/image_id`);
}
