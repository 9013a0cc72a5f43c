import type { AddonVersionRequest } from '../../contract/requests';
import { compareVersions } from '../../contract/versions';
import { region } from '../common/aws';
import type { Provider } from '../common/custom-resource';
import { readStack } from '../common/stacks';
import { findAddonVersion, offeredAddonVersions, type OfferedVersion, readCluster } from './eks-api';
import { checkNotAhead } from './refusal';

/** EKS's default for the minor, unless a newer version already runs and suits that minor too. */
export function chooseAddonVersion(offered: OfferedVersion[], live: string | undefined): string | undefined {
  const versions = offered.map(({ version }) => version).sort(compareVersions);
  // Some add-ons from the marketplace have no default.
  const standard = offered.find(({ isDefault }) => isDefault)?.version ?? versions.at(-1);
  return live && standard && versions.includes(live) && compareVersions(live, standard) > 0 ? live : standard;
}

/** An update sends the version again, so any edit but a new minor gets the live one, which may have been raised elsewhere. */
export const addonVersion: Provider<AddonVersionRequest> = {
  async resolve({ StackId, ResourceProperties: request, OldResourceProperties: previous }) {
    const { ClusterName, AddonName, KubernetesVersion } = request;
    const [{ rollingBack }, live] = await Promise.all([readStack(StackId), findAddonVersion(ClusterName, AddonName)]);
    if (live && (rollingBack || previous?.KubernetesVersion === KubernetesVersion)) return { data: { Version: live } };
    if (!rollingBack) checkNotAhead(KubernetesVersion, (await readCluster(ClusterName)).version);

    const version = chooseAddonVersion(await offeredAddonVersions(AddonName, KubernetesVersion), live);
    if (!version) {
      throw new Error(
        `EKS has no add-on ${AddonName} for Kubernetes ${KubernetesVersion} in ${region()}; check the name with 'aws eks describe-addon-versions'`,
      );
    }
    return { data: { Version: version } };
  },
};
