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

/** The oldest external etcd that kubeadm accepts. */
export function oldestEtcdFor(kubernetesVersion: string): string {
  return minorDistance(kubernetesVersion, '1.34') >= 0 ? '3.5.24' : '3.5.11';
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
  return versionStepProblem('etcd', deployed.Version, wanted.Version);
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
      ? `node groups share this stack's rollback, which would take the controllers back from ${wanted.Version}; deploy once with dataPlaneVersion ${deployed.Version} and then without it, or run 'kube-stacks upgrade'`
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
