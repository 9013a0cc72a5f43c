import type { Cluster } from '@aws-sdk/client-eks';
import { LASTING_FEATURES, type LastingFeature } from '../../contract/lasting-features';
import type { VersionGuardRequest } from '../../contract/requests';

const IS_ON: Record<LastingFeature, (cluster: Cluster) => unknown> = {
  autoMode: ({ computeConfig }) => computeConfig?.enabled,
  remoteNodeCidrs: ({ remoteNetworkConfig }) => remoteNetworkConfig?.remoteNodeNetworks?.length,
  remotePodCidrs: ({ remoteNetworkConfig }) => remoteNetworkConfig?.remotePodNetworks?.length,
  zonalShift: ({ zonalShiftConfig }) => zonalShiftConfig?.enabled,
  scalingTier: ({ controlPlaneScalingConfig }) => (controlPlaneScalingConfig?.tier ?? 'standard') !== 'standard',
};

/** Objects when a feature leaves the code while it is on. One that was turned on elsewhere is not this stack's. */
export function droppedFeatures(
  request: VersionGuardRequest,
  previous: VersionGuardRequest,
  live: Cluster,
): string | undefined {
  const { Features: stated } = request;
  if (!stated || request.Settings === previous.Settings) return undefined;
  // An earlier release of the library did not list them, so it may have stated any.
  const before = previous.Features ?? (Object.keys(IS_ON) as LastingFeature[]);
  const dropped = before.filter((feature) => !stated.includes(feature) && IS_ON[feature](live));
  if (dropped.length === 0) return undefined;
  const settings = dropped.map((feature) => `${feature}: ${LASTING_FEATURES[feature].off}`).join(', ');
  const elsewhere = previous.Features ? '' : '. To keep what was turned on elsewhere, deploy once with no edit';
  return `the code no longer sets ${dropped.join(', ')}, which EKS would leave on; deploy with ${settings}, or turn that off first with 'aws eks update-cluster-config'${elsewhere}`;
}
