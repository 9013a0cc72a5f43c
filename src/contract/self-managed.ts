/** What the constructs, the guards and the command agree on about a self-managed cluster. No name here may change. */
import { NOTHING } from './deployed';
import { compareVersions, minorDistance, minorOf } from './versions';

/** The manifest's `details`. */
export type SelfManagedDetails = { readonly etcdVersion: string; readonly etcdMemberCount: number };

/** Outputs of etcd's stack. */
export const EtcdOutput = { VERSION: 'Version', MEMBER_COUNT: 'MemberCount' } as const;

/** On each instance: the version of etcd or Kubernetes that it was launched to run. */
export const HOST_VERSION_TAG = 'kube-stacks:version';

export const SelfManagedResource = {
  KEYS: 'Custom::ClusterKeys',
  ETCD_GUARD: 'Custom::EtcdGuard',
  ETCD_HEALTH_GUARD: 'Custom::EtcdHealthGuard',
  CONTROLLER_GUARD: 'Custom::ControllerGuard',
} as const;

export interface KeysProperties {
  readonly EtcdCaSecret: string;
  readonly ControlPlaneSecret: string;
}

/** What an update of etcd is checked against. CloudFormation passes numbers as strings. */
export interface EtcdShape {
  readonly Version: string;
  readonly MemberCount: string;
  /** Each member's subnet. */
  readonly Subnets?: string[];
  readonly VolumeGiB?: string;
  readonly VolumeKey?: string;
}

export interface ControllerShape {
  readonly Version: string;
  readonly PodCidr: string;
  readonly ServiceCidr: string;
  /** Where node groups share the control plane's rollback, the highest minor that they reach in the same update. */
  readonly DataPlaneVersion?: string;
}

/** A guard keeps the last shape that it accepted in this SSM parameter. */
export type GuardProperties<Shape> = { readonly Parameter: string; readonly Shape: Shape };

/** The patch of each older minor from which kubeadm asks for etcd 3.5.24. */
const STRICTER_KUBEADM: Record<string, string | undefined> = { '1.31': '1.31.14', '1.32': '1.32.10', '1.33': '1.33.6' };

/** For each minor of etcd, the first patch that bounds unfinished TLS handshakes, and the first that can go on to the next. */
const ETCD_PATCHES: Record<string, { sound: string; upgradable?: string } | undefined> = {
  '3.5': { sound: '3.5.33', upgradable: '3.5.32' },
  '3.6': { sound: '3.6.14', upgradable: '3.6.11' },
  '3.7': { sound: '3.7.1' },
};

/** The oldest external etcd that kubeadm accepts. */
export function oldestEtcdFor(kubernetesVersion: string): string {
  const stricter = STRICTER_KUBEADM[minorOf(kubernetesVersion)];
  return stricter && compareVersions(kubernetesVersion, stricter) < 0 ? '3.5.11' : '3.5.24';
}

/** The oldest patch of this minor of etcd with no known flaw that matters to Kubernetes. */
export function soundEtcdFor(etcdVersion: string): string | undefined {
  return ETCD_PATCHES[minorOf(etcdVersion)]?.sound;
}

/** Why etcd cannot go from one shape to the other, if it cannot. */
export function etcdChangeProblem(deployed: EtcdShape, wanted: EtcdShape): string | undefined {
  if (wanted.MemberCount !== deployed.MemberCount) {
    return `etcd has ${deployed.MemberCount} members and the code asks for ${wanted.MemberCount}; the member count of a deployed cluster cannot change, so set memberCount back to ${deployed.MemberCount}`;
  }
  if (String(wanted.Subnets) !== String(deployed.Subnets)) {
    return `etcd's members are in ${deployed.Subnets} and the code puts them in ${wanted.Subnets}; a member that moves loses its volume and address, so restore the subnets and their order`;
  }
  if (wanted.VolumeKey !== deployed.VolumeKey) {
    return `etcd's volumes are encrypted with ${deployed.VolumeKey ?? "the account's default key"}, and a volume's key cannot change; restore volumeKey`;
  }
  if (Number(wanted.VolumeGiB) < Number(deployed.VolumeGiB)) {
    return `etcd's volumes have ${deployed.VolumeGiB} GiB and cannot shrink to ${wanted.VolumeGiB}; restore volumeSize`;
  }
  return (
    versionStepProblem('etcd', deployed.Version, wanted.Version) ?? etcdPatchProblem(deployed.Version, wanted.Version)
  );
}

function etcdPatchProblem(deployed: string, wanted: string): string | undefined {
  const { sound, upgradable } = ETCD_PATCHES[minorOf(deployed)] ?? {};
  if (minorDistance(wanted, deployed) === 0 || !upgradable || compareVersions(deployed, upgradable) >= 0) {
    return undefined;
  }
  return `etcd is at ${deployed}, and only ${upgradable} or later can be upgraded to ${wanted}; go to ${sound} first`;
}

/** Why the control plane cannot go from one shape to the other, if it cannot. */
export function controllerChangeProblem(deployed: ControllerShape, wanted: ControllerShape): string | undefined {
  if (wanted.PodCidr !== deployed.PodCidr) {
    return `pods have addresses from ${deployed.PodCidr}, which cannot change to ${wanted.PodCidr}; restore podCidr`;
  }
  if (wanted.ServiceCidr !== deployed.ServiceCidr) {
    return `services have addresses from ${deployed.ServiceCidr}, which cannot change to ${wanted.ServiceCidr}; restore serviceCidr`;
  }
  const { DataPlaneVersion: dataPlane = NOTHING } = wanted;
  const risesTogether = dataPlane !== NOTHING && minorDistance(dataPlane, deployed.Version) > 0;
  return (
    versionStepProblem('Kubernetes', deployed.Version, wanted.Version) ??
    (risesTogether
      ? `if a node group failed, this stack's rollback would downgrade the control plane from ${wanted.Version}; deploy once with dataPlaneVersion ${deployed.Version} and then without it, or run 'kube-stacks upgrade'`
      : undefined)
  );
}

/** Patch releases share a storage format, so they may go either way. */
function versionStepProblem(product: string, deployed: string, wanted: string): string | undefined {
  const order = compareVersions(minorOf(wanted), minorOf(deployed));
  if (order < 0) {
    return `${product} is at ${deployed} and cannot go down to ${wanted}; set the version to ${deployed} or later`;
  }
  if (order > 0 && minorDistance(wanted, deployed) !== 1) {
    const [major, minor] = deployed.split('.').map(Number);
    return `${product} is at ${deployed} and cannot skip a minor to reach ${wanted}; go to ${major}.${minor + 1} first`;
  }
  return undefined;
}

/** The shape that the etcd stack's outputs record. */
export function deployedEtcdShape(outputs: Record<string, string>): EtcdShape {
  return { Version: outputs[EtcdOutput.VERSION], MemberCount: outputs[EtcdOutput.MEMBER_COUNT] };
}
