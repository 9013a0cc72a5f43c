import { CfnRole } from 'aws-cdk-lib/aws-iam';
import { CfnFunction } from 'aws-cdk-lib/aws-lambda';
import { CfnBucket, CfnBucketPolicy } from 'aws-cdk-lib/aws-s3';
import { Aws, CfnResource, type FileAssetLocation, type FileAssetSource, Lazy, Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { policyDocument } from '../../contract/policy';
import { STACK_SET_ASSETS_TYPE } from '../../contract/stack-set';
import { inlineHandler } from '../../private/assets';
import { acknowledge, acknowledgeWildcards } from '../../private/findings';
import { allow } from '../../private/iam';

/** A bucket policy holds 20 kB: about 550 account principals, or 1,250 accounts in a condition. */
const MAX_PRINCIPALS = 500;
export const MAX_READERS = 1200;

interface RegionAssetsProps {
  readonly stackName: string;
  readonly env: { readonly account: string; readonly region: string };
  readonly bucketName: string;
  readonly readers: () => string[];
}

/** The CDK publishes each asset to this region's bootstrap bucket, and a function copies it to the shared one. */
export class RegionAssets extends Stack {
  private readonly objects = new Map<string, FileAssetLocation>();

  constructor(scope: Construct, id: string, { stackName, env, bucketName, readers }: RegionAssetsProps) {
    super(scope, id, { stackName, env, description: `File assets of the StackSet ${scope.node.path}` });
    const bucket = new CfnBucket(this, 'Bucket', {
      bucketName,
      bucketEncryption: {
        serverSideEncryptionConfiguration: [{ serverSideEncryptionByDefault: { sseAlgorithm: 'AES256' } }],
      },
      publicAccessBlockConfiguration: {
        blockPublicAcls: true,
        blockPublicPolicy: true,
        ignorePublicAcls: true,
        restrictPublicBuckets: true,
      },
    });
    new CfnBucketPolicy(this, 'BucketPolicy', {
      bucket: bucket.ref,
      policyDocument: Lazy.uncachedAny({ produce: () => bucketPolicy(bucket.attrArn, readers()) }),
    });
    const objects = Lazy.uncachedAny({
      produce: () =>
        [...this.objects].map(([Key, source]) => ({ Key, Source: `${source.bucketName}/${source.objectKey}` })),
    });
    new CfnResource(this, 'Objects', {
      type: STACK_SET_ASSETS_TYPE,
      properties: {
        ServiceToken: this.createCopier(bucket),
        ServiceTimeout: 1000,
        Bucket: bucket.ref,
        Objects: objects,
      },
    });
    acknowledge(this, {
      'AwsSolutions-S1': 'The bucket holds only copies of assets, which the bootstrap bucket does not log either',
      'AwsSolutions-IAM5[Resource::<Bucket.Arn>/*]': 'The function fills and empties this bucket',
      'AwsSolutions-L1': 'The runtime is a supported long-term release',
    });
  }

  addObject(key: string, asset: FileAssetSource): void {
    if (this.objects.has(key)) return;
    const source = this.synthesizer.addFileAsset(asset);
    this.objects.set(key, source);
    const read = allow(['s3:GetObject'], [allObjectsIn(source.bucketName)]);
    acknowledgeWildcards(this, [read], 'The function copies assets from the bootstrap bucket');
  }

  /** Returns the function's ARN. */
  private createCopier(bucket: CfnBucket): string {
    const sources = Lazy.uncachedAny({
      produce: () => [...new Set([...this.objects.values()].map(({ bucketName }) => allObjectsIn(bucketName)))],
    });
    const role = new CfnRole(this, 'CopierRole', {
      assumeRolePolicyDocument: policyDocument({
        Action: 'sts:AssumeRole',
        Principal: { Service: 'lambda.amazonaws.com' },
      }),
      policies: [
        {
          policyName: 'CopyAssets',
          policyDocument: policyDocument(
            { Action: 's3:GetObject', Resource: sources },
            { Action: ['s3:PutObject', 's3:DeleteObject'], Resource: `${bucket.attrArn}/*` },
            { Action: 's3:ListBucket', Resource: bucket.attrArn },
          ),
        },
      ],
    });
    return new CfnFunction(this, 'Copier', {
      ...inlineHandler('stack-set-assets'),
      timeout: 900,
      role: role.attrArn,
    }).attrArn;
  }
}

function allObjectsIn(bucketName: string): string {
  return `arn:${Aws.PARTITION}:s3:::${bucketName}/*`;
}

function bucketPolicy(bucketArn: string, accounts: string[]): object {
  const readers =
    accounts.length <= MAX_PRINCIPALS
      ? { Principal: { AWS: accounts } }
      : { Principal: { AWS: '*' }, Condition: { StringEquals: { 'aws:PrincipalAccount': accounts } } };
  const read = { Action: 's3:GetObject', Resource: `${bucketArn}/*`, ...readers };
  const requireTls = {
    Effect: 'Deny',
    Action: 's3:*',
    Principal: { AWS: '*' },
    Resource: [bucketArn, `${bucketArn}/*`],
    Condition: { Bool: { 'aws:SecureTransport': 'false' } },
  };
  return policyDocument(...(accounts.length > 0 ? [read] : []), requireTls);
}
