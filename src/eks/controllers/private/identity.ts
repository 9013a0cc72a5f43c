/** How a controller's pods get their IAM role. */
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import type { Tree } from '../../../common/records';
import { ROLE_ANNOTATION } from '../../../contract/service-accounts';
import type { RoleOptions } from '../../../roles/role-options';
import type { EksClusterBase } from '../../eks-cluster-base';
import { associate, existingOidcProvider, webIdentityRole } from '../../private/pod-roles';
import { NAMESPACE } from './controller';

export interface Identity {
  readonly serviceAccount: string;
  readonly irsa?: boolean;
  readonly roleOptions?: RoleOptions;
}

/** Both kinds have one logical id, so the role outlives a change of `irsa`. Errors name `owner`. */
export function controllerRole(owner: Construct, scope: Construct, cluster: EksClusterBase, identity: Identity): IRole {
  const { serviceAccount, irsa, roleOptions } = identity;
  const account = { kubernetesNamespace: NAMESPACE, serviceAccount };
  if (irsa) {
    cluster._bindings.addServiceAccount(owner, `${NAMESPACE}:${serviceAccount}`);
    return webIdentityRole(scope, existingOidcProvider(cluster._oidcProvider(owner).issuerUrl), account, roleOptions);
  }
  const { role, association } = associate(scope, cluster.clusterName, { ...account, roleOptions });
  cluster._bindings.add(owner, association);
  return role;
}

/** What a chart takes for its service account and its pods, to run with that role. */
export function identityValues(
  { serviceAccount, irsa }: Identity,
  roleArn: string,
): { serviceAccount: Tree; podAnnotations: Tree } {
  return {
    serviceAccount: { name: serviceAccount, annotations: irsa ? { [ROLE_ANNOTATION]: roleArn } : undefined },
    // A pod gets its credentials as it is made, so other credentials need other pods.
    podAnnotations: { 'kube-stacks/credentials': `${irsa ? 'irsa' : 'pod-identity'} ${roleArn}` },
  };
}
