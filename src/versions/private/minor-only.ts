import type { Construct } from 'constructs';
import { fail } from '../../private/errors';
import type { KubernetesVersion } from '../kubernetes-version';

export function checkMinorOnly(scope: Construct, prop: string, version: KubernetesVersion): void {
  if (version.version !== version.minor) {
    fail(
      scope,
      `${prop} ${version} has a patch number, and EKS chooses patches itself; use KubernetesVersion.of('${version.minor}')`,
    );
  }
}
