import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import type { CfnFargateProfile } from 'aws-cdk-lib/aws-eks';
import { CfnWaitConditionHandle } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import type { AmiFamily } from '../../ami/ami-family';
import type { Layout } from '../../cluster/private/layout';
import type { NodeGroup } from '../../node-group/node-group';
import { type Taint, TaintEffect } from '../../node-group/node-options';
import type { NodeGroupSpec } from '../../node-group/private/spec';
import type { Part } from '../../part/private/part';
import { fail, warn } from '../../private/errors';
import type { FargateProfileOptions, FargateSelector } from '../workload-options';
import { AccessEntries } from './access-entries';
import { Addons } from './addons';
import { AutoScalingNodeGroup } from './auto-scaling-node-group';
import type { EksContext } from './context';
import { createFargateProfile, selectsCoreDns } from './fargate';
import { ManagedNodeGroup } from './managed-node-group';
import { NodeRoles } from './node-roles';

export interface DataPlaneProps {
  readonly context: EksContext;
  readonly layout: Layout;
  readonly vpc: IVpc;
  /** Absent when the user brings the VPC. */
  readonly network?: Part;
  readonly minor: string;
  readonly lockAddonVersions: boolean;
  readonly defaultAddons: string[];
  /** Whether pods can run before any group is added: in Auto Mode, and in a cluster made elsewhere. */
  readonly hasOtherNodes: boolean;
}

type GroupListener = (spec: NodeGroupSpec, part: Part) => void;

/** Everything that follows an EKS control plane, and the order that it comes in. It is the NodeSupport part's content. */
export class DataPlane extends Construct {
  public readonly roles: NodeRoles;
  public readonly addons: Addons;
  public readonly access: AccessEntries;
  /** Those of every profile so far. */
  public readonly fargateSelectors: FargateSelector[] = [];
  private readonly groups: Array<[NodeGroupSpec, Part]> = [];
  private readonly listeners: GroupListener[] = [];
  private runner?: 'tainted' | 'open';
  private lastFargateProfile?: CfnFargateProfile;

  public constructor(
    public readonly part: Part,
    private readonly props: DataPlaneProps,
  ) {
    super(part.scope, 'Default');
    const { context, layout, minor } = props;
    part.dependOn(context.controlPlane, context.support.part, props.network);

    this.roles = new NodeRoles(context, part, this);
    this.access = new AccessEntries(this, context);
    const nodeSupport = { part, scope: this };
    this.addons = new Addons({
      context,
      layout,
      nodeSupport,
      minor,
      locked: props.lockAddonVersions,
      defaults: props.defaultAddons,
    });
    // CloudFormation refuses a template with no resource.
    if (this.node.children.length === 0) new CfnWaitConditionHandle(this, 'Placeholder');
    if (props.hasOtherNodes) this.runAddonsAfter(part, 'open');
  }

  public addNodeGroup(part: Part, spec: NodeGroupSpec): NodeGroup {
    const { context, network } = this.props;
    if (spec.system === 'windows') this.supportWindows(part.scope, spec.amiFamily);
    part.dependOn(this.part, context.controlPlane, context.support.part, network);
    const Group = spec.options.selfManaged ? AutoScalingNodeGroup : ManagedNodeGroup;
    const group = new Group(part, { context, roles: this.roles, spec });

    const startsWithLinuxNodes = spec.system !== 'windows' && (spec.options.desiredSize ?? spec.minSize) !== 0;
    if (startsWithLinuxNodes) this.runAddonsAfter(part, spec.taints.some(repelsCoreDns) ? 'tainted' : 'open');
    this.groups.push([spec, part]);
    for (const listener of this.listeners) listener(spec, part);
    return group;
  }

  public get hasOtherNodes(): boolean {
    return this.props.hasOtherNodes;
  }

  /** Tells the listener of every group, whether it is added before this call or after. */
  public onNodeGroup(listener: GroupListener): void {
    this.listeners.push(listener);
    for (const [spec, part] of this.groups) listener(spec, part);
  }

  /** An error names `scope`. */
  public supportWindows(scope: Construct, family: AmiFamily): void {
    if (this.props.context.ipv6) {
      fail(scope, `amiFamily ${family} does not work in an IPv6 cluster; use a Linux family`);
    }
    this.addons.supportWindows();
  }

  public addFargateProfile(name: string, options: FargateProfileOptions): CfnFargateProfile {
    const profile = createFargateProfile(this, name, this.props.context.clusterName, this.props.vpc, options);
    // EKS works on one profile of a cluster at a time.
    if (this.lastFargateProfile) profile.addResourceDependency(this.lastFargateProfile);
    this.lastFargateProfile = profile;
    this.fargateSelectors.push(...options.selectors);
    if (options.selectors.some(selectsCoreDns)) this.runAddonsAfter(this.part, 'open');
    return profile;
  }

  /** Call it once the cluster is complete. */
  public warnAboutWaitingAddons(hasGroups: boolean): void {
    const afterNodes = this.addons.describe().filter(({ part }) => part !== this.part.identity.id);
    const names = afterNodes.map(({ name }) => name).join(', ');
    if (!hasGroups || afterNodes.length === 0 || this.runner === 'open') return;
    if (this.runner === 'tainted') {
      warn(
        this,
        'addonsNeedToleration',
        `every Linux node group is tainted, so the pods of ${names} cannot be scheduled; add tolerations to each add-on's configuration, or add a group without taints`,
      );
    } else {
      warn(
        this,
        'addonsWaitForNodes',
        `no Linux node group starts with a node, so ${names} will not be installed, and may be removed if already deployed; give a Linux group a minSize or desiredSize of 1 or more`,
      );
    }
  }

  /** The add-ons wait for one group and not for all, so that deploying them leaves the other groups alone. */
  private runAddonsAfter(part: Part, kind: 'tainted' | 'open'): void {
    if (this.runner === 'open' || this.runner === kind) return;
    this.runner = kind;
    this.addons.runAfter(part);
  }
}

function repelsCoreDns({ key, effect }: Taint): boolean {
  return effect !== TaintEffect.PREFER_NO_SCHEDULE && key !== 'CriticalAddonsOnly';
}
