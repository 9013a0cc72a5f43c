import { CfnRole } from 'aws-cdk-lib/aws-iam';
import { Aws, Lazy, Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { policyDocument } from '../../contract/policy';
import { isKnown } from '../../private/checks';
import { acknowledge } from '../../private/findings';
import type { Targets } from './targets';

/** The regions that every commercial account has. All that opened after March 2019 are opt-in, so this list is final. */
const DEFAULT_REGION =
  /^(us-(east|west)-[12]|ca-central-1|sa-east-1|eu-(west-[123]|central-1|north-1)|ap-(south-1|northeast-[123]|southeast-[12]))$/;
const OTHER_PARTITION = /^(cn-|us-gov-|eusc-|\w+-iso)/;

function isOptIn(region: string): boolean {
  const literal = isKnown(region) && isKnown([region]);
  return literal && !DEFAULT_REGION.test(region) && !OTHER_PARTITION.test(region);
}

export function createAdministrationRole(
  set: Construct,
  roleName: string,
  executionRoleName: string,
  targets: Targets,
): CfnRole {
  const principals = (): string[] => {
    const optIn = [...new Set([Stack.of(set).region, ...targets.regions])].filter(isOptIn).sort();
    return ['cloudformation.amazonaws.com', ...optIn.map((region) => `cloudformation.${region}.amazonaws.com`)];
  };
  const assume = (statement: object): object => policyDocument({ Action: 'sts:AssumeRole', ...statement });
  const role = new CfnRole(set, 'AdministrationRole', {
    roleName,
    assumeRolePolicyDocument: assume({ Principal: { Service: Lazy.uncachedAny({ produce: principals }) } }),
    policies: [
      {
        policyName: 'AssumeExecutionRole',
        policyDocument: assume({ Resource: `arn:${Aws.PARTITION}:iam::*:role/${executionRoleName}` }),
      },
    ],
  });
  acknowledge(role, {
    [`AwsSolutions-IAM5[Resource::arn:<AWS::Partition>:iam::*:role/${executionRoleName}]`]:
      'The role has to reach an account that has just left the targets, in order to delete its stack',
  });
  return role;
}
