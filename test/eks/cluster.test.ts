import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Port, SecurityGroup, SubnetType, Vpc } from 'aws-cdk-lib/aws-ec2';
import { AccountRootPrincipal, PolicyStatement, Role } from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import { CfnOutput, CfnParameter, Stack, Stage } from 'aws-cdk-lib/core';
import {
  AccessEntryType,
  AccessPolicy,
  AmiFamily,
  AmiRelease,
  ControlPlaneLog,
  ControlPlaneStack,
  EksCluster,
  EndpointAccess,
  IpFamily,
  KubernetesVersion,
  NetworkStack,
  NodeGroupStack,
  StackLayout,
  TaintEffect,
  UpgradePolicy,
} from '../../src';
import { ADMIN, newApp, newCluster, scratchFolder, synth } from './apps';

const inRegion = (region) => ({ env: { account: '111111111111', region } });
const imports = (name) => ({ 'Fn::ImportValue': name });

function importedVpc(app, zones = ['eu-west-1a', 'eu-west-1b']) {
  return Vpc.fromVpcAttributes(new Stack(app, 'Mine'), 'Vpc', {
    vpcId: 'vpc-12345678',
    availabilityZones: zones,
    privateSubnetIds: ['subnet-11111111', 'subnet-22222222'],
    privateSubnetRouteTableIds: ['rtb-11111111', 'rtb-22222222'],
  });
}

describe('stacks', () => {
  test('the default cluster is six stacks in order, with one function, no asset and no context lookup', () => {
    const cluster = newCluster();
    const general = cluster.addNodeGroup('general');
    const app = synth(cluster);

    expect(app.assembly.stacks.map((stack) => [stack.hierarchicalId.split(' ')[0], stack.stackName])).toEqual(
      ['Network', 'Support', 'ControlPlane', 'NodeSupport', 'NodeGroup-general', 'Addons'].map((id) => [
        `Cluster/${id}`,
        `Cluster-${id}`,
      ]),
    );
    expect(cluster.node.findChild('Network')).toBeInstanceOf(NetworkStack);
    expect(cluster.node.findChild('ControlPlane')).toBeInstanceOf(ControlPlaneStack);
    expect(general.stack).toBeInstanceOf(NodeGroupStack);
    expect(app.dependencies('ControlPlane').sort()).toEqual(['Network', 'Support']);
    expect(app.everywhere('AWS::Lambda::Function')).toHaveLength(1);
    expect(app.files().filter((name) => name.startsWith('asset.'))).toEqual([]);
    expect(app.assembly.manifest.missing).toBeUndefined();
    expect(app.warnings()).toEqual([]);
    expect(app.assembly.getStackByName('Cluster-NodeGroup-general').tags).toEqual({
      'kube-stacks:format': '1',
      'kube-stacks:cluster': 'Cluster',
      'kube-stacks:role': 'node-group',
      'kube-stacks:node-group': 'general',
    });
  });

  test('the manifest describes parts, groups and add-ons, and says where the cluster is declared', () => {
    const cluster = newCluster({ rollbackOnFailure: false });
    cluster.addNodeGroup('general', {
      minSize: 1,
      maxSize: 4,
      labels: { a: new CfnParameter(new Stack(cluster.node.root, 'Mine'), 'P').valueAsString },
    });
    const app = synth(cluster);
    const manifest = app.manifest();

    expect(manifest).toMatchObject({ format: 1, name: 'Cluster', kind: 'eks', layout: 'separate', version: '1.35' });
    expect(manifest.declaredAt).toMatch(/^test.eks.apps\.ts:\d+$/);
    expect(manifest.parts.find((part) => part.role === 'control-plane')).toMatchObject({
      rollbackOnFailure: false,
      dependsOn: ['Network', 'Support'],
    });
    expect(manifest.nodeGroups).toMatchObject([
      { name: 'general', amiType: 'AL2023_x86_64_STANDARD', maxSize: 4, labels: { a: '(set at deploy time)' } },
    ]);
    expect(app.dependencies('Support')).toEqual([]);
  });

  test('names that differ only in punctuation get different stacks, and a stage names its cluster', () => {
    const cluster = newCluster({}, new Stage(newApp(), 'Prod') as any);
    const names = ['a-b', 'a_b'].map((name) => cluster.addNodeGroup(name).stack.stackName);
    expect(cluster.clusterName).toBe('Prod-Cluster');
    expect(names).toEqual([
      'Prod-Cluster-NodeGroup-a-b',
      expect.stringMatching(/^Prod-Cluster-NodeGroup-a-b-[0-9a-f]{8}$/),
    ]);
  });

  test('a NodeGroupStack anywhere in the app is the same stack as one from addNodeGroup', () => {
    const [added, placed] = [newCluster(), newCluster()];
    added.addNodeGroup('g', { maxSize: 5 });
    const stack = new NodeGroupStack(placed.node.root, 'Elsewhere', {
      cluster: placed,
      nodeGroupName: 'g',
      maxSize: 5,
    });
    expect(stack.stackName).toBe('Cluster-NodeGroup-g');
    expect(synth(placed).text.Elsewhere).toBe(synth(added).text['NodeGroup-g']);
  });

  test("a user's stack imports the cluster's fixed exports and follows it", () => {
    const cluster = newCluster();
    const mine = new Stack(cluster.node.root, 'Mine');
    new CfnOutput(mine, 'Endpoint', { value: cluster.clusterEndpoint });
    cluster.connections.allowTo(new SecurityGroup(mine, 'Database', { vpc: cluster.vpc }), Port.tcp(5432));
    const app = synth(cluster);

    expect(app.templates.Mine.Outputs.Endpoint.Value).toEqual(imports('Cluster-ControlPlane:Endpoint'));
    expect(app.dependencies('Mine')).toEqual(expect.arrayContaining(['ControlPlane', 'Network']));
    expect(app.text.ControlPlane).toBe(synth(newCluster()).text.ControlPlane);
  });

  test('the nested layout reads SSM only in the root, and tells the guard where the groups are', () => {
    const cluster = newCluster({ layout: StackLayout.NESTED, dataPlaneVersion: KubernetesVersion.V1_34 });
    cluster.addNodeGroup('g');
    const app = synth(cluster);
    const { Root, ...children } = app.templates;

    expect(app.assembly.stacks.map((stack) => stack.stackName)).toEqual(['Cluster-Root']);
    expect(app.resources('Root', 'AWS::CloudFormation::Stack')).toHaveLength(6);
    expect(Object.values(Root.Parameters).map((parameter: any) => parameter.Default)).toContain(
      '/aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/release_version',
    );
    expect(JSON.stringify(children)).not.toMatch(/AWS::SSM::Parameter::Value|resolve:ssm:|Fn::ImportValue/);
    expect(Root.Resources.ControlPlane.Properties.Parameters.DataPlaneVersion).toBe('1.34');
    expect(() => new NodeGroupStack(cluster.node.root, 'X', { cluster, nodeGroupName: 'x' })).toThrow(
      /needs StackLayout.SEPARATE/,
    );
  });

  test('the inline layout is one template in which groups follow the add-ons that they need', () => {
    const cluster = newCluster({ layout: StackLayout.INLINE });
    cluster.addNodeGroup('g');
    const app = synth(cluster);
    const idOf = (addon) =>
      Object.entries<any>(app.templates.Host.Resources).find(
        ([, r]) => r.Type === 'AWS::EKS::Addon' && r.Properties.AddonName === addon,
      )![0];

    expect(Object.keys(app.templates)).toEqual(['Host']);
    expect(app.resources('Host', 'AWS::EKS::Nodegroup')[0].DependsOn).toContain(idOf('vpc-cni'));
    expect(app.templates.Host.Resources[idOf('coredns')].DependsOn).toContainEqual(
      expect.stringMatching(/^ClusterNodeGroupg[0-9A-F]{8}$|^ClusterNodeGroupgGroup/),
    );
    expect(
      () => new EksCluster(newApp(), 'C', { version: KubernetesVersion.V1_35, layout: StackLayout.INLINE }),
    ).toThrow(/needs an enclosing stack/);
  });

  test("one template's limit on dynamic references is refused at synthesis", () => {
    const cluster = newCluster({ layout: StackLayout.NESTED });
    for (let index = 0; index < 60; index++) cluster.addNodeGroup(`g${index}`);
    expect(() => cluster.addNodeGroup('more')).toThrow(
      /NodeGroup-more: one template takes at most 60 dynamic references/,
    );
  });
});

describe('network', () => {
  const zonesOf = (props) =>
    synth(newCluster(props))
      .properties('Network', 'AWS::EC2::Subnet')
      .filter((subnet) => !subnet.MapPublicIpOnLaunch)
      .map((subnet) => subnet.AvailabilityZoneId ?? subnet.AvailabilityZone);

  test('has three zones of public and private subnets, tagged for load balancers', () => {
    const app = synth(newCluster(inRegion('eu-west-1')));
    const subnets = app.properties('Network', 'AWS::EC2::Subnet');
    expect(
      subnets.map((subnet) => [subnet.CidrBlock, subnet.Tags.find((tag) => tag.Key.startsWith('kubernetes.io')).Key]),
    ).toEqual([
      ...['192', '200', '208'].map((third) => [`10.0.${third}.0/21`, 'kubernetes.io/role/elb']),
      ...['0', '32', '64'].map((third) => [`10.0.${third}.0/19`, 'kubernetes.io/role/internal-elb']),
    ]);
    expect(subnets[2].AvailabilityZone).toEqual({ 'Fn::Select': [2, { 'Fn::GetAZs': '' }] });
    expect(app.resources('Network', 'AWS::EC2::NatGateway')).toHaveLength(3);
    expect(app.assembly.manifest.missing).toBeUndefined();
  });

  test.each([
    ['us-east-1', ['use1-az1', 'use1-az2', 'use1-az4']],
    ['us-west-1', ['usw1-az1', 'usw1-az3']],
    ['ca-central-1', ['cac1-az1', 'cac1-az2', 'cac1-az4']],
  ])('in %s it avoids the zone that EKS refuses, with or without an env', (region, ids) => {
    expect(zonesOf(inRegion(region))).toEqual(ids);

    const { Conditions } = synth(newCluster()).templates.Network;
    const holds = (condition) => JSON.stringify(Conditions[condition]).includes(`"${region}"`);
    const evaluate = (value) =>
      value['Fn::If'] ? evaluate(value['Fn::If'][holds(value['Fn::If'][0]) ? 1 : 2]) : value;
    expect([...new Set(zonesOf({}).map(evaluate))]).toEqual(ids);
  });

  test('takes named zones and a NAT count, and every private subnet keeps a way out', () => {
    const network = { availabilityZones: ['eu-west-1c', 'eu-west-1a'], natGateways: 1 };
    const routes = synth(newCluster({ network })).properties('Network', 'AWS::EC2::Route');
    expect(zonesOf({ network })).toEqual(['eu-west-1c', 'eu-west-1a']);
    expect(routes.flatMap((route) => route.NatGatewayId?.Ref ?? [])).toEqual(['NatGateway1', 'NatGateway1']);
  });

  test('without internet access it has endpoints and no gateway', () => {
    const app = synth(
      newCluster({ network: { internetAccess: false, endpoints: ['logs'] }, endpointAccess: EndpointAccess.PRIVATE }),
    );
    const services = app
      .properties('Network', 'AWS::EC2::VPCEndpoint')
      .map(({ ServiceName }) => ServiceName['Fn::Join'][1][2]);
    expect(services).toEqual([
      '.s3',
      '.ec2',
      '.ecr.api',
      '.ecr.dkr',
      '.sts',
      '.eks-auth',
      '.autoscaling',
      '.cloudformation',
      '.logs',
    ]);
    expect(app.text.Network).not.toMatch(/InternetGateway|NatGateway/);
  });

  test('an IPv6 cluster gets IPv6 subnets and the CNI permissions for them', () => {
    const cluster = newCluster({ ipFamily: IpFamily.IPV6 });
    cluster.addNodeGroup('g');
    const app = synth(cluster);
    expect(app.properties('Network', 'AWS::EC2::Subnet').map((subnet) => subnet.AssignIpv6AddressOnCreation)).toEqual(
      Array(6).fill(true),
    );
    expect(app.resources('Network', 'AWS::EC2::EgressOnlyInternetGateway')).toHaveLength(1);
    expect(app.text['NodeGroup-g']).toContain('ec2:AssignIpv6Addresses');
    expect(app.text['NodeGroup-g']).not.toContain('AmazonEKS_CNI_Policy');
  });

  test("a user's VPC leaves out the network stack and lends its environment", () => {
    const app = newApp();
    const vpc = new Vpc(new Stack(app, 'Mine', inRegion('eu-west-1')), 'Vpc', {
      availabilityZones: undefined,
      maxAzs: 2,
    });
    const cluster = newCluster({ vpc, controlPlaneSubnets: { subnetType: SubnetType.PUBLIC } }, app);
    const result = synth(cluster);
    expect(result.templates.Network).toBeUndefined();
    expect(cluster.stacks.map((stack) => stack.region)).toEqual(Array(3).fill('eu-west-1'));
    expect(
      JSON.stringify(result.properties('ControlPlane', 'AWS::EKS::Cluster')[0].ResourcesVpcConfig.SubnetIds),
    ).toContain('PublicSubnet2');
  });
});

describe('control plane', () => {
  test('takes its settings, and follows its guard and its log group', () => {
    const app = newApp();
    const keyArn = 'arn:aws:kms:eu-west-1:111111111111:key/11111111-1111-1111-1111-111111111111';
    const result = synth(
      newCluster(
        {
          publicAccessCidrs: ['203.0.113.0/24'],
          logs: [ControlPlaneLog.AUDIT],
          logRetention: RetentionDays.ONE_WEEK,
          secretsEncryptionKey: Key.fromKeyArn(new Stack(app, 'Mine'), 'Key', keyArn),
          deletionProtection: true,
          upgradePolicy: UpgradePolicy.STANDARD,
        },
        app,
      ),
    );
    const { Resources, Outputs } = result.templates.ControlPlane;

    expect(Resources.Cluster.Properties).toMatchObject({
      Name: 'Cluster',
      Version: '1.35',
      AccessConfig: { AuthenticationMode: 'API', BootstrapClusterCreatorAdminPermissions: false },
      ResourcesVpcConfig: {
        EndpointPrivateAccess: true,
        EndpointPublicAccess: true,
        PublicAccessCidrs: ['203.0.113.0/24'],
      },
      Logging: { ClusterLogging: { EnabledTypes: [{ Type: 'audit' }] } },
      EncryptionConfig: [{ Provider: { KeyArn: keyArn }, Resources: ['secrets'] }],
      DeletionProtection: true,
      UpgradePolicy: { SupportType: 'STANDARD' },
    });
    expect(Resources.Cluster.DependsOn).toEqual(expect.arrayContaining(['Guard', 'Logs']));
    expect(Resources.Logs.Properties).toEqual({ LogGroupName: { Ref: 'LogsName' }, RetentionInDays: 7 });
    expect(Resources.Logs).toMatchObject({ DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' });
    expect(Resources.LogsName).toMatchObject({
      DependsOn: ['Guard'],
      Properties: { Name: '/aws/eks/Cluster/cluster', RetentionDays: 7 },
    });
    expect(JSON.stringify(Outputs.KubeconfigCommand)).toContain('aws eks update-kubeconfig');
  });

  test('the guard sees every change but that of the version', () => {
    const settings = (props, edit = (_cluster) => {}) => {
      const cluster = newCluster(props);
      edit(cluster);
      return synth(cluster).templates.ControlPlane.Resources.Guard.Properties.Settings;
    };
    const plain = settings({});
    expect(settings({ version: KubernetesVersion.V1_36 })).toBe(plain);
    expect(settings({ adminRoleArns: [`${ADMIN}2`] })).not.toBe(plain);
    expect(settings({}, (cluster) => cluster.cfnCluster.addPropertyOverride('Force', true))).not.toBe(plain);
  });

  test('grants to one principal share an entry, and the wider scope wins', () => {
    const cluster = newCluster({ adminRoleArns: [] });
    const team = 'arn:aws:iam::111111111111:role/Team';
    cluster.grantAccess(team, {
      policies: [AccessPolicy.edit(['a']), AccessPolicy.view(['a'])],
      kubernetesGroups: ['team'],
    });
    cluster.grantAccess(team, { policies: [AccessPolicy.edit(['b']), AccessPolicy.view()] });
    const app = synth(cluster);

    expect(app.properties('ControlPlane', 'AWS::EKS::AccessEntry')).toMatchObject([
      {
        PrincipalArn: team,
        KubernetesGroups: ['team'],
        AccessPolicies: [
          { AccessScope: { Type: 'namespace', Namespaces: ['a', 'b'] } },
          { AccessScope: { Type: 'cluster' } },
        ],
      },
    ]);
    expect(app.warnings()).toEqual([expect.stringContaining('no administrator')]);
  });

  test('roles of two stacks get an entry each, although their logical ids are the same', () => {
    const app = newApp();
    const [dev, ops] = ['Dev', 'Ops'].map(
      (id) => new Role(new Stack(app, id), 'Team', { assumedBy: new AccountRootPrincipal() }),
    );
    const cluster = newCluster({ adminRoleArns: [] }, app);
    const entry = cluster.grantAccess(dev.roleArn, { policies: [AccessPolicy.edit(['shop'])] });
    expect(cluster.grantAccess(ops.roleArn, { policies: [AccessPolicy.clusterAdmin()] })).not.toBe(entry);
    expect(cluster.grantAccess(dev.roleArn, { kubernetesGroups: ['dev'] })).toBe(entry);
    const entries = synth(cluster).properties('ControlPlane', 'AWS::EKS::AccessEntry');
    expect(entries.map(({ AccessPolicies }) => AccessPolicies.length)).toEqual([1, 1]);
  });

  test("a pod's role gets its entry in NodeSupport, and a group's role cannot have a second", () => {
    const cluster = newCluster({ adminRoleArns: [] });
    const policies = [AccessPolicy.clusterAdmin()];
    cluster.grantAccess(cluster.addPodIdentity({ kubernetesNamespace: 'ci', serviceAccount: 'cd' }).roleArn, {
      policies,
    });
    const { role } = cluster.addNodeGroup('g');
    expect(() => cluster.grantAccess(role.roleArn, { policies })).toThrow(
      /node group 'g' already has an access entry for its nodes/,
    );
    const app = synth(cluster);
    expect(['ControlPlane', 'NodeSupport'].map((id) => app.resources(id, 'AWS::EKS::AccessEntry').length)).toEqual([
      0, 1,
    ]);
  });

  test('a node group beside Auto Mode is told which add-ons it lacks', () => {
    const cluster = newCluster({ autoMode: {}, defaultAddons: ['coredns'] });
    cluster.addNodeGroup('g');
    expect(synth(cluster).warnings()).toEqual([expect.stringContaining('without vpc-cni, kube-proxy; add')]);
  });

  test('Auto Mode turns on its three capabilities and needs no add-on', () => {
    const app = synth(newCluster({ autoMode: {} }));
    expect(app.properties('ControlPlane', 'AWS::EKS::Cluster')).toMatchObject([
      {
        ComputeConfig: { Enabled: true, NodePools: ['general-purpose', 'system'] },
        StorageConfig: { BlockStorage: { Enabled: true } },
        KubernetesNetworkConfig: { ElasticLoadBalancing: { Enabled: true } },
      },
    ]);
    expect(app.text.ControlPlane).toContain('sts:TagSession');
    expect(app.everywhere('AWS::EKS::Addon')).toEqual([]);
    expect(Object.keys(app.templates.NodeSupport.Resources)).not.toEqual([]);
  });

  test("the function may write only the cluster's own parameters", () => {
    const [role] = synth(newCluster()).properties('Support', 'AWS::IAM::Role');
    const writes = role.Policies[0].PolicyDocument.Statement.filter((statement) =>
      [statement.Action].flat().some((action) => !/:(Describe|Get)|^logs:/.test(action)),
    );
    expect(role.ManagedPolicyArns).toBeUndefined();
    expect(writes.map((statement) => statement.Resource['Fn::Join'][1].at(-1))).toEqual([
      ':parameter/kube-stacks/Cluster/*',
    ]);
  });
});

describe('add-ons', () => {
  const names = (app, id) => app.properties(id, 'AWS::EKS::Addon').map((addon) => addon.AddonName);

  test('those that need nodes are absent until something can run them', () => {
    const cluster = newCluster();
    cluster.addNodeGroup('windows', { amiFamily: AmiFamily.WINDOWS_2022_CORE });
    cluster.addNodeGroup('empty', { minSize: 0 });
    const app = synth(cluster);
    expect(names(app, 'NodeSupport')).toEqual(['vpc-cni', 'kube-proxy', 'eks-pod-identity-agent']);
    expect(app.templates.Addons).toBeUndefined();
    expect(app.warnings()).toEqual([
      expect.stringContaining('no Linux node group starts with a node, so coredns will not be installed'),
    ]);
    expect(app.properties('NodeSupport', 'AWS::EKS::Addon')[0].ConfigurationValues).toBe(
      '{"enableWindowsIpam":"true"}',
    );
  });

  test("an edit to one runs its version's lookup again", () => {
    const lookup = (options) => {
      const cluster = newCluster({ defaultAddons: [] });
      cluster.addAddon('vpc-cni', options);
      return synth(cluster).properties('NodeSupport', 'Custom::AddonVersion');
    };
    expect(lookup({ configuration: { a: 1 } })).not.toEqual(lookup({}));
  });

  test('they wait for a group that CoreDNS tolerates, and for no later one', () => {
    const cluster = newCluster();
    cluster.addNodeGroup('tainted', { taints: [{ key: 'gpu', effect: TaintEffect.NO_SCHEDULE }] });
    cluster.addNodeGroup('open');
    cluster.addNodeGroup('later');
    const dependencies = synth(cluster).dependencies('Addons');
    expect(dependencies).toContain('NodeGroup-open');
    expect(dependencies).not.toContain('NodeGroup-later');
  });

  test('a Fargate profile for kube-system can run them, and profiles are made one at a time', () => {
    const cluster = newCluster();
    cluster.addFargateProfile('apps', { selectors: [{ kubernetesNamespace: 'apps', labels: { on: 'fargate' } }] });
    expect(cluster.findAddon('coredns')).toBeUndefined();
    cluster.addFargateProfile('system', { selectors: [{ kubernetesNamespace: 'kube-*' }] });
    const app = synth(cluster);
    const [first, second] = app.resources('NodeSupport', 'AWS::EKS::FargateProfile');
    expect(names(app, 'Addons')).toEqual(['coredns']);
    expect(first.Properties.Selectors).toEqual([{ Namespace: 'apps', Labels: [{ Key: 'on', Value: 'fargate' }] }]);
    expect(second.DependsOn).toEqual([expect.stringContaining('Fargateapps')]);
  });

  test('any add-on takes configuration, a version and a pod identity role, and a default one keeps its logical id', () => {
    const cluster = newCluster();
    cluster.addAddon('vpc-cni', { version: 'v1.20.0-eksbuild.1', configuration: { env: { A: '"quoted"' } } });
    cluster.addAddon('aws-ebs-csi-driver', { podIdentities: [{ serviceAccount: 'ebs-csi-controller-sa' }] });
    cluster.addNodeGroup('g');
    const app = synth(cluster);
    const cniId = (result) =>
      Object.keys(result.templates.NodeSupport.Resources).find((id) => /^Addonvpccni[0-9A-F]{8}$/.test(id));
    const cni = app.templates.NodeSupport.Resources[cniId(synth(newCluster()))!].Properties;

    expect(cni.AddonVersion).toBe('v1.20.0-eksbuild.1');
    expect(JSON.parse(cni.ConfigurationValues)).toEqual({ env: { A: '"quoted"' } });
    expect(app.properties('NodeSupport', 'Custom::AddonVersion').map((lookup) => lookup.AddonName)).toEqual([
      'kube-proxy',
      'eks-pod-identity-agent',
    ]);
    expect(app.properties('Addons', 'AWS::EKS::Addon')[1].PodIdentityAssociations).toMatchObject([
      { ServiceAccount: 'ebs-csi-controller-sa' },
    ]);
    expect(JSON.stringify(app.properties('Addons', 'AWS::IAM::Role'))).toContain('pods.eks.amazonaws.com');
  });

  test("an add-on's service account role sits beside it, so NodeSupport exports nothing for it", () => {
    const cluster = newCluster();
    cluster.addNodeGroup('g');
    cluster.addAddon('aws-ebs-csi-driver', {
      serviceAccountRoleOptions: { kubernetesNamespace: 'kube-system', serviceAccount: 'ebs' },
    });
    const app = synth(cluster);
    expect(app.text.Addons).toContain('system:serviceaccount:kube-system:ebs');
    expect(app.resources('NodeSupport', 'AWS::IAM::OIDCProvider')).toHaveLength(1);
    expect(app.text.NodeSupport).not.toContain('"Export"');
  });

  test('service accounts get roles through pod identity and through the OIDC provider', () => {
    const cluster = newCluster();
    const statement = new PolicyStatement({
      actions: ['sqs:ReceiveMessage'],
      resources: ['arn:aws:sqs:eu-west-1:111111111111:q'],
    });
    cluster.addPodIdentity({ kubernetesNamespace: 'apps', serviceAccount: 'web' }).addToPrincipalPolicy(statement);
    cluster.addServiceAccountRole({ kubernetesNamespace: 'apps', serviceAccount: 'old' });
    const app = synth(cluster);
    const trust = app.properties('NodeSupport', 'AWS::IAM::Role')[1].AssumeRolePolicyDocument['Fn::Join'][1];
    const policy = JSON.parse(trust.map((piece) => (typeof piece === 'string' ? piece : 'X')).join(''));

    expect(app.properties('NodeSupport', 'AWS::EKS::PodIdentityAssociation')).toMatchObject([
      { Namespace: 'apps', ServiceAccount: 'web' },
    ]);
    expect(app.text.NodeSupport).toContain('sqs:ReceiveMessage');
    expect(app.resources('NodeSupport', 'AWS::IAM::OIDCProvider')).toHaveLength(1);
    expect(policy.Statement[0].Condition.StringEquals).toEqual({
      'X:aud': 'sts.amazonaws.com',
      'X:sub': 'system:serviceaccount:apps:old',
    });
  });
});

test("a shared value can stand in an add-on's configuration", () => {
  const cluster = newCluster();
  cluster.addAddon('vpc-cni', { configuration: { vpc: cluster.vpc.vpcId } });
  expect(synth(cluster).properties('NodeSupport', 'AWS::EKS::Addon')).toContainEqual(
    expect.objectContaining({
      ConfigurationValues: { 'Fn::Join': ['', ['{"vpc":"', { 'Fn::ImportValue': 'Cluster-Network:VpcId' }, '"}']] },
    }),
  );
});

describe('the lock file', () => {
  const release = '1.35.0-20260115';
  function lockedCluster(content, props = {}, context = {}) {
    const lockFile = join(scratchFolder(), 'kube-stacks.lock.json');
    writeFileSync(lockFile, JSON.stringify({ format: 1, ...content }));
    return newCluster({ lockFile, release: AmiRelease.locked(), ...props }, newApp(context));
  }

  test('supplies releases and add-on versions, and nothing is read from SSM', () => {
    const content = {
      releases: { '1.35': { AL2023_x86_64_STANDARD: release } },
      addons: { '1.35': { coredns: 'v1.12.0-eksbuild.1' } },
    };
    const cluster = lockedCluster(content, { lockAddonVersions: true, defaultAddons: ['coredns'] });
    cluster.addNodeGroup('g');
    const app = synth(cluster);
    expect(app.templates['NodeGroup-g'].Resources.Lookup.Properties.Pin).toBe(release);
    expect(Object.keys(app.templates['NodeGroup-g'].Parameters)).toEqual(['BootstrapVersion']);
    expect(app.properties('Addons', 'AWS::EKS::Addon')[0].AddonVersion).toBe('v1.12.0-eksbuild.1');
  });

  test('an entry for another minor names the command, unless that command is asking', () => {
    const content = { releases: { '1.34': { AL2023_x86_64_STANDARD: '1.34.0-20260115' } } };
    expect(() => lockedCluster(content).addNodeGroup('g')).toThrow(
      /no entry for AL2023_x86_64_STANDARD on Kubernetes 1.35, only for 1.34; run 'kube-stacks lock'/,
    );
    const locking = lockedCluster(content, {}, { 'kube-stacks:locking': true });
    locking.addNodeGroup('g');
    expect(synth(locking).manifest().nodeGroups[0].release).toMatchObject({
      policy: 'locked',
      parameter: expect.stringContaining('/1.35/'),
    });
  });

  test('a newer format is refused', () => {
    expect(() => lockedCluster({ format: 2 }).addNodeGroup('g')).toThrow(/has format 2.*upgrade cdk-kube-stacks/);
  });
});

test('groups and add-ons attach to a cluster made elsewhere, without owning it', () => {
  const app = newApp();
  const cluster = EksCluster.fromAttributes(app, 'Theirs', {
    clusterName: 'prod',
    version: KubernetesVersion.V1_35,
    vpc: importedVpc(app),
    clusterSecurityGroupId: 'sg-12345678',
  });
  new NodeGroupStack(app, 'Batch', { cluster, nodeGroupName: 'batch' });
  cluster.addAddon('metrics-server');
  const result = synth(cluster);

  expect(result.everywhere('AWS::EKS::Cluster')).toEqual([]);
  expect(result.everywhere('AWS::EKS::Addon').map((addon) => addon.Properties.AddonName)).toEqual(['metrics-server']);
  expect(result.properties('Batch', 'AWS::EKS::Nodegroup')).toMatchObject([
    { ClusterName: 'prod', Subnets: ['subnet-11111111', 'subnet-22222222'] },
  ]);
  expect(result.manifest().kind).toBe('attached');
});

describe('bad input names the construct, the value and the remedy', () => {
  test.each([
    [{ version: '1.35' }, /^Cluster: version must be a KubernetesVersion, got "1.35"; use/],
    [{ version: KubernetesVersion.of('1.35.2') }, /^Cluster: version 1.35.2 has a patch number.*of\('1.35'\)/],
    [{ dataPlaneVersion: KubernetesVersion.V1_36 }, /dataPlaneVersion 1.36 is newer than the control plane's 1.35/],
    [{ clusterName: 'my cluster' }, /clusterName "my cluster" is not valid; use/],
    [
      { network: { availabilityZones: ['eu-west-1a'] } },
      /^Cluster\/Network: availabilityZones must name 2 to 6 different zones, got \[eu-west-1a\]/,
    ],
    [
      { ...inRegion('eu-west-1'), network: { availabilityZones: ['eu-west-1a', 'us-east-1b'] } },
      /'us-east-1b'.*write it as 'eu-west-1a'/,
    ],
    [{ network: { cidr: '10.0.0.1/16' } }, /cidr must be an IPv4 network.*'10.0.0.1\/16'/],
    [{ network: { natGateways: 9 } }, /natGateways must be a whole number from 0 to 3, got 9/],
    [
      { adminRoleArns: ['arn:aws:sts::111111111111:assumed-role/Admin/me'] },
      /assumed-role.* is not the ARN of an IAM role or user/,
    ],
    [{ publicAccessCidrs: [] }, /publicAccessCidrs is empty/],
    [{ publicAccessCidrs: ['everyone'] }, /publicAccessCidrs "everyone" is not an IPv4 network/],
    [
      { endpointAccess: EndpointAccess.PRIVATE, publicAccessCidrs: ['203.0.113.0/24'] },
      /no meaning with EndpointAccess.PRIVATE/,
    ],
    [{ serviceIpv4Cidr: '10.0.64.0/20' }, /overlaps the VPC's 10.0.0.0\/16/],
  ])('%j', (props, message) => expect(() => newCluster(props)).toThrow(message));

  test("settings for a role that is supplied, such as Auto Mode's", () => {
    const app = newApp();
    const nodeRole = Role.fromRoleArn(new Stack(app, 'Mine'), 'Role', ADMIN);
    expect(() => newCluster({ autoMode: { nodeRole, nodeRoleOptions: { roleName: 'nodes' } } }, app)).toThrow(
      'Cluster: nodeRoleOptions cannot change the existing role that you pass as nodeRole; leave one of them out',
    );
  });

  test('one name for two clusters, unless their environments differ', () => {
    const app = newApp();
    const add = (id, region) =>
      new EksCluster(app, id, { version: KubernetesVersion.V1_35, clusterName: 'prod', env: { region } });
    add('A', 'eu-west-1');
    add('B', 'eu-west-2');
    expect(() => add('C', 'eu-west-1')).toThrow(/^C: clusterName 'prod' is taken by A, .*own clusterName or env/);
  });

  test('administrators as one token', () => {
    const adminRoleArns = new CfnParameter(new Stack(), 'Admins', { type: 'CommaDelimitedList' }).valueAsList;
    expect(() => newCluster({ adminRoleArns })).toThrow(/^Cluster: adminRoleArns is a list token, .*Fn.select/);
  });

  test('subnets in one zone', () => {
    const app = newApp();
    expect(() => newCluster({ vpc: importedVpc(app, ['eu-west-1a']) }, app)).toThrow(
      /^Cluster\/ControlPlane: .*1 zone, and EKS needs two/,
    );
  });

  test('grants and add-ons', () => {
    const cluster = newCluster();
    cluster.addAddon('coredns');
    expect(() => cluster.addAddon('coredns')).toThrow(/'coredns' is declared twice/);
    expect(() => cluster.addAddon('x', { version: 'latest' })).toThrow(/version 'latest'/);
    expect(() => cluster.grantAccess(ADMIN, { kubernetesGroups: ['system:masters'] })).toThrow(
      /AccessPolicy.clusterAdmin/,
    );
    expect(() => cluster.grantAccess(ADMIN, { entryType: AccessEntryType.EC2_LINUX })).toThrow(/takes no policies/);
    expect(() => KubernetesVersion.of('v1.35')).toThrow(/"v1.35" is not a Kubernetes version/);
  });
});
