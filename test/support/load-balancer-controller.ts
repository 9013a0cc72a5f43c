import { setTimeout as sleep } from 'node:timers/promises';
import { EKS } from '@aws-sdk/client-eks';
import { ElasticLoadBalancingV2 } from '@aws-sdk/client-elastic-load-balancing-v2';
import type { Emulator } from './emulator';
import type { KubeApiServer } from './kube-api-server';

const CONTROLLER = '/apis/apps/v1/namespaces/kube-system/deployments/aws-load-balancer-controller';
const KINDS = {
  Ingress: { path: '/apis/networking.k8s.io/v1/namespaces/default/ingresses', finalizer: 'ingress.k8s.aws/resources' },
  Service: { path: '/api/v1/namespaces/default/services', finalizer: 'service.k8s.aws/resources' },
};
const LOOK_EVERY_MS = 500;

/**
 * Stands in for the AWS Load Balancer Controller in the default namespace. While the chart's Deployment has a ready pod,
 * it deletes the load balancer of an object that is going, and then takes its finalizer off.
 */
export class LoadBalancerController {
  /** False plays a controller that hangs. */
  alive = true;
  private readonly elb: ElasticLoadBalancingV2;
  private readonly served = new Map<string, string>();
  private running?: Promise<void>;
  private stopped = false;

  constructor(
    private readonly aws: Emulator,
    private readonly kube: KubeApiServer,
    private readonly cluster: string,
  ) {
    this.elb = aws.client(ElasticLoadBalancingV2);
  }

  start(): void {
    this.running = (async () => {
      while (await sleep(LOOK_EVERY_MS).then(() => !this.stopped)) await this.look();
    })();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.running;
  }

  /** Makes an object as the controller leaves it, with a load balancer of its name. Resolves to its API path. */
  async serve(kind: keyof typeof KINDS, name: string): Promise<string> {
    const { path, finalizer } = KINDS[kind];
    const spec =
      kind === 'Ingress'
        ? { defaultBackend: { service: { name, port: { number: 80 } } } }
        : { type: 'LoadBalancer', ports: [{ port: 80 }] };
    await this.kube.call('POST', path, { metadata: { name, finalizers: [finalizer] }, spec });
    const { cluster } = await this.aws.client(EKS).describeCluster({ name: this.cluster });
    const { LoadBalancers = [] } = await this.elb.createLoadBalancer({
      Name: name,
      Type: kind === 'Ingress' ? 'application' : 'network',
      Subnets: cluster!.resourcesVpcConfig!.subnetIds!.slice(0, 2),
      Tags: [{ Key: 'elbv2.k8s.aws/cluster', Value: this.cluster }],
    });
    this.served.set(`${path}/${name}`, LoadBalancers[0].LoadBalancerArn!);
    return `${path}/${name}`;
  }

  /** The names of all that exist. */
  async loadBalancers(): Promise<string[]> {
    const { LoadBalancers = [] } = await this.elb.describeLoadBalancers({});
    return LoadBalancers.map(({ LoadBalancerName }) => LoadBalancerName!).sort();
  }

  private async look(): Promise<void> {
    const find = (path: string) =>
      this.kube.call('GET', path).catch((error) => {
        if (!/NotFound/.test(error.message)) throw error;
      });
    for (const [path, LoadBalancerArn] of this.alive ? this.served : []) {
      if (!(await find(path))?.metadata.deletionTimestamp || !(await find(CONTROLLER))?.status.readyReplicas) continue;
      await this.elb.deleteLoadBalancer({ LoadBalancerArn });
      await this.kube.call('PATCH', path, { metadata: { finalizers: null } });
      this.served.delete(path);
    }
  }
}
