import { Vpc } from 'aws-cdk-lib/aws-ec2';
import { Aws, Duration, Stack } from 'aws-cdk-lib/core';
import { EksCluster, KubernetesVersion, StackLayout, TaintEffect } from '../../src';
import { WorkloadType } from '../../src/contract/workloads';
import { newApp, newCluster, synth } from '../eks/apps';
import { follows, hostCluster, withHelm } from '../karpenter/apps';
import { added, idOf, METHODS, NAMES, read, warned } from './apps';

test('the default charts and images never change', () => {
  for (const minor of ['1.29', '1.36']) {
    const cluster = hostCluster({ version: KubernetesVersion.of(minor) });
    for (const name of NAMES) cluster[METHODS[name]]();
    const { everywhere, manifest } = synth(cluster);
    const charts = everywhere(WorkloadType.CHART).map(({ Properties: each }) => each);
    expect(charts.map(({ Repository, Chart, Version }) => `${Repository} ${Chart} ${Version}`)).toEqual([
      'https://aws.github.io/eks-charts aws-load-balancer-controller 3.5.0',
      'https://kubernetes.github.io/autoscaler cluster-autoscaler 9.59.0',
      'https://nvidia.github.io/k8s-device-plugin nvidia-device-plugin 0.20.0',
      'oci://public.ecr.aws/neuron neuron-helm-chart 1.10.0',
    ]);
    for (const chart of charts) expect(chart).toMatchObject({ Namespace: 'kube-system', UpdateCrds: true });
    const versions = ['3.5.0', minor === '1.29' ? '1.29.5' : '1.36.1', '0.20.0', '1.10.0'];
    expect(manifest().controllers).toEqual(
      NAMES.map((name, index) => ({ name, part: `Workload-${name}`, version: versions[index] })),
    );
  }
});

test('adding them, and then a group, changes no other template', () => {
  const templates = (withControllers: boolean, withGroup: boolean) => {
    const cluster = hostCluster();
    cluster.addWorkload('shop');
    if (withControllers) for (const name of NAMES) cluster[METHODS[name]]();
    if (withGroup) cluster.addNodeGroup('more', { selfManaged: true });
    return synth(cluster).text;
  };
  const installed = templates(true, false);
  expect(installed).toMatchObject(templates(false, false));
  expect(templates(true, true)).toMatchObject(installed);
});

test.each([StackLayout.NESTED, StackLayout.INLINE])('all fit in the %s layout', (layout) => {
  const cluster = hostCluster({ layout });
  for (const name of NAMES) cluster[METHODS[name]]();
  expect(synth(cluster).everywhere(WorkloadType.CHART)).toHaveLength(4);
});

test('an attached cluster takes all of them, and needs no group', () => {
  const app = newApp();
  const vpc = Vpc.fromVpcAttributes(new Stack(app, 'Imports'), 'Vpc', {
    vpcId: 'vpc-0abc',
    availabilityZones: ['eu-west-1a'],
    privateSubnetIds: ['subnet-0abc'],
  });
  const cluster = withHelm(
    EksCluster.fromAttributes(app, 'Cluster', {
      clusterName: 'old',
      clusterSecurityGroupId: 'sg-0abc',
      version: KubernetesVersion.V1_35,
      vpc,
    }),
  );
  for (const name of NAMES) cluster[METHODS[name]]();
  const result = read(cluster, 'load-balancer-controller');
  expect(result.values).toMatchObject({ clusterName: 'old', vpcId: 'vpc-0abc' });
  expect(result.everywhere(WorkloadType.CHART)).toHaveLength(4);
  expect(result.warnings().join()).not.toContain('NeedsNodes');
});

describe.each(NAMES)('%s', (name) => {
  const add = (options = {}, clusterProps = {}) => hostCluster(clusterProps)[METHODS[name]](options);

  test('takes mirrors, and the options of a chart', () => {
    const options = {
      chartRepository: 'oci://mirror.example.com/charts',
      imageRepository: 'mirror.example.com:5000/image',
      chartVersion: '10.1.2',
      timeout: Duration.minutes(2),
      revision: 'again',
      adopt: true,
      values: { extra: Aws.ACCOUNT_ID },
    };
    const { chart, values } = added(name, options);
    expect(chart).toMatchObject({
      Repository: options.chartRepository,
      Version: '10.1.2',
      TimeoutSeconds: 120,
      Revision: 'again',
      Adopt: true,
    });
    expect((values.devicePlugin ?? values).image.repository).toBe(options.imageRepository);
    expect(values.extra).toBe('<AWS::AccountId>');
  });

  test('refuses what cannot work', () => {
    for (const imageRepository of ['', 'https://a.example.com/b', 'a.example.com/b:v1', 'a.example.com/b@sha256:0']) {
      expect(() => add({ imageRepository })).toThrow(`Workload-${name}: imageRepository must be a registry and a path`);
    }
    for (const chartVersion of ['^10.0.0', 'v10.0.0', '0.1.0', Aws.REGION]) {
      expect(() => add({ chartVersion })).toThrow('chartVersion must be an exact version from');
    }
    expect(() => add({ values: [] })).toThrow('values must be a mapping');
    expect(() => add({}, { version: KubernetesVersion.of('1.40') })).toThrow(`give ${METHODS[name]}() a chartVersion`);
    const cluster = hostCluster();
    cluster[METHODS[name]]();
    expect(() => cluster[METHODS[name]]()).toThrow(`${name} is added twice`);
  });

  test('asks for a mirror where there is no internet', () => {
    const props = { network: { internetAccess: false, endpoints: ['eks', 'elasticloadbalancing'] } };
    expect(added(name, {}, props).warnings().join()).toContain('copy from it to ECR, and set imageRepository');
    const mirrors = { imageRepository: 'mirror.example.com/image', chartRepository: 'oci://mirror.example.com' };
    expect(added(name, mirrors, props).warnings().join()).not.toContain('copy from it');
  });
});

describe.each([
  ['load-balancer-controller', 'aws-load-balancer-controller'],
  ['cluster-autoscaler', 'cluster-autoscaler'],
] as const)('%s', (name, account) => {
  const accountIn = (values) => (values.rbac ?? values).serviceAccount;
  const method = METHODS[name];

  test('has its role through pod identity before its chart is installed', () => {
    const { template, properties, stack, values, chart } = added(name, { replicas: 3 });
    expect(properties(stack, 'AWS::EKS::PodIdentityAssociation')).toMatchObject([
      { Namespace: 'kube-system', ServiceAccount: account },
    ]);
    expect(accountIn(values)).toEqual({ name: account });
    expect(values.replicaCount).toBe(3);
    expect(chart.Wait).toBe(true);
    for (const type of ['AWS::EKS::PodIdentityAssociation', 'AWS::IAM::ManagedPolicy']) {
      expect(follows(template, idOf(template, WorkloadType.CHART), idOf(template, type))).toBe(true);
    }
  });

  test('keeps its role and restarts its pods when it changes to IRSA', () => {
    const [before, after] = [added(name), added(name, { irsa: true })];
    const role = idOf(before.template, 'AWS::IAM::Role');
    expect(JSON.stringify(after.template.Resources[role])).toContain(`system:serviceaccount:kube-system:${account}`);
    expect(after.resources(after.stack, 'AWS::EKS::PodIdentityAssociation')).toEqual([]);
    expect(accountIn(after.values).annotations).toEqual({ 'eks.amazonaws.com/role-arn': `<${role}.Arn>` });
    expect(after.values.podAnnotations).not.toEqual(before.values.podAnnotations);
  });

  test('refuses another service account, a second identity and no replicas', () => {
    const serviceAccount = { name: 'other' };
    const values = { serviceAccount, rbac: { serviceAccount } };
    expect(() => hostCluster()[method]({ values })).toThrow('values renames the service account');
    expect(() => hostCluster()[method]({ replicas: 0 })).toThrow('replicas must be a whole number of at least 1');
    const cluster = hostCluster();
    cluster.addPodIdentity({ kubernetesNamespace: 'kube-system', serviceAccount: account });
    cluster[method]();
    expect(() => synth(cluster)).toThrow(account);
  });

  test('follows the first group that can run it, and warns if there is none', () => {
    const withGroups = (keys: string[]) => {
      const cluster = withHelm(newCluster());
      cluster[method]();
      for (const key of keys) cluster.addNodeGroup(key, { taints: [{ key, effect: TaintEffect.NO_SCHEDULE }] });
      return read(cluster, name);
    };
    // The add-ons wait for the first group, and every workload with them.
    const served = withGroups(['first', 'batch', 'CriticalAddonsOnly']);
    const { dependsOn } = served.manifest().parts.find(({ id }) => id === served.stack);
    expect(dependsOn).toContain('NodeGroup-CriticalAddonsOnly');
    expect(dependsOn).not.toContain('NodeGroup-batch');
    const id = `${method[3].toLowerCase()}${method.slice(4)}NeedsNodes`;
    expect(warned(served, id)).toEqual([]);
    expect(warned(withGroups(['batch']), id)).toEqual([expect.stringContaining("'batch' has the taint batch")]);
  });

  test('needs IRSA on Fargate', () => {
    const onFargate = (irsa: boolean) => {
      const cluster = withHelm(newCluster());
      cluster.addFargateProfile('system', { selectors: [{ kubernetesNamespace: 'kube-system' }] });
      cluster[method]({ irsa });
      return synth(cluster);
    };
    expect(() => onFargate(false)).toThrow('EKS Pod Identity does not work on Fargate; set irsa: true');
    expect(onFargate(true).warnings().join()).not.toContain('NeedsNodes');
  });
});
