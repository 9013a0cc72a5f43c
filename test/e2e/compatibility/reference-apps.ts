/** Apps that stand for what users have deployed. Add to them freely; an edit to what is here hides a change. */
import { join } from 'node:path';
import { InstanceType, type IVpc, Peer, Vpc } from 'aws-cdk-lib/aws-ec2';
import { AccountPrincipal, ManagedPolicy, Role } from 'aws-cdk-lib/aws-iam';
import { LayerVersion } from 'aws-cdk-lib/aws-lambda';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import { type App, Stack, Stage } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import {
  AccessPolicy,
  AmiFamily,
  AmiRelease,
  ClusterAccess,
  EksCluster,
  HelmChart,
  KubernetesManifest,
  KubernetesVersion,
  NodeGroupStack,
  PodIdentity,
  SelfManagedCluster,
  ServiceAccount,
  StackLayout,
  StackSet,
  StackSetDeployment,
  StackSetExecutionRole,
} from '../../../src';
import { PROJECT_ROOT } from '../../support/tools';

const ENV = { account: '111111111111', region: 'us-east-1' };
const FIXTURES = join(PROJECT_ROOT, 'test/config/fixtures');

function eks(scope: Construct, layout: StackLayout): EksCluster {
  const cluster = new EksCluster(scope, 'Cluster', {
    version: KubernetesVersion.V1_35,
    adminRoleArns: ['arn:aws:iam::111111111111:role/Admin'],
    layout,
  });
  cluster.addNodeGroup('general', { minSize: 2, maxSize: 10, labels: { role: 'worker' } });
  return cluster;
}

function karpenter(app: App, layout: StackLayout): void {
  const cluster = eks(app, layout);
  const layerArn = 'arn:aws:lambda:us-east-1:111111111111:layer:helm:1';
  cluster.useHelmLayer(LayerVersion.fromLayerVersionArn(cluster.workloadSupport, 'Helm', layerArn));
  const installed = cluster.addKarpenter();
  installed.addNodePool('general');
  installed.addNodePool('rocket', {
    amiFamily: AmiFamily.BOTTLEROCKET,
    instanceTypes: [new InstanceType('m7i.large'), new InstanceType('m7g.large')],
    spot: true,
  });
  installed.addNodePool('pinned', { release: AmiRelease.pinned('1.35.0-20260101') });
  installed.addNodePool('windows', { amiFamily: AmiFamily.WINDOWS_2022_CORE });
}

function workloads(app: App, layout: StackLayout): void {
  const cluster = eks(app, layout);
  const layerArn = 'arn:aws:lambda:us-east-1:111111111111:layer:helm:1';
  cluster.useHelmLayer(LayerVersion.fromLayerVersionArn(cluster.workloadSupport, 'Helm', layerArn));
  for (const scope of [cluster.addWorkload('shop'), new Stack(app, 'Blog')]) {
    const name = Stack.isStack(scope) ? 'blog' : 'shop';
    const inNamespace = { cluster, kubernetesNamespace: name };
    new KubernetesManifest(scope, 'Objects', {
      cluster,
      objects: [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }],
    });
    new HelmChart(scope, 'Chart', {
      ...inNamespace,
      repository: 'https://charts.example.com',
      chart: name,
      version: '1.0.0',
    });
    new PodIdentity(scope, 'Jobs', { ...inNamespace, serviceAccount: 'jobs' });
    new ServiceAccount(scope, 'Web', { ...inNamespace, serviceAccount: 'web' });
    const role = Role.fromRoleArn(scope, 'Role', `arn:aws:iam::111111111111:role/${name}`);
    new ClusterAccess(scope, 'Deployer', { cluster, role, policies: [AccessPolicy.edit([name])] });
  }
}

function controllers(app: App): void {
  const cluster = eks(app, StackLayout.SEPARATE);
  const layerArn = 'arn:aws:lambda:us-east-1:111111111111:layer:helm:1';
  cluster.useHelmLayer(LayerVersion.fromLayerVersionArn(cluster.workloadSupport, 'Helm', layerArn));
  cluster.addLoadBalancerController();
  cluster.addClusterAutoscaler({ irsa: true });
  cluster.addNvidiaDevicePlugin();
  cluster.addNeuronDevicePlugin();
}

function selfManaged(scope: Construct, layout: StackLayout): void {
  new SelfManagedCluster(scope, 'Own', { version: KubernetesVersion.of('1.34.3'), layout }).addNodeGroup('general');
}

function suppliedVpc(scope: Construct): IVpc {
  return Vpc.fromVpcAttributes(new Stack(scope, 'Shared', { env: ENV }), 'Vpc', {
    vpcId: 'vpc-0123456789abcdef0',
    vpcCidrBlock: '172.16.0.0/16',
    availabilityZones: ['us-east-1a', 'us-east-1b', 'us-east-1c'],
    publicSubnetIds: ['subnet-000000a0', 'subnet-000000b0', 'subnet-000000c0'],
    privateSubnetIds: ['subnet-000000a1', 'subnet-000000b1', 'subnet-000000c1'],
  });
}

/** The cluster files of the unit tests, which use every field. Record an edit to one in a commit of its own. */
function clusterFile(name: string): (app: App) => void {
  return (app) => EksCluster.fromConfigFile(app, 'Cluster', join(FIXTURES, `${name}.yaml`));
}

export const REFERENCE_APPS: Record<string, (app: App) => void> = {
  'eks-separate': (app) => {
    const cluster = eks(app, StackLayout.SEPARATE);
    cluster.addNodeGroup('arm', { amiFamily: AmiFamily.BOTTLEROCKET, instanceTypes: [new InstanceType('m7g.large')] });
    cluster.addNodeGroup('tuned', { maxPods: 50, spot: true, preBootstrapCommands: ['echo ready'] });
    cluster.addNodeGroup('unmanaged', { selfManaged: true, role: cluster.addNodeRole('Shared') });
    cluster.addAddon('aws-ebs-csi-driver', { podIdentities: [{ serviceAccount: 'ebs-csi-controller-sa' }] });
    cluster.addPodIdentity({ kubernetesNamespace: 'shop', serviceAccount: 'orders' });
    cluster.addServiceAccountRole({ kubernetesNamespace: 'shop', serviceAccount: 'billing' });
    cluster.addFargateProfile('jobs', { selectors: [{ kubernetesNamespace: 'jobs' }] });
  },
  'eks-nested': (app) => eks(app, StackLayout.NESTED),
  'eks-inline': (app) => eks(new Stack(app, 'Platform'), StackLayout.INLINE),
  'eks-in-stage': (app) => {
    const stage = new Stage(app, 'Production', { env: ENV });
    // Neither name fits a stack's name as it is.
    const cluster = new EksCluster(stage, 'Cluster', {
      clusterName: 'a_name_that_is_longer_than_forty_characters',
      version: KubernetesVersion.V1_35,
    });
    cluster.addNodeGroup('ubuntu_2404', { amiFamily: AmiFamily.UBUNTU_2404 });
    cluster.addNodeGroup('windows', { amiFamily: AmiFamily.WINDOWS_2022_CORE });
    new NodeGroupStack(stage, 'Team', {
      cluster,
      nodeGroupName: 'team',
      release: AmiRelease.pinned('1.35.0-20260101'),
    });
  },
  'eks-attached': (app) => {
    const cluster = EksCluster.fromAttributes(app, 'Cluster', {
      clusterName: 'existing',
      version: KubernetesVersion.V1_35,
      vpc: suppliedVpc(app),
      clusterSecurityGroupId: 'sg-0123456789abcdef0',
    });
    cluster.addNodeGroup('general');
    cluster.addNodeGroup('rocket', { selfManaged: true, amiFamily: AmiFamily.BOTTLEROCKET });
    cluster.addAddon('aws-ebs-csi-driver', { podIdentities: [{ serviceAccount: 'ebs-csi-controller-sa' }] });
  },
  'workloads-separate': (app) => workloads(app, StackLayout.SEPARATE),
  'workloads-nested': (app) => workloads(app, StackLayout.NESTED),
  'karpenter-separate': (app) => karpenter(app, StackLayout.SEPARATE),
  'karpenter-nested': (app) => karpenter(app, StackLayout.NESTED),
  controllers,
  'file-new-vpc': clusterFile('new-vpc'),
  'file-existing-vpc': clusterFile('existing-vpc'),
  'file-private-ipv6': clusterFile('private-ipv6'),
  'file-auto-mode': clusterFile('auto-mode'),
  'self-managed-separate': (app) => selfManaged(app, StackLayout.SEPARATE),
  'self-managed-nested': (app) => selfManaged(app, StackLayout.NESTED),
  'self-managed-supplied-vpc': (app) => {
    const cluster = new SelfManagedCluster(app, 'Own', {
      version: KubernetesVersion.of('1.34.3'),
      vpc: suppliedVpc(app),
      etcd: { memberCount: 1 },
      controllers: { publicAccessCidrs: ['203.0.113.0/24'], extraSans: ['api.example.com'] },
    });
    cluster.addNodeGroup('tuned', {
      spot: true,
      desiredSize: 2,
      preBootstrapCommands: ["echo 'ready'"],
      ssh: { keyName: 'operators', allowFrom: [Peer.ipv4('203.0.113.0/24')] },
    });
  },
  'stack-set': (app) => {
    const targets = [{ accounts: ['222222222222'], regions: ['eu-west-1'] }];
    const inStack = new StackSet(
      new Stack(app, 'Fleet', { env: { account: '111111111111', region: 'eu-west-1' } }),
      'Baseline',
      { targets },
    );
    const direct = new StackSet(app, 'Direct', {
      targets,
      deployment: StackSetDeployment.DIRECT,
      administrationRoleName: 'FleetAdministration',
    });
    for (const { template } of [inStack, direct]) {
      new Role(template, 'Audit', { assumedBy: new AccountPrincipal('111111111111') });
    }
    new StackSetExecutionRole(new Stack(app, 'Target'), 'Execution', {
      stackSet: inStack,
      managedPolicies: [ManagedPolicy.fromAwsManagedPolicyName('IAMFullAccess')],
    });
  },
  'stack-set-assets': (app) => {
    const { template } = new StackSet(new Stack(app, 'Fleet', { env: ENV }), 'Files', {
      targets: [{ accounts: ['222222222222'], regions: ['eu-west-1', 'us-east-1'] }],
    });
    new Asset(template, 'Key', { path: join(FIXTURES, 'nodes.pub') });
    new Role(template, 'Audit', { assumedBy: new AccountPrincipal('111111111111') });
  },
};
