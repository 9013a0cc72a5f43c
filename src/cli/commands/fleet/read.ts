import { ExitCode, usageError } from '../../framework/errors';
import type { Session } from '../../framework/session';
import { deployedRole } from '../../model/deployment';
import { nodesOf } from '../../model/pools';
import { isTarget } from '../../model/targets';
import { observe } from '../../observe/observe';
import type { StatusReport } from '../../plan/status-report';
import { isDrift, labelOf } from '../../plan/status-rows';
import { type DiffOptions, planText, readDifference, warnOfDifference } from '../deploy/deploy';
import { readStatus, statusExitCode, type StatusOptions } from '../status/status';
import { planMarkdown } from '../views/previews';
import { statusMarkdown, statusText } from '../views/status';
import { exitCodeOf, Fleet } from './fleet';
import type { FleetOptions } from './options';
import { printReport, rowsOf, some } from './report';

export async function getClusters(session: Session, { clusterConcurrency }: FleetOptions): Promise<ExitCode> {
  const fleet = await Fleet.open(session);
  const attempts = await fleet.read(
    (cluster) => observe(cluster, { parts: [], versions: 'required' }),
    clusterConcurrency,
  );
  const withPools =
    fleet.members.some(({ manifest }) => manifest.nodePools) || attempts.some(({ value }) => value?.pools);
  const rows = rowsOf(attempts, (snapshot) => {
    const { controlPlane } = snapshot;
    const nodeGroups = deployedRole(snapshot, 'node-group').length;
    const pools = {
      nodePools: deployedRole(snapshot, 'node-pool').length,
      poolNodes: (snapshot.pools ?? []).filter(({ part }) => part).flatMap(nodesOf).length,
    };
    const absent = snapshot.parts.size > 0 ? 'NO_CONTROL_PLANE' : 'NOT_DEPLOYED';
    const status = controlPlane?.status ?? absent;
    return {
      result: 'read',
      cells: [controlPlane?.version, status, nodeGroups, ...(withPools ? [pools.nodePools, pools.poolNodes] : [])],
      data: { liveVersion: controlPlane?.version ?? null, status, nodeGroups, ...(withPools && pools) },
    };
  });
  await printReport(session, {
    title: 'Clusters',
    columns: [
      'Name',
      'Kind',
      'Layout',
      'Code',
      'Live',
      'Status',
      'Groups',
      ...(withPools ? ['Pools', 'Pool nodes'] : []),
    ],
    // The code says this much even of a cluster that cannot be read.
    rows: rows.map(({ cells = [], data, ...row }) => {
      const { name, kind, layout, version } = row.member.manifest;
      return { ...row, cells: [name, kind, layout, version, ...cells], data: { kind, layout, version, ...data } };
    }),
  });
  return exitCodeOf(attempts);
}

export async function fleetStatus(session: Session, options: StatusOptions & FleetOptions): Promise<ExitCode> {
  const fleet = await Fleet.open(session);
  const attempts = await fleet.read(readStatus, options.clusterConcurrency);
  const rows = rowsOf(attempts, (status, { manifest }) => {
    const fails = statusExitCode(status, options) !== ExitCode.OK;
    const { code, live } = status.rows.find(({ component }) => component === 'control-plane') ?? {};
    return {
      result: fails ? 'differs' : 'ok',
      cells: [code, live],
      summary: some(findings(status)),
      data: { status },
      details:
        fails || session.options.verbose
          ? { text: () => statusText(status), markdown: () => statusMarkdown({ ...status, cluster: manifest.path }) }
          : undefined,
    };
  });
  await printReport(session, { title: 'Status of the clusters', columns: ['Code', 'Live'], rows });
  return exitCodeOf(attempts, (status) => statusExitCode(status, options));
}

/** Drift first, and then what fails only on request. */
function findings({ rows }: StatusReport): string[] {
  const others = rows.filter((row) => !isDrift(row) && (row.state !== 'ok' || row.outdated));
  return [...rows.filter(isDrift), ...others].map(
    (row) => `${labelOf(row)} ${row.state === 'ok' ? 'outdated' : row.state}`,
  );
}

export async function fleetDiff(session: Session, options: DiffOptions & FleetOptions): Promise<ExitCode> {
  const fleet = await Fleet.open(session);
  const unknown = options.targets?.find((word) => !fleet.members.some(({ manifest }) => isTarget(manifest, word)));
  if (unknown) throw usageError(`unknown target '${unknown}'; no cluster of the app has it`);
  const attempts = await fleet.read(async (cluster) => {
    const targets = options.targets?.filter((word) => isTarget(cluster.manifest, word));
    const difference = await readDifference(cluster, { ...options, targets });
    warnOfDifference(cluster.session, difference);
    return difference;
  }, options.clusterConcurrency);
  const rows = rowsOf(attempts, ({ draft, differs }, { manifest }) => {
    const { previews, problems } = draft;
    const refused = problems.find(({ blocking }) => blocking);
    return {
      result: differs ? 'differs' : 'ok',
      summary: refused
        ? `a deploy would be refused: ${refused.message}`
        : some(
            previews.flatMap(({ target, action, nodes }) =>
              action === 'none' ? [] : `${target} ${nodes?.effect ?? action}`,
            ),
          ),
      data: { previews, problems: problems.map(({ blocking, message }) => ({ blocking, message })) },
      details:
        differs || problems.length > 0
          ? { text: () => planText(session, draft), markdown: () => planMarkdown(manifest.path, draft) }
          : undefined,
    };
  });
  await printReport(session, { title: 'What a deploy would change', rows });
  return exitCodeOf(attempts, ({ exitCode }) => exitCode);
}
