/**
 * What the controller may do. It follows cloudformation.yaml of Karpenter 1.14.1, and differs on purpose in two ways:
 * - It cannot make, tag, fill or delete instance profiles, because CloudFormation makes those.
 * - It can make the service-linked role that an account needs before its first Spot instance.
 * Every other action, resource and condition is as in that file at the tag v1.14.1.
 */
import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { Aws } from 'aws-cdk-lib/core';
import { POOL_LABEL } from '../../../contract/node-pools';
import { actionsOf, allow, regionalArn } from '../../../private/iam';

export const SPOT_ROLE = 'role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot';
export const FLEET_ROLE = 'role/aws-service-role/ec2fleet.amazonaws.com/AWSServiceRoleForEC2Fleet';

export interface PolicyTargets {
  readonly clusterName: string;
  readonly nodeRoleArn: string;
  readonly queueArn?: string;
}

const ec2 = (actions: string): string[] => actionsOf({ ec2: actions });
const ec2Arns = (account: string, types: string): string[] =>
  types.split(' ').map((type) => `arn:${Aws.PARTITION}:ec2:${Aws.REGION}:${account}:${type}/*`);
const iamArn = (resource: string): string => `arn:${Aws.PARTITION}:iam::${Aws.ACCOUNT_ID}:${resource}`;

export function controllerStatements({ clusterName, nodeRoleArn, queueArn }: PolicyTargets): PolicyStatement[] {
  const clusterArn = regionalArn('eks', `cluster/${clusterName}`);
  const namesCluster = { 'aws:RequestTag/eks:eks-cluster-name': clusterName };
  const tagged = (source: 'Request' | 'Resource', equal: object = {}): Record<string, unknown> => ({
    StringEquals: { [`aws:${source}Tag/kubernetes.io/cluster/${clusterName}`]: 'owned', ...equal },
    StringLike: { [`aws:${source}Tag/${POOL_LABEL}`]: '*' },
  });
  const launch = 'RunInstances CreateFleet';
  const create = `${launch} CreateLaunchTemplate`;
  const created = ec2Arns('*', 'fleet instance volume network-interface launch-template spot-instances-request');
  const reads = `DescribeCapacityReservations DescribeImages DescribeInstances DescribeInstanceStatus
    DescribeInstanceTypeOfferings DescribeInstanceTypes DescribeLaunchTemplates DescribePlacementGroups
    DescribeSecurityGroups DescribeSpotPriceHistory DescribeSubnets`;

  return [
    allow(ec2(launch), [
      ...ec2Arns('', 'image snapshot'),
      ...ec2Arns('*', 'security-group subnet capacity-reservation placement-group'),
    ]),
    allow(ec2(launch), ec2Arns('*', 'launch-template'), tagged('Resource')),
    allow(ec2(create), created, tagged('Request', namesCluster)),
    allow(ec2('CreateTags'), created, tagged('Request', { ...namesCluster, 'ec2:CreateAction': create.split(' ') })),
    allow(ec2('CreateTags'), ec2Arns('*', 'instance'), {
      ...tagged('Resource'),
      StringEqualsIfExists: namesCluster,
      'ForAllValues:StringEquals': { 'aws:TagKeys': ['eks:eks-cluster-name', 'karpenter.sh/nodeclaim', 'Name'] },
    }),
    allow(ec2('TerminateInstances DeleteLaunchTemplate'), ec2Arns('*', 'instance launch-template'), tagged('Resource')),
    allow(ec2(reads), ['*'], { StringEquals: { 'aws:RequestedRegion': Aws.REGION } }),
    allow(['ssm:GetParameter'], [`arn:${Aws.PARTITION}:ssm:${Aws.REGION}::parameter/aws/service/*`]),
    // Karpenter looks for profiles of its own before it lets an EC2NodeClass go.
    allow(['pricing:GetProducts', 'iam:ListInstanceProfiles'], ['*']),
    allow(['iam:GetInstanceProfile'], [iamArn('instance-profile/*')]),
    passRole(nodeRoleArn),
    allow(['iam:CreateServiceLinkedRole'], [iamArn(SPOT_ROLE)], {
      StringEquals: { 'iam:AWSServiceName': 'spot.amazonaws.com' },
    }),
    allow(['eks:DescribeCluster'], [clusterArn]),
    allow(['arc-zonal-shift:GetManagedResource'], ['*'], {
      StringEquals: { 'arc-zonal-shift:ResourceIdentifier': clusterArn },
    }),
    ...(queueArn ? [allow(actionsOf({ sqs: 'DeleteMessage GetQueueUrl ReceiveMessage' }), [queueArn])] : []),
  ];
}

export function passRole(roleArn: string): PolicyStatement {
  return allow(['iam:PassRole'], [roleArn], {
    StringEquals: { 'iam:PassedToService': ['ec2.amazonaws.com', 'ec2.amazonaws.com.cn'] },
  });
}

/** EC2 encrypts a volume with the permissions of whoever launches the instance. */
export function useDiskKey(key: IKey): PolicyStatement {
  const actions = actionsOf({
    kms: 'CreateGrant Decrypt DescribeKey GenerateDataKeyWithoutPlaintext ReEncryptFrom ReEncryptTo',
  });
  const throughEc2 = { StringEquals: { 'kms:ViaService': `ec2.${Aws.REGION}.amazonaws.com` } };
  const { aliasName } = key as { readonly aliasName?: string };
  if (aliasName === undefined) return allow(actions, [key.keyArn], throughEc2);
  // An alias's ARN in a policy does not stand for its key.
  return allow(actions, [regionalArn('kms', 'key/*')], {
    ...throughEc2,
    'ForAnyValue:StringEquals': { 'kms:ResourceAliases': aliasName },
  });
}
