import { existsSync, readFileSync } from 'node:fs';
import { type CliError, ExitCode, refusal, withRemark } from '../framework/errors';
import { writeAtomically } from '../framework/files';
import type { Session } from '../framework/session';
import { changedElsewhere, compareAll, type Comparison, isStale, type Live, nameOf } from './compare';
import { type Edit, editedFiles, type SyncPlan } from './edits';
import { readAllLive } from './live';
import { previewMarkdown, previewOf, previewText, type Proposal } from './preview';
import { Terraform, type TerraformOptions } from './program';
import { propose, type Reading, readPlan, requireEffect, type Subject } from './propose';
import { printComparison } from './report';
import { drifted, eksResources, plannedChanges, type ShownPlan } from './show-json';
import { fingerprintOf, type SourceFile, Sources } from './sources';

/** The world as the preview saw it. */
interface Seen {
  readonly files: Map<string, string>;
  readonly reading: Reading;
  readonly live: Live;
}

export async function terraformSync(session: Session, options: TerraformOptions): Promise<ExitCode> {
  const terraform = await Terraform.open(session, options);
  const sources = new Sources(terraform.directory, terraform.varFiles);
  const subject = { terraform, sources, cluster: session.options.cluster };
  const files = sources.fingerprints();
  const reading = readPlan(subject, await terraform.plan(), []);
  const live = await readAllLive(session, reading.selected);
  let rows = compareAll(reading.selected, live);
  if (rows.some(isStale)) refuseToForget(reading.plan);

  const proposal = await propose(subject, reading, live);
  const preview = previewOf(proposal, session.cwd);
  session.progress(previewText(preview));
  const applied = (proposal.edits.length > 0 || rows.some(isStale)) && (await session.confirm('Go ahead?'));
  if (applied) rows = await carryOut(session, subject, proposal, { files, reading, live });
  await printComparison(session, rows, { data: { applied, preview }, markdown: previewMarkdown(preview, applied) });
  return isFinished(proposal.remaining, rows) ? ExitCode.OK : ExitCode.DIFFERENT;
}

/** The user's edits count by themselves: after a refresh, code that a rollback left ahead looks like a pending upgrade. */
function isFinished({ literals, untraced, strandedReleases }: SyncPlan, rows: Comparison[]): boolean {
  const isOpen = (row: Comparison): boolean => isStale(row) || row.verdict === 'unknown' || changedElsewhere(row);
  return literals.length + untraced.length + strandedReleases.length === 0 && !rows.some(isOpen);
}

/** Does what was shown, and reads the result back from the files, the state and EKS. */
async function carryOut(session: Session, subject: Subject, proposal: Proposal, seen: Seen): Promise<Comparison[]> {
  const { terraform, sources } = subject;
  const { edits } = proposal;
  requireSameFiles(seen.files, sources.fingerprints());
  const now = compareAll(seen.reading.selected, await readAllLive(session, seen.reading.selected));
  requireSame(facts(compareAll(seen.reading.selected, seen.live), 'live'), facts(now, 'live'), 'in EKS');

  const written = new Map<SourceFile, string>();
  const undo = (): void => restore(session, written);
  // Ctrl-C, too, must not leave an edit that no plan has confirmed.
  const keep = session.onClose(undo);
  let { plan } = seen.reading;
  let refresh;
  try {
    if (edits.length > 0) {
      write(edits, seen.files, written);
      plan = await terraform.plan();
      requireProposed(proposal, readPlan(subject, plan, edits), seen.live);
    }
    refresh = proposal.rows.some(isStale) ? await terraform.planRefresh() : undefined;
    if (refresh) requirePreviewedRefresh(refresh.shown, proposal);
    const edited = [...written].map(([{ path }, text]) => [path, fingerprintOf(text)] as const);
    requireSameFiles(new Map([...seen.files, ...edited]), sources.fingerprints());
  } catch (error) {
    undo();
    session.progress('The state was not refreshed.');
    throw error;
  } finally {
    keep();
  }
  await refresh?.apply().catch((error: unknown) => {
    throw edits.length > 0
      ? withRemark(error, '\nThe variables are written; run this again to refresh the state.')
      : error;
  });
  const { selected } = readPlan(subject, plan, edits, await terraform.state());
  return compareAll(selected, await readAllLive(session, selected));
}

/** Notes each file in `written` as it goes, so that a failure halfway can be undone. */
function write(edits: Edit[], fingerprints: Map<string, string>, written: Map<SourceFile, string>): void {
  const texts = editedFiles(edits);
  for (const file of new Set(edits.map(({ place }) => place.file))) {
    const { path, text } = file;
    if (fingerprintOf(text) !== fingerprints.get(path)) throw refusal(`${path} is not UTF-8; save it as UTF-8`);
    writeAtomically(path, texts.get(path)!);
    written.set(file, texts.get(path)!);
  }
}

function restore(session: Session, written: Map<SourceFile, string>): void {
  for (const [{ path, text }, edited] of written) {
    if (existsSync(path) && readFileSync(path, 'utf8') === edited) {
      writeAtomically(path, text);
      session.progress(`${path} is as it was.`);
    } else {
      session.warn(
        `${path} was changed again after the new versions were written, so the command did not undo its edit`,
      );
    }
  }
}

function requireProposed(proposal: Proposal, reading: Reading, live: Live): void {
  const rows = compareAll(reading.selected, live);
  requireEffect(proposal.edits, rows);
  requireSame(facts(proposal.rows, 'code'), facts(rows, 'code'), 'in the plan');
  requireSame(facts(proposal.rows, 'state'), facts(rows, 'state'), 'in the state');
  const actions = (changes: Proposal['changes']): Facts =>
    new Map(changes.map(({ address, action }) => [address, action]));
  requireSame(actions(proposal.changes), actions(plannedChanges(reading.plan)), 'in the plan');
}

/** The prior state of a refresh-only plan is the state that applying it stores. */
function requirePreviewedRefresh(plan: ShownPlan, { rows, drift }: Proposal): void {
  refuseToForget(plan);
  const stored: Facts = new Map(
    eksResources(undefined, plan.prior_state).flatMap(({ address, versions }) =>
      versions.map(({ argument, state }) => [nameOf({ address, argument }), state] as const),
    ),
  );
  const other = rows.find((row) => stored.get(nameOf(row)) !== row.live);
  if (other) throw movedOn(nameOf(other), 'in EKS');
  const unshown = drifted(plan, 'update').find((address) => !drift.includes(address));
  if (unshown) throw movedOn(unshown, 'outside Terraform');
}

/** A provider that looks in the wrong region or account finds nothing, and a refresh would then empty the state. */
function refuseToForget(plan: ShownPlan): void {
  const gone = drifted(plan, 'delete');
  if (gone.length === 0) return;
  throw refusal(
    [
      'the state was not refreshed, because that would remove these from it:',
      ...gone.map((address) => `  ${address}`),
      "Check the region, the profile and the variable files. If they really are gone, run 'apply -refresh-only' yourself.",
    ].join('\n'),
  );
}

type Facts = Map<string, string | undefined>;

function facts(rows: Comparison[], column: 'code' | 'state' | 'live'): Facts {
  return new Map(rows.map((row) => [nameOf(row), row[column]]));
}

function requireSameFiles(before: Facts, now: Facts): void {
  requireSame(before, now, 'on disk');
}

function requireSame(before: Facts, now: Facts, where: string): void {
  const changed = [...before.keys(), ...now.keys()].find((name) => before.get(name) !== now.get(name));
  if (changed !== undefined) throw movedOn(changed, where);
}

function movedOn(what: string, where: string): CliError {
  return refusal(`${what} has changed ${where} since the preview; run this again to see a new one`);
}
