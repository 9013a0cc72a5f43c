import { AnyPrincipal, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { Aws, Stack } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import { actionsOf } from '../../private/iam';

const AUTO_SCALING_ROLE = 'role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling';

/** Auto Scaling launches the nodes of every kind of group. */
export function admitAutoScaling(scope: IConstruct, key: IKey): void {
  admitServiceRole(scope, key, AUTO_SCALING_ROLE);
}

/**
 * Only the key's own policy can let a service-linked role use the key. The statements name no group or pool, so any number
 * of those gives the same policy. An imported key takes none.
 */
export function admitServiceRole(scope: IConstruct, key: IKey, path: string): void {
  // KMS refuses a principal that does not exist, and the role appears only when the account first uses its service.
  const role = { 'aws:PrincipalArn': `arn:${Aws.PARTITION}:iam::${Stack.of(scope).account}:${path}` };
  const admit = (actions: string, conditions: object = {}): unknown =>
    key.addToResourcePolicy(
      new PolicyStatement({
        principals: [new AnyPrincipal()],
        actions: actionsOf({ kms: actions }),
        resources: ['*'],
        conditions: { ArnEquals: role, ...conditions },
      }),
    );
  admit('Encrypt Decrypt ReEncrypt* GenerateDataKey* DescribeKey');
  admit('CreateGrant', { Bool: { 'kms:GrantIsForAWSResource': true } });
}
