import { GetSecretValueCommand, PutSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { unless } from '../../common/errors';
import type { KeysProperties } from '../../contract/self-managed';
import { attempt, CLIENT_CONFIG } from '../common/aws';
import type { Provider } from '../common/custom-resource';
import { generateAuthority, generateControlPlaneKeys } from './generate-keys';

/** Secrets Manager never changes a version, so of two invocations that race to write this one, the second loses. */
const FIRST_VERSION = 'kube-stacks-keys-generated-at-creation';

const secrets = new SecretsManagerClient(CLIENT_CONFIG);

/** Fills the secrets once. It answers with nothing, and deleting it leaves them alone. */
export const clusterKeys: Provider<KeysProperties> = {
  async resolve({ RequestType, ResourceProperties: { EtcdCaSecret, ControlPlaneSecret } }) {
    const generators = [
      [EtcdCaSecret, () => generateAuthority('etcd-ca')],
      [ControlPlaneSecret, generateControlPlaneKeys],
    ] as const;
    for (const [secretId, generate] of generators) {
      if (await hasValue(secretId)) continue;
      if (RequestType !== 'Create') {
        throw new Error(
          `the secret ${secretId} is empty, and new keys would lock the cluster out of its data; undo the change that replaced the secret`,
        );
      }
      const value = JSON.stringify(await generate());
      const put = new PutSecretValueCommand({
        SecretId: secretId,
        SecretString: value,
        ClientRequestToken: FIRST_VERSION,
      });
      await unless('ResourceExistsException', attempt(`write the secret ${secretId}`, secrets.send(put)));
    }
    return {};
  },
};

async function hasValue(secretId: string): Promise<boolean> {
  const call = attempt(`read the secret ${secretId}`, secrets.send(new GetSecretValueCommand({ SecretId: secretId })));
  return Boolean((await unless('ResourceNotFoundException', call))?.SecretString);
}
