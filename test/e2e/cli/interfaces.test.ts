import { EC2 } from '@aws-sdk/client-ec2';
import { EKS } from '@aws-sdk/client-eks';
import { Peer } from 'aws-cdk-lib/aws-ec2';
import { EksCluster, KubernetesVersion, StackLayout } from '../../../src';
import { type AwsCall, awsError } from '../../support/command';
import { until } from '../../support/run';
import { CLUSTER, Site } from './site';

const site = new Site();
const ec2 = () => site.aws.client(EC2);

/** Remote access gives each group a security group in its own stack. */
function declare(layout: StackLayout, groups: string[]) {
  site.write((app) => {
    const cluster = new EksCluster(app, 'Cluster', {
      clusterName: CLUSTER,
      version: KubernetesVersion.V1_35,
      defaultAddons: ['vpc-cni'],
      layout,
    });
    const ssh = { keyName: 'ops', allowFrom: [Peer.ipv4('10.0.0.0/8')] };
    for (const name of groups) cluster.addNodeGroup(name, { ssh, minSize: 1 });
  });
}

async function leak(group: string, namesCluster = true): Promise<string> {
  const instanceIds = (await site.group(group)).instances.slice(0, 1);
  return (await site.aws.control<string[]>('leak_interfaces', { instanceIds, cluster: CLUSTER, namesCluster }))[0];
}

async function interfaces(): Promise<string[]> {
  const { NetworkInterfaces = [] } = await ec2().describeNetworkInterfaces({});
  return NetworkInterfaces.map(({ NetworkInterfaceId }) => NetworkInterfaceId!).sort();
}

async function describeInterface(id: string) {
  return (await ec2().describeNetworkInterfaces({ NetworkInterfaceIds: [id] })).NetworkInterfaces![0];
}

describe.each([StackLayout.SEPARATE, StackLayout.NESTED])('in the %s layout', (layout) => {
  let bystander: string;

  beforeAll(async () => {
    declare(layout, ['kept', 'old', 'web']);
    await site.run('deploy');
    bystander = await leak('kept', false);
    const { Attachment } = await describeInterface(bystander);
    await ec2().detachNetworkInterface({ AttachmentId: Attachment!.AttachmentId });
  });

  test("delete nodegroup removes the cluster's interfaces that block the group, and names the others", async () => {
    const [named, unnamed] = [await leak('web'), await leak('web', false)];
    const { SubnetId, Groups = [] } = await describeInterface(named);
    const remoteAccess = Groups.find(({ GroupName }) => GroupName!.includes('RemoteAccess'))!.GroupId!;
    const made = await ec2().createNetworkInterface({ SubnetId, Groups: [remoteAccess], Description: 'by hand' });
    const foreign = made.NetworkInterface!.NetworkInterfaceId!;
    const line = 'delete nodegroup web --skip-drain';

    const preview = await site.run(`${line} --dry-run`);
    expect(preview.stderr).toMatch(new RegExp(`detached network interfaces .* removed.*:\\n  ${remoteAccess}`));
    expect(await interfaces()).toEqual([bystander, named, unnamed, foreign].sort());

    const { stderr } = await site.run(`${line} --yes`, 1);
    expect(stderr).toContain(`${foreign} (by hand) in ${remoteAccess}: may belong to something else`);
    expect(await interfaces()).toEqual([bystander, foreign].sort());

    await ec2().deleteNetworkInterface({ NetworkInterfaceId: foreign });
    await site.run(`${line} --yes`);
    expect(await site.parts()).not.toContain('web');
  });

  test('prune warns of a denied removal, and with the permission ends in one run', async () => {
    const leaked = await leak('old');
    declare(layout, ['kept']);
    await site.aws.failCalls({ action: 'ec2:DeleteNetworkInterface', code: 'UnauthorizedOperation', status: 403 });
    const { stderr } = await site.run('prune --skip-drain --yes', 1);
    expect(stderr).toMatch(/warning: .*ec2:DeleteNetworkInterface/);
    expect(stderr).toMatch(new RegExp(`${leaked} .*: could not be removed`));

    await site.aws.clearFaults();
    await site.run('prune --skip-drain --yes');
    expect(await site.parts()).not.toContain('old');
    expect(await interfaces()).toEqual([bystander]);
  });

  if (layout === StackLayout.NESTED) {
    test('an interface is removed while CloudFormation still waits for it', async () => {
      declare(layout, ['kept', 'slow']);
      await site.run('create nodegroup slow --yes');
      const leaked = await leak('slow');
      await site.aws.pauseResource({ type: 'AWS::EC2::SecurityGroup', operation: 'delete' });
      const deletion = site.run('delete nodegroup slow --skip-drain --yes');
      await until('the removal', async () => !(await interfaces()).includes(leaked));
      await site.aws.clearFaults();
      expect((await deletion).stderr).toContain(`Removed network interface ${leaked}`);
    });
  } else {
    test('a denied look at the interfaces warns, and does not block a deletion', async () => {
      declare(layout, ['kept', 'slow']);
      await site.run('create nodegroup slow --yes');
      await site.aws.failResource({ type: 'AWS::EC2::SecurityGroup', operation: 'delete' });
      const intercept = ({ client }: AwsCall, send: () => unknown) =>
        client === 'EC2Client' ? Promise.reject(awsError('UnauthorizedOperation')) : send();
      const line = 'delete nodegroup slow --skip-drain --yes';
      expect((await site.run(line, 1, { intercept })).stderr).toMatch(
        /warning: .*ec2:DescribeNetworkInterfaces[^]*Cause: .*Failure injected/,
      );
      await site.run(line, 0, { intercept });
      expect(await site.parts()).not.toContain('slow');
    });
  }

  test('delete cluster ends in one run, with interfaces that only detach as the nodes go', async () => {
    const leaked = await leak('kept');
    // As a node of a group without remote access leaves it, when the CNI is not told the cluster's name.
    const { SubnetId, Groups = [], Description, TagSet } = await describeInterface(bystander);
    const { NetworkInterface } = await ec2().createNetworkInterface({
      SubnetId,
      Description,
      Groups: Groups.filter(({ GroupName }) => !GroupName!.includes('RemoteAccess')).map(({ GroupId }) => GroupId!),
      TagSpecifications: [{ ResourceType: 'network-interface', Tags: TagSet }],
    });

    const { stdout, stderr } = await site.run('delete cluster --yes --output json');
    expect(stderr).toMatch(/detached network interfaces .* removed[^]*: deleting\n/);
    expect(JSON.parse(stdout).removed.sort()).toEqual(
      [bystander, leaked, NetworkInterface!.NetworkInterfaceId].map((id) => `network interface ${id}`).sort(),
    );
    expect(await site.stacks()).toEqual({});
    expect(await interfaces()).toEqual([]);
  });
});

test("delete cluster removes the security group that EKS had to leave for someone else's interface", async () => {
  declare(StackLayout.SEPARATE, []);
  await site.run('deploy --targets network,support,control-plane');
  const { cluster } = await site.aws.client(EKS).describeCluster({ name: CLUSTER });
  const { subnetIds = [], clusterSecurityGroupId = '' } = cluster!.resourcesVpcConfig!;
  const made = await ec2().createNetworkInterface({ SubnetId: subnetIds[0], Groups: [clusterSecurityGroupId] });
  const { NetworkInterfaceId } = made.NetworkInterface!;
  expect((await site.run('delete cluster --yes', 4)).stderr).toContain(`${NetworkInterfaceId}\nRemove these`);

  await ec2().deleteNetworkInterface({ NetworkInterfaceId });
  expect((await site.json('delete cluster --yes')).removed).toEqual([`security group ${clusterSecurityGroupId}`]);
  expect(await site.stacks()).toEqual({});
});
