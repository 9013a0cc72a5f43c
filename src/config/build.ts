import { resolve } from 'node:path';
import { Tags } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { AmiRelease } from '../ami/ami-release';
import { KubernetesVersion } from '../versions/kubernetes-version';
import { minorDistance } from '../contract/versions';
import { type Draft, DRAFT_CONTEXT } from '../contract/cluster-file';
import type { EksClusterProps } from '../eks/eks-cluster-props';
import { environmentAround } from '../private/stacks';
import { checkTags } from '../private/tags';
import { annotatedProps } from './annotated-props';
import { Annotation } from '../contract/annotations';
import { reportDifferences } from './differences';
import { type FileText, readFileText } from './file-text';
import { ClusterFileError, type Finding, quoted } from './findings';
import { addAccess } from './mapping/access';
import { addAddons, defaultAddons } from './mapping/addons';
import { attempt, type Context } from './mapping/context';
import { controlPlaneOptions } from './mapping/control-plane';
import { Imports } from './mapping/imports';
import { addKarpenter, type HelmFinder } from './mapping/karpenter';
import { mapNetwork } from './mapping/network';
import { addNodeGroups } from './mapping/node-groups';
import { addServiceAccounts } from './mapping/service-accounts';
import { addFargateProfiles, addPodIdentities } from './mapping/workloads';
import type { ConfigFileOptions } from './options';
import type { OwnedCluster } from './owned-cluster';
import { readClusterConfig } from './read';
import { at, type Place, type Report } from './report';
import type { ClusterConfig } from './schema/cluster';

/** Below the priority of a resource's own tags, which win in eksctl too. */
const CLUSTER_TAG_PRIORITY = 10;

/** Passed in, as `EksCluster` imports this module. */
export type ClusterFactory<C extends OwnedCluster> = (props: EksClusterProps) => C;

export interface FileCluster<C extends OwnedCluster = OwnedCluster> {
  readonly cluster: C;
  readonly findings: Finding[];
}

function fileOrDraft(scope: Construct, path: string): FileText {
  const draft: Partial<Draft> = JSON.parse(scope.node.tryGetContext(DRAFT_CONTEXT) ?? '{}');
  return { ...readFileText(draft.copy && draft.path === resolve(path) ? draft.copy : path), path };
}

/** Throws a ClusterFileError with everything that is wrong with the file. */
export function buildCluster<C extends OwnedCluster>(
  scope: Construct,
  path: string,
  options: ConfigFileOptions,
  create: ClusterFactory<C>,
  findHelm?: HelmFinder,
): FileCluster<C> {
  const { config, report } = readClusterConfig(fileOrDraft(scope, path), options.waive);
  const version = versionOf(config, report, options);
  const context: Context = {
    config,
    report,
    // With a stand-in, the rest of the file is still checked.
    version: version ?? KubernetesVersion.V1_35,
    region: regionOf(config, report, options),
    imports: new Imports(),
  };
  const network = mapNetwork(context);
  const props: EksClusterProps | undefined = network && {
    ...network.props,
    ...controlPlaneOptions(context, network),
    clusterName: config.metadata.name,
    version: context.version,
    env: {
      account: options.env?.account ?? environmentAround(scope)?.account,
      region: context.region ?? environmentAround(scope)?.region,
    },
    ...annotatedProps(context),
    layout: options.layout,
    dataPlaneVersion: options.dataPlaneVersion,
    release: annotatedRelease(context) ?? options.release,
    lockFile: options.lockFile,
    adminRoleArns: options.adminRoleArns,
    oidcProvider: config.iam?.withOIDC,
    defaultAddons: defaultAddons(context),
  };
  const cluster =
    props &&
    attempt(
      report,
      (message) => placeOfOption(config, message),
      () => create(props),
    );
  if (!network || !props || !cluster) throw new ClusterFileError(path, report.findings);
  cluster._configFile = resolve(path);
  if (!config.cloudWatch?.clusterLogging?.logRetentionInDays) cluster._keepRetentionOfReusedLogs();

  addTags(context, cluster);
  const groups = addNodeGroups(context, cluster, network);
  for (const add of [addFargateProfiles, addAccess, addServiceAccounts, addPodIdentities]) add(context, cluster);
  const addons = addAddons(context, cluster);
  addKarpenter(context, cluster, findHelm);
  report.accountForRest();
  // This reads fields too, so it comes after the unread ones are counted.
  reportDifferences(report, { config, props, groups, addons });
  report.throwIfFailed();
  return { cluster, findings: report.findings };
}

/** The constructs' messages start with the option that they are about. */
function placeOfOption(config: ClusterConfig, message: string): Place {
  const sections: [RegExp, Place][] = [
    [/^clusterName/, at(config.metadata, 'name')],
    [/^cidr/, config.vpc ? at(config.vpc, 'cidr') : at(config)],
    [/^availabilityZones/, at(config, 'availabilityZones')],
    [/^localZones/, at(config, 'localZones')],
    [/^(publicAccessCidrs|controlPlaneSubnets|the control plane has subnets)/, at(config, 'vpc')],
    [/^serviceIpv4Cidr/, at(config, 'kubernetesNetworkConfig')],
    [/^(endpoints|nodes without internet)/, at(config, 'privateCluster')],
    [/^remote/, at(config, 'remoteNetworkConfig')],
  ];
  return sections.find(([option]) => option.test(message))?.[1] ?? at(config);
}

function versionOf(
  { metadata }: ClusterConfig,
  report: Report,
  options: ConfigFileOptions,
): KubernetesVersion | undefined {
  const place = at(metadata, 'version');
  const written = metadata.version;
  if (written === undefined || ['auto', 'default', 'latest'].includes(written)) {
    // A default would upgrade the cluster whenever this library's default rose.
    const message = 'The file names no version. Add one, or pass --kubernetes-version (in code, the version option).';
    return options.version ?? report.error(place, message);
  }
  if (!/^1\.[1-9]\d$/.test(written)) {
    const hint = /^1\.\d$/.test(written)
      ? ` If a tool made this out of ${written}0, write "${written}0" with quotes.`
      : '';
    return report.error(place, `Expected a minor version such as "1.35", got ${quoted(written)}.${hint}`);
  }
  if (options.version && options.version.version !== written) {
    report.warn(
      place,
      `The file's ${written} applies. The ${options.version} that was passed is for a file that names none.`,
    );
  }
  if (minorDistance(written, KubernetesVersion.V1_32.minor) < 0) {
    report.warn(place, `Support for ${written} has ended, so EKS will not create this cluster. Raise the version.`);
  }
  return KubernetesVersion.of(written);
}

function regionOf({ metadata }: ClusterConfig, report: Report, { env }: ConfigFileOptions): string | undefined {
  if (metadata.region && env?.region && env.region !== metadata.region) {
    report.error(at(metadata, 'region'), `The env option says ${env.region}. Leave one of them out.`);
  }
  return metadata.region ?? env?.region;
}

function annotatedRelease({ config, report }: Context): AmiRelease | undefined {
  const annotations = config.metadata.annotations ?? {};
  const known: string[] = Object.values(Annotation);
  for (const key of Object.keys(annotations).filter((name) => !known.includes(name))) {
    if (key.startsWith('kube-stacks/')) report.error(at(annotations, key), `Expected one of ${known.join(', ')}.`);
    else report.note(at(annotations, key), 'This annotation has no effect, as in eksctl.');
  }
  const policy = annotations[Annotation.RELEASE];
  if (policy === undefined) return undefined;
  if (policy === 'latest' || policy === 'locked') return AmiRelease[policy]();
  return report.error(at(annotations, Annotation.RELEASE), `Expected latest or locked, got ${quoted(policy)}.`);
}

function addTags({ config, report }: Context, cluster: OwnedCluster): void {
  const { tags } = config.metadata;
  if (!tags || Object.keys(tags).length === 0) return;
  attempt(report, at(tags), () => {
    checkTags(cluster, 'tags', tags);
    for (const [key, value] of Object.entries(tags)) {
      Tags.of(cluster).add(key, value, { priority: CLUSTER_TAG_PRIORITY });
    }
  });
}
