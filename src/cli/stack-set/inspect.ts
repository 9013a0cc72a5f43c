import { ExitCode } from '../framework/errors';
import { codeBlock, document, literal, markdownTable } from '../framework/markdown';
import type { Session } from '../framework/session';
import { type Cell, counted, table } from '../framework/text';
import { AssetStacks } from './asset-stacks';
import { describeAccounts, groupBy, toBatches } from './batches';
import { type Declaration, openDeclaredSet, openSet } from './declared';
import { changesDefinition, compare } from './differences';
import { effectsOn } from './effects';
import { type LiveInstance, nameOf } from './model';
import { missingSet } from './operations';
import { orderOverrides } from './override-order';
import { instancesAt } from './plan';
import {
  asMarkdown,
  asText,
  type Findings,
  findingsData,
  findingsSections,
  heading,
  identityOf,
  markdownHeading,
} from './preview';
import { generalReason, inoperableAdvice, missingInstance } from './report';
import { Resolver } from './resolver';
import { keepingSecrets, keptSecrets, valueProblems } from './values';

type Row = LiveInstance & { readonly inCode?: boolean };

const COLUMNS = ['STATUS', 'LAST RESULT', 'DRIFT', 'IN CODE', 'REASON'];

export async function diff(session: Session, name: string): Promise<ExitCode> {
  const [set, declaration] = await openDeclaredSet(session, name);
  const resolver = new Resolver(session, set.aws, declaration);
  const live = await set.read(await resolver.places());
  const direct = declaration.manifest.deployment === 'direct';
  const code = await resolver.set(live);
  const declared = direct ? keepingSecrets(code, live) : code;
  const differences = compare(declared, live);
  const { parameters, tags, targets } = declaration.manifest;
  const given = [
    parameters,
    tags,
    ...targets.flatMap(({ accounts, regions, overrides }) => [accounts, regions, overrides]),
  ];
  if (given.some((values) => Object.values(values).includes(null))) {
    session.warn("values and targets that are known only when the set's stack deploys are not compared");
  }

  const { missing, overrides, unlisted } = differences;
  const changing = changesDefinition(differences) ? declared.instances : [...missing, ...overrides];
  const findings: Findings = {
    differences: { ...differences, unlisted: knowsTargets(declaration) ? unlisted : [] },
    effects: effectsOn(instancesAt(changing, declared), declared, live),
    assetStacks: direct ? await new AssetStacks(session, declaration, live, unlisted).preview() : [],
    keptSecrets: direct ? keptSecrets(declared, live) : [],
    listed: declared.instances.length,
  };
  const problems = [
    ...(direct ? valueProblems(declared, live) : []),
    ...(live ? orderOverrides(instancesAt(overrides, declared), declared, live, !direct).problems : []),
  ];
  const differs =
    !live ||
    Object.values(findings.differences).some((list) => list.length > 0) ||
    findings.assetStacks.some(({ change }) => change === 'create' || change === 'update');
  const sections = [
    ...findingsSections(findings, 'not in the code', session.options.verbose),
    { title: 'Problems', lines: problems.flatMap((problem) => problem.split('\n')) },
  ];
  const summary = live ? undefined : 'The set does not exist yet.';
  await session.print(
    { ...identityOf(set), exists: live !== undefined, ...findingsData(findings), problems },
    () => (differs ? asText(set, sections, summary) : `${set.name} is as the code has it.`),
    () => (differs ? asMarkdown(set, sections, summary) : asMarkdown(set, [], 'The set matches the code.')),
  );
  return differs ? ExitCode.DIFFERENT : ExitCode.OK;
}

export async function status(session: Session, name: string): Promise<ExitCode> {
  const [set, declaration] = await openSet(session, name);
  const live = await set.read();
  if (!live) throw missingSet(set);
  const [owner, operations] = await Promise.all([set.owner(live), set.activeOperationIds()]);

  const declared =
    declaration && knowsTargets(declaration) ? await new Resolver(session, set.aws, declaration).places() : undefined;
  const listed = declared && new Set(declared.map(nameOf));
  const existing = new Set(live.instances.map(nameOf));
  const missing = (declared ?? []).filter((instance) => !existing.has(nameOf(instance))).map(missingInstance);
  const instances = [...live.instances, ...missing]
    .map((instance) => ({ ...instance, inCode: listed?.has(nameOf(instance)) }))
    .sort((a, b) => nameOf(a).localeCompare(nameOf(b)));

  const { administrationRoleArn, executionRoleName } = live;
  const facts = [
    ['Administration role', administrationRoleArn ?? 'none'],
    ['Execution role', executionRoleName ?? 'none'],
    ...operations.map((id) => ['Operation in progress', id]),
  ];
  const advice = owner ? [] : inoperableAdvice(set.name, instances);
  await session.print(
    { ...identityOf(set), owner, administrationRoleArn, executionRoleName, operations, instances },
    () =>
      [
        `${heading(set)}, owned by ${owner ? `the stack ${owner}` : 'no stack'}`,
        ...facts.map(([label, value]) => `${label}: ${value}`),
        '',
        table(
          ['ACCOUNT', 'REGION', ...COLUMNS],
          instances.map((row) => [row.account, row.region, ...cellsOf(row)]),
        ),
        ...advice,
      ].join('\n'),
    () =>
      document(
        markdownHeading(set),
        `${counted(instances.length, 'instance')}, owned by ${owner ? `the stack ${literal(owner)}` : 'no stack'}.`,
        facts.map(([label, value]) => `- ${label}: ${literal(value)}`).join('\n'),
        markdownTable(['ACCOUNTS', 'REGIONS', ...COLUMNS], alikeRows(instances, session.options.verbose)),
        codeBlock(advice.join('\n')),
      ),
  );
  const healthy = instances.every((instance) => instance.status === 'CURRENT' || instance.inCode === false);
  return healthy ? ExitCode.OK : ExitCode.DIFFERENT;
}

function cellsOf({ status: state, detailedStatus, drift, inCode, reason }: Row): Cell[] {
  return [state, detailedStatus, drift, inCode === undefined ? undefined : inCode ? 'yes' : 'no', reason];
}

/** A comment on a pull request has no room for a row for each instance. */
function alikeRows(rows: Row[], all?: boolean): Cell[][] {
  const general = (row: Row): Cell[] => cellsOf({ ...row, reason: generalReason(row) });
  return groupBy(rows, (row) => JSON.stringify(general(row))).flatMap((alike) =>
    toBatches(alike).map(({ accounts, regions }) => [
      describeAccounts(accounts, all),
      regions.join(', '),
      ...general(alike[0]),
    ]),
  );
}

function knowsTargets({ manifest }: Declaration): boolean {
  return manifest.targets.every(({ accounts, regions }) => !accounts.includes(null) && !regions.includes(null));
}
