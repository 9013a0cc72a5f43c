/** Prints a comparison, which is the result of both commands. */
import { document, literal, markdownTable } from '../framework/markdown';
import type { Session } from '../framework/session';
import { table } from '../framework/text';
import { type Comparison, isStranded, minorRowOf, nameOf, reasonFor, shown } from './compare';

const HEADER = ['Resource', 'Argument', 'Code', 'State', 'Live', 'Result'];

/** What `sync` adds to the result. */
export interface Extra {
  readonly data: object;
  readonly markdown: string;
}

export async function printComparison(session: Session, comparisons: Comparison[], extra?: Extra): Promise<void> {
  // Such a release agrees with EKS only until the apply that moves its group.
  const stranded = comparisons.filter((row) => {
    const group = minorRowOf(comparisons, row);
    return group?.verdict === 'pending' && isStranded(row, row.code, group.code);
  });
  const rows = comparisons.map((row) => ({
    address: row.address,
    argument: row.argument,
    code: shown(row, row.code),
    state: shown(row, row.state),
    live: shown(row, row.live),
    result: row.verdict === 'ok' && stranded.includes(row) ? 'pending' : row.verdict,
    reason: row.verdict === 'unknown' ? reasonFor(row.deferral!) : undefined,
  }));
  const cells = rows.map(({ address, argument, code, state, live, result }) => [
    address,
    argument,
    code,
    state,
    live,
    result,
  ]);
  const warnings = rows.flatMap((row) => {
    if (row.reason) return [`the next apply could downgrade ${nameOf(row)}: ${row.reason}`];
    return row.result === 'behind'
      ? [`the next apply would downgrade ${nameOf(row)} from ${row.live} to ${row.code}`]
      : [];
  });
  warnings.push(
    ...stranded.map(
      (row) =>
        `${nameOf(row)} is not a release of the Kubernetes version that the group moves to; pin a release of that version`,
    ),
  );
  await session.print(
    { inSync: rows.every(({ result }) => result === 'ok'), rows, ...extra?.data },
    () =>
      table(
        HEADER.map((title) => title.toUpperCase()),
        cells,
      ),
    () =>
      document(
        extra?.markdown ?? '### Terraform status',
        markdownTable(HEADER, cells),
        warnings.map((warning) => `- **Warning:** ${literal(warning)}`).join('\n'),
      ),
  );
  for (const warning of warnings) session.warn(warning);
  // What it waits for may be the downgrade of the minor, which nobody should be told to apply.
  const downgradesMinor = rows.some(({ argument, result }) => argument === 'version' && result === 'behind');
  if (!downgradesMinor && rows.some(({ reason }) => reason)) {
    session.progress(
      'To make an unknown version known, pin it, or first apply the resources that it depends on with -target.',
    );
  }
}
