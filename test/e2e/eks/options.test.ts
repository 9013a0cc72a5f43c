import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { EC2 } from '@aws-sdk/client-ec2';
import { IAM } from '@aws-sdk/client-iam';
import { Vpc } from 'aws-cdk-lib/aws-ec2';
import { Stack } from 'aws-cdk-lib/core';
import { AccessPolicy, AmiFamily, EndpointAccess, IpFamily, UpgradePolicy, WellKnownPolicy } from '../../../src';
import { bootstrap } from '../../support/cdk';
import type { Emulator } from '../../support/emulator';
import { accountPerTest } from './account-per-test';
import { CLUSTER, DeployedCluster } from './deployed-cluster';

const DEVELOPER = 'arn:aws:iam::111111111111:role/Developer';
const UBUNTU = '/aws/service/canonical/ubuntu/eks/24.04/1.35/stable/current/amd64/hvm/ebs-gp3/ami-id';

let aws: Emulator;

accountPerTest(async (account) => {
  aws = account;
  await bootstrap(aws);
});

test('control plane settings, grants, add-ons and pod identities arrive, and change in place', async () => {
  const cluster = new DeployedCluster(aws, {
    publicAccessCidrs: ['203.0.113.0/24'],
    deletionProtection: true,
    upgradePolicy: UpgradePolicy.STANDARD,
    ipFamily: IpFamily.IPV6,
    oidcProvider: true,
  });
  cluster.groups = { general: {} };
  cluster.extra = (declared) => {
    declared.grantAccess(DEVELOPER, { policies: [AccessPolicy.edit(['shop'])] });
    declared.addPodIdentity({ kubernetesNamespace: 'shop', serviceAccount: 'checkout' });
    declared.addAddon('aws-ebs-csi-driver', {
      version: 'v1.20.1-eksbuild.1',
      configuration: { controller: { replicaCount: 1 } },
      podIdentities: [{ serviceAccount: 'ebs', roleOptions: { wellKnownPolicies: [WellKnownPolicy.EBS_CSI] } }],
    });
  };
  await cluster.deploy('--all');

  const which = { clusterName: CLUSTER };
  expect(await cluster.controlPlane()).toMatchObject({
    resourcesVpcConfig: { endpointPublicAccess: true, publicAccessCidrs: ['203.0.113.0/24'] },
    kubernetesNetworkConfig: { ipFamily: 'ipv6' },
    deletionProtection: true,
    upgradePolicy: { supportType: 'STANDARD' },
  });
  const grants = await cluster.eks.listAssociatedAccessPolicies({ ...which, principalArn: DEVELOPER });
  expect(grants.associatedAccessPolicies).toMatchObject([{ accessScope: { type: 'namespace', namespaces: ['shop'] } }]);
  const { addon } = await cluster.eks.describeAddon({ ...which, addonName: 'aws-ebs-csi-driver' });
  expect(addon.addonVersion).toBe('v1.20.1-eksbuild.1');
  expect(JSON.parse(addon.configurationValues)).toEqual({ controller: { replicaCount: 1 } });
  const { associations } = await cluster.eks.listPodIdentityAssociations(which);
  expect(associations.map((a) => `${a.namespace}/${a.serviceAccount}`)).toEqual(
    expect.arrayContaining(['kube-system/ebs', 'shop/checkout']),
  );
  expect((await aws.client(IAM).listOpenIDConnectProviders({})).OpenIDConnectProviderList).toHaveLength(1);

  Object.assign(cluster.props, {
    endpointAccess: EndpointAccess.PRIVATE,
    publicAccessCidrs: undefined,
    deletionProtection: false,
  });
  const touched = await cluster.touchedBy(() => cluster.deploy('--all'));

  expect(touched.filter((key) => !key.startsWith('Cluster-ControlPlane/'))).toEqual([]);
  expect(await cluster.controlPlane()).toMatchObject({
    resourcesVpcConfig: { endpointPublicAccess: false },
    deletionProtection: false,
  });
  expect(await cluster.cdk('destroy', '--all', '--force')).toMatchObject({ status: 0 });
});

test("in the user's VPC, groups on other images follow their own parameter", async () => {
  const ec2 = aws.client(EC2);
  const { Subnets } = await ec2.describeSubnets({});
  const privateSubnetIds = Subnets.map((subnet) => subnet.SubnetId);
  const availabilityZones = Subnets.map((subnet) => subnet.AvailabilityZone);
  const cluster = new DeployedCluster(aws);
  cluster.propsIn = (app) => ({
    vpc: Vpc.fromVpcAttributes(new Stack(app, 'Imports'), 'Vpc', {
      vpcId: Subnets[0].VpcId,
      availabilityZones,
      privateSubnetIds,
    }),
  });
  const customImage = await aws.publishImage('/aws/service/custom');
  await aws.publishImage(UBUNTU);
  cluster.groups = {
    custom: { customImage },
    ubuntu: { amiFamily: AmiFamily.UBUNTU_2404 },
    own: { selfManaged: true, minSize: 1, maxSize: 5 },
  };
  await cluster.deploy('Cluster/*');
  expect((await cluster.stacks()).map((stack) => stack.StackName)).not.toContain('Cluster-Network');
  expect(await cluster.group('custom')).toMatchObject({
    amiType: 'CUSTOM',
    releaseVersion: customImage,
    subnets: privateSubnetIds,
  });

  const autoScaling = aws.client(AutoScaling);
  const AutoScalingGroupName = await cluster.output('NodeGroup-own', 'PhysicalName');
  await autoScaling.setDesiredCapacity({ AutoScalingGroupName, DesiredCapacity: 3 });
  const ubuntu = await aws.publishImage(UBUNTU);
  const { imageId } = await aws.publishRelease('AL2023_x86_64_STANDARD', '1.35');
  await cluster.deploy('Cluster/*');

  expect(await cluster.rolls('custom')).toEqual([]);
  expect(await cluster.rolls('ubuntu')).toEqual([ubuntu]);
  const [own] = (await autoScaling.describeAutoScalingGroups({ AutoScalingGroupNames: [AutoScalingGroupName] }))
    .AutoScalingGroups;
  const { Reservations } = await ec2.describeInstances({
    InstanceIds: own.Instances.map((instance) => instance.InstanceId),
  });
  expect(Reservations.flatMap(({ Instances }) => Instances.map((instance) => instance.ImageId))).toEqual([
    imageId,
    imageId,
    imageId,
  ]);
});
