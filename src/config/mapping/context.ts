import type { KubernetesVersion } from '../../versions/kubernetes-version';
import type { Place, Report } from '../report';
import type { ClusterConfig } from '../schema/cluster';
import type { Imports } from './imports';

/** What every step of the mapping from a file to the constructs has at hand. */
export interface Context {
  readonly config: ClusterConfig;
  readonly report: Report;
  readonly version: KubernetesVersion;
  readonly region?: string;
  readonly imports: Imports;
}

/** Runs construct code, and reports what it refuses at the place in the file that asked for it. */
export function attempt<T>(report: Report, place: Place | ((message: string) => Place), work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    // Constructs start a message with their path, which the file's line replaces.
    const message = (error as Error).message.replace(/^\S+: /, '');
    return report.error(
      typeof place === 'function' ? place(message) : place,
      message.endsWith('.') ? message : `${message}.`,
    );
  }
}
