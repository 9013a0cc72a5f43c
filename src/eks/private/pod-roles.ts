import { CfnPodIdentityAssociation } from 'aws-cdk-lib/aws-eks';
import { type CfnRole, type IRole, type Role, ServicePrincipal, WebIdentityPrincipal } from 'aws-cdk-lib/aws-iam';
import { Aws, Fn } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { checkSuppliedRole, createRole } from '../../cluster/private/roles';
import { policyDocument } from '../../contract/policy';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { allow } from '../../private/iam';
import { keyFor } from '../../private/rendering';
import { tagList } from '../../private/tags';
import type { PodIdentityOptions, PodRoleOptions, ServiceAccountRoleOptions } from '../workload-options';

/** The cluster's OIDC provider in IAM, and its issuer without and with `https://`. */
export interface OidcProvider {
  readonly arn: string;
  readonly issuer: string;
  readonly issuerUrl: string;
}

export function podRole(scope: Construct, id: string, options: PodRoleOptions): IRole {
  checkKubernetesName(scope, 'serviceAccount', options.serviceAccount);
  checkSuppliedRole(scope, options, 'role', 'roleOptions');
  const pods = new ServicePrincipal('pods.eks.amazonaws.com').withSessionTags();
  return options.role ?? createRole(scope, id, pods, [], options.roleOptions);
}

export function createPodIdentity(parent: Construct, clusterName: string, options: PodIdentityOptions): IRole {
  const scope = serviceAccountScope(parent, 'PodIdentity', options);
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
  if (!options.role) association.node.addDependency(role);
  return role;
}

export function createServiceAccountRole(
  parent: Construct,
  provider: OidcProvider,
  options: ServiceAccountRoleOptions,
): Role {
  const scope = serviceAccountScope(parent, 'ServiceAccount', options);
  const role = createRole(scope, 'Role', new WebIdentityPrincipal(provider.arn), [], options);
  const conditions = {
    [`${provider.issuer}:aud`]: 'sts.amazonaws.com',
    [`${provider.issuer}:sub`]: `system:serviceaccount:${options.kubernetesNamespace}:${options.serviceAccount}`,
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

/** Named after the service account, since a second association for it would collide with the first. */
function serviceAccountScope(
  parent: Construct,
  kind: string,
  options: { kubernetesNamespace: string; serviceAccount: string },
): Construct {
  checkKubernetesName(parent, 'kubernetesNamespace', options.kubernetesNamespace);
  checkKubernetesName(parent, 'serviceAccount', options.serviceAccount);
  const name = `${options.kubernetesNamespace}:${options.serviceAccount}`;
  const id = `${kind}:${isKnown(name) ? name : keyFor(parent, name)}`;
  if (parent.node.tryFindChild(id)) fail(parent, `the service account ${name} already has a role; grant to that one`);
  return new Construct(parent, id);
}

function checkKubernetesName(scope: Construct, prop: string, name: string): void {
  if (name === undefined || (isKnown(name) && !/^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/.test(name))) {
    fail(scope, `${prop} ${JSON.stringify(name)} is not a Kubernetes name; use lower-case letters, digits and '-'`);
  }
}
