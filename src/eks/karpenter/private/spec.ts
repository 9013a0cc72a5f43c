import type { IConstruct } from 'constructs';
import type { AmiFamily } from '../../../ami/ami-family';
import { AmiRelease } from '../../../ami/ami-release';
import { type OperatingSystem, operatingSystemOf } from '../../../ami/private/catalog';
import { checkSkew } from '../../../cluster/private/validate';
import type { Tree } from '../../../common/records';
import { compareVersions, minorOf } from '../../../contract/versions';
import { selectSubnets } from '../../../network/private/subnets';
import { checkNodeOptions } from '../../../node-group/private/spec';
import { checkMinorOnly } from '../../../versions/private/minor-only';
import type { KubernetesVersion } from '../../../versions/kubernetes-version';
import type { EksClusterBase } from '../../eks-cluster-base';
import type { NodePoolOptions } from '../node-pool-options';
import { type Instances, resolveInstances } from './requirements';

/** The newest release whose CRDs the checks in this folder follow. */
const CHECKED_AGAINST = '1.14';

export interface InstalledKarpenter {
  readonly cluster: EksClusterBase;
  readonly version: string;
  /** Those of the controller's chart. */
  readonly values: Tree;
}

/** A pool's options, checked and with their defaults. */
export interface PoolSpec extends Instances {
  readonly name: string;
  /** As the user gave them. */
  readonly options: NodePoolOptions;
  readonly version: KubernetesVersion;
  readonly amiFamily: AmiFamily;
  readonly system: OperatingSystem;
  readonly release: AmiRelease;
  readonly subnetIds: string[];
  readonly karpenterVersion: string;
  /** That Karpenter may have fields and labels that are not known here. */
  readonly isNewer: boolean;
  /** That Karpenter may serve a pool of a fixed size. */
  readonly staticCapacity: boolean;
}

export function resolvePool(
  scope: IConstruct,
  name: string,
  options: NodePoolOptions,
  { cluster, version: karpenterVersion, values }: InstalledKarpenter,
): PoolSpec {
  if (options.version) {
    checkSkew(scope, 'version', options.version, cluster.version);
    checkMinorOnly(scope, 'version', options.version);
  }
  const taints = [...(options.taints ?? []), ...(options.startupTaints ?? [])];
  const amiFamily = checkNodeOptions(scope, { ...options, taints });
  const system = operatingSystemOf(amiFamily);
  const isNewer = compareVersions(minorOf(karpenterVersion), CHECKED_AGAINST) > 0;
  return {
    name,
    options,
    version: options.version ?? cluster.dataPlaneVersion,
    amiFamily,
    system,
    release: options.release ?? cluster._defaultRelease ?? AmiRelease.latest(),
    subnetIds: selectSubnets(scope, cluster.vpc, 'subnets', options.subnets).subnetIds,
    karpenterVersion,
    isNewer,
    staticCapacity: Boolean(Object(Object(values.settings).featureGates).staticCapacity ?? isNewer),
    ...resolveInstances(scope, options, { windows: system === 'windows', ipv6: cluster._context.ipv6, isNewer }),
  };
}
