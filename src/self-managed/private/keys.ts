import { Policy } from 'aws-cdk-lib/aws-iam';
import { CfnSecret } from 'aws-cdk-lib/aws-secretsmanager';
import { RemovalPolicy } from 'aws-cdk-lib/core';
import { type KeysProperties, SelfManagedResource } from '../../contract/self-managed';
import type { Support } from '../../part/private/support';
import { acknowledge } from '../../private/findings';
import { allow } from '../../private/iam';

/** The ARNs of the secrets, usable from any part. */
export interface Keys {
  readonly etcdCa: string;
  readonly controlPlane: string;
}

/** Two retained secrets in the Support part. They start empty, and its function fills them once. */
export function addKeys(support: Support, clusterName: string): Keys {
  const secret = (id: string, content: string): string => {
    const resource = new CfnSecret(support, id, { description: `${content} of the Kubernetes cluster ${clusterName}` });
    resource.applyRemovalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);
    acknowledge(resource, {
      'AwsSolutions-SMG4': 'These are root keys: a new one would invalidate every certificate, token and snapshot.',
    });
    return resource.ref;
  };
  const secrets: KeysProperties = {
    EtcdCaSecret: secret('EtcdCaSecret', "etcd's certificate authority"),
    ControlPlaneSecret: secret('ControlPlaneSecret', 'The authorities, signing key and encryption key'),
  };
  const policy = new Policy(support, 'KeysPolicy', {
    roles: [support.role],
    statements: [allow(['secretsmanager:GetSecretValue', 'secretsmanager:PutSecretValue'], Object.values(secrets))],
  });
  support.request(support, 'Keys', SelfManagedResource.KEYS, secrets).node.addDependency(policy);
  return {
    etcdCa: support.part.share('EtcdCaSecretArn', secrets.EtcdCaSecret),
    controlPlane: support.part.share('ControlPlaneSecretArn', secrets.ControlPlaneSecret),
  };
}
