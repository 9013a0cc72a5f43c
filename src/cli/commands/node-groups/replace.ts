import { openCluster } from '../../app/cluster';
import { apply, type Planned } from '../../apply/apply';
import { usageError, withRemark } from '../../framework/errors';
import type { Session } from '../../framework/session';
import type { DrainOptions } from '../../kubernetes/drain';
import { effectsIn, type Step, stepsOf } from '../../model/plan';
import { commandFor, isInPlace, partsOf, poolNamedBy, type ReplaceRequest } from '../../model/replacement';
import { whereDeclared } from '../../model/snapshot';
import { readReplacements } from '../../observe/replacements';
import { originOf } from '../../plan/replace';
import { type GateFlags, gateOf } from '../options';
import { heedChecks, heedProblems, planFor } from '../pipeline';
import { describeRemoval } from '../views/effects';
import { ownEffects, planMarkdown, previewText } from '../views/previews';
import { interfaceLines } from '../views/removal';

export interface ReplaceOptions extends DrainOptions, GateFlags {
  readonly with?: string;
  readonly maxUnavailable: number;
  readonly keepOld?: boolean;
  readonly undo?: boolean;
  readonly skipChecks?: string[];
}

export async function replaceNodeGroup(session: Session, options: ReplaceOptions, old: string): Promise<void> {
  const { undo = false, keepOld = false, maxUnavailable, timeout, force, skipChecks } = options;
  if (options.with === old) {
    throw usageError('--with must name a different node group; to replace a group and keep its name, leave out --with');
  }
  if (poolNamedBy(old) !== undefined) {
    throw usageError(
      `${old} is no node group; to replace a pool, deploy its successor, remove it from the code, and run 'kube-stacks prune'`,
    );
  }
  const cluster = await openCluster(session);
  const successor = options.with ?? (await readReplacements(cluster)).find((each) => each.old === old)?.new ?? old;
  const request = { old, new: successor, undo, keepOld, maxUnavailable, draining: { timeout, force } };
  const planned = await planFor(cluster, { kind: 'replace', ...request, skipChecks, gate: gateOf(options, true) });
  const { plan } = planned;
  const print = (result: string, drained: string[] = []): Promise<void> =>
    session.print(
      { old, new: successor, result, drained, previews: plan.previews, effects: ownEffects(plan) },
      () => '',
      () => planMarkdown(cluster.manifest.name, plan),
    );

  heedProblems(session, plan.problems);
  if (plan.steps.length === 0) {
    session.progress(`Node group ${old} agrees with the code, so there is nothing to replace.`);
    return print('none');
  }
  session.progress(planText(planned));
  for (const { check, result, messages } of plan.checks) {
    if (result === 'warning') messages.forEach((message) => session.warn(`${check}: ${message}`));
  }
  heedChecks(plan.checks);
  if (!(await session.confirm(undo ? `Go back to ${old}?` : `Replace ${old}?`))) return print('planned');

  const { drained } = await apply(planned).catch((error) => {
    const again = commandFor(request, undo ? '--undo' : undefined);
    const back = undo ? '' : ` Until the old group is deleted, ${commandFor(request, '--undo')} goes back.`;
    throw withRemark(error, `\n${again} goes on from here.${back}`);
  });
  session.progress(undo ? afterUndo(planned, request) : afterReplacing(plan.steps, request));
  return print(undo ? 'undone' : keepOld ? 'kept' : 'replaced', drained);
}

function planText({ cluster, plan }: Planned): string {
  const own = ownEffects(plan).map(describeRemoval);
  return [previewText(plan.previews, cluster.session.options.verbose), ...own, ...interfaceLines(plan)]
    .filter(Boolean)
    .join('\n');
}

function afterReplacing(steps: Step[], request: ReplaceRequest): string {
  const { old, keepOld } = request;
  if (keepOld) {
    return `The old nodes are drained, and still run. ${commandFor(request)} finishes, and ${commandFor(request, '--undo')} goes back.`;
  }
  if (isInPlace(request)) return `Replaced ${old}.`;
  const [left] =
    effectsIn(stepsOf(steps, 'remove'), 'delete').length > 0 ? [] : stepsOf(steps, 'move').flatMap(({ from }) => from);
  if (!left) return `Replaced ${old} with ${request.new}.`;
  const how = left.part
    ? `If it is yours, run 'kube-stacks delete nodegroup ${old}'`
    : 'Delete it with the tool that made it';
  return `${old} is drained, and still runs. ${how}, before an autoscaler adds nodes to it.`;
}

function afterUndo({ snapshot, plan }: Planned, request: ReplaceRequest): string {
  const { old } = request;
  const source = whereDeclared(snapshot.manifest);
  if (!isInPlace(request)) {
    const [oldPart, newPart] = partsOf(request);
    const declares = snapshot.parts.get(oldPart)?.orphan ? ` In ${source}, declare ${old} again as it was.` : '';
    const { shared } = stepsOf(plan.steps, 'record')[0].replacement;
    if (poolNamedBy(request.new)) {
      return shared
        ? `${old} takes pods again.${declares} ${request.new} keeps its pods, those from ${old} too.`
        : `The pods have left ${request.new}, and ${old} takes pods again.${declares} Karpenter removes the empty nodes, unless the pool turns consolidation off.`;
    }
    if (shared) {
      return `${old} takes pods again.${declares} ${request.new} keeps its size and its pods, those from ${old} too. To move all of them, run 'kube-stacks drain nodegroup ${request.new}', and then the same with --undo.`;
    }
    const rest = snapshot.parts.has(newPart)
      ? `The nodes of ${request.new} stay cordoned. Remove it from the code and run 'kube-stacks delete nodegroup ${request.new}', or keep it and run 'kube-stacks drain nodegroup ${request.new} --undo'.`
      : `Remove ${request.new} from the code, or the next deploy creates it.`;
    return `The pods are on ${old}.${declares} ${rest}`;
  }
  const isOver = stepsOf(plan.steps, 'conclude').length > 0;
  const group = isOver ? undefined : originOf(snapshot, stepsOf(plan.steps, 'record')[0].replacement);
  if (!group) return `${old} was not replaced. In ${source}, undo your edit, or the next deploy replaces it.`;
  const settings = [group.instanceTypes.join(', '), group.amiType, group.subnetIds.join(', ')]
    .filter(Boolean)
    .join('; ');
  return (
    `The pods are on ${group.physicalName} (${settings}). In ${source}, undo or correct your edit of ${old}. ` +
    `Then run ${commandFor(request)}: CloudFormation cannot manage the old group again, so that command moves the pods to a group that the stack manages, and deletes the others.`
  );
}
