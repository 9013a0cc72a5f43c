import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { EC2, type ResourceType } from '@aws-sdk/client-ec2';
import { EKS } from '@aws-sdk/client-eks';
import { ElasticLoadBalancingV2 } from '@aws-sdk/client-elastic-load-balancing-v2';
import { Role } from 'aws-cdk-lib/aws-iam';
import { StringParameter } from 'aws-cdk-lib/aws-ssm';
import { type App, RemovalPolicy, Stack, Stage } from 'aws-cdk-lib/core';
import { EksCluster, KubernetesVersion } from '../../../src';
import { deploy } from '../../support/cdk';
import { type AwsCall, runBundle, startBundle } from '../../support/command';
import { until } from '../../support/run';
import { PROJECT_ROOT } from '../../support/tools';
import { CLUSTER, Site } from './site';

const site = new Site();

/** In a Stage, whose stacks are in an assembly of their own. */
function declare(more: (cluster: EksCluster, stage: Stage) => void = () => undefined) {
  site.write((app: App) => {
    const stage = new Stage(app, 'Live');
    const cluster = new EksCluster(stage, 'Cluster', {
      clusterName: CLUSTER,
      version: KubernetesVersion.V1_35,
      defaultAddons: ['vpc-cni'],
    });
    const web = cluster.addNodeGroup('web');
    new StringParameter(web.stack, 'Kept', { parameterName: 'kept', stringValue: 'x' }).applyRemovalPolicy(
      RemovalPolicy.RETAIN,
    );
    more(cluster, stage);
  });
}

test('the built command finds the app through cdk.json, passes it context, and leaves cdk.out alone', async () => {
  const cwd = join(site.folder, 'my project');
  mkdirSync(cwd);
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(cwd, 'node_modules'));
  writeFileSync(join(cwd, 'cdk.json'), JSON.stringify({ app: 'tsx app.ts' }));
  writeFileSync(
    join(cwd, 'app.ts'),
    `import { App } from 'aws-cdk-lib/core';
     import { EksCluster, KubernetesVersion } from ${JSON.stringify(join(PROJECT_ROOT, 'src'))};
     const app = new App();
     new EksCluster(app, 'Other', { version: KubernetesVersion.V1_35 }).addNodeGroup(app.node.getContext('group'));`,
  );
  const get = (group: string) =>
    runBundle(['get', 'nodegroups', '-c', `group=${group}`, '-o', 'json'], { cwd, env: site.env });
  const [good, bad] = await Promise.all([get('blue'), get('etcd')]);
  expect(JSON.parse(good.stdout)).toMatchObject([{ name: 'blue', status: 'NOT_DEPLOYED' }]);
  expect(readdirSync(cwd).sort()).toEqual(['app.ts', 'cdk.json', 'node_modules']);

  expect(bad).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringMatching(/did not synthesize:[^]*'etcd'/),
  });
  expect(bad.stderr).not.toMatch(/^\s+at /m);
});

test('an unbootstrapped region gets one line', async () => {
  declare();
  expect((await site.run('deploy --region us-west-2', 5)).stderr).toBe(
    "error: aws://111111111111/us-west-2 is not bootstrapped; run 'cdk bootstrap aws://111111111111/us-west-2'\n",
  );
});

test("a stack of the app's own that the cluster needs is named", async () => {
  declare((cluster, stage) => cluster.stacks[0].addStackDependency(new Stack(stage, 'Base')));
  expect((await site.run('deploy', 4)).stderr).toContain("run 'cdk deploy Live/Base' first");
});

test('Ctrl-C says what is still running, and the next run finishes', async () => {
  declare();
  const status = async () => (await site.stacks()).network?.StackStatus;
  await site.aws.pauseResource({ type: 'AWS::EC2::VPC' });
  const { child, result } = startBundle(['deploy', '--targets', 'network', '--app', site.app], { env: site.env });
  await until('the network to begin', async () => child.exitCode !== null || (await status()) === 'CREATE_IN_PROGRESS');
  child.kill('SIGINT');
  expect(await result).toMatchObject({
    exitCode: 130,
    stderr: expect.stringMatching(/Still running in AWS:\n.*Prod-Network/),
  });
  expect((await site.run('deploy', 4)).stderr).toContain('Prod-Network is CREATE_IN_PROGRESS');

  await site.aws.clearFaults();
  await until('the network', async () => (await status()) === 'CREATE_COMPLETE');
  await site.run('deploy');
  expect((await site.json('get nodegroups'))[0].status).toBe('ACTIVE');
});

test('a group whose own role another group has borrowed by its ARN is not deleted', async () => {
  const roleArn = (await site.group('web')).managed!.nodeRole!;
  // The construct would declare a second access entry for the role, so the group is changed behind its back.
  declare((cluster) => {
    const guest = cluster.addNodeGroup('guest');
    guest.cfnNodegroup!.nodeRole = Role.fromRoleArn(guest, 'Borrowed', roleArn).roleArn;
  });
  await site.run('create nodegroup guest');
  expect((await site.run('delete nodegroup web --yes --skip-drain', 4)).stderr).toMatch(
    /nodes of guest run as .* deleted with web/,
  );
  await site.run('delete nodegroup guest --yes --skip-drain');
});

describe('delete cluster', () => {
  test('refuses, before it deletes anything, a protected stack and an export in use', async () => {
    const cloudFormation = site.aws.client(CloudFormation);
    const protect = (EnableTerminationProtection: boolean) =>
      cloudFormation.updateTerminationProtection({ StackName: 'Prod-Network', EnableTerminationProtection });
    declare(
      (cluster, stage) => new StringParameter(new Stack(stage, 'User'), 'Vpc', { stringValue: cluster.vpc.vpcId }),
    );
    const changed = await site.changedBy(async () => {
      await protect(true);
      expect((await site.run('delete cluster --yes', 4)).stderr).toContain('termination protection');
      await protect(false);
      await deploy(site.aws, site.app, ['Live/User', '--exclusively']);
      expect((await site.run('delete cluster --yes', 4)).stderr).toContain(
        'Live-User still imports Prod-Network:VpcId',
      );
    });
    expect(changed).toEqual([]);
    await cloudFormation.deleteStack({ StackName: 'Live-User' });
  });

  test("removes what Kubernetes made, and nothing that is not provably the cluster's", async () => {
    const [ec2, elb] = [site.aws.client(EC2), site.aws.client(ElasticLoadBalancingV2)];
    const { cluster } = await site.aws.client(EKS).describeCluster({ name: CLUSTER });
    const { vpcId: VpcId, subnetIds: [SubnetId, secondSubnet] = [] } = cluster!.resourcesVpcConfig!;
    const tags = (Key: string, Value: string) => [{ Key, Value }];
    const owned = tags(`kubernetes.io/cluster/${CLUSTER}`, 'owned');
    const tagged = (ResourceType: ResourceType, Tags = owned) => ({ TagSpecifications: [{ ResourceType, Tags }] });
    const balancer = async (Name: string, owner: string) => {
      const made = await elb.createLoadBalancer({
        Name,
        Subnets: [SubnetId, secondSubnet],
        Tags: tags('elbv2.k8s.aws/cluster', owner),
      });
      return made.LoadBalancers![0].LoadBalancerArn!;
    };
    const ImageId = (await site.aws.latestRelease('AL2023_x86_64_STANDARD', '1.35')).imageId;
    const instance = async (Tags: typeof owned) =>
      (await ec2.runInstances({ ImageId, SubnetId, MinCount: 1, MaxCount: 1, ...tagged('instance', Tags) }))
        .Instances![0].InstanceId!;
    const cni = tagged('network-interface', tags('cluster.k8s.amazonaws.com/name', CLUSTER));
    const own = [
      await balancer('ours', CLUSTER),
      (await elb.createTargetGroup({ Name: 'ours', VpcId, Protocol: 'TCP', Port: 80, Tags: owned })).TargetGroups![0]
        .TargetGroupArn!,
      await instance(owned),
      (await ec2.createNetworkInterface({ SubnetId, ...cni })).NetworkInterface!.NetworkInterfaceId!,
      (await ec2.createSecurityGroup({ GroupName: 'k8s-elb', Description: 'x', VpcId, ...tagged('security-group') }))
        .GroupId!,
      'classic',
    ];
    const { GroupId } = await ec2.createSecurityGroup({
      GroupName: 'k8s-nodes',
      Description: 'x',
      VpcId,
      ...tagged('security-group'),
    });
    const fromBalancer = [{ IpProtocol: 'tcp', FromPort: 80, ToPort: 80, UserIdGroupPairs: [{ GroupId: own[4] }] }];
    await ec2.authorizeSecurityGroupIngress({ GroupId, IpPermissions: fromBalancer });
    own.push(GroupId!);
    const [theirBalancer, theirInstance] = [
      await balancer('theirs', 'Prod-2'),
      await instance(tags('Name', 'bastion')),
    ];
    // The same tags prove nothing in another VPC, here the default one.
    const { Instances } = await ec2.runInstances({ ImageId, MinCount: 1, MaxCount: 1, ...tagged('instance') });
    const elsewhere = { InstanceIds: [Instances![0].InstanceId!] };
    const { VolumeId } = await ec2.createVolume({ AvailabilityZone: 'eu-west-1a', Size: 1, ...tagged('volume') });

    // The emulator has no classic load balancers.
    const classic = new Set(['classic']);
    const intercept = ({ client, operation, input }: AwsCall, send: () => unknown) => {
      if (client !== 'ElasticLoadBalancingClient') return send();
      if (operation === 'DeleteLoadBalancer') classic.delete(input.LoadBalancerName);
      const LoadBalancerDescriptions = [...classic].map((LoadBalancerName) => ({ LoadBalancerName, VPCId: VpcId }));
      return { LoadBalancerDescriptions, TagDescriptions: [{ Tags: owned }] };
    };
    const preview = await site.run('delete cluster --dry-run --output json', 0, { intercept });
    const { removed, retained } = JSON.parse(preview.stdout);
    expect(removed.map((name: string) => name.split(' ').at(-1)).sort()).toEqual(own.sort());
    expect(retained.map(({ id }: any) => id)).toEqual(expect.arrayContaining(['kept', VolumeId]));
    expect(preview.stderr).toContain(
      `block the deletion of the VPC:\n  load balancer ${theirBalancer}\n  instance ${theirInstance}\nTo be retained`,
    );
    expect(preview.calls.filter(({ operation }) => !/^(Get|Describe|List)/.test(operation))).toEqual([]);

    const { stderr, calls } = await site.run('delete cluster --yes', 4, { intercept });
    const revoked = calls
      .filter(({ operation }) => operation === 'RevokeSecurityGroupIngress')
      .map(({ input }) => input);
    expect(revoked).toEqual([{ GroupId, IpPermissions: fromBalancer }]);
    expect(stderr).toContain(
      `may belong to something else:\n  load balancer ${theirBalancer}\n  instance ${theirInstance}\nRemove these`,
    );
    expect(
      (await elb.describeLoadBalancers({})).LoadBalancers!.map(({ LoadBalancerName }) => LoadBalancerName),
    ).toEqual(['theirs']);
    expect(classic.size).toBe(0);
    expect(await site.parts()).toEqual(['network', 'support']);

    await elb.deleteLoadBalancer({ LoadBalancerArn: theirBalancer });
    await ec2.terminateInstances({ InstanceIds: [theirInstance] });
    expect((await site.run('delete cluster --yes')).stdout).toContain(`AWS::EC2::Volume ${VolumeId}`);
    expect(await site.stacks()).toEqual({});
    expect((await ec2.describeInstances(elsewhere)).Reservations![0].Instances![0].State!.Name).toBe('running');
    expect((await ec2.describeVolumes({ VolumeIds: [VolumeId!] })).Volumes).toHaveLength(1);
  });
});
