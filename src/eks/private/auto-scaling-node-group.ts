import type { CfnLaunchTemplate } from 'aws-cdk-lib/aws-ec2';
import { Duration, Lazy } from 'aws-cdk-lib/core';
import type { NodeGroupManifest } from '../../contract/manifest';
import { autoScalingLaunchData, createAutoScalingGroup } from '../../node-group/private/auto-scaling-group';
import { drainHook, drainSeconds } from '../../node-group/private/drain-hook';
import { reportGroup } from '../../node-group/private/report';
import type { Part } from '../../part/private/part';
import { refuseOptions } from '../../private/checks';
import { fail, warn } from '../../private/errors';
import { EksNodeGroup, type EksNodeGroupProps } from './eks-node-group';
import { grantWatcher, installWatcher } from './node-watcher';

const READY_TIMEOUT = Duration.minutes(15);

/** An Auto Scaling group whose nodes join an EKS cluster by themselves. */
export class AutoScalingNodeGroup extends EksNodeGroup {
  public readonly cfnLaunchTemplate: CfnLaunchTemplate;
  /** @internal */
  public readonly _manifest: NodeGroupManifest;

  public constructor(part: Part, props: EksNodeGroupProps) {
    super(part, props);
    const { spec, identity } = this;
    const { clusterName, support } = this.context;
    const image = this.image();
    const watched = this.runsWatcher();

    let joining = this.joining({ labels: spec.labels, taints: spec.taints });
    if (watched) {
      grantWatcher(this.role, clusterName, support.stackArnPattern);
      const logicalId = Lazy.string({ produce: () => this.cfnAutoScalingGroup?.logicalId });
      joining = { ...joining, afterwards: installWatcher(joining, logicalId) };
    }
    this.cfnLaunchTemplate = this.launchTemplate(joining, autoScalingLaunchData(this, spec, identity, image.imageId));
    const group = createAutoScalingGroup(this, {
      clusterName,
      spec,
      support,
      launchTemplate: this.cfnLaunchTemplate,
      signalTimeout: watched ? READY_TIMEOUT : undefined,
      lifecycleHooks: watched ? [drainHook(drainSeconds(this, spec))] : undefined,
    });
    // The first nodes may be waiting for a CNI that the user installs afterwards, so only updates wait for Ready.
    group.cfnOptions.creationPolicy = undefined;
    group.node.addDependency(...identity.prerequisites);

    this._manifest = reportGroup(part, spec, {
      type: 'auto-scaling',
      release: image.manifest,
      physicalName: group.ref,
      deployedVersion: spec.version.minor,
      deployedRelease: image.imageId,
    });
  }

  private runsWatcher(): boolean {
    const { system, amiFamily, options } = this.spec;
    const { autoScaling = {} } = options;
    const possible = system === 'al2023' || system === 'ubuntu';
    if (autoScaling.nodeWatcher && !possible) {
      fail(this, `autoScaling.nodeWatcher cannot run on ${amiFamily}; leave it out, or use a managed group`);
    }
    if (autoScaling.nodeWatcher ?? possible) return true;

    refuseOptions(
      this,
      autoScaling,
      ['drainTimeout'],
      'has no effect, because this group does not run the service that drains nodes (autoScaling.nodeWatcher); leave it out',
    );
    if (autoScaling.nodeWatcher === undefined) {
      warn(
        this,
        'rollsWithoutDraining',
        `${amiFamily} nodes of an Auto Scaling group are terminated without being drained; use a managed group, or run a node termination handler yourself and set autoScaling.nodeWatcher to false`,
      );
    }
    return false;
  }
}
