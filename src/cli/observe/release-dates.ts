import type { Cluster } from '../app/cluster';
import { imageDates } from '../aws/instances';
import { unlessDenied } from '../aws/optional';
import { readParameter } from '../aws/parameters';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import type { Snapshot } from '../model/snapshot';
import { runningRelease } from '../plan/patch';
import { deployedImage } from '../plan/pools/images';
import { bottlerocketImageParameter, type ReleaseDates } from '../plan/release-age';

const isImage = (release?: string): release is string => release?.startsWith('ami-') ?? false;

/** It calls nothing for a cluster whose releases all have a date in their names. */
export async function readReleaseDates({ aws, session }: Cluster, state: Snapshot): Promise<ReleaseDates> {
  const optional = <T>(action: string, read: Promise<T>): Promise<T | undefined> =>
    unlessDenied(session, `cannot tell how old some releases are; allow ${action}`, read);
  const groups = state.manifest.nodeGroups.map((group) => ({ group, path: bottlerocketImageParameter(state, group) }));
  const paths = [...new Set(groups.flatMap(({ path }) => path ?? []))];
  const named = await mapBounded(paths, READ_CONCURRENCY, (path) =>
    optional('ssm:GetParameter on /aws/service/bottlerocket/*', readParameter(aws, path)),
  );
  const images = new Map<string, string>();
  for (const { group, path } of groups) {
    const image = path ? named[paths.indexOf(path)] : runningRelease(state, group);
    if (isImage(image)) images.set(group.name, image);
  }
  const ofPools = (state.manifest.nodePools ?? []).flatMap(({ name, images: own }) =>
    own.flatMap((image) => [deployedImage(state, name, image), state.ssm.get(image.parameter ?? '')]).filter(isImage),
  );
  const ids = [...new Set([...images.values(), ...state.releases.values(), ...ofPools])].filter(isImage);
  const dates =
    images.size + ofPools.length > 0 ? await optional('ec2:DescribeImages', imageDates(aws, ids)) : undefined;
  return { now: new Date(), images, imageDates: dates ?? new Map() };
}
