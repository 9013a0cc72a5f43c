import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { ownershipTag } from '../../contract/deployed';
import { actionsOf, allow, regionalArn } from '../../private/iam';

const READS = actionsOf({
  // Elastic Load Balancing makes the last three calls with the caller's rights when it creates a load balancer.
  ec2: `DescribeAvailabilityZones DescribeInstances DescribeInstanceTopology DescribeNetworkInterfaces DescribeRegions
    DescribeRouteTables DescribeSecurityGroups DescribeSubnets DescribeVpcs
    DescribeAccountAttributes DescribeAddresses DescribeInternetGateways`,
  elasticloadbalancing: `DescribeListeners DescribeLoadBalancerAttributes DescribeLoadBalancerPolicies
    DescribeLoadBalancers DescribeTargetGroupAttributes DescribeTargetGroups DescribeTargetHealth`,
});

const CHANGES = actionsOf({
  ec2: 'AuthorizeSecurityGroupIngress CreateTags DeleteSecurityGroup RevokeSecurityGroupIngress',
  elasticloadbalancing: `AddTags ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets ConfigureHealthCheck
    CreateListener CreateLoadBalancerListeners CreateLoadBalancerPolicy DeleteListener DeleteLoadBalancer
    DeleteLoadBalancerListeners DeleteTargetGroup DeregisterTargets DeregisterInstancesFromLoadBalancer
    DetachLoadBalancerFromSubnets ModifyListener ModifyLoadBalancerAttributes ModifyTargetGroup
    ModifyTargetGroupAttributes RegisterTargets RegisterInstancesWithLoadBalancer
    SetLoadBalancerPoliciesForBackendServer SetLoadBalancerPoliciesOfListener`,
});

/** What the AWS cloud controller may do, with routes off. It may change only what carries the cluster's tag. */
export function cloudController(clusterName: string): PolicyStatement[] {
  const [[tag, owned]] = Object.entries(ownershipTag(clusterName));
  const creations = ['CreateLoadBalancer', 'CreateTargetGroup', 'CreateListener'];
  return [
    allow(READS, ['*']),
    allow(['ec2:CreateSecurityGroup'], [regionalArn('ec2', 'vpc/*'), regionalArn('ec2', 'security-group/*')]),
    allow(['ec2:CreateTags'], ['*'], { StringEquals: { 'ec2:CreateAction': 'CreateSecurityGroup' } }),
    allow(actionsOf({ elasticloadbalancing: 'CreateLoadBalancer CreateTargetGroup' }), ['*'], {
      StringEquals: { [`aws:RequestTag/${tag}`]: owned },
    }),
    allow(['elasticloadbalancing:AddTags'], ['*'], {
      StringEquals: { 'elasticloadbalancing:CreateAction': creations },
    }),
    allow(CHANGES, ['*'], { StringEquals: { [`aws:ResourceTag/${tag}`]: owned } }),
    allow(['iam:CreateServiceLinkedRole'], ['*'], {
      StringEquals: { 'iam:AWSServiceName': 'elasticloadbalancing.amazonaws.com' },
    }),
  ];
}
