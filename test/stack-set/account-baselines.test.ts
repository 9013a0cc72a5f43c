/** What goes wrong when a usual account baseline becomes a set, and whether synthesis says so. */
import { Match, Template } from 'aws-cdk-lib/assertions';
import { Trail } from 'aws-cdk-lib/aws-cloudtrail';
import { FlowLogDestination, Vpc } from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Bucket, CfnBucket } from 'aws-cdk-lib/aws-s3';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import { CfnQueue, Queue } from 'aws-cdk-lib/aws-sqs';
import * as cdk from 'aws-cdk-lib/core';
import { CodePipeline, CodePipelineSource, ShellStep } from 'aws-cdk-lib/pipelines';
import { Construct } from 'constructs';
import { StackSet, StackSetDeployment, type StackSetProps } from '../../src';
import { propertiesOf, templateOf } from './support';

const [ADMIN, A, B] = ['111111111111', '222222222222', '333333333333'];
const [EU, US] = ['eu-west-1', 'us-east-1'];
const ENV = { account: ADMIN, region: EU };
const DIRECT = { deployment: StackSetDeployment.DIRECT };
const targets = [{ accounts: [A, B], regions: [EU, US] }];

function fleet(props: StackSetProps = {}, stackProps: cdk.StackProps = { env: ENV }, scope: Construct = new cdk.App()) {
  const stack = new cdk.Stack(scope, 'Fleet', stackProps);
  const set = new StackSet(stack, 'Baseline', { targets, ...props });
  new CfnQueue(set.template, 'Queue');
  return { app: scope.node.root as cdk.App, stack, set };
}

/** The library's warnings, as `cdk synth` gets them. */
const warningsOf = (app: cdk.App) =>
  app
    .synth()
    .stacksRecursively.flatMap(({ messages }) => messages.map(({ entry }) => String(entry.data)))
    .filter((text) => text.includes('cdk-kube-stacks:'));
const statementsOf = (stack: cdk.Stack) => propertiesOf(stack, 'AWS::S3::BucketPolicy')[0].PolicyDocument.Statement;

describe("a resource in the administrator's stack", () => {
  const trail = (set: StackSet, bucket: Bucket) => new Trail(set.template, 'Trail', { bucket });
  const flowLogs = (set: StackSet, bucket: Bucket) =>
    new Vpc(set.template, 'Vpc').addFlowLog('Flow', { destination: FlowLogDestination.toS3(bucket) });
  const POLICY_FLAG = { '@aws-cdk/aws-s3:createDefaultLoggingPolicy': true };

  describe.each([
    ['a trail', trail, {}, { env: ENV }],
    ['a trail, with no env', trail, {}, {}],
    ['flow logs', flowLogs, POLICY_FLAG, { env: ENV }],
    ['flow logs for which the CDK writes no policy', flowLogs, {}, { env: ENV }],
  ])('that takes %s', (_, deliver, context, stackProps) => {
    const made = () => {
      const { app, stack, set } = fleet({}, stackProps, new cdk.App({ context }));
      const bucket = new Bucket(stack, 'Logs', { enforceSSL: true });
      deliver(set, bucket);
      return { app, stack, set, bucket };
    };

    test('fails synthesis while its policy leaves the targets out', () => {
      expect(() => made().app.synth()).toThrow(
        new RegExp(
          `uses Fleet/Logs, whose resource policy does not allow \\S+ for ${A} or ${B}; call set.grantLogDelivery`,
        ),
      );
    });

    test('admits the targets after grantLogDelivery(), before the set is deployed', () => {
      const { stack, set, bucket } = made();
      set.grantLogDelivery(bucket);
      const granted = statementsOf(stack).filter(({ Condition }) => JSON.stringify(Condition ?? '').includes(A));
      expect(granted.map(({ Action, Condition }) => [Action, Condition])).toEqual(
        [['s3:GetBucketAcl', 's3:ListBucket'], 's3:PutObject'].map((Action) => [
          Action,
          { StringEquals: { 'aws:SourceAccount': [A, B] } },
        ]),
      );
      expect(templateOf(stack).Resources.Baseline013357C7.DependsOn).toEqual([expect.stringMatching(/^LogsPolicy/)]);
    });
  });

  test.each([
    ['for an organization', { 'aws:SourceOrgID': 'o-example' }, true],
    ['for each target', { 'aws:SourceAccount': [A, B] }, true],
    ['for one target of two', { 'aws:SourceAccount': [A] }, false],
  ])("is judged by the user's own statement %s", (_, StringEquals, passes) => {
    const { app, stack, set } = fleet();
    const bucket = new Bucket(stack, 'Logs');
    trail(set, bucket);
    bucket.grantPut(new iam.ServicePrincipal('cloudtrail.amazonaws.com').withConditions({ StringEquals }));
    if (passes) expect(warningsOf(app)).toEqual([]);
    else expect(() => app.synth()).toThrow(`cloudtrail.amazonaws.com for ${B};`);
  });

  test("that is a trail's key needs a statement too, and the message's condition is enough", () => {
    const made = () => {
      const { app, stack, set } = fleet();
      const encryptionKey = new Key(stack, 'Key');
      new Trail(set.template, 'Trail', { encryptionKey });
      return { app, set, encryptionKey };
    };
    expect(() => made().app.synth()).toThrow(/uses Fleet\/Key, .*'aws:SourceAccount': set.targetAccounts/);
    const { app, set, encryptionKey } = made();
    const conditions = { StringEquals: { 'aws:SourceAccount': set.targetAccounts } };
    encryptionKey.grantEncrypt(new iam.ServicePrincipal('cloudtrail.amazonaws.com', { conditions }));
    expect(warningsOf(app)).toEqual([]);
  });

  test('that a role uses needs a grant to targetPrincipal', () => {
    const made = (stackProps: cdk.StackProps = { env: ENV }) => {
      const { app, stack, set } = fleet({}, stackProps);
      const role = new iam.Role(set.template, 'Reader', { assumedBy: new iam.AccountRootPrincipal() });
      return { app, stack, set, role, bucket: new Bucket(stack, 'Data') };
    };
    const [withEnv, withoutEnv, right] = [made(), made({}), made()];
    for (const { bucket, role } of [withEnv, withoutEnv]) bucket.grantRead(role);
    expect(() => withEnv.app.synth()).toThrow('grant to set.targetPrincipal instead');
    expect(warningsOf(withoutEnv.app)).toEqual([expect.stringContaining('bucket.grantRead(set.targetPrincipal)')]);

    const { app, stack, set, role, bucket } = right;
    bucket.grantRead(set.targetPrincipal);
    role.addToPrincipalPolicy(
      new iam.PolicyStatement({ actions: ['s3:GetObject'], resources: [bucket.arnForObjects('*')] }),
    );
    expect(warningsOf(app)).toEqual([]);
    expect(JSON.stringify(statementsOf(stack)[0].Principal).match(/\d{12}/g)).toEqual([A, B]);
  });

  test('cannot be granted when it is imported, or before the last target is added', () => {
    const { stack, set } = fleet();
    expect(() => set.grantLogDelivery(Bucket.fromBucketName(stack, 'Logs', 'logs'))).toThrow('Fleet/Logs is imported');
    set.addTarget({ accounts: [A], regions: ['us-west-2'] });
    expect(() => set.addTarget({ accounts: [ADMIN], regions: [EU] })).toThrow('call addTarget() before');
    expect(() => fleet({ targets: [] }).set.targetPrincipal).toThrow('no target accounts to grant to');
  });
});

describe('asset stacks', () => {
  const withAsset = (...args: Parameters<typeof fleet>) => {
    const made = fleet(...args);
    const asset = new Asset(made.set.template, 'File', { path: __filename });
    new cdk.CfnOutput(made.set.template, 'Bucket', { value: asset.s3BucketName });
    const regional = made.set.node.findChild(`Assets-${US}`) as cdk.Stack;
    return { ...made, regional, artifact: made.app.synth().getStackArtifact(regional.artifactId) };
  };
  const sourceOf = (stack: cdk.Stack) => propertiesOf(stack, 'Custom::StackSetAssets')[0].Objects[0].Source;

  test("follow the synthesizer and the tags of the set's stack, and publish only their own files", () => {
    const synthesizer = new cdk.DefaultStackSynthesizer({ qualifier: 'acme', bucketPrefix: 'fleet/' });
    const { regional, artifact } = withAsset({}, { env: ENV, synthesizer, tags: { team: 'core' } });
    expect(sourceOf(regional)).toMatch(`cdk-acme-assets-${ADMIN}-${US}/fleet/`);
    expect(artifact).toMatchObject({
      stackName: 'Fleet-Baseline-Assets',
      tags: { team: 'core' },
      assumeRoleArn: expect.stringContaining(`cdk-acme-deploy-role-${ADMIN}-${US}`),
    });
    expect(JSON.stringify((artifact.dependencies[0] as any).contents)).not.toContain(EU);
  });

  test('follow one that assumes no role, or take assetSynthesizer', () => {
    const stackProps = () => ({ env: ENV, synthesizer: new cdk.CliCredentialsStackSynthesizer() });
    expect(withAsset({}, stackProps()).artifact.assumeRoleArn).toBeUndefined();
    const assetSynthesizer = new cdk.DefaultStackSynthesizer({ qualifier: 'other' });
    expect(sourceOf(withAsset({ assetSynthesizer }, stackProps()).regional)).toMatch('cdk-other-assets');
  });

  test("fill the user's buckets, and can neither empty them nor change their policies", () => {
    const { set, regional } = withAsset({ assetBucketName: 'acme-${AWS::Region}' });
    const name = { 'Fn::Join': ['', ['acme-', { Ref: 'AWS::Region' }]] };
    expect(templateOf(set.template).Outputs.Bucket.Value).toEqual(name);
    expect(propertiesOf(regional, 'Custom::StackSetAssets')).toMatchObject([{ Bucket: name, Supplied: 'true' }]);
    expect(Object.values<any>(templateOf(regional).Resources).map(({ Type }) => Type)).toEqual([
      'AWS::IAM::Role',
      'AWS::Lambda::Function',
      'Custom::StackSetAssets',
    ]);
    expect(JSON.stringify(propertiesOf(regional, 'AWS::IAM::Role'))).not.toContain('Delete');
    expect(() => withAsset({ assetBucketName: 'acme' })).toThrow('put ${AWS::Region} in assetBucketName');
    expect(() => fleet({ assetBucketName: 's3://acme' })).toThrow("assetBucketName must be a bucket's name");
  });

  test("leave the made bucket's function as it is on a move to the user's buckets, so that it can empty that bucket", () => {
    const idsWith = (props: StackSetProps) => Object.keys(templateOf(withAsset(props).regional).Resources);
    const made = idsWith({});
    expect(made).toEqual(['Bucket', 'BucketPolicy', 'CopierRole', 'Copier', 'Objects']);
    expect(idsWith({ assetBucketName: 'acme-${AWS::Region}' }).filter((id) => made.includes(id))).toEqual([]);
  });
});

describe('two stages with one stackSetName', () => {
  const stages = (envs: (cdk.Environment | undefined)[], asset = false) => {
    const app = new cdk.App();
    for (const [index, id] of ['Dev', 'Prod'].entries()) {
      const { set } = fleet({ ...DIRECT, stackSetName: 'base' }, {}, new cdk.Stage(app, id, { env: envs[index] }));
      if (asset) new Asset(set.template, 'File', { path: __filename });
    }
    return app;
  };

  test('are refused in one account and region, or where they would share an asset stack', () => {
    expect(() => stages([ENV, ENV]).synth()).toThrow("[Prod/Fleet/Baseline] Dev/Fleet/Baseline is also named 'base'");
    expect(() => stages([ENV, { ...ENV, region: US }], true).synth()).toThrow(`one asset stack in ${EU}`);
  });

  test('pass in two accounts, and get a warning when the credentials decide', () => {
    expect(warningsOf(stages([ENV, { ...ENV, account: A }], true))).toEqual([]);
    expect(warningsOf(stages([]))).toEqual([
      expect.stringContaining('Dev/Fleet/Baseline and Prod/Fleet/Baseline are both named'),
    ]);
  });
});

describe('the template', () => {
  test.each([false, true])('works with Template.fromStack(), also after a second synthesis (direct: %s)', (direct) => {
    const app = new cdk.App();
    const stack = new cdk.Stack(app, 'Fleet');
    const set = new StackSet(direct ? app : stack, 'Baseline', { targets, ...(direct && DIRECT) });
    new CfnQueue(set.template, 'Queue', { queueName: new CfnQueue(stack, 'Source').attrQueueName });
    const first = Template.fromStack(set.template);
    first.hasResourceProperties('AWS::SQS::Queue', { QueueName: { Ref: Match.stringLikeRegexp('^FromFleetSource') } });
    app.synth({ force: true });
    expect(Template.fromStack(set.template).toJSON()).toEqual(first.toJSON());
  });

  test('works with Template.fromStack() inside a stage, which the app prepares once more', () => {
    const { app, stack, set } = fleet({}, {}, new cdk.Stage(new cdk.App(), 'Prod', { env: ENV }));
    const bucket = new Bucket(stack, 'Logs');
    new Trail(set.template, 'Trail', { bucket });
    set.grantLogDelivery(bucket);
    Template.fromStack(set.template).resourceCountIs('AWS::CloudTrail::Trail', 1);
    expect(() => app.synth()).not.toThrow();
  });

  test('exports a value only under a name', () => {
    const { set } = fleet();
    expect(() => set.template.exportValue('x')).toThrow("needs a name, as in exportValue(value, { name: 'Name' })");
    expect(() => set.template.exportStringListValue(['x'])).toThrow('as in exportStringListValue(');
    expect(() => set.template.exportValue(new Queue(set.template, 'Events').queueArn)).toThrow('needs a name');
    set.template.exportValue('x', { name: 'Name' });
    expect(Object.values(templateOf(set.template).Outputs)).toEqual([{ Value: 'x', Export: { Name: 'Name' } }]);
  });

  test.each<[cdk.CfnParameterProps, string, string | undefined]>([
    [{ allowedValues: ['a', 'b'] }, 'c', "must be one of a, b, got 'c'"],
    [{ allowedValues: ['a', 'b'], type: 'CommaDelimitedList' }, 'a, b', undefined],
    [{ allowedPattern: '[a-z]+' }, 'a1', "must match [a-z]+, got 'a1'"],
    [{ allowedPattern: '\\p{Alpha}+' }, 'a', undefined],
    [{ minLength: 8, noEcho: true }, 'hush', 'must have at least 8 characters; change'],
    [{ maxLength: 1 }, 'ab', 'must have at most 1'],
    [{ type: 'Number' }, 'seven', 'must be a number'],
    [{ type: 'Number', minValue: 1 }, '0', 'must be at least 1'],
    [{ type: 'Number', maxValue: 1 }, '2', 'must be at most 1'],
    [{ allowedValues: ['a'] }, cdk.Aws.REGION, undefined],
  ])('with a parameter %j judges the value %s', (rules, Tier, message) => {
    const { app, set } = fleet({
      parameters: { Tier },
      targets: [{ accounts: [A], regions: [EU], parameterOverrides: { Tier } }],
    });
    new cdk.CfnParameter(set.template, 'Tier', rules);
    if (!message) return expect(() => app.synth()).not.toThrow();
    expect(() => app.synth()).toThrow(`parameters.Tier ${message}`);
    expect(() => app.synth()).toThrow(`parameterOverrides.Tier ${message}`);
  });

  test('needs a default that is allowed, and no value for a secret of a direct set', () => {
    const wrong = fleet();
    new cdk.CfnParameter(wrong.set.template, 'Tier', { default: 'c', allowedValues: ['a'] });
    expect(() => wrong.app.synth()).toThrow("the default of parameter 'Tier' must be one of a");
    const [direct, owned] = [fleet(DIRECT), fleet()];
    for (const { set } of [direct, owned]) new cdk.CfnParameter(set.template, 'Key', { noEcho: true });
    expect(() => direct.app.synth()).not.toThrow();
    expect(() => owned.app.synth()).toThrow("parameter 'Key' has no value");
  });

  test("takes a former Stack subclass as a construct named Default, with the stack's logical ids", () => {
    class Before extends cdk.Stack {
      readonly queue = new Queue(this, 'Events');
    }
    class After extends Construct {
      readonly queue = new Queue(this, 'Events');
      readonly tier = new cdk.CfnParameter(this, 'Tier', { default: 'test' });
    }
    const { set } = fleet();
    new After(set.template, 'Default');
    const [id] = Object.keys(templateOf(new Before(new cdk.App(), 'Old')).Resources);
    expect(templateOf(set.template).Resources).toHaveProperty(id);
    expect(templateOf(set.template).Parameters).toHaveProperty('Tier');

    const wrong = fleet();
    new Before(wrong.set.template, 'Old');
    expect(() => wrong.app.synth()).toThrow('extends Construct in place of Stack');
  });

  test('gives a VPC two zones whatever maxAzs is, and more when they are named', () => {
    const subnets = (props: object) => new Vpc(fleet().set.template, 'Vpc', props).publicSubnets.length;
    const availabilityZones = [0, 1, 2].map((index) => cdk.Fn.select(index, cdk.Fn.getAzs()));
    expect([subnets({ maxAzs: 3 }), subnets({ availabilityZones })]).toEqual([2, 3]);
  });
});

describe('synthesis warns of', () => {
  const { ACCOUNT_ID, REGION, STACK_NAME } = cdk.Aws;
  const role = (roleName: string) => (scope: cdk.Stack) =>
    new iam.Role(scope, 'It', { roleName, assumedBy: new iam.AccountRootPrincipal() });
  const bucket = (bucketName: string) => (scope: cdk.Stack) => new CfnBucket(scope, 'It', { bucketName });
  const oneRegion = [{ accounts: [A, B], regions: [EU] }];
  const inOneRegion = (scope: cdk.Stack) => {
    const expression = cdk.Fn.conditionEquals(REGION, EU);
    bucket(`logs-${ACCOUNT_ID}`)(scope).cfnOptions.condition = new cdk.CfnCondition(scope, 'Home', { expression });
  };

  test.each<[string, number, (scope: cdk.Stack) => unknown, typeof targets?]>([
    ["a role's name in two regions", 1, role('Audit'), targets],
    ['one with the account in it', 1, role(`Audit-${ACCOUNT_ID}`), targets],
    ['one with the region in it', 0, role(`Audit-${REGION}`), targets],
    ["one with the stack's name in it", 0, role(STACK_NAME), targets],
    ['one in a single region', 0, role('Audit'), oneRegion],
    ["a bucket's name in two accounts", 1, bucket(`logs-${REGION}`), oneRegion],
    ["a bucket's name in two regions", 1, bucket(`logs-${ACCOUNT_ID}`), targets],
    ['one with both in it', 0, bucket(`logs-${ACCOUNT_ID}-${REGION}`), targets],
    ['one under a condition', 0, inOneRegion, targets],
  ])('%s: %i', (_, count, create, where) => {
    const { app, set } = fleet({ targets: where });
    create(set.template);
    expect(warningsOf(app)).toEqual(Array(count).fill(expect.stringMatching(/Template\/It.*has to be unique/)));
  });

  test.each([
    [StackSetDeployment.DIRECT, true, 1],
    [StackSetDeployment.DIRECT, false, 0],
    [StackSetDeployment.STACK, true, 0],
  ])('a %s set in a stage (pipeline: %s)', (deployment, piped, count) => {
    const app = new cdk.App();
    const stage = new cdk.Stage(app, 'Prod', { env: ENV });
    new CfnQueue(fleet({ deployment }, {}, stage).stack, 'Own');
    if (piped) {
      const input = CodePipelineSource.connection('acme/fleet', 'main', { connectionArn: 'arn' });
      const synth = new ShellStep('Synth', { input, commands: ['true'] });
      new CodePipeline(new cdk.Stack(app, 'Delivery', { env: ENV }), 'Pipeline', { synth }).addStage(stage);
    }
    expect(warningsOf(app)).toEqual(Array(count).fill(expect.stringContaining('Delivery/Pipeline does not deploy')));
  });
});
