import type { Tree } from '../../../common/records';
import { NOTHING } from '../../../contract/deployed';
import {
  controllerChangeProblem,
  deployedEtcdShape,
  etcdChangeProblem,
  type GuardProperties,
  oldestEtcdFor,
  type SelfManagedDetails,
  SelfManagedResource,
} from '../../../contract/self-managed';
import { compareVersions, minorOf } from '../../../contract/versions';
import { deployedRole } from '../../model/deployment';
import type { Evidence } from '../../model/evidence';
import { type DeployStep, type PartUpdate, type Step, stepsOf, updatesIn } from '../../model/plan';
import { blocks, type Problem } from '../../model/problem';
import { ROLES } from '../../model/roles';
import type { Snapshot } from '../../model/snapshot';
import type { Resource, Template } from '../../templates/template';
import { inputsOf, resolved } from '../inputs';

const GUARDS: Record<string, (accepted: never, wanted: never) => string | undefined> = {
  [SelfManagedResource.ETCD_GUARD]: etcdChangeProblem,
  [SelfManagedResource.CONTROLLER_GUARD]: controllerChangeProblem,
};

export function guardIn({ Resources = {} }: Template): Resource | undefined {
  return Object.values(Resources).find(({ Type }) => Type in GUARDS);
}

/** What a self-managed cluster's guards would refuse, so that a dry run says so and no earlier part is deployed in vain. */
export function guardProblems(snapshot: Snapshot, steps: Step[], evidence: Evidence): Problem[] {
  if (snapshot.manifest.kind !== 'self-managed') return [];
  const guarded = stepsOf(steps, 'deploy').flatMap((step) =>
    step.updates.map((update) => objection(snapshot, step, update, evidence)),
  );
  return [etcdProblem(snapshot, steps), evidence.etcdTrouble, ...guarded].flatMap((message) =>
    message ? [blocks(message)] : [],
  );
}

function etcdProblem(snapshot: Snapshot, steps: Step[]): string | undefined {
  const roles = updatesIn(steps).map(({ part }) => part.role);
  const deployed = deployedEtcdShape(deployedRole(snapshot, 'etcd')[0]?.outputs ?? {});
  if (!deployed.Version || (!roles.includes('etcd') && !roles.includes('control-plane'))) return undefined;

  const { version, details, layout } = snapshot.manifest;
  const { etcdVersion, etcdMemberCount } = details as SelfManagedDetails;
  const step = stepsOf(steps, 'deploy').find(({ updates }) => updates.some(({ part }) => part.role === 'etcd'));
  const problem = etcdChangeProblem(deployed, {
    Version: step ? etcdVersion : deployed.Version,
    MemberCount: String(etcdMemberCount),
  });
  if (problem) return problem;
  if (step && layout === 'nested' && step.updates.length > 1 && minorOf(etcdVersion) !== minorOf(deployed.Version)) {
    return `a failure in another part would roll etcd back from ${etcdVersion} to ${deployed.Version}, and etcd cannot be downgraded; run 'kube-stacks deploy --targets etcd' first`;
  }
  return !step && compareVersions(deployed.Version, oldestEtcdFor(version)) < 0
    ? `Kubernetes ${version} needs etcd ${oldestEtcdFor(version)} or later, and ${deployed.Version} is deployed; add etcd to --targets`
    : undefined;
}

function objection(snapshot: Snapshot, step: DeployStep, update: PartUpdate, evidence: Evidence): string | undefined {
  const { part, circumstances } = update;
  const accepted = evidence.accepted.get(part.id);
  if (!accepted) return undefined;
  const { after } = inputsOf(snapshot, part, circumstances.coming);
  const guard = guardIn(resolved(snapshot, snapshot.templates.get(part.id)!.declared, after))!;
  const { Shape } = guard.Properties as GuardProperties<Tree>;
  // A value that only CloudFormation can work out is left for the guard to judge.
  const wanted = Object.fromEntries(
    Object.entries(Shape).map(([name, value]) => [name, isLiteral(value) ? value : accepted[name]]),
  );
  const movesNodes = step.whole || step.updates.some((each) => ROLES[each.part.role].dataPlane);
  return GUARDS[guard.Type](
    accepted as never,
    (movesNodes ? wanted : { ...wanted, DataPlaneVersion: NOTHING }) as never,
  );
}

function isLiteral(value: unknown): boolean {
  return [value].flat().every((item) => typeof item === 'string' && !item.includes('{{resolve:'));
}
