import { type EksClusterProps, KubernetesVersion, type NodePoolOptions, StackLayout } from '../../../src';
import { describeEffect } from '../../../src/cli/commands/views/effects';
import type { Draft } from '../../../src/cli/model/plan';
import { checkPlan, draftPlan } from '../../../src/cli/plan/plan';
import { ssmPaths } from '../../../src/cli/templates/values';
import { sha256 } from '../../../src/common/hash';
import { imageOutput } from '../../../src/contract/node-pools';
import { type Declare, useHelm, world } from '../workloads/world';

/** The image that a parameter names when the cluster is deployed. */
export const imageAt = (path: string) => `ami-${sha256(path).slice(0, 17)}`;
export const parameterFor = (minor: string, architecture = 'x86_64') =>
  `/aws/service/eks/optimized-ami/${minor}/amazon-linux-2023/${architecture}/standard/recommended/image_id`;
export const IMAGE = imageAt(parameterFor('1.35'));
export const NEW_IMAGE = 'ami-0000000000000000f';

export interface Code {
  readonly pools?: Record<string, NodePoolOptions>;
  readonly chartVersion?: string;
  readonly version?: string;
  readonly dataPlaneVersion?: string;
  readonly more?: Declare;
}

function declare({ pools = { general: {} }, chartVersion, more }: Code): Declare {
  return (cluster, app) => {
    useHelm(cluster);
    const karpenter = cluster.addKarpenter({
      chartVersion,
      values: { settings: { featureGates: { staticCapacity: true } } },
    });
    for (const [name, options] of Object.entries(pools)) karpenter.addNodePool(name, options);
    more?.(cluster, app);
  };
}

function propsOf({ version = '1.35', dataPlaneVersion }: Code): Partial<EksClusterProps> {
  return {
    version: KubernetesVersion.of(version),
    dataPlaneVersion: dataPlaneVersion ? KubernetesVersion.of(dataPlaneVersion) : undefined,
  };
}

/** A cluster that was deployed as `before`, whose pools each have these nodes, and whose code is `after`. */
export function poolWorld(before: Code, after: Code = before, nodes: object[] = [{}, {}, {}]): any {
  const state = world(declare(before), declare(after), StackLayout.SEPARATE, [propsOf(before), propsOf(after)]);
  for (const [id, { deployed = {}, declared }] of state.templates) {
    for (const path of Object.values(ssmPaths(declared))) state.ssm.set(path, imageAt(path));
    const part = state.parts.get(id);
    if (!part) continue;
    for (const [name, path] of Object.entries(ssmPaths(deployed))) part.parameters[name] = imageAt(path);
    for (const [name, { Value, Export }] of Object.entries<any>(deployed.Outputs ?? {})) {
      const lookup = deployed.Resources[Value['Fn::GetAtt']?.[0]]?.Properties?.Published;
      part.outputs[name] = typeof Value === 'string' ? Value : (part.parameters[(lookup ?? Value).Ref] ?? name);
      if (Export) part.exports[Export.Name] = part.outputs[name];
    }
  }
  for (const { parameter } of (state.manifest.nodePools ?? []).flatMap(({ images }) => images)) {
    if (parameter) state.ssm.set(parameter, imageAt(parameter));
  }
  const version = before.version ?? '1.35';
  state.controlPlane = { version, oldestVersion: version, status: 'ACTIVE', subnetIds: [] };
  state.pools = [...state.parts.values()]
    .filter(({ nodePool }) => nodePool)
    .map(({ id, nodePool, outputs }) => ({
      name: nodePool,
      part: id,
      instances: nodes.map(({ architecture = 'amd64', ...node }: any, index) => ({
        instanceId: `i-${index}`,
        instanceType: 'm7i.large',
        architecture,
        imageId: outputs[imageOutput(architecture)],
        state: 'running',
        capacityType: 'on-demand',
        ...node,
      })),
    }));
  return state;
}

/** What the preview says of the nodes of pools. */
export function onNodes({ steps }: Draft): string[] {
  return steps
    .flatMap(({ effects }) => effects)
    .filter(({ poolNodes, nodes }) => (poolNodes ?? nodes) !== undefined)
    .map(describeEffect);
}

export const UPGRADE = { kind: 'upgrade', rollback: false, hold: [] } as const;

/** One check's verdict on an intent, as `result: message`. */
export function verdict(state: any, intent: any, name: string, evidence: object = {}): string {
  const none = new Map();
  const { checks } = checkPlan(state, intent, draftPlan(state, intent), {
    now: new Date(0),
    bootstrapped: true,
    causes: none,
    importers: none,
    childParameters: none,
    accepted: none,
    protectedStacks: [],
    securityGroups: [],
    borrowedRoles: [],
    quotas: [],
    budgets: { blocked: [] },
    ...evidence,
  });
  const { result, messages } = checks.find(({ check }) => check === name)!;
  return [result, ...messages].join(': ');
}
