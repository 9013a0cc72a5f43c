import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { AutoScalingClient } from '@aws-sdk/client-auto-scaling';
import { CloudFormationClient } from '@aws-sdk/client-cloudformation';
import { EC2Client } from '@aws-sdk/client-ec2';
import { EKSClient } from '@aws-sdk/client-eks';
import { SSMClient } from '@aws-sdk/client-ssm';
import { rollbackPermit } from '../../src/contract/deployed';
import { handler } from '../../src/handlers/eks.lambda';
import { chooseAddonVersion } from '../../src/contract/addon-versions';
import { clusterDnsAddress } from '../../src/handlers/eks/cluster-facts';
import { objection } from '../../src/handlers/eks/version-guard';

// A handler pauses for a minute in all before it believes a denial.
jest.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

const responses: any[] = [];
let statuses: number[] = [];
const bucket = createServer(async (request, response) => {
  responses.push({ ...JSON.parse(await text(request)), contentType: request.headers['content-type'] });
  response.writeHead(statuses.shift() ?? 200, { connection: 'close' }).end();
});
beforeAll(() => once(bucket.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void bucket.close());
afterEach(() => jest.restoreAllMocks());

const failing = (name) => () => Promise.reject(Object.assign(new Error('no'), { name }));
const stackIs = (StackStatus) => ({ DescribeStacks: () => ({ Stacks: [{ StackStatus }] }) });

function parameterStore() {
  const stored = {};
  const ssm = {
    GetParameter: ({ Name }) => ({ Parameter: { Value: stored[Name] } }),
    PutParameter: ({ Name, Value }) => void (stored[Name] = Value),
    DeleteParameter: ({ Name }) => void delete stored[Name],
  };
  return { stored, ssm };
}

/** Runs the handler with each AWS call answered by the function of its name. */
async function invoke(event, calls, remaining = 120_000) {
  const answers = { ...stackIs('UPDATE_IN_PROGRESS'), ...calls };
  for (const client of [AutoScalingClient, CloudFormationClient, EC2Client, EKSClient, SSMClient]) {
    jest
      .spyOn(client.prototype as any, 'send')
      .mockImplementation(async (command: any) =>
        answers[command.constructor.name.replace('Command', '')](command.input),
      );
  }
  jest.spyOn(console, 'log').mockImplementation();
  jest.spyOn(console, 'warn').mockImplementation();
  const ResponseURL = `http://127.0.0.1:${(bucket.address() as AddressInfo).port}/`;
  await handler(
    { RequestType: 'Update', StackId: 's', RequestId: 'r', LogicalResourceId: 'L', ResponseURL, ...event },
    { getRemainingTimeInMillis: () => remaining },
  );
  return responses.at(-1);
}

describe("a group's lookup", () => {
  const request = {
    ClusterName: 'c',
    GroupLogicalId: 'Group',
    Version: '1.35',
    AmiType: 'AL2023_x86_64_STANDARD',
    Parameter: '/p',
    Published: '1.35.0-20260301',
    MinSize: '1',
    MaxSize: '20',
    Observed: {},
  };
  const event = {
    ResourceType: 'Custom::NodeGroupLookup',
    ResourceProperties: request,
    OldResourceProperties: request,
  };
  const live = {
    DescribeCluster: () => ({ cluster: { version: '1.35' } }),
    DescribeStackResource: () => ({
      StackResourceDetail: { PhysicalResourceId: 'c/g', ResourceStatus: 'UPDATE_COMPLETE' },
    }),
    DescribeNodegroup: () => ({
      nodegroup: { version: '1.35', releaseVersion: '1.35.0-20260101', scalingConfig: { desiredSize: 12 } },
    }),
    GetParameter: failing('ParameterNotFound'),
    PutParameter: () => ({}),
  };

  test('falls back on the live group when its memory is gone, and answers without a content type', async () => {
    expect(await invoke(event, live)).toMatchObject({
      Status: 'SUCCESS',
      contentType: undefined,
      Data: { Release: request.Published, DesiredSize: 12 },
    });
  });

  test('gives the same answer to an event that is delivered twice', async () => {
    const { stored, ssm } = parameterStore();
    const edited = { ...event, ResourceProperties: { ...request, Observed: { Settings: 'b' } } };
    const first = await invoke(edited, { ...live, ...ssm });
    expect(first.Data.HeldRelease).toBe(request.Published);
    expect(stored['/kube-stacks/c/retry']).toBe('r');
    expect((await invoke(edited, { ...live, ...ssm })).Data).toEqual(first.Data);
  });

  test('holds a release for new stack tags, in a repeated event and after a rollback too', async () => {
    const { ssm } = parameterStore();
    const run = async (RequestId, Value, Published, StackStatus = 'UPDATE_IN_PROGRESS', failed = request) => {
      const DescribeStacks = () => ({ Stacks: [{ StackStatus, Tags: [{ Key: 'team', Value }] }] });
      const properties = { ResourceProperties: { ...request, Published }, OldResourceProperties: failed };
      return (await invoke({ ...event, ...properties, RequestId }, { ...live, ...ssm, DescribeStacks })).Data;
    };
    const [running, next] = ['1.35.0-20260101', request.Published];
    await run('first', 'a', running);
    expect((await run('second', 'b', next)).HeldRelease).toBe(next);
    expect((await run('second', 'b', next)).HeldRelease).toBe(next);
    await run('third', 'a', running, 'UPDATE_ROLLBACK_IN_PROGRESS');
    expect((await run('fourth', 'b', next)).HeldRelease).toBe(next);
  });

  test("holds a release while a failed roll would take the control plane's rise back", async () => {
    const { stored, ssm } = parameterStore();
    const stack = (StackStatus, time) => ({
      DescribeStacks: () => ({ Stacks: [{ StackStatus, LastUpdatedTime: new Date(time) }] }),
    });
    const guarded = { ClusterName: 'c', Version: '1.35', RollbackPermit: 'none', Settings: 'a' };
    const guard = (changes, RequestType = 'Update') => {
      const properties = { ResourceProperties: { ...guarded, ...changes }, OldResourceProperties: guarded };
      const calls = { ...live, ...ssm, ...stack('UPDATE_IN_PROGRESS', 1) };
      return invoke({ ResourceType: 'Custom::VersionGuard', RequestType, ...properties }, calls);
    };
    const held = async (...state: [string, number]) => {
      const calls = { ...live, ...ssm, ...stack(...state), DescribeCluster: () => ({ cluster: { version: '1.36' } }) };
      return (await invoke(event, calls)).Data.HeldRelease;
    };

    await guard({ Version: '1.36' });
    expect(await held('UPDATE_IN_PROGRESS', 1)).toBe('none');
    await guard({ Version: '1.36', DataPlaneVersion: '1.35' });
    expect(await held('UPDATE_COMPLETE_CLEANUP_IN_PROGRESS', 1)).toBe(request.Published);
    expect(await held('UPDATE_COMPLETE', 1)).toBe('none');
    expect(await held('UPDATE_IN_PROGRESS', 2)).toBe('none');
    await guard({}, 'Delete');
    expect(Object.keys(stored)).not.toContain('/kube-stacks/c/rise');
  });

  test('names the path and the region when SSM refuses, or holds no release', async () => {
    expect((await invoke(event, { ...live, GetParameter: failing('AccessDeniedException') })).Reason).toMatch(
      /\/kube-stacks\/c\/answers\/\w+ in eu-west-1: AccessDenied/,
    );
    const windows = { ...event, ResourceProperties: { ...request, JsonKey: 'release_version', Published: '{}' } };
    expect(await invoke(windows, live)).toMatchObject({
      Status: 'FAILED',
      Reason: expect.stringContaining('/p in eu-west-1 holds no release'),
    });
  });

  test('never fails a rollback or a deletion', async () => {
    const broken = Object.fromEntries(
      [...Object.keys(live), 'DeleteParameter'].map((name) => [name, failing('AccessDeniedException')]),
    );
    expect((await invoke(event, { ...broken, ...stackIs('UPDATE_ROLLBACK_IN_PROGRESS') })).Status).toBe('SUCCESS');
    expect(await invoke({ ...event, RequestType: 'Delete', PhysicalResourceId: 'id' }, broken)).toMatchObject({
      Status: 'SUCCESS',
      PhysicalResourceId: 'id',
    });
  });

  test('cuts a long reason to fit the response, keeping both ends, and logs the whole', async () => {
    const reason = `what failed ${'\u0001é'.repeat(5000)} the remedy`;
    const answer = await invoke(event, { ...live, DescribeCluster: () => Promise.reject(new Error(reason)) });
    expect(answer.Reason).toMatch(/what failed .*in the function's log.* the remedy$/);
    expect(Buffer.byteLength(JSON.stringify(answer))).toBeLessThan(3000);
    expect(JSON.parse(jest.mocked(console.log).mock.lastCall![0]).Reason).toContain(reason);
  });

  test('answers before Lambda would end it, and again if the answer is lost', async () => {
    statuses = [500];
    const before = responses.length;
    const answer = await invoke(event, { ...live, DescribeCluster: () => new Promise(() => {}) }, 15_010);
    expect(answer).toMatchObject({ Status: 'FAILED', Reason: expect.stringContaining('ran out of time') });
    expect(responses.length - before).toBe(2);
  });
});

describe('the image lookup', () => {
  const images = {
    DescribeImages: () => ({
      Images: ['1', '2', '3'].map((n) => ({ ImageId: `ami-${n}`, CreationDate: `2026-0${n}-01` })),
    }),
  };
  const choose = async (request, previous = {}, calls = {}) => {
    const event = {
      ResourceType: 'Custom::NodeImage',
      PhysicalResourceId: 'ami-2',
      ResourceProperties: { Parameter: '/p', ...request },
      OldResourceProperties: { Parameter: '/p', ...previous },
    };
    const { Data, Reason } = await invoke(event, {
      ...images,
      GetParameter: () => ({ Parameter: { Value: 'ami-3' } }),
      ...calls,
    });
    return Data?.ImageId ?? Reason;
  };

  test('moves forward only, unless the series changes', async () => {
    expect(await choose({ Published: 'ami-3' })).toBe('ami-3');
    expect(await choose({ Published: 'ami-1' })).toBe('ami-2');
    expect(await choose({ Published: 'ami-1' }, { Parameter: '/other' })).toBe('ami-1');
  });

  test('a sticky image moves only with its revision, and a missing parameter is named', async () => {
    expect(await choose({})).toBe('ami-2');
    expect(await choose({ Revision: '2' })).toBe('ami-3');
    expect(await choose({ Revision: '2' }, {}, { GetParameter: failing('ParameterNotFound') })).toMatch(
      /\/p names no image in eu-west-1/,
    );
  });
});

test("an Auto Scaling group keeps the autoscaler's size until another is declared", async () => {
  const calls = {
    DescribeStackResource: () => ({ StackResourceDetail: { PhysicalResourceId: 'asg' } }),
    DescribeAutoScalingGroups: () => ({ AutoScalingGroups: [{ DesiredCapacity: 12 }] }),
  };
  const previous = { GroupLogicalId: 'Group', MinSize: '1', MaxSize: '20', DesiredSize: '3' };
  const size = async (changes, more = {}) =>
    (
      await invoke(
        {
          ResourceType: 'Custom::AutoScalingSize',
          ResourceProperties: { ...previous, ...changes },
          OldResourceProperties: previous,
        },
        { ...calls, ...more },
      )
    ).Data.DesiredSize;
  expect([await size({}), await size({ MaxSize: '8' }), await size({ DesiredSize: '5' })]).toEqual([12, 8, 5]);
  expect(await size({ DesiredSize: '5' }, stackIs('UPDATE_ROLLBACK_IN_PROGRESS'))).toBe(12);
});

describe('the version guard', () => {
  const now = new Date('2026-12-25T12:00:00Z');
  const deployed = { ClusterName: 'c', Version: '1.35', RollbackPermit: 'none', Settings: 'a' };
  const check = (changes, live = '1.35') => objection({ ...deployed, ...changes }, deployed, live, now);

  test('lets a lone rise, an edit and a catch-up through', () => {
    expect([
      check({ Version: '1.36' }),
      check({ Settings: 'b' }),
      check({ Version: '1.37', Settings: 'b' }, '1.37'),
    ]).toEqual([undefined, undefined, undefined]);
  });

  test('refuses a downgrade without a current permit for that minor', () => {
    const permit = (minor, minutes) => ({
      RollbackPermit: rollbackPermit(minor, new Date(now.getTime() + minutes * 60_000)),
    });
    expect(check({ Settings: 'b' }, '1.36')).toMatch(/runs 1.36 and the code says 1.35.*set the version to 1.36/);
    expect(check(permit('1.35', -1), '1.36')).toMatch(/could downgrade/);
    expect(check(permit('1.34', 10), '1.36')).toMatch(/could downgrade/);
    expect(check(permit('1.35', 10), '1.36')).toBeUndefined();
  });

  test('refuses a skipped minor, and a rise that shares a rollback with anything else', () => {
    expect(check({ Version: '1.37' })).toMatch(/one minor at a time/);
    expect(check({ Version: '1.36', Settings: 'b' })).toMatch(/only change/);
    expect(check({ Version: '1.36', DataPlaneVersion: '1.36' })).toMatch(/dataPlaneVersion 1.35/);
    expect(check({ Version: '1.36', DataPlaneVersion: '1.35' })).toBeUndefined();
  });

  test('refuses to create over an existing cluster, and never refuses a rollback', async () => {
    const event = { ResourceType: 'Custom::VersionGuard', ResourceProperties: deployed };
    const ahead = { DescribeCluster: () => ({ cluster: { version: '1.36' } }) };
    expect((await invoke({ ...event, RequestType: 'Create' }, ahead)).Reason).toMatch(/named c already exists/);
    expect(
      (
        await invoke(
          { ...event, OldResourceProperties: deployed },
          { ...ahead, ...stackIs('UPDATE_ROLLBACK_IN_PROGRESS') },
        )
      ).Status,
    ).toBe('SUCCESS');
  });
});

test("an add-on takes EKS's default, unless a newer version that suits the minor runs already", () => {
  const offered = ['v1.9.0', 'v1.10.0', 'v1.11.0'].map((version) => ({ version, isDefault: version === 'v1.10.0' }));
  expect([undefined, 'v1.9.0', 'v1.11.0', 'v1.12.0'].map((live) => chooseAddonVersion(offered, live))).toEqual([
    'v1.10.0',
    'v1.10.0',
    'v1.11.0',
    'v1.10.0',
  ]);
  expect(chooseAddonVersion([], undefined)).toBeUndefined();
});

test('an edit to an add-on keeps the version that runs, and a new minor moves it', async () => {
  const previous = { ClusterName: 'c', AddonName: 'vpc-cni', KubernetesVersion: '1.35', Settings: 'a' };
  const version = async (changes, addonVersion) => {
    const request = { ...previous, ...changes };
    const compatibilities = [{ clusterVersion: request.KubernetesVersion, defaultVersion: true }];
    const event = {
      ResourceType: 'Custom::AddonVersion',
      ResourceProperties: request,
      OldResourceProperties: previous,
    };
    const { Data } = await invoke(event, {
      DescribeCluster: () => ({ cluster: { version: '1.36' } }),
      DescribeAddon: () => ({ addon: { addonVersion } }),
      DescribeAddonVersions: () => ({ addons: [{ addonVersions: [{ addonVersion: 'v1.10.0', compatibilities }] }] }),
    });
    return Data.Version;
  };
  expect(await version({ Settings: 'b' }, 'v1.11.0')).toBe('v1.11.0');
  expect(await version({ Settings: 'b' }, 'v1.9.0')).toBe('v1.9.0');
  expect(await version({ KubernetesVersion: '1.36' }, 'v1.9.0')).toBe('v1.10.0');
});

test('the DNS address follows from the service range', () => {
  expect(['172.20.0.0/16', 'fd12:3456::/108'].map(clusterDnsAddress)).toEqual(['172.20.0.10', 'fd12:3456::a']);
});

describe("a group's launch template version", () => {
  const request = (size: string, Latest: string) => ({
    ClusterName: 'c',
    GroupLogicalId: 'Group',
    TemplateId: 'lt-1',
    Latest,
    Observed: { LaunchTemplateData: { Size: size } },
  });
  const version = async (ResourceProperties, OldResourceProperties, calls) =>
    (await invoke({ ResourceType: 'Custom::LaunchVersion', ResourceProperties, OldResourceProperties }, calls)).Data
      ?.Version;
  const runningFirstOf = (...LaunchTemplateVersions: object[]) => ({
    DescribeStackResource: () => ({ StackResourceDetail: { PhysicalResourceId: 'c/g' } }),
    DescribeNodegroup: () => ({ nodegroup: { launchTemplate: { id: 'lt-1', version: '1' } } }),
    DescribeLaunchTemplateVersions: () => ({
      LaunchTemplateVersions: LaunchTemplateVersions.map((LaunchTemplateData, index) => ({
        VersionNumber: index + 1,
        LaunchTemplateData,
      })),
    }),
  });

  test.each([
    ['a failed update left the latest', [{ Size: 20 }, { Size: 99 }], '1'],
    [
      'a rollback made the latest, and EC2 adds to what the code wrote',
      [
        { Size: 20, More: 1 },
        { Size: 20, More: 1 },
      ],
      '1',
    ],
    ['this deploy made the latest', [{ Size: 10 }, { Size: 20 }], '2'],
  ])('with no memory, where %s', async (_, versions, expected) => {
    const calls = { ...parameterStore().ssm, ...runningFirstOf(...versions) };
    expect(await version(request('20', '2'), undefined, calls)).toBe(expected);
  });

  test('goes back over several failed updates, but takes the new version for an edit to earlier content', async () => {
    const { ssm } = parameterStore();
    await version(request('20', '1'), undefined, ssm);
    expect(await version(request('30', '2'), request('20', '1'), ssm)).toBe('2');
    expect(await version(request('40', '3'), request('30', '2'), ssm)).toBe('3');

    const rollingBack = { ...ssm, ...stackIs('UPDATE_ROLLBACK_IN_PROGRESS') };
    expect(await version(request('20', '4'), request('40', '3'), rollingBack)).toBe('1');
    expect(await version(request('30', '5'), request('20', '4'), { ...ssm, ...runningFirstOf({ Size: 20 }) })).toBe(
      '5',
    );
  });

  test('ignores the memory of a creation that was rolled back', async () => {
    const { ssm } = parameterStore();
    await version(request('99', '1'), undefined, ssm);
    expect(
      await version(request('20', '2'), undefined, { ...ssm, ...runningFirstOf({ Size: 20 }, { Size: 99 }) }),
    ).toBe('1');
  });

  test('never fails a rollback', async () => {
    const broken = ['GetParameter', 'PutParameter', 'DescribeStackResource'].map((name) => [
      name,
      failing('InternalError'),
    ]);
    const calls = { ...Object.fromEntries(broken), ...stackIs('UPDATE_ROLLBACK_IN_PROGRESS') };
    expect(await version(request('20', '3'), request('30', '2'), calls)).toBe('3');
  });
});
