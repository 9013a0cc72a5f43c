import { CfnKeyPair, Port, SecurityGroup } from 'aws-cdk-lib/aws-ec2';
import { Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { fail } from '../../private/errors';
import { shortHash } from '../../private/names';
import type { NodeGroupSpec } from './spec';

/** The key pair and the security group that the group's `ssh` option asks for. */
export function remoteAccess(
  scope: Construct,
  clusterName: string,
  spec: NodeGroupSpec,
): { keyName?: string; securityGroupIds: string[] } {
  const { ssh } = spec.options;
  if (!ssh) return { securityGroupIds: [] };
  if ((ssh.keyName === undefined) === (ssh.publicKey === undefined)) {
    fail(scope, 'ssh takes keyName or publicKey; give exactly one');
  }
  if (ssh.publicKey?.includes('PRIVATE KEY')) {
    fail(scope, 'ssh.publicKey holds a private key; give the .pub file instead');
  }

  // A key pair cannot be changed, so its name follows its content.
  const keyName =
    ssh.keyName ??
    new CfnKeyPair(scope, 'KeyPair', {
      keyName: `${clusterName}-${spec.name}-${shortHash(JSON.stringify(Stack.of(scope).resolve(ssh.publicKey)))}`,
      publicKeyMaterial: ssh.publicKey,
    }).ref;
  if (!ssh.allowFrom?.length) return { keyName, securityGroupIds: [] };

  const group = new SecurityGroup(scope, 'RemoteAccess', { vpc: spec.vpc, description: 'Remote access to the nodes' });
  for (const peer of ssh.allowFrom) group.addIngressRule(peer, Port.tcp(spec.system === 'windows' ? 3389 : 22));
  return { keyName, securityGroupIds: [group.securityGroupId] };
}
