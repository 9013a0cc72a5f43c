import { type TrackedType, Tracks, Unread } from '../../model/settings';
import type { Snapshot } from '../../model/snapshot';
import type { StatusRow } from '../status-rows';
import { isBusy } from '../../aws/stack-status';
import { type Comparison, shown, whyKept } from './compare';
import { comparisonsOf } from './differences';
import {
  ACCESS_TYPES,
  comparedParts,
  deniedIds,
  descriptionOf,
  isNodeGroup,
  resolvedSides,
  subjectOf,
  type Tracked,
  trackedIn,
} from './resources';
import { SETTINGS } from './tables';
import { at, text } from './values';

const DEPLOY = "run 'kube-stacks deploy'";

/** Where a resource names a role for which EKS makes or extends an access entry by itself. */
const ENTRIES_BY_EKS: Record<string, string> = {
  'AWS::EKS::Cluster': 'ComputeConfig.NodeRoleArn',
  'AWS::EKS::FargateProfile': 'PodExecutionRoleArn',
  'AWS::EKS::Capability': 'RoleArn',
};

/** Those roles of a part. One that is not resolved is undefined. */
export function rolesAdmittedByEks(snapshot: Snapshot, part: Tracked['part']): (string | undefined)[] {
  const [code, stack = code] = resolvedSides(snapshot, part, undefined, ({ Type }) => Type in ENTRIES_BY_EKS);
  return Object.values(stack)
    .flatMap(({ Type, Properties }) => at(Properties, ENTRIES_BY_EKS[Type]) ?? [])
    .map(text);
}

/** A row for every setting, and for the access that only some of the code, the stacks and the cluster have. */
export function settingRows(snapshot: Snapshot): StatusRow[] {
  if (!snapshot.settings) return [];
  const parts = comparedParts(snapshot);
  const tracked = parts.flatMap((part) => trackedIn(snapshot, part));
  const byEks = parts.flatMap((part) => rolesAdmittedByEks(snapshot, part));
  const busy = [...snapshot.parts.values()].filter((stack) => !stack.orphan && isBusy(stack));
  return [
    ...tracked.flatMap((each) =>
      resourceRows(snapshot, each).filter(({ state }) => state !== 'unmanaged' || !byEks.includes(each.id)),
    ),
    ...ACCESS_TYPES.flatMap((type) => unmanagedRows(snapshot, type, tracked, byEks)),
    ...busy.map(({ id, status }): StatusRow => ({
      component: 'stack',
      name: id,
      part: id,
      stack: status,
      state: 'unknown',
      advice: 'its settings are compared once its update has ended',
    })),
  ];
}

/** Whether the row is `unmanaged`, or could not be compared and may hide something that is. */
export function mayBeUnmanaged({ component, setting, state }: StatusRow): boolean {
  if (state !== 'unknown') return state === 'unmanaged';
  if (!setting) return ['access-entry', 'pod-identity', 'stack'].includes(component);
  return Object.values(SETTINGS)
    .flat()
    .some(({ name, extra }) => extra === 'unmanaged' && name === setting.split('.')[0]);
}

function whyUnknown({ action }: Unread): string {
  return action ? `it could not be compared; allow ${action}` : 'its value is known only at deploy time';
}

function resourceRows(snapshot: Snapshot, tracked: Tracked): StatusRow[] {
  const { type, part, code, stack } = tracked;
  const live = descriptionOf(snapshot, tracked);
  const row = { ...subjectOf(tracked), part: part.id };
  if (code && stack && live !== 'gone' && !(live instanceof Unread)) {
    return comparisonsOf(snapshot, tracked)
      .filter(({ setting }) => !setting.isVersion)
      .map((comparison) => ({
        ...row,
        setting: comparison.name,
        code: shown(comparison, comparison.code),
        stack: shown(comparison, comparison.stack),
        live: shown(comparison, comparison.live),
        state: comparison.state,
        advice: adviceFor(comparison, deniedIds(snapshot, part)),
      }));
  }
  // The rows of the versions say whether these exist.
  if (type === Tracks.CLUSTER || type === Tracks.ADDON || isNodeGroup(tracked)) return [];
  const presence = {
    code: code && 'present',
    stack: stack instanceof Unread ? 'unknown' : stack && 'present',
    live: live instanceof Unread ? 'unknown' : live === 'gone' ? undefined : 'present',
  };
  const judged = (state: StatusRow['state'], advice: string): StatusRow[] => [{ ...row, ...presence, state, advice }];
  if (!code) return judged('pending', DEPLOY);
  if (live instanceof Unread) return stack ? judged('unknown', whyUnknown(live)) : judged('pending', DEPLOY);
  if (live !== 'gone') {
    return judged('stale', `CloudFormation cannot take over what was made by hand; delete it, then ${DEPLOY}`);
  }
  if (!stack || stack instanceof Unread) return judged(stack ? 'missing' : 'pending', DEPLOY);
  const remedy = ACCESS_TYPES.includes(type) ? `${DEPLOY}, which makes it again` : 'no deploy makes it again';
  return judged('missing', `it was deleted outside CloudFormation; ${remedy}`);
}

function adviceFor(comparison: Comparison, denied: Unread | undefined): string | undefined {
  const { state, stack, live } = comparison;
  if (state === 'unknown') return whyUnknown(live instanceof Unread ? live : (denied ?? new Unread()));
  if (state === 'pending' || state === 'stale') return DEPLOY;
  if (state !== 'drifted') return undefined;
  if (stack instanceof Unread) return "run 'kube-stacks deploy --reconcile', or change the code to match";
  if (comparison.code !== stack) return `${DEPLOY}, which overwrites it`;
  return whyKept(comparison) ?? "put it back with 'kube-stacks deploy --reconcile', or change the code to match";
}

function unmanagedRows(
  snapshot: Snapshot,
  type: TrackedType,
  tracked: Tracked[],
  byEks: (string | undefined)[],
): StatusRow[] {
  const component = type === Tracks.ACCESS_ENTRY ? 'access-entry' : 'pod-identity';
  const ids = snapshot.settings?.access.get(type) ?? [];
  if (ids instanceof Unread) return [{ component, live: 'unknown', state: 'unknown', advice: whyUnknown(ids) }];
  const declared = [...tracked.filter((each) => each.id || each.stack), ...(snapshot.settings?.elsewhere ?? [])]
    .filter((each) => each.type === type)
    .map(({ id }) => id);
  const nodeRoles = snapshot.groups.flatMap(({ part, nodeRoleArn }) => (part && nodeRoleArn) || []);
  const known = type === Tracks.ACCESS_ENTRY ? [...declared, ...byEks, ...nodeRoles] : declared;
  const compared = comparedParts(snapshot).map(({ id }) => id);
  // It may be one whose principal could not be told, or one of a stack that was not compared.
  const unsure =
    known.includes(undefined) ||
    [...snapshot.parts.values()].some(({ id, orphan }) => !orphan && !compared.includes(id));
  return ids
    .filter((id) => !known.includes(id) && !/:role\/aws-service-role\/eks[\w-]*\.amazonaws\.com\//.test(id))
    .map((name) => ({
      component,
      name,
      live: 'present',
      ...(unsure
        ? { state: 'unknown', advice: 'it is not certain whether the code created this' }
        : { state: 'unmanaged' }),
    }));
}
