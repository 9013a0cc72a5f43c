import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import { CfnFargateProfile } from 'aws-cdk-lib/aws-eks';
import { ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { selectSubnets } from '../../network/private/subnets';
import { fail } from '../../private/errors';
import { regionalArn } from '../../private/iam';
import { tagList } from '../../private/tags';
import { checkSuppliedRole, createRole } from '../../roles/private/roles';
import type { FargateProfileOptions, FargateSelector } from '../workload-options';

const MAX_SELECTORS = 5;
const MAX_LABELS = 5;
const COREDNS_LABELS: Record<string, string> = { 'k8s-app': 'kube-dns', 'eks.amazonaws.com/component': 'coredns' };

/** A profile cannot be edited, so it has no fixed name and CloudFormation can replace it. */
export function createFargateProfile(
  parent: Construct,
  name: string,
  clusterName: string,
  vpc: IVpc,
  options: FargateProfileOptions,
): CfnFargateProfile {
  const id = `Fargate-${name}`;
  if (parent.node.tryFindChild(id)) {
    fail(parent, `the Fargate profile name '${name}' is already taken; give each profile its own`);
  }
  const scope = new Construct(parent, id);
  const { selectors } = options;
  if (selectors.length < 1 || selectors.length > MAX_SELECTORS) {
    fail(
      scope,
      `a Fargate profile takes 1 to ${MAX_SELECTORS} selectors, got ${selectors.length}; add one, or split the profile`,
    );
  }
  const crowded = selectors.find((selector) => Object.keys(selector.labels ?? {}).length > MAX_LABELS);
  if (crowded) {
    fail(scope, `the selector for '${crowded.kubernetesNamespace}' has more than ${MAX_LABELS} labels; remove some`);
  }
  checkSuppliedRole(scope, options, 'role', 'roleOptions');
  const subnets = selectSubnets(scope, vpc, 'subnets', options.subnets);
  if (subnets.hasPublic) {
    fail(scope, 'subnets has a public subnet, where Fargate does not run pods; select private ones');
  }

  const source = regionalArn('eks', `fargateprofile/${clusterName}/*`);
  const fargate = new ServicePrincipal('eks-fargate-pods.amazonaws.com', {
    conditions: { ArnLike: { 'aws:SourceArn': source } },
  });
  const role =
    options.role ?? createRole(scope, 'Role', fargate, ['AmazonEKSFargatePodExecutionRolePolicy'], options.roleOptions);
  return new CfnFargateProfile(scope, 'Profile', {
    clusterName,
    podExecutionRoleArn: role.roleArn,
    subnets: subnets.subnetIds,
    selectors: selectors.map((selector) => ({
      namespace: selector.kubernetesNamespace,
      labels: tagList(selector.labels),
    })),
    tags: tagList(options.tags),
  });
}

export function selectsCoreDns(selector: FargateSelector): boolean {
  return selectsPod(selector, 'kube-system', COREDNS_LABELS);
}

export function selectsPod(
  { kubernetesNamespace, labels = {} }: FargateSelector,
  podNamespace: string,
  podLabels: Record<string, string>,
): boolean {
  return (
    matches(kubernetesNamespace, podNamespace) &&
    Object.entries(labels).every(([key, value]) =>
      Object.entries(podLabels).some(([podKey, podValue]) => matches(key, podKey) && matches(value, podValue)),
    )
  );
}

/** A selector's text may hold `*` and `?`. */
function matches(wildcards: string, text: string): boolean {
  const pattern = wildcards
    .replace(/[^\w*?-]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${pattern}$`).test(text);
}
