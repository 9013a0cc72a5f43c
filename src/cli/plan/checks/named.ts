import { isBusy } from '../../aws/stack-status';
import { stacksOf } from '../../model/deployment';
import { blocks, type CheckResult, type Problem, warns } from '../../model/problem';
import { statusRows } from '../status-rows';
import { controllersOf, supportedControllers } from './controllers';
import { imageForEveryPool, poolBudgets, poolSkew } from './pools';
import { servedApis } from './removed-apis';
import { drainableBudgets, freeAddresses, healthyAddons, imageForEveryGroup } from './rolls';
import { deployedGroups, deployedIds, deploysControlPlane, type Situation } from './situation';
import {
  compatibleAddons,
  etcdCanChange,
  insightsPass,
  kubeletSkew,
  managedGroupsMatch,
  oneMinorForward,
  rollbackWindow,
  versionChangesAlone,
} from './versions';

interface Check {
  readonly run: (situation: Situation) => Problem[];
  readonly applies?: (situation: Situation) => boolean;
}

const onEks = ({ state }: Situation): boolean => state.manifest.kind !== 'self-managed';

/** What blocks comes first, because a refusal quotes the first message. */
const all =
  (...checks: Check['run'][]): Check['run'] =>
  (situation) =>
    checks.flatMap((check) => check(situation)).sort((a, b) => Number(b.blocking) - Number(a.blocking));

/** Each finds nothing unless a step gives it cause. */
const CHECKS: Record<string, Check> = {
  stacks: { run: settledStacks },
  version: { run: oneMinorForward },
  edits: { run: versionChangesAlone, applies: onEks },
  etcd: { run: etcdCanChange, applies: (situation) => !onEks(situation) && situation.upgrade },
  rollback: { run: rollbackWindow, applies: ({ rollback }) => rollback },
  skew: { run: all(kubeletSkew, poolSkew) },
  'managed-skew': { run: managedGroupsMatch, applies: onEks },
  insights: { run: insightsPass, applies: onEks },
  apis: { run: servedApis, applies: ({ state }) => state.manifest.contents !== undefined },
  addons: { run: compatibleAddons, applies: onEks },
  controllers: { run: all(supportedControllers), applies: ({ state }) => controllersOf(state).length > 0 },
  amis: { run: all(imageForEveryGroup, imageForEveryPool) },
  subnets: { run: freeAddresses },
  budgets: { run: all(drainableBudgets, poolBudgets) },
  health: { run: healthyAddons, applies: onEks },
};

export function runChecks(situation: Situation, skip: string[]): CheckResult[] {
  if (!situation.upgrade && deployedIds(situation.steps).length === 0) return [];
  return Object.entries(CHECKS)
    .filter(([, { applies }]) => applies?.(situation) ?? true)
    .map(([check, { run }]): CheckResult => {
      const problems = run(situation);
      const messages = problems.map(({ message }) => message);
      if (skip.includes(check)) return { check, result: 'skipped', messages };
      if (problems.length === 0) return { check, result: 'passed', messages };
      return { check, result: problems.some(({ blocking }) => blocking) ? 'blocked' : 'warning', messages };
    });
}

/** An upgrade needs the whole cluster at rest. A deploy needs only what it touches, and may be the repair of a stack. */
function settledStacks(situation: Situation): Problem[] {
  const { state, upgrade } = situation;
  const controlPlane = (upgrade || deploysControlPlane(situation)) && state.controlPlane;
  const members = upgrade ? [...state.groups, ...state.addons] : deployedGroups(situation);
  const stacks = upgrade ? [...stacksOf(state).values()] : [];
  const busy = [
    ...stacks.filter(isBusy).map(({ stackName, status }) => ({ name: stackName, status })),
    ...[...(controlPlane ? [{ name: 'the control plane', status: controlPlane.status }] : []), ...members].filter(
      ({ status }) => ['CREATING', 'UPDATING', 'DELETING'].includes(status),
    ),
  ];
  return [
    ...(upgrade ? statusRows(state) : [])
      .filter((row) => row.state === 'failed')
      .map(({ name, stack, advice }) => blocks(`${name} is ${stack}. ${advice}`)),
    ...busy.map(({ name, status }) => blocks(`${name} is ${status}; run the command again when that has finished`)),
    ...members
      .filter(({ status }) => status === 'DEGRADED')
      .map(({ name }) => warns(`EKS reports ${name} as DEGRADED`)),
  ];
}
