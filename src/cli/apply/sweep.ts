import type { Cluster } from '../app/cluster';
import { poll } from '../framework/concurrency';
import { CliError } from '../framework/errors';
import { belongsTo, nameOf, type Site, type Tags, type VpcResource } from '../aws/ownership';
import { findLeftovers, removeVpcResource, revokeRulesFrom } from '../aws/vpc-resources';

const SWEEP_TIMEOUT_MS = 10 * 60_000;
/** What a removal meets while the things that used the resource are still going, or once it has gone. */
const PASSING_ERRORS = /DependencyViolation|InUse|NotFound/;

/** Removes the cluster's own leftovers, and looks again until they are gone. Returns the names of those it removed. */
export async function sweep(
  cluster: Cluster,
  site: Site,
  { last, kinds }: { last: boolean; kinds?: VpcResource['kind'][] },
): Promise<string[]> {
  const { aws, session } = cluster;
  const mayEdit = (id: string, tags: Tags): boolean => site.physicalIds.has(id) || belongsTo(site.cluster, tags);
  const seen = new Set<string>();
  let left: VpcResource[] = [];
  const done = await poll(async () => {
    left = (await findLeftovers(aws, site)).own.filter(({ kind }) => kinds?.includes(kind) ?? true);
    for (const resource of left) {
      if (!seen.has(nameOf(resource))) session.progress(`Removing ${nameOf(resource)}...`);
      seen.add(nameOf(resource));
      try {
        if (resource.kind === 'security group' && site.vpcId) {
          await revokeRulesFrom(aws, site.vpcId, resource.id, mayEdit);
        }
        await removeVpcResource(aws, resource);
      } catch (error) {
        const { name, message } = error as Error;
        if (!PASSING_ERRORS.test(name)) throw new CliError(`cannot remove ${nameOf(resource)}: ${message}`);
      }
    }
    return left.length === 0 || undefined;
  }, SWEEP_TIMEOUT_MS);
  // Until the last sweep, a controller on Fargate or in the control plane may replace whatever is removed.
  if (!done && last) {
    throw new CliError(`still in use: ${left.map(nameOf).join(', ')}; free them and run the command again`);
  }
  return [...seen];
}
