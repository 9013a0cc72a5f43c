import {
  type ControllerName,
  ControllerOutput,
  followsControlPlane,
  supportOf,
  whyUnsupported,
} from '../../../contract/controllers';
import { minorDistance, minorOf } from '../../../contract/versions';
import { updatesIn } from '../../model/plan';
import { controllerIn } from '../../model/pools';
import { blocks, type Problem, warns } from '../../model/problem';
import { outputOf, partWithRole, type Snapshot, sourceOf } from '../../model/snapshot';
import { deployedIds, distance, type Situation } from './situation';

interface Controller {
  readonly name: ControllerName;
  readonly part: string;
  /** Its version in the code and in its stack, where those have it. */
  readonly code?: string;
  readonly stack?: string;
}

export function controllersOf(state: Snapshot): Controller[] {
  const declared = (state.manifest.controllers ?? []).map(({ name, part, version }) => ({ name, part, code: version }));
  const left = [...state.parts.values()].flatMap((part) => {
    const name = controllerIn(part);
    return name && !declared.some((each) => each.part === part.id) ? [{ name, part: part.id }] : [];
  });
  return [...declared, ...left].map((each) => ({
    ...each,
    stack: outputOf(state, each.part, ControllerOutput.VERSION),
  }));
}

/** No step may leave a controller on a Kubernetes that its makers do not support it on. */
export function supportedControllers(situation: Situation): Problem[] {
  return controllersOf(situation.state).flatMap(
    (controller) => (followsControlPlane(controller.name) ? follower : leader)(situation, controller) ?? [],
  );
}

/** It has to be ready for a minor before the control plane runs that. */
function leader(situation: Situation, controller: Controller): Problem | undefined {
  const { state, steps } = situation;
  const { name, part, code, stack } = controller;
  const ids = deployedIds(steps);
  const moves = code !== stack && ids.includes(part);
  const rises = distance(situation) > 0;
  if (!moves && !(rises && stack)) return undefined;
  const minor = minorAfter(situation, part);
  const wanted = code ?? stack!;
  const why = whyUnsupported(name, wanted, minor);
  if (why) {
    const remedy = code ? `change its chartVersion in ${sourceOf(state.manifest)}` : "run 'kube-stacks prune' first";
    return blocks(`${why}; ${remedy}`);
  }
  const goesFirst = moves && ids.indexOf(part) < ids.indexOf(partWithRole(state.manifest, 'control-plane')?.id ?? '');
  const meanwhile = rises && stack && !goesFirst && whyUnsupported(name, stack, minor);
  if (meanwhile) {
    return blocks(`${meanwhile}; run 'kube-stacks upgrade', which moves it to ${code} before the control plane`);
  }
  return supportOf(name, wanted, minor).verdict === 'unknown'
    ? warns(`this release does not know whether ${name} ${wanted} supports Kubernetes ${minor}; check its manual`)
    : undefined;
}

/** Its release is built for one minor. It may trail the control plane for a while, and may never lead it. */
function follower(situation: Situation, { name, part, code, stack }: Controller): Problem | undefined {
  const { state, steps } = situation;
  const { manifest } = state;
  const moves = code !== stack && deployedIds(steps).includes(part);
  const version = moves ? code : stack;
  if (!version || (!moves && distance(situation) === 0)) return undefined;
  const unfit = code && whyUnsupported(name, code, minorOf(manifest.dataPlaneVersion));
  if (unfit) return blocks(`${unfit}; change its imageTag in ${sourceOf(manifest)}`);
  const minor = minorAfter(situation, part);
  const why = whyUnsupported(name, version, minor);
  if (!why) return undefined;
  return minorDistance(version, minor) > 0
    ? blocks(`${why}; run 'kube-stacks upgrade', which moves it in step with the control plane`)
    : warns(`${why}, and this leaves it there`);
}

/** The control plane's minor once the steps have run. */
function minorAfter({ state, steps }: Situation, id: string): string {
  const updates = updatesIn(steps);
  if (updates.some(({ part }) => part.role === 'control-plane')) return minorOf(state.manifest.version);
  return minorOf(updates.find(({ part }) => part.id === id)!.circumstances.controlPlaneVersion);
}
