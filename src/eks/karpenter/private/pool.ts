import type { Connections } from 'aws-cdk-lib/aws-ec2';
import { CfnInstanceProfile, CfnPolicy, type IRole, PolicyDocument, type PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Duration } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { imageOutput, NODE_CLASS, NODE_POOL, NodePoolOutput } from '../../../contract/node-pools';
import { type ClusterFactsRequest, ResourceType } from '../../../contract/requests';
import type { Part } from '../../../part/private/part';
import { connectionsIn } from '../../../private/connections';
import { acknowledgeWildcards } from '../../../private/findings';
import type { RoleOptions } from '../../../roles/role-options';
import type { KubernetesVersion } from '../../../versions/kubernetes-version';
import { addGuard } from '../../controllers/private/guard';
import { KubernetesManifest } from '../../workload/kubernetes-manifest';
import { NodePool } from '../node-pool';
import type { NodePoolOptions } from '../node-pool-options';
import { poolImages } from './images';
import { nodeClassSpec } from './node-class';
import { nodePoolSpec } from './node-pool-object';
import { passRole, useDiskKey } from './policy';
import { type InstalledKarpenter, type PoolSpec, resolvePool } from './spec';

const DEFAULT_TIMEOUT = Duration.minutes(10);

/** What a pool takes from Karpenter's own part. */
export interface PoolHost extends InstalledKarpenter {
  readonly nodeRole: IRole;
  readonly nodeRoleOptions?: RoleOptions;
  /** These two are shared values. */
  readonly instanceProfile: string;
  readonly controllerRoleName: string;
}

/** A pool's part: its images, and the manifest with its two objects. */
export class Pool extends NodePool {
  public readonly version: KubernetesVersion;
  public readonly role: IRole;
  private cachedConnections?: Connections;

  public constructor(
    part: Part,
    public readonly nodePoolName: string,
    options: NodePoolOptions,
    private readonly host: PoolHost,
  ) {
    super(part.scope, 'Default');
    const { cluster } = host;
    const context = cluster._context;
    const spec = resolvePool(this, nodePoolName, options, host);
    this.version = spec.version;
    const images = poolImages(this, part, context, spec);

    // What the nodes need from before the first starts until the last has gone.
    const nodes = new Construct(this, 'Nodes');
    const { role, instanceProfile } = this.identity(nodes, spec);
    this.role = role;
    // It fails if the pool would be ahead of the live control plane.
    const facts: ClusterFactsRequest = { ClusterName: context.clusterName, Version: spec.version.minor };
    const versionCheck = context.support.request(this, 'VersionCheck', ResourceType.CLUSTER_FACTS, facts);

    const imageIds = images.map(({ imageId }) => imageId);
    const metadata = { name: nodePoolName };
    const manifest = new KubernetesManifest(this, 'Manifest', {
      cluster,
      // They are deleted in reverse. The class then stays until the pool's last node has gone.
      objects: [
        {
          ...NODE_CLASS,
          metadata,
          spec: nodeClassSpec(this, spec, { context, imageIds, instanceProfile, roleOptions: host.nodeRoleOptions }),
        },
        { ...NODE_POOL, metadata, spec: nodePoolSpec(this, spec) },
      ],
      timeout: options.timeout ?? DEFAULT_TIMEOUT,
      revision: options.revision,
    });
    const guard = addGuard(this, cluster, {
      controller: 'karpenter',
      nodePool: nodePoolName,
      timeout: options.timeout,
      protects: [nodes],
    });
    manifest.node.addDependency(guard, versionCheck);

    part.output(NodePoolOutput.VERSION, spec.version.minor);
    for (const image of images) part.output(imageOutput(image.manifest.architecture), image.imageId);
    cluster._workloads.nodePools.push({
      name: nodePoolName,
      version: spec.version.version,
      ownVersion: options.version !== undefined,
      amiFamily: spec.amiFamily,
      labels: options.labels ?? {},
      taints: options.taints ?? [],
      images: images.map((image) => image.manifest),
    });
  }

  public get connections(): Connections {
    return (this.cachedConnections ??= connectionsIn(
      this,
      'ClusterSecurityGroup',
      this.host.cluster._context.securityGroupId,
    ));
  }

  /** Also gives the controller what only this pool needs, in this pool's stack. */
  private identity(scope: Construct, spec: PoolSpec): { role: IRole; instanceProfile: string } {
    const { cluster, nodeRole, nodeRoleOptions, instanceProfile } = this.host;
    const { disk, additionalDisks = [] } = spec.options;
    const keys = new Set([disk, ...additionalDisks].flatMap((each) => each?.encryptionKey ?? []));
    const forKeys = [...keys].map(useDiskKey);
    if (spec.system !== 'windows') {
      this.grantController(scope, forKeys);
      return { role: nodeRole, instanceProfile };
    }
    // EKS gives a role one kind of access entry, and Windows nodes need their own kind.
    cluster._dataPlane.supportWindows(this, spec.amiFamily);
    const roleOptions = { ...nodeRoleOptions, roleName: undefined };
    const own = cluster._dataPlane.roles.forNodes(scope, `the node pool '${spec.name}'`, true, { roleOptions });
    this.grantController(scope, [passRole(own.roleArn), ...forKeys]);
    return { role: own.role, instanceProfile: new CfnInstanceProfile(scope, 'Profile', { roles: [own.roleName] }).ref };
  }

  private grantController(scope: Construct, statements: PolicyStatement[]): void {
    if (statements.length === 0) return;
    const policy = new CfnPolicy(scope, 'ControllerPolicy', {
      policyName: `NodePool-${this.nodePoolName}`,
      roles: [this.host.controllerRoleName],
      policyDocument: new PolicyDocument({ statements }),
    });
    acknowledgeWildcards(policy, statements, 'A condition limits this to the key that has the alias.');
  }
}
