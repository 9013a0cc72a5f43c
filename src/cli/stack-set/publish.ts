import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { sha256 } from '../../common/hash';
import type { StackSetManifest } from '../../contract/stack-set';
import { openAssembly } from '../app/synthesize';
import type { Aws } from '../aws/connection';
import { CliError, setupError } from '../framework/errors';
import { runCdk } from '../framework/programs';
import type { Session } from '../framework/session';
import type { Template } from '../templates/template';
import type { TemplateSource } from './requests';

const MAX_INLINE_BYTES = 51_200;

/** Has the user's `cdk` deploy the stacks that hold the set's file assets. */
export async function publishAssets(session: Session, { assetStacks }: StackSetManifest): Promise<void> {
  if (assetStacks.length === 0) return;
  const { directory } = await openAssembly(session);
  const args = ['deploy', ...assetStacks, '--exclusively', `--app=${directory}`, '--require-approval=never'];
  const { exitCode } = await session.inAws("the deployment of the set's asset stacks", () =>
    runCdk(session, args, { stream: true }),
  );
  if (exitCode !== 0) throw new CliError('the file assets could not be published, so the set was left as it is');
}

/** The template itself, or its address in S3 when it is too large for a request. */
export async function publishTemplate(
  aws: Aws,
  template: Template,
  { qualifier = 'hnb659fds', bucket }: { qualifier?: string; bucket?: string },
): Promise<TemplateSource> {
  const body = JSON.stringify(template);
  if (Buffer.byteLength(body) <= MAX_INLINE_BYTES) return { TemplateBody: body };

  const Bucket = bucket ?? `cdk-${qualifier}-assets-${aws.account}-${aws.region}`;
  const Key = `${sha256(body)}.json`;
  // Anyone could have taken a name that was worked out rather than given.
  const ExpectedBucketOwner = bucket ? undefined : aws.account;
  try {
    await aws.client(S3Client).send(new PutObjectCommand({ Bucket, Key, Body: body, ExpectedBucketOwner }));
  } catch (error) {
    const { name, message } = error as Error;
    if (!['NoSuchBucket', 'AccessDenied', 'PermanentRedirect'].includes(name)) throw error;
    throw setupError(
      `the template is over ${MAX_INLINE_BYTES} bytes and has to go through S3, but ${Bucket} did not take it ` +
        `(${message}); run 'cdk bootstrap', or pass --template-bucket with a bucket in ${aws.region}`,
    );
  }
  const domain = aws.partition === 'aws-cn' ? 'amazonaws.com.cn' : 'amazonaws.com';
  return { TemplateURL: `https://s3.${aws.region}.${domain}/${Bucket}/${Key}` };
}
