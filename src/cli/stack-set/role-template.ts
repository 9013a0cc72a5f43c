import { DEFAULT_ADMINISTRATION_ROLE, DEFAULT_EXECUTION_ROLE } from '../../contract/stack-set';
import { executionRoleBasePolicy, executionRoleTrust } from '../../contract/stack-set-role';
import type { Session } from '../framework/session';
import { openDeclaredSet } from './declared';
import { Resolver } from './resolver';

interface Roles {
  readonly administrationRoleArn?: string;
  readonly executionRoleName?: string;
}

export async function printRoleTemplate(session: Session, name: string | undefined): Promise<void> {
  const template = executionRoleTemplate(name === undefined ? {} : await rolesOf(session, name));
  await session.print(template, () => JSON.stringify(template, undefined, 2));
}

/** The roles that a deployment would use: those in the code, or else the live set's, or else AWS's standard ones. */
async function rolesOf(session: Session, name: string): Promise<Roles> {
  const [set, declaration] = await openDeclaredSet(session, name);
  const resolver = new Resolver(session, set.aws, declaration);
  const { manifest } = declaration;
  const live = manifest.administrationRoleArn && manifest.executionRoleName ? undefined : await set.read();
  const standard = `arn:${set.aws.partition}:iam::${set.aws.account}:role/${DEFAULT_ADMINISTRATION_ROLE}`;
  // Null stands for a value that only the owning stack knows, which the standard name would get wrong.
  const fallback = live?.administrationRoleArn ?? (manifest.administrationRoleArn === null ? undefined : standard);
  return {
    administrationRoleArn: (await resolver.text(manifest.administrationRoleArn)) ?? fallback,
    executionRoleName: (await resolver.text(manifest.executionRoleName)) ?? live?.executionRoleName,
  };
}

function executionRoleTemplate({ administrationRoleArn, executionRoleName = DEFAULT_EXECUTION_ROLE }: Roles): object {
  const trusted = { Ref: 'AdministrationRoleArn' };
  const Administrator = { 'Fn::Select': [4, { 'Fn::Split': [':', trusted] }] };
  const administratorRoot = { 'Fn::Sub': ['arn:${AWS::Partition}:iam::${Administrator}:root', { Administrator }] };
  return {
    AWSTemplateFormatVersion: '2010-09-09',
    Description: 'The role through which a StackSet works in this account',
    Parameters: {
      AdministrationRoleArn: {
        Type: 'String',
        Description: 'The only role that may assume this one',
        AllowedPattern: '^arn:[a-z-]+:iam::[0-9]{12}:role/.+$',
        Default: administrationRoleArn,
      },
      ExecutionRoleName: { Type: 'String', Description: "The role's name", Default: executionRoleName },
      ManagedPolicyArns: {
        Type: 'CommaDelimitedList',
        Description: "Policies that allow creating, updating and deleting what the set's template holds",
      },
    },
    Resources: {
      ExecutionRole: {
        Type: 'AWS::IAM::Role',
        Properties: {
          RoleName: { Ref: 'ExecutionRoleName' },
          AssumeRolePolicyDocument: executionRoleTrust(administratorRoot, trusted),
          ManagedPolicyArns: { Ref: 'ManagedPolicyArns' },
          Policies: [{ PolicyName: 'StackSets', PolicyDocument: executionRoleBasePolicy() }],
        },
      },
    },
  };
}
