// Synthesizes one cluster and prints what the process used. Plain JavaScript, so that no compiler is measured.
// Usage: node app.js <builder> <node groups> <label of the first group> [<manifests>]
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

function kubeStacks(app, groups, manifests) {
  const { EksCluster, KubernetesVersion } = require('../lib');
  const cluster = new EksCluster(app, 'Cluster', { version: KubernetesVersion.of(VERSION), adminRoleArns: [ADMIN] });
  for (const { name, labels } of groups) cluster.addNodeGroup(name, { ...SIZE, labels });
  if (manifests.length === 0) return;
  const { KubernetesManifest } = require('../lib');
  const workload = cluster.addWorkload('app');
  for (const object of manifests) {
    new KubernetesManifest(workload, object.metadata.name, { cluster, objects: [object] });
  }
}

function kubectlLayer(stack) {
  const { KubectlV35Layer } = require('@aws-cdk/lambda-layer-kubectl-v35');
  return new KubectlV35Layer(stack, 'Kubectl');
}

/** With the settings that a group has by default in this library. */
function launchTemplateSpec(stack, cluster, name) {
  const { CfnLaunchTemplate } = require('aws-cdk-lib/aws-ec2');
  const ebs = { deleteOnTermination: true, encrypted: true, volumeSize: 80, volumeType: 'gp3' };
  const tags = [{ key: 'Name', value: `Cluster-${name}` }];
  const template = new CfnLaunchTemplate(stack, `Template-${name}`, {
    launchTemplateData: {
      blockDeviceMappings: [{ deviceName: '/dev/xvda', ebs }],
      metadataOptions: { httpEndpoint: 'enabled', httpTokens: 'required', httpPutResponseHopLimit: 1 },
      securityGroupIds: [cluster.clusterSecurityGroupId],
      tagSpecifications: ['instance', 'volume', 'network-interface'].map((resourceType) => ({ resourceType, tags })),
    },
  });
  return { id: template.ref, version: template.attrLatestVersionNumber };
}

/** aws-eks and aws-eks-v2 differ only in the cluster's properties. */
function oneStack(eks, app, groups, manifests, propsIn) {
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
  for (const { name, labels, hasLaunchTemplate } of groups) {
    const template = hasLaunchTemplate && { launchTemplateSpec: launchTemplateSpec(stack, cluster, name) };
    cluster.addNodegroupCapacity(name, { ...SIZE, labels, amiType, ...template });
  }
  for (const object of manifests) cluster.addManifest(object.metadata.name, object);
}

function awsEksV2(app, groups, manifests) {
  const eks = require('aws-cdk-lib/aws-eks-v2');
  oneStack(eks, app, groups, manifests, (stack) => ({
    defaultCapacityType: eks.DefaultCapacityType.NODEGROUP,
    kubectlProviderOptions: manifests.length > 0 ? { kubectlLayer: kubectlLayer(stack) } : undefined,
  }));
}

function awsEksV2WithTemplates(app, groups, manifests) {
  const withTemplates = groups.map((group) => ({ ...group, hasLaunchTemplate: true }));
  awsEksV2(app, withTemplates, manifests);
}

function awsEks(app, groups, manifests) {
  const eks = require('aws-cdk-lib/aws-eks');
  oneStack(eks, app, groups, manifests, (stack) => ({
    kubectlLayer: kubectlLayer(stack),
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

const BUILDERS = {
  'cdk-kube-stacks': kubeStacks,
  'aws-eks-v2': awsEksV2,
  'aws-eks-v2 with launch templates': awsEksV2WithTemplates,
  'aws-eks': awsEks,
  'bare L1': bareL1,
};

const [builder, count, firstLabel, manifestCount = 0] = process.argv.slice(2);
const groups = Array.from({ length: Number(count) }, (_, index) => ({
  name: `group-${index}`,
  labels: { role: index === 0 ? firstLabel : 'worker' },
}));
const manifests = Array.from({ length: Number(manifestCount) }, (_, index) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: `settings-${index}` },
  data: { index: String(index) },
}));
const app = new App({ autoSynth: false });
BUILDERS[builder](app, groups, manifests);
app.synth();

const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
console.log(JSON.stringify({ cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: maxRSS / 1024 }));
