import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib/core';
import { CapabilityType, type ConfigFileOptions, EksCluster, KubernetesVersion, StackLayout } from '../../src';
import { clusterConfig } from '../../src/config/schema/cluster';
import type { Shape } from '../../src/config/shapes';

const folder = mkdtempSync(join(tmpdir(), 'from-file-'));
afterAll(() => rmSync(folder, { recursive: true }));

function synthesize(path: string, options?: ConfigFileOptions, extend?: (cluster: EksCluster) => void) {
  const app = new App({ outdir: mkdtempSync(join(folder, 'out-')) });
  const cluster = EksCluster.fromConfigFile(app, 'C', path, options);
  extend?.(cluster);
  const { stacks } = app.synth();
  const templates = Object.fromEntries(stacks.map((stack) => [stack.hierarchicalId.slice(2), stack.template]));
  const all = (part: string, type: string): any[] =>
    Object.values<any>(templates[part].Resources)
      .filter((resource) => resource.Type === `AWS::${type}`)
      .map((resource) => resource.Properties);
  const launch = (group: string) => all(`NodeGroup-${group}`, 'EC2::LaunchTemplate')[0].LaunchTemplateData;
  const userData = (group: string) => {
    const data = launch(group).UserData['Fn::Base64'];
    return typeof data === 'string'
      ? data
      : data['Fn::Join'][1].map((piece: any) => (piece.length ? piece : '?')).join('');
  };
  const said = stacks.flatMap((stack) => stack.messages).map(({ level, entry }) => `${level} ${entry.data}`);
  return { cluster, stacks, templates, all, launch, userData, said: said.join('\n') };
}

type Result = ReturnType<typeof synthesize>;
const fixture = (name: string) => synthesize(join(__dirname, 'fixtures', `${name}.yaml`));
const json = (value: unknown) => JSON.stringify(value);

/** The body starts on line 4. */
function fromText(
  body: string,
  options?: ConfigFileOptions,
  extend?: (cluster: EksCluster) => void,
  meta = 'version: 1.35',
) {
  const path = join(folder, 'c.yaml');
  writeFileSync(
    path,
    `apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: demo, region: eu-west-1, ${meta}}\n${body}\n`,
  );
  return synthesize(path, options, extend);
}

describe("omitted values take eksctl's defaults", () => {
  let result: Result;
  beforeAll(() => (result = fromText('managedNodeGroups: [{name: a}]\nnodeGroups: [{name: b, desiredCapacity: 3}]')));

  test('for the cluster', () => {
    expect(result.stacks[0].environment.region).toBe('eu-west-1');
    expect(result.all('Network', 'EC2::VPC')[0].CidrBlock).toBe('192.168.0.0/16');
    expect(result.all('Network', 'EC2::NatGateway')).toHaveLength(1);
    expect(result.all('ControlPlane', 'EKS::Cluster')[0]).toMatchObject({
      Name: 'demo',
      ResourcesVpcConfig: { EndpointPublicAccess: true, EndpointPrivateAccess: false },
      AccessConfig: { AuthenticationMode: 'API_AND_CONFIG_MAP' },
    });
    expect(json(result.all('ControlPlane', 'EKS::Cluster')[0].Logging) ?? '').not.toContain('audit');
    const addons = [...result.all('NodeSupport', 'EKS::Addon'), ...result.all('Addons', 'EKS::Addon')];
    expect(addons.map((addon) => addon.AddonName)).toEqual(['vpc-cni', 'kube-proxy', 'coredns', 'metrics-server']);
  });

  test('for groups', () => {
    const [managed] = result.all('NodeGroup-a', 'EKS::Nodegroup');
    expect(managed).toMatchObject({
      InstanceTypes: ['m5.large'],
      AmiType: 'AL2023_x86_64_STANDARD',
      ScalingConfig: { MinSize: 2, MaxSize: 2 },
      Labels: { 'alpha.eksctl.io/cluster-name': 'demo', 'alpha.eksctl.io/nodegroup-name': 'a' },
    });
    expect(json(managed.Subnets)).toMatch(/Public1.*Public2.*Public3/);
    expect(result.launch('a').MetadataOptions).toMatchObject({ HttpTokens: 'required', HttpPutResponseHopLimit: 2 });
    expect(result.launch('a').BlockDeviceMappings[0].Ebs).toMatchObject({ VolumeSize: 80, VolumeType: 'gp3' });
    expect(json(result.all('NodeGroup-a', 'IAM::Role'))).toContain('AmazonSSMManagedInstanceCore');
    expect(result.all('NodeGroup-b', 'AutoScaling::AutoScalingGroup')[0]).toMatchObject({ MinSize: '3', MaxSize: '3' });
  });

  test('or the difference is reported', () => {
    expect(result.said).toMatch(/info .*c.yaml:4: managedNodeGroups\[0\].volumeEncrypted: Volumes are encrypted/);
    expect(result.said).toMatch(/info .*accessConfig: .*gets no access/);
    expect(result.said).toMatch(/warning .*no administrator.*accessConfig.accessEntries/);
  });
});

describe('a file with a new VPC', () => {
  let result: Result;
  beforeAll(() => (result = fixture('new-vpc')));

  test('network', () => {
    const subnets = result.all('Network', 'EC2::Subnet');
    expect(
      subnets.map((subnet) => `${subnet.AvailabilityZone} ${subnet.CidrBlock} ${subnet.MapPublicIpOnLaunch}`),
    ).toEqual([
      'eu-west-1a 10.20.192.0/21 true',
      'eu-west-1b 10.20.200.0/21 true',
      'eu-west-1a 10.20.0.0/19 false',
      'eu-west-1b 10.20.32.0/19 false',
      'eu-west-1-xyz-1a 10.20.240.0/21 true',
      'eu-west-1-xyz-1a 10.20.248.0/21 false',
    ]);
    expect(subnets[0].PrivateDnsNameOptionsOnLaunch.HostnameType).toBe('resource-name');
    expect(subnets[0].Ipv6CidrBlock).toBeDefined();
    expect(result.all('Network', 'EC2::NatGateway')).toHaveLength(2);
    expect(result.all('NodeGroup-edge', 'AutoScaling::AutoScalingGroup')[0].VPCZoneIdentifier.map(json)).toEqual([
      expect.stringContaining('LocalPublic1'),
    ]);
  });

  test('control plane', () => {
    const [cluster] = result.all('ControlPlane', 'EKS::Cluster');
    expect(cluster).toMatchObject({
      Version: '1.35',
      AccessConfig: { AuthenticationMode: 'API', BootstrapClusterCreatorAdminPermissions: false },
      ResourcesVpcConfig: { EndpointPrivateAccess: true, PublicAccessCidrs: ['203.0.113.0/24'] },
      KubernetesNetworkConfig: { ServiceIpv4Cidr: '172.30.0.0/16' },
      Logging: { ClusterLogging: { EnabledTypes: [{ Type: 'api' }, { Type: 'audit' }] } },
      EncryptionConfig: [{ Provider: { KeyArn: expect.stringContaining('key/11111111') } }],
      DeletionProtection: true,
      UpgradePolicy: { SupportType: 'STANDARD' },
      ZonalShiftConfig: { Enabled: true },
      ControlPlaneScalingConfig: { Tier: 'tier-xl' },
    });
    expect(cluster.Tags).toContainEqual({ Key: 'cost-centre', Value: '0042' });
    expect(json(cluster.ResourcesVpcConfig.SubnetIds)).not.toMatch(/Public|Local/);
    expect(result.all('ControlPlane', 'Logs::LogGroup')[0].RetentionInDays).toBe(14);
    expect(result.all('ControlPlane', 'IAM::Role')[0].PermissionsBoundary).toMatch(/Boundary$/);
  });

  test('access', () => {
    expect(result.all('ControlPlane', 'EKS::AccessEntry')).toMatchObject([
      {
        Username: 'support:{{SessionName}}',
        KubernetesGroups: ['support'],
        AccessPolicies: [{ AccessScope: { Type: 'namespace', Namespaces: ['web'] } }],
      },
      { PrincipalArn: 'arn:aws:iam::012345670123:role/Admin', AccessPolicies: [{ AccessScope: { Type: 'cluster' } }] },
      { Type: 'EC2_LINUX' },
    ]);
    expect(result.all('NodeSupport', 'EKS::IdentityProviderConfig')[0]).toMatchObject({
      IdentityProviderConfigName: 'staff',
      Oidc: { ClientId: 'kubernetes', GroupsPrefix: 'team:', RequiredClaims: [{ Key: 'verified', Value: 'true' }] },
    });
  });

  test('roles of pods', () => {
    const role = result.all('NodeSupport', 'IAM::Role').find(({ RoleName }) => RoleName === 'shop-uploader');
    expect(json(role.AssumeRolePolicyDocument)).toContain('system:serviceaccount:web:uploader');
    expect(role.Tags).toContainEqual({ Key: 'owner', Value: 'web' });
    const policies = json(result.all('NodeSupport', 'IAM::Policy'));
    for (const text of [
      'uploads/${aws:PrincipalTag/team}/*',
      '"012345670123"',
      'autoscaling:SetDesiredCapacity',
      'elbv2.k8s.aws/cluster',
      'route53:GetChange',
    ]) {
      expect(policies).toContain(text);
    }
    expect(result.all('NodeSupport', 'EKS::PodIdentityAssociation')).toMatchObject([
      { ServiceAccount: 'reports', TargetRoleArn: expect.stringMatching(/Warehouse$/), DisableSessionTags: true },
      { ServiceAccount: 'mailer', RoleArn: expect.stringMatching(/Mailer$/) },
    ]);
    const manifests = Object.keys(result.templates.NodeSupport.Outputs).filter((key) => key.startsWith('Manifest'));
    expect(manifests.map((key) => key.slice(8, -8))).toEqual(['webuploader', 'defaultlegacy', 'webreports']);
    expect(result.said).toMatch(/warning .*iam.serviceAccounts: .*kube-stacks get serviceaccounts/);
  });

  test('add-ons and Fargate', () => {
    const addons = [...result.all('NodeSupport', 'EKS::Addon'), ...result.all('Addons', 'EKS::Addon')];
    expect(Object.fromEntries(addons.map((addon) => [addon.AddonName, addon]))).toMatchObject({
      coredns: {
        AddonVersion: 'v1.12.1-eksbuild.2',
        ResolveConflicts: 'PRESERVE',
        ConfigurationValues: '{"replicaCount":3}',
      },
      'vpc-cni': { ServiceAccountRoleArn: expect.stringMatching(/Cni$/) },
      'aws-ebs-csi-driver': { ServiceAccountRoleArn: { 'Fn::GetAtt': expect.anything() } },
      'aws-efs-csi-driver': { PodIdentityAssociations: [{ ServiceAccount: 'efs-csi-controller-sa' }] },
      'external-dns': { PodIdentityAssociations: [{ ServiceAccount: 'external-dns' }] },
      'eks-pod-identity-agent': {},
    });
    expect(result.all('NodeSupport', 'EKS::FargateProfile')[0].Selectors).toEqual([
      { Namespace: 'jobs', Labels: [{ Key: 'serverless', Value: 'yes' }] },
    ]);
  });

  test('a managed group', () => {
    const [group] = result.all('NodeGroup-general', 'EKS::Nodegroup');
    expect(group).toMatchObject({
      CapacityType: 'SPOT',
      InstanceTypes: ['m6i.large', 'm5.large'],
      ScalingConfig: { MinSize: 1, MaxSize: 5 },
      Taints: [{ Key: 'CriticalAddonsOnly', Value: 'true', Effect: 'NO_SCHEDULE' }],
      UpdateConfig: { MaxUnavailablePercentage: 25 },
      NodeRepairConfig: {
        Enabled: true,
        MaxUnhealthyNodeThresholdPercentage: 20,
        NodeRepairConfigOverrides: [{ RepairAction: 'Reboot' }],
      },
      Tags: { team: 'platform', 'k8s.io/cluster-autoscaler/node-template/resources/ephemeral-storage': '50Gi' },
    });
    expect(group.Subnets.map(json)).toEqual([expect.stringContaining('Private2')]);
    const launch = result.launch('general');
    expect(launch).toMatchObject({
      BlockDeviceMappings: [
        { Ebs: { VolumeSize: 120, Iops: 4000, Throughput: 250 } },
        { DeviceName: '/dev/xvdf', Ebs: { VolumeType: 'io2', Iops: 100, SnapshotId: 'snap-0123456789abcdef0' } },
      ],
      MetadataOptions: { HttpPutResponseHopLimit: 1 },
      Monitoring: { Enabled: true },
    });
    expect(json(launch.BlockDeviceMappings[0].Ebs.KmsKeyId)).toContain(':alias/nodes');
    expect(launch.TagSpecifications[0].Tags).toEqual([
      { Key: 'Name', Value: 'shop-worker' },
      { Key: 'owner', Value: 'web' },
    ]);
    expect(result.userData('general')).toMatch(/"maxPods": 58[^]*RAID0/);
    expect(result.all('NodeGroup-general', 'EC2::KeyPair')[0].PublicKeyMaterial).toMatch(/^ssh-ed25519 \S+ nodes$/);
    expect(result.all('NodeGroup-general', 'EC2::SecurityGroup')[0].SecurityGroupIngress).toMatchObject([
      { CidrIp: '10.20.0.0/16', FromPort: 22 },
    ]);
  });

  test('a policy that is asked for twice is attached once', () => {
    const policies = result
      .all('NodeGroup-general', 'IAM::Role')[0]
      .ManagedPolicyArns.map((arn: any) => /policy\/([^"]+)/.exec(json(arn))![1]);
    expect(policies).toEqual([...new Set(policies)]);
    expect(policies).toEqual(
      expect.arrayContaining(['CloudWatchAgentServerPolicy', 'service-role/AmazonEBSCSIDriverPolicy']),
    );
    expect(policies).not.toContain('AmazonSSMManagedInstanceCore');
  });

  test('an Auto Scaling group', () => {
    const [group] = result.all('NodeGroup-2nd-batch', 'AutoScaling::AutoScalingGroup');
    expect(group).toMatchObject({
      MinSize: '0',
      MaxSize: '9',
      CapacityRebalance: true,
      MaxInstanceLifetime: 604800,
      LoadBalancerNames: ['old'],
      TargetGroupARNs: [expect.stringContaining('targetgroup/batch')],
      MetricsCollection: [{ Metrics: ['GroupMaxSize'] }],
      MixedInstancesPolicy: {
        LaunchTemplate: { Overrides: [{ InstanceType: 'c6i.large' }, { InstanceType: 'c5.large' }] },
        InstancesDistribution: {
          OnDemandBaseCapacity: 1,
          OnDemandPercentageAboveBaseCapacity: 10,
          SpotAllocationStrategy: 'lowest-price',
          SpotInstancePools: 3,
          SpotMaxPrice: '0.05',
        },
      },
    });
    expect(Object.fromEntries(group.Tags.map(({ Key, Value }: any) => [Key, Value]))).toMatchObject({
      team: 'data',
      'cost-centre': '0042',
      'k8s.io/cluster-autoscaler/node-template/label/role': 'batch',
      'k8s.io/cluster-autoscaler/node-template/taint/batch': 'true:NoExecute',
    });
    expect(result.launch('2nd-batch')).toMatchObject({
      MetadataOptions: { HttpTokens: 'optional' },
      Placement: { GroupName: 'batch' },
    });
    for (const text of [
      'batch=true:NoExecute',
      '169.254.20.10',
      'memory.available',
      'echo "${HOSTNAME}" > /etc/motd',
    ]) {
      expect(result.userData('2nd-batch')).toContain(text);
    }
  });

  test('other families', () => {
    expect(result.all('NodeGroup-rocket', 'EKS::Nodegroup')[0].AmiType).toBe('BOTTLEROCKET_ARM_64');
    expect(json(result.templates['NodeGroup-rocket'])).toContain('1.50.0-0123abcd');
    expect(result.userData('rocket')).toMatch(/motd = "Welcome"[^]*host-containers.admin]\nenabled = true/);
    expect(result.launch('windows')).toMatchObject({
      KeyName: 'operators',
      CreditSpecification: { CpuCredits: 'unlimited' },
    });
    expect(result.all('NodeGroup-windows', 'EC2::SecurityGroup')).toEqual([]);
    expect(json(result.templates['NodeGroup-edge'].Parameters)).toContain('canonical/ubuntu/eks/24.04');
  });
});

test('a file with an existing VPC and roles', () => {
  const { templates, all, launch, userData } = fixture('existing-vpc');
  const subnets = (group: string) => all(`NodeGroup-${group}`, 'AutoScaling::AutoScalingGroup')[0].VPCZoneIdentifier;
  expect(templates.Network).toBeUndefined();
  expect(all('ControlPlane', 'EKS::Cluster')[0]).toMatchObject({
    RoleArn: 'arn:aws:iam::111111111111:role/ControlPlane',
    ResourcesVpcConfig: {
      SubnetIds: ['subnet-000000c1', 'subnet-000000c2'],
      SecurityGroupIds: ['sg-0000000a', 'sg-0000000b'],
      EndpointPublicAccess: false,
    },
  });
  expect(all('NodeGroup-templated', 'EKS::Nodegroup')[0]).toMatchObject({
    Subnets: ['subnet-000000a1', 'subnet-000000b1', 'subnet-000000b2'],
    LaunchTemplate: { Id: 'lt-0123456789abcdef0', Version: '4' },
  });
  expect(subnets('by-name')).toEqual(['subnet-000000b2', 'subnet-000000d1']);
  expect(subnets('by-zone')).toEqual(['subnet-000000b1']);
  expect(launch('by-name').SecurityGroupIds).toEqual(expect.arrayContaining(['sg-0000000c', 'sg-0000000d']));
  expect(launch('by-name').IamInstanceProfile.Arn).toMatch(/instance-profile\/Nodes$/);
  expect(json(templates['NodeGroup-by-name'])).toContain('"SourceSecurityGroupId":"sg-0000000e"');
  expect(launch('by-zone').ImageId).toBe('ami-0123456789abcdef0');
  expect(userData('by-zone')).toMatch(/NODE_LABELS=[^]*bootstrap.sh tenant .*NODE_LABELS/);
  expect(userData('by-zone')).not.toContain('helper.sh');
  expect(all('NodeSupport', 'EKS::AccessEntry')).toHaveLength(1);
  expect(all('NodeSupport', 'EKS::FargateProfile').map((profile) => profile.PodExecutionRoleArn.split('/')[1])).toEqual(
    ['Fargate', 'Jobs'],
  );
});

test('a file with Auto Mode, capabilities and hybrid nodes', () => {
  const { all, templates } = fixture('auto-mode');
  expect(all('ControlPlane', 'EKS::Cluster')[0]).toMatchObject({
    ComputeConfig: { Enabled: true, NodePools: ['system'] },
    RemoteNetworkConfig: {
      RemoteNodeNetworks: [{ Cidrs: ['10.90.0.0/24'] }],
      RemotePodNetworks: [{ Cidrs: ['10.91.0.0/16'] }],
    },
  });
  expect(all('NodeSupport', 'EKS::Addon')).toEqual([]);
  expect(all('NodeSupport', 'EKS::Capability')).toMatchObject([
    { Type: 'ACK', CapabilityName: 'controllers' },
    { Type: 'ARGOCD', Configuration: { ArgoCd: { Namespace: 'argocd', RbacRoleMappings: [{ Role: 'ADMIN' }] } } },
  ]);
  const ack = Object.values<any>(templates.NodeSupport.Resources).find(
    (resource) => resource.Properties?.Type === 'ACK',
  );
  expect(ack.DependsOn.map((id: string) => templates.NodeSupport.Resources[id].Type)).toContain(
    'AWS::EKS::AccessEntry',
  );
  expect(all('NodeSupport', 'EKS::AccessEntry').map((entry) => entry.Type)).toContain('HYBRID_LINUX');
  expect(all('NodeSupport', 'EC2::SecurityGroupIngress').map((rule) => rule.CidrIp)).toEqual([
    '10.90.0.0/24',
    '10.91.0.0/16',
  ]);
});

test('a fully private IPv6 file', () => {
  const { all } = fixture('private-ipv6');
  expect(all('Network', 'EC2::InternetGateway')).toEqual([]);
  for (const service of ['.ecr.api', '.logs', '.autoscaling']) {
    expect(json(all('Network', 'EC2::VPCEndpoint'))).toContain(service);
  }
  expect(all('ControlPlane', 'EKS::Cluster')[0]).toMatchObject({
    KubernetesNetworkConfig: { IpFamily: 'ipv6' },
    ResourcesVpcConfig: { EndpointPublicAccess: false, EndpointPrivateAccess: true },
  });
});

describe('the result', () => {
  test('can be extended in code, and names its file to the command', () => {
    const options = { layout: StackLayout.NESTED, adminRoleArns: ['arn:aws:iam::111111111111:role/Admin'] };
    const { stacks, said } = fromText('nodeGroups: [{name: a}]', options, (cluster) => cluster.addNodeGroup('more'));
    const manifest = JSON.parse(stacks[0].findMetadataByType('kube-stacks:cluster')[0].data as string);
    expect(manifest).toMatchObject({
      layout: 'nested',
      configFile: join(folder, 'c.yaml'),
      nodeGroups: [{ name: 'a' }, { name: 'more' }],
    });
    expect(said).not.toContain('no administrator');
  });

  test('takes the account of the stack around it', () => {
    const stack = new Stack(new App(), 'S', { env: { account: '222222222222', region: 'eu-west-1' } });
    const cluster = EksCluster.fromConfigFile(stack, 'C', join(__dirname, 'fixtures/private-ipv6.yaml'));
    expect(cluster.stacks[0].account).toBe('222222222222');
  });

  test('keeps every other template when the file gains a group', () => {
    const before = fromText('nodeGroups: [{name: a}]').templates;
    const after = fromText(
      'nodeGroups: [{name: a}]\nmanagedNodeGroups: [{name: b, availabilityZones: [eu-west-1c]}]',
    ).templates;
    expect(json(after['NodeGroup-b'].Resources.Group.Properties.Subnets)).toContain('Public3');
    expect(after).toEqual({ ...before, 'NodeGroup-b': expect.anything() });
  });
});

describe('the version', () => {
  const version = KubernetesVersion.V1_34;

  test('comes from the file first, then from the option', () => {
    expect(fromText('', { version }, undefined, '').cluster.version.version).toBe('1.34');
    const { cluster, said } = fromText('', { version }, undefined, 'version: 1.30');
    expect(cluster.version.version).toBe('1.30');
    expect(said).toMatch(/The file's 1.30 applies[^]*Support for 1.30 has ended/);
  });

  test.each([
    ['', /:3: .*--kubernetes-version/],
    ['version: latest', /names no version/],
    ['version: 1.3', /write "1.30" with quotes/],
  ])('is never guessed from %j', (meta, message) => {
    expect(() => fromText('', {}, undefined, meta)).toThrow(message);
  });
});

const EXISTING = 'vpc: {subnets: {private: {a: {id: subnet-000000a1}, b: {id: subnet-000000b1}}}}';

test('an existing VPC needs no id until a resource names it', () => {
  const group = (more: string) => `${EXISTING}\nnodeGroups: [{name: a, privateNetworking: true, ${more}}]`;
  expect(fromText(group('')).templates['NodeGroup-a']).toBeDefined();
  expect(() => fromText(group('ssh: {publicKeyName: k, sourceSecurityGroupIds: [sg-0000000a]}'))).toThrow(
    /:4: .*Give vpc.id/,
  );
});

test('connection tracking and enclaves go into the launch template', () => {
  const { launch } = fromText(`managedNodeGroups:
- {name: a, connectionTracking: {tcpEstablishedTimeout: 7200}, securityGroups: {attachIDs: [sg-0000000a]}}
nodeGroups: [{name: b, instanceType: m5.xlarge, enclaveEnabled: true, connectionTracking: {}}]`);
  expect(launch('a').SecurityGroupIds).toBeUndefined();
  expect(launch('a').NetworkInterfaces).toEqual([
    {
      DeviceIndex: 0,
      Groups: [expect.anything(), 'sg-0000000a'],
      ConnectionTrackingSpecification: { TcpEstablishedTimeout: 7200 },
    },
  ]);
  expect(launch('b')).toMatchObject({ EnclaveOptions: { Enabled: true }, SecurityGroupIds: [expect.anything()] });
});

test("eksctl's older habits: App Mesh, a key pair's name as a path, and yes and no", () => {
  const { all, launch, userData, said } = fromText(`nodeGroups:
- name: a
  efaEnabled: no
  ssh: {publicKeyPath: operators}
  kubeletExtraConfig: {serializeImagePulls: no, cgroupRoot: "no"}
  iam: {withAddonPolicies: {appMesh: yes, appMeshPreview: no}}`);
  const policies = json(all('NodeGroup-a', 'IAM::Policy'));
  expect(policies).toContain('"appmesh:*"');
  expect(policies).toContain('servicediscovery:RegisterInstance');
  expect(policies).not.toContain('appmesh-preview');
  expect(launch('a').KeyName).toBe('operators');
  expect(said).toMatch(/warning .*publicKeyPath: .*name of an EC2 key pair/);
  expect(userData('a')).toMatch(/"serializeImagePulls": false,\s+"cgroupRoot": "no"/);
});

test('sources for SSH that is switched off open nothing', () => {
  const { all, said } = fromText('nodeGroups: [{name: a, ssh: {allow: false, sourceSecurityGroupIds: [sg-0000000a]}}]');
  expect(all('NodeGroup-a', 'EC2::SecurityGroup')).toEqual([]);
  expect(said).toMatch(/info .*sourceSecurityGroupIds: allow is false/);
});

test('an annotation says that a launch template names an image', () => {
  const meta = 'version: 1.35, annotations: {kube-stacks/templates-with-image: a}';
  const { all } = fromText('managedNodeGroups: [{name: a, launchTemplate: {id: lt-0000000a}}]', {}, undefined, meta);
  expect(all('NodeGroup-a', 'EKS::Nodegroup')[0].AmiType).toBeUndefined();
});

test.each([
  ['nodeGroups: [{name: a, desiredCapacity: 9, maxSize: 3}]', /desiredCapacity: 9 is above maxSize 3/],
  ['nodeGroups: [{name: a, labels: {a: b c}}]', /nodeGroups\[0\]: label 'a' has the value "b c"/],
  ['nodeGroups: [{name: a, connectionTracking: {udpTimeout: 61}}]', /udpTimeout: .*from 30 to 60/],
  [
    'managedNodeGroups: [{name: a, launchTemplate: {id: lt-0000000a}, connectionTracking: {udpTimeout: 60}}]',
    /connectionTracking: This cannot take effect/,
  ],
  ['nodeGroups: [{name: a, instanceName: <이름>}]', /template placeholder/],
  ['nodeGroups: [{name: a}, {name: a}]', /nodeGroups\[1\]: .*already taken/],
  ['nodeGroups: [{name: a, amiFamily: Botlerocket}]', /The nearest is Bottlerocket/],
  ['nodeGroups: [{name: a, amiFamily: AmazonLinux2}]', /AL2/],
  ['nodeGroups: [{name: a, availabilityZones: [eu-west-1f]}]', /not in the cluster's own availabilityZones/],
  ['nodeGroups: [{name: a, ssh: {publicKeyPath: c.yaml}}]', /not an OpenSSH public key/],
  ['nodeGroups: [{name: a, ssh: {publicKeyPath: missing.pub}}]', /missing.pub does not exist/],
  ['nodeGroups: [{name: a, overrideBootstrapCommand: /etc/eks/bootstrap.sh}]', /must be one NodeConfig/],
  [
    'nodeGroups: [{name: a, amiFamily: Ubuntu2404, overrideBootstrapCommand: cat /etc/eksctl/x}]',
    /only eksctl provides/,
  ],
  [
    'nodeGroups: [{name: a, bottlerocket: {settings: {motd: x}}}]',
    /nodeGroups\[0\].bottlerocket: This cannot take effect/,
  ],
  [
    'managedNodeGroups: [{name: a, launchTemplate: {id: lt-0000000a}, volumeSize: 9}]',
    /volumeSize: This cannot take effect/,
  ],
  [
    'managedNodeGroups: [{name: a, iam: {instanceRoleARN: "arn:aws:iam::111111111111:role/R", instanceRoleName: x}}]',
    /instanceRoleName: This cannot/,
  ],
  [
    'nodeGroups: [{name: a, iam: {attachPolicy: {Statement: {Effect: Allow, Action: "s3:*", Resource: "*", Conditon: {}}}}}]',
    /no element "Conditon"/,
  ],
  ['privateCluster: {enabled: true}\nnodeGroups: [{name: a}]', /must be true in a fully private cluster/],
  [`${EXISTING}\nnodeGroups: [{name: a}]`, /needs vpc.subnets.public/],
  ['vpc: {subnets: {private: {a: {id: subnet-000000a1}, b: {cidr: 10.0.0.0/24}}}}', /private.b: .*Give its id/],
  ['vpc: {clusterEndpoints: {publicAccess: false}}', /Set publicAccess or privateAccess/],
  ['vpc: {cidr: 10.0.0.0/8}', /vpc.cidr: cidr must be/],
  ['cloudWatch: {clusterLogging: {logRetentionInDays: 2}}', /CloudWatch takes only 1, 3, 5/],
  ['accessConfig: {authenticationMode: CONFIG_MAP}', /waive 'accessConfig.authenticationMode'/],
  ['addons: [{name: coredns, version: newest}]', /Expected latest or a version such as/],
  ['addons: [{name: other, wellKnownPolicies: {autoScaler: true}}]', /podIdentityAssociations/],
  ['capabilities: [{name: a, type: ARGOCD}]', /Identity Center/],
  ['identityProviders: [{name: a, type: oidc, clientID: c, issuerURL: "http://a"}]', /HTTPS/],
  ['karpenter: {version: 1.0.0}', /iam.withOIDC.*waive 'karpenter'/],
])('refuses %s with its line', (body, message) => {
  expect(() => fromText(body)).toThrow(new RegExp(`^[^\\n]*c\\.yaml:[45]: error: [^\\n]*${message.source}[^\\n]*$`));
});

test('a waived field is left out and reported, and so is a waiver that is not needed', () => {
  const waive = ['karpenter', 'gitops'];
  const { said } = fromText('karpenter: {version: 1.0.0}', { waive });
  expect(said).toMatch(/warning .*c.yaml:4: karpenter: .*waived/);
  expect(said).toContain("The waiver 'gitops' matches nothing");
});

test('a cluster takes one identity provider, and one capability of a type', () => {
  const cluster = new EksCluster(new App(), 'C', { version: KubernetesVersion.V1_35 });
  const provider = { issuerUrl: 'https://example.com', clientId: 'c' };
  cluster.addIdentityProvider('a', provider);
  cluster.addCapability('a', { capabilityType: CapabilityType.KRO });
  expect(() => cluster.addIdentityProvider('b', provider)).toThrow('already has an identity provider');
  expect(() => cluster.addCapability('b', { capabilityType: CapabilityType.KRO })).toThrow(
    'already has a capability of the type KRO',
  );
});

test('the manual names every field, and lists those that never reach the cluster as such', () => {
  const manual = readFileSync(join(__dirname, '../../docs/cluster-file-reference.md'), 'utf8');
  const [, mapped, refused, ignored] = manual.split(/^### (?:Mapped|Refused|Without effect)$/m);
  const missing = (shape: Shape<unknown>): string[] =>
    Object.entries(shape.fields ?? {}).flatMap(([name, field]) => {
      const section = field.handling ? { unsupported: refused, ignored }[field.handling] : mapped;
      return [...(new RegExp(`[\`.]${name}[\`.]`).test(section) ? [] : [name]), ...missing(field)];
    });
  expect(missing(clusterConfig)).toEqual([]);
});
