/** What the guard and the command agree on about the AWS Load Balancer Controller. */

/** The kinds for which release 3.5.0 keeps something in AWS, and its finalizers on them. */
export const BALANCED_KINDS = [
  {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    plural: 'ingresses',
    finalizer: /^(group\.)?ingress\.k8s\.aws\//,
  },
  { apiVersion: 'v1', kind: 'Service', plural: 'services', finalizer: /^service\.k8s\.aws\// },
  {
    apiVersion: 'gateway.networking.k8s.io/v1',
    kind: 'Gateway',
    plural: 'gateways',
    finalizer: /^gateway\.k8s\.aws\//,
  },
  {
    apiVersion: 'aga.k8s.aws/v1beta1',
    kind: 'GlobalAccelerator',
    plural: 'globalaccelerators',
    finalizer: /^aga\.k8s\.aws\//,
  },
  {
    apiVersion: 'elbv2.k8s.aws/v1beta1',
    kind: 'TargetGroupBinding',
    plural: 'targetgroupbindings',
    finalizer: /^elbv2\.k8s\.aws\//,
  },
];

/** Where the API lists every object of a kind. */
export function collectionPath({
  apiVersion,
  plural,
}: {
  readonly apiVersion: string;
  readonly plural: string;
}): string {
  return `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}/${plural}`;
}
