import { compareVersions, MAX_KUBELET_SKEW, minorDistance } from '../../contract/versions';

// A stack can be deployed alone, so synthesis cannot know what the running cluster is.

/** The versions that controllers have booted with. */
export interface VersionHistory {
  readonly last: string;
  readonly highest: string;
}

export function afterBooting(version: string, history?: VersionHistory): VersionHistory {
  return {
    last: version,
    highest: history && compareVersions(history.highest, version) > 0 ? history.highest : version,
  };
}

/** One minor down is allowed, or CloudFormation could not roll back a failed upgrade. */
export function controllerSkewProblem(version: string, history?: VersionHistory): string | undefined {
  if (history && minorDistance(version, history.last) > 1) {
    return `Kubernetes ${version} skips a minor: the cluster runs ${history.last}. Upgrade one minor at a time`;
  }
  if (history && minorDistance(history.highest, version) > 1) {
    return `Kubernetes ${version} is too old: the cluster has run ${history.highest}. Raise the version again`;
  }
  return undefined;
}

export function workerSkewProblem(version: string, apiServerVersion: string): string | undefined {
  const behind = minorDistance(apiServerVersion, version);
  if (behind < 0) {
    return `kubelet ${version} is newer than the control plane's ${apiServerVersion}. Deploy the control plane first`;
  }
  if (behind > MAX_KUBELET_SKEW) {
    return `kubelet ${version} is over ${MAX_KUBELET_SKEW} minors behind the control plane's ${apiServerVersion}. Raise the group's version`;
  }
  return undefined;
}
