import type { CfnAccessEntry } from 'aws-cdk-lib/aws-eks';
import type { IGrantable, IPrincipal, IRole, IUser } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { fail } from '../../private/errors';
import { keyFor } from '../../private/rendering';
import type { AccessOptions } from '../access';
import type { IEksCluster } from '../eks-cluster-interface';
import { AccessEntries } from '../private/access-entries';
import { eksClusterOf } from './private/content';
import { pinLogicalIds } from './private/pinned-ids';

/** Properties of a `ClusterAccess`. Give one of `role` and `user`. */
export interface ClusterAccessProps extends AccessOptions {
  /** The cluster, which has to be in the same account and region. */
  readonly cluster: IEksCluster;

  /**
   * The role to let in.
   *
   * @default - `user` is let in
   */
  readonly role?: IRole;

  /**
   * The IAM user to let in.
   *
   * @default - `role` is let in
   */
  readonly user?: IUser;
}

/** Lets an IAM role or user into an EKS cluster, with an access entry that stays in the stack that declares it. */
export class ClusterAccess extends Construct implements IGrantable {
  public readonly grantPrincipal: IPrincipal;
  /** The access entry resource. */
  public readonly cfnAccessEntry: CfnAccessEntry;

  constructor(scope: Construct, id: string, props: ClusterAccessProps) {
    super(scope, id);
    const { role, user } = props;
    const cluster = eksClusterOf(this, props.cluster);
    const principalArn = role?.roleArn ?? user?.userArn;
    if (!principalArn || (role && user)) {
      fail(this, 'give exactly one of role and user; for an ARN, pass Role.fromRoleArn() as role');
    }

    this.grantPrincipal = (role ?? user)!;
    this.cfnAccessEntry = new AccessEntries(this, cluster._context).grant(principalArn, props);
    pinLogicalIds(this.cfnAccessEntry, cluster, `ClusterAccess:${keyFor(this, principalArn)}`);
    cluster._bindings.add(this, this.cfnAccessEntry);
    cluster._noteAccess(props);
  }
}
