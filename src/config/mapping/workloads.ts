import type { PodRoleOptions } from '../../eks/workload-options';
import type { OwnedCluster } from '../owned-cluster';
import { at } from '../report';
import type { ClusterConfig } from '../schema/cluster';
import { attempt, type Context } from './context';
import { roleOptions, statementsOf } from './roles';

type Iam = NonNullable<ClusterConfig['iam']>;
type Association = NonNullable<Iam['podIdentityAssociations']>[number];

export function addFargateProfiles(context: Context, cluster: OwnedCluster): void {
  const { config, report, imports } = context;
  if (!config.fargateProfiles?.length) {
    for (const key of ['fargatePodExecutionRoleARN', 'fargatePodExecutionRolePermissionsBoundary'] as const) {
      if (config.iam?.[key]) report.note(at(config.iam, key), 'The file has no Fargate profile that would use this.');
    }
    return;
  }
  const { fargatePodExecutionRoleARN: sharedRole, fargatePodExecutionRolePermissionsBoundary: boundary } =
    config.iam ?? {};
  for (const profile of config.fargateProfiles) {
    const role = imports.role(profile.podExecutionRoleARN ?? sharedRole);
    const options = {
      selectors: profile.selectors.map(({ namespace, labels }) => ({ kubernetesNamespace: namespace, labels })),
      subnets: profile.subnets?.length ? { subnets: profile.subnets.map((id) => imports.subnet(id)) } : undefined,
      role,
      roleOptions: role ? undefined : roleOptions(context, { boundary }),
      tags: profile.tags,
    };
    attempt(report, at(profile), () => cluster.addFargateProfile(profile.name, options));
  }
}

export function addPodIdentities(context: Context, cluster: OwnedCluster): void {
  const { report } = context;
  const associations = context.config.iam?.podIdentityAssociations ?? [];
  for (const association of associations) {
    const { namespace, targetRoleARN: targetRoleArn, disableSessionTags, tags } = association;
    const role = podRole(context, association);
    attempt(report, at(association), () => {
      if (!namespace) throw new Error('Give the namespace of the service account');
      cluster.addPodIdentity({ ...role, kubernetesNamespace: namespace, targetRoleArn, disableSessionTags, tags });
    });
  }
}

export function podRole(context: Context, association: Association): PodRoleOptions {
  const { serviceAccountName: serviceAccount, roleARN } = association;
  if (roleARN) {
    context.report.overrules(at(association, 'roleARN'), at(association));
    return { serviceAccount, role: context.imports.role(roleARN) };
  }
  return {
    serviceAccount,
    roleOptions: roleOptions(context, {
      name: association.roleName,
      boundary: association.permissionsBoundaryARN,
      policyArns: association.permissionPolicyARNs,
      statements: statementsOf(context.report, association, 'permissionPolicy'),
      wellKnown: association.wellKnownPolicies,
    }),
  };
}
