import { nameOf } from '../aws/ownership';
import type { DeployedStack } from '../aws/stacks';
import { firstFew } from '../framework/text';
import { holderName } from '../model/contents';
import { type DeployedPart, orphansOf, ROOT } from '../model/deployment';
import { CONTROLLER_TIMEOUT_SECONDS, type IntentOf } from '../model/intent';
import type { Draft, Effect, Step } from '../model/plan';
import { blocks, type Problem, warns } from '../model/problem';
import { type RoleRow, ROLES } from '../model/roles';
import { partWithRole, type Snapshot } from '../model/snapshot';
import { targetOf } from '../model/targets';
import { removalEffects } from './contents/departures';
import { removalWaves } from './contents/removal-order';
import { deletionByName, mayBeAnyones } from './orphans';
import { endingProblems, endingSteps } from './pools/ending';
import { nodesIn } from './remove';
import { abandonSteps } from './replace-steps';

/** Deletes every stack, and between them what Kubernetes made. It drains nothing. */
export function planTeardown(snapshot: Snapshot, intent: IntentOf<'teardown'>): Draft {
  const { concurrency, timeout = CONTROLLER_TIMEOUT_SECONDS } = intent;
  const { root, survey } = snapshot;
  if (!survey) return { steps: [], previews: [], problems: [] };
  const { site, ownsVpc, leftovers } = survey;
  const inPhase = (phase: RoleRow['teardown']['phase']): DeployedPart[] =>
    [...snapshot.parts.values()]
      .filter(({ role }) => ROLES[role].teardown.phase === phase)
      .sort((a, b) => ROLES[a.role].teardown.order - ROLES[b.role].teardown.order);
  const remove = (stacks: DeployedStack[], held = stacks as DeployedPart[]): Step => ({
    kind: 'remove',
    stacks,
    detach: false,
    concurrency,
    parts: held.map(({ id }) => id),
    effects: [...new Set([...held, ...stacks])].map(({ stackName, stackId }) => {
      const part = held.find((each) => each.stackId === stackId)?.id;
      return { kind: 'delete', part, reason: stackName, nodes: nodesIn(snapshot, part ?? '') };
    }),
  });
  // A group that exports something may have another group importing it, so it goes after the others.
  const groups = inPhase('nodes').filter(({ nodeGroup }) => nodeGroup);
  const waves = [
    ...[false, true].map((exporting) => groups.filter(({ exports }) => Object.keys(exports).length > 0 === exporting)),
    inPhase('nodes').filter((part) => !groups.includes(part)),
  ].filter((wave) => wave.length > 0);
  // An attached cluster lives on, so there it matters what becomes of each object.
  const company = { going: [...snapshot.parts.keys()], final: true };
  const withContents = (step: Step): Step => {
    const ids = snapshot.manifest.kind === 'attached' ? step.parts : [];
    return { ...step, effects: [...step.effects, ...ids.flatMap((id) => removalEffects(snapshot, id, company))] };
  };
  const swept = leftovers.own.map((resource): Effect => ({ kind: 'delete', reason: nameOf(resource) }));
  const sweep = { site, parts: [], effects: [], last: true };
  const steps: Step[] = [
    ...endingSteps(snapshot, removalWaves(snapshot, inPhase('workloads')), timeout, (wave) =>
      withContents(remove(wave)),
    ),
    // A group that a replacement has put out of its stack would keep EKS from deleting the cluster.
    ...abandonSteps(snapshot, snapshot.replacements ?? []),
    ...waves.map((wave) => withContents(remove(wave))),
    // With the nodes gone no controller makes these again, and they hold on to the control plane's security groups.
    { kind: 'sweep', ...sweep, effects: swept, last: false },
    ...inPhase('cluster').map((part) => remove([part])),
    // Controllers in the control plane or on Fargate may have made more.
    { kind: 'sweep', ...sweep },
    ...(ownsVpc
      ? // EKS's own security group stays behind if something was still in it, and would block the VPC.
        [
          { kind: 'vacate' as const, ...sweep },
          { kind: 'sweep' as const, ...sweep, site: { ...site, eksIsGone: true } },
        ]
      : []),
    // The user's own resources in a root may need the network and the function, so the root deletes those in order.
    ...(root ? [remove([root], inPhase('foundation'))] : inPhase('foundation').map((part) => remove([part]))),
  ];
  return { steps, previews: [], problems: objections(snapshot) };
}

/** Only the function in WorkloadSupport can end a claim, so a stack that goes after it could not be deleted. */
function outlivingTheFunction(snapshot: Snapshot): Problem[] {
  const goesLater = (id: string): boolean => {
    const part = snapshot.parts.get(id);
    return part ? ROLES[part.role].teardown.order > ROLES['workload-support'].teardown.order : id === ROOT;
  };
  return [...(snapshot.contents?.holdings ?? [])].flatMap(([id, holding]) => {
    const names = (holding?.held ?? []).map(({ name }) => name);
    if (names.length === 0 || !goesLater(id)) return [];
    return blocks(
      `${holderName(snapshot, id)} holds ${firstFew(names)}, and would be deleted after the Lambda function that has to remove that from the cluster; move it to a workload, and run 'kube-stacks deploy' first`,
    );
  });
}

function objections(snapshot: Snapshot): Problem[] {
  const { manifest, survey, neighbours } = snapshot;
  const undeclared = orphansOf(snapshot).filter((part) => mayBeAnyones(manifest, part));
  const anyones = undeclared.filter(({ nodeGroup }) => nodeGroup);
  const attachments = manifest.kind === 'attached' ? [] : [...new Set(neighbours.map(({ attachment }) => attachment))];
  const lostVpc = manifest.kind !== 'attached' && !survey?.site.vpcId && !partWithRole(manifest, 'network');
  return [
    survey?.deletionProtection &&
      blocks(
        `cluster ${manifest.name} has deletion protection; turn it off in the code and run 'kube-stacks deploy --targets control-plane'`,
      ),
    anyones.length > 0 &&
      blocks(
        `the code does not declare ${anyones.map(targetOf).join(', ')}, which another app may have deployed, and which would lose what it shares with this one; for each that is yours, run 'kube-stacks delete nodegroup NAME' first`,
      ),
    ...undeclared
      .filter((part) => !anyones.includes(part))
      .map((part) =>
        blocks(
          `the code does not declare ${targetOf(part)}, which another app may have deployed; if it is yours, ${deletionByName(manifest, part)} first`,
        ),
      ),
    ...outlivingTheFunction(snapshot),
    ...endingProblems(snapshot),
    attachments.length > 0 &&
      blocks(
        `the apps with the attachmentName ${attachments.join(', ')} still have stacks on this cluster; run 'kube-stacks delete cluster' in each of them first`,
      ),
    lostVpc &&
      warns(
        "none of the remaining stacks names the cluster's VPC, so the resources that Kubernetes created there are not removed",
      ),
  ].filter((problem): problem is Problem => Boolean(problem));
}
