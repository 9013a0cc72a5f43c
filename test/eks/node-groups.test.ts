import { execFileSync } from 'node:child_process';
import { EbsDeviceVolumeType, Peer, Port, SecurityGroup, SubnetType } from 'aws-cdk-lib/aws-ec2';
import { Role } from 'aws-cdk-lib/aws-iam';
import { CfnParameter, Size, Stack, Tags } from 'aws-cdk-lib/core';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { AmiFamily, AmiRelease, KubernetesVersion, TaintEffect } from '../../src';
import { group, IMAGE, newCluster, synth, types, userDataOf } from './apps';

const AWKWARD = 'it\'s "quoted" $(and) `ticked` \\ ${Braced} # é\nsecond: [line]';
const AWKWARD_ASCII = AWKWARD.replace('é', 'e');
const ssmPaths = ({ Parameters }) =>
  Object.values(Parameters)
    .map((parameter: any) => parameter.Default)
    .filter((path) => path.startsWith('/aws/'));

describe('managed groups', () => {
  test('are private, encrypted, on IMDSv2, unforced and unnamed, and take version, release and size from the lookup', () => {
    const { Group, LaunchTemplate, Resources } = group();
    const answer = (name) => ({ 'Fn::GetAtt': ['Lookup', name] });
    expect(Group).toMatchObject({
      Version: answer('Version'),
      ReleaseVersion: answer('Release'),
      ScalingConfig: { MinSize: 2, MaxSize: 2, DesiredSize: answer('DesiredSize') },
      Subnets: [1, 2, 3].map((zone) => ({ 'Fn::ImportValue': `Cluster-Network:Private${zone}SubnetId` })),
      ForceUpdateEnabled: false,
    });
    expect(Group.NodegroupName).toBeUndefined();
    expect(LaunchTemplate.LaunchTemplateData).toMatchObject({
      MetadataOptions: { HttpTokens: 'required' },
      BlockDeviceMappings: [{ Ebs: { Encrypted: true, VolumeType: 'gp3' } }],
    });
    expect(Resources.LaunchTemplate.DependsOn).toEqual(['Lookup']);
    expect(Object.keys(Resources).length).toBeLessThanOrEqual(8);
  });

  test('take their options', () => {
    const { Group, LaunchTemplate } = group({
      instanceTypes: types('m7g.large', 'c7gn.large'),
      spot: true,
      taints: [{ key: 'batch', value: 'yes', effect: TaintEffect.NO_EXECUTE }],
      subnets: { subnetType: SubnetType.PUBLIC },
      disk: { size: Size.gibibytes(200), volumeType: EbsDeviceVolumeType.IO2, iops: 4000 },
      tags: { team: AWKWARD },
      update: { maxUnavailablePercentage: 25 },
      nodeRepair: true,
      ssh: { keyName: 'mine', allowFrom: [Peer.ipv4('203.0.113.0/24')] },
    });
    expect(Group).toMatchObject({
      AmiType: 'AL2023_ARM_64_STANDARD',
      CapacityType: 'SPOT',
      Taints: [{ Key: 'batch', Value: 'yes', Effect: 'NO_EXECUTE' }],
      Tags: { team: AWKWARD },
      UpdateConfig: { MaxUnavailablePercentage: 25 },
      NodeRepairConfig: { Enabled: true },
    });
    expect(JSON.stringify(Group.Subnets)).toContain('Public1SubnetId');
    expect(LaunchTemplate.LaunchTemplateData).toMatchObject({
      KeyName: 'mine',
      BlockDeviceMappings: [{ Ebs: { VolumeSize: 200, Iops: 4000 } }],
    });
    expect(LaunchTemplate.LaunchTemplateData.SecurityGroupIds).toEqual([
      { 'Fn::ImportValue': 'Cluster-ControlPlane:SecurityGroupId' },
      expect.anything(),
    ]);
  });

  test('all 22 AMI types follow from the family and the instance type, each with its own parameter', () => {
    const eks = (variant) => `/aws/service/eks/optimized-ami/V/${variant}/recommended/release_version`;
    const bottlerocket = (variant) => `/aws/service/bottlerocket/aws-k8s-V${variant}/latest/image_version`;
    const windows = (year, edition) =>
      `/aws/service/ami-windows-latest/Windows_Server-${year}-English-${edition}-EKS_Optimized-V`;
    const cases = [
      ['AL2', 'm5.large', 'AL2_x86_64', eks('amazon-linux-2')],
      ['AL2', 'p3dn.24xlarge', 'AL2_x86_64_GPU', eks('amazon-linux-2-gpu')],
      ['AL2', 'a1.large', 'AL2_ARM_64', eks('amazon-linux-2-arm64')],
      ['AL2023', 'g4ad.xlarge', 'AL2023_x86_64_STANDARD', eks('amazon-linux-2023/x86_64/standard')],
      ['AL2023', 'p6-b200.48xlarge', 'AL2023_x86_64_NVIDIA', eks('amazon-linux-2023/x86_64/nvidia')],
      ['AL2023', 'trn1n.32xlarge', 'AL2023_x86_64_NEURON', eks('amazon-linux-2023/x86_64/neuron')],
      ['AL2023', 'im4gn.large', 'AL2023_ARM_64_STANDARD', eks('amazon-linux-2023/arm64/standard')],
      ['AL2023', 'p6e-gb200.36xlarge', 'AL2023_ARM_64_NVIDIA', eks('amazon-linux-2023/arm64/nvidia')],
      ['BOTTLEROCKET', 'm7i-flex.large', 'BOTTLEROCKET_x86_64', bottlerocket('/x86_64')],
      ['BOTTLEROCKET', 'gr6.4xlarge', 'BOTTLEROCKET_x86_64_NVIDIA', bottlerocket('-nvidia/x86_64')],
      ['BOTTLEROCKET', 't4g.large', 'BOTTLEROCKET_ARM_64', bottlerocket('/arm64')],
      ['BOTTLEROCKET', 'g5g.xlarge', 'BOTTLEROCKET_ARM_64_NVIDIA', bottlerocket('-nvidia/arm64')],
      ['BOTTLEROCKET_FIPS', 'u-6tb1.metal', 'BOTTLEROCKET_x86_64_FIPS', bottlerocket('-fips/x86_64')],
      ['BOTTLEROCKET_FIPS', 'g5.xlarge', 'BOTTLEROCKET_x86_64_NVIDIA_FIPS', bottlerocket('-nvidia-fips/x86_64')],
      ['BOTTLEROCKET_FIPS', 'm7g.large', 'BOTTLEROCKET_ARM_64_FIPS', bottlerocket('-fips/arm64')],
      ['BOTTLEROCKET_FIPS', 'g5g.xlarge', 'BOTTLEROCKET_ARM_64_NVIDIA_FIPS', bottlerocket('-nvidia-fips/arm64')],
      ...[2019, 2022, 2025].flatMap((year) =>
        ['Core', 'Full'].map((edition) => [
          `WINDOWS_${year}_${edition.toUpperCase()}`,
          'm5.large',
          `WINDOWS_${edition.toUpperCase()}_${year}_x86_64`,
          windows(year, edition),
        ]),
      ),
    ];
    const minorFor = (family) => (family === 'AL2' ? '1.32' : '1.35');
    const cluster = newCluster();
    cases.forEach(([amiFamily, type], index) =>
      cluster.addNodeGroup(`g${index}`, {
        amiFamily: AmiFamily[amiFamily],
        instanceTypes: types(type),
        version: KubernetesVersion.of(minorFor(amiFamily)),
      }),
    );
    const { templates } = synth(cluster);

    expect(new Set(cases.map((each) => each[2])).size).toBe(22);
    expect(
      cases
        .map((_, index) => templates[`NodeGroup-g${index}`])
        .map((each) => [each.Resources.Group.Properties.AmiType, ...ssmPaths(each)]),
    ).toEqual(cases.map(([family, , amiType, path]) => [amiType, path.replace('V', minorFor(family))]));
  });

  test('a new SSM path is a new parameter, since the CDK CLI keeps old values', () => {
    const idOf = ({ Lookup }) => Lookup.Published.Ref;
    expect(idOf(group({}, { version: KubernetesVersion.V1_36 }))).not.toBe(idOf(group()));
  });

  test('a pinned group reads nothing from SSM', () => {
    const pinned = group({ amiFamily: AmiFamily.BOTTLEROCKET, release: AmiRelease.pinned('1.50.0-0a1b2c3d') });
    expect(pinned.Lookup.Pin).toBe('1.50.0-0a1b2c3d');
    expect(Object.keys(pinned.Parameters)).toEqual(['BootstrapVersion']);
  });

  test('a custom image has no type, version or release, and joins by itself', () => {
    const custom = group({ customImage: IMAGE, labels: { role: 'x' } });
    expect([custom.Group.AmiType, custom.Group.Version, custom.Group.ReleaseVersion]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(custom.LaunchTemplate.LaunchTemplateData.ImageId).toBe(IMAGE);
    expect(userDataOf(custom)).toContain('"cidr": "<ServiceCidr>"');
    expect(userDataOf(custom)).not.toContain('role=x');
  });

  test('a supplied launch template replaces ours, and its version is watched', () => {
    const { Group, LaunchTemplate, Lookup } = group({ launchTemplate: { id: 'lt-12345678', version: '3' } });
    expect([LaunchTemplate, Group.InstanceTypes]).toEqual([undefined, undefined]);
    expect(Lookup.Observed.LaunchTemplate).toEqual({ Id: 'lt-12345678', Version: '3' });
  });

  test('the lookup sees overrides and app-wide tags, which leave the launch template alone', () => {
    const observed = (edit) => {
      const cluster = newCluster();
      edit(cluster.addNodeGroup('g'), cluster.node.root);
      return synth(cluster).templates['NodeGroup-g'].Resources.Lookup.Properties.Observed;
    };
    const plain = observed(() => {});
    const changed = (edit) =>
      Object.entries(observed(edit))
        .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(plain[key]))
        .map(([key]) => key);

    expect(changed((_, app) => Tags.of(app).add('team', 'a'))).toEqual(['Settings']);
    expect(changed((g) => g.cfnNodegroup.addPropertyOverride('Labels.extra', 'x'))).toEqual(['Settings']);
    expect(changed((g) => g.cfnNodegroup.addPropertyOverride('CapacityType', 'SPOT'))).toEqual(['Identity']);
    expect(changed((g) => g.cfnLaunchTemplate.addPropertyOverride('LaunchTemplateData.EbsOptimized', true))).toEqual([
      'LaunchTemplate',
    ]);
  });

  test('a reference to a secret stays out of the custom resource', () => {
    const { Lookup, LaunchTemplate } = group({ preBootstrapCommands: ['login {{resolve:secretsmanager:token}}'] });
    expect(userDataOf({ LaunchTemplate })).toContain('{{resolve:secretsmanager:token}}');
    expect(JSON.stringify(Lookup)).not.toContain('{{resolve:');
  });

  test("a reference to a secret stays out of an Auto Scaling group's size lookup", () => {
    const resources = group({ selfManaged: true, desiredSize: 2, tags: { key: '{{resolve:secretsmanager:key}}' } });
    expect(JSON.stringify(resources.Size)).not.toContain('resolve:');
  });

  test('tokens pass validation', () => {
    const cluster = newCluster();
    const mine = new Stack(cluster.node.root, 'Mine');
    const text = new CfnParameter(mine, 'Text').valueAsString;
    const number = new CfnParameter(mine, 'Number', { type: 'Number' }).valueAsNumber;
    cluster.addNodeGroup('g', {
      minSize: number,
      labels: { a: text },
      instanceTypes: types(text),
      release: AmiRelease.pinned(text),
    });
    const { Group, Lookup } = synth(cluster).templates['NodeGroup-g'].Resources;
    expect(Lookup.Properties.Observed.Settings.Labels.a).toEqual(Group.Properties.Labels.a);
    expect(Group.Properties.ScalingConfig.MaxSize).toEqual(Group.Properties.ScalingConfig.MinSize);
  });
});

describe('roles and rules', () => {
  test('a shared role has one access entry, outside the groups, which import it', () => {
    const cluster = newCluster();
    const mine = new Stack(cluster.node.root, 'Mine');
    const sameRole = (id) => Role.fromRoleArn(mine, id, 'arn:aws:iam::111111111111:role/Nodes');
    cluster.addNodeGroup('a', { role: sameRole('A') });
    cluster.addNodeGroup('b', { role: sameRole('B'), selfManaged: true });
    const app = synth(cluster);
    expect(app.properties('NodeSupport', 'AWS::EKS::AccessEntry')).toMatchObject([{ Type: 'EC2_LINUX' }]);
    expect(app.text['NodeGroup-a'] + app.text['NodeGroup-b']).not.toContain('AWS::EKS::AccessEntry');
    expect(app.templates['NodeGroup-a'].Resources.Group.Properties.NodeRole['Fn::ImportValue']).toMatch(
      /^Cluster-NodeSupport:NodeRoleArn/,
    );
  });

  test('a role and a view of it that takes no grants share their entry', () => {
    const cluster = newCluster();
    const role = cluster.addNodeRole('shared') as Role;
    cluster.addNodeGroup('a', { role });
    cluster.addNodeGroup('b', { role: role.withoutPolicyUpdates() });
    expect(synth(cluster).resources('NodeSupport', 'AWS::EKS::AccessEntry')).toHaveLength(1);
  });

  test('keepNodeRole keeps the entry after the last group has left the role', () => {
    const nodeSupport = (use) => {
      const cluster = newCluster();
      use(cluster, cluster.addNodeRole('shared'));
      return synth(cluster).text.NodeSupport;
    };
    expect(nodeSupport((cluster, role) => cluster.keepNodeRole(role))).toBe(
      nodeSupport((cluster, role) => cluster.addNodeGroup('g', { role })),
    );
  });

  test("another group's own role is refused, and so is one role for Linux and Windows", () => {
    const cluster = newCluster();
    const role = cluster.addNodeRole('shared');
    cluster.addNodeGroup('linux', { role });
    expect(() => cluster.addNodeGroup('b', { role: cluster.addNodeGroup('a').role })).toThrow(
      /belongs to the node group 'a'.*addNodeRole/,
    );
    expect(() => cluster.addNodeGroup('w', { role, amiFamily: AmiFamily.WINDOWS_2022_CORE })).toThrow(
      /Linux and by Windows/,
    );
  });

  test("a group's rules land in its own stack", () => {
    const cluster = newCluster();
    const extra = SecurityGroup.fromSecurityGroupId(new Stack(cluster.node.root, 'Mine'), 'Extra', 'sg-12345678');
    cluster
      .addNodeGroup('g', { securityGroups: [extra] })
      .connections.allowFrom(Peer.ipv4('10.0.0.0/8'), Port.tcp(8080));
    const app = synth(cluster);
    expect(app.properties('NodeGroup-g', 'AWS::EC2::SecurityGroupIngress')).toMatchObject([{ FromPort: 8080 }]);
    expect(
      app.templates['NodeGroup-g'].Resources.LaunchTemplate.Properties.LaunchTemplateData.SecurityGroupIds,
    ).toContain('sg-12345678');
  });
});

describe('Auto Scaling groups', () => {
  test('look up their image, roll one at a time, and leave the size to the autoscaler', () => {
    const result = group({
      selfManaged: true,
      amiFamily: AmiFamily.UBUNTU_2404,
      maxSize: 5,
      autoScaling: { targetGroupArns: ['arn:x'] },
    });
    expect(ssmPaths(result)).toEqual([
      '/aws/service/canonical/ubuntu/eks/24.04/1.35/stable/current/amd64/hvm/ebs-gp3/ami-id',
    ]);
    expect(result.LaunchTemplate.LaunchTemplateData.ImageId).toEqual({ 'Fn::GetAtt': ['Image', 'ImageId'] });
    expect(result.Resources.Group.UpdatePolicy.AutoScalingRollingUpdate).toMatchObject({
      MaxBatchSize: 1,
      MinInstancesInService: 2,
    });
    expect(result.Group.TargetGroupARNs).toEqual(['arn:x']);
    expect(result.Group.DesiredCapacity).toBeUndefined();
  });

  test('drain and wait for Ready where the watcher can run, and warn where it cannot', () => {
    const cluster = newCluster();
    cluster.addNodeGroup('linux', { selfManaged: true });
    cluster.addNodeGroup('rocket', { selfManaged: true, amiFamily: AmiFamily.BOTTLEROCKET });
    const app = synth(cluster);
    const [linux, rocket] = ['linux', 'rocket'].map((name) => app.templates[`NodeGroup-${name}`].Resources.Group);

    expect(linux.Properties.LifecycleHookSpecificationList).toMatchObject([{ HeartbeatTimeout: 900 }]);
    expect([linux, rocket].map((each) => each.UpdatePolicy.AutoScalingRollingUpdate.WaitOnResourceSignals)).toEqual([
      true,
      false,
    ]);
    expect(app.text['NodeGroup-linux']).toContain('autoscaling:CompleteLifecycleAction');
    expect(app.warnings()).toEqual([
      expect.stringContaining('BOTTLEROCKET nodes of an Auto Scaling group are terminated without being drained'),
    ]);
  });

  test('mix instance types and spot, and read the live size when one is declared', () => {
    const { Group, Resources } = group({
      selfManaged: true,
      spot: true,
      desiredSize: 3,
      instanceTypes: types('m5.large', 'm6i.large'),
      autoScaling: { onDemandBaseCapacity: 1 },
    });
    expect(Group.MixedInstancesPolicy).toMatchObject({
      InstancesDistribution: { OnDemandBaseCapacity: 1, OnDemandPercentageAboveBaseCapacity: 0 },
      LaunchTemplate: { Overrides: [{ InstanceType: 'm5.large' }, { InstanceType: 'm6i.large' }] },
    });
    expect(Group.DesiredCapacity).toEqual({ 'Fn::GetAtt': ['Size', 'DesiredSize'] });
    expect(Resources.Size.Type).toBe('Custom::AutoScalingSize');
  });
});

describe('user data keeps text as text', () => {
  const node = {
    selfManaged: true,
    labels: { role: 'web' },
    taints: [{ key: 'a', value: 'b', effect: TaintEffect.NO_SCHEDULE }],
  };
  /** Parsed by Python's email package, as cloud-init does. */
  const mimeParts = (text) => {
    const script =
      'import email,json,sys; print(json.dumps([[p.get_content_type(), p.get_payload(decode=True).decode() if p.get_content_maintype() == "text" else p.get_payload()] for p in email.message_from_string(sys.stdin.buffer.read().decode()).get_payload()]))';
    return JSON.parse(execFileSync('python3', ['-c', script], { input: text }).toString());
  };

  test('AL2023 is MIME with a NodeConfig, whatever the commands hold', () => {
    const commands = [AWKWARD_ASCII, '--KUBE-STACKS', '--KUBE-STACKS-X--'];
    const parts = mimeParts(
      userDataOf(
        group({ ...node, maxPods: 50, kubeletConfig: { providerNote: AWKWARD }, preBootstrapCommands: commands }),
      ),
    );
    expect(parts[0][0]).toBe('application/node.eks.aws');
    expect(parseYaml(parts[0][1]).spec).toEqual({
      cluster: {
        name: 'Cluster',
        apiServerEndpoint: '<Endpoint>',
        certificateAuthority: '<CertificateAuthority>',
        cidr: '<ServiceCidr>',
      },
      kubelet: {
        config: { maxPods: 50, providerNote: AWKWARD },
        flags: ['--node-labels=role=web,kube-stacks/node-group=g', '--register-with-taints=a=b:NoSchedule'],
      },
    });
    expect(parts[1]).toEqual(['text/x-shellscript', `#!/bin/bash\nset -e\n${commands.join('\n')}\n`]);
  });

  test('a script that is not ASCII arrives whole, and still stops at an error', () => {
    const run = (preBootstrapCommands) =>
      execFileSync('bash', ['-c', mimeParts(userDataOf(group({ preBootstrapCommands })))[0][1]]).toString();
    expect(run(["cat <<'END'", 'café → 日本 $HOME', 'END'])).toBe('café → 日本 $HOME\n');
    expect(() => run(['false', 'echo é'])).toThrow();
  });

  test('a managed group says only what the user asked for', () => {
    expect(userDataOf(group())).toBeUndefined();
    expect(parseYaml(mimeParts(userDataOf(group({ maxPods: 110 })))[0][1]).spec).toEqual({
      kubelet: { config: { maxPods: 110 } },
    });
  });

  test('Bottlerocket is TOML', () => {
    const bottlerocketSettings = { motd: AWKWARD, kubernetes: { 'node-labels': { 'example.com/x': 'y' } } };
    expect(
      parseToml(userDataOf(group({ ...node, amiFamily: AmiFamily.BOTTLEROCKET, bottlerocketSettings }))),
    ).toMatchObject({
      settings: {
        motd: AWKWARD,
        kubernetes: {
          'api-server': '<Endpoint>',
          'node-labels': { role: 'web', 'example.com/x': 'y' },
          'node-taints': { a: ['b:NoSchedule'] },
        },
      },
    });
  });

  test("Ubuntu's bootstrap script gets each value as one argument", () => {
    const [[, script]] = mimeParts(
      userDataOf(group({ ...node, amiFamily: AmiFamily.UBUNTU_2204, clusterDns: AWKWARD_ASCII })),
    );
    const words = execFileSync('bash', ['-c', script.replace("'/etc/eks/bootstrap.sh'", "printf '%s\\0'")])
      .toString()
      .split('\0');
    expect(words).toEqual([
      ...[
        'Cluster',
        '--apiserver-endpoint',
        '<Endpoint>',
        '--b64-cluster-ca',
        '<CertificateAuthority>',
        '--dns-cluster-ip',
        AWKWARD_ASCII,
      ],
      ...[
        '--kubelet-extra-args',
        '--node-labels=role=web,kube-stacks/node-group=g --register-with-taints=a=b:NoSchedule',
        '',
      ],
    ]);
  });

  test('Windows is PowerShell', () => {
    const text = userDataOf(
      group({
        ...node,
        amiFamily: AmiFamily.WINDOWS_2022_CORE,
        clusterDns: "it's",
        preBootstrapCommands: ['Write-Host $x'],
      }),
    );
    expect(text).toMatch(
      /^<powershell>\nWrite-Host \$x\n[^]*\n\$DNSClusterIP = 'it''s'\n[^]*\n& \$EKSBootstrapScriptFile -EKSClusterName \$EKSClusterName .*\n<\/powershell>\n$/,
    );
  });

  test("the user's own bootstrap commands can read what to join", () => {
    const bootstrapCommands = ['printf "%s|" "$CLUSTER_NAME" "$API_SERVER_URL" "$NODE_TAINTS" "$CLUSTER_DNS"'];
    const [[, script]] = mimeParts(
      userDataOf(group({ ...node, amiFamily: AmiFamily.UBUNTU_2404, clusterDns: AWKWARD, bootstrapCommands })),
    );
    expect(execFileSync('bash', ['-c', script]).toString()).toBe(`Cluster|<Endpoint>|a=b:NoSchedule|${AWKWARD}|`);
  });
});

describe('bad input names the construct, the value and the remedy', () => {
  test.each([
    ['has space', /^Cluster: node group name "has space" is not valid; use/],
    ['x'.repeat(64), /is not valid; use up to 63/],
    ['control-plane', /is reserved/],
    ['Root', /is reserved/],
    ['taken', /'taken' is already taken; give each/],
    ['Taken', /'Taken' is already taken by 'taken'/],
  ])('the name %s', (name, message) => {
    const cluster = newCluster();
    cluster.addNodeGroup('taken');
    expect(() => cluster.addNodeGroup(name)).toThrow(message);
  });

  const pin = AmiRelease.pinned;
  test.each([
    [{ minSize: 3, maxSize: 2 }, /^Cluster\/NodeGroup-g: minSize 3 is above maxSize 2; lower/],
    [{ minSize: 1, maxSize: 2, desiredSize: 5 }, /desiredSize 5 is outside/],
    [{ maxSize: 1.5 }, /maxSize must be a whole number of at least 1, got 1.5/],
    [
      { instanceTypes: types('m5.large', 'm7g.large') },
      /mixes architectures: m5.large is x86_64 and m7g.large is arm64; .*a group for each/,
    ],
    [{ instanceTypes: types('m5.large', 'g5.xlarge') }, /mixes accelerators/],
    [{ instanceTypes: types('large') }, /instance type "large" is not valid/],
    [
      { amiFamily: AmiFamily.AL2 },
      /AL2 has no images after Kubernetes 1.32, but this node group is on 1.35; use AL2023/,
    ],
    [{ amiFamily: AmiFamily.WINDOWS_2025_CORE, version: KubernetesVersion.V1_34 }, /needs Kubernetes 1.35 or later/],
    [{ amiFamily: AmiFamily.WINDOWS_2022_CORE, instanceTypes: types('m7g.large') }, /no image for arm64 instances/],
    [{ release: pin('1.50.0-0a1b2c3d') }, /'1.50.0-0a1b2c3d' is not a release of AL2023/],
    [{ release: pin('1.34.2-20260115') }, /is for Kubernetes 1.34, but this node group is on 1.35/],
    [{ amiFamily: AmiFamily.BOTTLEROCKET, release: pin('1.35.2-20260115') }, /is not a release of BOTTLEROCKET/],
    [{ amiFamily: AmiFamily.BOTTLEROCKET, release: pin('1.50.0') }, /with its commit hash/],
    [{ selfManaged: true, release: pin('1.35.2-20260115') }, /is not an image id/],
    [
      { labels: { 'node-role.kubernetes.io/worker': 'x' } },
      /'node-role.kubernetes.io\/worker' is reserved; use a prefix of your own/,
    ],
    [{ labels: { 'eks.amazonaws.com/x': 'x' } }, /is reserved/],
    [{ labels: { a: 'b; reboot' } }, /label 'a' has the value "b; reboot", which is not valid/],
    [{ labels: { a: '' } }, /empty value/],
    [{ labels: { a: undefined } }, /label 'a' has no value/],
    [{ version: '1.34' }, /version must be a KubernetesVersion, got "1.34"/],
    [{ version: KubernetesVersion.V1_36 }, /version 1.36 is newer than the control plane's 1.35/],
    [{ version: KubernetesVersion.of('1.31') }, /more than 3 minor versions behind/],
    [{ customImage: IMAGE, release: AmiRelease.latest() }, /release has no meaning with customImage/],
    [{ amiFamily: AmiFamily.BOTTLEROCKET, preBootstrapCommands: ['ls'] }, /Bottlerocket has none/],
    [{ bottlerocketSettings: {} }, /is for Bottlerocket, not AL2023/],
    [
      { amiFamily: AmiFamily.WINDOWS_2022_CORE, preBootstrapCommands: ['"</powershell>"'] },
      /would break the Windows user data/,
    ],
    [{ preBootstrapCommands: ['x'.repeat(17_000)] }, /EC2's limit is 16384/],
    [{ launchTemplate: { id: 'lt-12345678' }, disk: {} }, /disk cannot change a supplied launchTemplate/],
    [{ selfManaged: true, nodeRepair: true }, /nodeRepair is for EKS managed groups/],
    [{ autoScaling: {} }, /set selfManaged/],
    [{ subnets: { availabilityZones: ['eu-west-1a'] } }, /name the zones in network.availabilityZones/],
    [{ tags: { 'aws:x': 'y' } }, /tags has the key "aws:x"/],
  ])('case %#', (options, message) => expect(() => newCluster().addNodeGroup('g', options as any)).toThrow(message));
});
