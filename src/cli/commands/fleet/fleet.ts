import type { ClusterManifest } from '../../../contract/manifest';
import type { Assembly } from '../../app/assembly';
import { type Cluster, declaredClusters, placeOf, reachCluster } from '../../app/cluster';
import { openAssembly } from '../../app/synthesize';
import { type DeployedStack, listStacks } from '../../aws/stacks';
import { mapBounded } from '../../framework/concurrency';
import { type CliError, ExitCode, toCliError, usageError } from '../../framework/errors';
import type { Environment, Session } from '../../framework/session';
import { CLUSTERS_AT_ONCE } from './options';

export interface Member {
  readonly manifest: ClusterManifest;
  /** What the code names, until the cluster has been reached. */
  place: Environment;
  /** Why no command works on it. */
  readonly skipped?: string;
}

/** A member that was skipped has neither a value nor an error. */
export interface Attempt<T> {
  readonly member: Member;
  readonly value?: T;
  readonly error?: CliError;
}

const INLINE = 'it has the inline layout, so it is deployed with the stack or StackSet that holds it';

/** Every cluster of the app, from one synthesis. */
export class Fleet {
  static async open(session: Session): Promise<Fleet> {
    for (const flag of ['cluster', 'kubeconfig'] as const) {
      if (session.options[flag]) throw usageError(`--${flag} is for one cluster, and this command covers them all`);
    }
    const assembly = await openAssembly(session);
    const members = declaredClusters(assembly).map((manifest) =>
      manifest.layout === 'inline'
        ? { manifest, place: {}, skipped: INLINE }
        : { manifest, place: placeOf(assembly, manifest) },
    );
    if (members.length === 0) throw usageError('the app declares no cluster');
    return new Fleet(session, assembly, members);
  }

  private constructor(
    readonly session: Session,
    private readonly assembly: Assembly,
    readonly members: Member[],
  ) {}

  /** Works on one cluster. Each visit gets its own access to Kubernetes, which need not outlast the other waves. */
  async visit<T>(member: Member, work: (cluster: Cluster) => Promise<T>): Promise<Attempt<T>> {
    const { manifest } = member;
    if (member.skipped) return { member };
    const region = placeOf(this.assembly, manifest).region ?? this.session.options.region;
    return this.session.branch(manifest.path, { region, allClusters: true }, async (session) => {
      try {
        const cluster = await reachCluster(session, this.assembly, manifest);
        member.place = { account: cluster.aws.account, region: cluster.aws.region };
        return { member, value: await work(cluster) };
      } catch (error) {
        if (session.options.verbose) session.progress(String((error as Error).stack));
        return { member, error: toCliError(error) };
      }
    });
  }

  /**
   * Reads many clusters, whatever becomes of the others. Those of one account and region share a listing of its
   * stacks, since a listing for each would grow with the square of their number.
   */
  read<T>(
    read: (cluster: Cluster) => Promise<T>,
    limit = CLUSTERS_AT_ONCE.read,
    members = this.members,
  ): Promise<Attempt<T>[]> {
    const listings = new Map<string, Promise<DeployedStack[]>>();
    return mapBounded(members, limit, (member) =>
      this.visit(member, async (cluster) => {
        const key = `${cluster.aws.account}/${cluster.aws.region}`;
        if (!listings.has(key)) listings.set(key, listStacks(cluster.aws));
        return read({ ...cluster, listedStacks: await listings.get(key) });
      }),
    );
  }
}

/** That of the first failure. A cluster that was not read may hide anything, so it outranks a difference. */
export function exitCodeOf<T>(attempts: Attempt<T>[], codeOf?: (value: T) => ExitCode): ExitCode {
  const failure = attempts.find(({ error }) => error)?.error;
  const codes = attempts.map(({ value }) => (value && codeOf ? codeOf(value) : ExitCode.OK));
  return failure?.exitCode ?? codes.find((code) => code !== ExitCode.OK) ?? ExitCode.OK;
}
