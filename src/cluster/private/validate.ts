import type { IConstruct } from 'constructs';
import { TARGET_WORDS } from '../../contract/manifest';
import { compareVersions, MAX_KUBELET_SKEW, minorDistance } from '../../contract/versions';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { KubernetesVersion } from '../../versions/kubernetes-version';

const NAME = /^[A-Za-z0-9][A-Za-z0-9_-]*$/;
const NAME_RULE = "letters, digits, '-' and '_', starting with a letter or digit";

export function checkClusterName(scope: IConstruct, name: string): void {
  if (isKnown(name) && (!NAME.test(name) || name.length > 100)) {
    fail(scope, `clusterName ${JSON.stringify(name)} is not valid; use up to 100 ${NAME_RULE}`);
  }
}

/** `taken` maps the lower-case names of the cluster's groups to the names as given. */
export function checkNodeGroupName(scope: IConstruct, name: string, taken: Map<string, string>): void {
  checkPartName(scope, 'node group', name, taken);
  if (TARGET_WORDS.includes(name.toLowerCase())) {
    fail(
      scope,
      `node group name '${name}' is reserved, because 'kube-stacks deploy' uses it for another part of the cluster; choose a name other than ${TARGET_WORDS.join(', ')}`,
    );
  }
}

/** For a kind of part that a cluster has any number of. `taken` is as above. */
export function checkPartName(scope: IConstruct, kind: string, name: string, taken: Map<string, string>): void {
  if (!isKnown(name)) {
    fail(scope, `a ${kind}'s name is missing or is a token, but it goes into a stack's name; write it as plain text`);
  }
  if (!NAME.test(name) || name.length > 63) {
    fail(scope, `${kind} name ${JSON.stringify(name)} is not valid; use up to 63 ${NAME_RULE}`);
  }
  // Templates are files named after the part, and some file systems ignore case.
  const other = taken.get(name.toLowerCase());
  if (other !== undefined) {
    fail(
      scope,
      `${kind} name '${name}' is already taken${other === name ? '' : ` by '${other}'`}; give each its own name`,
    );
  }
}

export function checkVersion(scope: IConstruct, prop: string, version: unknown): void {
  if (!(version instanceof KubernetesVersion)) {
    fail(
      scope,
      `${prop} must be a KubernetesVersion, got ${JSON.stringify(version)}; use KubernetesVersion.of('1.35')`,
    );
  }
}

export function checkSkew(
  scope: IConstruct,
  prop: string,
  nodes: KubernetesVersion,
  controlPlane: KubernetesVersion,
): void {
  checkVersion(scope, prop, nodes);
  if (compareVersions(nodes.version, controlPlane.version) > 0) {
    fail(
      scope,
      `${prop} ${nodes} is newer than the control plane's ${controlPlane}; raise the cluster's version first, or leave ${prop} out`,
    );
  }
  if (minorDistance(controlPlane.minor, nodes.minor) > MAX_KUBELET_SKEW) {
    fail(
      scope,
      `${prop} ${nodes} is more than ${MAX_KUBELET_SKEW} minor versions behind the control plane's ${controlPlane}; raise ${prop} and deploy before you upgrade the control plane`,
    );
  }
}

export function checkAttachmentName(scope: IConstruct, name: string | undefined): void {
  if (name === undefined || /^[a-z][a-z0-9-]{0,23}$/.test(name)) return;
  fail(
    scope,
    `attachmentName ${JSON.stringify(name)} is not valid in a stack's name; use up to 24 lower-case letters, digits and hyphens, starting with a letter`,
  );
}
