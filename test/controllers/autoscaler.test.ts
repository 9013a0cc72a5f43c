import { Aws } from 'aws-cdk-lib/core';
import { KubernetesVersion, TaintEffect } from '../../src';
import { AUTOSCALER_IMAGES } from '../../src/eks/controllers/private/autoscaler';
import { hostCluster } from '../karpenter/apps';
import { added, read, warned } from './apps';

const NAME = 'cluster-autoscaler';

test('no default image ever changes', () => {
  expect(Object.values(AUTOSCALER_IMAGES).slice(0, 8).join(' ')).toBe(
    '1.29.5 1.30.7 1.31.5 1.32.7 1.33.6 1.34.5 1.35.2 1.36.1',
  );
  for (const [minor, version] of Object.entries(AUTOSCALER_IMAGES)) expect(version).toMatch(`${minor}.`);
});

test('its image follows dataPlaneVersion', () => {
  expect(added(NAME).values).toMatchObject({
    image: { tag: 'v1.35.2' },
    autoDiscovery: { clusterName: 'Cluster' },
    awsRegion: '<AWS::Region>',
  });
  const held = added(NAME, {}, { dataPlaneVersion: KubernetesVersion.V1_34 });
  expect(held.values.image.tag).toBe('v1.34.5');
  expect(held.template.Outputs.ControllerVersion.Value).toBe('1.34.5');
  expect(warned(held, 'unsupportedController')).toEqual([]);
});

test('imageTag chooses the image, and one for another minor is a warning', () => {
  const result = added(NAME, { imageTag: 'v1.34.1' });
  expect(result.values.image.tag).toBe('v1.34.1');
  expect(result.manifest().controllers[0].version).toBe('1.34.1');
  expect(warned(result, 'unsupportedController')).toEqual([
    expect.stringContaining('needs a 1.35 image; change imageTag'),
  ]);
  const newer = added(NAME, { imageTag: 'v1.37.0', chartVersion: '9.60.0' }, { version: KubernetesVersion.V1_37 });
  expect(warned(newer, 'unsupportedController')).toEqual([]);
});

test('it refuses a tag that an upgrade could not check', () => {
  for (const imageTag of ['latest', '1.35.2', Aws.REGION]) {
    expect(() => hostCluster().addClusterAutoscaler({ imageTag })).toThrow("imageTag must be 'v' and an exact version");
  }
  const values = { image: { tag: 'v1.35.0' } };
  expect(() => hostCluster().addClusterAutoscaler({ values })).toThrow('use imageTag instead');
});

test("it may write only to groups that have the tag that this cluster's groups have", () => {
  const cluster = hostCluster();
  cluster.addNodeGroup('own', { selfManaged: true });
  cluster.addNodeGroup('fixed', { selfManaged: true, autoScaling: { autoscalerDiscovery: false } });
  cluster.addClusterAutoscaler();
  const { statements, properties } = read(cluster, NAME);
  const tag = 'k8s.io/cluster-autoscaler/Cluster';
  expect(statements.filter(({ actions }) => actions.some((action) => !/:(Describe|Get)/.test(action)))).toEqual([
    {
      actions: ['autoscaling:SetDesiredCapacity', 'autoscaling:TerminateInstanceInAutoScalingGroup'],
      resources: [
        'arn:<AWS::Partition>:autoscaling:<AWS::Region>:<AWS::AccountId>:autoScalingGroup:*:autoScalingGroupName/*',
      ],
      condition: { Null: { [`aws:ResourceTag/${tag}`]: 'false' } },
    },
  ]);
  const keys = (group: string) =>
    properties(`NodeGroup-${group}`, 'AWS::AutoScaling::AutoScalingGroup')[0].Tags.map(({ Key }) => Key);
  expect(keys('own')).toEqual(expect.arrayContaining([tag, 'k8s.io/cluster-autoscaler/enabled']));
  expect(keys('fixed')).not.toContain(tag);
});

test('it names the tags that an empty Auto Scaling group lacks', () => {
  const cluster = hostCluster();
  cluster.addClusterAutoscaler();
  const empty = {
    minSize: 0,
    maxSize: 3,
    labels: { role: 'batch' },
    taints: [{ key: 'batch', effect: TaintEffect.NO_SCHEDULE }],
  };
  const tags = { 'k8s.io/cluster-autoscaler/node-template/label/role': 'batch' };
  cluster.addNodeGroup('managed', empty);
  cluster.addNodeGroup('own', { ...empty, selfManaged: true, tags });
  expect(warned(read(cluster, NAME), 'clusterAutoscalerEmptyGroup')).toEqual([
    expect.stringMatching(/'own'.*its tags: 'k8s.io\/cluster-autoscaler\/node-template\/taint\/batch': ':NoSchedule' /),
  ]);
});
