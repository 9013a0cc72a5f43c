import { Stack } from 'aws-cdk-lib/core';
import { IpFamily, KubernetesManifest, KubernetesVersion } from '../../src';
import { CONTROLLER_GUARD_TYPE } from '../../src/contract/controllers';
import { WorkloadType } from '../../src/contract/workloads';
import { synth } from '../eks/apps';
import { follows, hostCluster } from '../karpenter/apps';
import { added, idOf } from './apps';

const NAME = 'load-balancer-controller';
const PART = `Workload-${NAME}`;

test('its values fit the cluster', () => {
  const { values } = added(NAME);
  expect(values).toMatchObject({
    clusterName: 'Cluster',
    region: '<AWS::Region>',
    vpcId: expect.stringMatching(/^<Cluster-Network.*Vpc/),
    keepTLSSecret: true,
  });
  expect(values.enableShield).toBeUndefined();
  expect(values.defaultTargetType).toBeUndefined();
  expect(added(NAME, {}, { ipFamily: IpFamily.IPV6 }).values.defaultTargetType).toBe('ip');
});

test('it leaves Shield and WAF alone where it cannot reach them, unless the values say otherwise', () => {
  const { values } = added(NAME, { isolatedVpc: true, values: { enableWafv2: true } });
  expect(values).toMatchObject({ enableShield: false, enableWaf: false, enableWafv2: true });
});

test("it follows the control plane's minor", () => {
  const props = { version: KubernetesVersion.of('1.38'), dataPlaneVersion: KubernetesVersion.V1_37 };
  expect(() => added(NAME, {}, props)).toThrow('Kubernetes 1.38');
});

test('its guard is deleted before its chart and its role', () => {
  const { template } = added(NAME);
  const guard = idOf(template, CONTROLLER_GUARD_TYPE);
  expect(template.Resources[guard].Properties.Controller).toBe(NAME);
  for (const type of [WorkloadType.CHART, WorkloadType.CHART_CLAIM, 'AWS::IAM::ManagedPolicy', 'AWS::IAM::Role']) {
    expect(follows(template, guard, idOf(template, type))).toBe(true);
  }
});

test("its policy is within IAM's size for a managed one", () => {
  const [{ PolicyDocument }] = added(NAME).properties(PART, 'AWS::IAM::ManagedPolicy');
  expect(JSON.stringify(PolicyDocument).length).toBeLessThan(6144);
});

test("the user's workloads follow it, but for its prerequisites and theirs", () => {
  const cluster = hostCluster();
  cluster.addWorkload('before');
  const certificates = cluster.addWorkload('certificates');
  cluster.addKarpenter();
  cluster.addLoadBalancerController({ prerequisites: [certificates] });
  cluster.addWorkload('after');
  cluster.addClusterAutoscaler();
  const { parts } = synth(cluster).manifest();
  const followers = parts.filter(({ dependsOn }) => dependsOn.includes(PART)).map(({ id }) => id);
  expect(followers.sort()).toEqual(['Workload-after', 'Workload-before']);
  expect(parts.find(({ id }) => id === PART).dependsOn).toContain('Workload-certificates');
});

test('a prerequisite cannot need a namespace that comes after the controller', () => {
  const build = (listsBoth: boolean) => {
    const cluster = hostCluster();
    const [base, certificates] = ['base', 'certificates'].map((name) => cluster.addWorkload(name));
    cluster.addLoadBalancerController({ prerequisites: listsBoth ? [certificates, base] : [certificates] });
    const declare = (scope, kind: string, metadata) =>
      new KubernetesManifest(scope, kind, { cluster, objects: [{ apiVersion: 'v1', kind, metadata }] });
    declare(base, 'Namespace', { name: 'certificates' });
    declare(certificates, 'ConfigMap', { name: 'a', namespace: 'certificates' });
    return synth(cluster);
  };
  expect(() => build(false)).toThrow(/'certificates' needs .* 'base' declares.*add 'base' to prerequisites/);
  expect(build(true).dependencies('Workload-certificates')).toContain('Workload-base');
});

test('a prerequisite has to be a workload', () => {
  const cluster = hostCluster();
  const prerequisites = [new Stack(cluster.node.root, 'Mine')];
  expect(() => cluster.addLoadBalancerController({ prerequisites })).toThrow(
    'prerequisites has Mine, which is in no workload of this cluster',
  );
});

test('it names the endpoint that it lacks', () => {
  const cluster = hostCluster({ network: { internetAccess: false, endpoints: ['eks'] } });
  expect(() => cluster.addLoadBalancerController()).toThrow("add 'elasticloadbalancing' to network.endpoints");
});
