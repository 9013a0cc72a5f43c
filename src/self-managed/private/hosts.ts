import { Duration, Size } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import type { Hardware } from '../../ami/private/hardware';
import { stickyImage } from '../../ami/private/node-image';
import { checkImageId } from '../../ami/private/pins';
import { type NodeGroupSpec, resolveNodeGroup } from '../../node-group/private/spec';
import { refuseOptions } from '../../private/checks';
import { fail } from '../../private/errors';
import type { KubernetesVersion } from '../../versions/kubernetes-version';
import type { HostOptions } from '../props';
import type { Context } from './context';
import { wholeUnits } from './validate';

export const DEFAULT_BOOT_MINUTES = 15;
/** A rolling update waits for an hour at most, margin included. */
const MAX_BOOT_MINUTES = 50;

export function imageParameter({ architecture }: Hardware): string {
  return `/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-${architecture}`;
}

/** The launch settings of etcd members or controllers. */
export interface Hosts {
  readonly spec: NodeGroupSpec;
  readonly imageId: string;
  readonly bootTimeoutSeconds: number;
}

export interface HostsProps {
  readonly name: 'etcd' | 'controllers';
  readonly options: HostOptions;
  readonly version: KubernetesVersion;
  readonly tags: Record<string, string>;
}

/** Describes the hosts as a node group, so that they get the same launch template and checks. */
export function resolveHosts(scope: Construct, context: Context, { name, options, version, tags }: HostsProps): Hosts {
  const groupOptions = {
    instanceTypes: options.instanceType && [options.instanceType],
    subnets: options.subnets,
    disk: { size: options.diskSize ?? Size.gibibytes(30) },
    instanceTags: tags,
  };
  const spec = resolveNodeGroup(scope, name, groupOptions, { version, vpc: context.vpc });
  const imageProp = options.imageId === undefined ? 'customImage' : 'imageId';
  const customImage = options[imageProp];
  if (options.imageId !== undefined && options.customImage !== undefined) {
    fail(scope, `${name}.imageId is the deprecated name of ${name}.customImage, and both are set; remove imageId`);
  }
  if (customImage !== undefined) {
    checkImageId(scope, `${name}.${imageProp}`, customImage);
    refuseOptions(scope, options, ['imageRevision'], `has no meaning with ${imageProp}; leave one of them out`);
  }
  const bootTimeout = options.bootTimeout ?? Duration.minutes(DEFAULT_BOOT_MINUTES);
  return {
    spec,
    imageId: customImage ?? stickyImage(scope, context.support, imageParameter(spec.hardware), options.imageRevision),
    bootTimeoutSeconds: 60 * wholeUnits(scope, `${name}.bootTimeout`, bootTimeout, 'minutes', MAX_BOOT_MINUTES),
  };
}
