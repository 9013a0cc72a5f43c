import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { InProcessOptions } from '../../support/command';
import { A, aws, B, C, declare, deployed, EU, stackset, target, templateWith, US, writes } from './fixture';

const ref = (Ref: string) => ({ Ref });
const queue = (Properties: object = {}, more = {}) => ({ Type: 'AWS::SQS::Queue', Properties, ...more });
const text = (Default?: string, more = {}) => ({ Type: 'String', Default, ...more });
const two = [target([A, B], [EU])];
const valuesOf = (name: string) => [...aws.instances.values()].map(({ stack }) => stack.parameters[name]);

describe('a secret that the code gives no value', () => {
  const code = (delay: number, Key = text('changeme', { NoEcho: true })) => ({
    template: templateWith(delay, { Parameters: { Key, Tier: text('test') } }),
    targets: two,
  });
  const takenOver = () =>
    deployed({
      ...code(0),
      parameters: { Key: 'hush' },
      targets: [target([A], [EU]), target([B], [EU], { Key: 'hushb' })],
    });

  test.each([['changeme'], [undefined]])('keeps its value and its overrides, with the default %s', async (Default) => {
    await takenOver();
    const targets = [target([A, B], [EU], { Tier: 'prod' }), target([C], [EU])];
    const next = { ...code(5, text(Default, { NoEcho: true })), targets };
    const { stderr } = await deployed(next);
    expect([valuesOf('Key'), valuesOf('Tier')]).toEqual([
      ['hush', 'hushb', 'hush'],
      ['prod', 'prod', 'test'],
    ]);
    expect(stderr).toContain('parameters.Key: NoEcho, and keeps its live values');
    expect(stderr).not.toMatch(/hush|changeme/);
    await deployed(next);
    expect(writes()).toEqual([]);
    expect((await stackset('diff Base')).exitCode).toBe(0);
  });

  test('takes its default in a new set, and needs a value if it has none', async () => {
    declare(code(0, text(undefined, { NoEcho: true })));
    expect(await stackset('deploy Base')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Key has no live value to keep'),
    });
    expect((await deployed(code(0))).stderr).not.toContain('changeme');
    expect(valuesOf('Key')).toEqual(['changeme', 'changeme']);
  });

  test('is neither revealed nor reset when the code forgets NoEcho', async () => {
    await takenOver();
    declare(code(0, text('changeme')));
    const { exitCode, stderr } = await stackset('deploy Base --yes');
    expect([exitCode, writes()]).toEqual([2, []]);
    expect(stderr).toContain('Key is NoEcho in the live set and not in the code');
  });

  test('loses an override only when the code states a value and the user agrees', async () => {
    await takenOver();
    declare({ ...code(0), parameters: { Key: 'new' } });
    expect((await stackset('deploy Base', { answers: ['y'] })).stderr).toContain('drop NoEcho overrides');
    expect(valuesOf('Key')).toEqual(['new', 'new']);
  });
});

describe('deploy asks before', () => {
  const named = (QueueName: unknown, more = {}) => ({
    template: { Parameters: { Name: text('a') }, Resources: { Queue: queue({ QueueName }) }, ...more },
    targets: two,
  });
  const overriding = (Name: string) => ({ targets: [target([A], [EU]), target([B], [EU], { Name })] });
  const mapped = (name: string) => ({
    ...named(
      { 'Fn::FindInMap': ['Names', ref('AWS::Region'), 'Q'] },
      { Mappings: { Names: { [EU]: { Q: 'a' }, [US]: { Q: name } } } },
    ),
    targets: [target([A], [EU, US])],
  });
  const conditional = named('a', {
    Conditions: { Wanted: { 'Fn::Equals': [ref('Name'), 'a'] } },
    Resources: { Queue: queue({}, { Condition: 'Wanted', DeletionPolicy: 'Retain' }) },
  });
  const holding = (Resources: object) => named('a', { Resources });
  const trusting = named('a', {
    Resources: {
      Role: {
        Type: 'AWS::IAM::Role',
        Properties: {
          AssumeRolePolicyDocument: {
            Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { AWS: ref('Name') } }],
          },
        },
      },
    },
  });
  const nested = (TemplateURL: string) =>
    holding({ Child: { Type: 'AWS::CloudFormation::Stack', Properties: { TemplateURL } } });
  const secret = (Name: string) => ({
    ...named(ref('Name'), { Parameters: { Name: text(undefined, { NoEcho: true }) } }),
    parameters: { Name },
  });
  const QUEUE = 'Queue (AWS::SQS::Queue)';

  test.each<[string, object, object, string, string]>([
    [
      'a new name',
      named('a'),
      named('b'),
      `${QUEUE} is replaced because of QueueName\n`,
      'replace Queue in every stack',
    ],
    [
      "a new value of the set's",
      named(ref('Name')),
      { ...named(ref('Name')), parameters: { Name: 'b' } },
      `${QUEUE} is replaced because of QueueName\n`,
      'replace Queue in every stack',
    ],
    [
      'a new override',
      named(ref('Name')),
      { ...named(ref('Name')), ...overriding('b') },
      `because of QueueName (${B} in ${EU})`,
      'replace Queue in 1 stack',
    ],
    ['an edited mapping', mapped('a'), mapped('b'), `because of QueueName (${A} in ${US})`, 'replace Queue in 1 stack'],
    [
      'a condition that turns false',
      conditional,
      { ...conditional, ...overriding('b') },
      `${QUEUE} is removed from the stack, and retained (${B} in ${EU})`,
      'remove Queue from 1 stack',
    ],
    ['a new secret', secret('hush1'), secret('hush2'), `${QUEUE} may be replaced`, 'perhaps replace or remove Queue'],
    ['a nested stack', nested('a'), nested('b'), 'Child is a nested stack that changes', 'make changes through Child'],
    ...Object.entries({
      'a new module': { Type: 'Acme::IAM::Admin::MODULE' },
      'a new serverless function': {
        Type: 'AWS::Serverless::Function',
        Properties: { Policies: 'AdministratorAccess' },
      },
      'a new loop': ['Name', ['a'], { 'Role${Name}': trusting.template.Resources }],
      'an included snippet': { Type: 'AWS::IAM::Role', Properties: { 'Fn::Transform': { Name: 'AWS::Include' } } },
    }).map(([title, It]): [string, object, object, string, string] => [
      title,
      holding({ Queue: queue() }),
      holding({ Queue: queue(), It }),
      'It is expanded by CloudFormation, and may give access',
      'make changes through It',
    ]),
    [
      'a macro',
      named('a'),
      named('a', { Transform: 'Mine' }),
      'the macro Mine runs again',
      'make changes through Mine',
    ],
    [
      'an override that changes whom a role trusts',
      trusting,
      { ...trusting, ...overriding('*') },
      `Access gained\n  ANYONE may sts:AssumeRole on \${Role} (${B} in ${EU})`,
      'give new access in 1 stack',
    ],
  ])('%s', async (_, before, after, line, question) => {
    await deployed(before);
    declare(after);
    expect([(await stackset('deploy Base')).exitCode, writes()]).toEqual([4, []]);
    const { stdout } = await stackset('diff Base');
    const { exitCode, stderr } = await stackset('deploy Base', { answers: ['y'] });
    expect(exitCode).toBe(0);
    expect(stderr).toContain(line);
    expect(stderr).toContain(`This will ${question}`);
    expect(stderr + stdout).not.toContain('hush');
    // A secret's new value cannot be told from its old one.
    if (!line.includes('may be')) expect(stdout).toContain(line);
  });

  test('an instance that missed an update, when the code lists it again', async () => {
    await deployed(named('a'));
    await deployed({ ...named('b'), targets: [target([A], [EU, US])] }, ' --yes');
    declare(named('b'));
    expect([(await stackset('deploy Base')).exitCode, writes()]).toEqual([4, []]);
    expect((await stackset('deploy Base', { answers: ['y'] })).stderr).toMatch(
      /This will give \d outdated stacks? earlier/,
    );
  });

  test('nothing, when a name becomes a parameter with the same value', async () => {
    await deployed(named('a'));
    expect((await deployed(named({ 'Fn::Sub': '${Name}' }))).stderr).not.toContain('replace');
  });
});

describe('no stack runs with a value that the code does not give it', () => {
  const logs = (RetentionInDays: unknown, Parameters = {}) => ({
    Parameters,
    Resources: { Logs: { Type: 'AWS::Logs::LogGroup', Properties: { RetentionInDays } } },
  });
  const days = (Default: number) => ({ Days: { Type: 'Number', Default } });
  const production = (Days = '365') => [target([A], [EU]), target([B], [EU], { Days })];
  /** The retentions that production has had. */
  const retentions = () => {
    const runs = aws.history.filter(({ place }) => place === `${B}/${EU}`);
    const seen = runs.map(({ template, parameters }) => {
      const value = JSON.parse(template).Resources.Logs.Properties.RetentionInDays;
      return Number(value.Ref ? parameters[value.Ref] : value);
    });
    return [...new Set(seen)];
  };

  test('a new parameter that is used and overridden at once is refused, and the two steps work', async () => {
    await deployed({ template: logs(365), targets: two });
    const final = { template: logs(ref('Days'), days(7)), targets: production() };
    declare(final);
    const { exitCode, stderr } = await stackset('deploy Base --yes');
    expect([exitCode, writes()]).toEqual([4, []]);
    expect(stderr).toContain(`${B} in ${EU} would run with a value that the code does not give it, in Logs.Properties`);
    expect(stderr).toContain('1. Add Days with the overrides, but use it in no resource, and deploy.');
    declare({ ...final, deployment: 'stack' });
    expect((await stackset('diff Base')).stdout).toMatch(/Problems\n.*would run with a value/);

    await deployed({ template: logs(365, days(7)), targets: production() });
    await deployed(final);
    expect([retentions(), valuesOf('Days')]).toEqual([[365], ['7', '365']]);
  });

  test.each<[string, object, object, number[]]>([
    [
      'a default that falls as an override arrives',
      { template: logs(ref('Days'), days(365)), targets: two },
      { template: logs(ref('Days'), days(7)), targets: production() },
      [365],
    ],
    [
      'an override that leaves as the default rises',
      { template: logs(ref('Days'), days(7)), targets: production() },
      { template: logs(ref('Days'), days(365)), targets: two },
      [365],
    ],
    [
      'a parameter that comes into use as its override changes',
      { template: logs(365, days(7)), targets: production('1') },
      { template: logs(ref('Days'), days(7)), targets: production() },
      [365],
    ],
    [
      'a new parameter whose default is the old value',
      { template: logs(365), targets: two },
      { template: logs(ref('Days'), days(365)), targets: production('731') },
      [365, 731],
    ],
  ])('%s takes one run', async (_, before, after, expected) => {
    await deployed(before);
    await deployed(after);
    expect(retentions()).toEqual(expected);
  });

  test('the set stays as it is when an override that has to come first fails within the tolerance', async () => {
    await deployed({ template: logs(ref('Days'), days(365)), targets: two });
    declare({ template: logs(ref('Days'), days(7)), targets: production(), preferences: { failureToleranceCount: 1 } });
    aws.fails = (place) => (place === `${B}/${EU}` ? 'denied' : undefined);
    expect([(await stackset('deploy Base')).exitCode, writes()]).toEqual([1, ['UpdateStackInstances']]);
  });

  test('an instance that was left behind gets its override before it catches up', async () => {
    await deployed({ template: logs(ref('Days'), days(365)), targets: two });
    await deployed({ template: logs(ref('Days'), days(7)), targets: [target([A], [EU])] });
    await deployed({ template: logs(ref('Days'), days(7)), targets: production() }, ' --yes');
    expect(retentions()).toEqual([365]);
  });

  test('a value that the template would reject is refused before any account sees it', async () => {
    const template = logs(ref('Days'), { Days: { Type: 'Number', Default: 7, AllowedValues: [7, 365] } });
    declare({ template, targets: production('30') });
    const { exitCode, stderr } = await stackset('deploy Base');
    expect([exitCode, writes()]).toEqual([2, []]);
    expect(stderr).toContain("the parameter Days must be one of 7, 365, got '30'");
  });
});

describe('the preview is the contract', () => {
  /** Does something to the set just before the given call of an operation. */
  const meanwhile = (operation: string, nth: number, change: () => void): InProcessOptions => ({
    intercept(call) {
      if (call.operation === operation && --nth === 0) change();
      return aws.intercept(call);
    },
  });
  const addInstance = () => void aws.CreateStackInstances({ OperationId: 'theirs', Accounts: [C], Regions: [EU] });

  test.each(['deploy Base --prune', 'delete Base', `remove-instances Base --regions ${EU}`])(
    '%s stops if the set moves while the user reads',
    async (line) => {
      await deployed({ targets: two });
      declare({ template: templateWith(5), targets: [target([A], [EU])] });
      const { exitCode, stderr } = await stackset(`${line} --yes`, meanwhile('DescribeStackResources', 1, addInstance));
      expect([exitCode, writes()]).toEqual([4, []]);
      expect(stderr).toContain('since the preview, so the command stopped before its first step');
    },
  );

  test('deploy stops between two steps', async () => {
    await deployed({ targets: two });
    declare({ template: templateWith(5), targets: [target([A], [EU])] });
    const { exitCode, stderr } = await stackset(
      'deploy Base --prune --yes',
      meanwhile('ListStackSetOperationResults', 1, addInstance),
    );
    expect([exitCode, writes()]).toEqual([4, ['DeleteStackInstances']]);
    expect(stderr).toContain('stopped after 1 step');
  });

  test('deploy waits out a drift detection, which changes nothing', async () => {
    await deployed({ targets: two });
    declare({ template: templateWith(5), targets: two });
    const drift = () =>
      aws.operations.set('drift', { action: 'DETECT_DRIFT', results: [], polls: 1, status: 'SUCCEEDED' });
    expect((await stackset('deploy Base', meanwhile('UpdateStackSet', 1, drift))).exitCode).toBe(0);
  });

  test("a new instance's overrides and a deletion are read back", async () => {
    declare({ targets: [target([A], [EU], { Tier: 'prod' })] });
    const ignored = await stackset('deploy Base', {
      intercept: (call) => aws.intercept({ ...call, input: { ...call.input, ParameterOverrides: undefined } }),
    });
    expect(ignored).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('OTHER OVERRIDES') });
    const undeleted = await stackset('delete Base --yes', {
      intercept: (call) => (call.operation === 'DeleteStackSet' ? {} : aws.intercept(call)),
    });
    expect(undeleted).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Base still exists') });
  });

  test('--prune spares the instances of a namesake that the same credentials reach', async () => {
    await deployed({ targets: two });
    const data = JSON.stringify({ format: 1, name: 'Base', path: 'Prod/Baseline', targets: [target([B], [EU])] });
    const Prod = { type: 'aws:cloudformation:stack', metadata: { '/Prod': [{ type: 'kube-stacks:stack-set', data }] } };
    declare({ targets: [target([A], [EU])] }, { Prod });
    const { exitCode, stderr } = await stackset('deploy Fleet/Baseline --prune --yes');
    expect([exitCode, writes()]).toEqual([4, []]);
    expect(stderr).toContain('Fleet/Baseline and Prod/Baseline are both the set Base');
  });
});

describe('an operator sees', () => {
  const accounts = Array.from({ length: 300 }, (_, n) => String(200_000_000_000 + n));
  const regions = [EU, US, 'us-west-2', 'eu-central-1'];
  const fleet = {
    targets: [target(accounts.slice(0, 290), regions), target(accounts.slice(290), regions, { Tier: 'prod' })],
  };
  const HEADING = 'StackSet Base in account 111111111111, region eu-west-1';

  test('300 accounts in 4 regions on one screen, and each of them on request', async () => {
    declare(fleet);
    const lines = (await stackset('deploy Base --dry-run')).stderr.split('\n');
    expect(lines[0]).toBe(HEADING);
    expect(lines.length).toBeLessThan(15);
    expect(lines).toContainEqual(expect.stringMatching(/^ {2}\+ 10 accounts \(200000000290, .*: Tier = "prod"$/));
    expect((await stackset('deploy Base --dry-run --verbose')).stderr).toContain(accounts[150]);
    const { missing, steps, account } = JSON.parse((await stackset('deploy Base --dry-run -o json')).stdout);
    expect([missing.length, steps.length, account]).toEqual([1200, 3, '111111111111']);
  });

  test.each([
    ['', 'whose stacks are deleted'],
    [' --retain-stacks', 'whose stacks are kept in their accounts'],
  ])('whether delete%s deletes the stacks', async (flag, fate) => {
    await deployed();
    const { stderr } = await stackset(`delete Base --dry-run${flag}`);
    expect(stderr.split('\n').slice(0, 3)).toEqual([
      HEADING,
      `Instances, ${fate}`,
      `  - ${A}, ${B}, ${C} in ${EU}, ${US}: CURRENT`,
    ]);
    expect(writes()).toEqual([]);
  });

  test('the preview that the manual shows', async () => {
    const template = (QueueName: string) => templateWith(0, { Resources: { Queue: queue({ QueueName }) } });
    const targets = [target([A, B], [EU, US])];
    await deployed({ template: template('events'), targets });
    declare({ template: template('audit-events'), targets: [...targets, target([C], [EU, US], { Tier: 'prod' })] });
    const { stderr } = await stackset('deploy Base', { answers: ['n'] });
    const manual = readFileSync(join(__dirname, '../../../docs/stack-set-commands.md'), 'utf8');
    expect(stderr.replace('Base', 'Baseline')).toContain(/```text\n([^]*?)\n```/.exec(manual)![1]);
  });

  test('that --accounts takes commas', async () => {
    await deployed();
    await stackset(`remove-instances Base --accounts ${A},${B} --yes`);
    expect(Object.keys(aws.states)).toEqual([`${C}/${EU}`, `${C}/${US}`]);
  });

  test.each([
    'diff Base',
    'deploy Base --dry-run',
    'delete Base --dry-run',
    `remove-instances Base --regions ${EU} --dry-run`,
  ])('Markdown from %s', async (line) => {
    await deployed();
    declare({ template: templateWith(0, { Resources: { Queue: queue({ QueueName: '```@all' }) } }) });
    const { stdout } = await stackset(`${line} -o markdown`);
    expect(stdout).toMatch(new RegExp(`^### ${HEADING}\n\n\\*\\*`));
    if (/^(diff|deploy)/.test(line)) {
      expect(stdout).toMatch(/````text\n[^]*```@all"\n````\n[^]*\*\*Replaced or removed\*\*/);
    }
    expect(writes()).toEqual([]);
  });

  test('one row of Markdown for the instances that failed alike', async () => {
    declare({ preferences: { failureToleranceCount: 3 } });
    aws.fails = (place) => (place.startsWith(A) ? undefined : `Account ${place.split('/')[0]} has no role | <b>`);
    await stackset('deploy Base');
    const { exitCode, stdout } = await stackset('status Base -o markdown');
    expect(exitCode).toBe(3);
    expect(stdout.split('\n').filter((line) => line.startsWith('| `'))).toEqual([
      `| \`${A}\` | eu-west-1, us-east-1 | CURRENT | SUCCEEDED |  | yes |  |`,
      `| \`${B}, ${C}\` | eu-west-1, us-east-1 | OUTDATED | FAILED |  | yes | \`Account <account> has no role \\| <b>\` |`,
    ]);
  });
});
