import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import { CfnQueue } from 'aws-cdk-lib/aws-sqs';
import { App, DefaultStackSynthesizer, Stack } from 'aws-cdk-lib/core';
import {
  EksCluster,
  KubernetesVersion,
  StackLayout,
  StackSet,
  StackSetDeployment,
  type StackSetProps,
} from '../../../src';
import { type AwsCall, awsError } from '../../support/command';
import { A, aws, B, EU, folder, stackset, US, writes } from './fixture';

/** Records its arguments, and "deploys" by copying the one asset stack's template. */
const CDK = `#!/bin/sh
echo "$@" > arguments
test -e broken && exit 1
test -e idle || cp BaseAssets*.template.json deployed
`;
const read = (file: string) => readFileSync(join(folder, file), 'utf8');
const has = (file: string) => existsSync(join(folder, file));

function synthesize(accounts: string[], props: StackSetProps = {}) {
  const app = new App({ outdir: folder });
  const targets = [{ accounts, regions: [US] }];
  const set = new StackSet(app, 'Base', { deployment: StackSetDeployment.DIRECT, targets, ...props });
  new CfnQueue(set.template, 'Queue').addMetadata(
    'File',
    new Asset(set.template, 'File', { path: __filename }).s3ObjectUrl,
  );
  app.synth();
}

function intercept(call: AwsCall) {
  if (call.operation === 'GetTemplate') return { TemplateBody: read('deployed') };
  if (call.operation !== 'DescribeStacks') return aws.intercept(call);
  if (!has('deployed')) throw awsError('ValidationError', 'Stack with id Base-Assets does not exist');
  const ParameterValue = /KeptReaders=(\S+)/.exec(read('arguments'))?.[1];
  return {
    Stacks: [{ StackStatus: 'UPDATE_COMPLETE', Parameters: [{ ParameterKey: 'KeptReaders', ParameterValue }] }],
  };
}

const run = (line: string) => stackset(`${line} --region ${EU}`, { intercept });

beforeEach(() => {
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  writeFileSync(join(folder, 'node_modules/.bin/cdk'), CDK);
  chmodSync(join(folder, 'node_modules/.bin/cdk'), 0o755);
});

test('the asset stacks are in the preview, and an instance keeps its access until it is pruned', async () => {
  synthesize([A, B]);
  const first = await run('deploy Base');
  expect(first.stderr).toContain(`Asset stacks\n  + 1 stack in ${US}\n      Gains access to the assets: ${A}, ${B}\n`);
  expect(read('arguments')).toContain(`deploy Base/Assets-${US} --exclusively`);
  expect([first.exitCode, (await run('diff Base')).exitCode]).toEqual([0, 0]);

  synthesize([A]);
  const dropped = await run('deploy Base');
  expect(dropped.exitCode).toBe(0);
  expect(dropped.stderr).toContain(`has access while its instance stays: ${B}`);
  expect(dropped.stderr).not.toContain('Loses access');
  expect(read('arguments')).toContain(`--parameters=KeptReaders=${B} `);
  expect((await run('deploy Base')).stderr).not.toContain('Asset stacks');

  aws.fails = () => 'Bucket not empty';
  const failed = await run('deploy Base --prune --yes');
  expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(`Loses access to the assets: ${B}`) });
  expect(read('arguments')).toContain(`KeptReaders=${B} `);
  aws.fails = () => undefined;
  expect((await run('deploy Base --prune --yes')).exitCode).toBe(0);
  expect(read('arguments')).toContain('KeptReaders=none ');
});

test('an instance whose removal fails within the tolerance keeps its access', async () => {
  const operationPreferences = { failureToleranceCount: 1 };
  synthesize([A, B], { operationPreferences });
  await run('deploy Base');
  synthesize([A], { operationPreferences });
  aws.fails = () => 'Bucket not empty';
  const { exitCode, stderr } = await run('deploy Base --prune --yes');
  expect([exitCode, read('deployed').includes(B)]).toEqual([1, true]);
  expect(stderr).toContain(`${B} in ${US} could not be removed and would lose access to the file assets`);
});

test.each([
  ['broken', 'could not be published'],
  ['idle', 'did not end up matching the code'],
])('the set is left alone when cdk is %s', async (state, message) => {
  synthesize([A]);
  writeFileSync(join(folder, state), '');
  expect(await run('deploy Base')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  expect(writes()).toEqual([]);
  rmSync(join(folder, state));
  expect((await run('deploy Base')).exitCode).toBe(0);
});

test.each([
  ['ROLLBACK_COMPLETE', `+ 1 stack in ${US}\n      Gains access to the assets: ${A}`],
  ['UPDATE_ROLLBACK_FAILED', `~ 1 stack in ${US}: status`],
  ['IMPORT_ROLLBACK_COMPLETE', 'is as the code has it'],
])('an asset stack that is %s', async (StackStatus, shown) => {
  synthesize([A]);
  await run('deploy Base');
  const { stdout } = await stackset('diff Base', {
    intercept(call) {
      const answer: any = intercept(call);
      return call.operation === 'DescribeStacks' ? { Stacks: [{ ...answer.Stacks[0], StackStatus }] } : answer;
    },
  });
  expect(stdout).toContain(shown);
});

test('asset stacks that may not be read are deployed with a warning', async () => {
  synthesize([A]);
  const { exitCode, stderr } = await stackset('deploy Base', {
    intercept(call) {
      if (call.operation === 'DescribeStacks') throw awsError('AccessDenied');
      return aws.intercept(call);
    },
  });
  expect([exitCode, has('deployed')]).toEqual([0, true]);
  expect(stderr.match(/warning: cannot show what changes in the asset stacks/g)).toHaveLength(1);
});

test("moving to the user's buckets asks before it deletes the made ones", async () => {
  synthesize([A]);
  await run('deploy Base');
  synthesize([A], { assetBucketName: 'acme-assets' });
  expect(await run('deploy Base')).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('Bucket (AWS::S3::Bucket) is deleted'),
  });
});

test("a large template goes to the bucket of the stack's synthesizer", async () => {
  const app = new App({ outdir: folder });
  const synthesizer = new DefaultStackSynthesizer({ fileAssetsBucketName: 'acme-${AWS::Region}' });
  const set = new StackSet(new Stack(app, 'Fleet', { synthesizer }), 'Base', { deployment: StackSetDeployment.DIRECT });
  new CfnQueue(set.template, 'Queue').addMetadata('Padding', 'x'.repeat(52_000));
  app.synth();
  const { calls } = await stackset('deploy Base', {
    intercept: (call) => (call.operation === 'PutObject' ? {} : aws.intercept(call)),
  });
  expect(calls.find(({ operation }) => operation === 'PutObject')?.input.Bucket).toBe(`acme-${EU}`);
});

test('an inline cluster takes a new AMI release with no question, and asks before a group is replaced', async () => {
  let body: string;
  const deploy = (spot: boolean, flags = '') => {
    const app = new App({ outdir: folder });
    const targets = [{ accounts: [A], regions: [US] }];
    const set = new StackSet(app, 'Base', { deployment: StackSetDeployment.DIRECT, targets });
    const layout = StackLayout.INLINE;
    const cluster = new EksCluster(set.template, 'Cluster', { version: KubernetesVersion.V1_35, layout });
    cluster.addNodeGroup('general', { spot });
    app.synth();
    return stackset(`deploy Base${flags}`, {
      intercept(call) {
        if (call.operation === 'PutObject') {
          body = call.input.Body;
          return {};
        }
        return aws.intercept({ ...call, input: { TemplateBody: call.input.TemplateURL && body, ...call.input } });
      },
    });
  };
  expect((await deploy(false, ' --yes')).exitCode).toBe(0);
  expect(await deploy(false)).toMatchObject({ exitCode: 0 });
  expect(writes()).toEqual(['UpdateStackSet']);
  expect(await deploy(true)).toMatchObject({
    exitCode: 4,
    stderr: expect.stringMatching(/\(AWS::EKS::Nodegroup\) is replaced because of CapacityType/),
  });
});
