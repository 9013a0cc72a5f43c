/** Settings of ours go under `metadata.annotations`, where eksctl accepts and ignores them. */
export const Annotation = {
  /** Unsupported fields to go on without. */
  WAIVE: 'kube-stacks/waive',
  /** `latest` or `locked`. */
  RELEASE: 'kube-stacks/release',
  /** The managed groups whose launch template names an image. */
  TEMPLATES_WITH_IMAGE: 'kube-stacks/templates-with-image',
  /** The props of the same names. */
  CERTIFICATE_AUTHORITY_REVISION: 'kube-stacks/certificate-authority-revision',
  NODE_ACCESS_TAGS: 'kube-stacks/node-access-tags',
  RECORDED_VERSION: 'kube-stacks/recorded-version',
  /** `always`, or `on-request` to give Cluster Autoscaler's discovery tags to the groups that eksctl would. */
  AUTOSCALER_TAGS: 'kube-stacks/autoscaler-tags',
  /** `manual`, or `create` to have a deploy create the file's service accounts in Kubernetes. */
  SERVICE_ACCOUNTS: 'kube-stacks/service-accounts',
  /** The ARN of a Lambda layer with Helm, for Karpenter's chart. */
  HELM_LAYER: 'kube-stacks/helm-layer',
} as const;

export function createsServiceAccounts(annotations: Record<string, string> | undefined): boolean {
  return annotations?.[Annotation.SERVICE_ACCOUNTS] === 'create';
}

/** The names in an annotation, separated by commas or spaces. */
export function namesIn(annotations: Record<string, string> | undefined, key: string): string[] {
  return annotations?.[key]?.match(/[^\s,]+/g) ?? [];
}
