import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { CliError, ExitCode, refusal } from '../framework/errors';
import { writeAtomically } from '../framework/files';
import type { Session } from '../framework/session';
import { section } from '../framework/text';
import { changedElsewhere, type Comparison, shown } from './compare';
import { type Edit, editedFiles, lineOf, planSync, type SyncPlan, unaffected } from './edits';
import { Terraform, type TerraformOptions } from './program';
import { movedOutside, type ShownPlan, vanished } from './show-json';
import { Sources } from './sources';
import { compareShown, printComparison } from './status';
import { originsOf, type Written } from './trace';

export async function terraformSync(session: Session, options: TerraformOptions): Promise<ExitCode> {
  const terraform = await Terraform.open(session, options);
  const sources = new Sources(terraform.directory, terraform.varFiles);
  let planned = await terraform.plan();
  let rows = await compareShown(session, planned);
  const plan = planSync(rows, ({ address, argument, code }) => originsOf(sources, address, argument, code!));
  const isStale = rows.some(({ state, live }) => live !== undefined && state !== live);
  if (isStale) refuseToForget(planned);
  const lines = [
    ...section(
      'Variables to write:',
      plan.variables.flatMap((edit) => describeEdit(session, edit)),
    ),
    ...section('Edits for you to make:', manualEdits(session, plan)),
    ...(isStale ? ['The state will be refreshed with apply -refresh-only.'] : []),
  ];
  session.progress(lines.join('\n') || 'Nothing to sync.');

  if ((plan.variables.length > 0 || isStale) && (await session.confirm('Go ahead?'))) {
    if (plan.variables.length > 0) planned = await writeVariables(session, terraform, plan.variables, planned);
    if (isStale) await terraform.refresh(refuseToForget);
    rows = await compareShown(session, planned, await terraform.state());
  }
  await printComparison(session, rows);
  return isFinished(plan, rows) ? ExitCode.OK : ExitCode.DIFFERENT;
}

function isFinished({ literals, untraced }: SyncPlan, rows: Comparison[]): boolean {
  // Once the state is refreshed, code that a rollback left ahead looks like an upgrade that waits for an apply.
  const leftAhead = ({ address, argument, code }: Comparison): boolean =>
    untraced.some(({ row }) => row.address === address && row.argument === argument && row.code === code);
  const isOpen = (row: Comparison): boolean => row.verdict === 'stale' || changedElsewhere(row) || leftAhead(row);
  return literals.length === 0 && !rows.some(isOpen);
}

/** A provider that looks in the wrong region or account finds nothing, and a refresh would then empty the state. */
function refuseToForget(plan: ShownPlan): void {
  const gone = vanished(plan);
  if (gone.length === 0) return;
  throw refusal(
    [
      'the state was not refreshed, because that would remove these from it:',
      ...gone.map((address) => `  ${address}`),
      "Check the region, the profile and the variable files. If they really are gone, run 'apply -refresh-only' yourself.",
    ].join('\n'),
  );
}

/** The trace does not evaluate expressions, so a plan confirms the edits, and they are undone if it does not. */
async function writeVariables(
  session: Session,
  terraform: Terraform,
  edits: Edit[],
  before: ShownPlan,
): Promise<ShownPlan> {
  const originals = new Map(edits.map(({ place: { file } }) => [file.path, file.text]));
  for (const [path, text] of originals) {
    if (!readFileSync(path).equals(Buffer.from(text))) {
      throw refusal(`${path} has changed since the preview, or is not UTF-8; nothing was written`);
    }
  }
  const written: string[] = [];
  try {
    for (const [path, text] of editedFiles(edits)) {
      writeAtomically(path, text);
      written.push(path);
    }
    const planned = await terraform.plan();
    const [missed] = unaffected(edits, await compareShown(session, planned));
    if (missed) {
      throw new CliError(
        `the edit did not set ${missed.argument} of ${missed.address}; something else decides it, so set it to ${shown(missed, missed.live)} yourself`,
      );
    }
    const { cluster } = session.options;
    const [other] = cluster === undefined ? [] : movedOutside(cluster, before, planned);
    if (other) throw refusal(`the edit also changes ${other}, of another cluster; run this without --cluster`);
    return planned;
  } catch (error) {
    for (const path of written) writeAtomically(path, originals.get(path)!);
    session.progress('The files are as they were, and the state was not refreshed.');
    throw error;
  }
}

function positionOf(session: Session, place: Written): string {
  return `${relative(session.cwd, place.file.path)}:${lineOf(place)}`;
}

function describeEdit(session: Session, edit: Edit): string[] {
  const { place, to, feeds } = edit;
  const variable = place.variable ? ` var.${[place.variable, ...(edit.sensitive ? [] : place.keys)].join('.')}` : '';
  const change = edit.sensitive ? 'a sensitive value, to the live one' : `"${place.value}" -> "${to}"`;
  return [
    `${positionOf(session, place)}${variable}: ${change}`,
    ...feeds.map(({ address, argument, live }) => {
      const effect = live === to ? '' : ', which the next apply will upgrade';
      return `  feeds ${argument} of ${address}${effect}`;
    }),
  ];
}

function manualEdits(session: Session, { literals, untraced }: SyncPlan): string[] {
  return [
    ...literals.flatMap((edit) => describeEdit(session, edit)),
    ...untraced.map(({ row, origins }) => {
      const places = [...origins.places.map((place) => positionOf(session, place)), ...origins.environment];
      const source = places.length > 0 ? `it comes from ${places.join(' or ')}` : 'it is computed';
      return `set ${row.argument} of ${row.address} to ${shown(row, row.live)}; ${source}`;
    }),
  ];
}
