import type { CfnLaunchTemplate, Connections } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import { publishedImage } from '../../ami/private/catalog';
import { type NodeImage, nodeImage } from '../../ami/private/node-image';
import { type ClusterFactsRequest, ResourceType } from '../../contract/requests';
import { NodeGroup } from '../../node-group/node-group';
import { createLaunchTemplate, userDataExcess } from '../../node-group/private/launch-template';
import type { NodeGroupSpec } from '../../node-group/private/spec';
import type { Part } from '../../part/private/part';
import { connectionsIn } from '../../private/connections';
import { warn } from '../../private/errors';
import type { KubernetesVersion } from '../../versions/kubernetes-version';
import type { EksContext } from './context';
import type { NodeIdentity, NodeRoles } from './node-roles';
import { certificateCopies, eksUserData, type Joining } from './user-data';

/** The cluster's certificate is the one long value that arrives at deploy time. During a rotation there are two. */
const CERTIFICATE_BYTES = 1600;

export interface EksNodeGroupProps {
  readonly context: EksContext;
  readonly roles: NodeRoles;
  readonly spec: NodeGroupSpec;
}

/** What managed groups and Auto Scaling groups on EKS have in common. */
export abstract class EksNodeGroup extends NodeGroup {
  public readonly nodeGroupName: string;
  public readonly version: KubernetesVersion;
  public readonly role: IRole;

  protected readonly context: EksContext;
  protected readonly spec: NodeGroupSpec;
  protected readonly identity: NodeIdentity;
  private cachedConnections?: Connections;

  protected constructor(
    protected readonly part: Part,
    props: EksNodeGroupProps,
  ) {
    super(part.scope, 'Default');
    this.context = props.context;
    this.spec = props.spec;
    this.nodeGroupName = props.spec.name;
    this.version = props.spec.version;
    this.identity = props.roles.forGroup(this, props.spec);
    this.role = this.identity.role;
  }

  public get connections(): Connections {
    return (this.cachedConnections ??= connectionsIn(this, 'ClusterSecurityGroup', this.context.securityGroupId));
  }

  /** The image to put in the launch template. */
  protected image(): NodeImage {
    const { part, spec } = this;
    const { support, lock } = this.context;
    const findParameter = (): string =>
      publishedImage(this, spec.amiFamily, spec.hardware, spec.version.minor).imageParameter;
    return nodeImage(this, { part, support, lock, spec, findParameter });
  }

  /** These come from a lookup: the certificate is too long to export, and a cluster made elsewhere exports nothing. */
  protected joining(node: Pick<Joining, 'labels' | 'taints'>): Joining {
    const { clusterName, support, ipv6, certificateAuthorityRevision: Revision } = this.context;
    const request: ClusterFactsRequest = { ClusterName: clusterName, Version: this.version.minor, Revision };
    const facts = support.request(this, 'ClusterFacts', ResourceType.CLUSTER_FACTS, request);
    const fact = (name: string): string => facts.getAtt(name).toString();
    return {
      ...node,
      clusterName,
      ipv6,
      endpoint: fact('Endpoint'),
      certificateAuthority: fact('CertificateAuthority'),
      serviceCidr: fact('ServiceCidr'),
      clusterDns: fact('ClusterDns'),
    };
  }

  protected launchTemplate(joining?: Joining, data?: CfnLaunchTemplate.LaunchTemplateDataProperty): CfnLaunchTemplate {
    const userData = eksUserData(this, this.spec, joining);
    const reserve = joining ? CERTIFICATE_BYTES * certificateCopies(this.spec, joining) : 0;
    const excess = userDataExcess(userData ?? '', 2 * reserve);
    if (excess > 0) {
      warn(
        this,
        'noRoomForRotation',
        `the user data has no room for the second certificate that EKS adds when it rotates the cluster's authority; shorten the commands by ${excess} bytes, or have them fetch a script`,
      );
    }
    return createLaunchTemplate(this, {
      clusterName: this.context.clusterName,
      spec: this.spec,
      // Security groups in a launch template displace the cluster's, so it is always listed.
      securityGroupIds: [this.context.securityGroupId],
      userData,
      userDataReserve: reserve,
      data,
    });
  }
}
