import type { IConstruct } from 'constructs';
import { isKnown } from './checks';
import { fail } from './errors';

export interface Ipv4Range {
  readonly first: number;
  readonly prefix: number;
}

/** Undefined unless the text is an IPv4 range in CIDR notation that starts at its network address. */
export function parseCidr(text: string): Ipv4Range | undefined {
  const match = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})\/(\d{1,2})$/.exec(text);
  if (!match) return undefined;
  const octets = match.slice(1, 5).map(Number);
  const prefix = Number(match[5]);
  if (prefix > 32 || octets.some((octet) => octet > 255)) return undefined;
  const first = octets.reduce((address, octet) => address * 256 + octet);
  return first % sizeOf(prefix) === 0 ? { first, prefix } : undefined;
}

function formatAddress(address: number): string {
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');
}

/** One of the 2^bits equal pieces of a range. */
export function subnetOf(range: Ipv4Range, bits: number, index: number): string {
  const prefix = range.prefix + bits;
  return `${formatAddress(range.first + index * sizeOf(prefix))}/${prefix}`;
}

export function overlaps(a: Ipv4Range, b: Ipv4Range): boolean {
  return a.first < b.first + sizeOf(b.prefix) && b.first < a.first + sizeOf(a.prefix);
}

function sizeOf(prefix: number): number {
  return 2 ** (32 - prefix);
}

/** Undefined for a token. */
export function checkedRange(scope: IConstruct, prop: string, cidr: string): Ipv4Range | undefined {
  if (!isKnown(cidr)) return undefined;
  return (
    parseCidr(cidr) ??
    fail(
      scope,
      `${prop} ${JSON.stringify(cidr)} is not an IPv4 network; write it as '172.20.0.0/16', with no host bits`,
    )
  );
}
