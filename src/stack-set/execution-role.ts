import { CfnRole, type IManagedPolicy, PolicyDocument, type PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Arn, ArnFormat, Aws, Stack } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { ASSET_BUCKET_PREFIX, DEFAULT_EXECUTION_ROLE } from '../contract/stack-set';
import { executionRoleBasePolicy, executionRoleTrust } from '../contract/stack-set-role';
import { fail } from '../private/errors';
import { acknowledge } from '../private/findings';
import { checkAdministrationRoleArn, checkRoleName } from './private/names';
import type { StackSet } from './stack-set';

/** Properties of a `StackSetExecutionRole`. */
export interface StackSetExecutionRoleProps {
  /**
   * The StackSet that uses this role. It supplies the role's name and the administration role to trust.
   *
   * @default - set `administrationRoleArn`, and optionally `roleName`, instead
   */
  readonly stackSet?: StackSet;

  /**
   * The only role that may assume this one.
   *
   * @default - that of `stackSet`
   */
  readonly administrationRoleArn?: string;

  /**
   * The role's name.
   *
   * @default - that of `stackSet`, or else `AWSCloudFormationStackSetExecutionRole`
   */
  readonly roleName?: string;

  /**
   * Policies that allow creating, updating and deleting what the set's template holds.
   *
   * @default - only `policyStatements`
   */
  readonly managedPolicies?: IManagedPolicy[];

  /**
   * Inline policy statements that allow creating, updating and deleting the template's resources.
   *
   * @default - only `managedPolicies`
   */
  readonly policyStatements?: PolicyStatement[];

  /**
   * The role's permissions boundary.
   *
   * @default - none
   */
  readonly permissionsBoundary?: IManagedPolicy;
}

/** The role through which a StackSet works in a target account. Deploy it once in each account, in any one region. */
export class StackSetExecutionRole extends Construct {
  /** The role's name. */
  public readonly roleName: string;

  /** The role's ARN. */
  public readonly roleArn: string;

  constructor(scope: Construct, id: string, props: StackSetExecutionRoleProps) {
    super(scope, id);
    const { stackSet, managedPolicies = [], policyStatements = [] } = props;
    const trusted = this.trustedRole(props);
    checkRoleName(this, 'roleName', props.roleName);
    if (managedPolicies.length + policyStatements.length === 0) {
      fail(
        this,
        "the role has no permissions to create the StackSet's resources; grant them in managedPolicies or policyStatements",
      );
    }

    this.roleName = props.roleName ?? stackSet?.executionRoleName ?? DEFAULT_EXECUTION_ROLE;
    const administrator = Arn.split(trusted, ArnFormat.SLASH_RESOURCE_NAME).account;
    const stated = { policyName: 'Template', policyDocument: new PolicyDocument({ statements: policyStatements }) };
    const role = new CfnRole(this, 'Resource', {
      roleName: this.roleName,
      assumeRolePolicyDocument: executionRoleTrust(`arn:${Aws.PARTITION}:iam::${administrator}:root`, trusted),
      managedPolicyArns: props.managedPolicies?.map(({ managedPolicyArn }) => managedPolicyArn),
      permissionsBoundary: props.permissionsBoundary?.managedPolicyArn,
      policies: [
        { policyName: 'StackSets', policyDocument: executionRoleBasePolicy() },
        ...(policyStatements.length > 0 ? [stated] : []),
      ],
    });
    this.roleArn = role.attrArn;
    const wildcards = [
      'Action::cloudformation:*',
      'Resource::*',
      `Resource::arn:<AWS::Partition>:s3:::${ASSET_BUCKET_PREFIX}*`,
    ];
    const reason = 'StackSets need full access to CloudFormation, and to read templates and assets from S3';
    acknowledge(role, Object.fromEntries(wildcards.map((wildcard) => [`AwsSolutions-IAM5[${wildcard}]`, reason])));
  }

  private trustedRole({ stackSet, administrationRoleArn }: StackSetExecutionRoleProps): string {
    const arn = administrationRoleArn ?? stackSet?.administrationRoleArn;
    if (arn === undefined) {
      return fail(this, 'the role has no administration role to trust; give stackSet or administrationRoleArn');
    }
    checkAdministrationRoleArn(this, administrationRoleArn);
    const besideTheSet = stackSet?.node.scopes.includes(Stack.of(this));
    if (administrationRoleArn === undefined && !besideTheSet && arn.includes(Aws.ACCOUNT_ID)) {
      fail(
        this,
        `the account of ${stackSet?.node.path} is not known at synthesis, so the role would trust its own account; ` +
          "set env.account on the set's stack, or give administrationRoleArn",
      );
    }
    return arn;
  }
}
