import type { PoolImage } from '../../contract/node-pools';
import { compareVersions, minorOf } from '../../contract/versions';
import { compatibleAddonVersions, type OfferedVersion } from '../model/catalog';
import type { Snapshot } from '../model/snapshot';
import { contentRows } from './contents/rows';
import { settingRows } from './drift/rows';
import { imageAge, releaseAge, type ReleaseAge, type ReleaseDates } from './release-age';
import { isDrift, type StatusRow, statusRows } from './status-rows';

export interface StatusReport {
  readonly cluster: string;
  readonly inSync: boolean;
  /** Whether a newer release exists for any node group or pool. That is no drift. */
  readonly outdated?: boolean;
  /** For the minor that the control plane runs. Absent for a self-managed cluster. */
  readonly support?: OfferedVersion;
  /** How many settings agree. Those have no row unless all were asked for. */
  readonly settingsInSync: number;
  /** The same for Kubernetes objects and Helm releases. Absent for a cluster with no workloads. */
  readonly contentsInSync?: number;
  readonly rows: (StatusRow & Partial<ReleaseAge> & { readonly newest?: string })[];
}

export function statusReport(state: Snapshot, moreRows: StatusRow[] = [], allSettings = false): StatusReport {
  const { versions = [], addons } = state.catalog ?? {};
  const running = state.controlPlane?.version ?? state.manifest.version;
  const newestOf = (row: StatusRow): string | undefined => {
    const { component, name = '' } = row;
    if (component === 'image') return state.ssm.get(imageOfRow(state, row)?.parameter ?? '');
    if (component === 'release') return state.releases.get(name);
    if (component === 'addon') return compatibleAddonVersions(addons?.get(name), minorOf(running))[0];
    if (component !== 'control-plane') return undefined;
    return versions
      .map(({ version }) => version)
      .sort(compareVersions)
      .at(-1);
  };
  const settings = settingRows(state);
  const contents = contentRows(state);
  const rows = [
    ...[...statusRows(state), ...moreRows].map((row) => ({ ...row, newest: newestOf(row) })),
    ...[...contents, ...settings].filter((row) => allSettings || row.state !== 'ok'),
  ];
  return {
    cluster: state.manifest.name,
    inSync: !rows.some(isDrift),
    support: versions.find(({ version }) => version === running),
    settingsInSync: settings.filter((row) => row.state === 'ok').length,
    contentsInSync: state.contents && contents.filter((row) => row.state === 'ok').length,
    rows,
  };
}

/** Adds to each release's row how old it is, and whether a newer one exists. */
export function withReleaseAges(report: StatusReport, state: Snapshot, dates: ReleaseDates): StatusReport {
  const rows = report.rows.map((row): StatusReport['rows'][number] => {
    const image = imageOfRow(state, row);
    if (image) return { ...row, ...imageAge(state, row.name!, image, dates) };
    const group = row.component === 'release' && state.manifest.nodeGroups.find(({ name }) => name === row.name);
    return group ? { ...row, ...releaseAge(state, group, dates) } : row;
  });
  return { ...report, outdated: rows.some(({ outdated }) => outdated), rows };
}

function imageOfRow({ manifest }: Snapshot, row: StatusRow): PoolImage | undefined {
  const pool = row.component === 'image' ? manifest.nodePools?.find(({ name }) => name === row.name) : undefined;
  return pool?.images.find(({ architecture }) => architecture === row.architecture);
}
