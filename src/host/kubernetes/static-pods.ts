import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import type { Instance } from '../aws/metadata';
import { PRIVATE, writeFile } from '../system/files';
import { retry } from '../system/retry';
import { isReady, Kubectl } from './kubectl';
import { KubePath } from './layout';

const COMPONENTS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];
const RESTARTED_AT = 'kube-stacks/restarted-at';

/** The kubelet replaces a static pod whose manifest changes. Returns the mark that the new pods carry. */
export function restartControlPlane(): string {
  const mark = new Date().toISOString();
  for (const component of COMPONENTS) {
    const path = `${KubePath.STATIC_PODS}/${component}.yaml`;
    const pod = parse(readFileSync(path, 'utf8'), { version: '1.1' });
    pod.metadata.annotations = { ...pod.metadata.annotations, [RESTARTED_AT]: mark };
    writeFile(path, stringify(pod, { version: '1.1' }), PRIVATE);
  }
  return mark;
}

export async function awaitControlPlane(instance: Instance, mark?: string): Promise<void> {
  const kubectl = Kubectl.asAdmin(instance);
  await retry('get a healthy control plane', async () => {
    for (const component of COMPONENTS) {
      const pod = await kubectl.find('pod', `${component}-${instance.instanceId}`);
      if (!pod || pod.metadata.annotations?.[RESTARTED_AT] !== mark) throw new Error(`${component} has not started`);
      if (!isReady(pod)) throw new Error(`${component} is not ready`);
    }
    await kubectl.run(['get', '--raw=/readyz']);
  });
}
