import type { Draining } from '../../model/intent';
import { type Draft, type Effect, effectsIn, type RevertStep, type Step } from '../../model/plan';
import { type Problem, warns } from '../../model/problem';
import { Tracks, Unread } from '../../model/settings';
import { groupInPart, type LiveGroup, type Snapshot } from '../../model/snapshot';
import { targetOf } from '../../model/targets';
import { planDeploy } from '../deploy';
import { shrinking } from '../scale';
import { type Comparison, describeDifference, whyKept } from './compare';
import { comparisonsOf, revertEffect, trackedIfRead } from './differences';
import { comparedParts, descriptionOf, isGroup, isNodeGroup, labelOfResource, type Tracked } from './resources';
import { at } from './values';

interface Drift {
  readonly tracked: Tracked;
  readonly all: Comparison[];
  readonly drifted: Comparison[];
}

function driftIn(snapshot: Snapshot, ids: string[]): Drift[] {
  return comparedParts(snapshot, ids)
    .flatMap((part) => trackedIfRead(snapshot, part, ids))
    .map((tracked) => {
      const all = comparisonsOf(snapshot, tracked);
      return { tracked, all, drifted: all.filter(({ state }) => state === 'drifted') };
    })
    .filter(({ drifted }) => drifted.length > 0);
}

const isBound = ({ setting }: Comparison): boolean => setting.call === 'bounds';

/** The size that a group has once its bounds are the code's. Undefined if a bound is known only at deploy time. */
function sizeWithin({ all }: Drift, size: number): number | undefined {
  const bound = (name: string): number => Number(all.find((each) => each.name === name)?.code);
  const wanted = Math.min(Math.max(bound('size') || size, bound('minSize')), bound('maxSize'));
  return Number.isNaN(wanted) ? undefined : wanted;
}

/** By part id, the size of each node group whose bounds `--reconcile` puts back. */
export function sizesAfter(snapshot: Snapshot, ids: string[]): Map<string, number> {
  const sizes = driftIn(snapshot, ids).flatMap((drift): [string, number][] => {
    const { tracked, drifted } = drift;
    const group = isNodeGroup(tracked) && drifted.some(isBound) && groupInPart(snapshot, tracked.part.id);
    const size = group ? sizeWithin(drift, group.desiredSize) : undefined;
    return size === undefined ? [] : [[tracked.part.id, size]];
  });
  return new Map(sizes);
}

/**
 * A deploy that also puts back what has drifted. A group's bounds go first, so that the deploy never ends an undrained
 * node. The rest follows it, when the stacks agree with the code and nothing can undo it again.
 */
export function planReconcile(
  snapshot: Snapshot,
  ids: string[],
  draining: Draining,
  options?: Parameters<typeof planDeploy>[2],
): Draft {
  const sizes = sizesAfter(snapshot, ids);
  const groups = snapshot.groups.map((group) => ({
    ...group,
    desiredSize: sizes.get(group.part ?? '') ?? group.desiredSize,
  }));
  const deploy = planDeploy({ ...snapshot, groups }, ids, options);
  const overwritten = effectsIn(deploy.steps, 'revert').flatMap(({ setting, uncertain }) => (uncertain ? [] : setting));
  const first: Step[] = [];
  const last: Step[] = [];
  const problems: Problem[] = [];
  for (const drift of driftIn(snapshot, ids)) {
    const { tracked } = drift;
    const own = (kind: Effect['kind']): Effect[] =>
      effectsIn(deploy.steps, kind).filter(({ part }) => part === tracked.part.id);
    const moves = tracked.type === Tracks.ADDON && own('addon').some(({ reason }) => reason === tracked.id);
    const due: Comparison[] = [];
    for (const comparison of drift.drifted.filter(({ setting }) => !(moves && setting.isVersion))) {
      const reason = whyKept(comparison) ?? (isBound(comparison) ? whyBoundsStay(snapshot, drift) : undefined);
      if (!reason) due.push(comparison);
      else if (!overwritten.includes(revertEffect(tracked, comparison).setting)) {
        problems.push(
          warns(`${labelOfResource(tracked)} ${describeDifference(comparison)}; it stays, since ${reason}`),
        );
      }
    }
    const size = isNodeGroup(tracked) ? sizes.get(tracked.part.id) : undefined;
    const [bounds, rest] = size === undefined ? [[], due] : [due.filter(isBound), due.filter((each) => !isBound(each))];
    if (size !== undefined) {
      first.push(...boundSteps(revertStep(drift, bounds), groupInPart(snapshot, tracked.part.id)!, size, draining));
    }
    if (rest.length > 0 && !(isGroup(tracked) && own('replace').length > 0)) last.push(revertStep(drift, rest));
  }

  const added = [...first, ...last].flatMap(({ effects }) => effects);
  const previews = deploy.previews.map((preview) => {
    const part = snapshot.manifest.parts.find((each) => targetOf(each) === preview.target);
    const more = added.filter((effect) => effect.part === part?.id);
    const others = preview.effects.filter(({ setting }) => !setting || !more.some((each) => each.setting === setting));
    return more.length > 0 ? { ...preview, action: 'update' as const, effects: [...more, ...others] } : preview;
  });
  return { steps: [...first, ...deploy.steps, ...last], previews, problems: [...deploy.problems, ...problems] };
}

function whyBoundsStay(snapshot: Snapshot, drift: Drift): string | undefined {
  const live = descriptionOf(snapshot, drift.tracked);
  const running = Number(at(live, 'DesiredCapacity') ?? at(live, 'scalingConfig.desiredSize'));
  const size = sizeWithin(drift, running);
  if (size === undefined) return 'a bound is known only at deploy time';
  return size < running && !isNodeGroup(drift.tracked)
    ? 'Auto Scaling would choose which hosts to terminate; terminate the extra ones yourself first'
    : undefined;
}

function revertStep({ tracked, all }: Drift, due: Comparison[]): RevertStep {
  const seen = all.flatMap(({ name, live }) => (live instanceof Unread ? [] : [[name, live]]));
  return {
    kind: 'revert',
    parts: [tracked.part.id],
    effects: due.map((comparison) => revertEffect(tracked, comparison)),
    revert: {
      type: tracked.type,
      id: tracked.id!,
      label: labelOfResource(tracked),
      code: tracked.code!,
      settings: due.map(({ name }) => name),
      seen: Object.fromEntries(seen),
    },
  };
}

function boundSteps(step: RevertStep, group: LiveGroup, size: number, draining: Draining): Step[] {
  const { steps, effects } = shrinking(group, size, draining);
  const [from, to] = [group.desiredSize, size].map(String);
  const resize: Effect[] =
    from === to
      ? []
      : [{ kind: 'resize', part: group.part, reason: `Scale ${group.name} from ${from} to ${to} nodes.`, from, to }];
  return [...steps, { ...step, effects: [...step.effects, ...resize, ...effects] }];
}

/** A plain deploy says what drift it has seen and leaves. It does not read all that `status` does. */
export function withDriftLeft(snapshot: Snapshot, ids: string[], draft: Draft): Draft {
  const shown = effectsIn(draft.steps, 'revert').map(({ setting }) => setting);
  const left = driftIn(snapshot, ids)
    .flatMap(({ tracked, drifted }) =>
      drifted.filter(({ setting }) => !setting.isVersion).map((each) => revertEffect(tracked, each).setting),
    )
    .filter((setting) => !shown.includes(setting));
  if (left.length === 0) return draft;
  const message = `changed outside the code, and left as it is: ${left.join(', ')}; see 'kube-stacks status', and 'kube-stacks deploy --reconcile'`;
  return { ...draft, problems: [...draft.problems, warns(message)] };
}
