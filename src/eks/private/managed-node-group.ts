import type { CfnLaunchTemplate } from 'aws-cdk-lib/aws-ec2';
import { CfnNodegroup } from 'aws-cdk-lib/aws-eks';
import { type CfnResource, Token } from 'aws-cdk-lib/core';
import { publishedImage } from '../../ami/private/catalog';
import type { NodeImage } from '../../ami/private/node-image';
import { checkReleasePin } from '../../ami/private/pins';
import { omit, pick } from '../../common/records';
import { groupLabel, NodeGroupOutput, NodeGroupResource, NOTHING } from '../../contract/deployed';
import type { NodeGroupManifest } from '../../contract/manifest';
import {
  type NodeGroupLookupRequest,
  REPLACING_PROPERTIES,
  ResourceType,
  retryParameter,
} from '../../contract/requests';
import { TaintEffect } from '../../node-group/node-options';
import { checkLabelsAndTaints, checkManagedLabelsAndTaints, formatTaint } from '../../node-group/private/labels';
import { LAUNCH_TEMPLATE_OPTIONS } from '../../node-group/private/launch-template';
import { launchVersion } from '../../node-group/private/launch-version';
import { reportGroup } from '../../node-group/private/report';
import type { Part } from '../../part/private/part';
import { refuseOptions } from '../../private/checks';
import { fail, warn } from '../../private/errors';
import { renderedProperties, whenRendering, withoutSecretReferences } from '../../private/rendering';
import { EksNodeGroup, type EksNodeGroupProps } from './eks-node-group';
import type { Joining } from './user-data';

const MAX_INSTANCE_TYPES = 20;
const EFFECTS: Record<TaintEffect, string> = {
  [TaintEffect.NO_SCHEDULE]: 'NO_SCHEDULE',
  [TaintEffect.PREFER_NO_SCHEDULE]: 'PREFER_NO_SCHEDULE',
  [TaintEffect.NO_EXECUTE]: 'NO_EXECUTE',
};

/** An EKS release, or an image in the launch template. */
interface ImageSource extends Pick<NodeGroupManifest, 'amiType' | 'release'> {
  readonly image?: NodeImage;
}

/** An EKS managed group, whose version, release and size all come from its lookup. */
export class ManagedNodeGroup extends EksNodeGroup {
  public readonly cfnLaunchTemplate?: CfnLaunchTemplate;
  /** @internal */
  public readonly _manifest: NodeGroupManifest;

  public constructor(part: Part, props: EksNodeGroupProps) {
    super(part, props);
    this.validate();
    const { options } = this.spec;
    const source = this.imageSource();
    const { amiType, image } = source;

    if (!options.launchTemplate) {
      const reason = 'is for a managed group with a custom image or Ubuntu; use labels and taints';
      if (!image) refuseOptions(this, options, ['initialLabels', 'initialTaints'], reason);
      const joining = image && this.joining(this.initialNode());
      this.cfnLaunchTemplate = this.launchTemplate(joining, { imageId: image?.imageId });
    }
    const group = this.createGroup(amiType);
    const lookup = this.createLookup(group, source);
    const answer = (name: string): string => lookup.getAtt(name).toString();
    const { minSize, maxSize } = this.spec;
    group.scalingConfig = { minSize, maxSize, desiredSize: Token.asNumber(lookup.getAtt('DesiredSize')) };
    if (amiType) {
      group.version = answer('Version');
      group.releaseVersion = answer('Release');
    }
    // A change that the lookup refuses must not have made a new template version.
    this.cfnLaunchTemplate?.addResourceDependency(lookup);
    group.node.addDependency(...this.identity.prerequisites);
    this.node.defaultChild = group;

    this._manifest = reportGroup(part, this.spec, {
      type: 'managed',
      amiType,
      release: source.release,
      physicalName: group.attrNodegroupName,
      deployedVersion: answer('Version'),
      deployedRelease: amiType ? answer('Release') : (image?.imageId ?? NOTHING),
    });
    part.output(NodeGroupOutput.HELD_RELEASE, answer('HeldRelease'), 'A release that waits for the next deploy');
  }

  private validate(): void {
    const { options, instanceTypes, taints } = this.spec;
    checkManagedLabelsAndTaints(this, options.labels ?? {}, taints);
    refuseOptions(this, options, ['autoScaling'], 'is for Auto Scaling groups; set selfManaged, or leave it out');
    if (options.launchTemplate) {
      refuseOptions(
        this,
        options,
        LAUNCH_TEMPLATE_OPTIONS,
        'cannot change a supplied launchTemplate; set it in the template',
      );
    }
    if (options.launchTemplate?.hasCustomImage) {
      refuseOptions(this, options, ['release'], 'has no meaning when the launch template names an image; leave it out');
    }
    if (options.update?.maxUnavailable !== undefined) {
      refuseOptions(
        this,
        options.update,
        ['maxUnavailablePercentage'],
        'and maxUnavailable are two ways to say one thing; keep one',
      );
    }
    if (instanceTypes.length > MAX_INSTANCE_TYPES) {
      fail(
        this,
        `a managed group takes at most ${MAX_INSTANCE_TYPES} instanceTypes, got ${instanceTypes.length}; split the group`,
      );
    }
  }

  /** These are options of their own because EKS cannot change a launch template and the group's taints at once. */
  private initialNode(): Pick<Joining, 'labels' | 'taints'> {
    const { initialLabels = {}, initialTaints: taints = [] } = this.spec.options;
    checkLabelsAndTaints(this, initialLabels, taints);
    const initial = taints.map(formatTaint);
    const late = this.spec.taints.map(formatTaint).filter((taint) => !initial.includes(taint));
    if (late.length > 0) {
      warn(
        this,
        'lateTaints',
        `EKS applies ${late.join(', ')} only after a node with this image has joined, so other pods can land on it first; list that in initialTaints too, in a deploy of its own, which rolls the nodes, or use a self-managed group (in a cluster file, move it to nodeGroups)`,
      );
    }
    return { labels: { ...initialLabels, ...groupLabel(this.nodeGroupName) }, taints };
  }

  private imageSource(): ImageSource {
    const { options, amiFamily, hardware, version, release, system } = this.spec;
    if (options.launchTemplate?.hasCustomImage) return { release: { policy: 'custom' } };
    const managed =
      options.customImage === undefined ? publishedImage(this, amiFamily, hardware, version.minor).managed : undefined;
    if (!managed) {
      if (options.launchTemplate) {
        fail(this, `EKS has no ${system} image to add to a launchTemplate; name one in it, and set hasCustomImage`);
      }
      const image = this.image();
      return { image, release: image.manifest };
    }
    const { amiType, releaseParameter, jsonKey } = managed;
    const value =
      release._policy === 'locked' ? this.context.lock.entry(this, 'releases', version.minor, amiType) : release._pin;
    if (value !== undefined) checkReleasePin(this, value, amiFamily, version.minor);
    return { amiType, release: { policy: release._policy, value, parameter: releaseParameter, jsonKey } };
  }

  /** It has no fixed name, so that CloudFormation can replace it. */
  private createGroup(amiType: string | undefined): CfnNodegroup {
    const { options, instanceTypes, subnetIds, labels, taints } = this.spec;
    const { update = {}, launchTemplate: supplied } = options;
    const own = this.cfnLaunchTemplate;
    return new CfnNodegroup(this, NodeGroupResource.GROUP, {
      clusterName: this.context.clusterName,
      nodeRole: this.identity.roleArn,
      subnets: subnetIds,
      amiType,
      capacityType: options.spot ? 'SPOT' : 'ON_DEMAND',
      instanceTypes: instanceTypes.length > 0 ? instanceTypes : undefined,
      launchTemplate: own
        ? {
            id: own.ref,
            version: launchVersion(this.context.support, own, () => this.node.defaultChild as CfnResource),
          }
        : { id: supplied?.id, version: supplied?.version },
      labels,
      taints:
        taints.length > 0
          ? taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect: EFFECTS[effect] }))
          : undefined,
      updateConfig: {
        maxUnavailable: update.maxUnavailablePercentage === undefined ? (update.maxUnavailable ?? 1) : undefined,
        maxUnavailablePercentage: update.maxUnavailablePercentage,
        updateStrategy: update.minimalCapacity ? 'MINIMAL' : undefined,
      },
      forceUpdateEnabled: update.force ?? false,
      nodeRepairConfig: options.nodeRepair === undefined ? undefined : { enabled: options.nodeRepair },
      tags: options.tags,
    });
  }

  private createLookup(group: CfnNodegroup, { amiType, release }: ImageSource): CfnResource {
    const { clusterName, attachment, support, retryParameterToken } = this.context;
    const { options, minSize, maxSize, version } = this.spec;
    const follows = amiType && release.value === undefined && release.parameter;
    const request: Partial<Record<keyof NodeGroupLookupRequest, unknown>> = {
      ClusterName: clusterName,
      Attachment: attachment,
      GroupLogicalId: group.logicalId,
      Version: version.minor,
      AmiType: amiType,
      Pin: amiType && release.value,
      ...(follows && {
        Parameter: follows,
        Published: this.part.ssmValue(follows),
        JsonKey: release.jsonKey,
        Retry: this.part.upstreamSsmValue(retryParameter(clusterName, attachment), retryParameterToken),
      }),
      MinSize: minSize,
      MaxSize: maxSize,
      DesiredSize: options.desiredSize,
      SuppliedLaunchTemplate: options.launchTemplate?.id,
      Observed: whenRendering(() => withoutSecretReferences(this.observe(group))),
    };
    return support.request(this, NodeGroupResource.LOOKUP, ResourceType.NODE_GROUP_LOOKUP, request);
  }

  /** Read from the resources and not from the options, so that overrides, aspects and tags count. */
  private observe(group: CfnNodegroup): NodeGroupLookupRequest['Observed'] {
    const properties = renderedProperties(group);
    const settings = omit(properties, [...REPLACING_PROPERTIES, 'Version', 'ReleaseVersion', 'LaunchTemplate']);
    const stackTags = this.part.topStack.tags.tagValues();
    return {
      Identity: pick(properties, REPLACING_PROPERTIES),
      LaunchTemplate: this.cfnLaunchTemplate ? renderedProperties(this.cfnLaunchTemplate) : properties.LaunchTemplate,
      Settings: {
        ...settings,
        ScalingConfig: omit(settings.ScalingConfig as Record<string, unknown>, ['DesiredSize']),
        // CloudFormation passes a stack's tags on to the group.
        StackTags: { ...stackTags, ...this.stack.tags.tagValues() },
      },
    };
  }
}
