/** Settings of the VPC that a cluster creates when you do not pass it one. */
export interface NetworkOptions {
  /**
   * The VPC's address range, from /16 to /23. Each private subnet takes an eighth of it, and each public one a 32nd.
   *
   * @default '10.0.0.0/16'
   */
  readonly cidr?: string;

  /**
   * The names of two to six Availability Zones. Add new ones at the end, because a zone's position in the list decides
   * the address ranges of its subnets.
   *
   * @default - three zones that EKS supports, or two in a region that has no more
   */
  readonly availabilityZones?: string[];

  /**
   * The number of NAT gateways. With none, the private subnets have no IPv4 route to the internet.
   *
   * @default - one in each zone, or none if `internetAccess` is false
   */
  readonly natGateways?: number;

  /**
   * Whether there are public subnets and an internet gateway. Without them the VPC reaches AWS through endpoints alone.
   *
   * @default true
   */
  readonly internetAccess?: boolean;

  /**
   * The AWS services to create VPC endpoints for. Give the end of each service's name, such as `s3`, `ecr.api` or
   * `logs`.
   *
   * If `internetAccess` is false, the endpoints that the cluster's nodes need are added to this list.
   *
   * @default - none, or only those that nodes need if `internetAccess` is false
   */
  readonly endpoints?: string[];

  /**
   * Gives the VPC and its subnets IPv6 ranges too.
   *
   * @default - true if the cluster's `ipFamily` is IPv6, otherwise false
   */
  readonly ipv6?: boolean;

  /**
   * Up to three Local Zones. Each gets a public and a private IPv4 subnet, which an Auto Scaling group selects with the
   * `subnetGroupName` `LocalPublic` or `LocalPrivate`. Add new ones at the end.
   *
   * @default - none
   */
  readonly localZones?: string[];

  /**
   * Whether an instance's hostname is based on its instance id instead of its IP address.
   *
   * @default false
   */
  readonly resourceHostnames?: boolean;
}
