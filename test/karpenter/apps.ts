import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InstanceArchitecture, SecurityGroup, SubnetType, Vpc } from 'aws-cdk-lib/aws-ec2';
import { Key } from 'aws-cdk-lib/aws-kms';
import { LayerVersion } from 'aws-cdk-lib/aws-lambda';
import { Duration, Size, Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import {
  AmiFamily,
  AmiRelease,
  ConsolidationPolicy,
  DisruptionReason,
  EksCluster,
  type IEksCluster,
  type KarpenterOptions,
  KubernetesVersion,
  NodeLabel,
  type NodePoolOptions,
  NodeRequirement,
  TaintEffect,
} from '../../src';
import { LATE_KEY, WorkloadType } from '../../src/contract/workloads';
import { newApp, newCluster, synth, types } from '../eks/apps';

export const KARPENTER = 'Workload-karpenter';

export function withHelm<T extends IEksCluster>(cluster: T): T {
  const arn = 'arn:aws:lambda:eu-west-1:111111111111:layer:helm:1';
  cluster.useHelmLayer(LayerVersion.fromLayerVersionArn(cluster.workloadSupport, 'Helm', arn));
  return cluster;
}

/** A cluster with Helm, and with a group that can run a controller. */
export function hostCluster(props: object = {}, app?) {
  const cluster = withHelm(newCluster(props, app));
  cluster.addNodeGroup('system');
  return cluster;
}

/** A deploy-time value as text: `<Resource.Attribute>`, `<export>` or `<Ref>`. */
export function shown(value): string {
  if (typeof value !== 'object') return String(value);
  if (value['Fn::Join']) return value['Fn::Join'][1].map(shown).join(value['Fn::Join'][0]);
  return `<${value.Ref ?? value['Fn::ImportValue'] ?? value['Fn::GetAtt']?.join('.') ?? JSON.stringify(value)}>`;
}

/** A manifest's objects or a chart's values, with each deploy-time value as `show` gives it. */
export function unpacked(directory: string, { Text, Asset, Values = {} }, show = shown): any {
  const text = Text ?? readFileSync(join(directory, `asset.${Asset.Key}`), 'utf8');
  return JSON.parse(text, (_, value) => {
    if (value?.[LATE_KEY] === undefined) return value;
    const late = value.pieces?.join('') ?? show(Values[value[LATE_KEY]]);
    return value.number ? Number(late) : late;
  });
}

export function controllerIn(cluster: IEksCluster) {
  const result = synth(cluster);
  const charts = result.properties(KARPENTER, WorkloadType.CHART);
  const [crds, chart] = ['karpenter-crd', 'karpenter'].map((name) => charts.find(({ Chart }) => Chart === name));
  const valuesOf = ({ ChartValues }) => unpacked(result.assembly.directory, ChartValues);
  return { ...result, crds, chart, crdValues: valuesOf(crds), values: valuesOf(chart) };
}

export function controller(options?: KarpenterOptions, clusterProps = {}) {
  const cluster = hostCluster(clusterProps);
  cluster.addKarpenter(options);
  return controllerIn(cluster);
}

export function objectsOf(result: ReturnType<typeof synth>, name: string, show = shown) {
  const [{ Objects }] = result.properties(`NodePool-${name}`, WorkloadType.MANIFEST);
  const objects = unpacked(result.assembly.directory, Objects, show);
  return { objects, nodeClass: objects[0].spec, nodePool: objects[1].spec };
}

/** Synthesizes one app with these pools. */
export function pools(all: Record<string, NodePoolOptions>, clusterProps = {}, options?: KarpenterOptions) {
  const karpenter = hostCluster(clusterProps).addKarpenter(options);
  for (const [name, each] of Object.entries(all)) karpenter.addNodePool(name, each);
  const result = synth(karpenter);
  const described = (name: string) => result.manifest().nodePools.find((pool) => pool.name === name);
  return { ...result, pool: (name: string) => ({ ...objectsOf(result, name), ...described(name) }) };
}

/** Whether CloudFormation makes a resource after another, and so deletes it first. */
export function follows({ Resources }, later: string, earlier: string): boolean {
  const needed = new Set([later]);
  for (const id of needed) {
    const { DependsOn = [], Properties = {} } = Resources[id];
    const references = JSON.stringify(Properties).matchAll(/"(?:Ref":|Fn::GetAtt":\[)"(\w+)"/g);
    for (const each of [...DependsOn, ...[...references].map(([, name]) => name)]) {
      if (each in Resources) needed.add(each);
    }
  }
  return later !== earlier && needed.has(earlier);
}

export const ENV = { account: '111111111111', region: 'eu-west-1' };

export function attachedCluster(props: object = {}, app = newApp()) {
  const vpc = Vpc.fromVpcAttributes(new Stack(app, 'Lookups'), 'Vpc', {
    vpcId: 'vpc-0123456789abcdef0',
    availabilityZones: ['eu-west-1a', 'eu-west-1b'],
    privateSubnetIds: ['subnet-0aaaaaaaaaaaaaaaa', 'subnet-0bbbbbbbbbbbbbbbb'],
  });
  return withHelm(
    EksCluster.fromAttributes(app, 'Cluster', {
      clusterName: 'existing',
      version: KubernetesVersion.V1_35,
      vpc,
      clusterSecurityGroupId: 'sg-0123456789abcdef0',
      ...props,
    }),
  );
}

/** A pool with every option that AL2023 takes. `scope` holds what it imports. */
export function everyOption(scope: Construct): NodePoolOptions {
  const encryptionKey = Key.fromKeyArn(scope, 'Key', 'arn:aws:kms:eu-west-1:111111111111:key/disks');
  return {
    version: KubernetesVersion.V1_34,
    amiFamily: AmiFamily.AL2023,
    release: AmiRelease.pinned('1.34.1-20251023'),
    architectures: [InstanceArchitecture.X86_64, InstanceArchitecture.ARM_64],
    instanceTypes: types('m7i.large', 'm7g.large'),
    spot: true,
    requirements: [
      NodeRequirement.isIn(NodeLabel.ZONE, ['eu-west-1a', 'eu-west-1b'], 2),
      NodeRequirement.notIn(NodeLabel.INSTANCE_SIZE, ['metal']),
      NodeRequirement.exists(NodeLabel.INSTANCE_FAMILY, 2),
      NodeRequirement.doesNotExist(NodeLabel.LOCAL_NVME),
      NodeRequirement.greaterThan(NodeLabel.CPU, 1),
      NodeRequirement.lessThan(NodeLabel.MEMORY, 65536),
    ],
    limits: { cpu: 100, memory: Size.mebibytes(1500), resources: { nodes: 20 } },
    weight: 10,
    disruption: {
      consolidationPolicy: ConsolidationPolicy.WHEN_EMPTY_OR_UNDERUTILIZED,
      consolidateAfter: Duration.seconds(90),
      budgets: [
        { percentage: 20 },
        { nodes: 0, reasons: [DisruptionReason.DRIFTED], schedule: '0 8 * * mon-fri', duration: Duration.minutes(510) },
      ],
    },
    expireAfter: Duration.days(30),
    terminationGracePeriod: Duration.hours(2),
    labels: { role: 'worker', 'example.com/empty': '' },
    taints: [{ key: 'batch', value: '', effect: TaintEffect.NO_SCHEDULE }],
    startupTaints: [{ key: 'example.com/starting', value: 'true', effect: TaintEffect.NO_EXECUTE }],
    subnets: { subnetType: SubnetType.PUBLIC },
    securityGroups: [SecurityGroup.fromSecurityGroupId(scope, 'Extra', 'sg-0ccccccccccccccc0')],
    disk: { size: Size.gibibytes(200), iops: 4000, throughput: 250, encryptionKey },
    additionalDisks: [{ deviceName: '/dev/xvdc', snapshotId: 'snap-0123456789abcdef0' }],
    instanceTags: { team: 'shop' },
    preBootstrapCommands: ['echo "$HOME" ${ready}'],
    nodeConfig: { containerd: { config: 'version = 2' } },
    kubeletConfig: {
      kubeReserved: { cpu: '200m' },
      systemReserved: { memory: '100Mi' },
      evictionHard: { 'memory.available': '5%' },
      evictionSoft: { 'memory.available': '500Mi' },
      evictionSoftGracePeriod: { 'memory.available': '1m30s' },
      evictionMaxPodGracePeriod: 60,
      imageGCHighThresholdPercent: 80,
      imageGCLowThresholdPercent: 60,
      podsPerCore: 10,
      cpuCFSQuota: false,
      registryPullQPS: 20,
    },
    maxPods: 58,
    clusterDns: '169.254.20.10',
    metadataHopLimit: 2,
    requireImdsv2: false,
    detailedMonitoring: true,
    nodePoolSpec: { template: { metadata: { annotations: { owner: 'shop' } } } },
    nodeClassSpec: { instanceStorePolicy: 'RAID0', metadataOptions: { httpProtocolIPv6: 'enabled' } },
    timeout: Duration.minutes(3),
    revision: '2',
  };
}
