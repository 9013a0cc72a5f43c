import type { MemberStatus } from '../../contract/host-commands';
import { memberName, peerUrl } from './layout';

/** An entry of etcd's member list. */
export interface Member {
  readonly id: string;
  readonly peerUrl: string;
  readonly learner: boolean;
  /** Whether it ever took part in a quorum, after which it may have made promises that only its disk remembers. */
  readonly started: boolean;
}

export interface Observation {
  /** The address of every member that should exist. */
  readonly addresses: string[];
  readonly index: number;
  readonly hasData: boolean;
  /** Whether anything shows that the cluster once had a quorum. */
  readonly initialized: boolean;
  /** The member list, when a quorum vouches for it. */
  readonly members?: Member[];
}

export type Step =
  /** Start from the data on the volume. */
  | { readonly action: 'resume' }
  /** Start as a founder of an empty cluster. */
  | { readonly action: 'found' }
  /** Start blank in a seat that has never been used, and copy the data from the others. */
  | { readonly action: 'take-seat'; readonly founder: boolean; readonly members: Member[] }
  | { readonly action: 'remove'; readonly id: string }
  | { readonly action: 'add-learner' }
  | { readonly action: 'refuse'; readonly reason: string };

/** A member's next step towards running. It needs no memory of earlier steps, so any instance can carry on. */
export function nextStep({ addresses, index, hasData, initialized, members }: Observation): Step {
  if (hasData) return { action: 'resume' };
  if (!members) {
    if (!initialized) return { action: 'found' };
    return {
      action: 'refuse',
      reason:
        'etcd refuses to start empty: the volume is blank, there is no quorum to copy from, and the cluster once held ' +
        "data. Bring the other members back, or run 'kube-stacks etcd restore'",
    };
  }
  const stranger = strangerAmong(members, addresses);
  if (stranger) return { action: 'refuse', reason: stranger };
  const seat = members.find((member) => member.peerUrl === peerUrl(addresses[index]));
  if (!seat) return { action: 'add-learner' };
  // Under its old id, a member that has forgotten its votes could help elect a leader that lacks committed writes.
  if (seat.started) return { action: 'remove', id: seat.id };
  return { action: 'take-seat', founder: !seat.learner, members };
}

export function quorumOf(memberCount: number): number {
  return Math.floor(memberCount / 2) + 1;
}

/**
 * What stands between the cluster and the loss of another member, or undefined at full health. A founder overlooks
 * members that have never started, because CloudFormation creates those only after the founder's signal.
 */
export function healthProblem(statuses: MemberStatus[], members: Member[], founder: boolean): string | undefined {
  const problems = statuses.flatMap(({ name, address, healthy, problem }) => {
    const seat = members.find((member) => member.peerUrl === peerUrl(address));
    if (!seat) return [`${name} is not a member`];
    if (seat.learner) return [`${name} is still catching up`];
    return healthy || (founder && !seat.started) ? [] : [`${name} is unhealthy: ${problem}`];
  });
  return (
    strangerAmong(
      members,
      statuses.map(({ address }) => address),
    ) ??
    (problems.join('; ') || undefined)
  );
}

/** The value of `--initial-cluster`, which has to match the member list where there is one. */
export function initialCluster(addresses: string[], members?: Member[]): string {
  return addresses
    .map((address, index) => ({ name: memberName(index), url: peerUrl(address) }))
    .filter(({ url }) => !members || members.some((member) => member.peerUrl === url))
    .map(({ name, url }) => `${name}=${url}`)
    .join(',');
}

function strangerAmong(members: Member[], addresses: string[]): string | undefined {
  const stranger = members.find((member) => !addresses.map(peerUrl).includes(member.peerUrl));
  return (
    stranger && `etcd has a member at ${stranger.peerUrl} that the stack does not declare; the members cannot change`
  );
}
