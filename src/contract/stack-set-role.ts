import { policyDocument } from './policy';
import { ASSET_BUCKET_PREFIX } from './stack-set';

/** Text, a token, or a CloudFormation function. */
type Text = string | object;

/**
 * The trust policy of an execution role. IAM rejects a principal that does not exist yet, and the execution roles have
 * to come before the stack that makes the administration role, so a condition names that role.
 */
export function executionRoleTrust(administratorRoot: Text, administrationRoleArn: Text): object {
  return policyDocument({
    Action: 'sts:AssumeRole',
    Principal: { AWS: administratorRoot },
    Condition: { ArnEquals: { 'aws:PrincipalArn': administrationRoleArn } },
  });
}

/** What every execution role needs, whatever the template holds. */
export function executionRoleBasePolicy(): object {
  return policyDocument(
    { Sid: 'OperateStacks', Action: 'cloudformation:*', Resource: '*' },
    {
      Sid: 'ReadWhatOtherAccountsShare',
      Action: 's3:GetObject',
      Resource: '*',
      Condition: { StringNotEquals: { 'aws:ResourceAccount': { Ref: 'AWS::AccountId' } } },
    },
    {
      Sid: 'ReadAssetsInTheAdministratorAccount',
      Action: 's3:GetObject',
      Resource: { 'Fn::Sub': `arn:\${AWS::Partition}:s3:::${ASSET_BUCKET_PREFIX}*` },
    },
  );
}
