import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import type { CfnAccessEntry } from 'aws-cdk-lib/aws-eks';
import { Aws, Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import type { AccessOptions } from '../access';
import { IpFamily } from '../control-plane-options';
import type { EksClusterAttributes } from '../eks-cluster-attributes';
import { EksClusterBase } from '../eks-cluster-base';
import { placeFunction } from '../workload/private/placement';
import { Workloads } from '../workload/private/workloads';
import type { EksContext } from './context';
import { DataPlane } from './data-plane';
import { existingOidcProvider, type OidcProvider } from './pod-roles';
import { createEksSupport } from './support';

/** Groups and add-ons for a cluster that something else owns. Nothing here can change or delete that cluster. */
export class AttachedCluster extends EksClusterBase {
  public readonly vpc: IVpc;
  /** @internal */
  public readonly _context: EksContext;
  /** @internal */
  public readonly _dataPlane: DataPlane;
  /** @internal */
  public readonly _workloads: Workloads;
  /** @internal */
  protected readonly _kind = 'attached';

  public constructor(
    scope: Construct,
    id: string,
    private readonly attributes: EksClusterAttributes,
  ) {
    super(scope, id, attributes);
    for (const required of ['clusterName', 'vpc', 'clusterSecurityGroupId'] as const) {
      if (!attributes[required]) fail(this, `${required} is missing; 'aws eks describe-cluster' shows it`);
    }
    this.vpc = attributes.vpc;
    this._context = {
      ...createEksSupport(this._layout, this.clusterName),
      clusterName: this.clusterName,
      ipv6: attributes.ipFamily === IpFamily.IPV6,
      securityGroupId: attributes.clusterSecurityGroupId,
      lock: this._lock,
      accessEntries: attributes.accessEntries ?? true,
      nodeEntryTags: this._nodeEntryTags,
      certificateAuthorityRevision: attributes.certificateAuthorityRevision,
    };
    this._dataPlane = new DataPlane(this._layout.addPart('node-support'), {
      context: this._context,
      layout: this._layout,
      vpc: this.vpc,
      minor: this.dataPlaneVersion.minor,
      lockAddonVersions: attributes.lockAddonVersions ?? false,
      defaultAddons: [],
      hasOtherNodes: true,
    });
    // The endpoint may be private, and the function reaches it from wherever nodes do.
    const hasPrivateSubnets = (): boolean => this.vpc.privateSubnets.length + this.vpc.isolatedSubnets.length > 0;
    this._workloads = new Workloads(this, {
      options: attributes.workloadFunction,
      place: (where) => placeFunction(where, this.vpc, attributes.workloadFunction, hasPrivateSubnets()),
    });
    this._publishManifest(this._context.support.part);
  }

  public get clusterArn(): string {
    const { account, region } = Stack.of(this._dataPlane);
    // Pseudo parameters have the same value in every stack, so none has to export them.
    const place = `${isKnown(region) ? region : Aws.REGION}:${isKnown(account) ? account : Aws.ACCOUNT_ID}`;
    return `arn:${Aws.PARTITION}:eks:${place}:cluster/${this.clusterName}`;
  }

  public get clusterEndpoint(): string {
    return this.attributes.clusterEndpoint ?? this.lacks('clusterEndpoint', 'endpoint');
  }

  public get oidcIssuerUrl(): string {
    return this.attributes.oidcIssuerUrl ?? this.lacks('oidcIssuerUrl', 'identity.oidc.issuer');
  }

  public grantAccess(principalArn: string, options: AccessOptions): CfnAccessEntry {
    return this._dataPlane.access.grant(principalArn, options);
  }

  /** @internal */
  public _oidcProvider(user: Construct): OidcProvider {
    if (!this.attributes.oidcIssuerUrl) {
      fail(
        user,
        "a service account role needs the cluster's OIDC issuer; pass oidcIssuerUrl to EksCluster.fromAttributes()",
      );
    }
    return existingOidcProvider(this.oidcIssuerUrl);
  }

  /** @internal */
  protected _hasOtherAgents(): boolean {
    return true;
  }

  private lacks(attribute: keyof EksClusterAttributes, field: string): never {
    return fail(
      this,
      `${attribute} is not known for an attached cluster; pass ${attribute} to EksCluster.fromAttributes(), with the value of cluster.${field} in 'aws eks describe-cluster'`,
    );
  }
}
