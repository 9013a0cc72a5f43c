import type { CfnLaunchTemplate } from 'aws-cdk-lib/aws-ec2';
import type { IConstruct } from 'constructs';
import type { OperatingSystem } from '../../../ami/private/catalog';
import type { Tree } from '../../../common/records';
import { admitServiceRole } from '../../../node-group/private/disk-keys';
import { blockDevices } from '../../../node-group/private/disks';
import { metadataOptions } from '../../../node-group/private/launch-template';
import { checkInteger, isKnown } from '../../../private/checks';
import { fail } from '../../../private/errors';
import type { RoleOptions } from '../../../roles/role-options';
import type { EksContext } from '../../private/context';
import { bootSettings, checkKubelet } from './boot';
import { overrideNodeClass } from './overrides';
import { FLEET_ROLE, SPOT_ROLE } from './policy';
import type { PoolSpec } from './spec';
import { withUnit } from './units';
import { requireVersion } from './versions';

const MAX_SELECTOR_TERMS = 30;
const MAX_DISKS = 50;
const MAX_DISK_GIB = 59_000;
/** The CRD wants a size for every volume. This is Karpenter's own for Bottlerocket's system volume. */
const BOTTLEROCKET_SYSTEM_GIB = 4;
const RESERVED_TAG =
  /^(kubernetes\.io\/cluster|(eks:eks-cluster-name|karpenter\.sh\/(nodepool|nodeclaim)|karpenter\.k8s\.aws\/ec2nodeclass)$)/;

/** With image ids, a family only says how a node is told to join. Ubuntu's images have AL2's script for that. */
const FAMILIES: Record<Exclude<OperatingSystem, 'windows'>, string> = {
  al2: 'AL2',
  al2023: 'AL2023',
  bottlerocket: 'Bottlerocket',
  ubuntu: 'AL2',
};

export interface NodeClassInputs {
  readonly context: EksContext;
  readonly imageIds: string[];
  readonly instanceProfile: string;
  readonly roleOptions?: RoleOptions;
}

/** The `spec` of the EC2NodeClass. Karpenter replaces the nodes when it changes, so a default here never may. */
export function nodeClassSpec(scope: IConstruct, spec: PoolSpec, inputs: NodeClassInputs): Tree {
  const { options, system } = spec;
  const { context, roleOptions } = inputs;
  const groupIds = [context.securityGroupId, ...(options.securityGroups ?? []).map((group) => group.securityGroupId)];
  const boot = bootSettings(scope, spec);
  checkKubelet(scope, 'kubeletConfig', boot.kubelet ?? {});
  checkInstanceTags(scope, 'instanceTags', options.instanceTags ?? {});

  const ours = {
    amiFamily: familyOf(scope, spec),
    amiSelectorTerms: inputs.imageIds.map((id) => ({ id })),
    instanceProfile: inputs.instanceProfile,
    subnetSelectorTerms: byId(scope, 'subnets', spec.subnetIds),
    securityGroupSelectorTerms: byId(scope, "securityGroups, with the cluster's,", groupIds),
    blockDeviceMappings: disks(scope, spec),
    metadataOptions: {
      ...metadataOptions({ ...options, roleOptions }, system),
      httpProtocolIPv6: context.ipv6 ? 'enabled' : 'disabled',
    },
    tags: { Name: `${context.clusterName}-${spec.name}`, ...options.instanceTags },
    detailedMonitoring: options.detailedMonitoring || undefined,
    ...boot,
  };
  const all = overrideNodeClass(scope, spec, ours);
  checkKubelet(scope, 'nodeClassSpec.kubelet', Object(all.kubelet));
  checkInstanceTags(scope, 'nodeClassSpec.tags', Object(all.tags));
  return all;
}

function familyOf(scope: IConstruct, { system, amiFamily, karpenterVersion }: PoolSpec): string {
  if (system !== 'windows') return FAMILIES[system];
  const year = amiFamily.split('_')[1];
  if (year === '2025') requireVersion(scope, karpenterVersion, '1.9.0', `amiFamily ${amiFamily}`);
  return `Windows${year}`;
}

/** By id and not by tag, so that no other stack has to change. */
function byId(scope: IConstruct, prop: string, ids: string[]): Array<{ id: string }> {
  const distinct = [...new Set(ids)];
  if (distinct.length > MAX_SELECTOR_TERMS) {
    fail(scope, `${prop} come to ${distinct.length}, and Karpenter takes ${MAX_SELECTOR_TERMS}; choose fewer`);
  }
  return distinct.map((id) => ({ id }));
}

function disks(scope: IConstruct, { system, options }: PoolSpec): Tree[] {
  const mappings = blockDevices(scope, system, options.disk, options.additionalDisks, (_, key) =>
    [SPOT_ROLE, FLEET_ROLE].forEach((role) => admitServiceRole(scope, key, role)),
  );
  if (mappings.length > MAX_DISKS) {
    fail(
      scope,
      `a node would have ${mappings.length} disks, and Karpenter takes ${MAX_DISKS}; remove some additionalDisks`,
    );
  }
  return mappings.map(({ deviceName, ebs }, index) => {
    const {
      volumeSize = BOTTLEROCKET_SYSTEM_GIB,
      kmsKeyId,
      snapshotId,
      ...same
    } = ebs as CfnLaunchTemplate.EbsProperty;
    checkInteger(scope, `the size of ${deviceName} in GiB`, volumeSize, 1, MAX_DISK_GIB);
    checkInteger(scope, `iops of ${deviceName}`, same.iops, 1);
    checkInteger(scope, `throughput of ${deviceName}`, same.throughput, 1);
    return {
      deviceName,
      // The volume whose size Karpenter counts as room for pods.
      rootVolume: index === 0 || undefined,
      ebs: { ...same, volumeSize: withUnit(volumeSize, 'Gi'), kmsKeyID: kmsKeyId, snapshotID: snapshotId },
    };
  });
}

function checkInstanceTags(scope: IConstruct, prop: string, tags: Tree): void {
  const reserved = Object.keys(tags).find((key) => isKnown(key) && RESERVED_TAG.test(key));
  if (reserved) fail(scope, `${prop} has the key '${reserved}', which Karpenter sets itself; leave it out`);
}
