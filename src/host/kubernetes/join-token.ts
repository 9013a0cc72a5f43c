import { randomInt } from 'node:crypto';
import type { ControllerSettings } from '../../contract/host-settings';
import type { JoinSecret } from '../../contract/host-storage';
import { readSecret, writeSecret } from '../aws/secrets';
import { log } from '../system/log';
import { clusterAuthority } from './control-plane-keys';
import type { Kubectl } from './kubectl';

/** Replaced at half its life, which also stays within Secrets Manager's quota of versions. */
const LIFETIME_MS = 60 * 60 * 1000;

export function tokenIsFresh({ expires }: Partial<JoinSecret>, now: Date): boolean {
  return Date.parse(expires ?? '') - now.getTime() > LIFETIME_MS / 2;
}

/** Controllers may race here. Each token is valid before it is published, so it does not matter who wins. */
export async function keepJoinToken(settings: ControllerSettings, kubectl: Kubectl): Promise<void> {
  const current = await readSecret<Partial<JoinSecret>>(settings, settings.joinSecret);
  // A restore can bring back a cluster that has never heard of the published token.
  if (
    tokenIsFresh(current, new Date()) &&
    (await kubectl.find('secret', `bootstrap-token-${current.token?.split('.')[0]}`))
  ) {
    return;
  }

  const [id, secret] = [randomWord(6), randomWord(16)];
  const expires = new Date(Date.now() + LIFETIME_MS).toISOString();
  await kubectl.apply([
    {
      apiVersion: 'v1',
      kind: 'Secret',
      type: 'bootstrap.kubernetes.io/token',
      metadata: { name: `bootstrap-token-${id}`, namespace: 'kube-system' },
      stringData: {
        'token-id': id,
        'token-secret': secret,
        expiration: expires,
        'usage-bootstrap-authentication': 'true',
        'usage-bootstrap-signing': 'true',
        'auth-extra-groups': 'system:bootstrappers:kubeadm:default-node-token',
      },
    },
  ]);
  const published: JoinSecret = { token: `${id}.${secret}`, expires, caCertificate: clusterAuthority().certificate };
  await writeSecret(settings, settings.joinSecret, published);
  log(`published a join token that expires at ${expires}`);
}

function randomWord(length: number): string {
  return Array.from({ length }, () => randomInt(36).toString(36)).join('');
}
