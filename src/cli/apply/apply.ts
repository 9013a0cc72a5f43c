import { randomUUID } from 'node:crypto';
import { isDenied } from '../../common/errors';
import { Annotation } from '../../contract/annotations';
import type { Cluster } from '../app/cluster';
import { writeParameter } from '../aws/parameters';
import { refusal, withRemark } from '../framework/errors';
import { connectKubectl } from '../kinds/kind';
import { takeSnapshot } from '../kinds/self-managed/etcd';
import { setSchedulable } from '../kubernetes/drain';
import { nested } from '../layouts/nested';
import { separate } from '../layouts/separate';
import { type Intent, isRollback, isUpgrade } from '../model/intent';
import { numberedSteps, type Plan, type Step, stepsOf, titleOf, updatesIn } from '../model/plan';
import type { Snapshot } from '../model/snapshot';
import { BlockingInterfaces } from './blocking-interfaces';
import { deployStep } from './deploy';
import { drainStep } from './drain';
import { drainPoolsStep } from './drain-pools';
import { endBalancersStep } from './end-balancers';
import { endPoolsStep, sweepPoolsStep } from './end-pools';
import { Gate } from './gate';
import { moveStep, receiveStep } from './move';
import { expectUntouched, removeStep, vacateStep } from './remove';
import { concludeStep, deleteGroupsStep, recordStep } from './replace';
import { resizeStep, terminateStep } from './resize';
import { revertStep } from './revert';
import type { Run } from './run';
import { sweep } from './sweep';

/** A plan, with all that it was made from. */
export interface Planned {
  readonly cluster: Cluster;
  readonly intent: Intent;
  readonly snapshot: Snapshot;
  readonly plan: Plan;
}

export interface Outcome {
  /** The names of the nodes that were drained. */
  readonly drained: string[];
  /** What was removed from the VPC. */
  readonly removed: string[];
}

export interface ApplyOptions {
  /** Leaves the health baseline stored, for a caller that passes the gate once more and then closes it. */
  readonly keepGate?: boolean;
}

/** These cannot disturb what runs in the cluster, so no gate follows them. */
const HARMLESS: Step['kind'][] = ['edit-file', 'restore-parameter', 'snapshot', 'record', 'receive', 'conclude'];
/** These pass the gate themselves, after each batch. */
const GATED: Step['kind'][] = ['move', 'drain-pools'];

/** Runs the steps in order, and stops at the first whose preconditions fail, or that does not have its effects. */
export async function apply(
  { cluster, intent, snapshot, plan: { steps } }: Planned,
  { keepGate }: ApplyOptions = {},
): Promise<Outcome> {
  const { session, manifest } = cluster;
  // A dry run with no steps gets here too, and the gate writes to the cluster.
  const gate = await Gate.find(cluster, session.options.dryRun ? { ...intent, gate: undefined } : intent);
  const run: Run = {
    cluster,
    snapshot,
    intent,
    layout: snapshot.root || manifest.layout === 'nested' ? nested : separate,
    revisions: new Map([...snapshot.templates].map(([id, { revision }]) => [id, revision])),
    gate,
    interfaces: new BlockingInterfaces(cluster),
    drained: [],
    emptied: [],
    swept: [],
    reminders: new Map(),
  };
  for (const step of stepsOf(steps, 'remove')) await expectUntouched(run, step);
  if (gate.resumed) {
    session.progress('An earlier run did not finish, so the health gate comes first.');
    await gate.pass();
  }
  if (steps.length > 0) await gate.begin(groupParts(steps));

  const numbered = isUpgrade(intent) ? numberedSteps(steps) : [];
  let holds = '';
  for (const step of steps) {
    const title =
      numbered.includes(step) &&
      `${numbered.indexOf(step) + 1} of ${numbered.length}: ${step.parts.join(', ') || titleOf(step)}`;
    if (title) session.progress(`Step ${title}`);
    let done = false;
    try {
      await runStep(run, step);
      done = true;
      if (![...HARMLESS, ...GATED].includes(step.kind)) {
        await gate.pass(step === steps.at(-1) ? {} : { parts: groupParts([step]) });
      }
    } catch (error) {
      const stopped = title
        ? `\nStopped ${done ? 'after' : 'at'} step ${title}. Run the command again to resume.${done ? '' : wayAround(run, step)}`
        : '';
      throw withRemark(error, stopped + (holds && `\n${holds}`));
    }
    if (step.kind === 'edit-file') holds = `${manifest.configFile} now holds ${intent.edit?.summary}`;
  }
  if (!keepGate) await gate.close();
  if (holds) session.progress(`${holds}.`);
  return { drained: run.drained, removed: [...new Set([...run.interfaces.removed, ...run.swept])] };
}

function groupParts(steps: Step[]): string[] {
  return updatesIn(steps).flatMap(({ part }) => ((part.nodeGroup ?? part.nodePool) ? part.id : []));
}

async function runStep(run: Run, step: Step): Promise<unknown> {
  const { cluster } = run;
  switch (step.kind) {
    case 'deploy':
      return deployStep(run, step);
    case 'remove':
      return removeStep(run, step);
    case 'drain':
      return drainStep(run, step);
    case 'drain-pools':
      return drainPoolsStep(run, step);
    case 'end-pools':
      return endPoolsStep(run, step);
    case 'sweep-pools':
      return sweepPoolsStep(run, step);
    case 'end-balancers':
      return endBalancersStep(run, step);
    case 'uncordon':
      return setSchedulable(await connectKubectl(cluster), step.nodes, true);
    case 'terminate':
      return terminateStep(run, step);
    case 'resize':
      return resizeStep(run, step);
    case 'revert':
      return revertStep(run, step);
    case 'sweep':
      return run.swept.push(...(await sweep(cluster, step.site, step)));
    case 'vacate':
      return vacateStep(run, step);
    case 'record':
      return recordStep(run, step);
    case 'receive':
      return receiveStep(run, step);
    case 'move':
      return moveStep(run, step);
    case 'delete-groups':
      return deleteGroupsStep(run, step);
    case 'conclude':
      return concludeStep(run, step);
    case 'snapshot':
      return cluster.session.progress(`Stored the snapshot ${(await takeSnapshot(cluster)).key}`);
    case 'restore-parameter':
      return restoreParameter(cluster, step.path);
    case 'edit-file':
      return run.intent.edit?.write();
  }
}

/** A value that no stack has seen, so that a held release is taken. */
async function restoreParameter({ aws }: Cluster, path: string): Promise<void> {
  const value = randomUUID();
  await writeParameter(aws, path, value).catch((error) => {
    if (!isDenied(error)) throw error;
    throw refusal(
      `the SSM parameter ${path} was deleted, and your credentials may not create it again; have someone run 'aws ssm put-parameter --region ${aws.region} --name ${path} --type String --value ${value}', and run this again`,
    );
  });
}

/** AWS's sources disagree on whether either of these steps can work. */
function wayAround({ cluster: { manifest }, intent }: Run, step: Step): string {
  if (manifest.kind === 'self-managed') return '';
  if (isRollback(intent)) {
    return titleOf(step) === 'node-groups'
      ? ' If EKS refuses to downgrade a managed node group, add a selfManaged group at the earlier version and delete the managed one first.'
      : '';
  }
  const recorded = manifest.configFile ? `the annotation ${Annotation.RECORDED_VERSION}` : 'recordedVersion';
  return titleOf(step) === 'control-plane'
    ? ` If CloudFormation refuses a version that already runs, set ${recorded} to the stack's version first.`
    : '';
}
