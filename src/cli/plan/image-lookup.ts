import { isDeepStrictEqual } from 'node:util';
import type { Tree } from '../../common/records';
import { laterImage } from '../../contract/node-images';
import type { Snapshot } from '../model/snapshot';

/** What an image lookup that last answered `current` would answer to this request. */
export function imageAnswer(
  { imageDates }: Pick<Snapshot, 'imageDates'>,
  request: Tree,
  previous: Tree | undefined,
  current: string,
): string {
  const keeps = (name: string): boolean => isDeepStrictEqual(previous?.[name], request[name]);
  if (['Parameter', 'Published', 'Revision'].every(keeps)) return current;
  const published = typeof request.Published === 'string' ? request.Published : 'the newest image';
  return keeps('Parameter') ? laterImage(current, published, imageDates) : published;
}
