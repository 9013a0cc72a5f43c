import { awsError, type InProcessOptions, runCommand } from '../../support/command';
import {
  A,
  aws,
  B,
  C,
  declare,
  delays,
  deployed,
  EU,
  failing,
  folder,
  stackset,
  target,
  templateWith,
  US,
  writes,
} from './fixture';

describe('deploy', () => {
  test('follows each account and region to its end, across pages, and then has nothing to do', async () => {
    aws.polls = 1;
    const { stderr } = await deployed();
    expect(writes()).toEqual(['CreateStackSet', 'CreateStackInstances']);
    expect(stderr.match(/ {2}RUNNING/g)).toHaveLength(6);
    expect(stderr.match(/ {2}SUCCEEDED/g)).toHaveLength(6);
    expect(stderr).toContain(`${C}  ${US}  SUCCEEDED`);

    expect((await stackset('deploy Baseline')).exitCode).toBe(0);
    expect(writes()).toEqual([]);
    await stackset('deploy Fleet/Baseline --force');
    expect(writes()).toEqual(['UpdateStackSet']);
  });

  test('fails and lists the instances when an operation SUCCEEDED within its tolerance', async () => {
    declare({ preferences: { failureToleranceCount: 1 } });
    aws.fails = (place) => (place === `${B}/${US}` ? 'Queue already exists' : undefined);
    const { exitCode, stdout, stderr } = await stackset('deploy Base');
    expect([...aws.operations.values()].map(({ status }) => status)).toEqual(['SUCCEEDED']);
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(new RegExp(`${B} +${US} +OUTDATED +FAILED +Queue already exists`));
    expect(stdout).not.toContain(A);
    expect(stderr).toContain('1 instance of Base did not end up matching the code');
  });

  test('stops at a failed operation, and converges next time although the template matches', async () => {
    await deployed({ targets: [target([A, B], [EU, US])] });
    declare({ template: templateWith(5) });
    aws.fails = (place) => (place === `${B}/${EU}` ? 'Access denied' : undefined);
    const failed = await stackset('deploy Base --output json');
    expect(failed.stderr).toMatch(/ended as FAILED; 1 later step was not started/);
    expect(
      JSON.parse(failed.stdout)
        .problems.map(({ status }) => status)
        .sort(),
    ).toEqual([...['MISSING', 'MISSING'], ...['OUTDATED', 'OUTDATED', 'OUTDATED']]);
    expect(aws.set.TemplateBody).toBe(JSON.stringify(templateWith(5)));

    aws.fails = () => undefined;
    expect((await stackset('deploy Base')).exitCode).toBe(0);
    expect(delays()).toEqual([5, 5, 5, 5, 5, 5]);
  });

  describe.each([
    ['the defaults', {}, 'test'],
    ['values of its own', { Tier: 'prod' }, 'prod'],
  ])('a set with %s', (_, parameters, Tier) => {
    const tiers = () => [...aws.instances.values()].map(({ stack }) => stack.parameters.Tier);

    test('catches up scattered instances in one run, and keeps the values', async () => {
      await deployed({ parameters });
      aws.fails = (place) => ([`${A}/${EU}`, `${B}/${US}`].includes(place) ? 'denied' : undefined);
      declare({ parameters, template: templateWith(5), preferences: { failureToleranceCount: 1 } });
      expect((await stackset('deploy Base')).exitCode).toBe(1);

      aws.fails = () => undefined;
      const { exitCode, stderr } = await stackset('deploy Base');
      expect(exitCode).toBe(0);
      expect([delays(), tiers()]).toEqual([Array(6).fill(5), Array(6).fill(Tier)]);
      // The other instances are touched only if the preview has said so.
      expect(writes().includes('UpdateStackInstances')).toBe(Tier === 'prod');
      expect(/marks other instances as outdated[^]*\[1\/2\]/.test(stderr)).toBe(Tier === 'prod');
      await stackset('deploy Base');
      expect(writes()).toEqual([]);
    });

    test('updates around an unlisted instance, and switches managed execution, in one run', async () => {
      await deployed({ parameters });
      const targets = [target([A, B], [EU, US]), target([C], [EU])];
      await deployed({ parameters, targets, template: templateWith(5), managedExecution: true });
      expect([delays(), tiers()]).toEqual([[5, 5, 5, 5, 5, 0], Array(6).fill(Tier)]);
    });
  });

  test('converges when a new override is the cure for a failure', async () => {
    const template = templateWith(0, {
      Parameters: { Tier: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/t' } },
    });
    aws.fails = (place, { Tier }) => (place === `${A}/${EU}` && Tier === '/t' ? 'No such parameter' : undefined);
    declare({ template, targets: [target([A, B], [EU])] });
    expect((await stackset('deploy Base')).exitCode).toBe(1);
    await deployed({ template, targets: [target([A], [EU], { Tier: '/other' }), target([B], [EU])] });
    expect(Object.values(aws.states)).toEqual(['CURRENT', 'CURRENT']);
  });

  test('names the running operation when interrupted, and the next run waits for it and finishes', async () => {
    declare({ targets: [target([A], [EU]), target([B], [EU], { Tier: 'prod' })] });
    aws.polls = 1;
    const interrupt = new AbortController();
    const interrupted = await stackset('deploy Base', {
      interrupt: interrupt.signal,
      intercept(call) {
        if (call.operation !== 'DescribeStackSetOperation') return aws.intercept(call);
        interrupt.abort();
        return new Promise(() => undefined);
      },
    });
    const [id] = aws.operations.keys();
    expect(interrupted.exitCode).toBe(130);
    expect(interrupted.stderr).toContain(`Still running in AWS:\n  operation ${id} on StackSet Base`);

    const { exitCode, stderr } = await stackset('deploy Base');
    expect(stderr).toContain(`Operation ${id} is in progress on Base; waiting for it.`);
    expect(exitCode).toBe(0);
    expect(aws.writes.map(({ input }) => input.Accounts)).toEqual([[B]]);
  });

  test.each(['OperationInProgressException', 'StaleRequestException'])(
    'stops at %s when the set has moved, and the next run plans again',
    async (name) => {
      await deployed({ targets: [target([A], [EU])] });
      declare({ targets: [target([A, B, C], [EU])] });
      const { exitCode, stderr } = await stackset('deploy Base', {
        intercept(call) {
          if (call.operation !== 'CreateStackInstances') return aws.intercept(call);
          aws.CreateStackInstances({ OperationId: 'theirs', Accounts: [B], Regions: [EU] });
          throw awsError(name);
        },
      });
      expect([exitCode, writes()]).toEqual([4, []]);
      expect(stderr).toContain('operation theirs has changed Base since the preview');
      expect((await stackset('deploy Base')).exitCode).toBe(0);
      expect(aws.writes.map(({ input }) => input.Accounts)).toEqual([[C]]);
    },
  );

  test('gives up when others keep getting in between', async () => {
    declare();
    const result = await stackset(
      'deploy Base',
      failing('CreateStackInstances', awsError('StaleRequestException'), 99),
    );
    expect(result).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('something else keeps changing Base'),
    });
  });

  test('repeats a request whose answer was lost under the same token, so that it runs once', async () => {
    declare();
    const lost = new Set(['CreateStackSet', 'CreateStackInstances']);
    const { exitCode, calls } = await stackset('deploy Base', {
      intercept(call) {
        const output = aws.intercept(call);
        if (lost.delete(call.operation)) throw awsError('TimeoutError');
        return output;
      },
    });
    const tokens = calls
      .filter(({ operation }) => operation.startsWith('Create'))
      .map(({ input }) => input.OperationId ?? input.ClientRequestToken);
    expect(exitCode).toBe(0);
    expect(tokens).toEqual([tokens[0], tokens[0], tokens[2], tokens[2]]);
    expect([...aws.operations.keys()]).toEqual([tokens[2]]);
  });

  test('outlasts throttling of every kind of call', async () => {
    declare({ targets: [target([A], [EU])] });
    const seen = new Set(['GetCallerIdentity']);
    const { exitCode } = await stackset('deploy Base', {
      intercept(call) {
        if (seen.has(call.operation)) return aws.intercept(call);
        seen.add(call.operation);
        throw awsError('Throttling', 'Rate exceeded');
      },
    });
    expect(exitCode).toBe(0);
    expect(aws.states).toEqual({ [`${A}/${EU}`]: 'CURRENT' });
  });

  test('clears an override that has left the code, and says so if that did not take', async () => {
    await deployed({ targets: [target([A], [EU], { Tier: 'prod' })] });
    declare({ targets: [target([A], [EU])] });
    const ignored = await stackset('deploy Base', {
      intercept: (call) => aws.intercept({ ...call, input: { ...call.input, ParameterOverrides: undefined } }),
    });
    expect(ignored).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('OTHER OVERRIDES') });
    expect((await stackset('deploy Base')).exitCode).toBe(0);
    expect(aws.instances.get(`${A}/${EU}`).stack.parameters).toEqual({ Tier: 'test' });
  });

  test('applies NoEcho values every time and never shows them', async () => {
    const template = templateWith(0, { Parameters: { Key: { Type: 'String', NoEcho: true } } });
    const code = (n: number) => ({
      template,
      parameters: { Key: `hush${n}` },
      targets: [target([A], [EU]), target([B], [EU], { Key: `hush${n}b` })],
    });
    declare(code(1));
    const outputs = [await stackset('diff Base -o json'), await deployed(code(1)), await deployed(code(2))];
    expect([...aws.instances.values()].map(({ stack }) => stack.parameters.Key)).toEqual(['hush2', 'hush2b']);
    expect(outputs.map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain('hush');
  });

  test('updates around an inoperable instance, and says how to remove it', async () => {
    await deployed({ targets: [target([A, B], [EU])] });
    aws.instances.get(`${A}/${EU}`).Status = 'INOPERABLE';
    declare({ template: templateWith(5), targets: [target([A, B], [EU])] });
    const { exitCode, stderr } = await stackset('deploy Base');
    expect([exitCode, delays()]).toEqual([1, [0, 5]]);

    const remedy = /kube-stacks stackset (remove-instances .*--retain-stacks)/.exec(stderr)![1];
    expect((await stackset(`${remedy} --yes`)).exitCode).toBe(0);
    expect((await stackset('deploy Base')).exitCode).toBe(0);
    expect(delays()).toEqual([5, 5]);
  });

  test('keeps the roles of a set that it takes over, and spares unlisted instances until told to prune', async () => {
    await deployed({ administrationRoleArn: 'arn:aws:iam::111111111111:role/Old', executionRoleName: 'OldExecution' });
    await deployed({ template: templateWith(5), targets: [target([A], [EU, US]), target([B], [EU])] });
    expect(delays()).toEqual([5, 5, 0, 5, 0, 0]);
    expect(aws.writes.map(({ input }) => [input.AdministrationRoleARN, input.ExecutionRoleName])).toEqual(
      Array(2).fill(['arn:aws:iam::111111111111:role/Old', 'OldExecution']),
    );

    expect((await stackset('deploy Base --prune')).exitCode).toBe(4);
    expect((await stackset('deploy Base --prune --dry-run')).stderr).toContain(
      `Remove ${C} in ${EU}, deleting the stacks`,
    );
    expect(aws.instances.size).toBe(6);
    expect((await stackset('deploy Base --prune', { answers: ['y'] })).stderr).toContain('This will delete 3 stacks.');
    expect(delays()).toEqual([5, 5, 5]);
  });

  test('asks before it drops a resource from every stack', async () => {
    await deployed();
    declare({ template: templateWith(0, { Resources: { Renamed: { Type: 'AWS::SQS::Queue' } } }) });
    const { exitCode, stderr } = await stackset('deploy Base', { answers: ['n'] });
    expect(stderr).toContain('This will remove Queue from every stack.');
    expect([exitCode, writes()]).toEqual([4, []]);
  });

  test('passes the preferences, and switches managed execution in an operation of its own', async () => {
    const preferences = {
      regionOrder: [US, 'sa-east-1'],
      regionConcurrencyType: 'PARALLEL',
      maxConcurrentPercentage: 50,
    };
    await deployed({ preferences });
    expect(aws.writes[1].input.OperationPreferences).toEqual({
      RegionOrder: [US, EU],
      RegionConcurrencyType: 'PARALLEL',
      MaxConcurrentPercentage: 50,
    });
    await deployed({ managedExecution: true, tags: { team: 'platform' } });
    expect(aws.writes.map(({ input }) => [input.Tags, input.ManagedExecution])).toEqual([
      [[{ Key: 'team', Value: 'platform' }], undefined],
      [undefined, { Active: true }],
    ]);
  });

  test("reads values from the credentials and from a stack's outputs", async () => {
    declare({ parameters: { Tier: [{ environment: 'account' }, '${x}-', { artifactId: 'Fleet', output: 'Name' }] } });
    const withOutputs = (Outputs: object[]): InProcessOptions => ({
      intercept: (call) => (call.operation === 'DescribeStacks' ? { Stacks: [{ Outputs }] } : aws.intercept(call)),
    });
    const early = await stackset('deploy Base', withOutputs([]));
    expect(early).toMatchObject({ exitCode: 5, stderr: expect.stringContaining("run 'cdk deploy Fleet' first") });
    await stackset('deploy Base', withOutputs([{ OutputKey: 'Name', OutputValue: 'logs' }]));
    expect(aws.set.Parameters).toEqual([{ ParameterKey: 'Tier', ParameterValue: '111111111111${x}-logs' }]);
  });
});

describe('refusals', () => {
  test.each(['deploy Base', `remove-instances Base --accounts ${A}`, 'delete Base'])(
    '%s, for a set that a stack owns',
    async (line) => {
      await deployed();
      aws.owner = 'Platform';
      const { exitCode, stderr } = await stackset(`${line} --yes`);
      expect(stderr).toContain('Base belongs to the stack Platform');
      expect([exitCode, writes()]).toEqual([4, []]);
    },
  );

  test('a set with service-managed permissions', async () => {
    await deployed();
    aws.set.PermissionModel = 'SERVICE_MANAGED';
    expect(await stackset('deploy Base')).toMatchObject({
      exitCode: 4,
      stderr: expect.stringContaining('service-managed'),
    });
  });

  test.each([
    ['deploy Base', { deployment: 'stack' }, 4, "gives Base to the stack Fleet, so deploy it with 'cdk deploy'"],
    ['deploy Base', { format: 2 }, 2, 'in format 2, and this release reads up to 1; upgrade'],
    ['deploy Other', {}, 2, "the app has no StackSet 'Other'; it has: Base"],
    ['deploy Base --retain-stacks', {}, 2, 'only applies together with --prune'],
    ['remove-instances Base', {}, 2, 'pass --accounts, --regions or both'],
    ['remove-instances Base --accounts 123', {}, 2, "ids of 12 digits, got '123'"],
    ['status Base', {}, 2, 'there is no StackSet Base in account 111111111111, region eu-west-1'],
  ])('%s with %j', async (line, code, exitCode, message) => {
    declare(code);
    expect(await stackset(line)).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
    expect(writes()).toEqual([]);
  });
});

test('diff shows every kind of difference, and nothing for values that only the owning stack knows', async () => {
  await deployed({ targets: [target([A, B], [EU], { Tier: 'prod' })] });
  expect(await stackset('diff Base')).toMatchObject({ exitCode: 0, stdout: 'Base is as the code has it.\n' });

  declare({ deployment: 'stack', parameters: { Tier: null }, targets: [target([A, B], [EU], { Tier: null })] });
  expect(await stackset('diff Base')).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('not compared') });

  declare({ template: templateWith(5), parameters: { Tier: 'dev' }, targets: [target([A, C], [EU])] });
  const { exitCode, stdout } = await stackset('diff Base');
  expect([exitCode, writes()]).toEqual([3, []]);
  expect(stdout.split('\n')).toEqual([
    'StackSet Base in account 111111111111, region eu-west-1',
    'Template',
    '  ~ Resources.Queue.Properties.DelaySeconds: 0 -> 5',
    'Settings',
    '  ~ parameters.Tier: "test" -> "dev"',
    'Instances',
    `  + ${C} in ${EU}`,
    `  ~ ${A} in ${EU}: - Tier: "prod"`,
    `  ? ${B} in ${EU}: not in the code`,
    '',
  ]);
});

test('status lists every instance with its reason, with or without an app', async () => {
  declare({ targets: [target([A, B], [EU, US])], preferences: { failureToleranceCount: 1 } });
  aws.fails = (place) => (place === `${B}/${US}` ? 'Role not found' : undefined);
  await stackset('deploy Base');
  declare({ targets: [target([B, C], [US])] });
  const { exitCode, stdout } = await stackset('status Base --output json');
  expect(exitCode).toBe(3);
  expect(
    JSON.parse(stdout).instances.map((row) => [row.account, row.region, row.status, row.inCode, row.reason]),
  ).toEqual([
    [A, EU, 'CURRENT', false, undefined],
    [A, US, 'CURRENT', false, undefined],
    [B, EU, 'CURRENT', false, undefined],
    [B, US, 'OUTDATED', true, 'Role not found'],
    [C, US, 'MISSING', true, undefined],
  ]);
  const bare = await runCommand(['stackset', 'status', 'Base'], { cwd: folder, intercept: aws.intercept });
  expect(bare.stdout).toMatch(/OUTDATED +FAILED .*Role not found/);
});

test('delete keeps the set while an instance cannot be removed', async () => {
  await deployed({ preferences: { failureToleranceCount: 1 } });
  aws.fails = (place) => (place === `${B}/${US}` ? 'Bucket not empty' : undefined);
  const stuck = await stackset('delete Base --yes');
  expect(stuck).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/INOPERABLE +FAILED +Bucket not empty/) });
  expect(aws.states).toEqual({ [`${B}/${US}`]: 'INOPERABLE' });
  expect((await stackset('delete Base --yes --retain-stacks')).exitCode).toBe(0);
  expect(aws.set).toBeUndefined();
});

test('role-template defaults to the roles that a deployment would use', async () => {
  const defaults = async (code: object) => {
    declare(code);
    const { Parameters } = JSON.parse((await stackset('role-template Base')).stdout);
    return [Parameters.AdministrationRoleArn.Default, Parameters.ExecutionRoleName.Default];
  };
  const arn = (name: string) => `arn:aws:iam::111111111111:role/${name}`;
  expect(await defaults({})).toEqual([
    arn('AWSCloudFormationStackSetAdministrationRole'),
    'AWSCloudFormationStackSetExecutionRole',
  ]);
  const knownToItsStack = { deployment: 'stack', administrationRoleArn: null, executionRoleName: 'Own' };
  expect(await defaults(knownToItsStack)).toEqual([undefined, 'Own']);

  await deployed({ administrationRoleArn: arn('Old'), executionRoleName: 'OldExecution' });
  expect(await defaults({})).toEqual([arn('Old'), 'OldExecution']);
  expect(await defaults({ executionRoleName: 'New' })).toEqual([arn('Old'), 'New']);
});
