import type { Cluster } from '../app/cluster';
import { unlessDenied } from '../aws/optional';
import { mapBounded, poll, READ_CONCURRENCY } from '../framework/concurrency';
import { refusal, toCliError } from '../framework/errors';
import { connectKubectl, reconnectKubectl } from '../kinds/kind';
import { isKubeFailure, type Kubectl } from '../kubernetes/kubectl';
import { unreadyPods } from '../kubernetes/workloads';
import type { Baseline, Finding, Health } from '../model/health';
import { activeGate, type GateOptions, goesBack, type Intent } from '../model/intent';
import type { LiveGroup } from '../model/snapshot';
import {
  baselineStore,
  readAlarms,
  readGroupsIn,
  readKubernetes,
  readMembers,
  readNeededAddons,
  readPoolMembers,
} from '../observe/health';
import {
  alarmTrouble,
  baselineOf,
  lacksKubernetes,
  parseBaseline,
  regressions,
  troubleIn,
  whyObsolete,
} from '../plan/health';
import { healthCheckFailure } from './health-check';

const KEY = 'baseline.json';
const SHOWN_FINDINGS = 20;
const SHOWN_PODS = 3;

/** Whose machines have to be Ready nodes. By default those of every group that the run deploys. */
export interface Expected {
  /** These may lack none, whatever they lacked before. */
  readonly groups?: LiveGroup[];
  /** The groups and pools in these parts may lack no more than they did. */
  readonly parts?: string[];
}

/** Holds a run between its steps until the cluster is as healthy as it was before the first. */
export class Gate {
  /** Loads the baseline of a run that stopped, or takes one and stores it. `parts` hold the groups that will be deployed. */
  static async open(cluster: Cluster, intent: Intent, parts: string[] = []): Promise<Gate> {
    const gate = await Gate.find(cluster, intent);
    if (!gate.resumed) await gate.begin(parts);
    return gate;
  }

  /** Only loads. Unless it has `resumed`, the gate lets everything pass until `begin`. */
  static async find(cluster: Cluster, intent: Intent): Promise<Gate> {
    const gate = new Gate(cluster, intent, activeGate(intent));
    if (gate.options) await gate.load();
    return gate;
  }

  /** An earlier run stored the baseline, and did not finish. */
  resumed = false;
  private baseline?: Baseline;
  private kubectl?: Kubectl;
  /** Whether Kubernetes answered when the run began, and is not given up on now. */
  private reachable = false;
  /** The baseline is from a time when Kubernetes answered, so a later answer can be compared with it. */
  private comparable = false;
  private mayStore = false;
  private stored = false;
  /** Why the baseline that was found gives way to a new one. */
  private obsolete?: string;
  private readonly warned = new Set<string>();

  private constructor(
    private readonly cluster: Cluster,
    private readonly intent: Intent,
    private readonly options: GateOptions | undefined,
  ) {}

  /** Takes the baseline. A resumed run does that again once it has passed, to cover what has been deployed meanwhile. */
  async begin(parts: string[]): Promise<void> {
    if (!this.options) return;
    if (!this.resumed) await this.expectOwnCheck();
    if (this.obsolete) {
      this.warn(`the health gate ignores the baseline that an earlier run recorded, because ${this.obsolete}`);
    }
    const watched = [...new Set([...(this.baseline?.parts ?? []), ...parts])];
    const { health, unreachable } = await this.look(await this.groupsOf({ parts: watched }), watched);
    if (unreachable) this.giveUpOnKubernetes(unreachable);
    if (this.resumed && !this.reachable) {
      this.baseline = { ...this.baseline!, parts: watched };
      return;
    }
    this.comparable = this.reachable;
    for (const line of abridged(troubleIn(health))) this.warn(`before the first step, ${line}`);
    this.baseline = baselineOf(health, { parts: watched, goesBack: goesBack(this.intent) }, new Date());
    if (this.reachable) await this.store(this.baseline);
  }

  /** Waits until the cluster is healthy, or throws with exit code 4 and says what is not. */
  async pass(expected: Expected = {}): Promise<void> {
    const { options, baseline } = this;
    if (!options || !baseline) return;
    const { session, manifest } = this.cluster;
    if (this.comparable && !this.reachable) this.reachable = await this.answersAgain();
    const watched: Expected = expected.groups || expected.parts ? expected : baseline;
    const groups = await this.groupsOf(watched);
    const whole = (expected.groups ?? []).map(({ name }) => name);
    let findings: Finding[] = [];
    let lost: string | undefined;
    let known: Health | undefined;
    let announced: string | undefined;
    const passed = await poll(async () => {
      const { health, unreachable } = await this.look(groups, watched.parts);
      lost = unreachable;
      // Silence does not cure what the last answer showed.
      known = unreachable && known ? { ...known, addons: health.addons } : health;
      const alarms = alarmTrouble(await readAlarms(this.cluster, options.alarms));
      findings = [...regressions(baseline, known, whole), ...alarms.map((message) => ({ message }))];
      if (findings.length === 0) findings = await this.ownCheck();
      const waitsFor = findings[0]?.message.split('\n')[0] ?? (unreachable && 'Kubernetes does not answer');
      if (waitsFor && waitsFor !== announced) {
        session.progress(`Waiting for ${manifest.name} to be healthy: ${waitsFor}`);
      }
      announced = waitsFor;
      return waitsFor ? undefined : true;
    }, options.timeout * 1000);
    if (passed) {
      return session.progress(
        `${manifest.name} has passed the health gate${this.reachable ? '' : ', without Kubernetes'}.`,
      );
    }
    if (findings.length === 0) return this.giveUpOnKubernetes(lost!);
    throw refusal(
      [
        `${manifest.name} did not pass the health gate within ${options.timeout} s:`,
        ...[...(await this.explain(findings, !lost)), ...(lost ? [lost] : [])].map((line) => `  ${line}`),
        'Repair that, wait longer with --health-timeout, or pass --skip-checks health to go on regardless.',
      ].join('\n'),
    );
  }

  /** Removes the baseline after a run that succeeded. */
  async close(): Promise<void> {
    const remove = async (): Promise<void> => baselineStore(this.cluster, await connectKubectl(this.cluster)).remove();
    // A gate that was overridden must not stop the next run either.
    if (!this.options) return this.intent.gate && remove().catch(() => undefined);
    if (!this.stored) return;
    const stays = (reason: string): void =>
      this.warn(
        `the health gate's baseline could not be deleted from the cluster, so the next run will start with the gate: ${reason}`,
      );
    // The server may be back by now, but nothing has been compared with the baseline since it fell silent.
    if (!this.reachable) return stays('this run lost sight of Kubernetes');
    await this.renewing(remove).catch((error) => stays(toCliError(error).message));
  }

  private async load(): Promise<void> {
    let data: Record<string, string> | undefined;
    try {
      this.kubectl = await connectKubectl(this.cluster);
      data = await baselineStore(this.cluster, this.kubectl).read();
      this.mayStore = true;
    } catch (error) {
      if (!isKubeFailure(error, 'Forbidden')) return this.giveUpOnKubernetes(toCliError(error).message);
      this.cannotStore(error);
    }
    this.reachable = true;
    if (!data) return;
    const stored = parseBaseline(data[KEY]);
    const now = new Date();
    const obsolete = stored ? whyObsolete(stored, goesBack(this.intent), now) : 'this release cannot read it';
    this.obsolete = obsolete;
    if (!stored || obsolete) return;
    this.resumed = this.stored = this.comparable = true;
    this.baseline = { ...stored, usedAt: now.toISOString() };
    await this.store(this.baseline);
  }

  private async store(baseline: Baseline): Promise<void> {
    if (!this.mayStore) return;
    try {
      await baselineStore(this.cluster, this.kubectl!).write({ [KEY]: JSON.stringify(baseline) });
      this.stored = true;
    } catch (error) {
      this.cannotStore(error);
    }
  }

  /** One short request, so that a server which stays silent does not cost every step the whole timeout. */
  private answersAgain(): Promise<boolean> {
    const ask = (): Promise<string> => this.kubectl!.run(['get', '--raw', '/version', '--request-timeout=20s']);
    return this.renewing(ask).then(
      () => true,
      () => false,
    );
  }

  private async groupsOf({ groups = [], parts = [] }: Expected): Promise<LiveGroup[]> {
    return [...groups, ...(this.reachable ? await readGroupsIn(this.cluster, parts) : [])];
  }

  private async look(groups: LiveGroup[], parts: string[] = []): Promise<{ health: Health; unreachable?: string }> {
    const { cluster } = this;
    const optional = async <T>(what: string, action: string, read: Promise<T[]>): Promise<T[]> =>
      this.options?.needsKubernetes
        ? read
        : ((await unlessDenied(cluster.session, `the health gate leaves out ${what}; allow ${action}`, read)) ?? []);
    const addons = await optional('the add-ons', 'eks:DescribeAddon', readNeededAddons(cluster));
    const blind: Health = { addons, members: [], workloads: [] };
    if (!this.reachable) return { health: blind };
    const members = await optional(
      'machines that have not joined',
      'autoscaling:DescribeAutoScalingGroups',
      readMembers(cluster, groups),
    );
    members.push(...(await readPoolMembers(cluster, parts)));
    const read = await this.renewing(() => readKubernetes(this.kubectl!)).catch((error) => toCliError(error).message);
    if (typeof read === 'string') return { health: blind, unreachable: read };
    const { forbidden, ...seen } = read;
    if (forbidden.length > 0) {
      this.doWithout('leaves out what it may not list', `allow list on ${forbidden.join(', ')}`);
    }
    return { health: { ...seen, members, addons } };
  }

  /** A self-managed cluster's certificate can run out during a long run. */
  private async renewing<T>(call: () => Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (error) {
      if (!isKubeFailure(error, 'Unauthorized')) throw error;
      this.kubectl = await reconnectKubectl(this.cluster);
      return call();
    }
  }

  private async ownCheck(): Promise<Finding[]> {
    const { command, timeout } = this.options!;
    const message = command && (await healthCheckFailure(this.cluster, this.kubectl, { command, timeout }));
    return message ? [{ message }] : [];
  }

  /** A mistyped command should show before the control plane has moved. */
  private async expectOwnCheck(): Promise<void> {
    const [failure] = await this.ownCheck();
    if (failure) throw refusal(`${failure.message}\nIt has to pass before the first step too, so nothing was changed.`);
  }

  private async explain(findings: Finding[], withPods: boolean): Promise<string[]> {
    const lines = await mapBounded(
      [...findings.entries()],
      READ_CONCURRENCY,
      async ([index, { message, workload }]) => {
        const pods =
          workload && withPods && index < SHOWN_FINDINGS
            ? await unreadyPods(this.kubectl!, workload).catch(() => [])
            : [];
        return [message, ...abridged(pods, SHOWN_PODS)].join('\n    ');
      },
    );
    return abridged(lines);
  }

  private giveUpOnKubernetes(reason: string): void {
    this.reachable = false;
    this.doWithout('cannot see nodes and workloads', reason);
  }

  private cannotStore(error: unknown): void {
    this.mayStore = false;
    const reason = isKubeFailure(error, 'Forbidden')
      ? 'allow get, create, update and delete on ConfigMaps in kube-system'
      : toCliError(error).message;
    this.doWithout(
      'cannot store its baseline, the record of what was healthy before the change, so a resumed run will not know what this one broke',
      reason,
    );
  }

  private doWithout(loss: string, reason: string): void {
    if (this.options?.needsKubernetes) throw refusal(lacksKubernetes(reason));
    this.warn(`the health gate ${loss}: ${reason}`);
  }

  private warn(line: string): void {
    if (!this.warned.has(line)) this.cluster.session.warn(line);
    this.warned.add(line);
  }
}

function abridged(lines: string[], limit = SHOWN_FINDINGS): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `and ${lines.length - limit} more`] : lines;
}
