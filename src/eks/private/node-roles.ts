import { CfnAccessEntry } from 'aws-cdk-lib/aws-eks';
import { type IRole, type Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { CfnResource } from 'aws-cdk-lib/core';
import type { Construct, IDependable } from 'constructs';
import type { NodeGroupSpec } from '../../node-group/private/spec';
import type { Part } from '../../part/private/part';
import { fail } from '../../private/errors';
import { actionsOf, allow, grantWithWildcards, regionalArn } from '../../private/iam';
import { keyFor } from '../../private/rendering';
import { createRole } from '../../roles/private/roles';
import type { RoleOptions } from '../../roles/role-options';
import type { EksContext } from './context';

export interface NodeIdentity {
  readonly role: IRole;
  /** For use in the group's part. */
  readonly roleArn: string;
  readonly roleName: string;
  /** What has to exist in the group's part before its nodes start. */
  readonly prerequisites: IDependable[];
}

interface SharedRole {
  readonly arn: string;
  readonly name: string;
  readonly windows: boolean;
}

/** The roles of a cluster's nodes, each with exactly one access entry. */
export class NodeRoles {
  private readonly owners = new Map<IRole, string>();
  private readonly shared = new Map<string, SharedRole>();

  public constructor(
    private readonly context: EksContext,
    private readonly nodeSupport: Part,
    private readonly sharedScope: Construct,
  ) {}

  public forGroup(scope: Construct, spec: NodeGroupSpec): NodeIdentity {
    return this.forNodes(scope, `the node group '${spec.name}'`, spec.system === 'windows', spec.options);
  }

  /** An own role has its entry beside it. A supplied role's entry outlives any one user. Messages quote `owner`. */
  public forNodes(
    scope: Construct,
    owner: string,
    windows: boolean,
    options: Pick<NodeGroupSpec['options'], 'role' | 'roleOptions'>,
  ): NodeIdentity {
    const supplied = options.role;
    if (supplied) {
      const { arn, name } = this.admit(scope, supplied, windows);
      return { role: supplied, roleArn: arn, roleName: name, prerequisites: [] };
    }
    // An entry's type cannot change and a role has only one entry, so going to or from Windows takes a new role.
    const prefix = windows ? 'Windows' : '';
    const role = this.create(scope, `${prefix}Role`, options.roleOptions);
    this.owners.set(role, owner);
    const entry = this.entry(scope, `${prefix}AccessEntry`, role.roleArn, windows);
    return { role, roleArn: role.roleArn, roleName: role.roleName, prerequisites: entry ? [role, entry] : [role] };
  }

  public create(scope: Construct, id: string, options?: RoleOptions): Role {
    const { ipv6 } = this.context;
    const policies = [
      'AmazonEKSWorkerNodePolicy',
      'AmazonEC2ContainerRegistryPullOnly',
      ...(ipv6 ? [] : ['AmazonEKS_CNI_Policy']),
    ];
    const role = createRole(scope, id, new ServicePrincipal('ec2.amazonaws.com'), policies, options);
    if (ipv6) grantIpv6Networking(role);
    return role;
  }

  /**
   * Groups use the role through values that NodeSupport shares. CloudFormation then refuses to drop the entry while
   * a deployed group needs it, even one that has left the source.
   */
  public admit(scope: Construct, role: IRole, windows: boolean): SharedRole {
    const owner = this.owners.get(role);
    if (owner) {
      fail(scope, `role belongs to ${owner}, and would be deleted with it; give both a role from addNodeRole()`);
    }
    const key = keyFor(this.sharedScope, role.roleArn);
    let shared = this.shared.get(key);
    if (!shared) {
      this.entry(this.sharedScope, `NodeAccess${key}`, role.roleArn, windows);
      const arn = this.nodeSupport.share(`NodeRoleArn${key}`, role.roleArn);
      shared = { arn, name: this.nodeSupport.share(`NodeRoleName${key}`, role.roleName), windows };
      this.shared.set(key, shared);
    }
    if (shared.windows !== windows) {
      fail(
        scope,
        `role ${role.node.path} is used by Linux and by Windows nodes, but its access entry can be for only one of those; use a separate role for each`,
      );
    }
    return shared;
  }

  private entry(scope: Construct, id: string, principalArn: string, windows: boolean): CfnResource | undefined {
    if (!this.context.accessEntries) return undefined;
    const { clusterName, nodeEntryTags } = this.context;
    const type = windows ? 'EC2_WINDOWS' : 'EC2_LINUX';
    return nodeEntryTags.add(new CfnAccessEntry(scope, id, { clusterName, principalArn, type }));
  }
}

/** AWS has no managed policy for the CNI in IPv6 mode. */
function grantIpv6Networking(role: Role): void {
  const reads = actionsOf({
    ec2: 'DescribeInstances DescribeInstanceTypes DescribeNetworkInterfaces DescribeSecurityGroups DescribeSubnets DescribeTags',
  });
  const statements = [
    allow(reads, ['*']),
    allow(['ec2:AssignIpv6Addresses', 'ec2:CreateTags'], [regionalArn('ec2', 'network-interface/*')]),
  ];
  grantWithWildcards(
    role,
    statements,
    "The CNI works on interfaces that are made at run time; '*' is for Describe calls that take no resource.",
  );
}
