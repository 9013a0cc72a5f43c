import type { CfnPodIdentityAssociation } from 'aws-cdk-lib/aws-eks';
import type { IGrantable, IPrincipal, IRole } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import type { IEksCluster } from '../eks-cluster-interface';
import { associate, serviceAccountKey } from '../private/pod-roles';
import type { PodIdentityOptions } from '../workload-options';
import { eksClusterOf } from './private/content';
import { pinLogicalIds } from './private/pinned-ids';

/** Properties of a `PodIdentity`. */
export interface PodIdentityProps extends PodIdentityOptions {
  /** The cluster, which has to be in the same account and region. */
  readonly cluster: IEksCluster;
}

/**
 * Gives a service account a role through EKS Pod Identity. The role and the association stay in the stack that declares
 * them. The service account is yours to create.
 *
 * A pod that starts first gets no credentials, so make its chart or manifest depend on this construct.
 */
export class PodIdentity extends Construct implements IGrantable {
  /** The role that the pods get. */
  public readonly role: IRole;
  public readonly grantPrincipal: IPrincipal;
  /** The name to give as the pods' `serviceAccountName`. */
  public readonly serviceAccountName: string;
  /** The association resource. */
  public readonly cfnAssociation: CfnPodIdentityAssociation;

  constructor(scope: Construct, id: string, props: PodIdentityProps) {
    super(scope, id);
    const cluster = eksClusterOf(this, props.cluster);
    const key = serviceAccountKey(this, props);

    // It does not wait for the role's policies: `cdk import` leaves those out, and would be left with a broken reference.
    const { role, association } = associate(this, cluster.clusterName, props);
    pinLogicalIds(this, cluster, `PodIdentity:${key}`);
    cluster._bindings.add(this, association);

    this.role = role;
    this.grantPrincipal = role;
    this.serviceAccountName = props.serviceAccount;
    this.cfnAssociation = association;
  }
}
