import { CfnAccessEntry } from 'aws-cdk-lib/aws-eks';
import { type IRole, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Aws } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { fail } from '../../private/errors';
import { allow, grantWithWildcards, regionalArn } from '../../private/iam';
import { createRole } from '../../roles/private/roles';
import type { RoleOptions } from '../../roles/role-options';
import type { EksContext } from './context';

/** For machines outside AWS that get their credentials from a Systems Manager hybrid activation. */
export function createHybridNodeRole(scope: Construct, context: EksContext, options?: RoleOptions): IRole {
  const { clusterName, nodeEntryTags } = context;
  if (scope.node.tryFindChild('HybridNodeRole')) {
    fail(scope, 'the cluster already has a hybrid node role; use the one that the first addHybridNodeRole() returned');
  }
  const ssm = new ServicePrincipal('ssm.amazonaws.com', {
    conditions: { StringEquals: { 'aws:SourceAccount': Aws.ACCOUNT_ID } },
  });
  const policies = ['AmazonSSMManagedInstanceCore', 'AmazonEC2ContainerRegistryPullOnly'];
  const role = createRole(scope, 'HybridNodeRole', ssm, policies, options);
  const clusterArn = regionalArn('eks', `cluster/${clusterName}`);
  const statements = [
    allow(['eks:DescribeCluster', 'eks-auth:AssumeRoleForPodIdentity'], [clusterArn]),
    allow(['ssm:DescribeInstanceInformation'], ['*']),
    allow(['ssm:DeregisterManagedInstance'], [regionalArn('ssm', 'managed-instance/*')], {
      StringEquals: { 'ssm:resourceTag/EKSClusterARN': clusterArn },
    }),
  ];
  grantWithWildcards(role, statements, 'A node that leaves deregisters itself, and its id is not known in advance.');
  nodeEntryTags.add(
    new CfnAccessEntry(scope, 'HybridNodeAccess', { clusterName, principalArn: role.roleArn, type: 'HYBRID_LINUX' }),
  );
  return role;
}
