import { AmiFamily, KubernetesVersion, StackLayout } from '../../../src';
import { rollbackPermit } from '../../../src/contract/deployed';
import { bootstrap } from '../../support/cdk';
import type { Emulator } from '../../support/emulator';
import { publishAddonVersion } from '../../support/emulator-eks';
import { accountPerTest } from './account-per-test';
import { DeployedCluster } from './deployed-cluster';

const { V1_34, V1_35, V1_36 } = KubernetesVersion;

let aws: Emulator;

accountPerTest(async (account) => {
  aws = account;
  await bootstrap(aws);
});

test('raising the minor moves the control plane, the add-ons and each group, Bottlerocket included', async () => {
  const cluster = new DeployedCluster(aws);
  cluster.groups = { linux: {}, rocket: { amiFamily: AmiFamily.BOTTLEROCKET }, mixed: {}, behind: { version: V1_35 } };
  await cluster.deploy('--all');
  const addons = await cluster.addonVersions();
  expect(addons).toMatchObject({ 'kube-proxy': 'v1.35.0-eksbuild.1', coredns: 'v1.20.0-eksbuild.1' });
  const rocketRelease = (await cluster.group('rocket')).releaseVersion;

  await publishAddonVersion(aws, { name: 'coredns', version: 'v1.20.9-eksbuild.1', minors: ['1.35'], isDefault: true });
  await cluster.deploy('--all');
  expect(await cluster.addonVersions()).toEqual(addons);

  cluster.props.version = V1_36;
  cluster.groups.mixed = { version: V1_35 };
  await cluster.deploy('--all');

  expect((await cluster.controlPlane()).version).toBe('1.36');
  expect(await cluster.addonVersions()).toEqual({
    coredns: 'v1.21.0-eksbuild.1',
    'eks-pod-identity-agent': 'v1.21.0-eksbuild.1',
    'kube-proxy': 'v1.36.0-eksbuild.1',
    'vpc-cni': 'v1.21.0-eksbuild.1',
  });
  expect(await cluster.liveGroups()).toMatchObject({
    linux: { version: '1.36', releaseVersion: (await aws.latestRelease('AL2023_x86_64_STANDARD', '1.36')).release },
    rocket: { version: '1.36', releaseVersion: rocketRelease },
    behind: { version: '1.35' },
  });
  expect(await cluster.rolls('rocket')).toEqual([rocketRelease]);
  expect(await cluster.rolls('behind')).toEqual([]);

  cluster.groups.mixed = { labels: { tier: 'web' } };
  const touched = await cluster.touchedBy(async () => {
    expect(await cluster.failedDeploy('Cluster/NodeGroup-mixed', '--exclusively')).toMatch(
      /the Kubernetes version and other settings.*deploy one of these/,
    );
  });
  expect(touched).toEqual(['Cluster-NodeGroup-mixed/Lookup']);
});

test('a cluster with no group deploys, and its guard lets the version move only as it safely can', async () => {
  const cluster = new DeployedCluster(aws, { version: V1_34 });
  const controlPlane = ['Cluster/ControlPlane', '--exclusively'];
  await cluster.deploy('--all');
  expect(Object.keys(await cluster.addonVersions())).toEqual(['eks-pod-identity-agent', 'kube-proxy', 'vpc-cni']);

  async function expectRefusal(props: DeployedCluster['props'], reason: RegExp) {
    const before = await cluster.controlPlane();
    cluster.props = props;
    expect(await cluster.failedDeploy(...controlPlane)).toMatch(reason);
    expect(await cluster.controlPlane()).toEqual(before);
    expect((await cluster.stack('ControlPlane')).StackStatus).toBe('UPDATE_ROLLBACK_COMPLETE');
  }
  await expectRefusal({ version: V1_36 }, /cannot skip to 1\.36/);
  await expectRefusal({ version: V1_35, adminRoleArns: ['arn:aws:iam::111111111111:role/Other'] }, /only change/);

  cluster.props = { version: V1_35 };
  await cluster.deploy(...controlPlane);
  await expectRefusal({ version: V1_34 }, /runs 1\.35 and the code says 1\.34.*upgrade --rollback/);

  const permit = rollbackPermit('1.34', new Date(Date.now() + 3_600_000));
  await cluster.deploy(...controlPlane, '--parameters', `RollbackPermit=${permit}`);
  expect((await cluster.controlPlane()).version).toBe('1.34');
});

test.each([StackLayout.NESTED, StackLayout.INLINE])(
  'the %s layout holds releases, and raises the control plane alone',
  async (layout) => {
    const cluster = new DeployedCluster(aws, { layout });
    const rocket = { amiFamily: AmiFamily.BOTTLEROCKET };
    cluster.groups = { rocket, linux: {} };
    await cluster.deploy('--all');

    const { release } = await aws.publishRelease('BOTTLEROCKET_x86_64', '1.35');
    cluster.groups.rocket = { ...rocket, labels: { tier: 'web' } };
    await cluster.deploy('--all');
    expect((await cluster.group('rocket')).labels.tier).toBe('web');
    expect(await cluster.rolls('rocket')).toEqual([]);
    // CloudFormation skips an update that changes only a dynamic reference, unless the stack has nested stacks.
    if (layout === StackLayout.INLINE) cluster.groups.linux = { labels: { tier: 'batch' } };
    await cluster.deploy('--all');
    expect(await cluster.rolls('rocket')).toEqual([release]);

    cluster.props.version = V1_36;
    await cluster.failedDeploy('--all');
    expect(await cluster.failures()).toContainEqual(expect.stringContaining('deploy once with dataPlaneVersion 1.35'));
    expect((await cluster.controlPlane()).version).toBe('1.35');
    expect(await cluster.rolls('linux')).toEqual([]);

    cluster.props.dataPlaneVersion = V1_35;
    await cluster.deploy('--all');
    expect([(await cluster.controlPlane()).version, (await cluster.group('linux')).version]).toEqual(['1.36', '1.35']);
    cluster.props.dataPlaneVersion = undefined;
    await cluster.deploy('--all');
    expect(await cluster.liveGroups()).toMatchObject({ linux: { version: '1.36' }, rocket: { version: '1.36' } });

    expect(await cluster.cdk('destroy', '--all', '--force')).toMatchObject({ status: 0 });
    expect((await cluster.eks.listClusters({})).clusters).toEqual([]);
  },
);
