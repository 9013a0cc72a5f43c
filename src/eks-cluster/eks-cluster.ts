import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import type { CfnAccessEntry, CfnCapability, CfnCluster, CfnIdentityProviderConfig } from 'aws-cdk-lib/aws-eks';
import { CfnOIDCProvider, type IRole } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import type { ConfigFileOptions } from '../config/options';
import { ControlPlaneOutput } from '../contract/deployed';
import { type AccessOptions, AccessPolicy } from '../eks/access';
import type { CapabilityOptions } from '../eks/capability';
import { EndpointAccess, IpFamily } from '../eks/control-plane-options';
import type { EksClusterAttributes } from '../eks/eks-cluster-attributes';
import { EksClusterBase } from '../eks/eks-cluster-base';
import type { IEksCluster } from '../eks/eks-cluster-interface';
import type { EksClusterProps } from '../eks/eks-cluster-props';
import type { IdentityProviderOptions } from '../eks/identity-provider';
import { DEFAULT_ADDONS, VITAL_ADDONS } from '../eks/private/addons';
import { AttachedCluster } from '../eks/private/attached-cluster';
import { createCapability } from '../eks/private/capabilities';
import { clusterLogsStatements } from '../eks/private/cluster-logs';
import type { EksContext } from '../eks/private/context';
import { ControlPlane } from '../eks/private/control-plane';
import { checkControlPlane } from '../eks/private/control-plane-checks';
import { DataPlane } from '../eks/private/data-plane';
import { createHybridNodeRole } from '../eks/private/hybrid-nodes';
import { createIdentityProvider } from '../eks/private/identity-providers';
import { existingOidcProvider, type OidcProvider } from '../eks/private/pod-roles';
import { createEksSupport } from '../eks/private/support';
import { placeFunction } from '../eks/workload/private/placement';
import { Workloads } from '../eks/workload/private/workloads';
import { Network } from '../network/private/network';
import { tagSuppliedVpc } from '../network/private/supplied-vpc';
import { fail, warn } from '../private/errors';
import { referencedBy } from '../private/rendering';
import type { RoleOptions } from '../roles/role-options';
import { KubernetesVersion } from '../versions/kubernetes-version';

/** What nodes call to join, to run pods with roles, and to take part in a rolling update. */
const NODE_ENDPOINTS = ['s3', 'ec2', 'ecr.api', 'ecr.dkr', 'sts', 'eks-auth', 'autoscaling', 'cloudformation'];

/** An EKS cluster whose network, control plane, node groups and add-ons each deploy alone. */
export class EksCluster extends EksClusterBase {
  /** Attaches node groups and add-ons to a cluster that Terraform, eksctl or another app owns, without taking it over. */
  public static fromAttributes(scope: Construct, id: string, attributes: EksClusterAttributes): IEksCluster {
    return new AttachedCluster(scope, id, attributes);
  }

  /**
   * Makes the cluster that an eksctl `ClusterConfig` file describes. More can be added to it in code.
   *
   * It throws an error that lists every field which is wrong or not supported, each with its line.
   *
   * @param path A YAML or JSON file, relative to the folder where the app runs.
   */
  public static fromConfigFile(
    scope: Construct,
    id: string,
    path: string,
    options: ConfigFileOptions = {},
  ): EksCluster {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- it loads the YAML parser, which most apps never need
    const { clusterFromFile }: typeof import('../config/from-file') = require('../config/from-file');
    return clusterFromFile(scope, path, options, (props) => new EksCluster(scope, id, props));
  }

  public readonly vpc: IVpc;
  /** The cluster's ARN. A stack that uses it depends on the control plane's. */
  public readonly clusterArn: string;
  /** The address of the Kubernetes API. */
  public readonly clusterEndpoint: string;
  /** The address of the cluster's OIDC issuer. */
  public readonly oidcIssuerUrl: string;
  /** The role that EKS acts as. */
  public readonly role: IRole;
  /** The EKS cluster resource. */
  public readonly cfnCluster: CfnCluster;

  /** @internal */
  public readonly _context: EksContext;
  /** @internal */
  public readonly _dataPlane: DataPlane;
  /** @internal */
  public readonly _workloads: Workloads;
  /** @internal */
  protected readonly _kind = 'eks';

  private readonly controlPlane: ControlPlane;
  private readonly autoMode: boolean;
  private readonly hybridNodes: boolean;
  private provider?: OidcProvider;

  constructor(scope: Construct, id: string, props: EksClusterProps) {
    super(scope, id, props);
    const layout = this._layout;
    this.autoMode = props.autoMode !== undefined && props.autoMode.enabled !== false;
    this.hybridNodes = (props.remoteNodeCidrs ?? []).length > 0;
    this._hasAdministrator = props.creatorIsAdmin ?? false;

    const network = props.vpc ? undefined : this.createNetwork(props);
    this.vpc = props.vpc ?? (network as Network).vpc;
    checkControlPlane(this, props, network?.cidr);

    const supportContext = createEksSupport(layout, this.clusterName, clusterLogsStatements(this.clusterName));
    const part = layout.addPart('control-plane');
    part.dependOn(network?.part, supportContext.support.part);
    this.controlPlane = new ControlPlane(part, {
      clusterName: this.clusterName,
      version: this.version.minor,
      vpc: this.vpc,
      support: supportContext.support,
      options: props,
      nodeEntryTags: this._nodeEntryTags,
      dataPlaneVersion: this._sharedDataPlaneMinor(() => [
        ...(this._dataPlane.addons.describe().some((addon) => addon.part) ? [this.dataPlaneVersion] : []),
        ...this._workloads.nodePools.map(({ version }) => KubernetesVersion.of(version)),
      ]),
    });
    if (
      this.hybridNodes &&
      (props.endpointAccess ?? EndpointAccess.PUBLIC_AND_PRIVATE) === EndpointAccess.PUBLIC_AND_PRIVATE
    ) {
      warn(
        this.controlPlane,
        'hybridEndpoint',
        'the cluster has both a public and a private endpoint, so hybrid nodes use the public one and may fail to join; set endpointAccess to PRIVATE or PUBLIC (in a cluster file, turn on only one of vpc.clusterEndpoints)',
      );
    }
    this.cfnCluster = this.controlPlane.resource;
    this.role = this.controlPlane.role;
    this.clusterArn = part.share('ClusterArn', this.cfnCluster.attrArn);
    this.clusterEndpoint = part.share(ControlPlaneOutput.ENDPOINT, this.cfnCluster.attrEndpoint);
    this.oidcIssuerUrl = part.share('OidcIssuerUrl', this.cfnCluster.attrOpenIdConnectIssuerUrl);

    this._context = {
      ...supportContext,
      clusterName: this.clusterName,
      ipv6: props.ipFamily === IpFamily.IPV6,
      securityGroupId: part.share('SecurityGroupId', this.cfnCluster.attrClusterSecurityGroupId),
      lock: this._lock,
      controlPlane: part,
      accessEntries: true,
      autoMode: this.autoMode,
      reaches: network && ((service) => network.reaches(service)),
      nodeEntryTags: this._nodeEntryTags,
      certificateAuthorityRevision: props.certificateAuthorityRevision,
    };
    this._dataPlane = new DataPlane(layout.addPart('node-support'), {
      context: this._context,
      layout,
      vpc: this.vpc,
      network: network?.part,
      minor: this.dataPlaneVersion.minor,
      lockAddonVersions: props.lockAddonVersions ?? false,
      defaultAddons: [...new Set(props.defaultAddons ?? (this.autoMode ? [] : DEFAULT_ADDONS))],
      hasOtherNodes: this.autoMode,
    });
    const isOpen = props.endpointAccess !== EndpointAccess.PRIVATE && !props.publicAccessCidrs;
    this._workloads = new Workloads(this, {
      network: network?.part,
      options: props.workloadFunction,
      place: (where) => placeFunction(where, this.vpc, props.workloadFunction, !isOpen, network),
    });

    for (const arn of props.adminRoleArns ?? []) this.grantAccess(arn, { policies: [AccessPolicy.clusterAdmin()] });
    if (props.oidcProvider) this._oidcProvider(this);
    this._publishManifest(supportContext.support.part);
    if (props.vpc) tagSuppliedVpc(this.controlPlane, props.vpc, this.clusterName);
  }

  public grantAccess(principalArn: string, options: AccessOptions): CfnAccessEntry {
    this._noteAccess(options);
    const owners = referencedBy(principalArn).flatMap((target) => target.node.scopes);
    const group = this.nodeGroups.find((each) => owners.includes(each));
    if (group) {
      fail(
        this,
        `the role of the node group '${group.nodeGroupName}' already has an access entry for its nodes, and EKS allows only one for each role; to give pods access, grant it to a role from addPodIdentity()`,
      );
    }
    const workload = owners.map((owner) => this._workloads.partOf(owner)).find(Boolean);
    if (workload) {
      fail(
        this,
        `grantAccess() is given a role of the workload '${workload.identity.workload ?? 'karpenter'}', which does not exist yet when the cluster's access entries are created; add a ClusterAccess to that workload instead`,
      );
    }
    // The control plane cannot refer to a role in a part that follows it.
    return (owners.includes(this._dataPlane) ? this._dataPlane : this.controlPlane).access.grant(principalArn, options);
  }

  /** Lets the users of an OpenID Connect provider sign in. A cluster can have one. */
  public addIdentityProvider(name: string, options: IdentityProviderOptions): CfnIdentityProviderConfig {
    return createIdentityProvider(this._dataPlane, this.clusterName, name, options);
  }

  /** Has EKS run ACK, kro or Argo CD for the cluster. */
  public addCapability(name: string, options: CapabilityOptions): CfnCapability {
    return createCapability(this._dataPlane, this._context, name, options);
  }

  /** Makes the role with which machines in `remoteNodeCidrs` join, through a Systems Manager hybrid activation. */
  public addHybridNodeRole(options?: RoleOptions): IRole {
    const role = createHybridNodeRole(this._dataPlane, this._context, options);
    this._dataPlane.part.output('HybridNodeRoleName', role.roleName, 'The role to name in a hybrid activation');
    return role;
  }

  /**
   * For a cluster file that states no retention: a new log group has none, and one that is reused keeps its own.
   *
   * @internal
   */
  public _keepRetentionOfReusedLogs(): void {
    this.controlPlane.logs.lookup.addPropertyDeletionOverride('RetentionDays');
  }

  /** @internal */
  public _oidcProvider(_user: Construct): OidcProvider {
    if (!this.provider) {
      const resource = new CfnOIDCProvider(this._dataPlane, 'OidcProvider', {
        url: this.oidcIssuerUrl,
        clientIdList: ['sts.amazonaws.com'],
      });
      this.provider = { ...existingOidcProvider(this.oidcIssuerUrl), arn: resource.ref, resource };
    }
    return this.provider;
  }

  /** @internal */
  protected _hasOtherAgents(): boolean {
    // Auto Mode runs the agent only on its own nodes.
    return this.autoMode && this.nodeGroups.length === 0 && !this.hybridNodes;
  }

  /** @internal */
  protected _warnAboutOmissions(): void {
    super._warnAboutOmissions();
    const missing = VITAL_ADDONS.filter((name) => !this._dataPlane.addons.has(name));
    if (this.autoMode && this.nodeGroups.length > 0 && missing.length > 0) {
      warn(
        this._dataPlane,
        'groupsNeedAddons',
        `Auto Mode provides networking only for its own nodes, so the nodes of a node group will not work without ${missing.join(', ')}; add those add-ons`,
      );
    }
    if (!this._hasAdministrator) {
      const remedy = this._configFile ? 'list one under accessConfig.accessEntries' : 'set adminRoleArns';
      warn(
        this.controlPlane,
        'noAdministrator',
        `the cluster has no administrator, so nobody can use kubectl; ${remedy}`,
      );
    }
  }

  private createNetwork(props: EksClusterProps): Network {
    const ipv6Cluster = props.ipFamily === IpFamily.IPV6;
    if (ipv6Cluster && props.network?.ipv6 === false) {
      fail(this, 'network.ipv6 is false, but an IPv6 cluster needs IPv6 subnets; leave network.ipv6 out');
    }
    const network = new Network(this._layout.addPart('network'), {
      ...props.network,
      ipv6: props.network?.ipv6 ?? ipv6Cluster,
      clusterName: this.clusterName,
      requiredEndpoints: NODE_ENDPOINTS,
    });
    if (props.network?.internetAccess === false && props.endpointAccess === EndpointAccess.PUBLIC) {
      fail(
        this,
        'nodes without internet access cannot reach an EndpointAccess.PUBLIC cluster; use PRIVATE or PUBLIC_AND_PRIVATE',
      );
    }
    if (props.network?.natGateways === 0 && props.network.internetAccess !== false && !props.network.endpoints) {
      warn(
        network,
        'noEgress',
        'with no NAT gateway, nodes in the private subnets cannot pull images; put the groups in public subnets, or add network.endpoints',
      );
    }
    return network;
  }
}
