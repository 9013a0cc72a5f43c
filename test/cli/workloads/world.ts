import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LayerVersion } from 'aws-cdk-lib/aws-lambda';
import { App, Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { EksCluster, KubernetesManifest, KubernetesVersion, StackLayout } from '../../../src';
import { Assembly } from '../../../src/cli/app/assembly';
import { declaredClusters, declaredTemplate, topLevelTemplate } from '../../../src/cli/app/cluster';
import { declaredWithNested } from '../../../src/cli/app/nested-templates';
import { heldIn, packedIn } from '../../../src/cli/model/contents';
import { deploymentOf } from '../../../src/cli/model/deployment';
import { selectTargets } from '../../../src/cli/model/targets';
import { draftPlan } from '../../../src/cli/plan/plan';
import { stackTags } from '../../../src/contract/deployed';

export type Declare = (cluster: EksCluster, app: App) => unknown;

export const configMap = (name: string, value = 'one') => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data: { value },
});

export function manifest(scope: Construct, cluster: EksCluster, objects: any[], more: object = {}, id = 'Objects') {
  const all = objects.map((object) => (typeof object === 'string' ? configMap(object) : object));
  return new KubernetesManifest(scope, id, { cluster, objects: all, ...more });
}

/** Workloads with these objects, or with ConfigMaps of these names. `Own` is a stack of the user's. */
export const holding =
  (holders: Record<string, any[]>, more: object = {}): Declare =>
  (cluster, app) => {
    for (const [name, objects] of Object.entries(holders)) {
      const scope = name === 'Own' ? new Stack(app, name) : cluster.addWorkload(name);
      if (objects.length > 0) manifest(scope, cluster, objects, more);
    }
  };

export function useHelm(cluster: EksCluster): void {
  const arn = 'arn:aws:lambda:eu-west-1:111111111111:layer:helm:1';
  cluster.useHelmLayer(LayerVersion.fromLayerVersionArn(cluster.workloadSupport, 'Helm', arn));
}

export function synthesize(declare: Declare, layout = StackLayout.SEPARATE, props: object = {}) {
  const app = new App();
  declare(new EksCluster(app, 'Prod', { version: KubernetesVersion.V1_35, layout, defaultAddons: [], ...props }), app);
  const assembly = new Assembly(app.synth().directory);
  const [described] = declaredClusters(assembly);
  const cluster: any = { assembly };
  const templates = new Map(described.parts.map((part) => [part.id, declaredTemplate(cluster, part)]));
  if (layout === StackLayout.NESTED) templates.set('Root', topLevelTemplate(cluster, described.parts[0]));
  const flat = new Map(
    [...templates].map(([id, template]) => {
      const { artifactId } = described.parts.find((part) => part.id === id) ?? described.parts[0];
      return [id, declaredWithNested(assembly.stack(artifactId), template, id === 'Root')];
    }),
  );
  return { manifest: described, templates, flat, directory: assembly.directory };
}

/** A snapshot of a cluster that was deployed as `before`, and whose code is `after`. Kubernetes was not read. */
export function world(before: Declare, after: Declare, layout = StackLayout.SEPARATE, props: object[] = []): any {
  const [deployed, code] = [before, after].map((declare, index) => synthesize(declare, layout, props[index]));
  const stack = (id: string, role: string, name?: string) => ({
    stackId: id,
    stackName: `Prod-${id}`,
    parentId: layout === StackLayout.NESTED && id !== 'Root' ? 'Root' : undefined,
    status: 'UPDATE_COMPLETE',
    tags: stackTags({ cluster: 'Prod' }, role, name),
    outputs: {},
    exports: {},
    parameters: {},
    givenParameters: {},
  });
  const stacks: any[] = deployed.manifest.parts.map((part) =>
    stack(part.id, part.role, part.nodeGroup ?? part.workload ?? part.nodePool),
  );
  if (layout === StackLayout.NESTED) stacks.push(stack('Root', 'root'));
  const holdings = stacks.map((each) => {
    const held = heldIn(deployed.flat.get(each.stackId)).map((one) => ({ ...one, stackName: each.stackName }));
    return [each.stackId, { stack: each, held }] as const;
  });
  const assets = [deployed, code].flatMap(({ flat, directory }) =>
    [...flat.values()]
      .flatMap((template) => heldIn(template).flatMap((held) => packedIn(held).Asset?.Key ?? []))
      .filter((key) => existsSync(join(directory, `asset.${key}`)))
      .map((key) => [key, readFileSync(join(directory, `asset.${key}`), 'utf8')] as const),
  );
  return {
    manifest: code.manifest,
    ...deploymentOf(code.manifest, stacks),
    templates: new Map(
      [...code.templates].map(([id, declared]) => [
        id,
        {
          declared,
          deployed: deployed.templates.get(id),
          flat: { declared: code.flat.get(id), deployed: deployed.flat.get(id) },
          settings: [],
          needs: [],
        },
      ]),
    ),
    contents: { holdings: new Map(holdings), live: new Map(), assets: new Map(assets), supportUsers: [] },
    place: { account: '111111111111', region: 'eu-west-1', partition: 'aws' },
    ssm: new Map(),
    releases: new Map(),
    imageDates: new Map(),
    groups: [],
    addons: [],
    etcd: [],
  };
}

export function deploying(snapshot: any, ...targets: string[]) {
  const parts = selectTargets(snapshot.manifest, targets.length > 0 ? targets : undefined).map(({ id }) => id);
  return draftPlan(snapshot, { kind: 'deploy', parts });
}

/** Says what Kubernetes has of the deployed thing with this name. */
export function setLive(snapshot: any, name: string, live: object): void {
  const held = [...snapshot.contents.holdings.values()].flatMap((each) => each.held);
  snapshot.contents.live.set(held.find((each) => each.name === name).key, live);
}
