import type { ControllerSettings, WorkerSettings } from '../../contract/host-settings';
import { allowTermination } from '../aws/auto-scaling';
import { type Instance, readMetadata } from '../aws/metadata';
import type { Task } from '../role';
import { log, reasonOf } from '../system/log';
import { retry } from '../system/retry';
import type { Kubectl } from './kubectl';

const SPOT_NOTICE_SECONDS = 120;
const PASS_SECONDS = 30;

/** Drains this node when Auto Scaling or a spot interruption is about to take it. */
export function terminationTask(
  settings: ControllerSettings | WorkerSettings,
  instance: Instance,
  kubectl: Kubectl,
): Task {
  let drained = false;
  let released = false;
  return {
    name: 'termination',
    everySeconds: 5,
    async run() {
      const terminating = (await readMetadata('meta-data/autoscaling/target-lifecycle-state')) === 'Terminated';
      if (!drained && (terminating || (await readMetadata('meta-data/spot/instance-action')))) {
        // The instance goes either way, so a drain that a disruption budget blocks is only reported.
        await drain(kubectl, instance.instanceId, settings.drain?.timeoutSeconds ?? SPOT_NOTICE_SECONDS).catch(
          (error) => log(reasonOf(error)),
        );
        drained = true;
      }
      if (terminating && settings.drain && !released) {
        await allowTermination(settings, instance.instanceId, settings.drain.hookName);
        released = true;
      }
    },
  };
}

/** A node is forbidden to see a pod that has gone, which kubectl takes for a failure. The next pass finds none. */
async function drain(kubectl: Kubectl, node: string, timeoutSeconds: number): Promise<void> {
  log('draining before termination');
  const pass = Math.min(PASS_SECONDS, timeoutSeconds);
  const args = ['drain', node, '--ignore-daemonsets', '--delete-emptydir-data', '--force', `--timeout=${pass}s`];
  await retry('drain this node', () => kubectl.run(args), { timeoutSeconds });
  log('drained');
}
