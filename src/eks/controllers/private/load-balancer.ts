import { Aws } from 'aws-cdk-lib/core';
import type { Tree } from '../../../common/records';
import { nameOfPart } from '../../../contract/manifest';
import type { Part } from '../../../part/private/part';
import { fail, pathOf } from '../../../private/errors';
import { acknowledge } from '../../../private/findings';
import { loadBalancerController } from '../../../roles/private/well-known-grants';
import type { EksClusterBase } from '../../eks-cluster-base';
import type { LoadBalancerControllerOptions } from '../controller-options';
import type { AwsController } from '../controllers';
import { addControllerPart } from './controller';
import { addGuard } from './guard';
import { Installation } from './installation';
import { type ChartVersions, chartVersion, rows } from './versions';

const NAME = 'load-balancer-controller';
const CHART = 'aws-load-balancer-controller';
const TITLE = 'the load balancer controller';

export const LOAD_BALANCER_VERSIONS: ChartVersions = {
  title: TITLE,
  defaults: rows(29, 37, '3.5.0'),
  // From here on, a chart has the version of its controller.
  oldest: '3.0.0',
  unknown: (minor) =>
    `this library knows no load balancer controller for Kubernetes ${minor}; give addLoadBalancerController() a chartVersion`,
};

export function addLoadBalancerController(
  cluster: EksClusterBase,
  options: LoadBalancerControllerOptions,
): AwsController {
  const version = chartVersion(cluster, LOAD_BALANCER_VERSIONS, cluster.version.minor, options.chartVersion);
  const home = addControllerPart(cluster, NAME, version);
  const controller = new Installation(cluster, home, options, {
    title: TITLE,
    warningPrefix: 'loadBalancerController',
    services: ['ec2', 'elasticloadbalancing'],
    repository: 'https://aws.github.io/eks-charts',
    chart: CHART,
    chartVersion: version,
    version,
    podName: CHART,
    accountNamePath: 'serviceAccount.name',
    statements: loadBalancerController(),
    whyWildcards:
      "The controller makes its load balancers and security groups at run time. These are the resources and conditions of its makers' policy.",
    values: ({ serviceAccount, isolated }) => ({ serviceAccount, ...valuesFor(cluster, isolated) }),
  });
  acknowledge(controller.policy, {
    'AwsSolutions-IAM5[Action::elasticloadbalancing:Describe*]': 'These only read, and new releases use more of them.',
  });
  addGuard(controller, cluster, { controller: NAME, timeout: options.timeout, protects: [controller.chart] });
  orderWorkloads(cluster, home.part, options);
  return controller;
}

function valuesFor(cluster: EksClusterBase, isolated: boolean): Tree {
  return {
    clusterName: cluster.clusterName,
    // It would ask the instance metadata service for these two, which pods do not reach.
    region: Aws.REGION,
    vpcId: cluster.vpc.vpcId,
    // Each upgrade would make a new certificate, and the webhook would refuse calls until the pods had loaded it.
    keepTLSSecret: true,
    // The webhook refuses every new Service while the controller is down, and these two may be what brings it nodes.
    serviceMutatorWebhookConfig: {
      objectSelector: {
        matchExpressions: [
          { key: 'app.kubernetes.io/instance', operator: 'NotIn', values: ['karpenter', 'cluster-autoscaler'] },
        ],
      },
    },
    // An IPv6 load balancer reaches only pods.
    ...(cluster._context.ipv6 && { defaultTargetType: 'ip' }),
    ...(isolated && { enableShield: false, enableWaf: false, enableWafv2: false }),
  };
}

/** A Service cannot be made while the controller starts, and an Ingress cannot be deleted once it has gone. */
function orderWorkloads(cluster: EksClusterBase, part: Part, options: LoadBalancerControllerOptions): void {
  const workloads = cluster._workloads;
  for (const each of options.prerequisites ?? []) {
    part.dependOn(
      workloads.partOf(each) ??
        fail(
          part.scope,
          `prerequisites has ${pathOf(each)}, which is in no workload of this cluster; pass what addWorkload() returned`,
        ),
    );
  }
  workloads.onOwnWorkload((workload) => {
    if (!part.follows(workload)) workload.dependOn(part);
    else part.scope.node.addValidation({ validate: () => lateProviders(cluster, part, workload) });
  });
}

/** The order is settled before later manifests say what they need. */
function lateProviders(cluster: EksClusterBase, controller: Part, prerequisite: Part): string[] {
  return cluster._workloads
    .providersOf(prerequisite)
    .filter((provider) => provider.follows(controller))
    .map(({ identity }) => nameOfPart(identity))
    .map(
      (name) =>
        `the workload '${nameOfPart(prerequisite.identity)}' needs a namespace or a kind that '${name}' declares, which deploys after ${TITLE}; add '${name}' to prerequisites`,
    );
}
