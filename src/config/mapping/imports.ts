import { type ISecurityGroup, type ISubnet, SecurityGroup, Subnet } from 'aws-cdk-lib/aws-ec2';
import { type IManagedPolicy, type IRole, ManagedPolicy, Role } from 'aws-cdk-lib/aws-iam';
import { type IKey, Key } from 'aws-cdk-lib/aws-kms';
import { App, Stack } from 'aws-cdk-lib/core';
import { awsManagedPolicy, regionalArn } from '../../private/iam';

/**
 * Turns a file's ids and ARNs into the interfaces that the constructs take. They carry only those strings, so they
 * live in a stack that is never synthesized.
 */
export class Imports {
  public readonly scope = new Stack(new App({ autoSynth: false }), 'ClusterFile');
  private readonly imported = new Map<string, unknown>();

  public role(arn: string | undefined): IRole | undefined {
    return this.once(arn, (id) => Role.fromRoleArn(this.scope, id, arn!, { mutable: false }));
  }

  /** An AWS managed policy takes the form that the constructs use, so that a role does not get it twice. */
  public policy(arn: string | undefined): IManagedPolicy | undefined {
    const awsName = arn?.split(':iam::aws:policy/')[1];
    return this.once(arn, (id) =>
      awsName ? awsManagedPolicy(awsName) : ManagedPolicy.fromManagedPolicyArn(this.scope, id, arn!),
    );
  }

  /** Takes an ARN, an id or an alias. */
  public key(key: string | undefined): IKey | undefined {
    return this.once(key, (id) => {
      const resource = key!.startsWith('alias/') ? key! : `key/${key}`;
      const arn = key!.startsWith('arn:') ? key! : regionalArn('kms', resource);
      return Key.fromKeyArn(this.scope, id, arn);
    });
  }

  public securityGroups(ids: Array<string | undefined>): ISecurityGroup[] | undefined {
    const groups = [...new Set(ids)].flatMap(
      (groupId) =>
        this.once(groupId, (id) => SecurityGroup.fromSecurityGroupId(this.scope, id, groupId!, { mutable: false })) ??
        [],
    );
    return groups.length > 0 ? groups : undefined;
  }

  public subnet(subnetId: string, availabilityZone?: string): ISubnet {
    return this.once(subnetId, (id) => Subnet.fromSubnetAttributes(this.scope, id, { subnetId, availabilityZone }))!;
  }

  private once<T>(key: string | undefined, make: (id: string) => T): T | undefined {
    if (key === undefined) return undefined;
    if (!this.imported.has(key)) this.imported.set(key, make(key));
    return this.imported.get(key) as T;
  }
}
