import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { CloudFormationClient, DeleteChangeSetCommand } from '@aws-sdk/client-cloudformation';
import { filterEntries } from '../../common/records';
import type { PartManifest } from '../../contract/manifest';
import type { Cluster } from '../app/cluster';
import { readParameter } from '../aws/parameters';
import { isBusy, isCreated } from '../aws/stack-status';
import { type DeployedStack, deployedTemplate, describeStack, revisionOf } from '../aws/stacks';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { refusal } from '../framework/errors';
import { tidy } from '../templates/splice';
import { referencesIn, type Template } from '../templates/template';
import { ssmPaths, withParameters } from '../templates/values';
import { cdkDeploy } from './cdk-deploy';
import { type Derivation, deriveAssembly } from './derived-assembly';
import type { Deploying } from './layout';

export interface StackChange {
  /** The id under which the run knows the top-level stack, and a part in it. */
  readonly id: string;
  readonly part: PartManifest;
  readonly rollback: boolean;
  /** By path, the SSM values that the preview rested on. */
  readonly ssm: Record<string, string>;
  /** The code's own template for the stack. */
  readonly declared: Template;
  /** What to deploy in its place, given the stack as it is. */
  readonly derive?: (stack: DeployedStack | undefined) => Promise<Derivation | undefined>;
}

/**
 * One operation on a top-level stack. An update is made as a change set, which fixes its SSM values and which
 * CloudFormation discards if another update runs. It is executed only if the stack and the values are as previewed.
 */
export async function changeStack(run: Deploying, change: StackChange): Promise<void> {
  const { cluster } = run;
  const { part, rollback, declared, ssm } = change;
  const before = await expectUnmoved(run, change);
  const derived = await change.derive?.(before);
  const parameters = Object.entries(run.parameters)
    .filter(([name]) => (derived?.template ?? declared).Parameters?.[name])
    .map(([name, value]) => `--parameters=${part.stackName}:${name}=${value}`);

  let moved = await movedValues(cluster, ssm);
  for (let done = false; !done;) {
    const kept = keeping(derived?.template ?? declared, before, moved);
    const assembly = assemblyWith(cluster, part, kept ? { ...derived, template: kept } : derived);
    const deploy = (...flags: string[]): Promise<boolean> =>
      cdkDeploy(cluster, { part, before, assembly, rollback, flags });
    if (!isCreated(before)) {
      await deploy(...parameters);
      break;
    }
    const name = `kube-stacks-${randomUUID()}`;
    let executed = false;
    try {
      const changes = await deploy('--method=prepare-change-set', `--change-set-name=${name}`, ...parameters);
      await expectUnmoved(run, change);
      const assumed = moved;
      moved = { ...assumed, ...(await movedValues(cluster, ssm)) };
      done = isDeepStrictEqual(moved, assumed);
      if (done && changes) executed = await deploy('--method=execute-change-set', `--change-set-name=${name}`);
    } finally {
      if (!executed) await discard(cluster, part, name);
    }
  }
  for (const path of Object.keys(moved)) {
    cluster.session.progress(
      `${path} has changed since the preview. The previewed value was deployed, and the new one waits.`,
    );
  }
  run.revisions.set(change.id, (await readRevision(cluster, part)).revision);
}

async function readRevision(
  { aws }: Cluster,
  part: PartManifest,
): Promise<{ stack?: DeployedStack; revision?: string }> {
  const stack = await describeStack(aws, part.stackName);
  return {
    stack,
    revision: stack && isCreated(stack) ? revisionOf(stack, await deployedTemplate(aws, stack)) : undefined,
  };
}

async function expectUnmoved(
  { cluster, revisions }: Deploying,
  { id, part }: StackChange,
): Promise<DeployedStack | undefined> {
  const { stack, revision } = await readRevision(cluster, part);
  if (!revisions.has(id)) revisions.set(id, revision);
  if (revision === revisions.get(id) && !(stack && isBusy(stack))) return stack;
  throw refusal(
    `something else has changed stack ${part.stackName} since this command read it, so it was left as it is; run the command again for a new preview`,
  );
}

/** The previewed values of the parameters that now have others. */
export async function movedValues({ aws }: Cluster, ssm: Record<string, string>): Promise<Record<string, string>> {
  const paths = Object.keys(ssm);
  const values = await mapBounded(paths, READ_CONCURRENCY, (path) => readParameter(aws, path));
  return filterEntries(ssm, (previewed, path) => values[paths.indexOf(path)] !== previewed);
}

/** The template with the previewed values written in. The next deploy puts the references back, and takes the new ones. */
function keeping(
  template: Template,
  stack: DeployedStack | undefined,
  moved: Record<string, string>,
): Template | undefined {
  if (Object.keys(moved).length === 0) return undefined;
  const paths = filterEntries(ssmPaths(template, stack), (path) => path in moved);
  const kept = tidy(
    withParameters(template, Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, moved[path]]))),
  );
  const unkept = referencesIn([kept.Resources, kept.Outputs, kept.Conditions]).find((name) => name in paths);
  if (unkept) throw movedSincePreview(paths[unkept]);
  return kept;
}

export function movedSincePreview(path: string): Error {
  return refusal(
    `the SSM parameter ${path} has changed since the preview, so the previewed value cannot be deployed; run the command again`,
  );
}

function assemblyWith({ assembly, session }: Cluster, part: PartManifest, derivation: Derivation | undefined): string {
  if (!derivation) return assembly.directory;
  const folder = session.temporaryDirectory();
  deriveAssembly(folder, assembly.stack(part.artifactId), derivation);
  return folder;
}

/** One that is left behind does no harm, and goes with the stack's next update. */
async function discard({ aws }: Cluster, { stackName }: PartManifest, ChangeSetName: string): Promise<void> {
  const command = new DeleteChangeSetCommand({ StackName: stackName, ChangeSetName });
  await aws
    .client(CloudFormationClient)
    .send(command)
    .catch(() => undefined);
}
