import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InstanceArchitecture, Peer, Port } from 'aws-cdk-lib/aws-ec2';
import { Alias } from 'aws-cdk-lib/aws-kms';
import { CfnParameter, Duration, Lazy, Size, Stack } from 'aws-cdk-lib/core';
import { parse } from 'smol-toml';
import {
  AmiFamily,
  AmiRelease,
  ConsolidationPolicy,
  IpFamily,
  KubernetesVersion,
  NodeAccelerator,
  NodeLabel,
  type NodePoolOptions,
  NodeRequirement,
  TaintEffect,
} from '../../src';
import { WorkloadType } from '../../src/contract/workloads';
import { IMAGE, newApp, scratchFolder, synth, types } from '../eks/apps';
import { ENV, everyOption, follows, hostCluster, objectsOf, pools, shown } from './apps';

const { X86_64, ARM_64 } = InstanceArchitecture;
const { isIn, notIn, greaterThan, exists } = NodeRequirement;
const BOTH = { architectures: [X86_64, ARM_64] };
const ROCKET = { amiFamily: AmiFamily.BOTTLEROCKET };
const AL2023 = '/aws/service/eks/optimized-ami/1.35/amazon-linux-2023';
const token = Lazy.string({ produce: () => 'later' });

const one = (options: NodePoolOptions, ...rest: [object?, object?]) => pools({ p: options }, ...rest).pool('p');
/** Each requirement as `key operator values`, without the key's domain. */
const terms = ({ nodePool }): string[] =>
  nodePool.template.spec.requirements.map(({ key, operator, values = [] }) =>
    `${key.split('/').pop()} ${operator} ${values}`.trim(),
  );

describe('by default', () => {
  let app: ReturnType<typeof pools>;
  beforeAll(() => void (app = pools({ general: {} })));

  // Karpenter replaces every node when one of these changes, so no release of this library may change them.
  test('the class has these fields', () => {
    expect(app.pool('general').nodeClass).toEqual({
      amiFamily: 'AL2023',
      amiSelectorTerms: [{ id: expect.stringMatching(/^<Amd64Image\w+\.ImageId>$/) }],
      instanceProfile: '<Cluster-Workload-karpenter:InstanceProfile>',
      subnetSelectorTerms: [1, 2, 3].map((n) => ({ id: `<Cluster-Network:Private${n}SubnetId>` })),
      securityGroupSelectorTerms: [{ id: '<Cluster-ControlPlane:SecurityGroupId>' }],
      blockDeviceMappings: [
        {
          deviceName: '/dev/xvda',
          rootVolume: true,
          ebs: { volumeType: 'gp3', volumeSize: '80Gi', encrypted: true, deleteOnTermination: true },
        },
      ],
      metadataOptions: {
        httpEndpoint: 'enabled',
        httpTokens: 'required',
        httpPutResponseHopLimit: 1,
        httpProtocolIPv6: 'disabled',
      },
      tags: { Name: 'Cluster-general' },
    });
  });

  test('nodes never expire, and are consolidated only when empty', () => {
    const pool = app.pool('general');
    expect(pool.nodePool).toEqual({
      template: {
        spec: {
          nodeClassRef: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'general' },
          requirements: expect.any(Array),
          expireAfter: 'Never',
        },
      },
      disruption: { consolidationPolicy: 'WhenEmpty', consolidateAfter: '5m', budgets: [{ nodes: '10%' }] },
    });
    expect(terms(pool)).toEqual([
      'os In linux',
      'arch In amd64',
      'capacity-type In on-demand',
      'instance-category In c,m,r',
      'instance-generation Gt 4',
      'instance-gpu-manufacturer NotIn nvidia',
      'instance-accelerator-manufacturer NotIn aws',
    ]);
  });

  test('the pool is deleted before its class, both before the guard, and the stack before Karpenter', () => {
    const names = app.pool('general').objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
    expect(names).toEqual(['EC2NodeClass general', 'NodePool general']);
    const template = app.templates['NodePool-general'];
    const manifest = Object.keys(template.Resources).find(
      (id) => template.Resources[id].Type === WorkloadType.MANIFEST,
    )!;
    expect(['Guard', 'VersionCheck'].map((id) => follows(template, manifest, id))).toEqual([true, true]);
    expect(app.dependencies('NodePool-general')).toContain('Workload-karpenter');
  });
});

test('every option reaches its field', () => {
  const karpenter = hostCluster().addKarpenter();
  karpenter.addNodePool('p', everyOption(new Stack(karpenter.node.root, 'Imports')));
  const app = synth(karpenter);
  const { nodeClass, nodePool } = objectsOf(app, 'p');
  expect(terms({ nodePool })).toEqual([
    'os In linux',
    'arch In amd64,arm64',
    'capacity-type In spot,on-demand',
    'instance-gpu-manufacturer NotIn nvidia',
    'instance-accelerator-manufacturer NotIn aws',
    'instance-type In m7i.large,m7g.large',
    'zone In eu-west-1a,eu-west-1b',
    'instance-size NotIn metal',
    'instance-family Exists',
    'instance-local-nvme DoesNotExist',
    'instance-cpu Gt 1',
    'instance-memory Lt 65536',
  ]);
  expect(nodePool.template.spec.requirements.flatMap(({ minValues }) => minValues ?? [])).toEqual([2, 2]);
  expect(nodePool.template.spec.taints).toEqual([{ key: 'batch', effect: 'NoSchedule' }]);
  expect(nodePool).toMatchObject({
    weight: 10,
    limits: { cpu: '100', memory: '1500Mi', nodes: '20' },
    disruption: {
      consolidationPolicy: 'WhenEmptyOrUnderutilized',
      consolidateAfter: '90s',
      budgets: [{ nodes: '20%' }, { nodes: '0', reasons: ['Drifted'], schedule: '0 8 * * mon-fri', duration: '510m' }],
    },
    template: {
      metadata: { labels: { role: 'worker', 'example.com/empty': '' }, annotations: { owner: 'shop' } },
      spec: {
        expireAfter: '720h',
        terminationGracePeriod: '2h',
        startupTaints: [{ key: 'example.com/starting', value: 'true', effect: 'NoExecute' }],
      },
    },
  });
  expect(nodeClass).toMatchObject({
    subnetSelectorTerms: [1, 2, 3].map((n) => ({ id: `<Cluster-Network:Public${n}SubnetId>` })),
    securityGroupSelectorTerms: [{ id: '<Cluster-ControlPlane:SecurityGroupId>' }, { id: 'sg-0ccccccccccccccc0' }],
    blockDeviceMappings: [
      {
        rootVolume: true,
        ebs: { volumeSize: '200Gi', iops: 4000, throughput: 250, kmsKeyID: expect.stringMatching(/key\/disks$/) },
      },
      { deviceName: '/dev/xvdc', ebs: { snapshotID: 'snap-0123456789abcdef0' } },
    ],
    tags: { Name: 'Cluster-p', team: 'shop' },
    kubelet: { maxPods: 58, clusterDNS: ['169.254.20.10'], kubeReserved: { cpu: '200m' }, cpuCFSQuota: false },
    metadataOptions: { httpTokens: 'optional', httpPutResponseHopLimit: 2, httpProtocolIPv6: 'enabled' },
    detailedMonitoring: true,
    instanceStorePolicy: 'RAID0',
  });
  for (const text of ['echo "$HOME" ${ready}', '"registryPullQPS": 20', 'version = 2']) {
    expect(nodeClass.userData).toContain(text);
  }
  expect(nodeClass.userData).not.toMatch(/kubeReserved|maxPods/);
  expect(app.properties('NodePool-p', WorkloadType.MANIFEST)).toMatchObject([{ TimeoutSeconds: 180, Revision: '2' }]);
  const [{ PolicyDocument }] = app.properties('NodePool-p', 'AWS::IAM::Policy');
  expect(PolicyDocument.Statement).toMatchObject([{ Resource: expect.stringMatching(/key\/disks$/) }]);
});

describe('images', () => {
  const nameOf = (family: string) => family.toLowerCase().replace(/_/g, '-');

  test('every family has an id for each of its architectures, and never an alias', () => {
    const families = Object.values(AmiFamily);
    const optionsOf = (amiFamily: AmiFamily) => ({
      amiFamily,
      ...(!amiFamily.startsWith('WINDOWS') && BOTH),
      ...(amiFamily === AmiFamily.AL2 && { version: KubernetesVersion.V1_32 }),
    });
    const app = pools(Object.fromEntries(families.map((family) => [nameOf(family), optionsOf(family)])));
    const seen = new Set<string>();
    for (const family of families) {
      const pool = app.pool(nameOf(family));
      const { Resources, Parameters, Outputs } = app.templates[`NodePool-${nameOf(family)}`];
      const [system, year] = family.split('_');
      expect(pool.nodeClass.amiFamily).toBe(
        { WINDOWS: `Windows${year}`, UBUNTU: 'AL2', BOTTLEROCKET: 'Bottlerocket' }[system] ?? family,
      );
      const [os, architectures] = system === 'WINDOWS' ? ['windows', ['amd64']] : ['linux', ['amd64', 'arm64']];
      expect(terms(pool).slice(0, 2)).toEqual([`os In ${os}`, `arch In ${architectures}`]);
      expect(pool.images.map(({ architecture }) => architecture)).toEqual(architectures);
      const outputs = [Outputs.ImageAmd64, Outputs.ImageArm64].filter(Boolean).map(({ Value }) => Value);
      expect(pool.nodeClass.amiSelectorTerms).toEqual(outputs.map((value) => ({ id: shown(value) })));
      pool.images.forEach(({ architecture, parameter }, index) => {
        const { Published } = Resources[outputs[index]['Fn::GetAtt'][0]].Properties;
        expect(Parameters[Published.Ref].Default).toBe(parameter);
        expect(parameter.includes('arm64')).toBe(architecture === 'arm64');
        seen.add(parameter);
      });
    }
    expect(seen.size).toBe(app.manifest().nodePools.flatMap(({ images }) => images).length);
  });

  test.each<[NodePoolOptions, string[], string]>([
    [{ architectures: [ARM_64] }, ['arm64/standard'], 'instance-category In c,m,r'],
    [{ instanceTypes: types('m7g.large', 'm6i.large') }, ['x86_64/standard', 'arm64/standard'], 'arch In amd64,arm64'],
    [{ requirements: [isIn(NodeLabel.INSTANCE_FAMILY, ['c7g'])] }, ['arm64/standard'], 'arch In arm64'],
    [{ requirements: [notIn(NodeLabel.ARCHITECTURE, ['amd64'])] }, ['arm64/standard'], 'arch In arm64'],
    [{ requirements: [isIn(NodeLabel.CPU_MANUFACTURER, ['aws'])] }, ['arm64/standard'], 'arch In arm64'],
    [
      { accelerator: NodeAccelerator.NVIDIA, ...BOTH },
      ['x86_64/nvidia', 'arm64/nvidia'],
      'instance-gpu-manufacturer In nvidia',
    ],
    [{ instanceTypes: types('g5.xlarge') }, ['x86_64/nvidia'], 'instance-gpu-manufacturer In nvidia'],
    [{ requirements: [greaterThan(NodeLabel.GPU_COUNT, 1)] }, ['x86_64/nvidia'], 'instance-gpu-manufacturer In nvidia'],
    [
      { requirements: [isIn(NodeLabel.INSTANCE_CATEGORY, ['inf'])] },
      ['x86_64/neuron'],
      'instance-accelerator-manufacturer In aws',
    ],
  ])('%j takes %j, and keeps to hardware that suits it', (options, variants, term) => {
    const pool = one(options);
    expect(pool.images.map(({ parameter }) => parameter)).toEqual(
      variants.map((variant) => `${AL2023}/${variant}/recommended/image_id`),
    );
    expect(terms(pool)).toContain(term);
  });

  test("a pinned release is read from that release's own parameters", () => {
    const app = pools({
      linux: { ...BOTH, release: AmiRelease.pinned('1.35.0-20260115') },
      rocket: { ...ROCKET, release: AmiRelease.pinned('1.54.0-18d04e52') },
    });
    const read = (name: string) =>
      app
        .pool(name)
        .nodeClass.amiSelectorTerms.map(
          ({ id }) => app.templates[`NodePool-${name}`].Parameters[id.slice(1, -1)].Default,
        );
    expect(read('linux')).toEqual(
      ['x86_64', 'arm64'].map(
        (a) => `${AL2023}/${a}/standard/amazon-eks-node-al2023-${a}-standard-1.35-v20260115/image_id`,
      ),
    );
    expect(read('rocket')).toEqual(['/aws/service/bottlerocket/aws-k8s-1.35/x86_64/1.54.0/image_id']);
    expect(app.resources('NodePool-linux', 'Custom::NodeImage')).toEqual([]);
  });

  test.each<[NodePoolOptions, string]>([
    [{ release: AmiRelease.pinned(IMAGE) }, 'pinned'],
    [{ customImage: IMAGE }, 'custom'],
  ])('%j is used as it is', (options, policy) => {
    expect(one(options)).toMatchObject({
      nodeClass: { amiSelectorTerms: [{ id: IMAGE }] },
      images: [{ policy, value: IMAGE }],
    });
  });

  test("locked() takes each architecture's id from the lock file, and names the command if one is missing", () => {
    const lockFile = join(scratchFolder(), 'kube-stacks.lock.json');
    const ids = { x86_64: IMAGE, arm64: 'ami-0aaaaaaaaaaaaaaaa' };
    const entries = Object.entries(ids).map(([a, id]) => [
      `${AL2023}/${a}/standard/recommended/image_id`,
      { [ENV.region]: id },
    ]);
    writeFileSync(lockFile, JSON.stringify({ format: 1, images: Object.fromEntries(entries) }));
    const [props, release] = [{ lockFile, env: ENV }, AmiRelease.locked()];
    const app = pools({ p: { ...BOTH, release } }, props);
    expect(app.pool('p').nodeClass.amiSelectorTerms).toEqual(Object.values(ids).map((id) => ({ id })));
    expect(app.text['NodePool-p']).not.toContain('/aws/service');
    const missing = (context = {}) =>
      hostCluster(props, newApp(context))
        .addKarpenter()
        .addNodePool('p', { ...ROCKET, release });
    expect(missing).toThrow(/bottlerocket.*run 'kube-stacks lock'/);
    expect(synth(missing({ 'kube-stacks:locking': true })).manifest().nodePools[0].images).toMatchObject([
      { policy: 'locked' },
    ]);
  });

  test("the cluster's release applies to a pool that has none", () => {
    const { images } = one({}, { release: AmiRelease.pinned('1.35.0-20260115') });
    expect(images).toMatchObject([{ policy: 'pinned', pinnedParameter: expect.stringContaining('v20260115') }]);
  });

  test('a pool follows dataPlaneVersion, unless it has its own', () => {
    const app = pools(
      { a: {}, b: { version: KubernetesVersion.V1_33 } },
      { dataPlaneVersion: KubernetesVersion.V1_34 },
    );
    expect(app.manifest().nodePools).toMatchObject([
      { version: '1.34', ownVersion: false, images: [{ parameter: expect.stringContaining('/1.34/') }] },
      { version: '1.33', ownVersion: true, images: [{ parameter: expect.stringContaining('/1.33/') }] },
    ]);
  });
});

describe('each system', () => {
  test("Bottlerocket has TOML, and Karpenter counts its data volume's size", () => {
    const settings = { kubernetes: { 'registry-qps': 20 }, motd: 'a "quoted" word' };
    const { nodeClass } = one({ ...ROCKET, bottlerocketSettings: settings, maxPods: 30 });
    expect(parse(nodeClass.userData)).toEqual({ settings });
    expect(nodeClass.kubelet).toEqual({ maxPods: 30 });
    expect(
      nodeClass.blockDeviceMappings.map(({ deviceName, rootVolume, ebs }) => [deviceName, rootVolume, ebs.volumeSize]),
    ).toEqual([
      ['/dev/xvdb', true, '80Gi'],
      ['/dev/xvda', undefined, '4Gi'],
    ]);
  });

  test('Windows has bare PowerShell, and a role of its own that the controller may pass', () => {
    const app = pools({ p: { amiFamily: AmiFamily.WINDOWS_2022_CORE, preBootstrapCommands: ['a', 'b'] } });
    expect(app.pool('p').nodeClass).toMatchObject({
      userData: 'a\nb',
      instanceProfile: expect.stringMatching(/^<NodesProfile/),
      metadataOptions: { httpPutResponseHopLimit: 2 },
    });
    const [entry] = app.properties('NodePool-p', 'AWS::EKS::AccessEntry');
    const [policy] = app.properties('NodePool-p', 'AWS::IAM::Policy');
    expect(entry.Type).toBe('EC2_WINDOWS');
    expect(policy.PolicyDocument.Statement).toMatchObject([{ Action: 'iam:PassRole', Resource: entry.PrincipalArn }]);
    expect(shown(policy.Roles[0])).toBe('<Cluster-Workload-karpenter:ControllerRoleName>');
  });

  test('an IPv6 cluster leaves Xen out', () => {
    const pool = one({}, { ipFamily: IpFamily.IPV6 });
    expect(terms(pool)).toContain('instance-hypervisor NotIn xen');
    expect(pool.nodeClass.metadataOptions.httpProtocolIPv6).toBe('enabled');
  });
});

test('NEVER keeps even empty nodes', () => {
  const { disruption } = one({ disruption: { consolidationPolicy: ConsolidationPolicy.NEVER } }).nodePool;
  expect(disruption).toMatchObject({ consolidationPolicy: 'WhenEmpty', consolidateAfter: 'Never' });
});

test('a number that is a token arrives as the text that the CRD wants', () => {
  const karpenter = hostCluster().addKarpenter();
  const number = new CfnParameter(new Stack(karpenter.node.root, 'Other'), 'N', { type: 'Number' }).valueAsNumber;
  const late = Lazy.number({ produce: () => 7 });
  karpenter.addNodePool('p', {
    limits: { cpu: late },
    weight: late,
    disruption: { budgets: [{ percentage: late }, { nodes: number }] },
  });
  const { nodePool } = objectsOf(synth(karpenter), 'p');
  expect(nodePool).toMatchObject({
    limits: { cpu: '7' },
    weight: 7,
    disruption: { budgets: [{ nodes: '7%' }, { nodes: expect.any(String) }] },
  });
});

test("a pool's rules and its key's grant land in its own stack", () => {
  const karpenter = hostCluster().addKarpenter();
  const encryptionKey = Alias.fromAliasName(new Stack(karpenter.node.root, 'Imports'), 'Key', 'alias/disks');
  const pool = karpenter.addNodePool('p', { disk: { encryptionKey } });
  pool.connections.allowFrom(Peer.ipv4('203.0.113.0/24'), Port.tcp(443));
  const app = synth(karpenter);
  expect(app.properties('NodePool-p', 'AWS::EC2::SecurityGroupIngress')).toMatchObject([{ CidrIp: '203.0.113.0/24' }]);
  const [{ Condition }] = app.properties('NodePool-p', 'AWS::IAM::Policy')[0].PolicyDocument.Statement;
  expect(Condition['ForAnyValue:StringEquals']).toEqual({ 'kms:ResourceAliases': 'alias/disks' });
  expect([karpenter.nodePools, pool.role]).toEqual([[pool], karpenter.nodeRole]);
});

describe('errors', () => {
  const budget = (each: object) => ({ disruption: { budgets: [each] } });
  const requiring = (...requirements: unknown[]) => ({ requirements });
  const kubelet = (kubeletConfig: object) => ({ kubeletConfig });
  const rocket = (kubernetes: object) => ({ ...ROCKET, bottlerocketSettings: { kubernetes } });
  const taint = { key: 'a', effect: TaintEffect.NO_SCHEDULE };
  let karpenter: ReturnType<ReturnType<typeof hostCluster>['addKarpenter']>;
  let count = 0;
  beforeAll(() => void (karpenter = hostCluster().addKarpenter()));

  test.each<[RegExp, object]>([
    [/version/, { version: KubernetesVersion.V1_36 }],
    [/AL2/, { amiFamily: AmiFamily.AL2 }],
    [/arm64/, { amiFamily: AmiFamily.WINDOWS_2022_CORE, architectures: [ARM_64] }],
    [/customImage is one image/, { ...BOTH, customImage: IMAGE }],
    [/pinned release is one image/, { ...BOTH, release: AmiRelease.pinned(IMAGE) }],
    [/is for Kubernetes 1.34, but this node pool is on 1.35/, { release: AmiRelease.pinned('1.34.1-20251023') }],
    [/is not a release of AL2023/, { release: AmiRelease.pinned('al2023@latest') }],
    [/pin an image id/, { amiFamily: AmiFamily.UBUNTU_2404, release: AmiRelease.pinned('20260115') }],
    [/needs the cluster's region/, { release: AmiRelease.locked() }],
    [/no architecture in common/, { architectures: [ARM_64], instanceTypes: types('m6i.large') }],
    [/architectures is \[\]/, { architectures: [] }],
    [/instanceTypes is empty/, { instanceTypes: [] }],
    [
      /m6i.large needs the plain image and g5.xlarge needs the NVIDIA/,
      { instanceTypes: types('m6i.large', 'g5.xlarge') },
    ],
    [/no arm64 image for Neuron/, { ...BOTH, accelerator: NodeAccelerator.NEURON }],
    [/say the same thing/, { spot: true, ...requiring(isIn(NodeLabel.CAPACITY_TYPE, ['spot'])) }],
    [/is not a NodeRequirement/, requiring({ key: 'a' })],
    [/follows from amiFamily/, requiring(isIn('kubernetes.io/os', ['linux']))],
    [/does not take in a requirement/, requiring(exists('karpenter.k8s.aws/instance-cpus'))],
    [/has 'x86_64'; use amd64 or arm64/, requiring(isIn(NodeLabel.ARCHITECTURE, ['x86_64']))],
    [/cannot hold a token/, requiring(isIn(NodeLabel.ARCHITECTURE, [token]))],
    [/at least one value/, requiring(isIn('a', []))],
    [/list more, or lower minValues/, requiring(isIn('a', ['b'], 2))],
    [/the number in requirements\[0\]/, requiring(greaterThan(NodeLabel.CPU, 1.5))],
    [/write it as 'm7g'/, requiring(isIn(NodeLabel.INSTANCE_FAMILY, ['m7g.large']))],
    [/Karpenter takes 100/, requiring(...Array.from({ length: 94 }, (_, n) => exists(`k${n}`)))],
    [/label 'karpenter.sh\/nodepool' is Karpenter's/, { labels: { 'karpenter.sh/nodepool': 'a' } }],
    [/is reserved/, { labels: { 'node-role.kubernetes.io/worker': '' } }],
    [/taint 'karpenter.sh\/disrupted' is Karpenter's/, { taints: [{ ...taint, key: 'karpenter.sh/disrupted' }] }],
    [/given twice/, { taints: [taint], startupTaints: [taint] }],
    [/weight/, { weight: 101 }],
    [/expireAfter is 0/, { expireAfter: Duration.seconds(0) }],
    [/whole seconds/, { terminationGracePeriod: Duration.millis(1500) }],
    [/must be a Duration/, { expireAfter: '720h' }],
    [/use limits.cpu/, { limits: { resources: { cpu: 1 } } }],
    [/must be a Size/, { limits: { memory: '1Gi' } }],
    [/takes 1 to 50 budgets, got 0/, { disruption: { budgets: [] } }],
    [
      /no meaning with ConsolidationPolicy.NEVER/,
      { disruption: { consolidationPolicy: 'Never', consolidateAfter: Duration.hours(1) } },
    ],
    [/either nodes or percentage/, budget({ nodes: 1, percentage: 1 })],
    [/percentage/, budget({ percentage: 101 })],
    [/reasons is \[\]/, budget({ nodes: 1, reasons: [] })],
    [/only one of schedule and duration/, budget({ nodes: 0, schedule: '@daily' })],
    [/five cron fields/, budget({ nodes: 0, schedule: '0 8 * *', duration: Duration.hours(1) })],
    ...[
      ['0 8 * * 7', "'7' for the weekday"],
      ['0 8 * * mon-sun', "'mon-sun' for the weekday"],
      ['0 22-6 * * *', "'22-6' for the hour"],
      ['60 8 * * *', "'60' for the minute"],
      ['*/0 8 * * *', "0' for the minute"],
      ['0 8 1,L * *', "'L' for the day"],
      ['0 8 * 0 *', "'0' for the month"],
    ].map(([schedule, text]) => [new RegExp(text), budget({ nodes: 0, schedule, duration: Duration.hours(1) })]),
    [/whole minutes/, budget({ nodes: 0, schedule: '@daily', duration: Duration.seconds(90) })],
    [/size of \/dev\/xvda in GiB/, { disk: { size: Size.gibibytes(60_000) } }],
    [/which Karpenter sets itself/, { instanceTags: { 'kubernetes.io/cluster/a': 'owned' } }],
    [/user data/, { preBootstrapCommands: ['#'.repeat(13_000)] }],
    [/takes only cpu, memory/, kubelet({ kubeReserved: { gpu: '1' } })],
    [/write it as text/, kubelet({ kubeReserved: { cpu: 1 } })],
    [/put it in both/, kubelet({ evictionSoft: { 'memory.available': '5%' } })],
    [/raise it above/, kubelet({ imageGCHighThresholdPercent: 50, imageGCLowThresholdPercent: 50 })],
    [/registryPullQPS is for AL2023/, { ...ROCKET, ...kubelet({ registryPullQPS: 1 }) }],
    [/podsPerCore has no effect on Bottlerocket/, { ...ROCKET, ...kubelet({ podsPerCore: 1 }) }],
    [/needs a shell/, { ...ROCKET, preBootstrapCommands: ['a'] }],
    [/is for Bottlerocket/, { bottlerocketSettings: { motd: 'a' } }],
    [/max-pods, which Karpenter overwrites; use maxPods/, rocket({ 'max-pods': 1 })],
    [/api-server, which Karpenter overwrites/, rocket({ 'api-server': 'a' })],
    [/hostname-override, which Karpenter drops/, rocket({ 'hostname-override': 'a' })],
    [/amiSelectorTerms cannot be set; an alias/, { nodeClassSpec: { amiSelectorTerms: [{ alias: 'al2023@latest' }] } }],
    [/nodeClassSpec.role cannot be set/, { nodeClassSpec: { role: 'a' } }],
    [/can only be 'Custom'/, { nodeClassSpec: { amiFamily: 'AL2' } }],
    [/keep one/, { preBootstrapCommands: ['a'], nodeClassSpec: { userData: 'b' } }],
    [/has 'userdata', which is not a field/, { nodeClassSpec: { userdata: 'a' } }],
    [/nodeClassSpec.tags has the key/, { nodeClassSpec: { tags: { 'karpenter.sh/nodepool': 'a' } } }],
    [/template.spec.requirements cannot be set/, { nodePoolSpec: { template: { spec: { requirements: [] } } } }],
    [/nodePoolSpec.template is null/, { nodePoolSpec: { template: null } }],
    [/set settings.featureGates.staticCapacity/, { nodePoolSpec: { replicas: 2 } }],
  ])('%s', (message, options) => {
    const name = `p${count++}`;
    expect(() => karpenter.addNodePool(name, options)).toThrow(
      new RegExp(`NodePool-${name}\\b.*: .*${message.source}`),
    );
  });

  test('a name is a Kubernetes name, and is used once', () => {
    expect(() => karpenter.addNodePool('General')).toThrow(/not a Kubernetes name/);
    karpenter.addNodePool('twice');
    expect(() => karpenter.addNodePool('twice')).toThrow(/twice/);
  });

  test.each<[object, string]>([
    [{ disruption: { consolidationPolicy: ConsolidationPolicy.BALANCED } }, '1.14.0'],
    [{ amiFamily: AmiFamily.WINDOWS_2025_CORE }, '1.9.0'],
    [{ nodePoolSpec: { replicas: 2 } }, '1.8.0'],
  ])('%j needs Karpenter %s', (options, version) => {
    expect(() => one(options, {}, { chartVersion: '1.7.0' })).toThrow(`needs Karpenter ${version} or later`);
  });

  test('with its feature gate, a pool has a fixed size and no weight', () => {
    const gate = { values: { settings: { featureGates: { staticCapacity: true } } } };
    expect(one({ nodePoolSpec: { replicas: 2 } }, {}, gate).nodePool.replicas).toBe(2);
    expect(() => one({ nodePoolSpec: { replicas: 2 }, weight: 1 }, {}, gate)).toThrow(/takes no weight/);
  });

  test('a Karpenter newer than this library may have more fields, labels and settings', () => {
    const options = {
      ...rocket({ future: 1 }),
      nodeClassSpec: { future: true },
      requirements: [exists('karpenter.k8s.aws/future')],
    };
    expect(one(options, {}, { chartVersion: '1.15.0' }).nodeClass.future).toBe(true);
  });
});

test('a schedule may have lists, ranges, steps and names', () => {
  const schedules = ['*/15 0-23/2 ? JAN-mar,12 Sun,6', '59/5 22,0-6 1-31 * 0-6', '@weekly'];
  const budgets = schedules.map((schedule) => ({ nodes: 0, schedule, duration: Duration.hours(1) }));
  const { nodePool } = pools({ a: { disruption: { budgets } } }).pool('a');
  expect(nodePool.disruption.budgets.map(({ schedule }) => schedule)).toEqual(schedules);
});
