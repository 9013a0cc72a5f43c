import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIFFERENCES } from '../../src/config/differences';
import { formatFinding } from '../../src/config/findings';
import { findingsOf } from './findings-of';

const ROLE = '"arn:aws:iam::111111111111:role/N"';
const policies = (...names: string[]) => `[${names.map((name) => `"arn:aws:iam::aws:policy/${name}"`).join(', ')}]`;
const NODE_POLICIES = ['AmazonEKSWorkerNodePolicy', 'AmazonEKS_CNI_Policy', 'AmazonEC2ContainerRegistryReadOnly'];
const SUBNETS = `subnets: {private: {a: {id: subnet-000000a1}, b: {id: subnet-000000b1}}, public: {a: {id: subnet-000000a2}}}`;
const OIDC = 'iam: {withOIDC: true}\n';
const AUTO_MODE = 'autoModeConfig: {enabled: true}\n';
const CNI_ROLE = `addons: [{name: vpc-cni, attachPolicyARNs: ${policies('AmazonEKS_CNI_Policy')}}]\n`;
const KEY = join(__dirname, 'fixtures/nodes.pub');

const managed = (fields = '') => `managedNodeGroups: [{name: pool, ${fields}}]`;
const unmanaged = (fields = '') => `nodeGroups: [{name: pool, ${fields}}]`;
const addon = (name: string, fields = '') => `addons: [{name: ${name}, ${fields}}]`;
const identity = (fields: string) =>
  `iam: {podIdentityAssociations: [{namespace: a, serviceAccountName: a, ${fields}}]}`;

/** A body, or a body and more of `metadata`. */
const KARPENTER = 'iam: {withOIDC: true}\nkarpenter: {version: 1.14.1}';

type File = string | [body: string, metadata: string];

/** What is said, a file that the difference touches, and a like one that it does not. */
// prettier-ignore
const CASES: [RegExp, File, File][] = [
  [/note: accessConfig: .*gets no access/, '', 'accessConfig: {bootstrapClusterCreatorAdminPermissions: false}'],
  [/warning: .*execution role/, 'accessConfig: {bootstrapClusterCreatorAdminPermissions: true}', ''],
  [/note: iamIdentityMappings\[0\]: .*access entry/, `iamIdentityMappings: [{arn: ${ROLE}}]`, ''],
  [/warning: .*get serviceaccounts/, identity('createServiceAccount: true'), identity('')],
  [/note: vpc: .*other ranges/, '', `vpc: {${SUBNETS}}`],
  [/note: availabilityZones: .*at random/, '', 'availabilityZones: [eu-west-1a, eu-west-1b]'],
  [/note: vpc.autoAllocateIPv6/, 'vpc: {autoAllocateIPv6: true}', 'kubernetesNetworkConfig: {ipFamily: IPv6}'],
  [/note: vpc.subnets: .*only the private/, `${AUTO_MODE}vpc: {${SUBNETS}}`, `${AUTO_MODE}vpc: {${SUBNETS}, controlPlaneOnPrivateSubnets: true}`],
  [/warning: .*publicAccess: .*stays on/, 'privateCluster: {enabled: true}\nvpc: {clusterEndpoints: {publicAccess: true}}', 'privateCluster: {enabled: true}'],
  [/note: privateCluster: .*eks-auth/, 'privateCluster: {enabled: true}', `privateCluster: {enabled: true, skipEndpointCreation: true}\nvpc: {${SUBNETS}}`],
  [/note: vpc.securityGroup: /, `vpc: {securityGroup: sg-0000000a}\n${unmanaged()}`, `vpc: {securityGroup: sg-0000000a}\n${managed()}`],
  [/note: remoteNetworkConfig: Port 443/, 'remoteNetworkConfig: {remoteNodeNetworks: [{cidrs: [10.9.0.0/24]}]}', ''],
  [/note: fargateProfiles: .*generated names/, 'fargateProfiles: [{name: a, selectors: [{namespace: a}]}]', 'fargateProfiles: []'],

  [/:4: warning: managedNodeGroups\[0\].instanceType: .*NVIDIA device plugin/, managed('instanceType: g5.xlarge'), managed('instanceType: g5.xlarge, amiFamily: Bottlerocket')],
  [/warning: .*instancesDistribution.instanceTypes: .*NVIDIA/, unmanaged('instancesDistribution: {instanceTypes: [p4d.24xlarge]}'), unmanaged('instanceType: g4ad.xlarge')],
  [/warning: .*instanceTypes: .*Neuron device plugin/, managed('instanceTypes: [inf2.xlarge], amiFamily: Bottlerocket'), managed('instanceType: i4i.large')],
  [/note: .*every zone/, managed('instanceType: g5.xlarge'), managed('instanceType: g5.xlarge, availabilityZones: [eu-west-1a]')],
  [/note: .*newer image/, managed(), [managed(), 'annotations: {kube-stacks/release: latest}']],
  [/note: .*Before 1.33/, [unmanaged(), 'version: 1.32'], [managed(), 'version: 1.32']],
  [/note: .*Before 1.30/, [managed(), 'version: 1.29'], [managed('amiFamily: AmazonLinux2'), 'version: 1.29']],
  [/note: managedNodeGroups: .*eks.amazonaws.com\/nodegroup/, managed(), unmanaged()],
  [/note: .*node-lifecycle/, managed('amiFamily: Ubuntu2404'), unmanaged()],
  [/note: .*eksctl overwrites/, managed('labels: {alpha.eksctl.io/nodegroup-name: other}'), managed('labels: {alpha.eksctl.io/nodegroup-name: pool}')],
  [/warning: .*launchTemplate: .*no image/, managed('launchTemplate: {id: lt-0000000a}'), [managed('launchTemplate: {id: lt-0000000a}'), 'annotations: {kube-stacks/templates-with-image: pool}']],
  [/note: .*additionalVolumes\[0\].volumeEncrypted/, managed('volumeEncrypted: true, additionalVolumes: [{volumeName: /dev/xvdf}]'), managed('launchTemplate: {id: lt-0000000a}')],
  [/note: .*volumeSize: .*80 GiB/, managed('volumeSize: 0'), managed()],
  [/note: .*ami: .*root device/, unmanaged('ami: ami-0000000a'), unmanaged('ami: ami-0000000a, volumeName: /dev/sda1')],
  [/note: .*withLocal/, unmanaged('securityGroups: {withLocal: true}'), unmanaged('securityGroups: {withLocal: false}')],
  [/warning: .*opened all the same/, unmanaged('securityGroups: {withLocal: false}, ssh: {publicKeyName: k}'), unmanaged('securityGroups: {withLocal: false}, ssh: {publicKeyName: k, allow: false}')],
  [/warning: .*3389/, managed('amiFamily: WindowsServer2022CoreContainer, ssh: {publicKeyName: k}'), managed('ssh: {publicKeyName: k}')],
  [/note: .*publicKeyPath: .*folder/, managed(`ssh: {publicKeyPath: "${'../'.repeat(20)}${KEY}"}`), managed(`ssh: {publicKeyPath: "${KEY}"}`)],
  [/note: .*maxSize of 1/, unmanaged('desiredCapacity: 0'), managed('desiredCapacity: 0')],
  [/note: .*updateConfig/, unmanaged('updateConfig: {maxUnavailable: 2}'), managed('updateConfig: {maxUnavailable: 2}')],
  [/warning: .*for good/, unmanaged('asgSuspendProcesses: [AZRebalance]'), unmanaged('asgSuspendProcesses: []')],
  [/note: .*kubeletExtraConfig/, unmanaged('maxPodsPerNode: 9, kubeletExtraConfig: {maxPods: 8}'), unmanaged('kubeletExtraConfig: {maxPods: 8}')],
  [/note: .*max-pods/, managed('amiFamily: Bottlerocket, maxPodsPerNode: 9, bottlerocket: {settings: {kubernetes: {max-pods: 8}}}'), managed('amiFamily: Bottlerocket, maxPodsPerNode: 9')],
  [/note: .*eksctl's helper/, unmanaged('amiFamily: Ubuntu2404, overrideBootstrapCommand: "source /var/lib/cloud/scripts/eksctl/bootstrap.helper.sh\\nrun"'), unmanaged('amiFamily: Ubuntu2404, overrideBootstrapCommand: run')],

  [/:4: note: nodeGroups\[0\]: .*discovery tags.*kube-stacks\/autoscaler-tags/, unmanaged('minSize: 1, maxSize: 6'), unmanaged('desiredCapacity: 3')],
  [/discovery tags/, unmanaged('maxSize: 6'), unmanaged('maxSize: 6, tags: {k8s.io/cluster-autoscaler/enabled: "true"}')],
  [/note: metadata.tags: .*add-ons/, ['', 'tags: {a: b}'], ['', 'tags: {}']],
  [/note: metadata.tags: .*volumes/, [unmanaged(), 'tags: {a: b}'], ['', 'tags: {a: b}']],
  [/note: karpenter: .*kube-system/, KARPENTER, ''],
  [/warning: karpenter: .*spec.instanceProfile/, KARPENTER, [KARPENTER, 'annotations: {kube-stacks/waive: karpenter}']],
  [/note: .*Karpenter/, ['', 'tags: {karpenter.sh/discovery: demo}'], ['', 'tags: {a: b}']],
  [/note: .*tags: These go on the instances/, managed('tags: {a: b}'), unmanaged('tags: {a: b}')],
  [/note: .*tags: These go on the node group/, managed('tags: {a: b}, launchTemplate: {id: lt-0000000a}'), managed('tags: {a: b}')],
  [/note: .*tags: These go on the Auto Scaling group/, unmanaged('tags: {a: b}'), unmanaged()],
  [/warning: .*propagateASGTags/, managed('propagateASGTags: true'), unmanaged('propagateASGTags: true')],
  [/note: .*A taint's tag/, unmanaged('propagateASGTags: true, taints: {a: "b:NoSchedule"}'), unmanaged('propagateASGTags: true')],
  [/note: .*tags: .*on the role/, identity('tags: {a: b}'), identity(`tags: {a: b}, roleARN: ${ROLE}`)],

  [/note: .*they replace them/, managed(`iam: {attachPolicyARNs: ${policies(NODE_POLICIES[0])}}`), managed(`iam: {attachPolicyARNs: ${policies(...NODE_POLICIES)}}`)],
  [/note: .*enableSsm/, managed(`ssh: {enableSsm: true}, iam: {attachPolicyARNs: ${policies(...NODE_POLICIES)}}`), managed('ssh: {enableSsm: true}')],
  [/note: .*drops the path/, managed('iam: {instanceRoleARN: "arn:aws:iam::111111111111:role/team/N"}'), managed(`iam: {instanceRoleARN: ${ROLE}}`)],
  [/note: iam.withOIDC: The VPC CNI uses/, OIDC, OIDC + CNI_ROLE],
  [/warning: .*instanceRoleARN: .*CNI/, OIDC + managed(`iam: {instanceRoleARN: ${ROLE}}`), managed(`iam: {instanceRoleARN: ${ROLE}}`)],
  [/note: iam.withOIDC: .*leaves it off/, OIDC + CNI_ROLE + managed(), OIDC + CNI_ROLE],
  [/note: .*small service/, unmanaged(), unmanaged('amiFamily: Bottlerocket')],
  [/warning: .*instanceRoleARN: .*SignalResource/, unmanaged(`iam: {instanceRoleARN: ${ROLE}}`), managed(`iam: {instanceRoleARN: ${ROLE}}`)],
  [/note: autoModeConfig: .*PublicReadOnly/, AUTO_MODE, `autoModeConfig: {enabled: true, nodeRoleARN: ${ROLE}}`],
  [/note: .*efsCSIController/, identity('wellKnownPolicies: {efsCSIController: true}'), identity('wellKnownPolicies: {ebsCSIController: true}')],
  [/note: .*targetRoleARN/, identity(`targetRoleARN: ${ROLE}`), identity(`targetRoleARN: ${ROLE}, roleARN: ${ROLE}`)],
  [/note: .*permissionsBoundary/, `capabilities: [{name: a, type: KRO, permissionsBoundary: ${ROLE}}]`, 'capabilities: [{name: a, type: KRO}]'],

  [/warning: .*may not be the latest/, addon('coredns', 'version: latest'), addon('coredns')],
  [/note: addons\[0\].version: The newest build/, addon('vpc-cni', 'version: 1.20'), addon('vpc-cni', 'version: 1.20.1-eksbuild.1')],
  [/note: .*Beside Auto Mode/, AUTO_MODE + managed(), AUTO_MODE],
  [/note: .*eks-pod-identity-agent/, identity(''), `${identity('')}\n${addon('eks-pod-identity-agent')}`],
  [/note: .*until the file has a group/, '', 'fargateProfiles: [{name: a, selectors: [{namespace: kube-system}]}]'],
  [/note: .*makes neither/, CNI_ROLE, OIDC + CNI_ROLE],
  [/warning: .*serviceAccountRoleARN/, addon('adot', `serviceAccountRoleARN: ${ROLE}`), OIDC + addon('adot', `serviceAccountRoleARN: ${ROLE}`)],
  [/note: .*trusts only/, OIDC + addon('aws-ebs-csi-driver'), OIDC + CNI_ROLE],
  [/note: .*CloudWatch's add-on no role/, OIDC + addon('amazon-cloudwatch-observability'), OIDC + addon('aws-ebs-csi-driver')],
  [/note: .*no role of its own/, addon('adot', 'useDefaultPodIdentityAssociations: true'), addon('coredns', 'useDefaultPodIdentityAssociations: true')],
  [/note: .*role through pod identity/, addon('aws-ebs-csi-driver', 'useDefaultPodIdentityAssociations: true'), addon('aws-ebs-csi-driver')],
  [/note: .*An empty list/, addon('adot', 'podIdentityAssociations: []'), addon('adot')],
];

const outputs = new Map<string, string>();

function said(file: File): string {
  const [body, metadata] = [file].flat();
  const key = JSON.stringify(file);
  if (!outputs.has(key)) {
    const lines = findingsOf(body, metadata).map((finding) => formatFinding('c.yaml', finding));
    outputs.set(key, lines.join('\n'));
  }
  return outputs.get(key)!;
}

test.each(CASES)('%s is said only where it matters', (expected, touched, untouched) => {
  expect(said(touched)).toMatch(expected);
  expect(said(untouched)).not.toMatch(expected);
  expect(said(touched) + said(untouched)).not.toContain(': error: ');
});

test('every difference has a case above', () => {
  const matched = CASES.flatMap(([expected, touched]) =>
    said(touched)
      .split('\n')
      .filter((line) => expected.test(line)),
  );
  expect(DIFFERENCES.filter(({ message }) => !matched.some((line) => line.includes(message)))).toEqual([]);
});

test('the manual has a row for each subject, and for no other', () => {
  const manual = readFileSync(join(__dirname, '../../docs/cluster-file-reference.md'), 'utf8');
  const section = manual.split('\n## Differences from eksctl\n')[1].split('\n## ')[0];
  const rows = [...section.matchAll(/^\| (?!Subject)(.+?) \|/gm)].map(([, subject]) => subject);
  expect(rows.sort()).toEqual([...new Set(DIFFERENCES.map(({ subject }) => subject))].sort());
});

test('a note is given once with the other lines, and a warning for each group', () => {
  const groups = ['a', 'b', 'c'].map((name) => `- {name: ${name}, instanceType: g5.xlarge}`);
  const findings = findingsOf(['managedNodeGroups:', ...groups].join('\n'));
  const about = (text: string) => findings.filter(({ message }) => message.includes(text));
  expect(about('encrypted')).toMatchObject([{ line: 5, message: expect.stringMatching(/goes for lines 6, 7\.$/) }]);
  expect(about('device plugin').map(({ line }) => line)).toEqual([5, 6, 7]);
});
