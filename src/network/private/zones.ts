import { Aws, CfnCondition, Fn, Stack, Validations } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { checkPlainList, isKnown } from '../../private/checks';
import { fail } from '../../private/errors';

/**
 * EKS refuses use1-az3, usw1-az2 and cac1-az3. Names map to ids differently in each account, so in these regions
 * the subnets are placed by id.
 */
const ZONE_IDS: Record<string, string[]> = {
  'us-east-1': ['use1-az1', 'use1-az2', 'use1-az4'],
  'us-west-1': ['usw1-az1', 'usw1-az3'],
  'ca-central-1': ['cac1-az1', 'cac1-az2', 'cac1-az4'],
};
const TWO_ZONE_REGION = 'us-west-1';
const MAX_ZONES = 6;

/** The placement properties of a subnet. */
export interface Zone {
  readonly availabilityZone?: string;
  readonly availabilityZoneId?: string;
}

export function chooseZones(scope: Construct, named: string[] | undefined): Zone[] {
  const region = Stack.of(scope).region;
  if (named) return checkedZones(scope, named, region).map((availabilityZone) => ({ availabilityZone }));

  const byName = (index: number): string => Fn.select(index, Fn.getAzs());
  if (isKnown(region)) {
    return (
      ZONE_IDS[region]?.map((id) => ({ availabilityZoneId: id })) ??
      [0, 1, 2].map((i) => ({ availabilityZone: byName(i) }))
    );
  }

  const [first, ...others] = Object.keys(ZONE_IDS);
  const placedById = new CfnCondition(scope, 'PlacedByZoneId', {
    expression: Fn.conditionOr(...Object.keys(ZONE_IDS).map((name) => Fn.conditionEquals(Aws.REGION, name))),
  });
  Validations.of(scope).acknowledge({
    id: 'CloudFormation-Validate::F3020',
    reason:
      'One condition gives each subnet either AvailabilityZone or AvailabilityZoneId, which this rule does not follow.',
  });
  const choose = (condition: CfnCondition, then: string, otherwise: string): string =>
    Fn.conditionIf(condition.logicalId, then, otherwise).toString();
  return [0, 1, 2].map((index) => {
    // A template for any region has a fixed number of subnets, so with two zones the third shares the first one's.
    const idIn = (name: string): string => ZONE_IDS[name][index % ZONE_IDS[name].length];
    const id = others.reduce((rest, name) => choose(inRegion(scope, name), idIn(name), rest), idIn(first));
    return {
      availabilityZone: choose(placedById, Aws.NO_VALUE, byName(index)),
      availabilityZoneId: choose(placedById, id, Aws.NO_VALUE),
    };
  });
}

/** For resources that take one subnet from each zone: leaves out the third where it shares the first one's zone. */
export function onePerZone(scope: Construct, subnetIds: string[], named: string[] | undefined): string[] {
  if (named || isKnown(Stack.of(scope).region)) return subnetIds;
  const condition = inRegion(scope, TWO_ZONE_REGION).logicalId;
  return subnetIds.map((id, index) => (index < 2 ? id : Fn.conditionIf(condition, Aws.NO_VALUE, id).toString()));
}

function inRegion(scope: Construct, region: string): CfnCondition {
  const id = `In-${region}`;
  const existing = scope.node.tryFindChild(id) as CfnCondition | undefined;
  return existing ?? new CfnCondition(scope, id, { expression: Fn.conditionEquals(Aws.REGION, region) });
}

function checkedZones(scope: Construct, zones: string[], region: string): string[] {
  checkPlainList(scope, 'availabilityZones', zones);
  if (zones.length < 2 || zones.length > MAX_ZONES || new Set(zones).size < zones.length) {
    fail(
      scope,
      `availabilityZones must name 2 to ${MAX_ZONES} different zones, got [${zones.join(', ')}]; change the list, or leave it out for three`,
    );
  }
  for (const zone of zones.filter(isKnown)) {
    if (!/^[a-z]+(-[a-z]+)+-\d+[a-z]$/.test(zone) || (isKnown(region) && zone.slice(0, -1) !== region)) {
      const example = `${isKnown(region) ? region : 'eu-west-1'}a`;
      fail(
        scope,
        `availabilityZones has '${zone}', which is not the name of a zone in the cluster's region; write it as '${example}'`,
      );
    }
  }
  return zones;
}
