/** The controllers that the library installs. Each is a workload of its own name. */
import { compareVersions, minorOf } from './versions';

export const CONTROLLERS = [
  'karpenter',
  'load-balancer-controller',
  'cluster-autoscaler',
  'nvidia-device-plugin',
  'neuron-device-plugin',
] as const;

export type ControllerName = (typeof CONTROLLERS)[number];

/** Outputs of a controller's workload. They tell it from a workload of the user's, even once it has left the code. */
export const ControllerOutput = { NAME: 'Controller', VERSION: 'ControllerVersion' } as const;

/** A controller as the assembly's metadata has it. */
export interface ControllerManifest {
  readonly name: ControllerName;
  /** The id of its workload. */
  readonly part: string;
  /** The program's version, with no `v`. For the cluster autoscaler that is its image's, and not its chart's. */
  readonly version: string;
}

/** Fails the deletion of a stack while something remains that only the controller can remove. */
export const CONTROLLER_GUARD_TYPE = 'Custom::ControllerGuard';

/** The autoscaler's release is built for one minor, so it follows the control plane. The others have to be there first. */
export function followsControlPlane(name: ControllerName): boolean {
  return name === 'cluster-autoscaler';
}

/** The first Karpenter that supports each minor, from the compatibility matrix of Karpenter 1.14.1. */
const FIRST_KARPENTER: Record<string, string> = {
  '1.29': '1.0.0',
  '1.30': '1.0.0',
  '1.31': '1.0.5',
  '1.32': '1.2.0',
  '1.33': '1.5.0',
  '1.34': '1.6.0',
  '1.35': '1.9.0',
  '1.36': '1.13.0',
};
/** The newest in that matrix. Nothing is known of a later one. */
const LAST_KNOWN_KARPENTER = '1.14';

/** The releases whose upgrade guide says that they mark existing nodes as drifted, as far as that newest. */
export const REDRIFTING_KARPENTER = ['1.12.0'];

export type MinorSupport =
  | { readonly verdict: 'supported' | 'unknown' }
  /** `needs` completes "it needs ...". */
  | { readonly verdict: 'unsupported'; readonly needs: string };

/** Whether a controller's makers support that version of it on a Kubernetes minor. */
export function supportOf(name: ControllerName, version: string, minor: string): MinorSupport {
  if (name === 'cluster-autoscaler') {
    return minorOf(version) === minor
      ? { verdict: 'supported' }
      : { verdict: 'unsupported', needs: `a ${minor} image` };
  }
  // The others name no newest minor.
  if (name !== 'karpenter') return { verdict: 'supported' };
  const first = FIRST_KARPENTER[minor];
  if (first) {
    return compareVersions(version, first) >= 0
      ? { verdict: 'supported' }
      : { verdict: 'unsupported', needs: `${first} or later` };
  }
  return compareVersions(minorOf(version), LAST_KNOWN_KARPENTER) > 0
    ? { verdict: 'unknown' }
    : { verdict: 'unsupported', needs: `a release after ${LAST_KNOWN_KARPENTER}` };
}

/** Why that version does not run on the minor, or undefined if it may. */
export function whyUnsupported(name: ControllerName, version: string, minor: string): string | undefined {
  const support = supportOf(name, version, minor);
  if (support.verdict !== 'unsupported') return undefined;
  return `${name} ${version} does not support Kubernetes ${minor}, which needs ${support.needs}`;
}
