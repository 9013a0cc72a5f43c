/**
 * A bucket, key or queue beside the set is in another account than the instances that use it, so its own policy has to
 * admit them. The CDK writes that policy as if there were one account, since it has one token for every stack's.
 */
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { type CfnResource, Stage } from 'aws-cdk-lib/core';
import { isKnown } from '../../private/checks';
import { warn } from '../../private/errors';
import { ownerPath, render, resourcesIn } from './elements';
import { SetTemplate } from './template';

const BUCKET = 'AWS::S3::Bucket';
const GUARDED = [BUCKET, 'AWS::KMS::Key', 'AWS::SNS::Topic', 'AWS::SQS::Queue', 'AWS::SecretsManager::Secret'];

/** The resources that AWS refuses to create unless this service may write for their account. */
const WRITERS: Record<string, string> = {
  'AWS::CloudTrail::Trail': 'cloudtrail.amazonaws.com',
  'AWS::Config::DeliveryChannel': 'config.amazonaws.com',
  'AWS::EC2::FlowLog': 'delivery.logs.amazonaws.com',
};
const AN_ACCOUNT = /(?<!\d)\d{12}(?!\d)|AWS::AccountId/;

interface Statement {
  readonly Effect?: string;
  readonly Principal?: unknown;
  readonly Action?: unknown;
}

export function logDeliveryStatements(bucket: IBucket, accounts: string[]): PolicyStatement[] {
  const shared = {
    principals: Object.values(WRITERS).map((service) => new ServicePrincipal(service)),
    conditions: { StringEquals: { 'aws:SourceAccount': accounts } },
  };
  return [
    new PolicyStatement({ ...shared, actions: ['s3:GetBucketAcl', 's3:ListBucket'], resources: [bucket.bucketArn] }),
    new PolicyStatement({ ...shared, actions: ['s3:PutObject'], resources: [bucket.arnForObjects('*AWSLogs/*')] }),
  ];
}

/** Returns the uses that are sure to fail, and warns of those that probably will. */
export function checkOutsideAccess(template: SetTemplate, accounts: string[]): string[] {
  return [...template.uses].flatMap(([used, users]) => {
    if (!GUARDED.includes(used.cfnResourceType)) return [];
    const others = accounts.filter((account) => isKnown(account) && account !== used.stack.account);
    const statements = others.length > 0 ? statementsOf(used) : [];
    return [...users].flatMap((user) => {
      const service = serviceOf(user);
      if (!service && !user.cfnResourceType.startsWith('AWS::IAM::')) return [];
      const relevant = statements.filter((statement) => concerns(statement, service, used));
      const left = others.filter((account) => !relevant.some((statement) => admits(statement, account)));
      if (left.length === 0) return [];

      const who = left.length > 2 ? `${left[0]} and ${left.length - 1} other target accounts` : left.join(' or ');
      const message =
        `${ownerPath(user)} uses ${ownerPath(used)}, whose resource policy does not allow ${service ? `${service} for ` : ''}` +
        `${who}; ${remedy(service, used)}`;
      // With no account in the code, a single target may be the administrator itself.
      if (user.cfnResourceType in WRITERS && (isKnown(used.stack.account) || left.length > 1)) return [message];
      warn(user, 'stackSetOutsideAccess', message);
      return [];
    });
  });
}

function serviceOf(user: CfnResource): string | undefined {
  return user.cfnResourceType === 'AWS::CloudWatch::Alarm' ? 'cloudwatch.amazonaws.com' : WRITERS[user.cfnResourceType];
}

function remedy(service: string | undefined, { cfnResourceType }: CfnResource): string {
  if (!service) return 'grant the same to set.targetPrincipal, as in bucket.grantRead(set.targetPrincipal)';
  return cfnResourceType === BUCKET
    ? 'call set.grantLogDelivery(bucket)'
    : "add a statement for that service with the condition { StringEquals: { 'aws:SourceAccount': set.targetAccounts } }";
}

/** Those of the resource's own policy, and of the policy resources that name it. */
function statementsOf(resource: CfnResource): Statement[] {
  const stage = Stage.of(resource);
  const own = render(resource).Properties ?? {};
  const names = [resource.stack.resolve(resource.logicalId), own.BucketName].filter((name) => typeof name === 'string');
  const policies = resourcesIn(stage ?? resource.node.root)
    .filter((other) => other.cfnResourceType.endsWith('Policy') && !other.cfnResourceType.startsWith('AWS::IAM::'))
    .filter((other) => Stage.of(other) === stage && !SetTemplate.around(other))
    .map((other) => render(other).Properties ?? {})
    .filter((properties) => names.some((name) => JSON.stringify(properties).includes(name)));
  return [own, ...policies].flatMap(Object.values).flatMap((policy) => Object(policy).Statement ?? []);
}

function concerns({ Effect, Principal, Action }: Statement, service: string | undefined, used: CfnResource): boolean {
  const principal = JSON.stringify(Principal ?? {});
  if (Effect !== 'Allow') return false;
  if (service && used.cfnResourceType === BUCKET && !/s3:(Put|\*)|"\*"/.test(JSON.stringify(Action))) return false;
  if (principal.includes('"*"')) return true;
  // AWS Config also delivers as the recorder's role, so a grant to the account will do.
  const asAccount = (!service || service.startsWith('config.')) && principal.includes('"AWS"');
  return asAccount || (service !== undefined && principal.includes(service));
}

/** One that names no account at all is for an organization, or for a list that only CloudFormation knows. */
function admits(statement: Statement, account: string): boolean {
  const text = JSON.stringify(statement);
  const forOwnRole = JSON.stringify(statement.Principal).includes('Fn::GetAtt');
  return text.includes(account) || /Org(ID|Paths)/i.test(text) || !(AN_ACCOUNT.test(text) || forOwnRole);
}
