import { WorkloadType } from '../../src/contract/workloads';
import { synth } from '../eks/apps';
import { hostCluster, shown, unpacked } from '../karpenter/apps';

export const METHODS = {
  'load-balancer-controller': 'addLoadBalancerController',
  'cluster-autoscaler': 'addClusterAutoscaler',
  'nvidia-device-plugin': 'addNvidiaDevicePlugin',
  'neuron-device-plugin': 'addNeuronDevicePlugin',
} as const;

export type Name = keyof typeof METHODS;
export const NAMES = Object.keys(METHODS) as Name[];

/** Synthesizes the app, and reads one controller's stack. */
export function read(cluster, name: Name) {
  const result = synth(cluster);
  const stack = `Workload-${name}`;
  const [chart] = result.properties(stack, WorkloadType.CHART);
  const [policy] = result.properties(stack, 'AWS::IAM::ManagedPolicy');
  const statements = (policy?.PolicyDocument.Statement ?? []).map(({ Action, Resource, Condition }) => ({
    actions: [Action].flat(),
    resources: [Resource].flat().map(shown),
    condition: Condition,
  }));
  const values = unpacked(result.assembly.directory, chart.ChartValues);
  return { ...result, stack, template: result.templates[stack], chart, values, statements };
}

export function added(name: Name, options = {}, clusterProps = {}) {
  const cluster = hostCluster(clusterProps);
  cluster[METHODS[name]](options);
  return read(cluster, name);
}

export const idOf = ({ Resources }, type: string) => Object.keys(Resources).find((id) => Resources[id].Type === type)!;

/** The warnings that have this id. */
export const warned = ({ warnings }, id: string): string[] =>
  warnings().filter((text) => text.includes(`cdk-kube-stacks:${id}]`));
