import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkloadRequest } from '../../contract/workloads';

const POLL_MS = 2000;
/** For the work that is left once the waiting has used up the time. */
const GRACE_MS = 90_000;

/** The time that a request may take. */
export class Deadline {
  public readonly seconds: number;
  private readonly end: number;

  public constructor({ TimeoutSeconds }: Pick<WorkloadRequest, 'TimeoutSeconds'>) {
    this.seconds = Number(TimeoutSeconds);
    this.end = Date.now() + this.seconds * 1000;
  }

  public get remainingMs(): number {
    return Math.max(this.end - Date.now(), 0);
  }

  /** Work that went on would miss its answer, and could undo what CloudFormation asks for next. */
  public refuseIfOverdue(reached: string): void {
    if (Date.now() < this.end + GRACE_MS) return;
    throw new Error(
      `after more than ${this.seconds} seconds it has come only as far as ${reached}; raise timeout, or split the manifest`,
    );
  }

  /** Asks until `obstacle` names none. When time is up, it throws the last one named. */
  public async until(obstacle: () => Promise<string | undefined>, pollMs = POLL_MS): Promise<void> {
    for (let found = await obstacle(); found !== undefined; found = await obstacle()) {
      if (this.remainingMs === 0) throw new Error(`after ${this.seconds} seconds, ${found}`);
      await sleep(pollMs);
    }
  }
}
