import { CfnPodIdentityAssociation } from 'aws-cdk-lib/aws-eks';
import { type CfnRole, type IRole, type Role, ServicePrincipal, WebIdentityPrincipal } from 'aws-cdk-lib/aws-iam';
import { Aws, type CfnResource, Fn, RemovalPolicies } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { policyDocument } from '../../contract/policy';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { allow } from '../../private/iam';
import { keyFor } from '../../private/rendering';
import { tagList } from '../../private/tags';
import { checkSuppliedRole, createRole } from '../../roles/private/roles';
import type { RoleOptions } from '../../roles/role-options';
import { isRetained } from '../workload/private/content';
import type { PodIdentityOptions, PodRoleOptions, ServiceAccountRoleOptions } from '../workload-options';

/** The cluster's OIDC provider in IAM, and its issuer without and with `https://`. */
export interface OidcProvider {
  readonly arn: string;
  readonly issuer: string;
  readonly issuerUrl: string;
  /** Absent when something else owns it. */
  readonly resource?: CfnResource;
}

interface Named {
  readonly kubernetesNamespace: string;
  readonly serviceAccount: string;
}

export function podRole(scope: Construct, id: string, options: PodRoleOptions): IRole {
  checkKubernetesName(scope, 'serviceAccount', options.serviceAccount);
  checkSuppliedRole(scope, options, 'role', 'roleOptions');
  const pods = new ServicePrincipal('pods.eks.amazonaws.com').withSessionTags();
  return options.role ?? createRole(scope, id, pods, [], options.roleOptions);
}

export function createPodIdentity(parent: Construct, clusterName: string, options: PodIdentityOptions): IRole {
  const { role, association } = associate(serviceAccountScope(parent, 'PodIdentity', options), clusterName, options);
  if (!options.role) association.node.addDependency(role);
  return role;
}

export function associate(
  scope: Construct,
  clusterName: string,
  options: PodIdentityOptions,
): { role: IRole; association: CfnPodIdentityAssociation } {
  const role = podRole(scope, 'Role', options);
  const { targetRoleArn } = options;
  if (targetRoleArn && !options.role) {
    role.addToPrincipalPolicy(allow(['sts:AssumeRole', 'sts:TagSession'], [targetRoleArn]));
  }
  const association = new CfnPodIdentityAssociation(scope, 'Association', {
    clusterName,
    namespace: options.kubernetesNamespace,
    serviceAccount: options.serviceAccount,
    roleArn: role.roleArn,
    targetRoleArn,
    disableSessionTags: options.disableSessionTags,
    tags: tagList(options.tags),
  });
  if (isRetained(scope, options.removalPolicy)) RemovalPolicies.of(scope).apply(options.removalPolicy!);
  return { role, association };
}

export function createServiceAccountRole(
  parent: Construct,
  provider: OidcProvider,
  options: ServiceAccountRoleOptions,
): Role {
  return webIdentityRole(serviceAccountScope(parent, 'ServiceAccount', options), provider, options, options);
}

export function webIdentityRole(scope: Construct, provider: OidcProvider, account: Named, options?: RoleOptions): Role {
  const role = createRole(scope, 'Role', new WebIdentityPrincipal(provider.arn), [], options);
  const conditions = {
    [`${provider.issuer}:aud`]: 'sts.amazonaws.com',
    [`${provider.issuer}:sub`]: `system:serviceaccount:${account.kubernetesNamespace}:${account.serviceAccount}`,
  };
  const statement = {
    Action: 'sts:AssumeRoleWithWebIdentity',
    Principal: { Federated: provider.arn },
    Condition: { StringEquals: conditions },
  };
  // The issuer is part of a key and is known only at deploy time. A policy given as text needs no custom resource for that.
  (role.node.defaultChild as CfnRole).addPropertyOverride(
    'AssumeRolePolicyDocument',
    JSON.stringify(policyDocument(statement)),
  );
  return role;
}

export function existingOidcProvider(issuerUrl: string): OidcProvider {
  const issuer = Fn.select(1, Fn.split('//', issuerUrl));
  return { issuer, issuerUrl, arn: `arn:${Aws.PARTITION}:iam::${Aws.ACCOUNT_ID}:oidc-provider/${issuer}` };
}

/** Checks a service account's names, and gives text without tokens that stands for it. */
export function serviceAccountKey(scope: Construct, account: Named): string {
  checkKubernetesName(scope, 'kubernetesNamespace', account.kubernetesNamespace);
  checkKubernetesName(scope, 'serviceAccount', account.serviceAccount);
  const name = `${account.kubernetesNamespace}:${account.serviceAccount}`;
  return isKnown(name) ? name : keyFor(scope, name);
}

/** Named after the service account, since a second association for it would collide with the first. */
function serviceAccountScope(parent: Construct, kind: string, account: Named): Construct {
  const id = `${kind}:${serviceAccountKey(parent, account)}`;
  if (parent.node.tryFindChild(id)) {
    const name = `${account.kubernetesNamespace}:${account.serviceAccount}`;
    fail(parent, `the service account ${name} already has a role; add the permissions to that role`);
  }
  return new Construct(parent, id);
}

function checkKubernetesName(scope: Construct, prop: string, name: string): void {
  if (name === undefined || (isKnown(name) && !/^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/.test(name))) {
    fail(scope, `${prop} ${JSON.stringify(name)} is not a Kubernetes name; use lower-case letters, digits and '-'`);
  }
}
