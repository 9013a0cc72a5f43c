import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isDenied } from '../../common/errors';
import { filterEntries } from '../../common/records';
import { ASSET_BUCKET_PREFIX, KEPT_READERS, MAX_KEPT_READERS, NO_KEPT_READERS } from '../../contract/stack-set';
import { environmentOf, type StackArtifact } from '../app/assembly';
import { openAssembly } from '../app/synthesize';
import { Aws } from '../aws/connection';
import { isBusy, isCreated, needsRepair } from '../aws/stack-status';
import { type DeployedStack, deployedTemplate, describeStack } from '../aws/stacks';
import { CliError, refusal, usageError } from '../framework/errors';
import { readJson } from '../framework/files';
import { runCdk } from '../framework/programs';
import type { Session } from '../framework/session';
import { diffTemplates } from '../templates/diff';
import { evaluate, type EvaluatedTemplate } from '../templates/evaluate';
import { resourceLosses } from '../templates/replacements';
import { restoreText, type Template } from '../templates/template';
import { groupBy } from './batches';
import { type Declaration, pathOf } from './declared';
import { describeLoss } from './effects';
import type { LiveSet, Place } from './model';

/** What a deployment does to the stack that holds one region's file assets. */
export interface AssetStackPlan {
  /** What `cdk deploy` calls the stack. */
  readonly path: string;
  readonly region: string;
  /** `unknown` when the user may not read the stack, which is then deployed all the same. */
  readonly change: 'create' | 'update' | 'none' | 'unknown';
  /** What differs: logical ids, `tags` or `status`. */
  readonly differing: string[];
  readonly losses: string[];
  /** Accounts that the code does not list, and that keep their access. Absent if the stack has no say in access. */
  readonly kept?: string[];
  /** The accounts that can read the assets afterwards and not before, and the other way round. */
  readonly gaining: string[];
  readonly losing: string[];
}

/** The asset stacks of a direct set. `staying` are the instances that the code does not list and that are left alone. */
export class AssetStacks {
  private readonly connections = new Map<string, Promise<Aws>>();
  private readonly staying: Place[];

  constructor(
    private readonly session: Session,
    private readonly declaration: Declaration,
    live: LiveSet | undefined,
    staying: Place[],
  ) {
    this.staying = JSON.stringify(live?.template ?? {}).includes(ASSET_BUCKET_PREFIX) ? staying : [];
  }

  async preview(): Promise<AssetStackPlan[]> {
    const plans = await this.plan();
    if (plans.some(({ change }) => change === 'unknown')) {
      this.session.warn(
        'cannot show what changes in the asset stacks; allow cloudformation:DescribeStacks and ' +
          'cloudformation:GetTemplate in the target regions',
      );
    }
    return plans;
  }

  /** Has the user's `cdk` deploy the stacks that the preview showed to differ, and reads them back. */
  async deploy(shown: AssetStackPlan[]): Promise<void> {
    const due = shown.filter(({ change }) => change !== 'none');
    if (due.length === 0) return;
    if (!isDeepStrictEqual(await this.plan(), shown)) {
      throw refusal('an asset stack has changed since the preview; run the command again to see a new one');
    }
    const { directory } = await openAssembly(this.session);
    // `cdk` gives a parameter to stacks by name, and these all have the same one.
    for (const alike of groupBy(due, ({ kept }) => JSON.stringify([kept]))) {
      const { kept } = alike[0];
      const args = [
        ...['deploy', ...alike.map(({ path }) => path), '--exclusively'],
        ...[`--app=${directory}`, '--require-approval=never'],
        ...(kept ? [`--parameters=${KEPT_READERS}=${parameterFor(kept)}`] : []),
      ];
      const { exitCode } = await this.session.inAws("the deployment of the set's asset stacks", () =>
        runCdk(this.session, args, { stream: true }),
      );
      if (exitCode !== 0) throw new CliError('the file assets could not be published, so the set was not updated');
    }
    // Other tools may add tags of their own.
    const behind = (await this.plan()).filter(
      ({ change, differing }) => change === 'create' || differing.some((what) => what !== 'tags'),
    );
    if (behind.length > 0) {
      const paths = behind.map(({ path }) => path).join(', ');
      throw new CliError(`${paths} did not end up matching the code, so the set was not updated`);
    }
  }

  private async plan(): Promise<AssetStackPlan[]> {
    const { stacks } = await openAssembly(this.session);
    const plans = this.declaration.manifest.assetStacks.map((path) => {
      const artifact = stacks.find((stack) => pathOf(stack) === path);
      if (!artifact) throw usageError(`the cloud assembly has no stack ${path}; synthesize the app again`);
      return this.planOne(path, artifact);
    });
    return Promise.all(plans);
  }

  private async planOne(path: string, artifact: StackArtifact): Promise<AssetStackPlan> {
    const { region = '' } = environmentOf(artifact);
    const { templateFile = '', tags = {} } = artifact.properties ?? {};
    const template = readJson<Template>(join(artifact.directory, templateFile));
    const kept = template.Parameters?.[KEPT_READERS] && this.keptIn(region, template);
    const base = { path, region, kept, differing: [], losses: [], gaining: [], losing: [] };
    const after = evaluate(template, { parameters: { [KEPT_READERS]: parameterFor(kept) } });

    const deployed = await this.read(artifact);
    if (deployed === 'denied') return { ...base, change: 'unknown' };
    if (!deployed) return { ...base, change: 'create', gaining: readersOf(after) };
    const { stack } = deployed;
    const old = restoreText(deployed.template, template);
    const before = evaluate(old, { parameters: filterEntries(stack.parameters, (_, name) => name === KEPT_READERS) });
    const [had, has] = [before, after].map(readersOf);
    const ownTags = filterEntries(stack.tags, (_, key) => !key.startsWith('aws:'));
    const differing = [
      ...new Set([...diffTemplates(old, template), ...diffTemplates(before, after)].map(({ logicalId }) => logicalId)),
      ...(isDeepStrictEqual(Object.entries(ownTags).sort(), Object.entries(tags).sort()) ? [] : ['tags']),
      ...(isBusy(stack) || needsRepair(stack) ? ['status'] : []),
    ];
    return {
      ...base,
      change: differing.length > 0 ? 'update' : 'none',
      differing,
      losses: resourceLosses(before, after).map(describeLoss),
      gaining: has.filter((account) => !had.includes(account)),
      losing: had.filter((account) => !has.includes(account)),
    };
  }

  private keptIn(region: string, template: Template): string[] {
    const listed = readersOf(evaluate(template, { parameters: { [KEPT_READERS]: NO_KEPT_READERS } }));
    const kept = this.staying.filter((place) => place.region === region && !listed.includes(place.account));
    if (kept.length > MAX_KEPT_READERS) {
      throw refusal(
        `${kept.length} accounts in ${region} have an instance that the code does not list, and at most ` +
          `${MAX_KEPT_READERS} such accounts can keep their access to the file assets; list them, or remove them`,
      );
    }
    return kept.map(({ account }) => account).sort();
  }

  private async read(
    artifact: StackArtifact,
  ): Promise<{ stack: DeployedStack; template: Template } | 'denied' | undefined> {
    const aws = await this.connect(artifact);
    try {
      const stack = await describeStack(aws, artifact.properties?.stackName ?? artifact.id);
      if (!stack || !isCreated(stack)) return undefined;
      return { stack, template: await deployedTemplate(aws, stack) };
    } catch (error) {
      if (isDenied(error)) return 'denied';
      throw error;
    }
  }

  /** Not the session's connection, since --region names the administrator's region and these are in others. */
  private connect(artifact: StackArtifact): Promise<Aws> {
    const { session } = this;
    const settings = { ...environmentOf(artifact), profile: session.options.profile };
    const connection =
      this.connections.get(artifact.id) ?? Aws.connect({ ...settings, onClient: (client) => session.adopt(client) });
    this.connections.set(artifact.id, connection);
    return connection;
  }
}

function parameterFor(kept: string[] = []): string {
  return kept.join(',') || NO_KEPT_READERS;
}

function readersOf({ Resources }: EvaluatedTemplate): string[] {
  const policies = Object.values(Resources).filter(({ Type }) => Type === 'AWS::S3::BucketPolicy');
  return [...new Set(JSON.stringify(policies).match(/(?<=")\d{12}(?=")/g))].sort();
}
