import type { IConstruct } from 'constructs';
import { type ControllerName, whyUnsupported } from '../../../contract/controllers';
import { compareVersions } from '../../../contract/versions';
import { isExactVersion } from '../../../contract/workloads';
import { isKnown } from '../../../private/checks';
import { fail, warn } from '../../../private/errors';

export interface ChartVersions {
  /** As a sentence names the controller. */
  readonly title: string;
  /** For each Kubernetes minor. A row never changes, so that upgrading this library moves no controller. */
  readonly defaults: Record<string, string>;
  /** The oldest chart that takes our values. */
  readonly oldest: string;
  /** The error for a minor that has no row. */
  readonly unknown: (minor: string) => string;
}

export function chartVersion(scope: IConstruct, versions: ChartVersions, minor: string, stated?: string): string {
  const { title, defaults, oldest } = versions;
  if (stated === undefined) return defaults[minor] ?? fail(scope, versions.unknown(minor));
  if (!isKnown(stated) || !isExactVersion(stated) || stated.startsWith('v') || compareVersions(stated, oldest) < 0) {
    fail(
      scope,
      `${title}'s chartVersion must be an exact version from ${oldest}, as plain text with no 'v', such as '${Object.values(defaults).pop()}'; got ${isKnown(stated) ? JSON.stringify(stated) : 'a token'}`,
    );
  }
  return stated;
}

/** `option` is the one that sets the version. */
export function warnIfUnsupported(
  scope: IConstruct,
  name: ControllerName,
  version: string,
  minor: string,
  option: string,
): void {
  const why = whyUnsupported(name, version, minor);
  if (why) warn(scope, 'unsupportedController', `${why}; change ${option}`);
}

/** Rows of `defaults` that have the same version, for the minors from `1.<first>` to `1.<last>`. */
export function rows(first: number, last: number, version: string): Record<string, string> {
  return Object.fromEntries(Array.from({ length: last - first + 1 }, (_, index) => [`1.${first + index}`, version]));
}
