import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import { Aws } from 'aws-cdk-lib/core';
import { StackTag } from '../../contract/deployed';
import { HOST_SETTINGS_FORMAT, type HostSettings } from '../../contract/host-settings';
import { HOST_VERSION_TAG } from '../../contract/self-managed';
import type { Part } from '../../part/private/part';
import type { Support } from '../../part/private/support';
import type { Keys } from './keys';

/** What every part of a self-managed cluster is built from. */
export interface Context {
  readonly clusterName: string;
  readonly vpc: IVpc;
  readonly support: Support;
  readonly keys: Keys;
  readonly alarmTopicArn?: string;
}

type CommonSettings = Pick<HostSettings, 'format' | 'clusterName' | 'region' | 'signal' | 'bootTimeoutSeconds'>;

export function commonSettings(
  { clusterName }: Context,
  logicalId: string,
  bootTimeoutSeconds: number,
): CommonSettings {
  const signal = { stackName: Aws.STACK_NAME, logicalId };
  return { format: HOST_SETTINGS_FORMAT, clusterName, region: Aws.REGION, signal, bootTimeoutSeconds };
}

export function hostTags({ clusterName }: Context, part: Part, version: string): Record<string, string> {
  return { [StackTag.CLUSTER]: clusterName, [StackTag.ROLE]: part.identity.role, [HOST_VERSION_TAG]: version };
}
