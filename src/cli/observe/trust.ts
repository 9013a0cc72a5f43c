import { DescribeLaunchTemplateVersionsCommand, EC2Client } from '@aws-sdk/client-ec2';
import { isDenied } from '../../common/errors';
import { Annotation } from '../../contract/annotations';
import { NodeGroupOutput } from '../../contract/deployed';
import { templateInUse } from '../../contract/launch-version';
import type { ClusterManifest, NodeGroupManifest } from '../../contract/manifest';
import { describeCluster, describeNodegroup } from '../aws/eks';
import { describeAutoScalingGroup } from '../aws/instances';
import type { Cluster } from '../app/cluster';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import type { StatusRow } from '../plan/status-rows';
import { type Snapshot, liveGroup, outputOf, partOfGroup, sourceOf } from '../model/snapshot';

/** Base64 that starts with `-----BEGIN CERTIFICATE-----`. */
const BUNDLE = /LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0t[A-Za-z0-9+/]+/g;
const CERTIFICATE = /-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----/g;

const decoded = (base64: string): string => Buffer.from(base64, 'base64').toString();

function certificatesIn(text: string): string[] {
  return (text.match(BUNDLE) ?? []).flatMap((bundle) =>
    [...decoded(bundle).matchAll(CERTIFICATE)].map(([, body]) => body.replace(/\s/g, '')),
  );
}

/** Whether the user data names certificate authorities, and lacks one that the cluster trusts. */
function lacksAuthority(userData: string, liveBundle: string): boolean {
  const trusted = certificatesIn(userData);
  return trusted.length > 0 && certificatesIn(liveBundle).some((certificate) => !trusted.includes(certificate));
}

/** EKS starts a rotation by itself, and does not update the groups whose user data this library writes. */
export async function readTrustRows(cluster: Cluster, state: Snapshot): Promise<StatusRow[]> {
  const { manifest } = state;
  const groups = manifest.nodeGroups.filter((group) => joinsByItself(group) && liveGroup(state, group.name));
  if (manifest.kind === 'self-managed' || groups.length === 0) return [];
  const bundle = (await describeCluster(cluster.aws, manifest.name))?.certificateAuthority?.data ?? '';
  try {
    const rows = await mapBounded(groups, READ_CONCURRENCY, async (group) =>
      lacksAuthority(await readUserData(cluster, state, group), bundle) ? [staleRow(manifest, group.name)] : [],
    );
    return rows.flat();
  } catch (error) {
    if (!isDenied(error)) throw error;
    cluster.session.warn(
      "cannot tell whether the groups trust the cluster's certificate authorities; allow ec2:DescribeLaunchTemplateVersions",
    );
    return [];
  }
}

/** A launch template that the user supplies names an image that the manifest does not know, and is theirs to update. */
function joinsByItself({ amiType, release }: NodeGroupManifest): boolean {
  return amiType === undefined && (release.policy !== 'custom' || release.value !== undefined);
}

function staleRow(manifest: ClusterManifest, name: string): StatusRow {
  const setting = manifest.configFile
    ? `the annotation ${Annotation.CERTIFICATE_AUTHORITY_REVISION}`
    : 'certificateAuthorityRevision';
  const advice = `EKS has added a certificate authority that these nodes do not trust; give ${setting} a new value in ${sourceOf(manifest)}, then run 'kube-stacks deploy'`;
  return { component: 'certificate-authority', name, state: 'stale', advice };
}

async function readUserData({ aws }: Cluster, state: Snapshot, group: NodeGroupManifest): Promise<string> {
  const { manifest } = state;
  const name = outputOf(state, partOfGroup(manifest, group.name)?.id, NodeGroupOutput.PHYSICAL_NAME) ?? '';
  const { id, version } =
    liveGroup(state, group.name)?.type === 'managed'
      ? ((await describeNodegroup(aws, manifest.name, name))?.launchTemplate ?? {})
      : templateInUse((await describeAutoScalingGroup(aws, name)) ?? {});
  if (!id || !version) return '';
  const command = new DescribeLaunchTemplateVersionsCommand({ LaunchTemplateId: id, Versions: [version] });
  const { LaunchTemplateVersions } = await aws.client(EC2Client).send(command);
  return decoded(LaunchTemplateVersions?.[0]?.LaunchTemplateData?.UserData ?? '');
}
