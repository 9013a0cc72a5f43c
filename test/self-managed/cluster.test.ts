import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InstanceType, Subnet, Vpc } from 'aws-cdk-lib/aws-ec2';
import { Role } from 'aws-cdk-lib/aws-iam';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { App, CfnParameter, Duration, Size, Stack } from 'aws-cdk-lib/core';
import { AmiFamily } from '../../src/ami/ami-family';
import { AmiRelease } from '../../src/ami/ami-release';
import { KubernetesVersion } from '../../src/versions/kubernetes-version';
import { StackLayout } from '../../src/cluster/stack-layout';
import { ControlPlaneStack, EtcdStack } from '../../src/cluster/stacks';
import { TaintEffect } from '../../src/node-group/node-options';
import { PodNetwork } from '../../src/self-managed/props';
import {
  declareCluster,
  ENV,
  flatten,
  resourcesOf,
  settingsOf,
  type Source,
  templatesOf,
  userDataOf,
} from './synthesize';

let mockAgent: string | undefined;
jest.mock('../../src/private/assets', () => {
  const real = jest.requireActual('../../src/private/assets');
  return {
    ...real,
    assetPath: (...path: string[]) => (path[1] === 'agent.js' && mockAgent) || real.assetPath(...path),
  };
});

const type = (name: string) => new InstanceType(name);
const version = KubernetesVersion.of;
const standard = templatesOf();
const { Etcd, ControlPlane, Support, 'NodeGroup-general': Workers } = standard;
const changedKeys = (a: any, b: any) =>
  Object.keys({ ...a, ...b })
    .filter((key) => JSON.stringify(a[key]) !== JSON.stringify(b[key]))
    .sort();

test('etcd and the control plane are stacks of their own classes', () => {
  const cluster = declareCluster(new App());
  expect(cluster.stacks.map((stack) => stack.node.id)).toEqual([
    'Network',
    'Support',
    'Etcd',
    'ControlPlane',
    'NodeGroup-general',
  ]);
  expect(cluster.stacks[2]).toBeInstanceOf(EtcdStack);
  expect(cluster.stacks[3]).toBeInstanceOf(ControlPlaneStack);
});

describe.each([StackLayout.SEPARATE, StackLayout.NESTED])('in the %s layout', (layout) => {
  const before = templatesOf({ layout });

  test('retained data keeps its logical ids', () => {
    const retained = Object.entries(before).flatMap(([part, template]) =>
      Object.entries<any>(template.Resources)
        .filter(([, resource]) => resource.UpdateReplacePolicy === 'Retain')
        .map(([id, { DeletionPolicy }]) => `${part}/${id} ${DeletionPolicy}`),
    );
    expect(retained.sort()).toEqual([
      'ControlPlane/AuditLog RetainExceptOnCreate',
      'Etcd/Backups9A29A52D Retain',
      'Etcd/Member0Volume RetainExceptOnCreate',
      'Etcd/Member1Volume RetainExceptOnCreate',
      'Etcd/Member2Volume RetainExceptOnCreate',
      'Support/ControlPlaneSecret RetainExceptOnCreate',
      'Support/EtcdCaSecret RetainExceptOnCreate',
    ]);
    expect(Object.keys(resourcesOf(before.Etcd, 'EC2::NetworkInterface'))).toEqual(
      [0, 1, 2].map((index) => `Member${index}Interface`),
    );
  });

  const etcd = {
    instanceType: type('m7g.large'),
    version: '3.6.5',
    volumeSize: Size.gibibytes(50),
    imageRevision: 'next',
    snapshotInterval: Duration.minutes(5),
    extraArgs: { 'log-level': 'debug' },
  };
  const controllers = { count: 5, apiServerExtraArgs: { v: '4' }, publicAccessCidrs: ['192.0.2.0/24'] };
  test.each<[string, Source]>([
    ['Etcd', { etcd }],
    ['ControlPlane', { controllers }],
    ['ControlPlane', { version: version('1.35.0'), dataPlaneVersion: version('1.34.3') }],
    ['NodeGroup-general', { groups: { general: { spot: true, labels: { a: 'b' }, version: version('1.33.4') } } }],
    ['NodeGroup-general', { groups: {} }],
    ['NodeGroup-arm', { groups: { general: {}, arm: { instanceTypes: [type('m7g.large')] } } }],
  ])('an edit of %s leaves every other part byte-identical (%#)', (part, edit) => {
    expect(changedKeys(before, templatesOf({ layout, ...edit })).filter((id) => id !== 'Root')).toEqual([part]);
  });
});

describe('a release of the library', () => {
  test('with a new agent changes only where the agent is, and who may read it', () => {
    const folder = mkdtempSync(join(tmpdir(), 'agent-'));
    writeFileSync((mockAgent = join(folder, 'agent.js')), 'the next agent');
    const next = templatesOf();
    mockAgent = undefined;
    rmSync(folder, { recursive: true });
    for (const part of ['Etcd', 'ControlPlane', 'NodeGroup-general']) {
      const changed = changedKeys(standard[part].Resources, next[part].Resources);
      expect(changed).toEqual(['AgentLocation', expect.stringMatching(/^HostPolicy/)]);
      expect(flatten(next[part].Resources.AgentLocation.Properties.Value)).toContain(
        createHash('sha256').update('the next agent').digest('hex'),
      );
    }
  });

  test('must keep these launch templates, or it replaces the hosts of every cluster', () => {
    const digest = (template: any) =>
      createHash('sha256')
        .update(JSON.stringify(Object.values(resourcesOf(template, 'EC2::LaunchTemplate')).map((it) => it.Properties)))
        .digest('hex')
        .slice(0, 16);
    expect([Etcd, ControlPlane, Workers].map(digest)).toEqual([
      '856068ba59c3b799',
      '5b865fc2fd46461e',
      'a4497fe4ac551e60',
    ]);
  });
});

describe('etcd', () => {
  test.each([1, 3, 5, 7])('%i members go round the zones, and are replaced one after another', (memberCount) => {
    const { Resources } = templatesOf({ etcd: { memberCount } }).Etcd;
    expect(Object.keys(resourcesOf({ Resources }, 'AutoScaling::AutoScalingGroup'))).toHaveLength(memberCount);
    for (let index = 0; index < memberCount; index++) {
      const [volume, nic, group] = ['Volume', 'Interface', 'Group'].map((name) => Resources[`Member${index}${name}`]);
      const subnet = { 'Fn::ImportValue': `Own-Network:Private${(index % 3) + 1}SubnetId` };
      expect(volume.Properties).toMatchObject({
        Encrypted: true,
        AvailabilityZone: { 'Fn::ImportValue': `Own-Network:Zone${(index % 3) + 1}` },
      });
      expect(nic.Properties.SubnetId).toEqual(subnet);
      expect([volume.DependsOn, nic.DependsOn]).toEqual([['Guard'], ['Guard']]);
      expect(group.Properties).toMatchObject({ MaxSize: '1', VPCZoneIdentifier: [subnet], HealthCheckType: 'EC2' });
      expect(group.UpdatePolicy.AutoScalingRollingUpdate).toMatchObject({ WaitOnResourceSignals: true });
      expect(group.DependsOn.filter((id: string) => /^Member/.test(id))).toEqual(
        index ? [`Member${index - 1}Group`] : [],
      );
      expect(settingsOf({ Resources }, `Member${index}LaunchTemplate`)).toMatchObject({
        memberIndex: index,
        volumeId: `<Member${index}Volume>`,
        networkInterfaceId: `<Member${index}Interface>`,
        signal: { logicalId: `Member${index}Group` },
      });
    }
  });

  test("the guard of the members' health runs before every change of their launch templates", () => {
    const { HealthGuard, ...resources } = templatesOf().Etcd.Resources;
    expect(HealthGuard.Properties.Observed).toEqual(resources.Member0LaunchTemplate.Properties);
    for (const index of [0, 1, 2]) expect(resources[`Member${index}LaunchTemplate`].DependsOn).toEqual(['HealthGuard']);
  });

  test('no lifecycle rule expires a current snapshot', () => {
    const [{ Properties }] = Object.values(resourcesOf(Etcd, 'S3::Bucket'));
    expect(Properties.VersioningConfiguration.Status).toBe('Enabled');
    expect(JSON.stringify(Properties.LifecycleConfiguration)).not.toMatch(/"Expiration(InDays|Date)"/);
  });
});

test('CloudFormation waits for longer than a host can take to signal its failure', () => {
  const slow = templatesOf({
    etcd: { bootTimeout: Duration.minutes(50) },
    groups: { general: { preBootstrapCommands: ['true'] } },
  });
  for (const [template, prefix] of [
    [slow.Etcd, 'Member0'],
    [slow.ControlPlane, ''],
    [slow['NodeGroup-general'], ''],
  ]) {
    const limits = [...userDataOf(template, `${prefix}LaunchTemplate`).matchAll(/^\w+_SECONDS='(\d+)'$/gm)];
    const { CreationPolicy, UpdatePolicy } = template.Resources[`${prefix}Group`];
    const wait = Duration.parse(UpdatePolicy.AutoScalingRollingUpdate.PauseTime).toSeconds();
    expect(CreationPolicy.ResourceSignal.Timeout).toBe(UpdatePolicy.AutoScalingRollingUpdate.PauseTime);
    expect(wait).toBeGreaterThan(limits.reduce((sum, match) => sum + Number(match[1]), 120));
    expect(wait).toBeLessThanOrEqual(3600);
  }
});

describe('the control plane', () => {
  const schemes = (template: any) =>
    Object.values(resourcesOf(template, 'ElasticLoadBalancingV2::LoadBalancer')).map((it) => it.Properties.Scheme);

  test('is private, can reach itself, and starts a controller before it ends one', () => {
    const { ApiTargets, Group, LaunchTemplate } = ControlPlane.Resources;
    expect(schemes(ControlPlane)).toEqual(['internal']);
    expect(ApiTargets.Properties.TargetGroupAttributes).toContainEqual({
      Key: 'preserve_client_ip.enabled',
      Value: 'false',
    });
    expect(Group.Properties).toMatchObject({ MinSize: '3', MaxSize: '4' });
    expect(Group.UpdatePolicy.AutoScalingRollingUpdate).toMatchObject({ MinInstancesInService: 3, MaxBatchSize: 1 });
    expect(Group.DependsOn).toEqual(expect.arrayContaining(['ApiListener', 'EtcdFromControllers', 'AgentLocation']));
    expect(LaunchTemplate.DependsOn).toEqual(['Guard']);
  });

  test('takes public access, names and flags', () => {
    const controllers = {
      publicAccessCidrs: ['192.0.2.0/24'],
      extraSans: ['k.example.com'],
      apiServerExtraArgs: { v: '4' },
    };
    const template = templatesOf({ controllers }).ControlPlane;
    expect(schemes(template)).toEqual(['internal', 'internet-facing']);
    expect(template.Resources.PublicApiSecurityGroup.Properties.SecurityGroupIngress).toEqual([
      { CidrIp: '192.0.2.0/24', FromPort: 6443, ToPort: 6443, IpProtocol: 'tcp' },
    ]);
    expect(flatten(template.Outputs.Endpoint.Value)).toBe('https://<PublicApiLoadBalancer.DNSName>:6443');
    expect(settingsOf(template)).toMatchObject({
      apiHost: '<ApiLoadBalancer.DNSName>',
      extraSans: ['<PublicApiLoadBalancer.DNSName>', 'k.example.com'],
      apiServerExtraArgs: { v: '4' },
      auditLogGroup: '<AuditLog>',
      cni: 'flannel',
    });
  });
});

test('workers take labels, taints, spot and mixed ARM types, and drain', () => {
  const taints = [{ key: 'batch', effect: TaintEffect.NO_SCHEDULE }];
  const instanceTypes = [type('m7g.large'), type('c7g.large')];
  const template = templatesOf({
    groups: { arm: { instanceTypes, spot: true, labels: { a: 'b' }, taints, maxPods: 50 } },
  })['NodeGroup-arm'];
  const {
    MixedInstancesPolicy,
    LifecycleHookSpecificationList: [hook],
  } = template.Resources.Group.Properties;
  const settings = settingsOf(template);
  expect(settings).toMatchObject({
    labels: { a: 'b', 'kube-stacks/node-group': 'arm' },
    taints,
    kubeletExtraArgs: { 'max-pods': '50' },
    drain: { hookName: hook.LifecycleHookName },
  });
  expect(hook.HeartbeatTimeout).toBeGreaterThan(settings.drain.timeoutSeconds);
  expect(MixedInstancesPolicy.LaunchTemplate.Overrides).toHaveLength(2);
  expect(MixedInstancesPolicy.InstancesDistribution.OnDemandPercentageAboveBaseCapacity).toBe(0);
  expect(template.Resources.Image.Properties.Parameter).toMatch(/al2023-ami-kernel-default-arm64$/);
});

test('a pinned worker has no lookup', () => {
  const release = AmiRelease.pinned('ami-0123456789abcdef0');
  const { Resources } = templatesOf({ groups: { general: { release } } })['NodeGroup-general'];
  expect(Resources.LaunchTemplate.Properties.LaunchTemplateData.ImageId).toBe('ami-0123456789abcdef0');
  expect(Resources.Image).toBeUndefined();
});

describe('access', () => {
  const granted = (template: any, action: string) =>
    Object.values(resourcesOf(template, 'IAM::Policy'))
      .flatMap((policy) => policy.Properties.PolicyDocument.Statement)
      .filter((statement) => [statement.Action].flat().includes(action))
      .flatMap((statement) => [statement.Resource].flat().map(flatten))
      .sort();

  test('each role reads only the secrets that it needs', () => {
    const read = 'secretsmanager:GetSecretValue';
    expect(granted(Etcd, read)).toEqual(['<Own-Support:EtcdCaSecretArn>']);
    expect(granted(Workers, read)).toEqual(['<Own-ControlPlane:JoinSecretArn>']);
    expect(granted(ControlPlane, read)).toEqual([
      '<JoinSecret>',
      '<Own-Support:ControlPlaneSecretArn>',
      '<Own-Support:EtcdCaSecretArn>',
    ]);
    expect([Etcd, ControlPlane, Workers].flatMap((it) => granted(it, 'secretsmanager:PutSecretValue'))).toEqual([
      '<JoinSecret>',
    ]);
    for (const template of [Etcd, ControlPlane, Workers]) {
      expect(
        Object.values(resourcesOf(template, 'IAM::Role')).map((role) => role.Properties.ManagedPolicyArns),
      ).toEqual([undefined]);
    }
  });

  test('nodes may pull from ECR, and etcd may not', () => {
    expect([Workers, ControlPlane, Etcd].map((it) => granted(it, 'ecr:BatchGetImage').length)).toEqual([1, 1, 0]);
  });

  test('controllers may read what Elastic Load Balancing reads on their behalf', () => {
    const policies = JSON.stringify(resourcesOf(templatesOf().ControlPlane, 'IAM::Policy'));
    expect(policies).toContain('ec2:DescribeAccountAttributes');
    expect(policies).toContain('ec2:DescribeInternetGateways');
  });

  test('etcd cannot delete the marker that keeps it from starting empty', () => {
    expect(granted(Etcd, 's3:DeleteObject')).toEqual([expect.stringMatching(/\/snapshots\/\*$/)]);
  });

  test('the secrets start empty, and only the ports of the cluster are open', () => {
    for (const secret of Object.values(resourcesOf(Support, 'SecretsManager::Secret'))) {
      expect(Object.keys(secret.Properties)).toEqual(['Description']);
    }
    const ports = new Set(JSON.stringify([Etcd, ControlPlane, Workers]).match(/(?<="(From|To)Port":)\d+/g));
    expect([...ports].sort()).toEqual(['10250', '2379', '2380', '6443', '8472']);
    expect(JSON.stringify([Etcd, ControlPlane, Workers])).not.toMatch(/KeyName|"IpProtocol":"-1"/);
  });

  test('groups that share a role each attach a policy of their own', () => {
    const templates = templatesOf((app) => {
      const role = Role.fromRoleName(new Stack(app, 'Mine', { env: ENV }), 'Role', 'nodes');
      return { groups: { a: { role }, b: { role } } };
    });
    const [a, b] = ['a', 'b'].map(
      (name) => Object.values(resourcesOf(templates[`NodeGroup-${name}`], 'IAM::Policy'))[0].Properties,
    );
    expect([a.Roles, b.Roles]).toEqual([['nodes'], ['nodes']]);
    expect(a.PolicyName).not.toEqual(b.PolicyName);
  });
});

test('every alarm tells the topic, and has an entry in the runbook', () => {
  const topicArn = 'arn:aws:sns:eu-west-1:111111111111:on-call';
  const templates = templatesOf((app) => ({
    alarmTopic: Topic.fromTopicArn(new Stack(app, 'Mine'), 'Topic', topicArn),
  }));
  const alarms = [templates.Etcd, templates.ControlPlane].flatMap((it) =>
    Object.values(resourcesOf(it, 'CloudWatch::Alarm')),
  );
  const runbook = readFileSync(join(__dirname, '../../docs/runbook.md'), 'utf8');
  const anchors = [...runbook.matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w ]/g, '')
      .replace(/ /g, '-'),
  );
  for (const { Properties } of alarms) {
    expect(Properties.AlarmActions).toEqual([topicArn]);
    expect(anchors).toContain(/runbook\.md#(\S+)/.exec(Properties.AlarmDescription)![1]);
  }
  expect(
    alarms.map(({ Properties }) => `${Properties.MetricName} ${Properties.TreatMissingData ?? ''}`.trim()),
  ).toEqual([
    'HasQuorum breaching',
    'HealthyMembers',
    'SnapshotAgeSeconds breaching',
    'DatabaseUsedPercent',
    'DiskUsedPercent',
    'CertificateDaysLeft',
    'HealthyHostCount breaching',
    'HealthyHostCount',
    'DiskUsedPercent',
    'CertificateDaysLeft',
  ]);
});

describe('a VPC of your own', () => {
  const imported = (app: App, attributes = {}) =>
    Vpc.fromVpcAttributes(new Stack(app, 'Mine', { env: ENV }), 'Vpc', {
      vpcId: 'vpc-1',
      availabilityZones: ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'],
      privateSubnetIds: ['a1', 'b1', 'c1', 'a2', 'b2', 'c2'].map((name) => `subnet-${name}`),
      ...attributes,
    });

  test('gives the load balancer one subnet in each zone', () => {
    const templates = templatesOf((app) => ({ vpc: imported(app) }));
    expect(templates.Network).toBeUndefined();
    expect(templates.ControlPlane.Resources.ApiLoadBalancer.Properties.Subnets).toEqual([
      'subnet-a1',
      'subnet-b1',
      'subnet-c1',
    ]);
  });

  test('gives the cluster its account and region', () => {
    const app = new App();
    const { stacks } = declareCluster(app, { env: undefined, vpc: imported(app) });
    expect([...new Set(stacks.map(({ environment }) => environment))]).toEqual(['aws://111111111111/eu-west-1']);
  });

  test('is checked for overlaps, and for subnets with no zone', () => {
    expect(() => templatesOf((app) => ({ vpc: imported(app, { vpcCidrBlock: '10.244.0.0/20' }) }))).toThrow(
      "podCidr 10.244.0.0/16 overlaps the VPC's 10.244.0.0/20",
    );
    const zoneless = (app: App): Source => {
      const vpc = imported(app);
      return { vpc, etcd: { subnets: { subnets: [Subnet.fromSubnetId(vpc.stack, 'Subnet', 'subnet-x')] } } };
    };
    expect(() => templatesOf(zoneless)).toThrow('subnet-x, whose zone is unknown');
  });
});

test.each<[Source, string]>([
  [{ etcd: { memberCount: 4 } }, 'Own/Etcd: etcd.memberCount cannot be 4: an even count'],
  [{ etcd: { memberCount: 9 } }, 'use 1, 3, 5 or 7'],
  [{ podCidr: '10.96.0.0/12' }, 'podCidr 10.96.0.0/12 overlaps serviceCidr 10.96.0.0/16'],
  [{ podCidr: '10.0.0.0/14' }, "podCidr 10.0.0.0/14 overlaps the VPC's 10.0.0.0/16"],
  [{ serviceCidr: '10.0.4.0/24' }, "serviceCidr 10.0.4.0/24 overlaps the VPC's"],
  [{ podCidr: '10.244.0.1/16' }, 'podCidr "10.244.0.1/16" is not an IPv4 network'],
  [{ podCidr: '10.244.0.0/24' }, 'each node takes a /24'],
  [{ serviceCidr: '172.0.0.0/8' }, 'from /12 to /27'],
  [{ version: KubernetesVersion.V1_34 }, 'Own: version 1.34 has no patch number'],
  [{ version: version('1.30.9') }, 'use 1.31 or later'],
  [{ groups: { a: { version: KubernetesVersion.V1_33 } } }, 'Own/NodeGroup-a: version 1.33 has no patch number'],
  [{ groups: { a: { version: version('1.34.4') } } }, 'is newer than the control plane'],
  [{ etcd: { version: '3.5.21' } }, 'etcd.version 3.5.21 is too old for Kubernetes 1.34.3; use 3.5.24 or later'],
  [{ etcd: { version: '3.6' } }, 'with its patch number'],
  [{ etcd: { downloadUrl: 'http://mirror.example.com' } }, 'use HTTPS or set sha256'],
  [{ etcd: { sha256: 'abc' } }, 'is not a digest'],
  [{ etcd: { extraArgs: { 'data-dir': '/tmp' } } }, 'which the cluster sets itself'],
  [{ etcd: { snapshotInterval: Duration.seconds(90) } }, 'whole number of minutes from 1 to 1440'],
  [{ etcd: { imageId: 'ami-0123456789abcdef0', imageRevision: 'a' } }, 'imageRevision has no meaning with imageId'],
  [{ controllers: { customImage: 'latest' } }, "controllers.customImage 'latest' is not an image id"],
  [{ etcd: { imageId: 'ami-01234567', customImage: 'ami-01234567' } }, 'both are set; remove imageId'],
  [{ controllers: { bootTimeout: Duration.hours(1) } }, 'from 1 to 50'],
  [{ controllers: { count: 0 } }, 'controllers.count must be a whole number'],
  [{ controllers: { apiServerExtraArgs: { '--v': '2' } } }, 'no leading dashes'],
  [{ controllers: { apiServerExtraArgs: { v: '2\n' } } }, 'give one line of text'],
  [{ controllers: { extraSans: ['https://k.example.com'] } }, 'with no scheme or port'],
  [{ controllers: { publicAccessCidrs: [] } }, 'publicAccessCidrs is empty'],
  [{ controllers: { apiServerExtraArgs: { v: 'x'.repeat(16_000) } } }, "EC2's limit is 16384"],
  [{ groups: { a: { preBootstrapCommands: ['é'.repeat(8000)] } } }, "EC2's limit is 16384"],
  [{ groups: { a: { amiFamily: AmiFamily.BOTTLEROCKET } } }, 'a self-managed cluster runs only AL2023'],
  [{ groups: { a: { kubeletConfig: {} } } }, 'kubeletConfig is for EKS clusters'],
  [{ groups: { a: { autoScaling: { nodeWatcher: true } } } }, 'nodeWatcher is for EKS clusters'],
  [{ network: { natGateways: 0 } }, 'no route to the internet'],
])('bad input %# is refused', (source, message) => {
  expect(() => declareCluster(new App(), source)).toThrow(message);
});

test('the deprecated names mean the same as the new ones', () => {
  const image = 'ami-0123456789abcdef0';
  const templates = templatesOf({ etcd: { customImage: image }, controllers: { customImage: image } });
  expect(templates.ControlPlane.Resources.LaunchTemplate.Properties.LaunchTemplateData.ImageId).toBe(image);
  expect(templatesOf({ etcd: { imageId: image }, controllers: { imageId: image } })).toEqual(templates);
  const cluster = declareCluster(new App());
  expect(cluster.clusterEndpoint).toMatch(/^https:/);
  expect(cluster.endpoint).toBe(cluster.clusterEndpoint);
});

test('the inline layout is refused, and tokens pass validation', () => {
  const stack = new Stack(new App(), 'Mine', { env: ENV });
  expect(() => declareCluster(stack as any, { layout: StackLayout.INLINE })).toThrow('use SEPARATE or NESTED');
  expect(() => declareCluster(new App(), { layout: StackLayout.INLINE })).toThrow('use SEPARATE or NESTED');
  const token = new CfnParameter(stack, 'Value').valueAsString;
  const source = { podCidr: token, etcd: { version: token, sha256: token }, controllers: { extraSans: [token] } };
  expect(() => declareCluster(new App(), source)).not.toThrow();
});

test('a network with mirrors but no NAT gateway warns of the endpoints that it lacks', () => {
  const warnings = (network: object) => {
    const mirrors = { packageRepository: 'https://mirror.example.com', imageRepository: 'mirror.example.com' };
    const etcd = { downloadUrl: 'https://mirror.example.com/etcd' };
    const { node } = declareCluster(new App(), { network, mirrors, etcd, podNetwork: PodNetwork.NONE });
    return node.metadata.map(({ data }) => String(data)).filter((text) => text.includes('missingEndpoints'));
  };
  expect(warnings({ natGateways: 0, endpoints: ['autoscaling'] })).toEqual([
    expect.stringContaining('cannot reach cloudformation, ec2'),
  ]);
  expect(warnings({ internetAccess: false })).toEqual([]);
});
