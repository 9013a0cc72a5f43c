/** Which nodes run NVIDIA's device plugin. The rule is fixed, so that adding a group leaves the plugin's stack alone. */
import type { Tree } from '../../../common/records';

/** Amazon Linux 2023 sets it by itself from Kubernetes 1.35, and the chart looks for it. */
export const GPU_LABEL = 'nvidia.com/gpu.present';
/** `false` keeps the plugin off a node, as it does under NVIDIA's GPU Operator. */
export const DEPLOY_LABEL = 'nvidia.com/gpu.deploy.device-plugin';

/** From the lists of Karpenter 1.14.1 and Cluster Autoscaler 1.36.1. A change here would restart every user's plugin. */
export const NVIDIA_TYPES = Object.entries({
  g4dn: 'xlarge 2xlarge 4xlarge 8xlarge 12xlarge 16xlarge metal',
  g5: 'xlarge 2xlarge 4xlarge 8xlarge 12xlarge 16xlarge 24xlarge 48xlarge',
  g5g: 'xlarge 2xlarge 4xlarge 8xlarge 16xlarge metal',
  g6: 'xlarge 2xlarge 4xlarge 8xlarge 12xlarge 16xlarge 24xlarge 48xlarge',
  g6e: 'xlarge 2xlarge 4xlarge 8xlarge 12xlarge 16xlarge 24xlarge 48xlarge',
  g6f: 'large xlarge 2xlarge 4xlarge',
  g7e: '2xlarge 4xlarge 8xlarge 12xlarge 24xlarge 48xlarge',
  gr6: '4xlarge 8xlarge',
  gr6f: '4xlarge',
  p3: '2xlarge 8xlarge 16xlarge',
  p3dn: '24xlarge',
  p4d: '24xlarge',
  p4de: '24xlarge',
  p5: '4xlarge 48xlarge',
  p5e: '48xlarge',
  p5en: '48xlarge',
  'p6-b200': '48xlarge',
  'p6-b300': '48xlarge',
}).flatMap(([family, sizes]) => sizes.split(' ').map((size) => `${family}.${size}`));

/** The chart's own affinity needs Node Feature Discovery or a label, which most nodes lack. */
export function nvidiaAffinity(): Tree {
  const signs = {
    'node.kubernetes.io/instance-type': NVIDIA_TYPES,
    'karpenter.k8s.aws/instance-gpu-manufacturer': ['nvidia'],
    [GPU_LABEL]: ['true'],
  };
  const exceptions = [
    { key: 'kubernetes.io/os', operator: 'In', values: ['linux'] },
    // Auto Mode brings its own.
    { key: 'eks.amazonaws.com/compute-type', operator: 'NotIn', values: ['auto'] },
    { key: DEPLOY_LABEL, operator: 'NotIn', values: ['false'] },
  ];
  const nodeSelectorTerms = Object.entries(signs).map(([key, values]) => ({
    matchExpressions: [{ key, operator: 'In', values }, ...exceptions],
  }));
  return { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
}
