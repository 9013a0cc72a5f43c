import type { CfnAlarm } from 'aws-cdk-lib/aws-cloudwatch';
import { CfnSecurityGroup, CfnSecurityGroupIngress, type SubnetSelection, SubnetType } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import { CfnSecret } from 'aws-cdk-lib/aws-secretsmanager';
import { type CfnResource, RemovalPolicy } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { ControlPlaneOutput, ControlPlaneParameter, NodeGroupResource, ownershipTag } from '../../contract/deployed';
import { cloudControllerTag, unknownCloudController } from '../../contract/host-images';
import { apiUrl, type ControllerSettings, HostPort, type NodeSettings } from '../../contract/host-settings';
import { type ControllerShape, SelfManagedResource } from '../../contract/self-managed';
import type { Network } from '../../network/private/network';
import { autoScalingLaunchData } from '../../node-group/private/auto-scaling-group';
import { createLaunchTemplate } from '../../node-group/private/launch-template';
import type { Part } from '../../part/private/part';
import { checkInteger, checkPlainList, isKnown } from '../../private/checks';
import { checkedRange } from '../../private/cidr';
import { fail } from '../../private/errors';
import { acknowledge } from '../../private/findings';
import { allow } from '../../private/iam';
import { createLogGroup } from '../../private/logs';
import { tagList } from '../../private/tags';
import type { KubernetesVersion } from '../../versions/kubernetes-version';
import type { ControllerOptions, Mirrors, PodNetwork } from '../props';
import { addControllerAlarms } from './alarms';
import { checkApiServerFlags } from './api-flags';
import { cloudController } from './cloud-controller';
import { commonSettings, type Context, hostTags } from './context';
import { drainWithin } from './drain';
import type { Etcd } from './etcd';
import { createFixedGroup } from './fixed-group';
import { addGuard } from './guard';
import { addHostIdentity } from './host-identity';
import { resolveHosts } from './hosts';
import { addApiLoadBalancer, type ApiLoadBalancer, apiPortFrom } from './load-balancer';
import { ownLifecycle, pullImages, readSecrets, reportMetrics, systemsManager } from './permissions';
import { subnetOfEachZone } from './placement';
import { renderUserData } from './user-data';
import { checkFlags, checkSans, checkUrl } from './validate';

const DRAIN_SECONDS = 120;

export interface ControlPlaneProps {
  readonly context: Context;
  readonly options: ControllerOptions;
  readonly version: KubernetesVersion;
  readonly etcd: Etcd;
  readonly network?: Network;
  readonly vpcCidr?: string;
  readonly podCidr: string;
  readonly serviceCidr: string;
  readonly podNetwork: PodNetwork;
  readonly mirrors: Mirrors;
  /** The highest minor among the node groups, where they share the control plane's rollback. */
  readonly dataPlaneVersion?: string;
}

/** What a node needs to join. It works in any part. */
export type Joining = Pick<NodeSettings, 'apiHost' | 'joinSecret' | 'cni' | 'packageRepository' | 'imageRepository'>;

/** The controllers, their load balancers, and what every node shares with them. */
export class ControlPlane extends Construct {
  public readonly role: IRole;
  public readonly alarms: Record<string, CfnAlarm>;
  /** These three work in any part. */
  public readonly endpoint: string;
  public readonly joining: Joining;
  public readonly nodeSecurityGroupId: string;

  /** What the controllers' group has to wait for. */
  private readonly prerequisites: CfnResource[] = [];

  public constructor(
    public readonly part: Part,
    private readonly props: ControlPlaneProps,
  ) {
    super(part.scope, 'Default');
    const { context, options, version, podCidr, serviceCidr, mirrors } = props;
    const { clusterName, keys } = context;
    const { count = 3 } = options;
    this.validate(count);
    part.rollbackOnFailure = options.rollbackOnFailure ?? true;

    const guard = addGuard<ControllerShape>(this, context, part, SelfManagedResource.CONTROLLER_GUARD, {
      Version: version.version,
      PodCidr: podCidr,
      ServiceCidr: serviceCidr,
      DataPlaneVersion:
        props.dataPlaneVersion && part.input(ControlPlaneParameter.DATA_PLANE_VERSION, props.dataPlaneVersion),
    });
    const nodeGroupId = this.addNodeSecurityGroup();
    const balancers = this.addLoadBalancers(nodeGroupId);
    const [internal, external] = balancers;
    const controllerGroupId = this.addControllerSecurityGroup(nodeGroupId, balancers);
    const joinSecret = this.addJoinSecret();
    const auditLog = createLogGroup(this, 'AuditLog', options.auditLogRetention);
    auditLog.applyRemovalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);

    const statements = [
      readSecrets(keys.etcdCa, keys.controlPlane, joinSecret),
      allow(['secretsmanager:PutSecretValue'], [joinSecret]),
      allow(['logs:CreateLogStream', 'logs:DescribeLogStreams', 'logs:PutLogEvents'], [auditLog.attrArn]),
      systemsManager(),
      reportMetrics(),
      ...ownLifecycle(),
      ...pullImages(),
      ...cloudController(clusterName),
    ];
    const identity = addHostIdentity(this, { part, clusterName, statements });
    this.role = identity.role;

    this.nodeSecurityGroupId = part.share('NodeSecurityGroupId', nodeGroupId);
    this.joining = {
      apiHost: part.share('ApiHost', internal.balancer.attrDnsName),
      joinSecret: part.share('JoinSecretArn', joinSecret),
      cni: props.podNetwork,
      packageRepository: mirrors.packageRepository,
      imageRepository: mirrors.imageRepository,
    };
    const tags = { ...hostTags(context, part, version.version), ...ownershipTag(clusterName) };
    const hosts = resolveHosts(this, context, { name: 'controllers', options, version, tags });
    const drain = drainWithin(DRAIN_SECONDS);
    const settings: ControllerSettings = {
      ...commonSettings(context, NodeGroupResource.GROUP, hosts.bootTimeoutSeconds),
      ...this.joining,
      role: 'controller',
      kubernetesVersion: version.version,
      drain: drain.settings,
      kubeletExtraArgs: options.kubeletExtraArgs,
      etcdAddresses: props.etcd.addresses,
      etcdCaSecret: keys.etcdCa,
      controlPlaneSecret: keys.controlPlane,
      podCidr,
      serviceCidr,
      targetGroupArn: internal.targets.ref,
      extraSans: [...(external ? [external.balancer.attrDnsName] : []), ...(options.extraSans ?? [])],
      apiServerExtraArgs: options.apiServerExtraArgs,
      auditLogGroup: auditLog.ref,
      images: {
        flannel: mirrors.flannelImage,
        flannelPlugin: mirrors.flannelPluginImage,
        cloudController: mirrors.cloudControllerImage,
      },
    };
    const launchTemplate = createLaunchTemplate(this, {
      clusterName,
      spec: hosts.spec,
      securityGroupIds: [nodeGroupId, controllerGroupId],
      userData: renderUserData(settings, identity.agentParameter),
      data: autoScalingLaunchData(this, hosts.spec, this.role, hosts.imageId),
    });
    launchTemplate.addResourceDependency(guard);
    const group = createFixedGroup(this, NodeGroupResource.GROUP, {
      support: context.support,
      hosts,
      launchTemplate,
      count,
      spare: true,
      vpcZoneIdentifier: hosts.spec.subnetIds,
      targetGroupArns: balancers.map(({ targets }) => targets.ref),
      lifecycleHookSpecificationList: drain.hooks,
    });
    group.node.addDependency(...this.prerequisites, ...identity.prerequisites);

    this.alarms = addControllerAlarms(
      this,
      { clusterName, topicArn: context.alarmTopicArn, after: group },
      count,
      internal,
    );
    this.endpoint = apiUrl(this.joining.apiHost);
    part.output(ControlPlaneOutput.VERSION, version.version);
    part.output(ControlPlaneOutput.ENDPOINT, apiUrl((external ?? internal).balancer.attrDnsName));
    part.output(ControlPlaneOutput.KUBECONFIG_COMMAND, `kube-stacks kubeconfig --cluster ${clusterName}`);
  }

  private validate(count: number): void {
    const { options, mirrors, version } = this.props;
    if (!mirrors.cloudControllerImage && !cloudControllerTag(version.version)) {
      fail(this, unknownCloudController(version.version));
    }
    if (!isKnown(count)) {
      fail(
        this,
        'controllers.count decides the settings of a rolling update, so it cannot be a token; pass a plain number',
      );
    }
    checkInteger(this, 'controllers.count', count, 1, 15);
    checkApiServerFlags(this, options.apiServerExtraArgs);
    checkFlags(this, 'controllers.kubeletExtraArgs', options.kubeletExtraArgs);
    checkSans(this, options.extraSans);
    checkUrl(this, 'mirrors.packageRepository', mirrors.packageRepository);
    for (const prop of ['privateAccessCidrs', 'publicAccessCidrs'] as const) {
      checkPlainList(this, `controllers.${prop}`, options[prop]);
      options[prop]?.forEach((cidr) => checkedRange(this, `controllers.${prop}`, cidr));
    }
    if (options.publicAccessCidrs?.length === 0) {
      fail(this, 'controllers.publicAccessCidrs is empty; list the ranges, or leave it out for a private API');
    }
  }

  /** The cloud controller opens node ports in the one group of an instance that has the cluster's tag. */
  private addNodeSecurityGroup(): string {
    const { vpc, clusterName } = this.props.context;
    const { attrGroupId: groupId } = new CfnSecurityGroup(this, 'NodeSecurityGroup', {
      vpcId: vpc.vpcId,
      groupDescription: 'Every node of the cluster',
      tags: tagList(ownershipTag(clusterName)),
    });
    this.openPort('KubeletFromNodes', groupId, groupId, 'tcp', HostPort.KUBELET);
    this.openPort('OverlayFromNodes', groupId, groupId, 'udp', HostPort.VXLAN);
    return groupId;
  }

  private addControllerSecurityGroup(nodeGroupId: string, balancers: ApiLoadBalancer[]): string {
    // Pods reach the API through its service, which goes straight to a controller.
    const clients = [nodeGroupId, ...balancers.map(({ securityGroupId }) => securityGroupId)];
    const { attrGroupId: groupId } = new CfnSecurityGroup(this, 'ControllerSecurityGroup', {
      vpcId: this.props.context.vpc.vpcId,
      groupDescription: 'Controllers',
      securityGroupIngress: clients.map((sourceSecurityGroupId) => apiPortFrom({ sourceSecurityGroupId })),
    });
    this.openPort('EtcdFromControllers', this.props.etcd.securityGroupId, groupId, 'tcp', HostPort.ETCD_CLIENT);
    return groupId;
  }

  private openPort(id: string, groupId: string, sourceSecurityGroupId: string, ipProtocol: string, port: number): void {
    const rule = { groupId, sourceSecurityGroupId, ipProtocol, fromPort: port, toPort: port };
    this.prerequisites.push(new CfnSecurityGroupIngress(this, id, rule));
  }

  /** The internal one, which nodes always use, and then any public one. */
  private addLoadBalancers(nodeGroupId: string): ApiLoadBalancer[] {
    const { context, options, vpcCidr } = this.props;
    const vpcId = context.vpc.vpcId;
    const ranges = (cidrs: string[]): Array<{ cidrIp: string }> => cidrs.map((cidrIp) => ({ cidrIp }));
    const privateRanges = ranges(options.privateAccessCidrs ?? (vpcCidr ? [vpcCidr] : []));
    const balancers = [
      addApiLoadBalancer(this, 'Api', {
        scheme: 'internal',
        vpcId,
        subnetIds: this.balancerSubnets('controllers.subnets', options.subnets),
        allowFrom: [{ sourceSecurityGroupId: nodeGroupId }, ...privateRanges],
      }),
    ];
    if (options.publicAccessCidrs) {
      const subnetIds = this.balancerSubnets('the subnets for publicAccessCidrs', { subnetType: SubnetType.PUBLIC });
      const allowFrom = ranges(options.publicAccessCidrs);
      balancers.push(addApiLoadBalancer(this, 'PublicApi', { scheme: 'internet-facing', vpcId, subnetIds, allowFrom }));
    }
    this.prerequisites.push(...balancers.map(({ listener }) => listener));
    return balancers;
  }

  private balancerSubnets(prop: string, selection?: SubnetSelection): string[] {
    const { context, network } = this.props;
    const subnetIds = subnetOfEachZone(this, context.vpc, prop, selection).map(({ subnetId }) => subnetId);
    return network?.onePerZone(this, subnetIds) ?? subnetIds;
  }

  private addJoinSecret(): string {
    const secret = new CfnSecret(this, 'JoinSecret', {
      description: `The short-lived token with which nodes join ${this.props.context.clusterName}`,
      secretString: '{}',
    });
    acknowledge(secret, { 'AwsSolutions-SMG4': 'The controllers rotate the token themselves.' });
    return secret.ref;
  }
}
