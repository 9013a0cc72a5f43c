/** The tags of an Auto Scaling group that Cluster Autoscaler reads. */
export const AUTOSCALER_TAG = 'k8s.io/cluster-autoscaler/';

/** With these it finds a cluster's groups. EKS puts the same on a managed group's. */
export function discoveryTags(clusterName: string): Record<string, string> {
  return { [`${AUTOSCALER_TAG}enabled`]: 'true', [`${AUTOSCALER_TAG}${clusterName}`]: 'owned' };
}

/** What it needs to scale a group up from zero. */
export function nodeTemplateTags(
  labels: Record<string, string> = {},
  taints: Array<{ readonly key: string; readonly value?: string; readonly effect: string }> = [],
): Record<string, string> {
  return Object.fromEntries([
    ...Object.entries(labels).map(([key, value]) => [`${AUTOSCALER_TAG}node-template/label/${key}`, value]),
    ...taints.map(({ key, value = '', effect }) => [
      `${AUTOSCALER_TAG}node-template/taint/${key}`,
      `${value}:${effect}`,
    ]),
  ]);
}
