import type { Duration } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import { oldestEtcdFor, soundEtcdFor } from '../../contract/self-managed';
import { compareVersions } from '../../contract/versions';
import type { NetworkOptions } from '../../network/network-options';
import { isKnown } from '../../private/checks';
import { checkedRange, overlaps, parseCidr } from '../../private/cidr';
import { fail, warn } from '../../private/errors';
import type { KubernetesVersion } from '../../versions/kubernetes-version';
import { PodNetwork, type SelfManagedClusterProps } from '../props';

/** The first whose kubeadm reads the v1beta4 configuration that hosts write. */
const OLDEST_KUBERNETES = '1.31';
const MEMBER_COUNTS = [1, 3, 5, 7];

export function checkKubernetesVersion(scope: IConstruct, prop: string, { version, minor }: KubernetesVersion): void {
  if (version === minor) {
    fail(
      scope,
      `${prop} ${version} has no patch number, which a self-managed cluster needs so that every instance installs the same version; write it as KubernetesVersion.of('${minor}.0'), with the patch that you want`,
    );
  }
  if (compareVersions(minor, OLDEST_KUBERNETES) < 0) {
    fail(scope, `${prop} ${version} is too old for a self-managed cluster; use ${OLDEST_KUBERNETES} or later`);
  }
}

export function checkEtcdVersion(scope: IConstruct, version: string, kubernetes: KubernetesVersion): void {
  if (!isKnown(version)) return;
  if (!/^3\.\d+\.\d+$/.test(version)) {
    fail(scope, `etcd.version ${JSON.stringify(version)} is not valid; write it with its patch number, as '3.5.33'`);
  }
  const oldest = oldestEtcdFor(kubernetes.version);
  if (compareVersions(version, oldest) < 0) {
    fail(scope, `etcd.version ${version} is too old for Kubernetes ${kubernetes}; use ${oldest} or later`);
  }
  const sound = soundEtcdFor(version);
  if (sound && compareVersions(version, sound) < 0) {
    warn(
      scope,
      'etcdVersion',
      `etcd ${version} has a known denial-of-service flaw, open to any host that reaches its ports; set etcd.version to '${sound}' or later, which replaces deployed members one at a time`,
    );
  }
}

export function checkMemberCount(scope: IConstruct, count: number): void {
  if (!isKnown(count)) {
    fail(scope, 'etcd.memberCount decides which resources exist, so it cannot be a token; use 1, 3, 5 or 7');
  }
  if (!MEMBER_COUNTS.includes(count)) {
    const why = count > 0 && count % 2 === 0 ? ': an even count survives no more failures than the odd one below' : '';
    fail(scope, `etcd.memberCount cannot be ${count}${why}; use 1, 3, 5 or 7`);
  }
}

export function checkEtcdDownload(scope: IConstruct, url: string | undefined, sha256: string | undefined): void {
  if (isKnown(sha256) && !/^[0-9a-f]{64}$/.test(sha256)) {
    fail(scope, `etcd.sha256 ${JSON.stringify(sha256)} is not a digest; give 64 lower-case hexadecimal digits`);
  }
  checkUrl(scope, 'etcd.downloadUrl', url);
  if (isKnown(url) && url.startsWith('http:') && sha256 === undefined) {
    fail(scope, `etcd.downloadUrl ${url} is plain HTTP, so the download cannot be verified; use HTTPS or set sha256`);
  }
}

/** With no route to the internet, all that hosts download has to come from a mirror. */
export function checkOfflineSources(scope: IConstruct, { mirrors, etcd, podNetwork }: SelfManagedClusterProps): void {
  const sources = {
    'mirrors.packageRepository': mirrors?.packageRepository,
    'mirrors.imageRepository': mirrors?.imageRepository,
    ...(podNetwork !== PodNetwork.NONE && {
      'mirrors.flannelImage': mirrors?.flannelImage,
      'mirrors.flannelPluginImage': mirrors?.flannelPluginImage,
    }),
    'etcd.downloadUrl': etcd?.downloadUrl,
  };
  const missing = Object.entries(sources).flatMap(([prop, source]) => (source ? [] : [prop]));
  if (missing.length > 0) {
    fail(
      scope,
      `network gives the hosts no route to the internet, so they cannot download their software; add a NAT gateway, or set ${missing.join(', ')}`,
    );
  }
}

/** Only a warning, since a route that the user adds, such as to a transit gateway, serves as well. */
export function warnOfMissingEndpoints(scope: IConstruct, required: string[], network: NetworkOptions = {}): void {
  if (network.natGateways !== 0 || network.internetAccess === false) return;
  const missing = required.filter((service) => !network.endpoints?.includes(service));
  if (missing.length === 0) return;
  warn(
    scope,
    'missingEndpoints',
    `network.natGateways is 0, so the hosts cannot reach ${missing.join(', ')}; set network.internetAccess to false, which makes those endpoints, or list them in network.endpoints`,
  );
}

export function checkUrl(scope: IConstruct, prop: string, url: string | undefined): void {
  if (isKnown(url) && !/^https?:\/\/[^\s/]\S*$/.test(url)) {
    fail(scope, `${prop} ${JSON.stringify(url)} is not a URL; write it as 'https://mirror.example.com/path'`);
  }
}

export interface AddressRanges {
  readonly podCidr: string;
  readonly serviceCidr: string;
  readonly vpcCidr?: string;
}

export function checkAddressRanges(scope: IConstruct, { podCidr, serviceCidr, vpcCidr }: AddressRanges): void {
  const pods = checkedRange(scope, 'podCidr', podCidr);
  const services = checkedRange(scope, 'serviceCidr', serviceCidr);
  const vpc = isKnown(vpcCidr) ? parseCidr(vpcCidr) : undefined;
  if (pods && (pods.prefix < 8 || pods.prefix > 22)) {
    fail(scope, `podCidr ${podCidr} has the wrong size: each node takes a /24 of it; use a range from /8 to /22`);
  }
  if (services && (services.prefix < 12 || services.prefix > 27)) {
    fail(scope, `serviceCidr ${serviceCidr} has the wrong size; use a range from /12 to /27`);
  }
  const pairs = [
    [pods, services, `podCidr ${podCidr} overlaps serviceCidr ${serviceCidr}; change one of them`],
    [pods, vpc, `podCidr ${podCidr} overlaps the VPC's ${vpcCidr}; set podCidr to a range outside it`],
    [services, vpc, `serviceCidr ${serviceCidr} overlaps the VPC's ${vpcCidr}; set serviceCidr to a range outside it`],
  ] as const;
  for (const [a, b, message] of pairs) if (a && b && overlaps(a, b)) fail(scope, message);
}

/** `reserved` matches the flags that hold the cluster together, which the hosts set themselves. */
export function checkFlags(
  scope: IConstruct,
  prop: string,
  flags: Record<string, string> = {},
  reserved?: RegExp,
): void {
  for (const [name, value] of Object.entries(flags)) {
    if (!/^[a-z0-9][a-z0-9-]*$/.test(name)) {
      fail(scope, `${prop} has the flag ${JSON.stringify(name)}; name it with no leading dashes, as in 'log-level'`);
    }
    if (reserved?.test(name)) fail(scope, `${prop} has the flag '${name}', which the cluster sets itself; remove it`);
    if (typeof value !== 'string' || /[\n\r\0]/.test(value)) {
      fail(scope, `${prop} gives '${name}' the value ${JSON.stringify(value)}; give one line of text`);
    }
  }
}

export function checkSans(scope: IConstruct, names: string[] = []): void {
  const invalid = names.filter(isKnown).find((name) => !/^(\*\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/.test(name));
  if (invalid !== undefined) {
    fail(
      scope,
      `controllers.extraSans has ${JSON.stringify(invalid)}; give a lower-case host name or an IPv4 address, with no scheme or port`,
    );
  }
}

const UNIT_SECONDS = { minutes: 60, days: 86_400 };

/** A duration as a whole number of units. The hosts and the alarms compute with it, so it cannot be a token. */
export function wholeUnits(
  scope: IConstruct,
  prop: string,
  duration: Duration,
  unit: keyof typeof UNIT_SECONDS,
  max: number,
): number {
  if (duration.isUnresolved()) fail(scope, `${prop} must be known at synthesis, got a token; pass a plain Duration`);
  const count = duration.toSeconds({ integral: false }) / UNIT_SECONDS[unit];
  if (!Number.isInteger(count) || count < 1 || count > max) {
    fail(scope, `${prop} is ${duration.toHumanString()}; give a whole number of ${unit} from 1 to ${max}`);
  }
  return count;
}
