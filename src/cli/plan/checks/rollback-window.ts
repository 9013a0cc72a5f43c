import type { ClusterManifest } from '../../../contract/manifest';
import { minorDistance } from '../../../contract/versions';
import type { OfferedVersion } from '../../model/catalog';
import type { LiveControlPlane } from '../../model/snapshot';
import { blocks, type Problem, warns } from '../../model/problem';

const HOUR = 3_600_000;
const WINDOW = 7 * 24 * HOUR;
const TIME_FOR_NODES = 12 * HOUR;

/**
 * Why the control plane cannot go back to the version in the code. EKS counts its seven days from the end of the
 * upgrade and reports only the start, so the window here closes a little before EKS's.
 */
export function rollbackProblems(
  manifest: ClusterManifest,
  live: LiveControlPlane,
  offered: OfferedVersion[],
  upgradedAt: Date | undefined,
  now: Date,
): Problem[] {
  const [from, to] = [live.version, manifest.version];
  // Patch releases of one minor can replace each other in either direction.
  if (minorDistance(to, from) >= 0) return [];
  if (manifest.kind === 'attached') {
    return [
      blocks(
        `another tool owns the control plane, so this app cannot roll it back; keep version at ${from} and lower each group's own version`,
      ),
    ];
  }
  if (manifest.kind === 'self-managed') {
    return [blocks(`kubeadm cannot take a control plane from ${from} back to ${to}; see 'kube-stacks etcd restore'`)];
  }
  if (minorDistance(from, to) > 1) {
    return [blocks(`EKS can roll back by one minor version at most, and ${from} to ${to} is more`)];
  }
  if (!upgradedAt) return [blocks(`the cluster did not reach ${from} by an upgrade, so EKS cannot roll it back`)];

  const closes = new Date(upgradedAt.getTime() + WINDOW);
  if (now >= closes) {
    return [
      blocks(
        `the upgrade to ${from} was on ${upgradedAt.toISOString()}, and EKS's seven-day window closed on ${closes.toISOString()}`,
      ),
    ];
  }
  const support = offered.find(({ version }) => version === to)?.support ?? 'ended';
  if (support === 'ended') return [blocks(`EKS no longer supports ${to}`)];
  if (support === 'extended' && !live.extendedSupport) {
    return [
      blocks(`${to} is in extended support; deploy the cluster at ${from} with the EXTENDED upgrade policy first`),
    ];
  }
  return closes.getTime() - now.getTime() < TIME_FOR_NODES
    ? [
        warns(
          `the window closes on ${closes.toISOString()}, and the nodes and add-ons have to be rolled back before then`,
        ),
      ]
    : [];
}
