import { resolve } from 'node:path';
import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import { type Environment, Lazy, type Stack, type StackProps, Token } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import type { AmiRelease } from '../ami/ami-release';
import { NOTHING } from '../contract/deployed';
import { LOCK_FILE_NAME } from '../contract/lock-file';
import {
  ATTACHMENT_MANIFEST_FORMAT,
  CLUSTER_METADATA_TYPE,
  type ClusterManifest,
  isWorkloadRole,
  MANIFEST_FORMAT,
  UNRESOLVED,
  POOL_MANIFEST_FORMAT,
  WORKLOAD_MANIFEST_FORMAT,
} from '../contract/manifest';
import { compareVersions } from '../contract/versions';
import type { VpcOptions } from '../network/vpc-options';
import type { NodeGroup } from '../node-group/node-group';
import type { NodeGroupOptions } from '../node-group/node-group-options';
import { type NodeGroupSpec, resolveNodeGroup } from '../node-group/private/spec';
import type { Part } from '../part/private/part';
import { refuseOptions } from '../private/checks';
import { environmentAround } from '../private/stacks';
import type { KubernetesVersion } from '../versions/kubernetes-version';
import { Lock } from '../versions/private/lock';
import type { ICluster } from './cluster-interface';
import { callSite } from './private/call-site';
import { Layout } from './private/layout';
import { checkAttachmentName, checkClusterName, checkNodeGroupName, checkSkew, checkVersion } from './private/validate';
import { StackLayout } from './stack-layout';

/** The properties that EKS clusters and self-managed clusters share. */
export interface ClusterProps {
  /** The Kubernetes version of the control plane. */
  readonly version: KubernetesVersion;

  /**
   * The cluster's name, which also starts the name of each stack. Changing it creates a new cluster.
   *
   * @default - the construct's path, with `-` for `/`
   */
  readonly clusterName?: string;

  /**
   * The account and region.
   *
   * @default - those of the VPC that you supply, or of the enclosing stack or stage, or else wherever the app is deployed
   */
  readonly env?: Environment;

  /**
   * Whether the cluster's parts are top-level stacks, nested stacks, or resources in the enclosing stack.
   *
   * @default StackLayout.SEPARATE
   */
  readonly layout?: StackLayout;

  /**
   * The Kubernetes version of the add-ons, node groups and node pools. Set it to the old version to upgrade only the control plane.
   *
   * @default - the same as `version`
   */
  readonly dataPlaneVersion?: KubernetesVersion;

  /**
   * Which AMI release the node groups and node pools run, unless one sets its own `release`.
   *
   * @default AmiRelease.latest()
   */
  readonly release?: AmiRelease;

  /**
   * The file that `kube-stacks lock` writes and `AmiRelease.locked()` reads.
   *
   * @default - `kube-stacks.lock.json` in the folder where the app runs
   */
  readonly lockFile?: string;
}

/**
 * The base class of `EksCluster` and `SelfManagedCluster`: a Kubernetes cluster whose parts can each be deployed by
 * itself.
 */
export abstract class Cluster extends Construct implements ICluster {
  public readonly clusterName: string;
  public readonly version: KubernetesVersion;
  /** The version that add-ons and node groups follow. */
  public readonly dataPlaneVersion: KubernetesVersion;
  /** Whether the cluster's parts are top-level stacks, nested stacks, or resources in the enclosing stack. */
  public readonly layout: StackLayout;
  public abstract readonly vpc: IVpc;

  /** @internal */
  public readonly _layout: Layout;
  /** @internal */
  public readonly _lock: Lock;
  /** @internal */
  public readonly _defaultRelease?: AmiRelease;
  /**
   * The cluster file that this cluster comes from.
   *
   * @internal
   */
  public _configFile?: string;

  private readonly declaredAt = callSite();
  private readonly groups: NodeGroup[] = [];
  private readonly groupNames = new Map<string, string>();

  protected constructor(scope: Construct, id: string, props: ClusterProps) {
    super(scope, id);
    // These traces are slow to take and would all point into this library. `cdk --debug` still records them.
    this.node.setContext('aws:cdk:disable-creation-stack-traces', true);
    checkVersion(this, 'version', props?.version);
    this.clusterName = props.clusterName ?? this.node.path.replace(/[^A-Za-z0-9_-]+/g, '-');
    this.version = props.version;
    this.dataPlaneVersion = props.dataPlaneVersion ?? props.version;
    this.layout = props.layout ?? StackLayout.SEPARATE;
    this._defaultRelease = props.release;
    checkClusterName(this, this.clusterName);
    checkSkew(this, 'dataPlaneVersion', this.dataPlaneVersion, this.version);
    // Every kind of cluster takes a VPC, which only an attached one requires.
    const where = props as VpcOptions;
    if (where.vpc) {
      refuseOptions(
        this,
        where,
        ['network'],
        'configures a new VPC, but vpc passes an existing one; leave one of them out',
      );
    }

    this._lock = new Lock(resolve(props.lockFile ?? LOCK_FILE_NAME));
    const { attachmentName } = props as { readonly attachmentName?: string };
    checkAttachmentName(this, attachmentName);
    const env = props.env ?? environmentAround(where.vpc) ?? environmentAround(scope);
    this._layout = Layout.of(this, this.layout, env, attachmentName);
  }

  public get nodeGroups(): NodeGroup[] {
    return [...this.groups];
  }

  /** The top-level stacks that hold the cluster, for example to make a stack of yours depend on them. */
  public get stacks(): Stack[] {
    return [...new Set(this._layout.parts.map((part) => part.topStack))];
  }

  public addNodeGroup(name: string, options: NodeGroupOptions = {}): NodeGroup {
    checkNodeGroupName(this, name, this.groupNames);
    return this._layout.addNodeGroup(name, options, (part) => this.buildNodeGroup(part, name, options));
  }

  /** @internal */
  public _nodeGroupStackProps(name: string): StackProps {
    checkNodeGroupName(this, name, this.groupNames);
    return this._layout.nodeGroupStackProps(name);
  }

  /** @internal */
  public _fillNodeGroupStack(stack: Stack, name: string, options: NodeGroupOptions): NodeGroup {
    return this.buildNodeGroup(this._layout.adoptNodeGroupStack(stack, name), name, options);
  }

  /**
   * Fills a group's part, and says which parts it depends on.
   *
   * @internal
   */
  protected abstract _createNodeGroup(part: Part, spec: NodeGroupSpec): NodeGroup;

  /** @internal */
  protected abstract _describe(): Pick<
    ClusterManifest,
    'kind' | 'addons' | 'contents' | 'bindings' | 'controllers' | 'nodePools' | 'details'
  >;

  /**
   * Describes the cluster to the command, in this part's metadata. Call it once.
   *
   * @internal
   */
  protected _publishManifest(part: Part): void {
    // Resolving a token here would make this part depend on wherever the token points.
    const withoutTokens = (_key: string, value: unknown): unknown => {
      if (typeof value === 'object' || !Token.isUnresolved(value)) return value;
      return typeof value === 'string' ? UNRESOLVED : undefined;
    };
    const json = Lazy.string({ produce: () => JSON.stringify(this.manifest(), withoutTokens) });
    part.scope.node.addMetadata(CLUSTER_METADATA_TYPE, json);
  }

  /**
   * Where the parts share a rollback, the highest minor that the groups, and any `others`, reach in the same update.
   *
   * @internal
   */
  protected _sharedDataPlaneMinor(others: () => KubernetesVersion[] = () => []): string | undefined {
    if (!this._layout.sharedRollback) return undefined;
    const minors = (): string[] =>
      [...others(), ...this.groups.map(({ version }) => version)].map(({ minor }) => minor);
    return Lazy.string({ produce: () => minors().sort(compareVersions).at(-1) ?? NOTHING });
  }

  private buildNodeGroup(part: Part, name: string, options: NodeGroupOptions): NodeGroup {
    if (options.version) checkSkew(part.scope, 'version', options.version, this.version);
    const defaults = { version: this.dataPlaneVersion, release: this._defaultRelease, vpc: this.vpc };
    const group = this._createNodeGroup(part, resolveNodeGroup(part.scope, name, options, defaults));
    this.groups.push(group);
    this.groupNames.set(name.toLowerCase(), name);
    return group;
  }

  /** The lowest that describes this cluster, so that older commands read what they can. */
  private manifestFormat(): number {
    const roles = this._layout.parts.map(({ identity }) => identity.role);
    if (roles.includes('node-pool')) return POOL_MANIFEST_FORMAT;
    if (roles.some(isWorkloadRole)) return WORKLOAD_MANIFEST_FORMAT;
    return this._layout.attachment ? ATTACHMENT_MANIFEST_FORMAT : MANIFEST_FORMAT;
  }

  private manifest(): ClusterManifest {
    return {
      format: this.manifestFormat(),
      name: this.clusterName,
      attachment: this._layout.attachment,
      path: this.node.path,
      layout: this.layout,
      version: this.version.version,
      dataPlaneVersion: this.dataPlaneVersion.version,
      declaredAt: this._configFile ?? this.declaredAt,
      configFile: this._configFile,
      lockFile: this._lock.path,
      parts: this._layout.parts.map((part) => part.describe()),
      nodeGroups: this.groups.map((group) => group._manifest),
      ...this._describe(),
    };
  }
}
