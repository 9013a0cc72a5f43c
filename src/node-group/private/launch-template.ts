import { CfnLaunchTemplate } from 'aws-cdk-lib/aws-ec2';
import { Fn, Tokenization } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import type { OperatingSystem } from '../../ami/private/catalog';
import { NodeGroupResource } from '../../contract/deployed';
import { fail } from '../../private/errors';
import { tagList } from '../../private/tags';
import type { NodeGroupOptions } from '../node-group-options';
import { blockDevices } from './disks';
import { remoteAccess } from './remote-access';
import type { NodeGroupSpec } from './spec';

const MAX_USER_DATA_BYTES = 16_384;

/** The options that end up in a launch template. */
export const LAUNCH_TEMPLATE_OPTIONS = [
  'customImage', 'disk', 'additionalDisks', 'instanceTags', 'securityGroups', 'ssh', 'preBootstrapCommands', 'bootstrapCommands',
  'nodeConfig', 'kubeletConfig', 'bottlerocketSettings', 'maxPods', 'clusterDns', 'metadataHopLimit', 'requireImdsv2',
  'detailedMonitoring', 'ebsOptimized', 'unlimitedCpuCredits', 'placementGroup', 'capacityReservation',
  'initialLabels', 'initialTaints',
] satisfies Array<keyof NodeGroupOptions>; // prettier-ignore

export interface LaunchTemplateProps {
  readonly clusterName: string;
  readonly spec: NodeGroupSpec;
  /** The cluster's own. The group's are added. */
  readonly securityGroupIds: string[];
  readonly userData?: string;
  /** Bytes to allow for what tokens in the user data will become, beyond a short value each. */
  readonly userDataReserve?: number;
  /** What only this kind of group sets, such as the image and the instance profile. */
  readonly data?: CfnLaunchTemplate.LaunchTemplateDataProperty;
}

/** App-wide tags do not reach it, so editing those rolls nothing. */
export function createLaunchTemplate(scope: Construct, props: LaunchTemplateProps): CfnLaunchTemplate {
  const { spec } = props;
  const { options } = spec;
  const tags = tagList({ Name: `${props.clusterName}-${spec.name}`, ...options.instanceTags });
  const access = remoteAccess(scope, props.clusterName, spec);
  return new CfnLaunchTemplate(scope, NodeGroupResource.LAUNCH_TEMPLATE, {
    launchTemplateData: {
      blockDeviceMappings: blockDevices(scope, spec.system, options.disk, options.additionalDisks),
      metadataOptions: metadataOptions(options, spec.system),
      securityGroupIds: [
        ...props.securityGroupIds,
        ...(options.securityGroups ?? []).map((group) => group.securityGroupId),
        ...access.securityGroupIds,
      ],
      keyName: access.keyName,
      userData: props.userData === undefined ? undefined : encodeUserData(scope, props.userData, props.userDataReserve),
      tagSpecifications: ['instance', 'volume', 'network-interface'].map((resourceType) => ({ resourceType, tags })),
      monitoring: options.detailedMonitoring ? { enabled: true } : undefined,
      ebsOptimized: options.ebsOptimized,
      creditSpecification:
        options.unlimitedCpuCredits === undefined
          ? undefined
          : { cpuCredits: options.unlimitedCpuCredits ? 'unlimited' : 'standard' },
      placement: options.placementGroup === undefined ? undefined : { groupName: options.placementGroup },
      capacityReservationSpecification: capacityReservation(options.capacityReservation),
      ...props.data,
    },
  });
}

export function metadataOptions(
  options: Pick<NodeGroupOptions, 'requireImdsv2' | 'metadataHopLimit' | 'roleOptions'>,
  system: OperatingSystem,
): CfnLaunchTemplate.MetadataOptionsProperty {
  const podsUseNodeRole = (options.roleOptions?.wellKnownPolicies ?? []).length > 0;
  return {
    httpEndpoint: 'enabled',
    httpTokens: options.requireImdsv2 === false ? 'optional' : 'required',
    httpPutResponseHopLimit: options.metadataHopLimit ?? (podsUseNodeRole || system === 'windows' ? 2 : 1),
  };
}

/** By how many bytes the user data is over EC2's limit. A token counts as a short value. */
export function userDataExcess(userData: string, reserve: number): number {
  const literal = Tokenization.reverseString(userData).mapTokens({ mapToken: () => 'x'.repeat(64) });
  return Buffer.byteLength(literal.join({ join: (left, right) => `${left}${right}` })) + reserve - MAX_USER_DATA_BYTES;
}

function encodeUserData(scope: Construct, userData: string, reserve = 0): string {
  checkUserDataSize(scope, userData, reserve);
  return Fn.base64(userData);
}

export function checkUserDataSize(scope: Construct, userData: string, reserve: number): void {
  const excess = userDataExcess(userData, reserve);
  if (excess > 0) {
    fail(
      scope,
      `the user data takes about ${MAX_USER_DATA_BYTES + excess} bytes, and EC2's limit is ${MAX_USER_DATA_BYTES}; shorten the commands, or have them fetch a script`,
    );
  }
}

function capacityReservation(value?: string): CfnLaunchTemplate.CapacityReservationSpecificationProperty | undefined {
  if (value === undefined) return undefined;
  if (value === 'open' || value === 'none') return { capacityReservationPreference: value };
  const target = value.startsWith('arn:')
    ? { capacityReservationResourceGroupArn: value }
    : { capacityReservationId: value };
  return { capacityReservationTarget: target };
}
