import type { IConstruct } from 'constructs';
import type { Tree } from '../../../common/records';
import type { ControllerName } from '../../../contract/controllers';
import type { NodeGroupSpec } from '../../../node-group/private/spec';
import { isKnown } from '../../../private/checks';
import { warn } from '../../../private/errors';
import type { EksClusterBase } from '../../eks-cluster-base';
import { merged } from '../../workload/private/chart-values';
import type { DevicePluginOptions } from '../controller-options';
import { DevicePlugin } from '../controllers';
import { installChart } from './chart';
import { checkChartOptions, valueAt } from './checks';
import { addControllerPart } from './controller';
import { checkIsolation } from './isolation';
import { DEPLOY_LABEL, GPU_LABEL, NVIDIA_TYPES, nvidiaAffinity } from './nvidia-nodes';
import { type ChartVersions, chartVersion, rows } from './versions';

interface Definition extends ChartVersions {
  readonly name: ControllerName;
  readonly warningPrefix: string;
  readonly repository: string;
  readonly chart: string;
  /** Puts the values of the plugin's pods where the chart takes them, with those that only this chart has. */
  readonly values: (pods: Tree) => Tree;
}

export const NVIDIA: Definition = {
  name: 'nvidia-device-plugin',
  title: 'the NVIDIA device plugin',
  warningPrefix: 'nvidiaDevicePlugin',
  repository: 'https://nvidia.github.io/k8s-device-plugin',
  chart: 'nvidia-device-plugin',
  defaults: rows(29, 37, '0.20.0'),
  oldest: '0.15.0',
  unknown: (minor) =>
    `this library knows no NVIDIA device plugin for Kubernetes ${minor}; give addNvidiaDevicePlugin() a chartVersion`,
  values: (pods) => ({ ...pods, affinity: nvidiaAffinity() }),
};

export const NEURON: Definition = {
  name: 'neuron-device-plugin',
  title: 'the Neuron device plugin',
  warningPrefix: 'neuronDevicePlugin',
  repository: 'oci://public.ecr.aws/neuron',
  chart: 'neuron-helm-chart',
  defaults: rows(29, 37, '1.10.0'),
  oldest: '1.0.0',
  unknown: (minor) =>
    `this library knows no Neuron device plugin for Kubernetes ${minor}; give addNeuronDevicePlugin() a chartVersion`,
  // The chart chooses nodes by instance type. Its problem detector needs two more images, and a role to act on what it finds.
  values: (pods) => ({ devicePlugin: pods, npd: { enabled: false } }),
};

export function addNvidiaDevicePlugin(cluster: EksClusterBase, options: DevicePluginOptions): DevicePlugin {
  const plugin = install(cluster, NVIDIA, options);
  if (valueAt(options, 'affinity') === undefined && valueAt(options, 'nodeSelector') === undefined) {
    cluster._dataPlane.onNodeGroup((group) => warnAboutGroup(plugin, group));
    plugin.node.addValidation({
      validate: () => {
        warnAboutPools(plugin, cluster);
        return [];
      },
    });
  }
  return plugin;
}

export function addNeuronDevicePlugin(cluster: EksClusterBase, options: DevicePluginOptions): DevicePlugin {
  return install(cluster, NEURON, options);
}

class Plugin extends DevicePlugin {
  public constructor(
    scope: IConstruct,
    public readonly version: string,
  ) {
    super(scope, 'Default');
  }
}

function install(cluster: EksClusterBase, definition: Definition, options: DevicePluginOptions): DevicePlugin {
  const { name, repository, chart } = definition;
  const version = chartVersion(cluster, definition, cluster.version.minor, options.chartVersion);
  const plugin = new Plugin(addControllerPart(cluster, name, version).scope, version);
  checkChartOptions(plugin, options, name);
  checkIsolation(plugin, cluster, options, { ...definition, services: [] });
  const ours = definition.values({
    image: options.imageRepository === undefined ? undefined : { repository: options.imageRepository },
    // The hardware decides where it runs, whatever taints keep other pods off those nodes.
    tolerations: [{ operator: 'Exists' }],
  });
  const values = merged(ours, options.values ?? {});
  // A DaemonSet is replaced a node at a time, which on many nodes outlasts any timeout.
  installChart(plugin, cluster, options, { repository, chart, version, values, waitUntilReady: false });
  return plugin;
}

function warnAboutGroup(scope: IConstruct, { name, hardware, system, labels, instanceTypes }: NodeGroupSpec): void {
  if (hardware.accelerator !== 'nvidia' || system === 'windows' || labels[DEPLOY_LABEL] === 'false') return;
  const unlisted = instanceTypes.filter((type) => isKnown(type) && !NVIDIA_TYPES.includes(type));
  if (system === 'bottlerocket') {
    warnOfTwoPlugins(scope, `node group '${name}'`);
  } else if (unlisted.length > 0 && labels[GPU_LABEL] !== 'true') {
    warn(
      scope,
      'nvidiaUnknownType',
      `the NVIDIA device plugin does not know ${unlisted.join(' and ')}, so it may not run on the node group '${name}'; give the group the label '${GPU_LABEL}': 'true'`,
    );
  }
}

function warnAboutPools(scope: IConstruct, cluster: EksClusterBase): void {
  for (const { name, amiFamily, labels, images } of cluster._workloads.nodePools) {
    const hasOwn =
      amiFamily.startsWith('BOTTLEROCKET') && images.some(({ parameter }) => parameter?.includes('-nvidia'));
    if (hasOwn && labels[DEPLOY_LABEL] !== 'false') warnOfTwoPlugins(scope, `node pool '${name}'`);
  }
}

function warnOfTwoPlugins(scope: IConstruct, nodes: string): void {
  warn(
    scope,
    'nvidiaPluginTwice',
    `the ${nodes} runs Bottlerocket, whose image has an NVIDIA device plugin of its own; give it the label '${DEPLOY_LABEL}': 'false' to keep this one off its nodes`,
  );
}
