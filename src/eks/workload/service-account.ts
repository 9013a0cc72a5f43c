import type { IGrantable, IPrincipal, IRole } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { ROLE_ANNOTATION } from '../../contract/service-accounts';
import { fail } from '../../private/errors';
import { checkSuppliedRole } from '../../roles/private/roles';
import type { RoleOptions } from '../../roles/role-options';
import type { IEksCluster } from '../eks-cluster-interface';
import { existingOidcProvider, serviceAccountKey, webIdentityRole } from '../private/pod-roles';
import { KubernetesManifest } from './kubernetes-manifest';
import { eksClusterOf } from './private/content';
import { pinLogicalIds } from './private/pinned-ids';

/** Properties of a `ServiceAccount`. */
export interface ServiceAccountProps {
  /** The cluster, which has to be in the same account and region. */
  readonly cluster: IEksCluster;

  /** The service account's namespace. */
  readonly kubernetesNamespace: string;

  /**
   * Creates the namespace if it is missing. It is never deleted, and a manifest may declare it too.
   *
   * @default true
   */
  readonly createNamespace?: boolean;

  /** The service account's name. */
  readonly serviceAccount: string;

  /**
   * A role that trusts the cluster's OIDC provider for this service account.
   *
   * @default - a role is created
   */
  readonly role?: IRole;

  /**
   * Settings of the role that is created when you pass none.
   *
   * @default - no permissions
   */
  readonly roleOptions?: RoleOptions;

  /**
   * Labels of the service account.
   *
   * @default - none
   */
  readonly labels?: Record<string, string>;

  /**
   * Annotations of the service account.
   *
   * @default - only the one that names the role
   */
  readonly annotations?: Record<string, string>;

  /**
   * Takes over a service account that already exists. Without this, the deploy fails if it exists. An adopted service
   * account is never deleted.
   *
   * @default false
   */
  readonly adopt?: boolean;

  /**
   * Any text. Changing it applies the service account again, which restores it if it was edited or deleted in the
   * cluster.
   *
   * @default - it is applied only when it changes
   */
  readonly revision?: string;
}

/**
 * A Kubernetes service account with a role that it assumes through the cluster's OIDC provider (IRSA). The role stays in
 * the stack that declares it.
 */
export class ServiceAccount extends Construct implements IGrantable {
  /** The role that the pods get. */
  public readonly role: IRole;
  public readonly grantPrincipal: IPrincipal;
  /** The name to give as the pods' `serviceAccountName`. */
  public readonly serviceAccountName: string;

  constructor(scope: Construct, id: string, props: ServiceAccountProps) {
    super(scope, id);
    const { kubernetesNamespace: namespace, serviceAccount: name, labels, annotations, adopt, revision } = props;
    const cluster = eksClusterOf(this, props.cluster);
    const key = serviceAccountKey(this, props);
    checkSuppliedRole(this, props, 'role', 'roleOptions');
    if (annotations?.[ROLE_ANNOTATION] !== undefined) {
      fail(
        this,
        `annotations has ${ROLE_ANNOTATION}, which this construct sets itself; remove the annotation, and pass its role in the role property`,
      );
    }
    cluster._bindings.addServiceAccount(this, key);

    const { issuerUrl, resource: provider } = cluster._oidcProvider(this);
    // The provider's ARN follows from the issuer, so NodeSupport has nothing to export.
    this.role = props.role ?? webIdentityRole(this, existingOidcProvider(issuerUrl), props, props.roleOptions);
    if (!props.role) pinLogicalIds(this.role, cluster, `ServiceAccount:${key}:Role`);
    this.grantPrincipal = this.role;
    this.serviceAccountName = name;

    const metadata = { name, namespace, labels, annotations: { ...annotations, [ROLE_ANNOTATION]: this.role.roleArn } };
    const objects = [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata }];
    const createNamespaces = props.createNamespace ?? true;
    const manifest = new KubernetesManifest(this, 'Manifest', { cluster, objects, adopt, revision, createNamespaces });
    if (provider) manifest.node.addDependency(provider);
  }
}
