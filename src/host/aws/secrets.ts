import { GetSecretValueCommand, PutSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import type { HostSettings } from '../../contract/host-settings';
import { retry } from '../system/retry';
import { clientConfig } from './client-config';

export async function readSecret<T>(settings: HostSettings, id: string): Promise<T> {
  const client = new SecretsManagerClient(clientConfig(settings));
  // A role that was made a moment ago may not have its policy yet.
  const { SecretString } = await retry(
    `read the secret ${id}`,
    () => client.send(new GetSecretValueCommand({ SecretId: id })),
    {
      timeoutSeconds: 60,
    },
  );
  try {
    return JSON.parse(SecretString ?? '');
  } catch {
    // The parser's own message quotes the text.
    throw new Error(`the secret ${id} does not hold JSON`);
  }
}

export async function writeSecret(settings: HostSettings, id: string, value: object): Promise<void> {
  const client = new SecretsManagerClient(clientConfig(settings));
  await client.send(new PutSecretValueCommand({ SecretId: id, SecretString: JSON.stringify(value) }));
}
