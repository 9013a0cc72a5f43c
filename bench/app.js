// Synthesizes one cluster and prints what the process used. Plain JavaScript, so that no compiler is measured.
// Usage: node app.js <builder> <node groups> <label of the first group>
const { App, Stack } = require('aws-cdk-lib/core');

const ADMIN = 'arn:aws:iam::111111111111:role/Admin';
const ADDONS = ['vpc-cni', 'kube-proxy', 'eks-pod-identity-agent', 'coredns'];
const SIZE = { minSize: 1, maxSize: 5 };
const VERSION = '1.35';
const ZONES = ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'];
const ADMIN_POLICY = 'AmazonEKSClusterAdminPolicy';

function newVpc(stack, props) {
  const { Vpc } = require('aws-cdk-lib/aws-ec2');
  return new Vpc(stack, 'Vpc', { availabilityZones: ZONES, ...props });
}

function kubeStacks(app, groups) {
  const { EksCluster, KubernetesVersion } = require('../lib');
  const cluster = new EksCluster(app, 'Cluster', { version: KubernetesVersion.of(VERSION), adminRoleArns: [ADMIN] });
  for (const { name, labels } of groups) cluster.addNodeGroup(name, { ...SIZE, labels });
}

/** aws-eks and aws-eks-v2 differ only in the cluster's properties. */
function oneStack(eks, app, groups, propsIn) {
  const stack = new Stack(app, 'Cluster');
  const version = eks.KubernetesVersion.of(VERSION);
  const cluster = new eks.Cluster(stack, 'Cluster', {
    version,
    vpc: newVpc(stack),
    defaultCapacity: 0,
    ...propsIn(stack),
  });
  cluster.grantAccess('Admin', ADMIN, [
    eks.AccessPolicy.fromAccessPolicyName(ADMIN_POLICY, { accessScopeType: eks.AccessScopeType.CLUSTER }),
  ]);
  for (const addonName of ADDONS) new eks.Addon(stack, addonName, { cluster, addonName });
  const amiType = eks.NodegroupAmiType.AL2023_X86_64_STANDARD;
  for (const { name, labels } of groups) cluster.addNodegroupCapacity(name, { ...SIZE, labels, amiType });
}

function awsEksV2(app, groups) {
  const eks = require('aws-cdk-lib/aws-eks-v2');
  oneStack(eks, app, groups, () => ({ defaultCapacityType: eks.DefaultCapacityType.NODEGROUP }));
}

function awsEks(app, groups) {
  const eks = require('aws-cdk-lib/aws-eks');
  const { KubectlV35Layer } = require('@aws-cdk/lambda-layer-kubectl-v35');
  oneStack(eks, app, groups, (stack) => ({
    kubectlLayer: new KubectlV35Layer(stack, 'Kubectl'),
    authenticationMode: eks.AuthenticationMode.API,
  }));
}

/** The least that gives each group a stack: no launch template, lookup or guard. */
function bareL1(app, groups) {
  const { CfnAccessEntry, CfnAddon, CfnCluster, CfnNodegroup } = require('aws-cdk-lib/aws-eks');
  const { CfnRole } = require('aws-cdk-lib/aws-iam');
  const role = (stack, Service, policies) =>
    new CfnRole(stack, 'Role', {
      assumeRolePolicyDocument: { Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { Service } }] },
      managedPolicyArns: policies.map((name) => `arn:aws:iam::aws:policy/${name}`),
    }).attrArn;

  const vpc = newVpc(new Stack(app, 'Network'), { restrictDefaultSecurityGroup: false });
  const subnets = vpc.privateSubnets.map(({ subnetId }) => subnetId);
  const plane = new Stack(app, 'ControlPlane');
  const clusterName = new CfnCluster(plane, 'Cluster', {
    version: VERSION,
    roleArn: role(plane, 'eks.amazonaws.com', ['AmazonEKSClusterPolicy']),
    resourcesVpcConfig: { subnetIds: subnets },
    accessConfig: { authenticationMode: 'API' },
  }).ref;
  const policyArn = `arn:aws:eks::aws:cluster-access-policy/${ADMIN_POLICY}`;
  const accessPolicies = [{ policyArn, accessScope: { type: 'cluster' } }];
  new CfnAccessEntry(plane, 'Admin', { clusterName, principalArn: ADMIN, accessPolicies });
  for (const addonName of ADDONS) new CfnAddon(plane, addonName, { clusterName, addonName });
  const policies = ['AmazonEKSWorkerNodePolicy', 'AmazonEKS_CNI_Policy', 'AmazonEC2ContainerRegistryReadOnly'];
  for (const { name, labels } of groups) {
    // As in this library, a group's stack has no usage report.
    const stack = new Stack(app, name, { analyticsReporting: false });
    const nodeRole = role(stack, 'ec2.amazonaws.com', policies);
    const scalingConfig = { ...SIZE, desiredSize: SIZE.minSize };
    new CfnNodegroup(stack, 'Group', { clusterName, nodeRole, subnets, labels, scalingConfig });
  }
}

const BUILDERS = { 'cdk-kube-stacks': kubeStacks, 'aws-eks-v2': awsEksV2, 'aws-eks': awsEks, 'bare L1': bareL1 };

const [builder, count, firstLabel] = process.argv.slice(2);
const groups = Array.from({ length: Number(count) }, (_, index) => ({
  name: `group-${index}`,
  labels: { role: index === 0 ? firstLabel : 'worker' },
}));
const app = new App({ autoSynth: false });
BUILDERS[builder](app, groups);
app.synth();

const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
console.log(JSON.stringify({ cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: maxRSS / 1024 }));
