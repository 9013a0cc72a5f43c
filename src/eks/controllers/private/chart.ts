import type { Construct } from 'constructs';
import type { Tree } from '../../../common/records';
import type { EksClusterBase } from '../../eks-cluster-base';
import { HelmChart } from '../../workload/helm-chart';
import type { ControllerChartOptions } from '../controller-options';
import { NAMESPACE } from './controller';

export interface ChartSpec {
  /** That of the controller's makers. */
  readonly repository: string;
  readonly chart: string;
  readonly version: string;
  /** With the user's over ours. */
  readonly values: Tree;
  readonly waitUntilReady: boolean;
}

/** Installs a controller that comes in one chart. */
export function installChart(
  scope: Construct,
  cluster: EksClusterBase,
  options: ControllerChartOptions & { readonly adopt?: boolean },
  spec: ChartSpec,
): HelmChart {
  return new HelmChart(scope, 'Chart', {
    ...spec,
    cluster,
    repository: options.chartRepository ?? spec.repository,
    kubernetesNamespace: NAMESPACE,
    createNamespace: false,
    updateCrds: true,
    adopt: options.adopt,
    timeout: options.timeout,
    revision: options.revision,
  });
}
