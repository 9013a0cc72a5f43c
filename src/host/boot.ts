import type { Role } from './role';
import { log, reasonOf } from './system/log';
import { currentWait, pause } from './system/retry';

/** Boots within the time allowed, and signals the outcome. */
export async function boot(
  role: Role,
  timeoutSeconds: number,
  signal: (reason?: string) => Promise<void>,
): Promise<void> {
  const outOfTime = pause(timeoutSeconds).then(() => {
    throw new Error(`${currentWait() ?? 'the boot did not finish'} (gave up after ${timeoutSeconds} s)`);
  });
  try {
    await Promise.race([role.boot(), outOfTime]);
  } catch (error) {
    // The reason has to reach the console before a rollback terminates the instance.
    log(`boot failed: ${reasonOf(error)}`);
    await signal(reasonOf(error));
    await role.afterFailedBoot().catch((another) => log(reasonOf(another)));
    throw error;
  }
  log('the host is healthy');
  await signal();
}
