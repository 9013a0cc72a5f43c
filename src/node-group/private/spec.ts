import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import type { IConstruct } from 'constructs';
import { AmiFamily } from '../../ami/ami-family';
import { AmiRelease } from '../../ami/ami-release';
import { type OperatingSystem, operatingSystemOf } from '../../ami/private/catalog';
import { type Hardware, hardwareOf } from '../../ami/private/hardware';
import { checkImageId } from '../../ami/private/pins';
import { groupLabel } from '../../contract/deployed';
import { selectSubnets } from '../../network/private/subnets';
import { checkInteger, isKnown, refuseOptions } from '../../private/checks';
import { fail } from '../../private/errors';
import { checkTags } from '../../private/tags';
import { checkSuppliedRole } from '../../roles/private/roles';
import type { KubernetesVersion } from '../../versions/kubernetes-version';
import type { NodeGroupOptions } from '../node-group-options';
import type { Taint } from '../node-options';
import { checkLabelsAndTaints } from './labels';

const DEFAULT_INSTANCE_TYPE = 'm6i.large';
const DEFAULT_SIZE = 2;

/** A group's options, checked and with the defaults that every kind of group shares. */
export interface NodeGroupSpec {
  readonly name: string;
  /** As the user gave them. */
  readonly options: NodeGroupOptions;
  readonly version: KubernetesVersion;
  readonly amiFamily: AmiFamily;
  readonly system: OperatingSystem;
  readonly release: AmiRelease;
  /** Empty when a supplied launch template names the type. */
  readonly instanceTypes: string[];
  readonly hardware: Hardware;
  readonly minSize: number;
  readonly maxSize: number;
  /** With the label that names the group. */
  readonly labels: Record<string, string>;
  readonly taints: Taint[];
  readonly vpc: IVpc;
  readonly subnetIds: string[];
}

export interface ClusterDefaults {
  readonly version: KubernetesVersion;
  readonly release?: AmiRelease;
  readonly vpc: IVpc;
}

export function resolveNodeGroup(
  scope: IConstruct,
  name: string,
  options: NodeGroupOptions,
  cluster: ClusterDefaults,
): NodeGroupSpec {
  const amiFamily = checkNodeOptions(scope, options);
  const instanceTypes = options.instanceTypes?.map(String) ?? (options.launchTemplate ? [] : [DEFAULT_INSTANCE_TYPE]);
  if (options.instanceTypes?.length === 0 || new Set(instanceTypes).size < instanceTypes.length) {
    fail(
      scope,
      `instanceTypes is [${instanceTypes.join(', ')}]; name each type once, or leave it out for ${DEFAULT_INSTANCE_TYPE}`,
    );
  }
  checkSuppliedRole(scope, options, 'role', 'roleOptions');
  checkTags(scope, 'tags', options.tags);
  checkInteger(scope, 'update.maxUnavailable', options.update?.maxUnavailable, 1, 100);
  checkInteger(scope, 'update.maxUnavailablePercentage', options.update?.maxUnavailablePercentage, 1, 100);

  return {
    name,
    options,
    version: options.version ?? cluster.version,
    amiFamily,
    system: operatingSystemOf(amiFamily),
    release: options.release ?? cluster.release ?? AmiRelease.latest(),
    instanceTypes,
    hardware: hardwareOf(scope, instanceTypes),
    ...resolveSizes(scope, options),
    labels: { ...options.labels, ...groupLabel(name) },
    taints: options.taints ?? [],
    vpc: cluster.vpc,
    subnetIds: selectSubnets(scope, cluster.vpc, 'subnets', options.subnets).subnetIds,
  };
}

/** Checks the options that a node pool has too, and gives the family. */
export function checkNodeOptions(scope: IConstruct, options: NodeGroupOptions): AmiFamily {
  const amiFamily = options.amiFamily ?? AmiFamily.AL2023;
  if (!Object.values(AmiFamily).includes(amiFamily)) {
    fail(scope, `amiFamily ${JSON.stringify(amiFamily)} is unknown; use one of ${Object.values(AmiFamily).join(', ')}`);
  }
  if (options.customImage !== undefined) {
    checkImageId(scope, 'customImage', options.customImage);
    refuseOptions(scope, options, ['release'], 'has no meaning with customImage; leave one of them out');
  }
  checkLabelsAndTaints(scope, options.labels ?? {}, options.taints ?? []);
  checkTags(scope, 'instanceTags', options.instanceTags);
  checkInteger(scope, 'maxPods', options.maxPods, 1);
  checkInteger(scope, 'metadataHopLimit', options.metadataHopLimit, 1, 64);
  return amiFamily;
}

function resolveSizes(scope: IConstruct, options: NodeGroupOptions): { minSize: number; maxSize: number } {
  const { desiredSize } = options;
  checkInteger(scope, 'minSize', options.minSize, 0);
  checkInteger(scope, 'maxSize', options.maxSize, 1);
  checkInteger(scope, 'desiredSize', desiredSize, 0);

  const minSize = options.minSize ?? Math.min(DEFAULT_SIZE, ...[desiredSize, options.maxSize].filter(isKnown));
  const floor = [desiredSize, minSize].filter((size) => size !== undefined);
  const maxSize = options.maxSize ?? floor.find((size) => !isKnown(size)) ?? Math.max(1, ...floor);
  const above = (a: number | undefined, b: number | undefined): boolean => isKnown(a) && isKnown(b) && a > b;
  if (above(minSize, maxSize)) {
    fail(scope, `minSize ${minSize} is above maxSize ${maxSize}; lower minSize or raise maxSize`);
  }
  if (above(minSize, desiredSize) || above(desiredSize, maxSize)) {
    fail(
      scope,
      `desiredSize ${desiredSize} is outside minSize ${minSize} to maxSize ${maxSize}; change it, or widen the bounds`,
    );
  }
  return { minSize, maxSize };
}
