import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { ExitCode, usageError } from '../framework/errors';
import type { Session } from '../framework/session';
import { compareAll, type Comparison } from './compare';
import { readAllLive } from './live';
import { parseShown, Terraform, type TerraformOptions } from './program';
import { printComparison } from './report';
import { inCluster, tracedResources } from './resources';
import { type EksResource, plannedFacts, type ShownPlan, type ShownState } from './show-json';
import { Sources } from './sources';
import { tracer } from './trace';

export interface StatusOptions extends TerraformOptions {
  readonly planJson?: string;
  readonly stateJson?: string;
  readonly failOn: 'difference' | 'downgrade';
}

const FAILS: Record<StatusOptions['failOn'], (row: Comparison) => boolean> = {
  difference: ({ verdict }) => verdict !== 'ok',
  downgrade: ({ verdict }) => verdict === 'behind' || verdict === 'unknown',
};

export async function terraformStatus(session: Session, options: StatusOptions): Promise<ExitCode> {
  const isSaved = options.planJson !== undefined || options.stateJson !== undefined;
  const all = isSaved ? savedResources(session, options) : await plannedResources(session, options);
  const resources = inCluster(session.options.cluster, all);
  const rows = compareAll(resources, await readAllLive(session, resources));
  await printComparison(session, rows);
  if (rows.some(({ verdict }) => verdict === 'behind' || verdict === 'stale')) {
    session.progress("Run 'kube-stacks terraform sync' to catch up.");
  }
  return rows.some(FAILS[options.failOn]) ? ExitCode.DIFFERENT : ExitCode.OK;
}

async function plannedResources(session: Session, options: StatusOptions): Promise<EksResource[]> {
  const terraform = await Terraform.open(session, options);
  const sources = new Sources(terraform.directory, terraform.varFiles);
  const plan = await terraform.plan();
  return tracedResources(plan, undefined, tracer(sources, { ...plannedFacts(plan), workspace: sources.workspace() }));
}

function savedResources(session: Session, { planJson, stateJson, failOn, dir }: StatusOptions): EksResource[] {
  if (planJson === undefined && failOn === 'downgrade') {
    throw usageError(
      'a state file alone cannot show whether the next apply would downgrade; pass --plan-json with --fail-on downgrade',
    );
  }
  const read = <T>(file: string | undefined): T | undefined =>
    file === undefined ? undefined : parseShown<T>(readSaved(resolve(session.cwd, file)), file);
  const [plan, state] = [read<ShownPlan>(planJson), read<ShownState & ShownPlan>(stateJson)];
  if (plan && !plan.planned_values) throw usageError(`${planJson} is not a plan; pass a state with --state-json`);
  if (plan?.errored) throw usageError(`${planJson} is of a plan that failed, so it is incomplete; plan again`);
  if (state?.planned_values) throw usageError(`${stateJson} is a plan; pass it with --plan-json`);
  if (!plan) session.warn('without --plan-json, nothing is known about the configuration or the next apply');
  if (!plan || dir === undefined) return tracedResources(plan, state);
  // A plan has its own variables. It does not name its workspace, which need not be the one selected here.
  return tracedResources(plan, state, tracer(new Sources(resolve(session.cwd, dir), []), plannedFacts(plan)));
}

function readSaved(path: string): string {
  if (!existsSync(path)) throw usageError(`${path} does not exist`);
  const bytes = readFileSync(path);
  // A redirect in Windows PowerShell writes UTF-16.
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
}
