import type { IRole } from 'aws-cdk-lib/aws-iam';
import { Tags } from 'aws-cdk-lib/core';
import { MANIFEST_OUTPUT_PREFIX, ROLE_ANNOTATION, type ServiceAccountManifest } from '../../contract/service-accounts';
import { isKnown } from '../../private/checks';
import { logicalIdFor, shortHash } from '../../private/names';
import { KubernetesManifest } from '../../eks/workload/kubernetes-manifest';
import { Annotation, createsServiceAccounts } from '../../contract/annotations';
import { quoted } from '../findings';
import type { OwnedCluster } from '../owned-cluster';
import { at } from '../report';
import type { ClusterConfig } from '../schema/cluster';
import { attempt, type Context } from './context';
import { roleOptions, statementsOf } from './roles';

type ServiceAccount = NonNullable<NonNullable<ClusterConfig['iam']>['serviceAccounts']>[number];
type Metadata = ServiceAccountManifest['metadata'];

const WORKLOAD = 'service-accounts';

/** A service account that the file wants in Kubernetes. */
interface Wanted {
  readonly metadata: Metadata;
  readonly roleArn?: string;
  /** A new one replaces the role. */
  readonly roleName?: string;
}

/** Makes the roles of `iam.serviceAccounts`, and lists the Kubernetes objects or, if the file says so, creates them. */
export function addServiceAccounts(context: Context, cluster: OwnedCluster): void {
  const { config, report } = context;
  const accounts = (config.iam?.serviceAccounts ?? []).flatMap(
    (account) => attempt(report, at(account), () => addAccount(context, cluster, account)) ?? [],
  );
  for (const association of config.iam?.podIdentityAssociations ?? []) {
    const { namespace, serviceAccountName: name } = association;
    const isListed = accounts.some(({ metadata }) => metadata.name === name && metadata.namespace === namespace);
    if (!association.createServiceAccount || !namespace || isListed) continue;
    attempt(report, at(association), () => accounts.push(publish(cluster, { metadata: { name, namespace } })));
  }

  const { annotations = {} } = config.metadata;
  const choice = annotations[Annotation.SERVICE_ACCOUNTS];
  if (choice === undefined || choice === 'manual') return;
  const place = at(annotations, Annotation.SERVICE_ACCOUNTS);
  if (!createsServiceAccounts(annotations)) report.error(place, `Expected create or manual, got ${quoted(choice)}.`);
  else if (accounts.length > 0) attempt(report, place, () => create(cluster, accounts));
}

function addAccount(context: Context, cluster: OwnedCluster, account: ServiceAccount): Wanted | undefined {
  const { report } = context;
  const { name, namespace = 'default', labels, annotations } = account.metadata;
  if (account.attachRoleARN) report.overrules(at(account, 'attachRoleARN'), at(account));
  const roleArn = account.attachRoleARN ?? serviceAccountRole(context, cluster, account, namespace).roleArn;
  if (!account.roleOnly) {
    const roleName = account.attachRoleARN ? undefined : account.roleName;
    return publish(cluster, { metadata: { name, namespace, labels, annotations }, roleArn, roleName });
  }
  if (labels ?? annotations) {
    report.note(at(account, 'metadata'), 'With roleOnly, there is no service account to label or annotate.');
  }
  return undefined;
}

function serviceAccountRole(
  context: Context,
  cluster: OwnedCluster,
  account: ServiceAccount,
  namespace: string,
): IRole {
  const tags = Object.entries(account.tags ?? {});
  const role = cluster.addServiceAccountRole({
    kubernetesNamespace: namespace,
    serviceAccount: account.metadata.name,
    ...roleOptions(context, {
      name: account.roleName,
      boundary: account.permissionsBoundary,
      policyArns: account.attachPolicyARNs,
      statements: statementsOf(context.report, account, 'attachPolicy'),
      wellKnown: account.wellKnownPolicies,
    }),
  });
  for (const [key, value] of tags) Tags.of(role).add(key, value);
  return role;
}

function objectOf(metadata: Metadata, roleArn: string | undefined): ServiceAccountManifest {
  const annotations = roleArn ? { ...metadata.annotations, [ROLE_ANNOTATION]: roleArn } : metadata.annotations;
  return { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { ...metadata, annotations } };
}

/** For `kube-stacks get serviceaccounts`. */
function publish(cluster: OwnedCluster, account: Wanted): Wanted {
  const { metadata, roleArn } = account;
  const output = logicalIdFor(`${MANIFEST_OUTPUT_PREFIX}:${metadata.namespace}:${metadata.name}`);
  const text = JSON.stringify(objectOf(metadata, roleArn));
  cluster._dataPlane.part.output(output, text, 'A service account for kubectl to apply');
  return account;
}

function create(cluster: OwnedCluster, accounts: Wanted[]): void {
  const scope = cluster.addWorkload(WORKLOAD);
  const reader = cluster._workloads.partOf(scope)!;
  const objects = accounts.map(({ metadata, roleArn, roleName }) => {
    const name = `RoleArn${shortHash(JSON.stringify([metadata.namespace, metadata.name, roleName]), 12)}`;
    const arn = roleArn && !isKnown(roleArn) ? cluster._dataPlane.part.lend(name, roleArn, reader) : roleArn;
    return { ...objectOf(metadata, arn) };
  });
  // Those that were made by hand from 'get serviceaccounts' are adopted, and so keep their identity and other fields.
  new KubernetesManifest(scope, 'Accounts', { cluster, objects, adopt: true, createNamespaces: true });
}
