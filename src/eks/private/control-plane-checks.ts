import type { IConstruct } from 'constructs';
import type { ClusterProps } from '../../cluster/cluster';
import { minorDistance } from '../../contract/versions';
import { checkPlainList, isKnown, refuseOptions } from '../../private/checks';
import { checkedRange, overlaps, parseCidr } from '../../private/cidr';
import { fail } from '../../private/errors';
import { checkTags } from '../../private/tags';
import { checkSuppliedRole } from '../../roles/private/roles';
import { type EksControlPlaneOptions, EndpointAccess, IpFamily } from '../control-plane-options';

export function checkControlPlane(
  scope: IConstruct,
  options: EksControlPlaneOptions & ClusterProps,
  vpcCidr: string | undefined,
): void {
  const { version, recordedVersion } = options;
  if (recordedVersion && minorDistance(version.minor, recordedVersion.minor) <= 0) {
    fail(scope, `recordedVersion ${recordedVersion} is not below version ${version}; leave it out`);
  }
  checkTags(scope, 'tags', options.tags);
  checkPlainList(scope, 'adminRoleArns', options.adminRoleArns);
  checkSuppliedRole(scope, options, 'role', 'roleOptions');
  checkSuppliedRole(scope, options.autoMode ?? {}, 'nodeRole', 'nodeRoleOptions');
  if (options.endpointAccess === EndpointAccess.PRIVATE) {
    refuseOptions(
      scope,
      options,
      ['publicAccessCidrs'],
      'has no meaning with EndpointAccess.PRIVATE; leave one of them out',
    );
  }
  if (options.publicAccessCidrs?.length === 0) {
    fail(
      scope,
      'publicAccessCidrs is empty, which EKS reads as open to all; use EndpointAccess.PRIVATE to close the endpoint',
    );
  }
  if (options.ipFamily === IpFamily.IPV6) {
    refuseOptions(scope, options, ['serviceIpv4Cidr'], 'has no meaning in an IPv6 cluster; leave it out');
  }
  if (options.remotePodCidrs?.length && !options.remoteNodeCidrs?.length) {
    fail(scope, "remotePodCidrs needs remoteNodeCidrs; add the hybrid nodes' address ranges there");
  }

  for (const prop of ['publicAccessCidrs', 'remoteNodeCidrs', 'remotePodCidrs'] as const) {
    const cidrs = options[prop];
    if (isKnown(cidrs)) cidrs.filter((cidr) => !cidr.includes(':')).forEach((cidr) => checkedRange(scope, prop, cidr));
  }
  if (isKnown(options.serviceIpv4Cidr)) checkServiceRange(scope, options.serviceIpv4Cidr, vpcCidr);
}

function checkServiceRange(scope: IConstruct, cidr: string, vpcCidr: string | undefined): void {
  const range = parseCidr(cidr);
  if (!range || range.prefix < 12 || range.prefix > 24) {
    fail(scope, `serviceIpv4Cidr must be a network from /12 to /24, got '${cidr}'; write it as '172.20.0.0/16'`);
  }
  const vpcRange = vpcCidr && parseCidr(vpcCidr);
  if (vpcRange && overlaps(range, vpcRange)) {
    fail(scope, `serviceIpv4Cidr ${cidr} overlaps the VPC's ${vpcCidr}; choose a range outside it`);
  }
}
