import type { CfnAlarm } from 'aws-cdk-lib/aws-cloudwatch';
import type { Connections, IConnectable, IVpc } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { Aws } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { Cluster } from '../cluster/cluster';
import { StackLayout } from '../cluster/stack-layout';
import { ownershipTag } from '../contract/deployed';
import type { ClusterManifest } from '../contract/manifest';
import { answersPrefix } from '../contract/requests';
import type { SelfManagedDetails } from '../contract/self-managed';
import { Network } from '../network/private/network';
import { tagSuppliedVpc } from '../network/private/supplied-vpc';
import type { NodeGroup } from '../node-group/node-group';
import type { NodeGroupSpec } from '../node-group/private/spec';
import type { Part } from '../part/private/part';
import { Support } from '../part/private/support';
import { connectionsIn } from '../private/connections';
import { fail } from '../private/errors';
import { allow, regionalArn } from '../private/iam';
import type { Context } from './private/context';
import { ControlPlane } from './private/control-plane';
import { Etcd } from './private/etcd';
import { guardParameterPrefix } from './private/guard';
import { addKeys } from './private/keys';
import {
  checkAddressRanges,
  checkKubernetesVersion,
  checkOfflineSources,
  warnOfMissingEndpoints,
} from './private/validate';
import { Workers } from './private/workers';
import { PodNetwork, type SelfManagedClusterProps } from './props';

/** What hosts call, besides the mirrors. */
const ENDPOINTS = [
  ...['autoscaling', 'cloudformation', 'ec2', 'elasticloadbalancing', 'logs', 'monitoring', 's3', 'secretsmanager'],
  ...['ecr.api', 'ecr.dkr', 'ssm', 'ssmmessages', 'sts'],
];

/**
 * A Kubernetes cluster whose etcd and control plane run on your own EC2 instances, set up with kubeadm.
 *
 * Its parts are Network, Support (keys and the deploy-time function), Etcd, ControlPlane and one for each node group.
 */
export class SelfManagedCluster extends Cluster implements IConnectable {
  public readonly vpc: IVpc;
  /** The URL of the Kubernetes API inside the VPC. */
  public readonly clusterEndpoint: string;
  /**
   * The URL of the Kubernetes API inside the VPC.
   *
   * @deprecated Use `clusterEndpoint`, as for an `EksCluster`.
   */
  public readonly endpoint: string;
  /** The security group that every controller and worker is in. */
  public readonly connections: Connections;
  /** The role of the controllers. */
  public readonly controllerRole: IRole;
  /** The role of the etcd members. */
  public readonly etcdRole: IRole;
  /** Holds etcd's snapshots, and is retained. */
  public readonly backupBucket: IBucket;
  /** The alarms of etcd and of the control plane. */
  public readonly alarms: CfnAlarm[];

  private readonly context: Context;
  private readonly etcd: Etcd;
  private readonly controlPlane: ControlPlane;
  private readonly upstream: Part[];

  constructor(scope: Construct, id: string, props: SelfManagedClusterProps) {
    super(scope, id, props);
    const { podCidr = '10.244.0.0/16', serviceCidr = '10.96.0.0/16', podNetwork = PodNetwork.FLANNEL } = props;
    this.validate(podNetwork);

    const network = props.vpc ? undefined : this.addNetwork(props);
    this.vpc = props.vpc ?? (network as Network).vpc;
    const vpcCidr = knownRange(this.vpc);
    checkAddressRanges(this, { podCidr, serviceCidr, vpcCidr });

    const support = this.addSupport();
    this.upstream = [...(network ? [network.part] : []), support.part];
    this.context = {
      clusterName: this.clusterName,
      vpc: this.vpc,
      support,
      keys: addKeys(support, this.clusterName),
      alarmTopicArn: props.alarmTopic?.topicArn,
    };

    this.etcd = new Etcd(this._layout.addPart('etcd'), this.context, props.etcd ?? {}, this.version);
    this.etcd.part.dependOn(...this.upstream);

    const part = this._layout.addPart('control-plane');
    this.controlPlane = new ControlPlane(part, {
      context: this.context,
      options: props.controllers ?? {},
      version: this.version,
      etcd: this.etcd,
      network,
      vpcCidr,
      podCidr,
      serviceCidr,
      podNetwork,
      mirrors: props.mirrors ?? {},
      dataPlaneVersion: this._sharedDataPlaneMinor(),
    });
    part.dependOn(this.etcd.part, ...this.upstream);
    this._publishManifest(part);
    if (props.vpc) tagSuppliedVpc(this.controlPlane, props.vpc, this.clusterName);

    this.connections = connectionsIn(this.controlPlane, 'Nodes', this.controlPlane.nodeSecurityGroupId);
    this.clusterEndpoint = this.controlPlane.endpoint;
    this.endpoint = this.clusterEndpoint;
    this.controllerRole = this.controlPlane.role;
    this.etcdRole = this.etcd.role;
    this.backupBucket = this.etcd.backupBucket;
    this.alarms = [this.etcd, this.controlPlane].flatMap(({ alarms }) => Object.values(alarms));
  }

  /** @internal */
  protected _createNodeGroup(part: Part, spec: NodeGroupSpec): NodeGroup {
    part.dependOn(this.controlPlane.part, ...this.upstream);
    return new Workers(part, { context: this.context, controlPlane: this.controlPlane, lock: this._lock, spec });
  }

  /** @internal */
  protected _describe(): Pick<ClusterManifest, 'kind' | 'addons' | 'details'> {
    const details: SelfManagedDetails = { etcdVersion: this.etcd.version, etcdMemberCount: this.etcd.addresses.length };
    return { kind: 'self-managed', addons: [], details };
  }

  private validate(podNetwork: PodNetwork): void {
    if (this.layout === StackLayout.INLINE) {
      fail(
        this,
        "layout INLINE is for EKS clusters, because 'kube-stacks etcd restore' needs etcd to have a stack of its own; use SEPARATE or NESTED",
      );
    }
    checkKubernetesVersion(this, 'version', this.version);
    checkKubernetesVersion(this, 'dataPlaneVersion', this.dataPlaneVersion);
    if (!Object.values(PodNetwork).includes(podNetwork)) {
      fail(this, `podNetwork ${JSON.stringify(podNetwork)} is unknown; use PodNetwork.FLANNEL or PodNetwork.NONE`);
    }
  }

  private addNetwork(props: SelfManagedClusterProps): Network {
    const network = new Network(this._layout.addPart('network'), {
      ...props.network,
      clusterName: this.clusterName,
      requiredEndpoints: ENDPOINTS,
      subnetTags: ownershipTag(this.clusterName),
    });
    if (props.network?.natGateways === 0 || props.network?.internetAccess === false) checkOfflineSources(this, props);
    warnOfMissingEndpoints(this, ENDPOINTS, props.network);
    return network;
  }

  private addSupport(): Support {
    const images = `arn:${Aws.PARTITION}:ssm:${Aws.REGION}::parameter/aws/service/ami-amazon-linux-latest/*`;
    const accepted = regionalArn('ssm', `parameter${guardParameterPrefix(this.clusterName)}*`);
    const answers = regionalArn('ssm', `parameter${answersPrefix(this.clusterName)}*`);
    return new Support(this._layout.addPart('support'), {
      clusterName: this.clusterName,
      handler: 'self-managed',
      stackArnPattern: this._layout.stackArnPattern,
      statements: [
        allow(['ssm:GetParameter'], [images]),
        allow(['ssm:GetParameter', 'ssm:PutParameter', 'ssm:DeleteParameter'], [accepted, answers]),
        allow(['cloudwatch:GetMetricStatistics'], ['*']),
      ],
    });
  }
}

/** An imported VPC may not know its range. */
function knownRange(vpc: IVpc): string | undefined {
  try {
    return vpc.vpcCidrBlock;
  } catch {
    return undefined;
  }
}
