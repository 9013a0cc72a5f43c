import { NAME_TAGS, type Owner, parseStackDescription, POOL_TAG_FORMAT, StackTag } from '../../contract/deployed';
import {
  type ClusterManifest,
  isNamedRole,
  isPartRole,
  nameOfPart,
  parsePartId,
  partId,
  type PartName,
  partName,
  type PartRole,
} from '../../contract/manifest';
import { isInReview } from '../aws/stack-status';
import type { DeployedStack } from '../aws/stacks';
import { refusal } from '../framework/errors';

/** Stands for the nested layout's root where parts are listed by id. */
export const ROOT = 'Root';

export interface DeployedPart extends DeployedStack, PartName {
  /** The same id as in the manifest: `ControlPlane`, `NodeGroup-general`. */
  readonly id: string;
  /** Deployed, but no longer in the code. */
  readonly orphan: boolean;
}

/** A stack that this library made, for any app. */
export interface Claim extends Owner, Omit<PartName, 'role'> {
  readonly stack: DeployedStack;
  readonly role: string;
}

/** What CloudFormation holds of a cluster, in either layout. */
export interface Deployment {
  /** The nested layout's root. */
  readonly root?: DeployedStack;
  readonly parts: Map<string, DeployedPart>;
  /** The same cluster's stacks that belong to another app. */
  readonly neighbours: Claim[];
  /** The region's top-level stacks that are not provably this app's. */
  readonly others: DeployedStack[];
}

export function ownerOf({ name, attachment }: ClusterManifest): Owner {
  return { cluster: name, attachment };
}

/** By its tags, or by its template's description if `cdk deploy --tags` has replaced them. */
function claimOn(stack: DeployedStack): Claim[] {
  const { tags, description } = stack;
  const cluster = tags[StackTag.CLUSTER];
  if (cluster) {
    const role = tags[StackTag.ROLE];
    const part = isNamedRole(role) ? partName(role, tags[NAME_TAGS[role]]) : { role };
    return [{ stack, cluster, attachment: tags[StackTag.ATTACHMENT], ...part }];
  }
  const described = parseStackDescription(description);
  const part = described && (described.id === ROOT ? { role: 'root' } : parsePartId(described.id));
  return described && part ? [{ stack, ...described, ...part }] : [];
}

export function deploymentOf(manifest: ClusterManifest, stacks: DeployedStack[]): Deployment {
  const claims = stacks.flatMap(claimOn).filter(({ cluster }) => cluster === manifest.name);
  const newer = claims.find(({ stack }) => Number(stack.tags[StackTag.FORMAT]) > POOL_TAG_FORMAT)?.stack;
  if (newer) {
    throw refusal(
      `stack ${newer.stackName} was deployed by a newer release (tag format ${newer.tags[StackTag.FORMAT]}, and this one reads up to ${POOL_TAG_FORMAT}); upgrade cdk-kube-stacks`,
    );
  }
  const own = claims.filter(({ attachment }) => attachment === manifest.attachment);
  // Both apps would claim the same stacks, and each would take the other's for orphans.
  const owned = manifest.kind === 'attached' && own.find(({ role }) => role === 'control-plane');
  if (owned) {
    throw refusal(
      `the code only attaches to cluster ${manifest.name}, but stack ${owned.stack.stackName} holds its control plane; give this app an attachmentName, or add the groups in the app that deployed that stack`,
    );
  }
  const root = own.find(({ role, stack }) => role === 'root' && !stack.parentId)?.stack;
  const parts = new Map<string, DeployedPart>();
  for (const { stack, role, ...names } of own) {
    // A stack that the user nests inside a part inherits the part's tags, but is no part.
    if (!isPartRole(role) || (stack.parentId && stack.parentId !== root?.stackId)) continue;
    const name = nameOfPart({ role, ...names });
    const declared = manifest.parts.find((part) => part.role === role && nameOfPart(part) === name);
    const id = declared?.id ?? partId(role, name);
    parts.set(id, { ...stack, id, ...partName(role, name), orphan: !declared });
  }
  const ownIds = new Set([root, ...parts.values()].map((stack) => stack?.stackId));
  return {
    root,
    parts,
    neighbours: claims.filter((claim) => !own.includes(claim)),
    others: stacks.filter(({ stackId, parentId }) => !parentId && !ownIds.has(stackId)),
  };
}

export function deployedRole({ parts }: Pick<Deployment, 'parts'>, role: PartRole): DeployedPart[] {
  return [...parts.values()].filter((part) => part.role === role);
}

export function orphansOf({ parts }: Pick<Deployment, 'parts'>): DeployedPart[] {
  return [...parts.values()].filter(({ orphan }) => orphan);
}

/** The root and the parts, by id, without those that hold nothing yet. */
export function stacksOf({ root, parts }: Pick<Deployment, 'root' | 'parts'>): Map<string, DeployedStack> {
  const all: [string, DeployedStack][] = root ? [[ROOT, root], ...parts] : [...parts];
  return new Map(all.filter(([, stack]) => !isInReview(stack)));
}
