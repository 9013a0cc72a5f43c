import { join } from 'node:path';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { App, CfnParameter, Stack, Validations } from 'aws-cdk-lib/core';
import {
  EksCluster,
  KubernetesVersion,
  StackLayout,
  StackSet,
  StackSetDeployment,
  StackSetExecutionRole,
} from '../../src';

const app = new App();
const administrator = { account: '111111111111', region: 'eu-west-1' };
const [staging, production] = ['222222222222', '333333333333'];

// A function in two accounts and two regions, deployed with `cdk deploy Fleet`. Bootstrap both regions first.
const baseline = new StackSet(new Stack(app, 'Fleet', { env: administrator }), 'Baseline', {
  targets: [
    { accounts: [staging], regions: ['eu-west-1'] },
    { accounts: [production], regions: ['eu-west-1', 'us-east-1'], parameterOverrides: { Tier: 'production' } },
  ],
  operationPreferences: { regionOrder: ['eu-west-1', 'us-east-1'] },
});
const greeter = new LambdaFunction(baseline.template, 'Greeter', {
  runtime: Runtime.NODEJS_24_X,
  handler: 'index.handler',
  code: Code.fromAsset(join(__dirname, 'greeter')),
  role: new Role(baseline.template, 'GreeterRole', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') }),
  environment: { TIER: new CfnParameter(baseline.template, 'Tier', { default: 'staging' }).valueAsString },
});
Validations.of(greeter).acknowledge({ id: 'AwsSolutions-L1', reason: 'The runtime is a long-term release' });

// Each target account needs its execution role first: `cdk deploy Access-222222222222 --profile staging`.
for (const account of [staging, production]) {
  const access = new Stack(app, `Access-${account}`, { env: { account, region: 'eu-west-1' } });
  const resources = [`arn:aws:lambda:*:${account}:function:StackSet-*`, `arn:aws:iam::${account}:role/StackSet-*`];
  const actions = ['lambda:*', 'iam:CreateRole', 'iam:DeleteRole', 'iam:GetRole', 'iam:PassRole', 'iam:TagRole'];
  new StackSetExecutionRole(access, 'Baseline', {
    stackSet: baseline,
    policyStatements: [new PolicyStatement({ actions, resources })],
  });
  for (const wildcard of ['Action::lambda:*', ...resources.map((arn) => `Resource::${arn}`)]) {
    Validations.of(access).acknowledge({
      id: `AwsSolutions-IAM5[${wildcard}]`,
      reason: 'CloudFormation picks the names',
    });
  }
}

// A cluster in each of three places, deployed with `kube-stacks stackset deploy Clusters` through AWS's standard roles.
const clusters = new StackSet(app, 'Clusters', {
  deployment: StackSetDeployment.DIRECT,
  env: administrator,
  targets: [
    { accounts: [staging], regions: ['eu-west-1'] },
    { accounts: [production], regions: ['eu-west-1', 'us-east-1'] },
  ],
});
const cluster = new EksCluster(clusters.template, 'Cluster', {
  clusterName: 'edge',
  version: KubernetesVersion.V1_35,
  layout: StackLayout.INLINE,
  adminRoleArns: [`arn:aws:iam::${clusters.template.account}:role/Admin`],
});
cluster.addNodeGroup('general', { minSize: 2, maxSize: 6 });

Validations.of(cluster).acknowledge(
  { id: 'AwsSolutions-EKS1', reason: 'The API endpoint is public in this example' },
  { id: 'AwsSolutions-VPC7', reason: 'This example keeps no flow logs' },
);
