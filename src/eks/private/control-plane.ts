import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import { CfnCluster } from 'aws-cdk-lib/aws-eks';
import { type IRole, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Aws, CfnResource, Stack } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { omit } from '../../common/records';
import { clusterLogGroup } from '../../contract/cluster-logs';
import { ControlPlaneOutput, ControlPlaneParameter, NOTHING } from '../../contract/deployed';
import { statedFeatures } from '../../contract/lasting-features';
import { ResourceType } from '../../contract/requests';
import { selectSubnets, zoneCount } from '../../network/private/subnets';
import type { Part } from '../../part/private/part';
import type { Support } from '../../part/private/support';
import { fail } from '../../private/errors';
import { allow } from '../../private/iam';
import { shortHash } from '../../private/names';
import { renderedProperties, whenRendering } from '../../private/rendering';
import { tagList } from '../../private/tags';
import { createRole } from '../../roles/private/roles';
import { ControlPlaneLog, type EksControlPlaneOptions, EndpointAccess, UpgradePolicy } from '../control-plane-options';
import { AccessEntries } from './access-entries';
import { type ClusterLogs, createClusterLogs } from './cluster-logs';
import type { NodeEntryTags } from './node-entry-tags';

const AUTO_MODE_POLICIES = [
  'AmazonEKSComputePolicy',
  'AmazonEKSBlockStoragePolicy',
  'AmazonEKSLoadBalancingPolicy',
  'AmazonEKSNetworkingPolicy',
];

function remoteNetworks(cidrs: string[]): Array<{ cidrs: string[] }> {
  return cidrs.length > 0 ? [{ cidrs }] : [];
}

export interface ControlPlaneProps {
  readonly clusterName: string;
  readonly version: string;
  readonly vpc: IVpc;
  readonly support: Support;
  readonly options: EksControlPlaneOptions;
  readonly nodeEntryTags: NodeEntryTags;
  /** Given where groups and add-ons share the control plane's rollback: the highest minor among them. */
  readonly dataPlaneVersion?: string;
}

/** The EKS cluster, what it needs first, and who may use it. */
export class ControlPlane extends Construct {
  public readonly resource: CfnCluster;
  public readonly role: IRole;
  public readonly access: AccessEntries;
  public readonly logs: ClusterLogs;

  public constructor(
    public readonly part: Part,
    private readonly props: ControlPlaneProps,
  ) {
    super(part.scope, 'Default');
    const { clusterName, version, options } = props;
    part.rollbackOnFailure = options.rollbackOnFailure ?? true;

    this.role = options.role ?? this.createRole();
    this.logs = createClusterLogs(this, props.support, options.logRetention);
    this.resource = this.createCluster();
    // If the cluster's name is taken, the log group is another cluster's.
    const guard = this.createGuard();
    this.logs.lookup.addResourceDependency(guard);
    this.resource.node.addDependency(this.logs.group, guard, ...(options.role ? [] : [this.role]));
    this.access = new AccessEntries(this, props, this.resource);

    part.output(ControlPlaneOutput.VERSION, version);
    part.output(
      ControlPlaneOutput.KUBECONFIG_COMMAND,
      `aws eks update-kubeconfig --region ${Aws.REGION} --name ${clusterName}`,
    );
  }

  private createRole(): IRole {
    const { autoMode, secretsEncryptionKey, roleOptions } = this.props.options;
    const eks = new ServicePrincipal('eks.amazonaws.com');
    // Windows nodes need the second policy. Having it from the start keeps this part out of adding one.
    // Auto Mode's stay while it is being turned off, since EKS then removes its nodes and load balancers.
    const policies = [
      'AmazonEKSClusterPolicy',
      'AmazonEKSVPCResourceController',
      ...(autoMode ? AUTO_MODE_POLICIES : []),
    ];
    const role = createRole(this, 'Role', autoMode ? eks.withSessionTags() : eks, policies, roleOptions);
    if (secretsEncryptionKey) {
      const actions = ['kms:Encrypt', 'kms:Decrypt', 'kms:DescribeKey', 'kms:ListGrants'];
      role.addToPolicy(allow(actions, [secretsEncryptionKey.keyArn]));
    }
    return role;
  }

  /** Its fixed name makes CloudFormation refuse any change that would replace it. */
  private createCluster(): CfnCluster {
    const { clusterName, version, options } = this.props;
    const { autoMode, secretsEncryptionKey: key, remoteNodeCidrs, remotePodCidrs } = options;
    const autoModeSwitch = autoMode && { enabled: autoMode.enabled ?? true };
    const logs = [...new Set(options.logs ?? Object.values(ControlPlaneLog))];
    return new CfnCluster(this, 'Cluster', {
      name: clusterName,
      version: options.recordedVersion?.minor ?? version,
      roleArn: this.role.roleArn,
      resourcesVpcConfig: {
        subnetIds: this.subnetIds(),
        securityGroupIds: options.controlPlaneSecurityGroups?.map((group) => group.securityGroupId),
        endpointPublicAccess: options.endpointAccess !== EndpointAccess.PRIVATE,
        endpointPrivateAccess: options.endpointAccess !== EndpointAccess.PUBLIC,
        publicAccessCidrs: options.publicAccessCidrs,
      },
      accessConfig: {
        authenticationMode: options.awsAuthConfigMap ? 'API_AND_CONFIG_MAP' : 'API',
        bootstrapClusterCreatorAdminPermissions: options.creatorIsAdmin ?? false,
      },
      bootstrapSelfManagedAddons: false,
      kubernetesNetworkConfig: {
        ipFamily: options.ipFamily ?? 'ipv4',
        serviceIpv4Cidr: options.serviceIpv4Cidr,
        elasticLoadBalancing: autoModeSwitch,
      },
      logging: { clusterLogging: { enabledTypes: logs.map((type) => ({ type })) } },
      encryptionConfig: key && [{ provider: { keyArn: key.keyArn }, resources: ['secrets'] }],
      deletionProtection: options.deletionProtection ?? false,
      upgradePolicy: { supportType: options.upgradePolicy ?? UpgradePolicy.EXTENDED },
      computeConfig: this.computeConfig(),
      storageConfig: autoModeSwitch && { blockStorage: autoModeSwitch },
      zonalShiftConfig: options.zonalShift === undefined ? undefined : { enabled: options.zonalShift },
      controlPlaneScalingConfig: options.scalingTier === undefined ? undefined : { tier: options.scalingTier },
      remoteNetworkConfig: remoteNodeCidrs && {
        remoteNodeNetworks: remoteNetworks(remoteNodeCidrs),
        // EKS drops hybrid nodes only when both lists are empty.
        remotePodNetworks: remoteNodeCidrs.length > 0 ? remotePodCidrs && remoteNetworks(remotePodCidrs) : [],
      },
      tags: tagList(options.tags),
    });
  }

  private subnetIds(): string[] {
    const selected = selectSubnets(this, this.props.vpc, 'controlPlaneSubnets', this.props.options.controlPlaneSubnets);
    if (!selected.isPendingLookup && zoneCount(selected) < 2) {
      fail(
        this,
        'the control plane has subnets in 1 zone, and EKS needs two or more; add a zone to the VPC, or widen controlPlaneSubnets',
      );
    }
    return selected.subnetIds;
  }

  private computeConfig(): CfnCluster.ComputeConfigProperty | undefined {
    const { autoMode } = this.props.options;
    if (!autoMode) return undefined;
    const nodePools = autoMode.nodePools ?? ['general-purpose', 'system'];
    const enabled = autoMode.enabled ?? true;
    if (nodePools.length === 0) return { enabled };
    const policies = ['AmazonEKSWorkerNodeMinimalPolicy', 'AmazonEC2ContainerRegistryPullOnly'];
    const role =
      autoMode.nodeRole ??
      createRole(
        this,
        'AutoModeNodeRole',
        new ServicePrincipal('ec2.amazonaws.com'),
        policies,
        autoMode.nodeRoleOptions,
      );
    return enabled ? { enabled, nodePools, nodeRoleArn: role.roleArn } : { enabled };
  }

  /** It sees every other change in this part, so that nothing that can fail follows a change of version. */
  private createGuard(): CfnResource {
    const { clusterName, support, dataPlaneVersion, version, options } = this.props;
    const permit = "Set by 'kube-stacks upgrade --rollback' to let the Kubernetes version go down for a short time";
    const guard: CfnResource = support.request(this, 'Guard', ResourceType.VERSION_GUARD, {
      ClusterName: clusterName,
      Version: options.recordedVersion ? version : whenRendering(() => renderedProperties(this.resource).Version),
      RecordedVersion: options.recordedVersion?.minor,
      Features: whenRendering(() => statedFeatures(renderedProperties(this.resource))),
      RollbackPermit: this.part.topParameter(ControlPlaneParameter.ROLLBACK_PERMIT, 'String', NOTHING, permit),
      DataPlaneVersion: dataPlaneVersion && this.part.input(ControlPlaneParameter.DATA_PLANE_VERSION, dataPlaneVersion),
      Settings: whenRendering(() => this.settingsHash(guard)),
    });
    return guard;
  }

  private settingsHash(guard: CfnResource): string {
    const resources = this.node
      .findAll()
      .filter(CfnResource.isCfnResource)
      .filter((resource) => resource !== guard && resource !== this.logs.lookup);
    // The lookup of the log group's name is no setting: a stack that gains it may change its version too.
    const logsName = { LogGroupName: clusterLogGroup(this.props.clusterName) };
    const byId = resources.map((resource) => [
      Stack.of(this).resolve(resource.logicalId),
      { ...omit(renderedProperties(resource), ['Version']), ...(resource === this.logs.group && logsName) },
    ]);
    return shortHash(JSON.stringify(byId.sort(([a], [b]) => (a < b ? -1 : 1))), 16);
  }
}
