import { CfnSubnet, type ISubnet, type IVpc } from 'aws-cdk-lib/aws-ec2';
import { Aspects } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { OWNERSHIP_TAG_PREFIX } from '../../contract/deployed';
import { isKnown } from '../../private/checks';
import { warn } from '../../private/errors';
import { Network, ROLE_TAGS } from './network';

const WARNING = 'subnetTags';
/** Below that of any `Tags.of()`, so that the user's own value or removal wins. */
const TAG_PRIORITY = 1;

/**
 * Load balancer controllers find subnets by tag. This tags those that the app defines, which replaces nothing, and
 * warns of the others. `scope` is in one of the cluster's stacks, or the warning would not be shown.
 */
export function tagSuppliedVpc(scope: Construct, vpc: IVpc, clusterName: string): void {
  const owner = vpc.node.scope;
  if (owner instanceof Network) return checkSharedNetwork(scope, owner, clusterName);

  // An aspect runs after the app's code has, and so sees the tags that the user adds.
  Aspects.of(scope).add({
    visit(node) {
      if (node !== scope) return;
      const internal = vpc.privateSubnets.length > 0 ? vpc.privateSubnets : vpc.isolatedSubnets;
      const missing = [...tagTier(vpc.publicSubnets, ROLE_TAGS.Public), ...tagTier(internal, ROLE_TAGS.Private)];
      if (missing.length === 0) return;
      warn(
        scope,
        WARNING,
        `the subnets of vpc are imported, so this app cannot add the tags by which load balancer controllers find them; unless they have these tags already, add ${missing.join(', and ')}`,
      );
    },
  });
}

/** Returns what is left for the user to do. */
function tagTier(subnets: ISubnet[], key: string): string[] {
  const resources = subnets.map(({ node }) => node.defaultChild).filter((child) => child instanceof CfnSubnet);
  // Whoever tagged some of them has chosen where load balancers go.
  if (resources.some(({ tags }) => key in tags.tagValues())) return [];
  for (const { tags } of resources) tags.setTag(key, '1', TAG_PRIORITY);

  const imported = subnets.filter(({ node }) => !(node.defaultChild instanceof CfnSubnet));
  if (imported.length === 0) return [];
  const ids = imported.map(({ subnetId }) => subnetId);
  const tier = key === ROLE_TAGS.Public ? 'public' : 'private';
  return [`${key}=1 to ${ids.every(isKnown) ? ids.join(', ') : `the ${tier} subnets`}`];
}

/** Another cluster's network has the role tags, but a tag for this cluster would change that cluster's stack. */
function checkSharedNetwork(scope: Construct, network: Network, clusterName: string): void {
  const tag = Object.keys(network.subnetTags).find((key) => key.startsWith(OWNERSHIP_TAG_PREFIX));
  if (!tag) return;
  warn(
    scope,
    WARNING,
    `the subnets of vpc have the tag ${tag}, and load balancer controllers ignore subnets that are tagged only for other clusters; add ${OWNERSHIP_TAG_PREFIX}${clusterName}=shared to them`,
  );
}
