import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type EksCluster, StackLayout, TaintEffect } from '../../../src';
import { ChartServers } from '../../support/chart-servers';
import { HelmLayer } from '../../support/helm';
import { Karpenter } from '../../support/karpenter';
import { Kubelets } from '../../support/kubelets';
import { until } from '../../support/run';
import { CLUSTER, type Site } from '../cli/site';
import { deployment } from './objects';
import { Scene } from './scene';

const CHARTS = join(__dirname, '../../support/karpenter-charts');
const DEPLOYMENTS = '/apis/apps/v1/namespaces/default/deployments';
export const KARPENTER_VERSION = '1.14.1';

/**
 * A deployed cluster with no node yet, on which pods run and the stand-in plays Karpenter once its chart is installed:
 *
 *     scene.write((cluster) => cluster.addKarpenter(scene.prepare(cluster)).addNodePool('general'));
 */
export class KarpenterScene {
  readonly base: Scene;
  readonly site: Site;
  kubelets!: Kubelets;
  karpenter!: Karpenter;
  helm!: HelmLayer;
  servers!: ChartServers;

  constructor(layout = StackLayout.SEPARATE) {
    // Jest runs these hooks in the order given, and the stand-ins have to stop before the servers.
    afterAll(async () => {
      this.servers?.stop();
      await Promise.all([this.karpenter?.stop(), this.kubelets?.stop()]);
    });
    this.base = new Scene(layout, { workloads: true });
    this.base.props = { ...this.base.props, defaultAddons: ['vpc-cni'] };
    const site = (this.site = this.base.site);
    beforeAll(async () => {
      this.servers = await ChartServers.start(site.folder, 'registry.invalid', '');
      this.helm = await HelmLayer.create(site.folder, 4, this.servers.env);
      await this.publish(KARPENTER_VERSION);
      this.kubelets = new Kubelets(site.aws, site.kube, CLUSTER);
      await this.kubelets.start();
      this.karpenter = new Karpenter(site.aws, site.kube, this.kubelets, CLUSTER);
      this.karpenter.start();
    });
  }

  /** Replaces the code. */
  write(declare: Parameters<Scene['write']>[0]): void {
    this.base.write(declare);
  }

  /** Adds Helm and the group `system`, which only the controller tolerates. Returns the options of `addKarpenter()`. */
  prepare(cluster: EksCluster, chartVersion = KARPENTER_VERSION) {
    this.helm.addTo(cluster);
    const taints = [{ key: 'CriticalAddonsOnly', value: 'true', effect: TaintEffect.NO_SCHEDULE }];
    cluster.addNodeGroup('system', { minSize: 2, maxSize: 2, taints });
    return { chartRepository: this.servers.repository, chartVersion };
  }

  /** Serves charts at one more version, by default Karpenter's two. */
  async publish(version: string, names = ['karpenter', 'karpenter-crd']): Promise<void> {
    const { folder } = this.site;
    await this.helm.run(
      'package',
      ...names.map((name) => join(CHARTS, name)),
      `--version=${version}`,
      `--destination=${folder}`,
    );
    for (const name of names) this.servers.publish(name, version, readFileSync(join(folder, `${name}-${version}.tgz`)));
  }

  /** A Deployment that no stack declares. Resolves once its pods serve. `spec` is added to theirs. */
  async addDeployment(name: string, replicas: number, spec: object = {}): Promise<void> {
    const object = deployment(name, { replicas });
    Object.assign(object.spec.template.spec, spec);
    await this.site.kube.call('POST', DEPLOYMENTS, object);
    await this.untilServing(name, replicas);
  }

  async untilServing(name: string, replicas: number): Promise<void> {
    await until(`${replicas} pods of ${name}`, async () => {
      const { status } = await this.site.kube.call('GET', `${DEPLOYMENTS}/${name}`);
      return this.kubelets.serving(name).length === replicas && status.readyReplicas === replicas;
    });
  }
}
