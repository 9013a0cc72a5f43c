import { busyText, isBusy } from '../aws/stack-status';
import { refusal, usageError } from '../framework/errors';
import { findGroup, type KnownGroup, knownGroups } from '../model/known-groups';
import { type Draft, effectsIn, type Step } from '../model/plan';
import { blocks, type Problem, warns } from '../model/problem';
import {
  commandFor,
  groupNamed,
  isInPlace,
  leftoversOf,
  partsOf,
  poolNamedBy,
  refOf,
  type Replacement,
  type ReplaceRequest,
  wayOut,
} from '../model/replacement';
import { type LiveGroup, type Snapshot, whereDeclared } from '../model/snapshot';
import { planDeploy } from './deploy';
import { mayBeAnyones } from './orphans';
import { expectDeployedPool, leavePoolSteps, poolMoveProblems, poolRunsPods } from './pools/move-onto';
import { removeStep } from './remove';
import { planEdit, revertEdit } from './replace-edit';
import {
  concludeStep,
  deleteGroupsSteps,
  type Destination,
  isAlive,
  moveSteps,
  receiveStep,
  recordStep,
} from './replace-steps';

/** What the two forms of the command do differently. */
export interface Exchange extends Omit<Draft, 'steps'> {
  /** The groups that go. */
  readonly from: LiveGroup[];
  /** Makes the new group, or brings it up to date. */
  readonly prepare: Step[];
  /** Whether those steps make a new group. */
  readonly creates: boolean;
  /** Deletes the old group, unless it is among the `survivors`. */
  readonly finish: Step[];
  readonly survivors: LiveGroup[];
}

/** Plans whatever is left of a replacement, from what AWS and Kubernetes hold now. */
export function planReplace(snapshot: Snapshot, request: ReplaceRequest): Draft {
  const stored = storedReplacement(snapshot, request);
  // In mid-update there is no telling which group a stack will hold.
  const stacks = [snapshot.root, ...partsOf(request).map((id) => snapshot.parts.get(id))];
  const busy = stacks.find((stack) => stack && isBusy(stack) && stack.status !== 'DELETE_IN_PROGRESS');
  if (busy) throw refusal(busyText(busy));
  if (request.undo) return planUndo(snapshot, request, stored);
  const pool = poolNamedBy(request.new);
  if (pool !== undefined) expectDeployedPool(snapshot, request, stored !== undefined);
  const { declared, live }: Partial<KnownGroup> = pool === undefined ? successorOf(snapshot, request, stored) : {};
  const exchange = isInPlace(request) ? inPlace(snapshot, request, stored) : bySuccessor(snapshot, request, stored);
  const { prepare, creates, finish, survivors, previews } = exchange;
  if (!stored && prepare.length + exchange.from.length + finish.length === 0) {
    return { steps: [], previews, problems: exchange.problems };
  }

  const from = exchange.from.filter(isAlive);
  const outgoing = isInPlace(request) ? exchange.from.map(({ physicalName }) => physicalName) : [];
  const runsPods = pool === undefined ? live?.runsPods : poolRunsPods(snapshot, pool);
  const replacement: Replacement = {
    old: request.old,
    new: request.new,
    leaving: [...new Set([...(stored?.leaving ?? []), ...outgoing])],
    maxSizes: stored?.maxSizes ?? {},
    ...((stored ? stored.shared : !isInPlace(request) && runsPods) && { shared: true }),
  };
  const wanted = Math.max(0, ...from.map(({ desiredSize }) => desiredSize));
  // A bound that is a token is not in the manifest.
  const most = declared?.maxSize ?? Infinity;
  const staying = creates ? undefined : live;
  const heldAt = staying && replacement.maxSizes[staying.physicalName];
  const to: Destination = {
    name: isInPlace(request) ? `the new ${request.new}` : request.new,
    ref: { part: partsOf(request).at(-1)! },
    live: staying,
    size: Math.min(wanted, most),
    maxSize: heldAt === undefined ? undefined : Math.min(heldAt, most),
  };
  return {
    steps: [
      recordStep(replacement, from),
      ...prepare,
      ...(from.length > 0 ? moveSteps(request, from, to) : []),
      ...(request.keepOld ? [] : [...finish, concludeStep(replacement, survivors, true)]),
    ],
    previews,
    problems: [
      ...exchange.problems,
      ...strangeCluster(request.old, [...from, ...(live ? [live] : [])], from[0]),
      ...(pool === undefined ? [] : poolMoveProblems(snapshot, request, from)),
      ...(replacement.shared ? [sharedWarning(replacement)] : []),
      ...(wanted > most ? [warns(`${request.old} runs ${wanted} nodes, and ${to.name} may have only ${most}`)] : []),
    ],
  };
}

function successorOf(snapshot: Snapshot, request: ReplaceRequest, stored: Replacement | undefined): KnownGroup {
  // A group that only the record still knows is no typo.
  const known = stored
    ? knownGroups(snapshot).find(({ name }) => name === request.new)
    : findGroup(snapshot, request.new);
  if (!known?.declared) {
    // Under one name an undo leaves the record, which only a declared group can end.
    const back = isInPlace(request) ? ', and run this again' : `, or go back with ${commandFor(request, '--undo')}`;
    const way = stored ? back : ', or name its successor with --with';
    throw refusal(
      `node group ${request.new} is not in the code; declare it in ${whereDeclared(snapshot.manifest)}${way}`,
    );
  }
  return known;
}

/** Two at once would share the health baseline, and the first to end would take it from the other. */
function storedReplacement({ replacements = [] }: Snapshot, request: ReplaceRequest): Replacement | undefined {
  const own = replacements.find((each) => each.old === request.old && each.new === request.new);
  if (own || replacements.length === 0) return own;
  const [other] = replacements;
  throw refusal(`the replacement of ${other.old} is in progress, and only one can run at a time; ${wayOut(other)}`);
}

function inPlace(snapshot: Snapshot, { old }: ReplaceRequest, stored: Replacement | undefined): Exchange {
  const { prepare, settle, replaced, ...rest } = planEdit(snapshot, old, stored);
  const from = [...leftoversOf(snapshot, stored), ...(replaced ? [{ ...replaced, name: replaced.physicalName }] : [])];
  const finish = [...deleteGroupsSteps(from), ...settle];
  return { ...rest, from, prepare, creates: replaced !== undefined, finish, survivors: [] };
}

function bySuccessor(snapshot: Snapshot, request: ReplaceRequest, stored: Replacement | undefined): Exchange {
  const { manifest, parts } = snapshot;
  const [oldPart, newPart] = partsOf(request);
  const old = groupNamed(snapshot, request.old);
  const stack = parts.get(oldPart);
  if (!old && !stack && !stored) {
    const names = snapshot.groups.map(({ name }) => name).join(', ') || 'none';
    // Nothing tells a mistyped name from one whose replacement is over, and a typo must not pass for success.
    const over = parts.has(newPart)
      ? `. If its replacement with ${request.new} has finished, nothing is left to do`
      : '';
    throw usageError(`cluster ${manifest.name} has no node group '${request.old}' to replace; it runs ${names}${over}`);
  }

  const { steps, previews, problems }: Draft =
    poolNamedBy(request.new) === undefined
      ? planDeploy(snapshot, [newPart], { takesRelease: true, targeted: true })
      : { steps: [], previews: [], problems: [] };
  const serves = groupNamed(snapshot, request.new)?.nodes?.some(({ ready, cordoned }) => ready && !cordoned);
  const first = stored ? commandFor(request, '--undo') : commandFor({ old: request.new, new: request.new });
  const owned = stack && !mayBeAnyones(manifest, stack) ? stack : undefined;
  const from = old ? [old] : [];
  const notes: (Problem | false | undefined)[] = [
    serves &&
      effectsIn(steps, 'replace').length > 0 &&
      blocks(`the code would replace ${request.new} itself, with no regard for its pods; run ${first} first`),
    owned?.orphan === false &&
      warns(
        `${request.old} is still declared in ${whereDeclared(manifest)}; remove it there, or the next deploy creates it again`,
      ),
    old && !owned && warns(`${request.old} may belong to another app or tool, so it is drained and not deleted`),
  ];
  return {
    from,
    prepare: steps,
    creates: effectsIn(steps, 'create', 'replace').length > 0,
    finish: owned ? [removeStep(snapshot, [owned])] : [],
    survivors: owned ? [] : from.filter(isAlive),
    previews,
    problems: [...problems, ...notes.filter((note): note is Problem => Boolean(note))],
  };
}

/** The group that the pods came from, if it still runs. */
export function originOf(snapshot: Snapshot, replacement: Replacement): LiveGroup | undefined {
  const groups = isInPlace(replacement)
    ? replacement.leaving.map((name) => snapshot.groups.find(({ physicalName }) => physicalName === name))
    : [groupNamed(snapshot, replacement.old)];
  return groups.find((group) => group && isAlive(group));
}

function planUndo(snapshot: Snapshot, request: ReplaceRequest, stored: Replacement | undefined): Draft {
  if (!stored) throw refusal(`no replacement of ${request.old} is in progress, so there is nothing to undo`);
  const current = groupNamed(snapshot, request.new);
  const all = [...(isInPlace(request) ? leftoversOf(snapshot, stored) : [groupNamed(snapshot, request.old)]), current];
  const alive = all.flatMap((group) => (group && isAlive(group) ? [group] : []));
  const origin = originOf(snapshot, stored);
  if (!origin || (origin.part && snapshot.parts.get(origin.part)?.status.startsWith('DELETE_'))) {
    throw refusal(`the old group is deleted, so it is too late to undo; finish with ${commandFor(request)}`);
  }

  const from = stored.shared ? [] : alive.filter((group) => group !== origin);
  const replacement = { ...stored, undone: true };
  const to: Destination = {
    name: origin.name,
    ref: refOf(origin),
    live: origin,
    size: 0,
    maxSize: stored.maxSizes[origin.physicalName],
  };
  // CloudFormation cannot take a group back, so one that has left its stack stays on record.
  const ending = isInPlace(request)
    ? from.length > 0 || !origin.part
      ? []
      : [...revertEdit(snapshot, request.old), concludeStep(replacement, [], true)]
    : [concludeStep(replacement, from, true)];
  const offPool = stored.shared ? [] : leavePoolSteps(snapshot, request);
  const empty = origin.desiredSize === 0 && (offPool.length > 0 || from.some(({ nodes = [] }) => nodes.length > 0));
  // The old nodes may be cordoned although the new group has gone.
  const back =
    from.length > 0
      ? moveSteps(request, from, to)
      : [receiveStep(request, to)].filter(({ effects }) => effects.length + offPool.length > 0);
  return {
    steps: [recordStep(replacement, from), ...back, ...offPool, ...ending],
    previews: [],
    problems: [
      ...strangeCluster(request.old, alive, origin),
      ...(stored.shared ? [sharedWarning(stored)] : []),
      ...(empty ? [blocks(`${origin.physicalName} has no nodes for the pods to go back to; scale it up first`)] : []),
    ],
  };
}

function sharedWarning({ old, new: successor }: Replacement): Problem {
  return warns(
    `${successor} had pods of its own before the replacement, so --undo only uncordons ${old}: it does not drain ${successor}, and moves no pod back`,
  );
}

/** Nodes are matched by instance id, so a kubeconfig for another cluster shows none, and the groups would look empty. */
function strangeCluster(name: string, groups: LiveGroup[], first: LiveGroup | undefined): Problem[] {
  const joined = groups.some(({ nodes = [] }) => nodes.some(({ instanceId }) => instanceId));
  if (joined || !first?.machines?.length) return [];
  return [
    blocks(
      `none of the instances of ${name} is a node of the cluster that kubectl reached; if they never joined, they have no pods to move, so use 'kube-stacks deploy' or 'kube-stacks delete nodegroup --skip-drain'`,
    ),
  ];
}
