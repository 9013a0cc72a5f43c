import { createPublicKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { ControllerSettings } from '../../contract/host-settings';
import type { ControlPlaneSecret, KeyPair } from '../../contract/host-storage';
import { readSecret } from '../aws/secrets';
import { issueIdentity } from '../pki/issue';
import { PRIVATE, writeFile } from '../system/files';
import { ETCD_CLIENT_FILES, KubePath } from './layout';

const inPki = (name: string): string => `${KubePath.PKI}/${name}`;

/** kubeadm issues the kubeconfig files' certificates together with these, so they expire together. */
export const LEAF_CERTIFICATES = [
  ...['apiserver.crt', 'apiserver-kubelet-client.crt', 'front-proxy-client.crt'].map(inPki),
  ETCD_CLIENT_FILES.IDENTITY,
];
export const AUTHORITY_CERTIFICATES = [inPki('ca.crt'), inPki('front-proxy-ca.crt'), ETCD_CLIENT_FILES.CA];

/** kubeadm uses the keys that it finds, and issues this host's certificates from them. */
export async function installSharedKeys(settings: ControllerSettings): Promise<void> {
  const secret = await readSecret<ControlPlaneSecret>(settings, settings.controlPlaneSecret);
  for (const [name, authority] of Object.entries({ ca: secret.ca, 'front-proxy-ca': secret.frontProxyCa })) {
    writeFile(inPki(`${name}.crt`), authority.certificate);
    writeFile(inPki(`${name}.key`), authority.privateKey, PRIVATE);
  }
  writeFile(inPki('sa.key'), secret.serviceAccountKey, PRIVATE);
  writeFile(
    inPki('sa.pub'),
    createPublicKey(secret.serviceAccountKey).export({ type: 'spki', format: 'pem' }).toString(),
  );
  const encryption = {
    apiVersion: 'apiserver.config.k8s.io/v1',
    kind: 'EncryptionConfiguration',
    resources: [
      {
        resources: ['secrets'],
        providers: [{ secretbox: { keys: [{ name: 'key1', secret: secret.encryptionKey }] } }],
      },
    ],
  };
  writeFile(KubePath.ENCRYPTION_CONFIG, JSON.stringify(encryption), PRIVATE);
}

/** The etcd authority's key never reaches the disk. */
export async function issueEtcdClientCertificate(settings: ControllerSettings): Promise<void> {
  const authority = await readSecret<KeyPair>(settings, settings.etcdCaSecret);
  writeFile(ETCD_CLIENT_FILES.CA, authority.certificate);
  writeFile(ETCD_CLIENT_FILES.IDENTITY, await issueIdentity(authority, { commonName: 'kube-apiserver' }), PRIVATE);
}

export function clusterAuthority(): KeyPair {
  return { certificate: readFileSync(inPki('ca.crt'), 'utf8'), privateKey: readFileSync(inPki('ca.key'), 'utf8') };
}
