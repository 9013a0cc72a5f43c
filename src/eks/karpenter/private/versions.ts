import type { IConstruct } from 'constructs';
import { compareVersions } from '../../../contract/versions';
import { fail, warn } from '../../../private/errors';
import { type ChartVersions, chartVersion, rows, warnIfUnsupported } from '../../controllers/private/versions';

/** For each Kubernetes minor. A row never changes, so that upgrading this library moves no controller. */
export const DEFAULT_VERSIONS = rows(29, 36, '1.14.1');

const VERSIONS: ChartVersions = {
  title: 'Karpenter',
  defaults: DEFAULT_VERSIONS,
  oldest: '1.0.0',
  unknown: (minor) =>
    `this library knows no Karpenter release for Kubernetes ${minor}; give addKarpenter() a chartVersion that Karpenter's compatibility matrix lists for it`,
};

export function karpenterVersion(scope: IConstruct, minor: string, stated: string | undefined): string {
  return chartVersion(scope, VERSIONS, minor, stated);
}

export function warnAboutVersion(scope: IConstruct, version: string, minor: string, option: string): void {
  warnIfUnsupported(scope, 'karpenter', version, minor, option);
  if (version === '1.8.4') {
    warn(
      scope,
      'karpenterRegression',
      `Karpenter 1.8.4 fails to schedule some pods with topology spread constraints; set a later ${option}`,
    );
  }
}

/** For a VPC with no internet access. Earlier and later releases make no such call there. */
export function warnIfItNeedsIam(scope: IConstruct, version: string): void {
  if (compareVersions(version, '1.7.0') < 0 || compareVersions(version, '1.8.3') >= 0) return;
  warn(
    scope,
    'karpenterNeedsIam',
    `Karpenter ${version} calls IAM before it lets a pool go, so with no route to IAM no pool can be deleted; set chartVersion to 1.8.3 or later`,
  );
}

/** Refuses a setting that the CRDs of an older release do not have. */
export function requireVersion(scope: IConstruct, version: string, first: string, what: string): void {
  if (compareVersions(version, first) < 0) {
    fail(scope, `${what} needs Karpenter ${first} or later, and chartVersion is ${version}; raise it`);
  }
}
