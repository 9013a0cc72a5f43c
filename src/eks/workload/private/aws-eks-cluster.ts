import { Cluster, type ClusterAttributes, type ICluster, IpFamily, KubectlProvider } from 'aws-cdk-lib/aws-eks';
import { OpenIdConnectProvider, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { CfnOutput } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { fail } from '../../../private/errors';
import { createRole } from '../../../roles/private/roles';
import { AccessPolicy } from '../../access';
import type { IEksCluster } from '../../eks-cluster-interface';
import { AccessEntries } from '../../private/access-entries';
import { existingOidcProvider } from '../../private/pod-roles';
import type { AwsEksClusterOptions } from '../aws-eks-options';
import { eksClusterOf } from './content';

/** The cluster as `aws-eks` imports one, with that module's kubectl provider and an access entry for it. */
export function awsEksCluster(parent: Construct, id: string, of: IEksCluster, options: AwsEksClusterOptions): ICluster {
  const scope = new Construct(parent, id);
  const cluster = eksClusterOf(scope, of);
  const { _context: context } = cluster;
  if (!options?.kubectlLayer) {
    const minor = cluster.version.minor.split('.')[1];
    fail(scope, `kubectlLayer is missing; pass a KubectlV${minor}Layer from @aws-cdk/lambda-layer-kubectl-v${minor}`);
  }

  const lambda = new ServicePrincipal('lambda.amazonaws.com');
  const handlerRole = createRole(scope, 'HandlerRole', lambda, ['service-role/AWSLambdaBasicExecutionRole']);
  const kubectlRole = createRole(scope, 'KubectlRole', handlerRole, []);
  const subnetIds = cluster._workloads.placeFunction(scope);
  const attributes: ClusterAttributes = {
    clusterName: cluster.clusterName,
    vpc: cluster.vpc,
    ipFamily: context.ipv6 ? IpFamily.IP_V6 : IpFamily.IP_V4,
    clusterSecurityGroupId: context.securityGroupId,
    kubectlRoleArn: kubectlRole.roleArn,
    kubectlLambdaRole: handlerRole,
    kubectlLayer: options.kubectlLayer,
    kubectlPrivateSubnetIds: subnetIds,
    kubectlSecurityGroupId: subnetIds && context.securityGroupId,
  };
  // Left to itself, aws-eks makes a provider in each stack that uses the cluster, and none waits for the entry.
  const kubectlProvider = new KubectlProvider(scope, 'Provider', {
    cluster: Cluster.fromClusterAttributes(scope, 'ForProvider', attributes),
  });
  if (context.accessEntries) {
    const policies = [AccessPolicy.clusterAdmin()];
    const entry = new AccessEntries(scope, context).grant(kubectlRole.roleArn, { policies });
    cluster._bindings.add(scope, entry);
    kubectlProvider.node.addDependency(entry);
  } else {
    new CfnOutput(scope, 'KubectlRoleArn', { value: kubectlRole.roleArn, description: 'The role to map in aws-auth' });
  }

  const imported = Cluster.fromClusterAttributes(scope, 'Cluster', { ...attributes, kubectlProvider });
  const importProvider = (): Construct => {
    const { issuerUrl, resource } = cluster._oidcProvider(scope);
    if (resource) kubectlProvider.node.addDependency(resource);
    return OpenIdConnectProvider.fromOpenIdConnectProviderArn(scope, 'Oidc', existingOidcProvider(issuerUrl).arn);
  };
  // Read only on demand: the provider changes NodeSupport, and an attached cluster may lack either.
  return Object.defineProperties(imported, {
    openIdConnectProvider: { get: () => scope.node.tryFindChild('Oidc') ?? importProvider() },
    clusterEndpoint: { get: () => cluster.clusterEndpoint },
  });
}
