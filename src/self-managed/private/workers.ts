import type { CfnLaunchTemplate, Connections } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import { AmiFamily } from '../../ami/ami-family';
import { nodeImage } from '../../ami/private/node-image';
import { NodeGroupResource } from '../../contract/deployed';
import type { WorkerSettings } from '../../contract/host-settings';
import type { NodeGroupManifest } from '../../contract/manifest';
import { NodeGroup } from '../../node-group/node-group';
import type { NodeGroupOptions } from '../../node-group/node-group-options';
import { autoScalingLaunchData, createAutoScalingGroup } from '../../node-group/private/auto-scaling-group';
import { drainSeconds } from '../../node-group/private/drain-hook';
import { createLaunchTemplate } from '../../node-group/private/launch-template';
import { reportGroup } from '../../node-group/private/report';
import type { NodeGroupSpec } from '../../node-group/private/spec';
import type { Part } from '../../part/private/part';
import { refuseOptions } from '../../private/checks';
import { connectionsIn } from '../../private/connections';
import { fail } from '../../private/errors';
import type { KubernetesVersion } from '../../versions/kubernetes-version';
import type { Lock } from '../../versions/private/lock';
import { commonSettings, type Context } from './context';
import type { ControlPlane } from './control-plane';
import { drainWithin } from './drain';
import { addHostIdentity } from './host-identity';
import { DEFAULT_BOOT_MINUTES, imageParameter } from './hosts';
import { ownLifecycle, pullImages, readSecrets } from './permissions';
import { renderUserData, signalTimeout } from './user-data';
import { checkKubernetesVersion } from './validate';

const EKS_OPTIONS: Array<keyof NodeGroupOptions> = [
  'selfManaged',
  'bootstrapCommands',
  'nodeConfig',
  'kubeletConfig',
  'bottlerocketSettings',
];

export interface WorkersProps {
  readonly context: Context;
  readonly controlPlane: ControlPlane;
  readonly lock: Lock;
  readonly spec: NodeGroupSpec;
}

/** An Auto Scaling group whose nodes join with kubeadm. */
export class Workers extends NodeGroup {
  public readonly nodeGroupName: string;
  public readonly version: KubernetesVersion;
  public readonly role: IRole;
  public readonly connections: Connections;
  public readonly cfnLaunchTemplate: CfnLaunchTemplate;
  /** @internal */
  public readonly _manifest: NodeGroupManifest;

  public constructor(part: Part, { context, controlPlane, lock, spec }: WorkersProps) {
    super(part.scope, 'Default');
    const { clusterName, support } = context;
    const { options } = spec;
    const { joining, nodeSecurityGroupId } = controlPlane;
    checkKubernetesVersion(this, 'version', spec.version);
    refuseOptions(this, options, EKS_OPTIONS, 'is for EKS clusters; leave it out');
    refuseOptions(
      this,
      options.autoScaling ?? {},
      ['nodeWatcher'],
      "is for EKS clusters, as a self-managed cluster's nodes are always drained; leave it out",
    );
    if (options.autoScaling?.drainTimeout?.isUnresolved()) {
      fail(this, 'autoScaling.drainTimeout must be known at synthesis, got a token; pass a plain Duration');
    }
    if (spec.amiFamily !== AmiFamily.AL2023) {
      fail(
        this,
        `amiFamily ${spec.amiFamily} is for EKS clusters, and a self-managed cluster runs only AL2023; leave amiFamily out`,
      );
    }
    this.nodeGroupName = spec.name;
    this.version = spec.version;

    const statements = [readSecrets(joining.joinSecret), ...ownLifecycle(), ...pullImages()];
    const identity = addHostIdentity(this, { part, clusterName, statements, options });
    this.role = identity.role;
    this.connections = connectionsIn(this, 'NodeSecurityGroup', nodeSecurityGroupId);

    const image = nodeImage(this, { part, support, lock, spec, findParameter: () => imageParameter(spec.hardware) });
    const drain = drainWithin(drainSeconds(this, spec));
    const settings: WorkerSettings = {
      ...commonSettings(context, NodeGroupResource.GROUP, DEFAULT_BOOT_MINUTES * 60),
      ...joining,
      role: 'worker',
      kubernetesVersion: spec.version.version,
      drain: drain.settings,
      kubeletExtraArgs: kubeletFlags(options),
      labels: spec.labels,
      taints: spec.taints,
    };
    this.cfnLaunchTemplate = createLaunchTemplate(this, {
      clusterName,
      spec,
      securityGroupIds: [nodeSecurityGroupId],
      userData: renderUserData(settings, identity.agentParameter, options.preBootstrapCommands),
      data: autoScalingLaunchData(this, spec, this.role, image.imageId),
    });
    const group = createAutoScalingGroup(this, {
      clusterName,
      spec,
      support,
      launchTemplate: this.cfnLaunchTemplate,
      signalTimeout: signalTimeout(settings.bootTimeoutSeconds, options.preBootstrapCommands),
      lifecycleHooks: drain.hooks,
    });
    group.node.addDependency(...identity.prerequisites);

    this._manifest = reportGroup(part, spec, {
      type: 'auto-scaling',
      release: image.manifest,
      physicalName: group.ref,
      deployedVersion: spec.version.version,
      deployedRelease: image.imageId,
    });
  }
}

function kubeletFlags({ maxPods, clusterDns }: NodeGroupOptions): Record<string, string> {
  return {
    ...(maxPods !== undefined && { 'max-pods': String(maxPods) }),
    ...(clusterDns !== undefined && { 'cluster-dns': clusterDns }),
  };
}
