import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { ExitCode, usageError } from '../framework/errors';
import type { Session } from '../framework/session';
import { table } from '../framework/text';
import { type Comparison, shown } from './compare';
import { compareWithLive } from './live';
import { parseShown, Terraform, type TerraformOptions } from './program';
import { eksResources, type ShownPlan, type ShownState } from './show-json';

export interface StatusOptions extends TerraformOptions {
  readonly planJson?: string;
  readonly stateJson?: string;
}

export async function terraformStatus(session: Session, options: StatusOptions): Promise<ExitCode> {
  const isSaved = options.planJson !== undefined || options.stateJson !== undefined;
  const rows = isSaved
    ? await compareSaved(session, options)
    : await compareShown(session, await (await Terraform.open(session, options)).plan());
  await printComparison(session, rows);
  const inSync = rows.every(({ verdict }) => verdict === 'ok');
  if (rows.some(({ verdict }) => verdict === 'behind' || verdict === 'stale')) {
    session.progress("Run 'kube-stacks terraform sync' to catch up.");
  }
  return inSync ? ExitCode.OK : ExitCode.DIFFERENT;
}

function compareSaved(session: Session, { planJson, stateJson }: StatusOptions): Promise<Comparison[]> {
  const read = <T>(file: string | undefined): T | undefined =>
    file === undefined ? undefined : parseShown<T>(readSaved(resolve(session.cwd, file)), file);
  const [plan, state] = [read<ShownPlan>(planJson), read<ShownState & ShownPlan>(stateJson)];
  if (plan && !plan.planned_values) throw usageError(`${planJson} is not a plan; pass a state with --state-json`);
  if (state?.planned_values) throw usageError(`${stateJson} is a plan; pass it with --plan-json`);
  if (!plan) session.warn('without --plan-json, nothing is known about the configuration or the next apply');
  return compareShown(session, plan, state);
}

function readSaved(path: string): string {
  if (!existsSync(path)) throw usageError(`${path} does not exist`);
  const bytes = readFileSync(path);
  // A redirect in Windows PowerShell writes UTF-16.
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
}

/** A plan holds the state that it started from, so `state` is needed only when it is newer. */
export function compareShown(session: Session, plan?: ShownPlan, state?: ShownState): Promise<Comparison[]> {
  const { cluster } = session.options;
  const all = eksResources(plan, state);
  const resources = all.filter(({ clusterName }) => cluster === undefined || clusterName === cluster);
  if (resources.length === 0) {
    const scope = all.length > 0 ? ' for the cluster that --cluster names' : '';
    throw usageError(`Terraform has no aws_eks_cluster, aws_eks_node_group or aws_eks_addon${scope}`);
  }
  return compareWithLive(session, resources);
}

export async function printComparison(session: Session, comparisons: Comparison[]): Promise<void> {
  const rows = comparisons.map((row) => ({
    address: row.address,
    argument: row.argument,
    code: shown(row, row.code),
    state: shown(row, row.state),
    live: shown(row, row.live),
    result: row.verdict,
  }));
  const header = ['RESOURCE', 'ARGUMENT', 'CODE', 'STATE', 'LIVE', 'RESULT'];
  await session.print({ inSync: rows.every(({ result }) => result === 'ok'), rows }, () =>
    table(header, rows.map(Object.values)),
  );
  for (const { address, argument, code, live } of rows.filter(({ result }) => result === 'behind')) {
    session.warn(`the next apply would downgrade ${argument} of ${address} from ${live} to ${code}`);
  }
}
