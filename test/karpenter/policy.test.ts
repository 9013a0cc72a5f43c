import { controller, ENV, KARPENTER, shown } from './apps';

const documentOf = (clusterName: string) =>
  controller({}, { clusterName, env: ENV }).properties(KARPENTER, 'AWS::IAM::ManagedPolicy')[0].PolicyDocument;

let statements: any[];
beforeAll(() => void (statements = documentOf('prod').Statement));
const granting = (action: string) => statements.filter(({ Action }) => [Action].flat().includes(action));

test('has the actions of Karpenter 1.14.1, less those that change instance profiles, and one for Spot', () => {
  const reads = `CapacityReservations Images Instances InstanceStatus InstanceTypeOfferings InstanceTypes
    LaunchTemplates PlacementGroups SecurityGroups SpotPriceHistory Subnets`;
  const others = `ec2:RunInstances ec2:CreateFleet ec2:CreateLaunchTemplate ec2:CreateTags ec2:TerminateInstances
    ec2:DeleteLaunchTemplate ssm:GetParameter pricing:GetProducts iam:ListInstanceProfiles iam:GetInstanceProfile
    iam:PassRole iam:CreateServiceLinkedRole eks:DescribeCluster arc-zonal-shift:GetManagedResource
    sqs:DeleteMessage sqs:GetQueueUrl sqs:ReceiveMessage`;
  expect(new Set(statements.flatMap(({ Action }) => Action))).toEqual(
    new Set([...reads.split(/\s+/).map((name) => `ec2:Describe${name}`), ...others.split(/\s+/)]),
  );
});

test.each(['TerminateInstances', 'DeleteLaunchTemplate', 'CreateTags', 'CreateLaunchTemplate'])(
  "%s is only for what belongs to one of this cluster's pools",
  (action) => {
    expect(granting(`ec2:${action}`)).not.toEqual([]);
    for (const { Condition } of granting(`ec2:${action}`)) {
      const source = 'aws:ResourceTag/karpenter.sh/nodepool' in Condition.StringLike ? 'Resource' : 'Request';
      expect(Condition.StringLike).toEqual({ [`aws:${source}Tag/karpenter.sh/nodepool`]: '*' });
      expect(Condition.StringEquals[`aws:${source}Tag/kubernetes.io/cluster/prod`]).toBe('owned');
    }
  },
);

test("passes only the nodes' role, and only to EC2", () => {
  const [{ Resource, Condition }, ...more] = granting('iam:PassRole');
  expect([shown(Resource), more]).toEqual([expect.stringMatching(/^<NodesRole\w+\.Arn>$/), []]);
  expect(Condition.StringEquals['iam:PassedToService']).toContain('ec2.amazonaws.com');
});

test("fits IAM's 6,144 characters with the longest name of a cluster", () => {
  const longest = {
    '<AWS::Partition>': 'aws-us-gov',
    '<AWS::Region>': 'ap-southeast-7',
    '<AWS::AccountId>': ENV.account,
  };
  const text = JSON.stringify(documentOf('c'.repeat(100)), (_, value) =>
    value?.Ref || value?.['Fn::Join'] || value?.['Fn::GetAtt']
      ? shown(value).replace(/<.*?>/g, (name) => longest[name] ?? 'a'.repeat(130))
      : value,
  );
  expect(text.length).toBeLessThanOrEqual(6144);
});
