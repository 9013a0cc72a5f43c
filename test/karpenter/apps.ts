import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LayerVersion } from 'aws-cdk-lib/aws-lambda';
import type { IEksCluster, KarpenterOptions, NodePoolOptions } from '../../src';
import { LATE_KEY, WorkloadType } from '../../src/contract/workloads';
import { newCluster, synth } from '../eks/apps';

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
  return JSON.parse(text, (_, value) =>
    value?.[LATE_KEY] === undefined ? value : (value.pieces?.join('') ?? show(Values[value[LATE_KEY]])),
  );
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
  const text = JSON.stringify([Resources[later].DependsOn, Resources[later].Properties]);
  const needed = Object.keys(Resources).filter((id) => text.includes(`"${id}"`));
  return needed.some((id) => id === earlier || follows({ Resources }, id, earlier));
}
