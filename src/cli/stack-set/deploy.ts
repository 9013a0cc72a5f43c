import { CliError, refusal, usageError } from '../framework/errors';
import type { Session } from '../framework/session';
import { counted } from '../framework/text';
import { AssetStacks } from './asset-stacks';
import { describePlaces, placesIn } from './batches';
import { type Declaration, namesakesOf, openDeclaredSet } from './declared';
import { compare } from './differences';
import { type Effect, effectsOn } from './effects';
import { type DeclaredSet, type LiveInstance, nameOf, type Place, type Step } from './model';
import { Turn } from './operations';
import { instancesReached, leftOut, mayMarkOthers, planDeployment, type PlanOptions, planUnmarking } from './plan';
import { type Findings, findingsData, findingsSections, showPreview } from './preview';
import { publishTemplate } from './publish';
import { describeStep, inoperableAdvice, instanceTable, missingInstance } from './report';
import { requestFor } from './requests';
import { Resolver } from './resolver';
import type { SetReader } from './service';
import { keepingSecrets, keptSecrets, secretsOf, valueProblems } from './values';

export interface DeployOptions extends PlanOptions {
  readonly templateBucket?: string;
}

const UNMARKING =
  'If CloudFormation marks other instances as outdated on the way, give those in the code their overrides again';

export async function deploy(session: Session, options: DeployOptions, name: string): Promise<void> {
  if (options.retainStacks && !options.prune) throw usageError('--retain-stacks only applies together with --prune');
  const [set, declaration] = await openDeclaredSet(session, name);
  refuseUnlessDirect(declaration);
  const code = await new Resolver(session, set.aws, declaration).set();
  const turn = await Turn.begin(session, set, code.instances);
  const { live } = turn;
  const declared = keepingSecrets(code, live);
  const problems = valueProblems(declared, live);
  if (problems.length > 0) throw usageError(problems.join('\n'));

  const { differences, steps } = planDeployment(declared, live, options);
  if (options.prune) await refuseToPruneNamesakes(session, set, declaration, differences.unlisted);
  const assets = new AssetStacks(session, declaration, live, options.prune ? [] : differences.unlisted);
  const findings: Findings = {
    differences,
    effects: effectsOn(instancesReached(steps, declared, differences), declared, live),
    assetStacks: await assets.preview(),
    keptSecrets: keptSecrets(declared, live),
    listed: declared.instances.length,
  };
  if (!(await approved(session, set, findings, steps, declared, options))) return;

  const sendsTemplate = steps.some(({ kind }) => kind === 'create-set' || kind === 'update-set');
  const source = sendsTemplate
    ? await publishTemplate(set.aws, declared.template, declaration, options.templateBucket)
    : undefined;
  const context = { name: set.name, declared, live, source };
  const run = (some: Step[], total = steps.length): Promise<string | undefined> =>
    turn.run(some, (step) => requestFor(step, context), total);

  // An account loses its access to the assets only once its instance has gone.
  const removals = steps.filter(({ kind }) => kind === 'remove-instances');
  let stopped = await run(removals);
  if (!stopped && removals.length > 0) stopped = await strandedBy(findings, set);
  if (!stopped) {
    if (findings.assetStacks.length > 0) await turn.requireUnmoved();
    await assets.deploy(findings.assetStacks);
    stopped = await run(steps.slice(removals.length));
  }
  const more = !stopped && mayMarkOthers(declared, steps) ? planUnmarking(declared, await set.read()) : [];
  stopped ??= await run(more, steps.length + more.length);
  await verify(session, set, declared, [...steps, ...more], stopped, options);
}

function refuseUnlessDirect({ manifest, stack }: Declaration): void {
  if (manifest.deployment === 'direct') return;
  throw refusal(
    `the code gives ${manifest.name} to the stack ${stack.properties?.stackName ?? stack.id}, so deploy it with ` +
      "'cdk deploy'. StackSetDeployment.DIRECT is for a set that no stack owns; if the stack has deployed this one, " +
      'deploy it with removalPolicy: RETAIN before you switch, or its instances are deleted',
  );
}

/** Synthesis cannot tell two sets of one name apart when they take their environment from the credentials. */
async function refuseToPruneNamesakes(
  session: Session,
  set: SetReader,
  declaration: Declaration,
  unlisted: Place[],
): Promise<void> {
  for (const other of await namesakesOf(session, declaration, set.aws)) {
    const theirs = new Set((await new Resolver(session, set.aws, other).places()).map(nameOf));
    const doomed = unlisted.filter((place) => theirs.has(nameOf(place)));
    if (doomed.length > 0) {
      throw refusal(
        `${declaration.manifest.path} and ${other.manifest.path} are both the set ${set.name} here, and --prune would ` +
          `remove the second one's ${describePlaces(doomed)}; give each its own stackSetName, or its own env`,
      );
    }
  }
}

/** A removal can succeed with failures in it. Resolves to why the asset stacks must then stay as they are. */
async function strandedBy({ assetStacks, differences }: Findings, set: SetReader): Promise<string | undefined> {
  const regions = assetStacks.filter(({ change, kept }) => kept && change !== 'none').map(({ region }) => region);
  if (regions.length === 0) return undefined;
  const existing = new Set((await set.read())?.instances.map(nameOf));
  const left = differences.unlisted.filter((place) => regions.includes(place.region) && existing.has(nameOf(place)));
  if (left.length === 0) return undefined;
  return `${describePlaces(left)} could not be removed and would lose access to the file assets, so nothing else was started`;
}

/** Shows the plan. Only a plan that takes something away, or gives access in a stack that exists, needs the user's word. */
async function approved(
  session: Session,
  set: SetReader,
  findings: Findings,
  steps: Step[],
  declared: DeclaredSet,
  options: PlanOptions,
): Promise<boolean> {
  const { verbose } = session.options;
  const note = options.prune ? 'not in the code, to be removed' : 'not in the code, left alone (--prune removes it)';
  const lines = [
    ...steps.map((step) => describeStep(step, verbose)),
    ...(mayMarkOthers(declared, steps) ? [UNMARKING] : []),
  ];
  const sections = [...findingsSections(findings, note, verbose), { title: 'Steps', lines }];
  await showPreview(session, set, sections, { ...findingsData(findings), steps: lines });

  const risks = risksOf(findings, declared, options);
  return risks.length > 0
    ? session.confirm(`This will ${new Intl.ListFormat('en').format(risks)}. Go ahead?`)
    : !session.stopsForDryRun();
}

/** Each completes "This will". */
function risksOf(findings: Findings, declared: DeclaredSet, { prune, retainStacks }: PlanOptions): string[] {
  const { differences, effects, assetStacks, listed } = findings;
  const added = new Set(differences.missing.map(nameOf));
  const risk = (wanted: (effect: Effect) => boolean, say: (ids: string, where: string) => string): string[] => {
    const found = effects
      .filter(wanted)
      .map((effect) => ({ ...effect, places: effect.places.filter((place) => !added.has(nameOf(place))) }))
      .filter(({ places }) => places.length > 0);
    const stacks = new Set(found.flatMap(({ places }) => places.map(nameOf))).size;
    const ids = [...new Set(found.map(({ logicalId }) => logicalId))].join(', ');
    return found.length > 0 ? [say(ids, stacks === listed ? 'every stack' : counted(stacks, 'stack'))] : [];
  };
  const pruned = prune ? differences.unlisted.length : 0;
  const behind = leftOut(differences).length;
  const secrets = secretsOf(declared.template);
  const dropsSecret = differences.overrides.some(({ changes }) =>
    changes.some(({ path, code }) => secrets.includes(path) && code === undefined),
  );
  return [
    ...(pruned > 0 ? [`${retainStacks ? 'detach' : 'delete'} ${counted(pruned, 'stack')}`] : []),
    ...risk(
      ({ kind, certain }) => kind === 'remove' && certain,
      (ids, where) => `remove ${ids} from ${where}`,
    ),
    ...risk(
      ({ kind, certain }) => kind === 'replace' && certain,
      (ids, where) => `replace ${ids} in ${where}`,
    ),
    ...risk(
      ({ kind, certain }) => kind !== 'unknown' && !certain,
      (ids, where) => `perhaps replace or remove ${ids} in ${where}`,
    ),
    ...risk(
      ({ kind }) => kind === 'unknown',
      (ids) => `make changes through ${ids} that cannot be listed`,
    ),
    ...risk(
      ({ kind }) => kind === 'grant',
      (_, where) => `give new access in ${where}`,
    ),
    ...(behind > 0 ? [`give ${counted(behind, 'outdated stack')} earlier changes that cannot be listed`] : []),
    ...(dropsSecret ? ['drop NoEcho overrides that cannot be read back'] : []),
    ...(assetStacks.some(({ losses }) => losses.length > 0) ? ['replace or remove parts of the asset stacks'] : []),
  ];
}

/** SUCCEEDED only says that the failures were within the tolerance, so the instances have the last word. */
async function verify(
  session: Session,
  set: SetReader,
  declared: DeclaredSet,
  steps: Step[],
  stopped: string | undefined,
  { prune }: PlanOptions,
): Promise<void> {
  const live = await set.read(steps.flatMap((step) => ('overrides' in step ? placesIn(step.batch) : [])));
  const left = compare(declared, live);
  const problems: LiveInstance[] = [
    ...left.outdated,
    ...left.inoperable,
    ...left.missing.map(missingInstance),
    ...left.overrides.map(({ account, region }) => ({ account, region, status: 'OTHER OVERRIDES' })),
    ...(prune ? left.unlisted.map((instance) => ({ ...instance, reason: instance.reason ?? 'not removed' })) : []),
  ];
  const unsettled = [...left.template, ...left.settings].map(({ path }) => path);
  const converged = !stopped && problems.length === 0 && unsettled.length === 0;
  const summary = `${set.name} is up to date, with ${counted(declared.instances.length, 'instance')} in the code.`;
  const result = { name: set.name, converged, steps: steps.map((step) => describeStep(step)), problems };
  await session.print(result, () => (converged ? summary : problems.length > 0 ? instanceTable(problems) : ''));
  if (converged) return;

  const reasons = [
    ...(stopped ? [stopped] : []),
    ...(problems.length > 0
      ? [`${counted(problems.length, 'instance')} of ${set.name} did not end up matching the code`]
      : []),
    ...(!stopped && unsettled.length > 0 ? [`the set still differs from the code in ${unsettled.join(', ')}`] : []),
  ];
  const advice = ['Fix the cause and run the command again.', ...inoperableAdvice(set.name, problems)];
  throw new CliError([`${reasons.join('; ')}.`, ...advice].join('\n'));
}
