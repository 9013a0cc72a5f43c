import type { PartManifest } from '../../contract/manifest';
import type { Architecture } from '../../contract/node-pools';
import type { Site } from '../aws/ownership';
import type { DeployedStack } from '../aws/stacks';
import type { KubeNode } from '../kubernetes/drain';
import type { AccessChange } from '../templates/access';
import type { EntryChange } from '../templates/diff';
import type { Template } from '../templates/template';
import type { Draining } from './intent';
import type { PoolAction } from './pool-actions';
import type { CheckResult, Problem } from './problem';
import type { ReplacementAction } from './replacement';
import type { Stage } from './roles';
import type { Revert } from './settings';
import type { LiveGroup, Machine } from './snapshot';

export type EffectKind =
  /** A group's nodes start, roll, go with their group for a new one's, or become fewer. */
  | 'create'
  | 'roll'
  | 'replace'
  | 'shrink'
  /** A new release waits, because CloudFormation cannot apply it together with the other changes. */
  | 'hold'
  /** Kubernetes moves to another version, or an add-on does. */
  | 'version'
  | 'addon'
  /** A Kubernetes object or a Helm release is new to its stack, or differs from what that has. */
  | 'add'
  | 'change'
  | 'grant'
  | 'revoke'
  /** Something that changed behind the code's back is put back. */
  | 'revert'
  | 'delete'
  /** A part, an object or a release that has left the code runs on. */
  | 'keep'
  | 'drain'
  | 'uncordon'
  | 'resize'
  | 'edit'
  /** A value exists only at deploy time. With `nodes`, those may roll. */
  | 'unknown';

/** One thing that a step does. */
export interface Effect {
  readonly kind: EffectKind;
  /** The id of the part, if it concerns one. */
  readonly part?: string;
  /** The cause. For an effect with no release, version or size, it says all. */
  readonly reason: string;
  /** What a grant or its end concerns. */
  readonly access?: AccessChange['kind'];
  /** The setting that a revert concerns, as `status` names it. */
  readonly setting?: string;
  /** The Kubernetes object or Helm release that it concerns. */
  readonly subject?: string;
  /** The holder that has to claim the subject before this step, or the step would delete it. */
  readonly movesTo?: string;
  /** Whether it happens is up to CloudFormation. */
  readonly uncertain?: boolean;
  /** How many nodes it affects. */
  readonly nodes?: number;
  /** How many the pool has. Only an effect on a pool's nodes has this. */
  readonly poolNodes?: number;
  /** Which of a pool's images it concerns. */
  readonly architecture?: Architecture;
  /** A release, a version or a size. */
  readonly from?: string;
  readonly to?: string;
  /** For a group that is replaced, how to do that without harm to its pods. */
  readonly instead?: string;
}

/** A template that a stack takes on its way to the code's, because CloudFormation cannot get there in one update. */
export interface Interim {
  readonly purpose: string;
  readonly template: Template;
}

/** What surrounds a part's update, and so decides its effects. */
export interface Circumstances {
  /** The ids of the parts that the same command deploys. */
  readonly coming: string[];
  /** The control plane's version when the part's turn comes. */
  readonly controlPlaneVersion: string;
  /** A new release gets an update of its own, and does not wait behind another edit. */
  readonly takesRelease?: boolean;
  /** A pool's nodes that an earlier deploy left on another image count as this one's roll. */
  readonly finishesRolls?: boolean;
}

/** What deploying one part does. */
export interface PartUpdate {
  readonly part: PartManifest;
  /** `none` may still need a deploy, as for a value that is only known then. */
  readonly action: 'create' | 'update' | 'none';
  /** Whether deploying it would be certain to change nothing. */
  readonly idle: boolean;
  readonly changes: EntryChange[];
  readonly effects: Effect[];
  readonly interims: Interim[];
  /** The ids of the instances that Karpenter is certain to replace. */
  readonly replaced?: string[];
  /** What the stack is left with, in place of the code's template. */
  readonly template?: Template;
  /** It is one of several updates that were planned together, so planning it alone would say something else. */
  readonly planned?: boolean;
  /** By path, the SSM values that the effects rest on. */
  readonly ssm: Record<string, string>;
  readonly circumstances: Circumstances;
  readonly problems: Problem[];
}

interface StepBase {
  /** The ids of the parts that it works on. */
  readonly parts: string[];
  readonly effects: Effect[];
}

export interface DeployStep extends StepBase {
  readonly kind: 'deploy';
  /** Its place in an upgrade. Such a step has to leave code, stack and cluster at one version. */
  readonly stage?: Stage | 'root';
  readonly updates: PartUpdate[];
  /** The nested layout's root is taken from the code as well. The children with these ids stay frozen. */
  readonly whole?: { readonly frozen: string[]; readonly ssm: Record<string, string> };
  readonly lowersVersion?: boolean;
  readonly concurrency?: number;
}

export interface RemoveStep extends StepBase {
  readonly kind: 'remove';
  readonly stacks: DeployedStack[];
  /** The cluster lives on, so a nested root has to let go of them first. */
  readonly detach: boolean;
  /** The ids of the stacks that may leave in Kubernetes what they cannot delete, because that goes with the cluster. */
  readonly expendable?: string[];
  readonly concurrency?: number;
}

export interface DrainStep extends StepBase {
  readonly kind: 'drain';
  readonly groups: LiveGroup[];
  /** Only these machines, so that `keep` others remain. By default every node, and those that join meanwhile. */
  readonly surplus?: { readonly machines: Machine[]; readonly nodes: KubeNode[]; readonly keep: number };
  readonly draining: Draining;
}

export interface SizeStep extends StepBase {
  /** `terminate` ends the machines that a drain has emptied, and `resize` sets the desired size. */
  readonly kind: 'terminate' | 'resize';
  readonly group: LiveGroup;
  readonly size: number;
}

export interface SweepStep extends StepBase {
  /** `sweep` removes what Kubernetes made in the VPC, and `vacate` stops if anything else is left there. */
  readonly kind: 'sweep' | 'vacate';
  readonly site: Site;
  readonly last: boolean;
}

export interface RevertStep extends StepBase {
  readonly kind: 'revert';
  readonly revert: Revert;
}

export type Step =
  | RevertStep
  | DeployStep
  | RemoveStep
  | DrainStep
  | SizeStep
  | SweepStep
  | (StepBase & ReplacementAction)
  | (StepBase & PoolAction)
  | (StepBase & { readonly kind: 'uncordon'; readonly nodes: KubeNode[] })
  | (StepBase & { readonly kind: 'restore-parameter'; readonly path: string })
  | (StepBase & { readonly kind: 'snapshot' })
  | (StepBase & { readonly kind: 'edit-file' });

export type StepOf<Kind extends Step['kind']> = Extract<Step, { readonly kind: Kind }>;

/** A part as a preview shows it. This is the shape of `--output json`. */
export interface PartPreview {
  /** The word for `--targets`, or `root` for the nested root's own resources. */
  readonly target: string;
  readonly stack: string;
  readonly action: 'create' | 'update' | 'none';
  readonly version?: { readonly from: string; readonly to: string };
  /** The gravest of the effects on its machines. */
  readonly nodes?: {
    readonly effect: 'create' | 'roll' | 'replace' | 'hold' | 'shrink';
    readonly reason: string;
    readonly fromRelease?: string;
    readonly toRelease?: string;
  };
  readonly effects: Effect[];
  /** The purpose of each update that comes before the last. */
  readonly firstUpdates?: string[];
  readonly changes: EntryChange[];
}

/** The steps, before the checks have had their say. */
export interface Draft {
  readonly steps: Step[];
  /** Every part in scope, whether or not a step changes it. */
  readonly previews: PartPreview[];
  readonly problems: Problem[];
}

export interface Plan extends Draft {
  readonly checks: CheckResult[];
  /** The security groups from which a removal clears the interfaces that nodes have left. */
  readonly securityGroups: string[];
}

export function partsIn(steps: Pick<Step, 'parts'>[]): string[] {
  return steps.flatMap((step) => step.parts);
}

export function effectsIn(steps: Pick<Step, 'effects'>[], ...kinds: EffectKind[]): Effect[] {
  return steps.flatMap(({ effects }) => effects).filter(({ kind }) => kinds.includes(kind));
}

export function stepsOf<Kind extends Step['kind']>(steps: Step[], kind: Kind): (Step & { readonly kind: Kind })[] {
  return steps.filter((step): step is Step & { readonly kind: Kind } => step.kind === kind);
}

export function updatesIn(steps: Step[]): PartUpdate[] {
  return stepsOf(steps, 'deploy').flatMap(({ updates }) => updates);
}

/** The effects that replace machines one by one, or may. */
export function rollsIn(steps: Pick<Step, 'effects'>[]): Effect[] {
  return effectsIn(steps, 'roll', 'unknown').filter(({ kind, nodes }) => kind === 'roll' || nodes !== undefined);
}

/** The steps that an upgrade counts. */
export function numberedSteps(steps: Step[]): Step[] {
  return steps.filter(({ kind }) => kind === 'deploy' || kind === 'snapshot');
}

export function titleOf(step: Step): string {
  return (step.kind === 'deploy' && step.stage) || step.kind;
}
