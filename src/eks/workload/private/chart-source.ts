import type { Construct } from 'constructs';
import { sha256 } from '../../../common/hash';
import { type ChartRequest, isExactVersion } from '../../../contract/workloads';
import { isKnown, refuseOptions } from '../../../private/checks';
import { fail } from '../../../private/errors';
import type { HelmChartProps } from '../helm-chart';
import { type LocalChart, readLocalChart } from './local-chart';

export interface ChartSource extends Pick<ChartRequest, 'Chart' | 'Repository' | 'Version'> {
  readonly local?: LocalChart & { readonly digest: string };
}

/** Checks where a chart comes from, and reads it if it is local. */
export function chartSource(scope: Construct, props: HelmChartProps): ChartSource {
  const { repository, chart, version, path } = props;
  if (path !== undefined) {
    refuseOptions(
      scope,
      props,
      ['repository', 'chart', 'version'],
      'is for a remote chart; leave out either it or path',
    );
    const local = readLocalChart(scope, path);
    return { Chart: local.name, local: { ...local, digest: sha256(local.content) } };
  }
  if (repository === undefined || chart === undefined) {
    fail(scope, 'there is no chart to install; give repository, chart and version, or the path of a local chart');
  }
  // Neither message quotes the address, which may hold a password.
  if (!/^(https|oci):\/\/[^\s/]\S*$/.test(repository)) {
    fail(scope, "repository must be an address that starts with 'https://' or 'oci://'; for a local chart, use path");
  }
  if (/^\w+:\/\/[^/]*@/.test(repository)) {
    fail(scope, 'repository holds a login, which the template would show; copy the chart to ECR, or use path');
  }
  if (!/^[A-Za-z0-9][\w.-]*$/.test(chart)) {
    fail(
      scope,
      `chart ${JSON.stringify(chart)} must be the chart's name alone, as plain text such as 'metrics-server'; what comes before the name belongs in repository`,
    );
  }
  if (version === undefined || (isKnown(version) && !isExactVersion(version))) {
    fail(
      scope,
      `a remote chart needs an exact version such as '1.2.3', so that every deploy installs the same, got ${JSON.stringify(version) ?? 'none'}; 'helm show chart' prints the newest`,
    );
  }
  return { Chart: chart, Repository: repository.replace(/\/+$/, ''), Version: version };
}
