import type { KubeAccess } from './access';

/** A kubeconfig with one cluster, one user and one context. */
export interface Kubeconfig {
  readonly apiVersion: 'v1';
  readonly kind: 'Config';
  readonly clusters: [{ name: string; cluster: object }];
  readonly users: [{ name: string; user: object }];
  readonly contexts: [{ name: string; context: object }];
  readonly 'current-context': string;
}

export function kubeconfigOf(name: string, { cluster, user }: KubeAccess, contextName = name): Kubeconfig {
  return {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster }],
    users: [{ name: contextName, user }],
    contexts: [{ name: contextName, context: { cluster: name, user: contextName } }],
    'current-context': contextName,
  };
}
