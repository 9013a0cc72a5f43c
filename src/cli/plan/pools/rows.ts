import { ControllerOutput, followsControlPlane, whyUnsupported } from '../../../contract/controllers';
import { partId } from '../../../contract/manifest';
import { type NodePoolManifest, NodePoolOutput, type PoolImage } from '../../../contract/node-pools';
import { compareVersions, minorOf } from '../../../contract/versions';
import { counted } from '../../framework/text';
import { pauseNotice } from '../../kubernetes/pool-pause';
import { deployAdvice } from '../../model/contents';
import { laggingNodes, liveNodePool, nodesOf, poolInPart } from '../../model/pools';
import { outputOf, type Snapshot, sourceOf, versionProp } from '../../model/snapshot';
import { verdictOf } from '../../model/verdict';
import type { StatusRow } from '../status-rows';
import { deployedImage, fixedImage } from './images';

const UPGRADE = "run 'kube-stacks upgrade'";

/** One that is not deployed has the row of a missing workload. Its chart's row says how Helm finds it. */
export function controllerRows(state: Snapshot): StatusRow[] {
  const { manifest, controlPlane } = state;
  return (manifest.controllers ?? []).flatMap(({ name, part, version: code }): StatusRow[] => {
    const stack = outputOf(state, part, ControllerOutput.VERSION);
    if (!stack) return [];
    const row = { component: 'controller' as const, name, part, code, stack };
    if (code === stack) {
      return [{ ...row, state: 'ok', advice: controlPlane && whyUnsupported(name, stack, controlPlane.version) }];
    }
    const withMinor = followsControlPlane(name) && minorOf(code) !== minorOf(stack);
    return [{ ...row, state: 'pending', advice: withMinor ? UPGRADE : deployAdvice(manifest, part) }];
  });
}

/** A row for each pool of the code and for each of its images, and for each pool that something else made. */
export function poolRows(state: Snapshot): StatusRow[] {
  return [
    ...(state.manifest.nodePools ?? []).flatMap((pool) => declaredRows(state, pool)),
    ...(state.pools ?? [])
      .filter(({ part }) => !part)
      .map((pool): StatusRow => {
        return { component: 'node-pool', name: pool.name, nodes: nodesOf(pool).length, state: 'unmanaged' };
      }),
  ];
}

function declaredRows(state: Snapshot, pool: NodePoolManifest): StatusRow[] {
  const { manifest } = state;
  const { name } = pool;
  const part = partId('node-pool', name);
  const [code, stack] = [minorOf(pool.version), outputOf(state, part, NodePoolOutput.VERSION)];
  const verdict = verdictOf(code, stack, stack, compareVersions);
  const advice = {
    ok: undefined,
    stale: undefined,
    behind: `set ${versionProp(manifest, pool, 'node pool')} to ${stack} in ${sourceOf(manifest)}, then ${UPGRADE}`,
    pending: UPGRADE,
    missing: deployAdvice(manifest, part),
  }[verdict];
  const row: StatusRow = { component: 'node-pool', name, part, code, stack, state: verdict, advice };
  if (!stack) return [row];
  // An instance does not say which Kubernetes it runs. One on the stack's image runs the stack's.
  const lagging = laggingNodes(state, part);
  const live = lagging.length === 0 ? stack : undefined;
  // No image has a row for the nodes of an architecture that the pool no longer allows.
  const stray = lagging.filter((node) => !pool.images.some(({ architecture }) => architecture === node.architecture));
  const nodes = nodesOf(poolInPart(state, part)).length;
  const pause = pauseNotice(liveNodePool(state, name));
  const trouble = pause
    ? { state: 'drifted' as const, advice: pause }
    : verdict === 'ok' && stray.length > 0 && rolling(name, stray.length, nodes);
  return [{ ...row, live, nodes, ...trouble }, ...pool.images.map((image) => imageRow(state, name, image))];
}

function imageRow(state: Snapshot, name: string, image: PoolImage): StatusRow {
  const { architecture } = image;
  const part = partId('node-pool', name);
  const [nodes, lagging] = [nodesOf(poolInPart(state, part)), laggingNodes(state, part)].map((all) =>
    all.filter((node) => node.architecture === architecture),
  );
  const [fixed, stack] = [fixedImage(state, image), deployedImage(state, name, image)];
  const row = {
    component: 'image' as const,
    name,
    architecture,
    part,
    code: fixed ?? image.policy,
    stack,
    // Where nodes differ, one that its stack does not account for is the one to show.
    live: (lagging[0] ?? nodes[0])?.imageId,
    nodes: nodes.length,
    nodesBehind: lagging.length,
  };
  if (!stack) return { ...row, state: 'pending', advice: deployAdvice(state.manifest, part) };
  if (fixed && fixed !== stack) return { ...row, state: 'pending', advice: patchAdvice(name) };
  return { ...row, ...(lagging.length > 0 ? rolling(name, lagging.length, nodes.length) : { state: 'ok' }) };
}

function rolling(name: string, left: number, all: number): Pick<StatusRow, 'state' | 'advice'> {
  const advice = `Karpenter has yet to replace ${left} of ${counted(all, 'node')}; ${patchAdvice(name)}, which waits for that and says what holds it up`;
  return { state: 'rolling', advice };
}

function patchAdvice(name: string): string {
  return `run 'kube-stacks upgrade nodegroup pool:${name}'`;
}
