import { Connections, type ISecurityGroup, Port, SecurityGroup } from 'aws-cdk-lib/aws-ec2';
import type { CfnAccessEntry, CfnAddon, CfnFargateProfile, ICluster as IAwsEksCluster } from 'aws-cdk-lib/aws-eks';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { ILayerVersion } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { Cluster, type ClusterProps } from '../cluster/cluster';
import { Annotation } from '../contract/annotations';
import type { ClusterManifest } from '../contract/manifest';
import type { NodeGroup } from '../node-group/node-group';
import type { NodeGroupSpec } from '../node-group/private/spec';
import type { Part } from '../part/private/part';
import { warn } from '../private/errors';
import { logicalIdFor } from '../private/names';
import { checkTags } from '../private/tags';
import type { RoleOptions } from '../roles/role-options';
import { checkMinorOnly } from '../versions/private/minor-only';
import type { AccessOptions } from './access';
import type {
  ClusterAutoscalerOptions,
  DevicePluginOptions,
  LoadBalancerControllerOptions,
} from './controllers/controller-options';
import type { AwsController, DevicePlugin } from './controllers/controllers';
import type { IEksCluster } from './eks-cluster-interface';
import type { Karpenter, KarpenterOptions } from './karpenter/karpenter';
import type { EksContext } from './private/context';
import type { DataPlane } from './private/data-plane';
import { NodeEntryTags } from './private/node-entry-tags';
import { createPodIdentity, createServiceAccountRole, type OidcProvider } from './private/pod-roles';
import type { AwsEksClusterOptions } from './workload/aws-eks-options';
import { Bindings } from './workload/private/bindings';
import type { Workloads } from './workload/private/workloads';
import type { WorkloadFunctionOptions } from './workload/workload-function-options';
import type {
  AddonOptions,
  FargateProfileOptions,
  PodIdentityOptions,
  ServiceAccountRoleOptions,
} from './workload-options';

/** What every EKS cluster takes, made here or elsewhere. */
export interface EksClusterBaseProps extends ClusterProps {
  /**
   * Takes each add-on that states no version from the lock file that `kube-stacks lock` writes.
   *
   * @default false
   */
  readonly lockAddonVersions?: boolean;

  /**
   * Any new value gives the cluster's present certificate authorities to Auto Scaling groups and to managed groups with a
   * custom image, and rolls those that lacked one. `kube-stacks status` says when EKS has added one.
   *
   * @default - a group reads them when it is made, and with each new minor
   */
  readonly certificateAuthorityRevision?: string;

  /**
   * The tags of the nodes' access entries, in place of those from `Tags.of()`. CloudFormation has refused to change
   * them, so give a new cluster `{}`, and a deployed one the tags that its entries have.
   *
   * @default - those from `Tags.of()`, with a warning if there are any
   */
  readonly nodeAccessTags?: Record<string, string>;

  /**
   * Settings of the Lambda function that applies manifests and charts. It exists only once one of those does.
   *
   * @default - it joins the VPC if it has to
   */
  readonly workloadFunction?: WorkloadFunctionOptions;
}

/** What an EKS cluster offers whether this app owns its control plane or not. */
export abstract class EksClusterBase extends Cluster implements IEksCluster {
  public abstract readonly clusterArn: string;
  public abstract readonly clusterEndpoint: string;
  public abstract readonly oidcIssuerUrl: string;

  /** @internal */
  public abstract readonly _context: EksContext;
  /** @internal */
  public abstract readonly _dataPlane: DataPlane;
  /** @internal */
  public abstract readonly _workloads: Workloads;
  /**
   * Karpenter comes from a cluster file's section, so messages name the file's fields.
   * @internal
   */
  public _karpenterIsFromFile = false;
  /** @internal */
  public readonly _bindings: Bindings = new Bindings(this);

  /** @internal */
  protected abstract readonly _kind: 'eks' | 'attached';
  /** @internal */
  protected readonly _nodeEntryTags: NodeEntryTags;
  /** @internal */
  protected _hasAdministrator = false;

  private securityGroup?: ISecurityGroup;
  private usesPodIdentity = false;

  protected constructor(scope: Construct, id: string, props: EksClusterBaseProps) {
    super(scope, id, props);
    checkMinorOnly(this, 'version', this.version);
    checkMinorOnly(this, 'dataPlaneVersion', this.dataPlaneVersion);
    checkTags(this, 'nodeAccessTags', props.nodeAccessTags);
    this._nodeEntryTags = new NodeEntryTags(props.nodeAccessTags);
    this.node.addValidation({
      validate: () => {
        this._warnAboutOmissions();
        return [];
      },
    });
  }

  /** Rules added to it land in the NodeSupport part, or in the stack of the other side. */
  public get clusterSecurityGroup(): ISecurityGroup {
    return (this.securityGroup ??= SecurityGroup.fromSecurityGroupId(
      this._dataPlane,
      'ClusterSecurityGroup',
      this._context.securityGroupId,
    ));
  }

  /** Access to the private endpoint and the nodes. The default port is the Kubernetes API's. */
  public get connections(): Connections {
    return new Connections({ securityGroups: [this.clusterSecurityGroup], defaultPort: Port.tcp(443) });
  }

  public get workloadSupport(): Construct {
    return this._workloads.support;
  }

  public useHelmLayer(layer: ILayerVersion): void {
    this._workloads.support.useHelmLayer(layer);
  }

  public addWorkload(name: string): Construct {
    return this._workloads.add(name);
  }

  public addAddon(name: string, options: AddonOptions = {}): void {
    this.usesPodIdentity ||= (options.podIdentities ?? []).length > 0;
    this._dataPlane.addons.add(name, options, options.serviceAccountRoleOptions && this._oidcProvider(this).issuerUrl);
  }

  public findAddon(name: string): CfnAddon | undefined {
    return this._dataPlane.addons.find(name);
  }

  public abstract grantAccess(principalArn: string, options: AccessOptions): CfnAccessEntry;

  public addNodeRole(id: string, options?: RoleOptions): IRole {
    return this._dataPlane.roles.create(this._dataPlane, `NodeRole-${id}`, options);
  }

  public keepNodeRole(role: IRole, windows?: boolean): void {
    this._dataPlane.roles.admit(this, role, windows ?? false);
  }

  public addPodIdentity(options: PodIdentityOptions): IRole {
    this.usesPodIdentity = true;
    return createPodIdentity(this._dataPlane, this.clusterName, options);
  }

  public addServiceAccountRole(options: ServiceAccountRoleOptions): IRole {
    const role = createServiceAccountRole(this._dataPlane, this._oidcProvider(this), options);
    const name = role.node.scope?.node.id ?? '';
    this._dataPlane.part.output(
      logicalIdFor(name),
      role.roleArn,
      "The value of the service account's eks.amazonaws.com/role-arn annotation",
    );
    return role;
  }

  public addFargateProfile(name: string, options: FargateProfileOptions): CfnFargateProfile {
    return this._dataPlane.addFargateProfile(name, options);
  }

  public addKarpenter(options: KarpenterOptions = {}): Karpenter {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- it loads aws-sqs and aws-events, which most apps never need
    const lazy: typeof import('./karpenter/private/installation') = require('./karpenter/private/installation');
    return lazy.addKarpenter(this, options);
  }

  public addLoadBalancerController(options: LoadBalancerControllerOptions = {}): AwsController {
    return controllers().addLoadBalancerController(this, options);
  }

  public addClusterAutoscaler(options: ClusterAutoscalerOptions = {}): AwsController {
    return controllers().addClusterAutoscaler(this, options);
  }

  public addNvidiaDevicePlugin(options: DevicePluginOptions = {}): DevicePlugin {
    return controllers().addNvidiaDevicePlugin(this, options);
  }

  public addNeuronDevicePlugin(options: DevicePluginOptions = {}): DevicePlugin {
    return controllers().addNeuronDevicePlugin(this, options);
  }

  public toAwsEksCluster(scope: Construct, id: string, options: AwsEksClusterOptions): IAwsEksCluster {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- it loads the L2s of aws-eks, which most apps never need
    const lazy: typeof import('./workload/private/aws-eks-cluster') = require('./workload/private/aws-eks-cluster');
    return lazy.awsEksCluster(scope, id, this, options);
  }

  /**
   * Adds the provider if it is ours to add. An error names `user`.
   *
   * @internal
   */
  public abstract _oidcProvider(user: Construct): OidcProvider;

  /** @internal */
  public _noteAccess({ policies = [] }: AccessOptions): void {
    this._hasAdministrator ||= policies.some(
      ({ policyArn, namespaces }) => policyArn.endsWith('/AmazonEKSClusterAdminPolicy') && !namespaces,
    );
  }

  /**
   * Whether the pod identity agent may run on every node although this app does not install it.
   *
   * @internal
   */
  protected abstract _hasOtherAgents(): boolean;

  /** @internal */
  protected _createNodeGroup(part: Part, spec: NodeGroupSpec): NodeGroup {
    checkMinorOnly(part.scope, 'version', spec.version);
    return this._dataPlane.addNodeGroup(part, spec);
  }

  /** @internal */
  protected _describe(): Pick<
    ClusterManifest,
    'kind' | 'addons' | 'contents' | 'bindings' | 'controllers' | 'nodePools' | 'details'
  > {
    const { controllers, nodePools } = this._workloads;
    return {
      kind: this._kind,
      addons: this._dataPlane.addons.describe(),
      contents: this._workloads.describe(),
      bindings: this._bindings.describe(),
      controllers: controllers.length > 0 ? controllers : undefined,
      nodePools: nodePools.length > 0 ? nodePools : undefined,
      details: {},
    };
  }

  /**
   * Runs at synthesis, when nothing more will be added.
   *
   * @internal
   */
  protected _warnAboutOmissions(): void {
    this._dataPlane.warnAboutWaitingAddons(this.nodeGroups.length > 0);
    const setting = this._configFile ? `the annotation ${Annotation.NODE_ACCESS_TAGS}` : 'nodeAccessTags';
    this._nodeEntryTags.warnIfLoose(this._dataPlane, setting);
    const needsAgent = this.usesPodIdentity || this._bindings.hasPodIdentity;
    if (needsAgent && !this._hasOtherAgents() && !this._dataPlane.addons.has('eks-pod-identity-agent')) {
      warn(
        this._dataPlane,
        'noPodIdentityAgent',
        "pod identity needs its agent; call addAddon('eks-pod-identity-agent')",
      );
    }
  }
}

function controllers(): typeof import('./controllers/private') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- an app with no controller loads none of this
  return require('./controllers/private');
}
