import { CfnSubnet, CfnSubnetRouteTableAssociation, type IVpc, Subnet } from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import type { Part } from '../../part/private/part';
import { parseCidr, subnetOf } from '../../private/cidr';
import { fail } from '../../private/errors';

/** The 32nds of the VPC's range that are left: the last two always, the others while there is no sixth zone. */
const SLOTS = [
  { Public: 30, Private: 31 },
  { Public: 20, Private: 21 },
  { Public: 22, Private: 23 },
];

/**
 * Gives each Local Zone a public and a private subnet, routed like the first zone's. They count as isolated in `vpc`,
 * so that only a selection by group name finds them: neither the control plane nor Fargate can use them.
 */
export function addLocalZones(scope: Construct, part: Part, vpc: IVpc, zones: string[]): void {
  if (zones.length === 0) return;
  const room = vpc.availabilityZones.length > 5 ? 1 : SLOTS.length;
  const range = parseCidr(vpc.vpcCidrBlock);
  if (zones.length > room || new Set(zones).size < zones.length) {
    fail(scope, `localZones takes up to ${room} different zones here, got [${zones.join(', ')}]; shorten the list`);
  }
  if (!range) {
    fail(
      scope,
      "localZones cannot be used while network.cidr is a token; write the range as plain text, such as '10.0.0.0/16'",
    );
  }

  for (const [tier, [first]] of [
    ['Public', vpc.publicSubnets],
    ['Private', vpc.privateSubnets],
  ] as const) {
    if (!first) continue;
    zones.forEach((availabilityZone, index) => {
      const name = `Local${tier}${index + 1}`;
      const ipv4CidrBlock = subnetOf(range, 5, SLOTS[index][tier]);
      const { routeTableId } = first.routeTable;
      const subnet = new CfnSubnet(scope, `Subnet${name}`, {
        vpcId: vpc.vpcId,
        availabilityZone,
        cidrBlock: ipv4CidrBlock,
        mapPublicIpOnLaunch: tier === 'Public',
      });
      new CfnSubnetRouteTableAssociation(scope, `Association${name}`, { subnetId: subnet.ref, routeTableId });
      const attributes = {
        subnetId: part.share(`${name}SubnetId`, subnet.ref),
        availabilityZone,
        routeTableId,
        ipv4CidrBlock,
      };
      vpc.isolatedSubnets.push(Subnet.fromSubnetAttributes(scope, `Local${tier}Subnet${index + 1}`, attributes));
    });
  }
}
