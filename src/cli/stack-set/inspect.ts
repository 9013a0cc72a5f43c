import { ExitCode } from '../framework/errors';
import type { Session } from '../framework/session';
import { table } from '../framework/text';
import { type Declaration, openDeclaredSet, openSet } from './declared';
import { compare } from './differences';
import { nameOf, type Place } from './model';
import { missingSet } from './operations';
import { describeDifferences, inoperableAdvice, missingInstance } from './report';
import { Resolver } from './resolver';

export async function diff(session: Session, name: string): Promise<ExitCode> {
  const [set, declaration] = await openDeclaredSet(session, name);
  const resolver = new Resolver(session, set.aws, declaration);
  const live = await set.read(await resolver.places());
  const differences = compare(await resolver.set(live), live);
  const { parameters, tags, targets } = declaration.manifest;
  const given = [
    parameters,
    tags,
    ...targets.flatMap(({ accounts, regions, overrides }) => [accounts, regions, overrides]),
  ];
  if (given.some((values) => Object.values(values).includes(null))) {
    session.warn("values and targets that the set's stack works out at deployment are not compared");
  }

  const shown = { ...differences, unlisted: knowsTargets(declaration) ? differences.unlisted : [] };
  const lines = [
    ...(live ? [] : [`${set.name} does not exist yet.`]),
    ...describeDifferences(shown, 'not in the code'),
  ];
  // Overrides can be secret, so an instance is given by its place and its masked changes.
  const place = ({ account, region }: Place): Place => ({ account, region });
  const data = {
    name: set.name,
    exists: live !== undefined,
    ...shown,
    missing: shown.missing.map(place),
    overrides: shown.overrides.map((instance) => ({ ...place(instance), changes: instance.changes })),
  };
  await session.print(data, () => lines.join('\n') || `${set.name} is as the code has it.`);
  return lines.length > 0 ? ExitCode.DIFFERENT : ExitCode.OK;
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
  const data = { name: set.name, owner, administrationRoleArn, executionRoleName, operations, instances };
  await session.print(data, () =>
    [
      `StackSet ${set.name}, owned by ${owner ? `the stack ${owner}` : 'no stack'}`,
      `Administration role: ${administrationRoleArn}`,
      `Execution role: ${executionRoleName}`,
      ...operations.map((id) => `Operation in progress: ${id}`),
      '',
      table(
        ['ACCOUNT', 'REGION', 'STATUS', 'LAST RESULT', 'DRIFT', 'IN CODE', 'REASON'],
        instances.map(({ account, region, status: state, detailedStatus, drift, inCode, reason }) => {
          const mentioned = inCode === undefined ? undefined : inCode ? 'yes' : 'no';
          return [account, region, state, detailedStatus, drift, mentioned, reason];
        }),
      ),
      ...(owner ? [] : inoperableAdvice(set.name, instances)),
    ].join('\n'),
  );
  const healthy = instances.every((instance) => instance.status === 'CURRENT' || instance.inCode === false);
  return healthy ? ExitCode.OK : ExitCode.DIFFERENT;
}

function knowsTargets({ manifest }: Declaration): boolean {
  return manifest.targets.every(({ accounts, regions }) => !accounts.includes(null) && !regions.includes(null));
}
