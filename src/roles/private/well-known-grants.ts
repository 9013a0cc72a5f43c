import type { IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Aws } from 'aws-cdk-lib/core';
import { actionsOf, allow, awsManagedPolicy } from '../../private/iam';
import { WellKnownPolicy } from '../well-known-policy';

/** The permissions land in the role's own stack. */
export function attachWellKnownPolicies(role: IRole, policies: WellKnownPolicy[] = []): void {
  for (const policy of new Set(policies)) {
    const granted = GRANTS[policy];
    if (typeof granted === 'string') role.addManagedPolicy(awsManagedPolicy(granted));
    else granted().forEach((statement) => role.addToPrincipalPolicy(statement));
  }
}

/** The name of an AWS managed policy where one fits, otherwise statements. */
const GRANTS: Record<WellKnownPolicy, string | (() => PolicyStatement[])> = {
  [WellKnownPolicy.EBS_CSI]: 'service-role/AmazonEBSCSIDriverPolicy',
  [WellKnownPolicy.EFS_CSI]: 'service-role/AmazonEFSCSIDriverPolicy',
  [WellKnownPolicy.IMAGE_BUILDER]: 'AmazonEC2ContainerRegistryPowerUser',
  [WellKnownPolicy.CLOUD_WATCH]: 'CloudWatchAgentServerPolicy',
  [WellKnownPolicy.XRAY]: 'AWSXRayDaemonWriteAccess',
  [WellKnownPolicy.AWS_LOAD_BALANCER_CONTROLLER]: loadBalancerController,
  [WellKnownPolicy.AUTO_SCALER]: () => [
    grant({
      autoscaling: `DescribeAutoScalingGroups DescribeAutoScalingInstances DescribeLaunchConfigurations
        DescribeScalingActivities DescribeTags SetDesiredCapacity TerminateInstanceInAutoScalingGroup`,
      ec2: 'DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions GetInstanceTypesFromInstanceRequirements',
      eks: 'DescribeNodegroup',
    }),
  ],
  [WellKnownPolicy.CERT_MANAGER]: () => [
    grant({ route53: 'ChangeResourceRecordSets' }, ['route53:::hostedzone/*']),
    grant({ route53: 'GetChange' }, ['route53:::change/*']),
    grant({ route53: 'ListHostedZonesByName ListResourceRecordSets' }),
  ],
  [WellKnownPolicy.EXTERNAL_DNS]: () => [
    grant({ route53: 'ChangeResourceRecordSets' }, ['route53:::hostedzone/*']),
    grant({ route53: 'ListHostedZones ListResourceRecordSets ListTagsForResource ListTagsForResources' }),
  ],
  [WellKnownPolicy.EFS]: () => [
    grant({
      elasticfilesystem: '*',
      ec2: `CreateNetworkInterface DeleteNetworkInterface DescribeNetworkInterfaceAttribute DescribeNetworkInterfaces
        DescribeSubnets ModifyNetworkInterfaceAttribute`,
    }),
  ],
  [WellKnownPolicy.FSX]: () => [
    grant({ fsx: '*' }),
    grant({ iam: 'AttachRolePolicy CreateServiceLinkedRole PutRolePolicy' }, ['iam::*:role/aws-service-role/*']),
  ],
};

/** It allows every action of iam_policy.json in the AWS Load Balancer Controller 3.5.0. */
export function loadBalancerController(): PolicyStatement[] {
  const requestTag = 'aws:RequestTag/elbv2.k8s.aws/cluster';
  const resourceTag = 'aws:ResourceTag/elbv2.k8s.aws/cluster';
  const taggedAtCreation = { Null: { [requestTag]: 'false' } };
  const owned = { Null: { [resourceTag]: 'false' } };
  const ownedAndNotReassigned = { Null: { [requestTag]: 'true', [resourceTag]: 'false' } };
  const elb = (...kinds: string[]): string[] => kinds.map((kind) => `elasticloadbalancing:*:*:${kind}/*`);
  const balancersAndGroups = elb('targetgroup', 'loadbalancer/net', 'loadbalancer/app');
  const securityGroups = ['ec2:*:*:security-group/*'];
  return [
    grant({
      acm: 'DescribeCertificate ListCertificates',
      'cognito-idp': 'DescribeUserPoolClient',
      ec2: `AuthorizeSecurityGroupIngress CreateSecurityGroup DescribeAccountAttributes DescribeAddresses
        DescribeAvailabilityZones DescribeCoipPools DescribeInstances DescribeInternetGateways DescribeIpamPools
        DescribeNetworkInterfaces DescribeRouteTables DescribeSecurityGroups DescribeSubnets DescribeTags
        DescribeVpcPeeringConnections DescribeVpcs GetCoipPoolUsage GetSecurityGroupsForVpc RevokeSecurityGroupIngress`,
      elasticloadbalancing: `AddListenerCertificates CreateListener CreateRule DeleteListener DeleteRule Describe*
        ModifyListener ModifyRule RemoveListenerCertificates SetRulePriorities SetWebAcl`,
      iam: 'GetServerCertificate ListServerCertificates',
      shield: 'CreateProtection DeleteProtection DescribeProtection GetSubscriptionState',
      'waf-regional': 'AssociateWebACL DisassociateWebACL GetWebACL GetWebACLForResource',
      wafv2: 'AssociateWebACL DisassociateWebACL GetWebACL GetWebACLForResource',
    }),
    grant({ iam: 'CreateServiceLinkedRole' }, undefined, {
      StringEquals: { 'iam:AWSServiceName': 'elasticloadbalancing.amazonaws.com' },
    }),
    grant({ elasticloadbalancing: 'CreateLoadBalancer CreateTargetGroup' }, undefined, taggedAtCreation),
    grant(
      {
        ec2: 'DeleteSecurityGroup',
        elasticloadbalancing: `DeleteLoadBalancer DeleteTargetGroup ModifyCapacityReservation ModifyIpPools
          ModifyListenerAttributes ModifyLoadBalancerAttributes ModifyTargetGroup ModifyTargetGroupAttributes
          SetIpAddressType SetSecurityGroups SetSubnets`,
      },
      undefined,
      owned,
    ),
    grant({ elasticloadbalancing: 'DeregisterTargets RegisterTargets' }, elb('targetgroup')),
    grant({ ec2: 'CreateTags' }, securityGroups, {
      ...taggedAtCreation,
      StringEquals: { 'ec2:CreateAction': 'CreateSecurityGroup' },
    }),
    grant({ ec2: 'CreateTags DeleteTags' }, securityGroups, ownedAndNotReassigned),
    grant({ elasticloadbalancing: 'AddTags' }, balancersAndGroups, {
      ...taggedAtCreation,
      StringEquals: { 'elasticloadbalancing:CreateAction': ['CreateLoadBalancer', 'CreateTargetGroup'] },
    }),
    grant({ elasticloadbalancing: 'AddTags RemoveTags' }, balancersAndGroups, ownedAndNotReassigned),
    grant(
      { elasticloadbalancing: 'AddTags RemoveTags' },
      elb('listener/net', 'listener/app', 'listener-rule/net', 'listener-rule/app'),
    ),
  ];
}

/** `resources` are ARNs after the partition. */
function grant(
  actions: Record<string, string>,
  resources?: string[],
  conditions?: Record<string, unknown>,
): PolicyStatement {
  return allow(
    actionsOf(actions),
    resources?.map((resource) => `arn:${Aws.PARTITION}:${resource}`) ?? ['*'],
    conditions,
  );
}
