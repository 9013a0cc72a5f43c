import { isDeepStrictEqual } from 'node:util';
import type { NodeGroupLookupRequest as Request } from './requests';
import { compareReleases, minorDistance } from './versions';
import { chooseSize, clampSize, whyOutgrown } from './group-size';
import { checkNotAhead, Refusal } from './refusal';

/**
 * What the lookup gives a managed group. CloudFormation takes one kind of change to a group at a time: its version
 * and release, its launch template, or anything else. It sees a change wherever an answer differs from the last one,
 * so whatever must not move repeats the last answer, even when the live group has moved on.
 */
export interface Answer {
  readonly version: string;
  /** Absent for a custom image. */
  readonly release?: string;
  readonly size: number;
}

export interface Decision extends Answer {
  /** A newer release that had to wait. */
  readonly held?: string;
}

export interface Situation {
  readonly request: Request;
  /** Absent when the lookup is created. */
  readonly previous?: Request;
  /** The newest release, from the request's parameter. */
  readonly published?: string;
  readonly controlPlaneVersion: string;
  readonly live?: Answer;
  readonly last?: Answer;
  /** A release has to wait, for a reason that the request does not show. */
  readonly mustWait?: boolean;
}

export function replaces(request: Request, previous: Request | undefined): boolean {
  return !previous || !isDeepStrictEqual(request.Observed.Identity, previous.Observed.Identity);
}

export function decide(situation: Situation): Decision {
  const { request, previous, live } = situation;
  return previous && live && !replaces(request, previous)
    ? decideInPlace(situation, previous, live)
    : decideNew(situation);
}

function decideNew({ request, previous, published, controlPlaneVersion, live }: Situation): Decision {
  checkNotAhead(request.Version, controlPlaneVersion);
  if (request.AmiType && request.Version !== controlPlaneVersion) {
    const cause = live ? 'this change replaces the group, and EKS' : 'EKS';
    throw new Refusal(
      `${cause} creates a group only at the control plane's version, ${controlPlaneVersion}, not ${request.Version}; ` +
        `remove the group's version (or the cluster's dataPlaneVersion), or raise it to ${controlPlaneVersion}`,
    );
  }
  return {
    version: request.Version,
    release: request.Pin ?? published,
    size: chooseSize(request, previous, live?.size),
  };
}

/** The kinds of change that a request holds for a group that stays. */
export interface Edits {
  /** The version and release that the group should get, and whether they differ from the last answer. */
  readonly target: Omit<Answer, 'size'>;
  readonly moves: boolean;
  /** The move comes from an edit, and not from a new release, so it cannot wait. */
  readonly asked: boolean;
  readonly behindLive: boolean;
  readonly templateEdited: boolean;
  readonly settingsEdited: boolean;
}

export function editsOf(situation: Situation, previous: Request, live: Answer, last: Answer): Edits {
  const { request } = situation;
  const lowered = minorDistance(request.Version, previous.Version) < 0;
  const behindLive = request.AmiType !== undefined && !lowered && minorDistance(request.Version, live.version) < 0;
  const target = behindLive ? last : { version: request.Version, release: wantedRelease(situation, live, last) };
  const moves = request.AmiType !== undefined && (target.version !== last.version || target.release !== last.release);
  const pinEdited = request.Pin !== undefined && request.Pin !== previous.Pin;
  return {
    target,
    moves,
    asked: moves && (request.Version !== previous.Version || pinEdited),
    behindLive,
    templateEdited: templatesDiffer(request, previous),
    settingsEdited: settingsDiffer(request, previous),
  };
}

function decideInPlace(situation: Situation, previous: Request, live: Answer): Decision {
  const { request, controlPlaneVersion } = situation;
  const last = situation.last ?? { ...live, size: clampSize(live.size, previous) };
  if (request.SuppliedLaunchTemplate !== previous.SuppliedLaunchTemplate) {
    throw new Refusal(
      'EKS cannot move a group to another launch template; add a group with a new name, then delete this one',
    );
  }
  const { target, moves, asked, behindLive, templateEdited, settingsEdited } = editsOf(situation, previous, live, last);
  const versionEdited = request.Version !== previous.Version;
  if (versionEdited) checkNotAhead(request.Version, controlPlaneVersion);
  if (behindLive && (versionEdited || request.Pin !== previous.Pin)) {
    throw new Refusal(
      `the group runs ${live.version} and the code says ${request.Version}, so this would downgrade it; raise the version to ${live.version}`,
    );
  }

  const edits = [
    ...(asked ? [versionEdited ? 'the Kubernetes version' : 'the pinned release'] : []),
    ...(templateEdited ? ['the launch template (image, disk, user data, instance tags, security groups)'] : []),
    ...(settingsEdited ? ['other settings (sizes, labels, taints, tags, update settings)'] : []),
  ];
  if (edits.length > 1) {
    throw new Refusal(
      `CloudFormation cannot change ${edits.join(' and ')} of a node group in one update; use 'kube-stacks deploy', which makes an update for each, or deploy one of these changes, then the other`,
    );
  }
  if (templateEdited && request.AmiType && isNewer(request.AmiType, live, last)) {
    const remedy = request.Pin
      ? `pin ${live.release}`
      : behindLive
        ? `raise the version to ${live.version}`
        : 'deploy once without this edit';
    throw new Refusal(
      `the group was moved to ${live.version} ${live.release} outside CloudFormation, and a new launch template could undo that; first ${remedy}`,
      true,
    );
  }

  const outgrown = settingsEdited && whyOutgrown(request, previous, live.size);
  if (outgrown) throw new Refusal(outgrown);
  const size = settingsEdited ? chooseSize(request, previous, live.size) : last.size;
  if (moves && !asked && (templateEdited || settingsEdited || situation.mustWait)) {
    return { version: last.version, release: last.release, size, held: target.release };
  }
  return { version: target.version, release: target.release, size };
}

/** The pin, or else the newest that is published, running or last asked for: a pointer that moves back moves nothing. */
function wantedRelease({ request, published }: Situation, live: Answer, last: Answer): string | undefined {
  const { AmiType: amiType, Pin: pin, Version: version } = request;
  if (!amiType || pin) return pin;
  const known = [last, live].filter((answer) => answer.version === version).map((answer) => answer.release);
  const candidates = [...known, published].filter((release) => release !== undefined);
  return candidates.reduce((newest, release) => (compareReleases(amiType, release, newest) > 0 ? release : newest));
}

export function isNewer(amiType: string, a: Answer, b: Answer): boolean {
  return (minorDistance(a.version, b.version) || compareReleases(amiType, a.release ?? '', b.release ?? '')) > 0;
}

export function templatesDiffer(a: Request, b: Request): boolean {
  return !isDeepStrictEqual(a.Observed.LaunchTemplate, b.Observed.LaunchTemplate);
}

export function settingsDiffer(a: Request, b: Request): boolean {
  return !isDeepStrictEqual(a.Observed.Settings, b.Observed.Settings) || a.DesiredSize !== b.DesiredSize;
}
