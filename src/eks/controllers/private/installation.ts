import { type IRole, ManagedPolicy, type PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import type { Tree } from '../../../common/records';
import { checkInteger } from '../../../private/checks';
import { warn } from '../../../private/errors';
import { acknowledgeWildcards } from '../../../private/findings';
import type { EksClusterBase } from '../../eks-cluster-base';
import type { HelmChart } from '../../workload/helm-chart';
import { merged } from '../../workload/private/chart-values';
import type { AwsControllerOptions } from '../controller-options';
import { AwsController } from '../controllers';
import { installChart } from './chart';
import { checkAccountName, checkChartOptions } from './checks';
import type { ControllerPart } from './controller';
import { placePods, SYSTEM_TOLERATIONS } from './hosts';
import { controllerRole, identityValues } from './identity';
import { checkIsolation, credentialService, type Needs } from './isolation';

/** What differs between the controllers that call AWS. */
export interface Definition extends Needs {
  readonly repository: string;
  /** Also the name of its release, its service account and its image. */
  readonly chart: string;
  readonly chartVersion: string;
  readonly version: string;
  /** The pods' label `app.kubernetes.io/name`. */
  readonly podName: string;
  /** Where the chart takes the name of its service account. */
  readonly accountNamePath: string;
  readonly statements: PolicyStatement[];
  readonly whyWildcards: string;
  /** Those that only this chart has. */
  readonly values: (wiring: { readonly serviceAccount: Tree; readonly isolated: boolean }) => Tree;
}

/** The workload of a controller that has a role and one chart. */
export class Installation extends AwsController {
  public readonly version: string;
  public readonly role: IRole;
  public readonly policy: ManagedPolicy;
  public readonly chart: HelmChart;

  public constructor(
    cluster: EksClusterBase,
    { part, scope }: ControllerPart,
    options: AwsControllerOptions,
    definition: Definition,
  ) {
    super(scope, 'Default');
    const { title, repository, chart, statements } = definition;
    const { irsa = false, roleOptions } = options;
    this.version = definition.version;
    checkInteger(this, 'replicas', options.replicas, 1);
    checkChartOptions(this, options, chart);
    checkAccountName(this, options, definition.accountNamePath, chart);
    const services = [...definition.services, credentialService(irsa)];
    const isolated = checkIsolation(this, cluster, options, { ...definition, services });

    const controller = new Construct(this, 'Controller');
    const identity = { serviceAccount: chart, irsa, roleOptions };
    this.role = controllerRole(this, controller, cluster, identity);
    // A managed policy leaves the role's room for inline ones to the user.
    this.policy = new ManagedPolicy(controller, 'Policy', { roles: [this.role], statements });
    acknowledgeWildcards(this.policy, statements, definition.whyWildcards);

    const { serviceAccount, podAnnotations } = identityValues(identity, this.role.roleArn);
    const common = {
      replicaCount: options.replicas,
      image: options.imageRepository === undefined ? undefined : { repository: options.imageRepository },
      podAnnotations,
      nodeSelector: { 'kubernetes.io/os': 'linux' },
      tolerations: SYSTEM_TOLERATIONS,
    };
    const values = [common, definition.values({ serviceAccount, isolated }), options.values ?? {}].reduce(merged, {});
    const version = definition.chartVersion;
    this.chart = installChart(this, cluster, options, { repository, chart, version, values, waitUntilReady: true });
    this.chart.node.addDependency(controller);

    const labels = { 'app.kubernetes.io/name': definition.podName, 'app.kubernetes.io/instance': chart };
    // Neither chart keeps its copies apart, so one node is enough.
    placePods(this, part, cluster._dataPlane, { title, labels, values, irsa, nodes: 1 }, ({ nodes, why }) => {
      if (nodes > 0) return;
      warn(
        this,
        `${definition.warningPrefix}NeedsNodes`,
        `no node group can run ${title}${why}, so its deploy may time out; add a Linux node group with minSize 1 or more, set tolerations in values, or add a Fargate profile for kube-system and set irsa`,
      );
    });
  }
}
