import { apiUrl } from '../../contract/host-settings';
import type { Instance } from '../aws/metadata';
import { run, type RunOptions } from '../system/run';
import { KubePath } from './layout';

/** The fields that the agent reads, of any kind of object. */
export interface KubeObject {
  readonly metadata: { name: string; creationTimestamp: string; annotations?: Record<string, string> };
  readonly data?: Record<string, string>;
  readonly spec?: { taints?: { key: string }[] };
  readonly status?: {
    conditions?: { type: string; status: string; message?: string }[];
    nodeInfo?: { kubeletVersion: string };
  };
}

export function isReady(object: KubeObject): boolean {
  return object.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false;
}

export class Kubectl {
  /** Talks to this controller's own API server, whatever the load balancer thinks of it. */
  static asAdmin(instance: Instance): Kubectl {
    return new Kubectl(['--kubeconfig', KubePath.ADMIN_KUBECONFIG, '--server', apiUrl(instance.privateIp)]);
  }

  static asNode(): Kubectl {
    return new Kubectl(['--kubeconfig', KubePath.KUBELET_KUBECONFIG]);
  }

  private constructor(private readonly connection: string[]) {}

  run(args: string[], options?: RunOptions): Promise<string> {
    return run('kubectl', [...this.connection, '--cache-dir=/var/cache/kube-stacks', ...args], {
      timeoutSeconds: 60,
      ...options,
    });
  }

  /** An object outside any namespace, or in kube-system. */
  async find(kind: string, name: string): Promise<KubeObject | undefined> {
    const output = await this.run([
      'get',
      kind,
      name,
      '--namespace=kube-system',
      '--ignore-not-found',
      '--output=json',
    ]);
    return output ? JSON.parse(output) : undefined;
  }

  async list(kind: string, selector: string): Promise<KubeObject[]> {
    return JSON.parse(await this.run(['get', kind, `--selector=${selector}`, '--output=json'])).items;
  }

  async apply(items: object[]): Promise<void> {
    const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    await this.run(['apply', '--server-side', '--force-conflicts', '--field-manager=kube-stacks', '--filename=-'], {
      input,
    });
  }
}
