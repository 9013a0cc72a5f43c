import { CfnIdentityProviderConfig } from 'aws-cdk-lib/aws-eks';
import type { Construct } from 'constructs';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { tagList } from '../../private/tags';
import type { IdentityProviderOptions } from '../identity-provider';

export function createIdentityProvider(
  scope: Construct,
  clusterName: string,
  name: string,
  options: IdentityProviderOptions,
): CfnIdentityProviderConfig {
  const { requiredClaims, tags, ...oidc } = options;
  if (scope.node.tryFindChild('IdentityProvider')) {
    fail(scope, `the cluster already has an identity provider, and EKS allows only one; remove '${name}' or the other`);
  }
  if (isKnown(oidc.issuerUrl) && !oidc.issuerUrl.startsWith('https://')) {
    fail(scope, `issuerUrl '${oidc.issuerUrl}' is not an HTTPS address; start it with https://`);
  }
  return new CfnIdentityProviderConfig(scope, 'IdentityProvider', {
    clusterName,
    type: 'oidc',
    identityProviderConfigName: name,
    oidc: { ...oidc, requiredClaims: tagList(requiredClaims) },
    tags: tagList(tags),
  });
}
