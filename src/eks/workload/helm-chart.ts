import type { RemovalPolicy } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { WorkloadType } from '../../contract/workloads';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { keyFor } from '../../private/rendering';
import type { ContentProps } from './content-props';
import { chartSource } from './private/chart-source';
import { chartValues } from './private/chart-values';
import { addContent, isRetained, workloadsOf } from './private/content';
import { LateValues } from './private/late-values';
import { checkNamespace } from './private/objects';
import { addAsset, pack } from './private/packing';

/** Properties of a `HelmChart`. Give either `repository`, `chart` and `version`, or `path`. */
export interface HelmChartProps extends ContentProps {
  /**
   * A chart repository (`https://`) or an OCI registry (`oci://`), without the chart's name.
   *
   * @default - the chart is at `path`
   */
  readonly repository?: string;

  /**
   * The chart's name in the repository.
   *
   * @default - the chart is at `path`
   */
  readonly chart?: string;

  /**
   * The chart's exact version in the repository, such as `3.13.0`.
   *
   * @default - the chart is at `path`
   */
  readonly version?: string;

  /**
   * A chart's folder or `.tgz` archive of up to 10 MiB, relative to the folder where the app runs.
   *
   * @default - the chart is in `repository`
   */
  readonly path?: string;

  /**
   * The release's namespace. A new one installs a new release, and then uninstalls the old.
   *
   * @default 'default'
   */
  readonly kubernetesNamespace?: string;

  /**
   * Creates the namespace if it is missing. It is never deleted.
   *
   * @default true
   */
  readonly createNamespace?: boolean;

  /**
   * The release's name. A new one installs a new release, and then uninstalls the old.
   *
   * @default - the chart's name
   */
  readonly releaseName?: string;

  /**
   * The chart's values, which override those of `valuesFiles`. They may hold tokens.
   *
   * @default - none
   */
  readonly values?: Record<string, unknown>;

  /**
   * YAML files of values, relative to the folder where the app runs. A later file overrides an earlier one.
   *
   * @default - none
   */
  readonly valuesFiles?: string[];

  /**
   * Leaves out the CustomResourceDefinitions in the chart's `crds` folder.
   *
   * @default false
   */
  readonly skipCrds?: boolean;

  /**
   * Applies the CustomResourceDefinitions in the chart's `crds` folder before every upgrade. They are never deleted.
   *
   * @default - as in Helm, they are installed once and never upgraded
   */
  readonly updateCrds?: boolean;

  /**
   * What happens to the Helm release when you remove the chart from your code. Deploy a new policy before you remove
   * the chart.
   *
   * `RETAIN` leaves the release installed. `DESTROY` lets Helm delete Namespaces, CustomResourceDefinitions, volumes
   * and volume claims too, both when it uninstalls and when an upgrade drops them.
   *
   * @default - it is uninstalled, but its Namespaces, CustomResourceDefinitions, volumes and volume claims are retained
   */
  readonly removalPolicy?: RemovalPolicy;
}

/** A Helm release in an EKS cluster. The cluster needs Helm, from `useHelmLayer()`. */
export class HelmChart extends Construct {
  /** The release's name. */
  public readonly releaseName: string;

  /** The release's namespace. */
  public readonly kubernetesNamespace: string;

  constructor(scope: Construct, id: string, props: HelmChartProps) {
    super(scope, id);
    const workloads = workloadsOf(this, props.cluster);
    const { local, ...chart } = chartSource(this, props);
    this.releaseName = props.releaseName ?? chart.Chart;
    this.kubernetesNamespace = props.kubernetesNamespace ?? 'default';
    checkReleaseName(this, this.releaseName, props.releaseName !== undefined);
    checkNamespace(this, 'kubernetesNamespace', this.kubernetesNamespace);
    if (props.skipCrds && props.updateCrds) fail(this, 'skipCrds and updateCrds contradict each other; set only one');
    const retained = isRetained(this, props.removalPolicy);
    const late = new LateValues(this);
    const values = late.extract(chartValues(this, props), 'values', ['values']);

    const { support } = workloads;
    const release = { Release: this.releaseName, Namespace: this.kubernetesNamespace };
    const DeleteData = retained === false || undefined;
    addContent(this, props, {
      claim: {
        type: WorkloadType.CHART_CLAIM,
        properties: { ...release, Retained: retained || undefined, DeleteData },
      },
      apply: {
        type: WorkloadType.CHART,
        properties: {
          ...release,
          ...chart,
          ChartAsset: local && addAsset(this, 'Chart', support, local.content, local.extension),
          // Any value may be a password, and an asset keeps it out of the template and of every diff.
          ChartValues: values === undefined ? undefined : pack(this, support, values, late, true),
          CreateNamespace: (props.createNamespace ?? true) || undefined,
          SkipCrds: props.skipCrds || undefined,
          UpdateCrds: props.updateCrds || undefined,
          DeleteData,
        },
      },
    });
    const name = `the release ${this.kubernetesNamespace}/${this.releaseName}`;
    const content = JSON.stringify([chart, local?.digest, values, late.values]);
    workloads.register({
      construct: this,
      described: { release },
      claims: [{ key: keyFor(this, name), name, content }],
      provides: [],
      needs: [`namespace ${this.kubernetesNamespace}`],
    });
    this.node.addValidation({ validate: () => (support.hasHelm ? [] : [missingLayer(props.cluster.version.minor)]) });
  }
}

function checkReleaseName(scope: Construct, name: string, stated: boolean): void {
  const label = '[a-z0-9]([a-z0-9-]*[a-z0-9])?';
  if (!isKnown(name) || (name.length <= 53 && new RegExp(`^${label}(\\.${label})*$`).test(name))) return;
  fail(
    scope,
    `${stated ? 'releaseName' : "the chart's name"} ${JSON.stringify(name)} is not a valid Helm release name; set releaseName to at most 53 lower-case letters, digits and '-'`,
  );
}

function missingLayer(version: string): string {
  const minor = version.split('.')[1];
  return `a chart needs Helm, which comes in a Lambda layer; install @aws-cdk/lambda-layer-kubectl-v${minor}, and add: cluster.useHelmLayer(new KubectlV${minor}Layer(cluster.workloadSupport, 'Helm'));`;
}
