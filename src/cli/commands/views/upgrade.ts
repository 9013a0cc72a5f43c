import type { Planned } from '../../apply/apply';
import { document } from '../../framework/markdown';
import { type Cell, table } from '../../framework/text';
import { activeGate, type GateOptions, rollTimeoutOf } from '../../model/intent';
import { effectsIn, numberedSteps, rollsIn, type Step, titleOf } from '../../model/plan';
import type { Snapshot } from '../../model/snapshot';
import { addonDestination } from '../../plan/part';
import { labelOf, type StatusRow, statusRows } from '../../plan/status-rows';
import { describeEffect } from './effects';
import { ownEffects, previewText } from './previews';

/** The shape of `--output json`. */
export function upgradeData({ intent, plan: { checks, steps } }: Planned): object {
  return {
    checks,
    gate: activeGate(intent),
    steps: numberedSteps(steps).map((step) => ({ kind: titleOf(step), parts: step.parts, effects: step.effects })),
  };
}

export function upgradeText({ snapshot, plan, cluster, intent }: Planned): string {
  const checkRows = plan.checks.flatMap(({ check, result, messages }) =>
    (messages.length > 0 ? messages : [undefined]).map((message) => [check, result, message]),
  );
  const gate = activeGate(intent);
  const awaitsPools = rollTimeoutOf(intent) > 0 && rollsIn(plan.steps).some(({ poolNodes }) => poolNodes);
  const rows = statusRows(snapshot);
  const stepRows = numberedSteps(plan.steps).flatMap((step, index): Cell[][] => {
    const changes = rows.filter(({ part }) => step.parts.includes(part!));
    if (changes.length === 0) return [[index + 1, titleOf(step), undefined, undefined]];
    return changes.map((row) => [index + 1, labelOf(row), originOf(row), destinationOf(snapshot, step, row)]);
  });
  return document(
    table(['CHECK', 'RESULT', 'DETAIL'], checkRows),
    stepRows.length > 0 && table(['STEP', 'COMPONENT', 'FROM', 'TO'], stepRows),
    gate && stepRows.length > 0 && describeGate(gate),
    awaitsPools && `A pool's step waits up to ${rollTimeoutOf(intent)} s for Karpenter to replace each of its nodes.`,
    ownEffects(plan).map(describeEffect).join('\n'),
    previewText(plan.previews, cluster.session.options.verbose),
  );
}

export function describeGate({ command, alarms, timeout }: GateOptions): string {
  const tests = [
    'nodes, add-ons and workloads',
    ...alarms.map((name) => `alarm ${name}`),
    ...(command ? [`\`${command}\``] : []),
  ];
  return `After each step the health gate waits up to ${timeout} s for: ${tests.join('; ')}. It keeps its baseline in a ConfigMap in kube-system.`;
}

/** Only its stack knows the version of a controller, or of a pool whose nodes differ or are absent. */
function originOf({ component, live, stack }: StatusRow): string | undefined {
  return ['controller', 'node-pool', 'image'].includes(component) ? (live ?? stack) : live;
}

/** What the step makes of a value that the code may leave open. */
function destinationOf(
  snapshot: Snapshot,
  step: Step,
  { component, name, architecture, part, code, stack, live }: StatusRow,
): string | undefined {
  if (component === 'image') {
    const move = step.effects.find((effect) => effect.part === part && effect.architecture === architecture);
    return move ? move.to : stack;
  }
  if (component === 'release') {
    return (
      effectsIn([step], 'roll', 'replace', 'create')
        .filter((effect) => effect.part === part)
        .at(-1)?.to ?? live
    );
  }
  const addon = component === 'addon' && snapshot.manifest.addons.find((each) => each.name === name);
  return addon ? (addonDestination(snapshot, addon, live) ?? live) : code;
}
