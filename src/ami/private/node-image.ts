import { Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import type { NodeGroupManifest } from '../../contract/manifest';
import { type NodeImageRequest, ResourceType } from '../../contract/requests';
import type { Part } from '../../part/private/part';
import type { Support } from '../../part/private/support';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import type { Lock } from '../../versions/private/lock';
import type { AmiRelease } from '../ami-release';
import { checkImageId } from './pins';

/** The image of a launch template, for groups that EKS does not give a release. */
export interface NodeImage {
  readonly imageId: string;
  readonly manifest: NodeGroupManifest['release'];
}

export interface NodeImageProps {
  readonly part: Part;
  readonly support: Support;
  readonly lock: Lock;
  /** What the node group asks for. */
  readonly spec: { readonly release: AmiRelease; readonly options: { readonly customImage?: string } };
  /** Gives the SSM parameter that holds the newest image's id. A group with a custom image need not have one. */
  readonly findParameter: () => string;
  /** What messages call the nodes' owner, if not a group. */
  readonly noun?: string;
}

/** The custom image, or else what the release policy says. The latest image is read at every deploy, and never moves to an older one. */
export function nodeImage(scope: Construct, props: NodeImageProps): NodeImage {
  const { release, options } = props.spec;
  const { customImage } = options;
  const { noun = 'node group' } = props;
  if (customImage !== undefined) return { imageId: customImage, manifest: { policy: 'custom', value: customImage } };
  const parameter = props.findParameter();
  const fixed = release._policy === 'locked' ? lockedImage(scope, props.lock, parameter, noun) : release._pin;
  const manifest = { policy: release._policy, value: fixed, parameter };
  if (fixed !== undefined) {
    checkImageId(scope, `this ${noun} takes an AMI id as its release, but`, fixed);
    return { imageId: fixed, manifest };
  }
  return {
    imageId: lookUp(scope, props.support, { Parameter: parameter, Published: props.part.ssmValue(parameter) }),
    manifest,
  };
}

/** The newest image at creation, which then stays until the parameter or the revision changes. */
export function stickyImage(scope: Construct, support: Support, parameter: string, revision?: string): string {
  return lookUp(scope, support, { Parameter: parameter, Revision: revision });
}

function lookUp(scope: Construct, support: Support, request: NodeImageRequest): string {
  return support.request(scope, 'Image', ResourceType.NODE_IMAGE, request).getAtt('ImageId').toString();
}

function lockedImage(scope: Construct, lock: Lock, parameter: string, noun: string): string | undefined {
  const region = Stack.of(scope).region;
  if (!isKnown(region)) {
    fail(
      scope,
      `AmiRelease.locked() needs the cluster's region, because it locks an AMI id for this ${noun} and those differ by region; give the cluster an env with a region`,
    );
  }
  return lock.entry(scope, 'images', parameter, region);
}
