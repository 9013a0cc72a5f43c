import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DockerImageAsset } from 'aws-cdk-lib/aws-ecr-assets';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import { CfnQueue, Queue } from 'aws-cdk-lib/aws-sqs';
import * as cdk from 'aws-cdk-lib/core';
import {
  StackSet,
  StackSetConcurrencyMode,
  StackSetDeployment,
  StackSetExecutionRole,
  type StackSetProps,
  StackSetRegionConcurrency,
} from '../../src';
import { manifestsOf, propertiesOf, templateOf, templateText } from './support';

const [ADMIN, A, B] = ['111111111111', '222222222222', '333333333333'];
const [EU, US] = ['eu-west-1', 'us-east-1'];
const ENV = { account: ADMIN, region: EU };
const DIRECT = { deployment: StackSetDeployment.DIRECT };
const targets = [{ accounts: [A, B], regions: [EU, US] }];

function fleet(props: StackSetProps = {}, env: cdk.Environment = ENV, context = {}) {
  const app = new cdk.App({ context });
  const stack = new cdk.Stack(app, 'Fleet', { env });
  const set = new StackSet(stack, 'Baseline', { targets, ...props });
  const queue = new CfnQueue(set.template, 'Queue');
  return { app, stack, set, queue };
}

const native = (stack: cdk.Stack) => propertiesOf(stack, 'AWS::CloudFormation::StackSet')[0];
const pair = (ParameterKey: string, ParameterValue: unknown) => ({ ParameterKey, ParameterValue });
const resource = (scope, id: string, type: string, properties = {}) =>
  new cdk.CfnResource(scope, id, { type, properties });

describe('the native resource', () => {
  test('carries the targets, values, preferences and tags', () => {
    const { app, stack, set } = fleet({
      targets: [{ accounts: [A], regions: [EU, US], parameterOverrides: { Tier: 'prod' } }],
      parameters: { Owner: 'platform' },
      description: 'Baseline',
      managedExecution: true,
      tags: { team: 'core' },
      operationPreferences: {
        regionOrder: [US, EU],
        regionConcurrency: StackSetRegionConcurrency.PARALLEL,
        concurrencyMode: StackSetConcurrencyMode.SOFT,
        maxConcurrentPercentage: 25,
        failureToleranceCount: 2,
      },
    });
    set.addTarget({ accounts: [B], regions: [EU] });
    new cdk.CfnParameter(set.template, 'Tier', { default: 'test' });
    new cdk.CfnParameter(set.template, 'Owner');
    cdk.Tags.of(app).add('cost', '7');
    expect(native(stack)).toEqual({
      StackSetName: 'Fleet-Baseline',
      Description: 'Baseline',
      PermissionModel: 'SELF_MANAGED',
      AdministrationRoleARN: { 'Fn::GetAtt': ['BaselineAdministrationRoleB00A6476', 'Arn'] },
      ExecutionRoleName: 'Fleet-Baseline-Execution',
      TemplateURL: expect.anything(),
      Parameters: [pair('Tier', 'test'), pair('Owner', 'platform')],
      StackInstancesGroup: [
        { DeploymentTargets: { Accounts: [A] }, Regions: [EU, US], ParameterOverrides: [pair('Tier', 'prod')] },
        { DeploymentTargets: { Accounts: [B] }, Regions: [EU] },
      ],
      OperationPreferences: {
        RegionOrder: [US, EU],
        RegionConcurrencyType: 'PARALLEL',
        ConcurrencyMode: 'SOFT_FAILURE_TOLERANCE',
        MaxConcurrentPercentage: 25,
        FailureToleranceCount: 2,
      },
      ManagedExecution: { Active: true },
      Tags: [
        { Key: 'cost', Value: '7' },
        { Key: 'team', Value: 'core' },
      ],
    });
    expect(manifestsOf(app)[0]).toMatchObject({ deployment: 'stack', tags: { cost: '7', team: 'core' } });
  });

  test('keeps its logical ids, and can be retained with its role', () => {
    const { Resources } = templateOf(fleet({ removalPolicy: cdk.RemovalPolicy.RETAIN }).stack);
    expect(Object.entries<any>(Resources).map(([id, { DeletionPolicy }]) => [id, DeletionPolicy])).toEqual([
      ['BaselineAdministrationRoleB00A6476', 'Retain'],
      ['Baseline013357C7', 'Retain'],
    ]);
  });

  test.each([false, true])('publishes the template under its hash, which a revision changes (nested: %s)', (nested) => {
    const keys = ['1', '2'].map((revision) => {
      const top = new cdk.Stack(new cdk.App(), 'Fleet');
      const stack = nested ? new cdk.NestedStack(top, 'Child') : top;
      const set = new StackSet(stack, 'Baseline', { targets, revision });
      new CfnQueue(set.template, 'Queue');
      const hash = createHash('sha256').update(templateText(set.template)).digest('hex');
      expect(JSON.stringify(native(stack).TemplateURL)).toContain(`${hash}.json`);
      const [assets] = (top.node.root as cdk.App).synth().getStackByName('Fleet').dependencies as any[];
      expect(assets.contents.files[hash].source.path).toBe(set.template.templateFile);
      return [hash, templateText(top)];
    });
    expect(new Set(keys.flat()).size).toBe(4);
  });

  test.each<[string, (scope: cdk.Stack) => unknown, string[] | undefined]>([
    ['nothing special', () => undefined, undefined],
    ['a role', (scope) => resource(scope, 'R', 'AWS::IAM::Role'), ['CAPABILITY_IAM']],
    ['an inline policy', (scope) => resource(scope, 'R', 'AWS::IAM::Policy', { PolicyName: 'p' }), ['CAPABILITY_IAM']],
    ['a named role', (scope) => resource(scope, 'R', 'AWS::IAM::Role', { RoleName: 'r' }), ['CAPABILITY_NAMED_IAM']],
    [
      'a macro',
      (scope) => scope.addTransform('AWS::LanguageExtensions'),
      ['CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'],
    ],
  ])('works out the capabilities for %s', (_, fill, capabilities) => {
    const { stack, set } = fleet();
    fill(set.template);
    expect(native(stack).Capabilities).toEqual(capabilities);
  });

  test('accepts targets that are tokens', () => {
    const { app, stack, set } = fleet({ targets: [] }, {});
    set.addTarget({ accounts: [stack.account], regions: [stack.region] });
    set.addTarget({
      accounts: new cdk.CfnParameter(stack, 'Accounts', { type: 'CommaDelimitedList' }).valueAsList,
      regions: [US],
    });
    expect(native(stack).StackInstancesGroup.map(({ DeploymentTargets }) => DeploymentTargets.Accounts)).toEqual([
      [{ Ref: 'AWS::AccountId' }],
      { Ref: 'Accounts' },
    ]);
    expect(manifestsOf(app)[0].targets.map(({ accounts }) => accounts)).toEqual([
      [[{ environment: 'account' }]],
      [null],
    ]);
  });
});

describe('the template', () => {
  test("is no deployable stack, and has nothing of the administrator's environment", () => {
    const app = new cdk.App({
      analyticsReporting: true,
      context: { 'aws:cdk:availability-zones:fallback': ['eu-west-1a'] },
    });
    const stage = new cdk.Stage(app, 'Prod', { env: ENV });
    const set = new StackSet(new cdk.Stack(stage, 'Fleet'), 'Baseline', { targets });
    const { account, region, availabilityZones, stackName } = set.template;
    resource(set.template, 'Thing', 'Custom::Thing', { account, region, zone: availabilityZones[0], stackName });
    expect(templateOf(set.template)).toEqual({
      Resources: {
        Thing: {
          Type: 'Custom::Thing',
          Properties: {
            account: { Ref: 'AWS::AccountId' },
            region: { Ref: 'AWS::Region' },
            zone: { 'Fn::Select': [0, { 'Fn::GetAZs': '' }] },
            stackName: { Ref: 'AWS::StackName' },
          },
        },
      },
    });
    expect(app.synth().stacksRecursively.map((stack) => stack.stackName)).toEqual(['Prod-Fleet']);
    expect(manifestsOf(app)[0].name).toBe('Prod-Fleet-Baseline');
  });

  test.each([[ENV], [{}]])('takes values from the parent and from other stacks as parameters, with env %j', (env) => {
    const { app, stack, set } = fleet({}, env);
    const bucket = new Bucket(stack, 'Logs');
    const other = new Queue(new cdk.Stack(app, 'Other', { env }), 'Events');
    const secret = new cdk.CfnParameter(stack, 'Secret', { noEcho: true });
    const list = resource(stack, 'Net', 'Custom::Net').getAtt('Ids', cdk.ResolutionTypeHint.STRING_LIST);
    const thing = resource(set.template, 'Thing', 'Custom::Thing', {
      name: `s3://${bucket.bucketName}/x`,
      json: set.template.toJsonString({ queue: other.queueArn }),
      list: cdk.Token.asList(list),
      administrator: set.administratorAccount,
    });
    cdk.Aspects.of(thing).add({ visit: () => thing.addPropertyOverride('late', secret.valueAsString) });

    const { Parameters, Resources } = templateOf(set.template);
    const values = Object.fromEntries(native(stack).Parameters.map((p) => [p.ParameterKey, p.ParameterValue]));
    const { name, json, list: ids, late, administrator } = Resources.Thing.Properties;
    expect(values[name['Fn::Join'][1][1].Ref]).toEqual({ Ref: stack.resolve(bucket.node.defaultChild!['logicalId']) });
    expect(values[json['Fn::Join'][1][1].Ref]).toEqual({ 'Fn::ImportValue': expect.stringContaining('Other:') });
    expect(values[ids.Ref]).toEqual({ 'Fn::Join': [',', { 'Fn::GetAtt': ['Net', 'Ids'] }] });
    expect(values[administrator.Ref]).toEqual({ Ref: 'AWS::AccountId' });
    expect([Parameters[ids.Ref], Parameters[late.Ref]]).toEqual([
      { Type: 'CommaDelimitedList' },
      { Type: 'String', NoEcho: true },
    ]);
    expect(Object.keys(Parameters).sort()).toEqual(Object.keys(values).sort());
    expect(templateText(set.template)).not.toMatch(/ImportValue|GetStackOutput|111111111111|eu-west-1/);
    expect(templateOf(stack).Outputs).toBeUndefined();
  });

  test('passes a value on to a nested stack, whose template travels as an asset', () => {
    const { stack, set } = fleet();
    const child = new cdk.NestedStack(set.template, 'Child');
    new CfnQueue(child, 'Queue', { queueName: new Bucket(stack, 'Logs').bucketName });
    const [{ Parameters, TemplateURL }] = propertiesOf(set.template, 'AWS::CloudFormation::Stack');
    const passed = Parameters[propertiesOf(child, 'AWS::SQS::Queue')[0].QueueName.Ref].Ref;
    expect(native(stack).Parameters.map(({ ParameterKey }) => ParameterKey)).toEqual([passed, 'AdministratorAccount']);
    expect(JSON.stringify(TemplateURL)).toContain('kube-stacks-assets-');
  });

  test('makes the set wait for what its contents depend on', () => {
    const { stack, queue } = fleet();
    queue.node.addDependency(new CfnQueue(stack, 'First'));
    expect(templateOf(stack).Resources.Baseline013357C7.DependsOn).toEqual(['First']);
  });

  test("shows its constructs' errors on the enclosing stack", () => {
    const { app, queue } = fleet();
    cdk.Annotations.of(queue).addError('bad queue');
    const messages = app
      .synth()
      .getStackByName('Fleet')
      .messages.map(({ level, entry }) => `${level} ${entry.data}`);
    expect(messages).toContain('error Fleet/Baseline/Template/Queue: bad queue');
  });

  test('bundles assets when the CLI selects only the enclosing stack', () => {
    const bundles = (stacks: string[]) =>
      fleet({}, ENV, { 'aws:cdk:bundling-stacks': stacks }).set.template.bundlingRequired;
    expect([bundles(['Fleet']), bundles([])]).toEqual([true, false]);
  });
});

describe('synthesis fails for', () => {
  const parameter = (Tier: string) => [{ accounts: [A], regions: [EU], parameterOverrides: { Tier } }];
  test.each<[StackSetProps, string]>([
    [
      { targets: [{ accounts: ['22222222222'], regions: [EU] }] },
      'targets[0].accounts must hold account ids as strings of 12 digits, got "22222222222"',
    ],
    [{ targets: [{ accounts: [222222222222 as any], regions: [EU] }] }, 'as strings of 12 digits, got 222222222222'],
    [{ targets: [{ accounts: [A], regions: ['eu-west-1a'] }] }, 'got "eu-west-1a"'],
    [{ targets: [{ accounts: [A], regions: [] }] }, 'targets[0].regions is empty'],
    [
      { targets: [...targets, { accounts: [B], regions: [US] }] },
      `account ${B} in ${US} is in targets[0] and targets[1]`,
    ],
    [{ targets: [{ accounts: [A, A], regions: [US] }] }, 'is twice in targets[0]'],
    [{ targets: parameter('x') }, "parameterOverrides names 'Tier', which is not a parameter of the template"],
    [{ parameters: { Tier: 'x' } }, "parameters names 'Tier'"],
    [{ stackSetName: '1st' }, "got '1st'"],
    [{ executionRoleName: 'a/b' }, "executionRoleName must be a role's name"],
    [{ administrationRoleArn: 'Admin' }, 'administrationRoleArn must look like'],
    [{ administrationRoleArn: `arn:aws:iam::${ADMIN}:role/A`, administrationRoleName: 'A' }, 'keep one of them'],
    [{ operationPreferences: { maxConcurrentCount: 1, maxConcurrentPercentage: 1 } }, 'both maxConcurrentCount and'],
    [{ operationPreferences: { failureTolerancePercentage: 101 } }, 'from 0 to 100, got 101'],
    [{ operationPreferences: { regionOrder: ['sa-east-1'] } }, "has 'sa-east-1', which no target uses"],
    [{ env: ENV }, 'move env to the stack'],
  ])('%j', (props, message) => {
    expect(() => fleet(props).app.synth()).toThrow(message);
  });

  const many = (count: number, make: (id: string) => unknown) => Array.from({ length: count }, (_, n) => make(`N${n}`));
  test.each<[string, (made: ReturnType<typeof fleet>) => unknown, string]>([
    [
      'a parameter with no value',
      ({ set }) => new cdk.CfnParameter(set.template, 'Tier'),
      "parameter 'Tier' has no value",
    ],
    ['an empty template', ({ set }) => set.template.node.tryRemoveChild('Queue'), 'the template has no resources'],
    [
      'a reference from the parent into the template',
      ({ stack, set }) => new cdk.CfnOutput(stack, 'Name', { value: new Bucket(set.template, 'Logs').bucketName }),
      'Fleet/Name refers to Fleet/Baseline/Template/Logs/Resource (Ref), which exists once in every account',
    ],
    [
      "a reference into another set's template",
      ({ stack, queue }) =>
        new CfnQueue(new StackSet(stack, 'Second').template, 'Copy', { queueName: queue.attrQueueName }),
      'Fleet/Second/Template/Copy refers to Fleet/Baseline/Template/Queue (QueueName)',
    ],
    [
      "the parent's condition",
      ({ stack, queue }) =>
        (queue.cfnOptions.condition = new cdk.CfnCondition(stack, 'IsProd', {
          expression: cdk.Fn.conditionEquals(1, 1),
        })),
      "Fleet/Baseline/Template/Queue uses 'IsProd', which is not among the template's Conditions",
    ],
    [
      'a mapping from elsewhere',
      ({ queue }) => (queue.queueName = cdk.Fn.findInMap('Names', 'a', 'b')),
      "Queue uses 'Names', which is not among the template's Mappings",
    ],
    [
      "an import of the parent's export",
      ({ stack, queue }) => (queue.queueName = stack.exportValue('x', { name: 'Shared' })),
      "Queue imports 'Shared' from Fleet, which is not in every target",
    ],
    [
      'a dependency on something in the template',
      ({ stack, queue }) => new CfnQueue(stack, 'Late').node.addDependency(queue),
      "Fleet depends on something in the set's template",
    ],
    [
      'a stack in the template',
      ({ set }) => new cdk.Stack(set.template, 'Inner'),
      'Template/Inner is a separate stack',
    ],
    [
      'a set in the template',
      ({ set }) => new StackSet(set.template, 'Inner'),
      "cannot be inside another set's template",
    ],
    ['a set outside a stack', ({ app }) => new StackSet(app, 'Loose'), 'Loose: a StackSet needs a stack'],
    [
      'two sets of one name',
      ({ stack }) => new CfnQueue(new StackSet(stack, 'Second', { stackSetName: 'Fleet-Baseline' }).template, 'Q'),
      "Fleet/Baseline is also named 'Fleet-Baseline'",
    ],
    [
      'two roles of one name',
      ({ stack }) =>
        new CfnQueue(
          new StackSet(stack, 'Second', { administrationRoleName: 'Fleet-Baseline-Administration' }).template,
          'Q',
        ),
      'Fleet/Baseline also makes the role',
    ],
    [
      'too many resources',
      ({ set }) => many(500, (id) => new CfnQueue(set.template, id)),
      '501 resources, and CloudFormation allows 500',
    ],
    [
      'too many parameters',
      ({ set }) => many(201, (id) => new cdk.CfnParameter(set.template, id, { default: '' })),
      '201 parameters',
    ],
    [
      'too many outputs',
      ({ set }) => many(201, (id) => new cdk.CfnOutput(set.template, id, { value: id })),
      '201 outputs',
    ],
    [
      'too many bytes',
      ({ queue }) => queue.addMetadata('text', 'é'.repeat(500_000)),
      'bytes, and CloudFormation allows 1000000',
    ],
  ])('%s', (_, change, message) => {
    const made = fleet();
    expect(() => {
      change(made);
      made.app.synth();
    }).toThrow(message);
  });
});

describe('roles', () => {
  const policyStatements = [new iam.PolicyStatement({ actions: ['sqs:*'], resources: ['*'] })];
  const trust = (role) => role.AssumeRolePolicyDocument.Statement;

  test('the administration role serves opt-in regions, also those being emptied, and assumes only the execution role', () => {
    const { stack } = fleet({
      administrationRoleName: 'Admin',
      executionRoleName: 'Work',
      targets: [
        { accounts: [A], regions: [US, 'ap-east-1', 'ap-northeast-3'] },
        { accounts: [], regions: ['eu-central-2'] },
      ],
    });
    const [role] = propertiesOf(stack, 'AWS::IAM::Role');
    expect(role.RoleName).toBe('Admin');
    expect(trust(role)[0].Principal.Service).toEqual(
      ['', 'ap-east-1.', 'eu-central-2.'].map((region) => `cloudformation.${region}amazonaws.com`),
    );
    expect(JSON.stringify(role.Policies[0].PolicyDocument.Statement)).toContain(':iam::*:role/Work"');
    expect(native(stack)).toMatchObject({ ExecutionRoleName: 'Work', StackInstancesGroup: { length: 1 } });
  });

  test('a supplied role is used as it is', () => {
    const administrationRoleArn = `arn:aws:iam::${ADMIN}:role/path/Admin`;
    const { stack } = fleet({ administrationRoleArn });
    expect(propertiesOf(stack, 'AWS::IAM::Role')).toEqual([]);
    expect(native(stack)).toMatchObject({
      AdministrationRoleARN: administrationRoleArn,
      ExecutionRoleName: 'AWSCloudFormationStackSetExecutionRole',
    });
  });

  test('two sets in one stack have roles of their own, however long their names', () => {
    const app = new cdk.App();
    const stack = new cdk.Stack(app, 'F'.repeat(60), { env: ENV });
    const account = new cdk.Stack(app, 'Account', { env: { account: A, region: US } });
    for (const id of ['One', 'Two']) {
      const stackSet = new StackSet(stack, id, { targets });
      new CfnQueue(stackSet.template, 'Queue');
      new StackSetExecutionRole(account, id, { stackSet, policyStatements });
    }
    const administration = propertiesOf(stack, 'AWS::IAM::Role').map(({ RoleName }) => RoleName);
    const execution = propertiesOf(account, 'AWS::IAM::Role');
    const names = [...administration, ...execution.map(({ RoleName }) => RoleName)];
    expect([...new Set(names)].map(({ length }) => length)).toEqual([64, 64, 64, 64]);
    expect(propertiesOf(stack, 'AWS::CloudFormation::StackSet').map((set) => set.ExecutionRoleName)).toEqual(
      names.slice(2),
    );

    const arn = (rest: string) => ({ 'Fn::Join': ['', ['arn:', { Ref: 'AWS::Partition' }, `:iam::${ADMIN}:${rest}`]] });
    expect(execution.map(trust)).toEqual(
      administration.map((name) => [
        {
          Effect: 'Allow',
          Action: 'sts:AssumeRole',
          Principal: { AWS: arn('root') },
          Condition: { ArnEquals: { 'aws:PrincipalArn': arn(`role/${name}`) } },
        },
      ]),
    );
    expect(execution[0].Policies[1].PolicyDocument.Statement).toEqual([
      { Effect: 'Allow', Action: 'sqs:*', Resource: '*' },
    ]);
    expect(account.dependencies).toEqual([]);
  });

  test('an execution role needs permissions, and a known role to trust', () => {
    const { app, set } = fleet({}, {});
    const role = (props) => () =>
      new StackSetExecutionRole(new cdk.Stack(app, `S${app.node.children.length}`), 'Role', props);
    expect(role({ administrationRoleArn: `arn:aws:iam::${ADMIN}:role/A` })).toThrow('the role has no permissions');
    expect(role({ policyStatements })).toThrow('give stackSet or administrationRoleArn');
    expect(role({ stackSet: set, policyStatements })).toThrow(
      'the account of Fleet/Baseline is not known at synthesis',
    );
  });
});

describe('assets', () => {
  let path: string;
  beforeAll(() => {
    path = mkdtempSync(join(tmpdir(), 'asset-'));
    writeFileSync(join(path, 'Dockerfile'), 'FROM scratch\n');
  });
  afterAll(() => rmSync(path, { recursive: true }));

  const readers = (stack: cdk.Stack) =>
    propertiesOf(stack, 'AWS::S3::BucketPolicy')[0].PolicyDocument.Statement.filter(({ Effect }) => Effect === 'Allow');

  test("files go to one bucket in each region, which only that region's targets can read", () => {
    const { stack, set } = fleet({ targets: [{ accounts: [A], regions: [EU] }] });
    const asset = new Asset(set.template, 'Code', { path });
    new cdk.CfnOutput(set.template, 'Bucket', { value: asset.s3BucketName });
    set.addTarget({ accounts: [B], regions: [EU, US] });

    expect(stack.dependencies.map(({ environment }) => environment)).toEqual([
      `aws://${ADMIN}/${EU}`,
      `aws://${ADMIN}/${US}`,
    ]);
    expect(
      stack.dependencies.map((regional) => readers(regional).map(({ Action, Principal }) => [Action, Principal.AWS])),
    ).toEqual([[['s3:GetObject', [A, B]]], [['s3:GetObject', [B]]]]);
    for (const regional of stack.dependencies) {
      expect(propertiesOf(regional, 'Custom::StackSetAssets')[0].Objects).toEqual([
        { Key: asset.s3ObjectKey, Source: `cdk-hnb659fds-assets-${ADMIN}-${regional.region}/${asset.s3ObjectKey}` },
      ]);
      const name = JSON.stringify(propertiesOf(regional, 'AWS::S3::Bucket')[0].BucketName);
      expect(JSON.stringify(templateOf(set.template).Outputs.Bucket.Value)).toBe(
        name.replace('AWS::AccountId', 'AdministratorAccount'),
      );
    }
  });

  test('a bucket policy fits 1,200 accounts, and more are refused', () => {
    const accounts = Array.from({ length: 1200 }, (_, n) => String(200_000_000_000 + n));
    const withAsset = () => {
      const made = fleet({ targets: [{ accounts, regions: [EU] }] });
      new Asset(made.set.template, 'Code', { path });
      return made;
    };
    const [regional] = withAsset().stack.dependencies;
    expect(readers(regional)[0].Condition).toEqual({ StringEquals: { 'aws:PrincipalAccount': accounts } });
    expect(JSON.stringify(propertiesOf(regional, 'AWS::S3::BucketPolicy')[0]).length).toBeLessThan(20_000);
    expect(() => withAsset().set.addTarget({ accounts: [A], regions: [EU] })).toThrow(
      '1201 accounts in eu-west-1 need the file assets',
    );
  });

  test('a container image and a region that is a token are refused', () => {
    expect(() => new DockerImageAsset(fleet().set.template, 'Image', { directory: path })).toThrow(
      'Fleet/Baseline/Template: a StackSet cannot carry the container image asset Baseline/Template/Image;',
    );
    const { set } = fleet({ targets: [{ accounts: [A], regions: [cdk.Aws.REGION] }] });
    expect(() => new Asset(set.template, 'Code', { path })).toThrow('the targets cannot be tokens');
  });
});

describe('a direct set', () => {
  test('needs no stack, is no resource, and leaves the roles open', () => {
    const app = new cdk.App();
    const set = new StackSet(app, 'Baseline', { ...DIRECT, targets, env: ENV });
    new CfnQueue(set.template, 'Queue');
    expect(manifestsOf(app)).toEqual([
      {
        format: 1,
        name: 'Baseline',
        path: 'Baseline',
        deployment: 'direct',
        templateFile: set.template.templateFile,
        capabilities: [],
        parameters: {},
        tags: {},
        targets: [{ ...targets[0], overrides: {} }],
        preferences: {},
        assetStacks: [],
        bootstrapQualifier: 'hnb659fds',
      },
    ]);
    expect(app.synth().stacks.map(({ environment, template }) => [environment.name, template.Resources])).toEqual([
      [`aws://${ADMIN}/${EU}`, { Placeholder: { Type: 'AWS::CloudFormation::WaitConditionHandle' } }],
    ]);
  });

  test("reads its stack's values, and the role that it makes, from outputs", () => {
    const { app, stack, set, queue } = fleet({
      ...DIRECT,
      administrationRoleName: 'Admin',
      parameters: { Where: `in ${cdk.Aws.REGION}!` },
    });
    new cdk.CfnParameter(set.template, 'Where');
    queue.queueName = new CfnQueue(stack, 'Source').attrQueueName;
    const [{ parameters, administrationRoleArn }] = manifestsOf(app) as any[];
    const { Outputs, Resources } = templateOf(stack);
    const output = ([part]) => part.artifactId === 'Fleet' && Outputs[part.output].Value['Fn::GetAtt'];
    expect(parameters.Where).toEqual(['in ', { environment: 'region' }, '!']);
    expect(output(parameters[propertiesOf(set.template, 'AWS::SQS::Queue')[0].QueueName.Ref])).toEqual([
      'Source',
      'QueueName',
    ]);
    expect(output(administrationRoleArn)).toEqual(['BaselineAdministrationRoleB00A6476', 'Arn']);
    expect(Object.keys(Resources)).toEqual(['BaselineAdministrationRoleB00A6476', 'Source']);
  });

  test.each<[string, (stack: cdk.Stack) => string]>([
    ['it is in a nested stack', (stack) => new CfnQueue(new cdk.NestedStack(stack, 'Child'), 'Source').ref],
    [
      'an output would show its NoEcho value',
      (stack) => new cdk.CfnParameter(stack, 'Source', { noEcho: true }).valueAsString,
    ],
  ])('refuses a value when %s', (reason, value) => {
    const { app, stack, queue } = fleet(DIRECT);
    queue.queueName = value(stack);
    expect(() => app.synth()).toThrow(
      new RegExp(`value of Fleet/.*Source has to come from an output of a top-level stack, but ${reason}`),
    );
  });
});
