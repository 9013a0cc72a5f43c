import { AmiFamily, NodeAccelerator } from '../../src';
import { types } from '../eks/apps';
import { hostCluster } from '../karpenter/apps';
import { added, read, warned } from './apps';

const NVIDIA = 'nvidia-device-plugin';
const OFF = { 'nvidia.com/gpu.deploy.device-plugin': 'false' };

test.each([NVIDIA, 'neuron-device-plugin'] as const)(
  '%s tolerates any taint, has no role and waits for no node',
  (name) => {
    const { values, chart, resources, stack } = added(name);
    expect((values.devicePlugin ?? values).tolerations).toEqual([{ operator: 'Exists' }]);
    expect(resources(stack, 'AWS::IAM::Role')).toEqual([]);
    expect(chart.Wait).toBeUndefined();
  },
);

test("Neuron's problem detector is off unless the values turn it on", () => {
  expect(added('neuron-device-plugin').values.npd).toEqual({ enabled: false });
  expect(added('neuron-device-plugin', { values: { npd: { enabled: true } } }).values.npd).toEqual({ enabled: true });
});

test("NVIDIA's runs on Linux nodes that have its GPUs", () => {
  const { nodeSelectorTerms } =
    added(NVIDIA).values.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution;
  const runsOn = (type: string, more = {}) => {
    const labels = { 'kubernetes.io/os': 'linux', 'node.kubernetes.io/instance-type': type, ...more };
    return nodeSelectorTerms.some(({ matchExpressions }) =>
      matchExpressions.every(({ key, operator, values }) => values.includes(labels[key]) === (operator === 'In')),
    );
  };
  expect(runsOn('g6.xlarge')).toBe(true);
  expect(runsOn('p9.xlarge', { 'karpenter.k8s.aws/instance-gpu-manufacturer': 'nvidia' })).toBe(true);
  expect(runsOn('p9.xlarge', { 'nvidia.com/gpu.present': 'true' })).toBe(true);
  for (const type of ['m6i.large', 'g4ad.xlarge', 'inf2.xlarge']) expect(runsOn(type)).toBe(false);
  for (const labels of [OFF, { 'kubernetes.io/os': 'windows' }, { 'eks.amazonaws.com/compute-type': 'auto' }]) {
    expect(runsOn('g6.xlarge', labels)).toBe(false);
  }
});

test("NVIDIA's warns of nodes that it would miss, and of those that have a plugin already", () => {
  const cluster = hostCluster();
  cluster.addNvidiaDevicePlugin();
  const bottlerocket = { amiFamily: AmiFamily.BOTTLEROCKET };
  cluster.addNodeGroup('known', { instanceTypes: types('g6.xlarge') });
  cluster.addNodeGroup('new', { instanceTypes: types('p9.xlarge') });
  cluster.addNodeGroup('labelled', { instanceTypes: types('p9.xlarge'), labels: { 'nvidia.com/gpu.present': 'true' } });
  cluster.addNodeGroup('twice', { ...bottlerocket, instanceTypes: types('g6.xlarge') });
  cluster.addNodeGroup('off', { ...bottlerocket, instanceTypes: types('g6.xlarge'), labels: OFF });
  const karpenter = cluster.addKarpenter();
  const accelerator = NodeAccelerator.NVIDIA;
  karpenter.addNodePool('plain', bottlerocket);
  karpenter.addNodePool('amazon', { accelerator });
  karpenter.addNodePool('twice', { ...bottlerocket, accelerator });
  karpenter.addNodePool('off', { ...bottlerocket, accelerator, labels: OFF });
  const result = read(cluster, NVIDIA);
  expect(warned(result, 'nvidiaUnknownType')).toEqual([expect.stringMatching(/p9.xlarge.*group 'new'/)]);
  expect(warned(result, 'nvidiaPluginTwice')).toEqual([
    expect.stringContaining("node group 'twice'"),
    expect.stringContaining("node pool 'twice'"),
  ]);
});
