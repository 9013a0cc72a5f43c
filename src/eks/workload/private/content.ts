import { Duration, RemovalPolicy, Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { isKnown } from '../../../private/checks';
import { fail } from '../../../private/errors';
import { shortHash } from '../../../private/names';
import type { EksClusterBase } from '../../eks-cluster-base';
import type { IEksCluster } from '../../eks-cluster-interface';
import type { ContentProps } from '../content-props';
import type { Workloads } from './workloads';

const DEFAULT_TIMEOUT = Duration.minutes(5);
/** Lambda stops after 15, and the function needs the rest to clean up and answer. */
const MAX_TIMEOUT_MINUTES = 12;

/** The cluster behind the interface, if `scope` can use it. */
export function eksClusterOf(scope: Construct, cluster: IEksCluster | undefined): EksClusterBase {
  if (!cluster) fail(scope, 'cluster is missing; pass an EksCluster, or the result of EksCluster.fromAttributes()');
  const eks = cluster as EksClusterBase;
  if (!eks._workloads) {
    fail(
      scope,
      `cluster ${cluster.clusterName} is self-managed, and this construct works only with EKS; use 'kube-stacks kubeconfig' and your own tools there`,
    );
  }
  const [here, there] = [Stack.of(scope), Stack.of(eks._dataPlane)];
  for (const field of ['account', 'region'] as const) {
    const [ours, theirs] = [here[field], there[field]].map((value) => (isKnown(value) ? value : 'not set'));
    if (ours !== theirs) {
      fail(scope, `its stack's ${field} is ${ours}, and the cluster's is ${theirs}; give both the same env`);
    }
  }
  return eks;
}

export function workloadsOf(scope: Construct, cluster: IEksCluster): Workloads {
  return eksClusterOf(scope, cluster)._workloads;
}

/** Undefined when no policy is stated. */
export function isRetained(scope: Construct, policy: RemovalPolicy | undefined): boolean | undefined {
  if (policy === undefined) return undefined;
  if (policy === RemovalPolicy.SNAPSHOT) fail(scope, 'removalPolicy cannot be SNAPSHOT here; use RETAIN or DESTROY');
  return policy !== RemovalPolicy.DESTROY;
}

export function timeoutSeconds(scope: Construct, timeout = DEFAULT_TIMEOUT): number {
  const seconds = timeout.isUnresolved() ? NaN : Math.ceil(timeout.toSeconds({ integral: false }));
  if (!(seconds >= 1 && seconds <= MAX_TIMEOUT_MINUTES * 60)) {
    fail(
      scope,
      `timeout must be from 1 second to ${MAX_TIMEOUT_MINUTES} minutes, as a Lambda function does the waiting, got ${timeout.toHumanString()}`,
    );
  }
  return seconds;
}

interface Request {
  readonly type: string;
  readonly properties: object;
}

/** Adds the two custom resources of a manifest or a chart. `contract/workloads.ts` says why there are two. */
export function addContent(scope: Construct, props: ContentProps, requests: { claim: Request; apply: Request }): void {
  const workloads = workloadsOf(scope, props.cluster);
  const { support } = workloads;
  const seconds = timeoutSeconds(scope, props.timeout);
  // CloudFormation refuses to change a resource's service token, so another cluster takes other resources.
  const suffix = workloads.partOf(scope) ? '' : shortHash(support.node.path);
  const claim = support.request(scope, `Claim${suffix}`, requests.claim.type, seconds, requests.claim.properties);
  support.request(scope, `Apply${suffix}`, requests.apply.type, seconds, {
    Claim: claim.ref,
    Adopt: props.adopt || undefined,
    Wait: props.waitUntilReady || undefined,
    Revision: props.revision,
    ...requests.apply.properties,
  });
}
