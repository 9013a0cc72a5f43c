import { InstanceType, SubnetType } from 'aws-cdk-lib/aws-ec2';
import { Aws, Duration, Lazy } from 'aws-cdk-lib/core';
import { AmiFamily, KubernetesManifest, KubernetesVersion, TaintEffect } from '../../src';
import { CONTROLLER_GUARD_TYPE, supportOf } from '../../src/contract/controllers';
import { DEFAULT_VERSIONS } from '../../src/eks/karpenter/private/versions';
import { newCluster, synth } from '../eks/apps';
import { attachedCluster, controller, controllerIn, follows, hostCluster, KARPENTER, shown, withHelm } from './apps';

const token = Lazy.string({ produce: () => 'later' });
/** Every stack that deploys before this one. */
const before = (app: ReturnType<typeof synth>, id: string): string[] =>
  [...new Set<string>(app.dependencies(id).flatMap((each) => [each, ...before(app, each)]))].sort();
const about = (warnings: unknown[]) => warnings.map(String).filter((text) => /karpenter/i.test(text));

describe('by default', () => {
  let app: ReturnType<typeof controller>;
  beforeAll(() => void (app = controller()));
  const idOf = (type: string, start = '') =>
    Object.entries<any>(app.templates[KARPENTER].Resources).find(
      ([id, { Type }]) => Type === type && id.startsWith(start),
    )![0];

  test('the CRDs have a chart of their own, and outlive it', () => {
    const common = { Repository: 'oci://public.ecr.aws/karpenter', Version: '1.14.1', Namespace: 'kube-system' };
    expect(app.crds).toMatchObject({ ...common, Release: 'karpenter-crd' });
    expect(app.chart).toMatchObject({ ...common, Release: 'karpenter', SkipCrds: true, Wait: true });
    expect(app.crdValues).toEqual({ additionalAnnotations: { 'helm.sh/resource-policy': 'keep' } });
  });

  test('the values name the cluster, the queue and the region', () => {
    expect(app.values).toEqual({
      replicas: 2,
      settings: { clusterName: 'Cluster', interruptionQueue: `<${idOf('AWS::SQS::Queue')}.QueueName>` },
      serviceAccount: { name: 'karpenter' },
      podAnnotations: { 'kube-stacks/credentials': `pod-identity <${idOf('AWS::IAM::Role', 'Controller')}.Arn>` },
      controller: {
        resources: { requests: { cpu: '500m', memory: '1Gi' }, limits: { memory: '1Gi' } },
        env: [{ name: 'AWS_REGION', value: '<AWS::Region>' }],
      },
    });
  });

  test('the controller has a pod identity, and its nodes an access entry and a profile', () => {
    const nodeRole = idOf('AWS::IAM::Role', 'Nodes');
    expect(app.properties(KARPENTER, 'AWS::EKS::PodIdentityAssociation')).toMatchObject([
      { Namespace: 'kube-system', ServiceAccount: 'karpenter' },
    ]);
    expect(app.properties(KARPENTER, 'AWS::EKS::AccessEntry')).toMatchObject([
      { Type: 'EC2_LINUX', PrincipalArn: { 'Fn::GetAtt': [nodeRole, 'Arn'] } },
    ]);
    expect(app.properties(KARPENTER, 'AWS::IAM::InstanceProfile')).toEqual([{ Roles: [{ Ref: nodeRole }] }]);
    const { ManagedPolicyArns } = app.templates[KARPENTER].Resources[nodeRole].Properties;
    expect(ManagedPolicyArns.map((arn) => shown(arn).split('/').pop())).toEqual([
      'AmazonEKSWorkerNodePolicy',
      'AmazonEC2ContainerRegistryPullOnly',
      'AmazonEKS_CNI_Policy',
    ]);
  });

  test('five kinds of event reach the queue, and only its own rules may send', () => {
    const rules = app.properties(KARPENTER, 'AWS::Events::Rule');
    expect(rules.flatMap(({ EventPattern: p }) => p['detail-type'].map((type) => `${p.source} ${type}`))).toEqual([
      'aws.health AWS Health Event',
      'aws.ec2 EC2 Spot Instance Interruption Warning',
      'aws.ec2 EC2 Instance Rebalance Recommendation',
      'aws.ec2 EC2 Instance State-change Notification',
      'aws.ec2 EC2 Capacity Reservation Instance Interruption Warning',
    ]);
    for (const { Targets } of rules) expect(shown(Targets[0].Arn)).toBe(`<${idOf('AWS::SQS::Queue')}.Arn>`);
    const [send, deny] = app.properties(KARPENTER, 'AWS::SQS::QueuePolicy')[0].PolicyDocument.Statement;
    expect(send.Condition.ArnEquals['aws:SourceArn']).toHaveLength(rules.length);
    expect(deny).toMatchObject({ Effect: 'Deny', Condition: { Bool: { 'aws:SecureTransport': 'false' } } });
  });

  test('the guard goes first, then the controller, then what it and its nodes need', () => {
    const template = app.templates[KARPENTER];
    const [guard, chart] = [idOf(CONTROLLER_GUARD_TYPE), idOf('Custom::HelmChart', 'Chart')];
    const others = Object.keys(template.Resources).filter((id) => id !== guard && id !== 'Placeholder');
    expect(others.filter((id) => !follows(template, guard, id))).toEqual([]);
    const needed = others.filter((id) => /^(Nodes|Controller|Crds)/.test(id));
    expect(needed.length).toBeGreaterThan(6);
    expect(needed.filter((id) => !follows(template, chart, id))).toEqual([]);
  });

  test('it deploys after DNS and after a group that can run it, and the command knows its version', () => {
    expect(before(app, KARPENTER)).toEqual(expect.arrayContaining(['Addons', 'NodeGroup-system']));
    expect(app.manifest().controllers).toMatchObject([{ name: 'karpenter', version: '1.14.1' }]);
    expect(about(app.warnings())).toEqual([]);
  });
});

describe('options', () => {
  test('a mirror serves both charts and the image, without the digest of the original', () => {
    const { crds, chart, values } = controller({
      chartVersion: '1.13.1',
      chartRepository: 'oci://mirror.example.com/charts',
      imageRepository: 'mirror.example.com:5000/karpenter',
      timeout: Duration.minutes(8),
    });
    const expected = { Repository: 'oci://mirror.example.com/charts', Version: '1.13.1', TimeoutSeconds: 480 };
    expect([crds, chart]).toMatchObject([expected, expected]);
    expect(values.controller.image).toEqual({ repository: 'mirror.example.com:5000/karpenter', digest: '' });
  });

  test("values merge over the library's, and more variables keep the region", () => {
    const env = [{ name: 'MORE', value: Aws.ACCOUNT_ID }];
    const { values } = controller({ replicas: 1, values: { settings: { reservedENIs: '1' }, controller: { env } } });
    expect(values).toMatchObject({ replicas: 1, settings: { clusterName: 'Cluster', reservedENIs: '1' } });
    expect(values.controller.env).toEqual([
      { name: 'MORE', value: '<AWS::AccountId>' },
      { name: 'AWS_REGION', value: '<AWS::Region>' },
    ]);
  });

  test('without the queue, nothing mentions SQS', () => {
    const { text, values } = controller({ interruptionQueue: false });
    expect(text[KARPENTER]).not.toMatch(/sqs|AWS::Events/i);
    expect(values.settings).toEqual({ clusterName: 'Cluster' });
  });

  test('irsa keeps the role, annotates the service account and restarts the pods', () => {
    const [plain, irsa] = [controller(), controller({ irsa: true })];
    expect(irsa.resources(KARPENTER, 'AWS::EKS::PodIdentityAssociation')).toEqual([]);
    const [, role] = plain.values.podAnnotations['kube-stacks/credentials'].split(' ');
    expect(irsa.values.serviceAccount.annotations).toEqual({ 'eks.amazonaws.com/role-arn': role });
    expect(irsa.values.podAnnotations).not.toEqual(plain.values.podAnnotations);
  });

  test('a role shared with a group has one access entry', () => {
    const cluster = withHelm(newCluster());
    const nodeRole = cluster.addNodeRole('shared');
    cluster.addNodeGroup('system', { role: nodeRole });
    expect(cluster.addKarpenter({ nodeRole }).nodeRole).toBe(nodeRole);
    const entries = synth(cluster).everywhere('AWS::EKS::AccessEntry');
    expect(entries.filter(({ Properties }) => Properties.Type === 'EC2_LINUX')).toHaveLength(1);
  });

  test.each<[object, RegExp]>([
    [{ chartVersion: 'v1.14.1' }, /exact version from 1.0.0.*got "v1.14.1"/],
    [{ chartVersion: '^1.14' }, /exact version/],
    [{ chartVersion: '0.37.0' }, /from 1.0.0/],
    [{ chartVersion: token }, /got a token/],
    [{ replicas: 0 }, /replicas/],
    [{ values: ['a'] }, /values must be a mapping/],
    [{ values: { serviceAccount: { name: 'other' } } }, /leave out serviceAccount.name/],
    [{ imageRepository: 'mirror.example.com/karpenter:1.14.1' }, /no scheme, login, tag or digest/],
    [{ imageRepository: 'https://mirror.example.com/karpenter' }, /no scheme/],
    [{ timeout: Duration.minutes(13) }, /timeout/],
  ])('refuses %j', (options, message) => {
    expect(() => hostCluster().addKarpenter(options)).toThrow(message);
  });

  test('refuses a second Karpenter, Auto Mode, and a cluster whose name is a token', () => {
    const cluster = hostCluster();
    cluster.addKarpenter();
    expect(() => cluster.addKarpenter()).toThrow(/added twice/);
    expect(() => newCluster({ autoMode: {} }).addKarpenter()).toThrow(/Auto Mode runs a Karpenter of its own/);
    expect(() => attachedCluster({ clusterName: Aws.STACK_NAME }).addKarpenter()).toThrow(/token/);
  });

  test('needs Helm', () => {
    expect(() => synth(newCluster().addKarpenter())).toThrow(/useHelmLayer/);
  });
});

describe('versions', () => {
  test('a default never changes, and supports its minor', () => {
    for (let minor = 29; minor <= 36; minor++) expect(DEFAULT_VERSIONS[`1.${minor}`]).toBe('1.14.1');
    for (const [minor, version] of Object.entries(DEFAULT_VERSIONS)) {
      expect(supportOf('karpenter', version, minor)).toEqual({ verdict: 'supported' });
    }
  });

  test('a minor with no default needs chartVersion', () => {
    const props = { version: KubernetesVersion.of('1.50') };
    expect(() => controller({}, props)).toThrow(/no Karpenter release for Kubernetes 1.50; give .* chartVersion/);
    expect(controller({ chartVersion: '1.40.0' }, props).chart.Version).toBe('1.40.0');
  });

  test('one that is too old, or has a known regression, is a warning', () => {
    expect(about(controller({ chartVersion: '1.8.4' }).warnings())).toEqual([
      expect.stringMatching(/1.8.4 does not support Kubernetes 1.35, which needs 1.9.0 or later/),
      expect.stringMatching(/1.8.4 fails to schedule/),
    ]);
  });
});

describe('what runs the controller', () => {
  const taints = (key: string) => [{ key, effect: TaintEffect.NO_SCHEDULE }];
  function placed(groups: object[], options = {}, groupsFirst = true) {
    const cluster = withHelm(newCluster());
    if (!groupsFirst) cluster.addKarpenter(options);
    groups.forEach((each, index) => cluster.addNodeGroup(`g${index}`, each));
    if (groupsFirst) cluster.addKarpenter(options);
    const app = synth(cluster);
    const after = before(app, KARPENTER).filter((id) => id.startsWith('NodeGroup'));
    return { after, warnings: about(app.warnings()) };
  }

  test.each<[object[], object, RegExp]>([
    [[], {}, /needs 2 Linux nodes that it did not launch itself, and the node groups start with 0/],
    [[{ minSize: 1 }], {}, /start with 1 that can run it/],
    [[{ minSize: 0 }], {}, /'g0' starts with no node/],
    [[{ amiFamily: AmiFamily.WINDOWS_2022_CORE }], {}, /'g0' runs Windows/],
    [[{ taints: taints('batch') }], {}, /'g0' has the taint batch=:NoSchedule/],
    [[{ instanceTypes: [new InstanceType('t3.micro')] }], {}, /too little memory/],
    [[{}], { values: { nodeSelector: { role: 'system' } } }, /lacks the label role=system/],
    [
      [
        { subnets: { subnetType: SubnetType.PUBLIC, subnetFilters: [{ selectSubnets: (all) => all.slice(0, 1) }] } },
        { taints: taints('batch') },
      ],
      {},
      /give 'g0' subnets in two zones/,
    ],
  ])('warns about %j with %j', (groups, options, message) => {
    expect(placed(groups, options).warnings).toEqual([expect.stringMatching(message)]);
  });

  test.each<[object[], object, number[]]>([
    [[{}, {}], {}, [0]],
    [[{ minSize: 1 }, { taints: taints('batch') }, { minSize: 1 }], {}, [0, 2]],
    [[{ minSize: 1 }], { replicas: 1 }, [0]],
    [[{ taints: taints('CriticalAddonsOnly') }], {}, [0]],
    [[{ taints: taints('own') }], { values: { tolerations: [{ key: 'own', operator: 'Exists' }] } }, [0]],
  ])('waits for just enough of %j with %j, whichever is declared first', (groups, options, expected) => {
    const outcome = { after: expected.map((index) => `NodeGroup-g${index}`), warnings: [] };
    expect([placed(groups, options), placed(groups, options, false)]).toEqual([outcome, outcome]);
  });

  test('Fargate can, with irsa', () => {
    const onFargate = (irsa: boolean) => {
      const cluster = withHelm(newCluster());
      cluster.addFargateProfile('system', { selectors: [{ kubernetesNamespace: 'kube-system' }] });
      return synth(cluster.addKarpenter({ irsa }));
    };
    expect(about(onFargate(true).warnings())).toEqual([]);
    expect(() => onFargate(false)).toThrow(/Pod Identity does not work on Fargate; set irsa: true/);
  });

  test('a cluster made elsewhere is taken to have nodes', () => {
    expect(about(synth(attachedCluster().addKarpenter()).warnings())).toEqual([]);
  });
});

describe('with no internet access', () => {
  const isolated = (endpoints: string[]) => ({ network: { internetAccess: false, endpoints } });
  const mirrors = { imageRepository: 'mirror.example.com/karpenter', chartRepository: 'oci://mirror.example.com/c' };

  test('the queue needs an endpoint', () => {
    expect(() => controller(mirrors, isolated([]))).toThrow(/'sqs' to network.endpoints/);
    const app = controller(mirrors, isolated(['eks', 'sqs']));
    expect(app.values.settings.isolatedVPC).toBe(true);
    expect(about(app.warnings())).toEqual([]);
  });

  test('the public registry is a warning, and so is a release that has to reach IAM', () => {
    const props = { ...isolated(['eks', 'sqs']), version: KubernetesVersion.V1_34 };
    expect(about(controller({ chartVersion: '1.8.2' }, props).warnings())).toEqual([
      expect.stringMatching(/copy from it to ECR, and set imageRepository/),
      expect.stringMatching(/1.8.2 calls IAM before it lets a pool go.*1.8.3 or later/),
    ]);
  });

  test("in a VPC of the user's, a warning lists the endpoints", () => {
    const cluster = attachedCluster();
    cluster.addKarpenter({ ...mirrors, isolatedVpc: true });
    expect(about(controllerIn(cluster).warnings())).toEqual([expect.stringMatching(/for ec2, eks, eks-auth, sqs/)]);
  });
});

test.each(['before', 'after'])("a workload with one of Karpenter's kinds follows it, if declared %s it", (when) => {
  const cluster = hostCluster();
  if (when === 'after') cluster.addKarpenter();
  const objects = [{ apiVersion: 'karpenter.k8s.aws/v1', kind: 'EC2NodeClass', metadata: { name: 'mine' } }];
  new KubernetesManifest(cluster.addWorkload('mine'), 'Class', { cluster, objects });
  if (when === 'before') cluster.addKarpenter();
  expect(before(synth(cluster), 'Workload-mine')).toContain(KARPENTER);
});

test("a workload of the user's may have its name, but not beside it", () => {
  const [first, second] = [hostCluster(), hostCluster()];
  first.addWorkload('Karpenter');
  expect(() => first.addKarpenter()).toThrow(/addWorkload\('Karpenter'\) has the name .* keep only one/);
  second.addKarpenter();
  expect(() => second.addWorkload('karpenter')).toThrow(/addWorkload\('karpenter'\) has the name .* keep only one/);
});
