import { addonOutput } from '../../contract/deployed';
import { isNamedRole } from '../../contract/manifest';
import { type DeployedPart, orphansOf } from '../model/deployment';
import { controllerIn, type LivePool } from '../model/pools';
import { isInPlace, replacementOf, wayOut } from '../model/replacement';
import { ROLES } from '../model/roles';
import type { Snapshot } from '../model/snapshot';
import { deletedWith, stillManaged, stillServed } from './pools/leaving';

export interface Fate {
  /** Whether `prune` deletes it. */
  readonly prunable: boolean;
  readonly advice: string;
}

/** What becomes of a part that has left the code. */
export function fateOf(snapshot: Snapshot, part: DeployedPart): Fate {
  const { manifest, groups, neighbours } = snapshot;
  const left = (prunable: boolean, rest: string): Fate => ({
    prunable,
    advice: `it is no longer in the code; ${rest}`,
  });
  const { orphan } = ROLES[part.role];
  if (orphan === 'keep') return left(false, "it stays until 'kube-stacks delete cluster'");
  const replacement = replacementOf(snapshot, part.id);
  if (replacement && !isInPlace(replacement)) return left(false, `it is in a replacement; ${wayOut(replacement)}`);
  if (mayBeAnyones(manifest, part)) {
    return left(false, `another app may have deployed it, so if it is yours, ${deletionByName(manifest, part)}`);
  }
  if (!part.nodeGroup && sharesStacks(manifest)) {
    return left(false, "another app may have deployed it, so it stays until 'kube-stacks delete cluster'");
  }
  const needed = whyControllerStays(snapshot, part);
  if (needed) return left(false, needed);
  const users = orphan === 'unless-used' ? (snapshot.contents?.supportUsers ?? []) : [];
  const lasting = users.filter(
    (name) =>
      !orphansOf(snapshot).some((user) => user.stackName === name && user !== part && fateOf(snapshot, user).prunable),
  );
  if (lasting.length > 0) {
    return left(false, `it stays while ${lasting.join(', ')} still uses it, so deploy or destroy that first`);
  }
  const wanted = manifest.addons.filter(({ name, part: home }) => !home && addonOutput(name) in part.outputs);
  const nodesRun =
    groups.some(({ desiredSize }) => desiredSize > 0) ||
    neighbours.some(({ nodeGroup, nodePool }) => nodeGroup ?? nodePool) ||
    (orphan === 'unless-needed' && lastingPools(snapshot).some(({ instances }) => instances.length > 0));
  if (orphan === 'unless-needed' && wanted.length > 0 && nodesRun) {
    const names = wanted.map(({ name }) => name).join(', ');
    return left(
      false,
      `it stays while nodes run, as they need ${names}. To manage it from the code again, give a Linux node group a minSize of 1 or more`,
    );
  }
  return left(true, "run 'kube-stacks prune'");
}

/** The pools that `prune` does not delete. */
function lastingPools(snapshot: Snapshot): LivePool[] {
  return (snapshot.pools ?? []).filter(({ part: id = '' }) => {
    const part = snapshot.parts.get(id);
    return !part?.orphan || !fateOf(snapshot, part).prunable;
  });
}

function whyControllerStays(snapshot: Snapshot, part: DeployedPart): string | undefined {
  const controller = controllerIn(part);
  if (controller !== 'karpenter' && controller !== 'load-balancer-controller') return undefined;
  const going = orphansOf(snapshot).filter(
    (other) => (other.workload ?? other.nodePool) && !controllerIn(other) && fateOf(snapshot, other).prunable,
  );
  const deleted = deletedWith(
    snapshot,
    going.map(({ id }) => id),
  );
  const work = controller === 'karpenter' ? stillManaged(snapshot, going, deleted) : stillServed(snapshot, deleted);
  return work
    ? `it stays while it serves ${work}, so remove that from the code, or with 'kubectl delete' if no stack declares it`
    : undefined;
}

/** Apps that attach to a cluster with no attachment name cannot tell their stacks apart. */
function sharesStacks({ kind, attachment }: Snapshot['manifest']): boolean {
  return kind === 'attached' && !attachment;
}

export function mayBeAnyones(manifest: Snapshot['manifest'], { orphan, role }: DeployedPart): boolean {
  return sharesStacks(manifest) && orphan && isNamedRole(role);
}

/** How the user deletes a part that the command cannot prove to be this app's. */
export function deletionByName(
  { parts }: Snapshot['manifest'],
  { nodeGroup, stackName, parentId }: DeployedPart,
): string {
  if (nodeGroup) return `run 'kube-stacks delete nodegroup ${nodeGroup}'`;
  return parentId
    ? `run 'cdk deploy ${parts[0].stackId}', which deletes every part that has left the code`
    : `run 'aws cloudformation delete-stack --stack-name ${stackName}'`;
}
