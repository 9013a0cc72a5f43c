import type { IConstruct } from 'constructs';
import { whyUnsupported } from '../../../contract/controllers';
import { compareVersions } from '../../../contract/versions';
import { isExactVersion } from '../../../contract/workloads';
import { isKnown } from '../../../private/checks';
import { fail, warn } from '../../../private/errors';

/** For each Kubernetes minor. A row never changes, so that upgrading this library moves no controller. */
export const DEFAULT_VERSIONS: Record<string, string> = {
  '1.29': '1.14.1',
  '1.30': '1.14.1',
  '1.31': '1.14.1',
  '1.32': '1.14.1',
  '1.33': '1.14.1',
  '1.34': '1.14.1',
  '1.35': '1.14.1',
  '1.36': '1.14.1',
};

export function karpenterVersion(scope: IConstruct, minor: string, stated: string | undefined): string {
  if (stated === undefined) {
    return (
      DEFAULT_VERSIONS[minor] ??
      fail(
        scope,
        `this library knows no Karpenter release for Kubernetes ${minor}; give addKarpenter() a chartVersion that Karpenter's compatibility matrix lists for it`,
      )
    );
  }
  if (!isKnown(stated) || !isExactVersion(stated) || stated.startsWith('v') || compareVersions(stated, '1.0.0') < 0) {
    fail(
      scope,
      `Karpenter's chartVersion must be an exact version from 1.0.0, as plain text with no 'v', such as '1.14.1'; got ${isKnown(stated) ? JSON.stringify(stated) : 'a token'}`,
    );
  }
  return stated;
}

export function warnAboutVersion(scope: IConstruct, version: string, minor: string): void {
  const why = whyUnsupported('karpenter', version, minor);
  if (why) warn(scope, 'unsupportedController', `${why}; change chartVersion`);
  if (version === '1.8.4') {
    warn(
      scope,
      'karpenterRegression',
      'Karpenter 1.8.4 fails to schedule some pods with topology spread constraints; set a later chartVersion',
    );
  }
}

/** Refuses a setting that the CRDs of an older release do not have. */
export function requireVersion(scope: IConstruct, version: string, first: string, what: string): void {
  if (compareVersions(version, first) < 0) {
    fail(scope, `${what} needs Karpenter ${first} or later, and chartVersion is ${version}; raise it`);
  }
}
