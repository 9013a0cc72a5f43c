import { parse } from 'yaml';
import { partialAddonVersion } from '../../contract/addon-versions';
import { AddonConflicts, type AddonOptions, type PodRoleOptions } from '../../eks/workload-options';
import { quoted } from '../findings';
import type { OwnedCluster } from '../owned-cluster';
import { at } from '../report';
import type { ClusterConfig } from '../schema/cluster';
import { attempt, type Context } from './context';
import { roleOptions, statementsOf } from './roles';
import { podRole } from './workloads';

type Addon = NonNullable<ClusterConfig['addons']>[number];

export const POD_IDENTITY_AGENT = 'eks-pod-identity-agent';
const NOT_FOR_ADDONS = ['createServiceAccount', 'targetRoleARN', 'disableSessionTags', 'tags'] as const;
const CONFLICTS = { none: AddonConflicts.FAIL, overwrite: AddonConflicts.OVERWRITE, preserve: AddonConflicts.PRESERVE };

/** An add-on's namespace and service account, and the AWS managed policy that eksctl gives it by default. */
export const IDENTITIES = new Map<string, [string, string, string?]>([
  ['vpc-cni', ['kube-system', 'aws-node']],
  ['aws-ebs-csi-driver', ['kube-system', 'ebs-csi-controller-sa', 'service-role/AmazonEBSCSIDriverPolicy']],
  ['aws-efs-csi-driver', ['kube-system', 'efs-csi-controller-sa', 'service-role/AmazonEFSCSIDriverPolicy']],
  ['aws-fsx-csi-driver', ['kube-system', 'fsx-csi-controller-sa']],
  ['aws-mountpoint-s3-csi-driver', ['kube-system', 's3-csi-driver-sa']],
  ['amazon-cloudwatch-observability', ['amazon-cloudwatch', 'cloudwatch-agent', 'CloudWatchAgentServerPolicy']],
  ['cert-manager', ['cert-manager', 'cert-manager']],
  ['external-dns', ['external-dns', 'external-dns']],
]);

/** eksctl's defaults, and the pod identity agent where the file depends on it. */
export function defaultAddons({ config, region }: Context): string[] {
  const autoMode = config.autoModeConfig?.enabled;
  const hasGroups = Boolean(config.nodeGroups?.length || config.managedNodeGroups?.length);
  const networking = autoMode && !hasGroups ? [] : ['vpc-cni', 'kube-proxy', 'coredns'];
  const metrics = /^(cn|us-gov|us-iso|eu-iso)/.test(region ?? '') ? [] : ['metrics-server'];
  const usesPodIdentity =
    config.addonsConfig?.autoApplyPodIdentityAssociations ||
    config.iam?.podIdentityAssociations?.length ||
    config.addons?.some((addon) => addon.podIdentityAssociations?.length || addon.useDefaultPodIdentityAssociations);
  return [
    ...(config.addonsConfig?.disableDefaultAddons ? [] : [...networking, ...metrics]),
    ...(usesPodIdentity && networking.length > 0 ? [POD_IDENTITY_AGENT] : []),
  ];
}

/** An add-on that the file lists. */
export interface MappedAddon {
  readonly config: Addon;
  readonly name: string;
  readonly options: AddonOptions;
}

export function addAddons(context: Context, cluster: OwnedCluster): MappedAddon[] {
  return (context.config.addons ?? []).flatMap((addon) => {
    const settings: AddonOptions = {
      version: version(context, addon),
      configuration: configuration(context, addon),
      conflicts: addon.resolveConflicts && CONFLICTS[addon.resolveConflicts],
      tags: addon.tags,
    };
    const name = addon.name.toLowerCase();
    const add = (): MappedAddon => {
      const options = { ...settings, ...identity(context, addon, name) };
      cluster.addAddon(name, options);
      return { config: addon, name, options };
    };
    return attempt(context.report, at(addon), add) ?? [];
  });
}

function version({ report }: Context, addon: Addon): string | undefined {
  const written = addon.version;
  if (written === undefined || written === 'latest') return undefined;
  // eksctl matches a version as text, so it may also stop short of the build's number.
  const partial = partialAddonVersion(written.replace(/-(eksbuild\.?)?$|\.$/, ''));
  if (partial) return partial;
  if (/^v?\d+\.\d+\.\d+-\S+$/.test(written)) return written.replace(/^v?/, 'v');
  return report.unsupported(
    at(addon, 'version'),
    `Expected latest or a version such as 1.19, 1.19.2 or v1.19.2-eksbuild.1, got ${quoted(written)}.`,
  );
}

function configuration({ report }: Context, addon: Addon): Record<string, unknown> | undefined {
  if (addon.configurationValues === undefined) return undefined;
  const place = at(addon, 'configurationValues');
  try {
    const values: unknown = parse(addon.configurationValues, { merge: true, prettyErrors: false, logLevel: 'error' });
    if (typeof values === 'object' && !Array.isArray(values)) return JSON.parse(JSON.stringify(values)) ?? undefined;
    return report.error(place, 'This must hold a mapping, as JSON or YAML.');
  } catch (error) {
    return report.error(place, `This is neither JSON nor YAML: ${(error as Error).message}.`);
  }
}

function identity(context: Context, addon: Addon, name: string): AddonOptions {
  const { config, report, imports } = context;
  if (addon.serviceAccountRoleARN) {
    report.overrules(at(addon, 'serviceAccountRoleARN'), at(addon));
    return { serviceAccountRole: imports.role(addon.serviceAccountRoleARN) };
  }
  if (addon.podIdentityAssociations?.length) {
    report.overrules(at(addon, 'podIdentityAssociations'), at(addon));
    return { podIdentities: addon.podIdentityAssociations.map((association) => ownedIdentity(context, association)) };
  }
  report.enables(
    at(addon, 'attachPolicyARNs'),
    'given, or another policy for a role',
    at(addon, 'permissionsBoundary'),
  );
  const [kubernetesNamespace, serviceAccount, usualPolicy] = IDENTITIES.get(name) ?? [];
  const podIdentity = addon.useDefaultPodIdentityAssociations || config.addonsConfig?.autoApplyPodIdentityAssociations;
  const asked = roleOptions(context, {
    policyArns: addon.attachPolicyARNs,
    statements: statementsOf(report, addon, 'attachPolicy'),
    wellKnown: addon.wellKnownPolicies,
  });
  if (!asked && !podIdentity && !config.iam?.withOIDC) return {};
  const permissions =
    asked ?? (usualPolicy && roleOptions(context, { policyArns: [`arn:aws:iam::aws:policy/${usualPolicy}`] }));
  if (!permissions) return {};
  if (!kubernetesNamespace || !serviceAccount) {
    const message =
      "This add-on's service account is not known offline. Give its policies under podIdentityAssociations.";
    void addon.permissionsBoundary;
    const key = (['attachPolicyARNs', 'attachPolicy'] as const).find((each) => each in addon) ?? 'wellKnownPolicies';
    return report.unsupported(at(addon, key), message) ?? {};
  }
  const role = { ...permissions, permissionsBoundary: imports.policy(addon.permissionsBoundary) };
  if (podIdentity) return { podIdentities: [{ serviceAccount, roleOptions: role }] };

  return { serviceAccountRoleOptions: { kubernetesNamespace, serviceAccount, ...role } };
}

/** The add-on decides the namespace, and EKS takes only a service account and a role. */
function ownedIdentity(
  context: Context,
  association: NonNullable<Addon['podIdentityAssociations']>[number],
): PodRoleOptions {
  void association.namespace;
  for (const key of NOT_FOR_ADDONS) {
    const value = association[key];
    if (typeof value === 'object' ? Object.keys(value).length > 0 : value) {
      context.report.unsupported(
        at(association, key),
        "An add-on's association takes only a service account and a role.",
      );
    }
  }
  return podRole(context, association);
}
