import { sha256 } from '../common/hash';

export function shortHash(text: string, length = 8): string {
  return sha256(text).slice(0, length);
}

/** A readable logical id that differs for different text. */
export function logicalIdFor(text: string): string {
  const plain = text.replace(/[^A-Za-z0-9]/g, '');
  return plain === text ? text : `${plain.slice(0, 100)}${shortHash(text)}`;
}

/** Text that is safe in a stack name, and differs for different text. */
export function stackNameSegment(text: string, maxLength: number): string {
  const plain = text.replace(/[^A-Za-z0-9-]/g, '-');
  return plain === text && text.length <= maxLength ? text : hashed(plain, text, maxLength);
}

/** `name` followed by `suffix`, with a hash in place of what does not fit. */
export function fitted(name: string, suffix: string, limit: number): string {
  const room = limit - suffix.length;
  return (name.length <= room ? name : hashed(name, name, room)) + suffix;
}

/** As much of `shown` as fits before a hash of `whole`. */
function hashed(shown: string, whole: string, maxLength: number): string {
  const hash = `-${shortHash(whole)}`;
  return shown.slice(0, maxLength - hash.length) + hash;
}
