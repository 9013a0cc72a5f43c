import type { ChartRequest, ReleaseReference } from '../../contract/workloads';
import type { KubeClient } from '../workloads/kube-client';
import { Deadline } from '../workloads/waiting';
import { explainFailure, withoutSecrets } from './failures';
import { type Helm, HelmError } from './helm';
import { documentsOf, editDocuments, historyOf, lastGood, type Revision, revisionsOf, setStatus } from './history';
import { isRetainedDocument, markRetained } from './retention';

/** With the longest timeout, and Helm stopped the hard way twice, this still ends before Lambda does. */
const UNDO_SECONDS = 45;
const MAX_HISTORY = '--history-max=10';

export interface Installation extends Pick<ChartRequest, 'Wait' | 'SkipCrds'> {
  /** The path of its folder or archive. */
  readonly chart: string;
  readonly values: unknown;
  readonly adopted: boolean;
}

/** Changes a release that this app has a claim on. The caller holds its lock. */
export class Release {
  public constructor(
    private readonly client: KubeClient,
    private readonly helm: Helm,
    private readonly request: ReleaseReference & Pick<ChartRequest, 'DeleteData'>,
  ) {}

  /** Installs or upgrades it. After a failure it is as it was before, or else the error says so. */
  public async install({ chart, values, adopted, Wait, SkipCrds }: Installation, deadline: Deadline): Promise<void> {
    const flags = [
      '--install',
      MAX_HISTORY,
      // Given no values, Helm would keep those of the last revision.
      '--reset-values',
      await this.helm.valuesFlag(values),
      ...(await this.helm.forcing(deadline)),
      ...(Wait ? ['--wait', '--wait-for-jobs'] : []),
      ...(SkipCrds ? ['--skip-crds'] : []),
    ];
    await this.recover(deadline, values);
    const [before] = await this.history();
    if (before) await this.markRetained();
    try {
      await this.helm.change('upgrade', flags, [this.request.Release, chart], deadline);
    } catch (error) {
      if (!(error instanceof HelmError)) throw error;
      const outcome = await this.undo(before, adopted).catch(
        ({ message }: Error) => `Undoing it failed too: ${withoutSecrets(message, values, this.request)}`,
      );
      throw new Error(`${explainFailure(error.message, values, this.request)}. ${outcome}`);
    }
  }

  public async uninstall(deadline: Deadline, flags = ['--wait']): Promise<void> {
    const history = await this.history();
    await this.completeRecord(history);
    if (!this.request.DeleteData) {
      await editDocuments(this.client, history[0], (all) => all.filter((document) => !isRetainedDocument(document)));
    }
    const { Release: name, Namespace } = this.request;
    try {
      await this.helm.change('uninstall', ['--keep-history', ...flags], [name], deadline);
    } catch (error) {
      // Helm gives the release up even so, and the next try would succeed with a load balancer still there.
      const [last] = await revisionsOf(this.client, this.request);
      if (last?.status === 'uninstalled') await setStatus(this.client, last, 'uninstalling');
      throw new Error(
        `${withoutSecrets((error as Error).message)}; if a finalizer holds an object, make sure that its controller runs, and try again; to give up, first run 'helm uninstall ${name} --namespace ${Namespace} --no-hooks'`,
      );
    }
    for (const { path } of (await revisionsOf(this.client, this.request)).reverse()) {
      await this.client.call('DELETE', path);
    }
  }

  /** Helm refuses to upgrade a release that it was killed in the middle of. */
  private async recover(deadline: Deadline, values: unknown): Promise<void> {
    const history = await this.history();
    const [last] = history;
    if (last?.status === 'uninstalling') return this.uninstall(deadline);
    if (!last?.status.startsWith('pending-')) return;
    console.log(`Revision ${last.number} of ${this.request.Release} was left ${last.status}`);
    if (lastGood(history)) {
      // A failed rollback ends the pending state too, and the upgrade may be what cures it.
      await this.rollBack(history, deadline).catch(({ message }: Error) =>
        console.warn(withoutSecrets(message, values, this.request)),
      );
    }
    // What such a revision made carries Helm's labels, so the next one takes it over.
    for (const { status, path } of await this.history()) {
      if (!status.startsWith('pending-')) break;
      await this.client.call('DELETE', path);
    }
  }

  /** Says where the release is afterwards. */
  private async undo(before: Revision | undefined, adopted: boolean): Promise<string> {
    const deadline = new Deadline({ TimeoutSeconds: String(UNDO_SECONDS) });
    const history = await this.history();
    if (history[0]?.number === before?.number) return 'The release was not changed';
    const good = lastGood(history);
    if (good) {
      await this.rollBack(history, deadline);
      return `The release is back at revision ${good.number}`;
    }
    if (before || adopted) return 'The release has no good revision to go back to';
    // Its hooks may need what never came up.
    await this.uninstall(deadline, ['--no-hooks']);
    return 'The release was uninstalled';
  }

  private async rollBack(history: Revision[], deadline: Deadline): Promise<void> {
    await this.markRetained();
    await this.completeRecord(history);
    const flags = [MAX_HISTORY, ...(await this.helm.forcing(deadline))];
    await this.helm.change('rollback', flags, [this.request.Release, String(lastGood(history)?.number)], deadline);
  }

  /**
   * An unfinished upgrade leaves objects that only the good revision names. Helm goes by the last one, so a rollback
   * would fail on them, and an uninstall would miss them.
   */
  private async completeRecord(history: Revision[]): Promise<void> {
    const good = lastGood(history);
    if (!good || good === history[0]) return;
    const earlier = await documentsOf(this.client, good);
    // Of two documents for one object, Helm takes the first. The two may not fit into the record.
    await editDocuments(this.client, history[0], (all) => [...new Set([...all, ...earlier])]).catch(() =>
      console.warn(`The record of revision ${history[0].number} could not be completed`),
    );
  }

  private markRetained(): Promise<void> {
    return markRetained(this.client, this.request, !this.request.DeleteData);
  }

  private history(): Promise<Revision[]> {
    return historyOf(this.client, this.request);
  }
}
