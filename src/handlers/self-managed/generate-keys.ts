import { createPrivateKey, randomBytes, webcrypto } from 'node:crypto';
import {
  BasicConstraintsExtension,
  KeyUsageFlags,
  KeyUsagesExtension,
  SubjectKeyIdentifierExtension,
  X509CertificateGenerator,
} from '@peculiar/x509';
import type { ControlPlaneSecret, KeyPair } from '../../contract/host-storage';

const RSA = { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256', publicExponent: Uint8Array.of(1, 0, 1), modulusLength: 2048 };
const HOUR = 60 * 60 * 1000;
const AUTHORITY_LIFETIME = 10 * 365 * 24 * HOUR;

export async function generateAuthority(commonName: string): Promise<KeyPair> {
  const keys = await generateRsaKeys();
  const now = Date.now();
  const certificate = await X509CertificateGenerator.createSelfSigned(
    {
      name: [{ CN: [commonName] }],
      // Go refuses a negative serial number, so the first byte is fixed.
      serialNumber: `01${randomBytes(16).toString('hex')}`,
      // A host's clock may be behind this one.
      notBefore: new Date(now - HOUR),
      notAfter: new Date(now + AUTHORITY_LIFETIME),
      signingAlgorithm: RSA,
      keys,
      extensions: [
        new BasicConstraintsExtension(true, undefined, true),
        new KeyUsagesExtension(KeyUsageFlags.digitalSignature | KeyUsageFlags.keyCertSign, true),
        await SubjectKeyIdentifierExtension.create(keys.publicKey, false, webcrypto),
      ],
    },
    webcrypto,
  );
  return { certificate: `${certificate.toString('pem')}\n`, privateKey: await privateKeyPem(keys) };
}

export async function generateControlPlaneKeys(): Promise<ControlPlaneSecret> {
  return {
    ca: await generateAuthority('kubernetes'),
    frontProxyCa: await generateAuthority('front-proxy-ca'),
    serviceAccountKey: await privateKeyPem(await generateRsaKeys()),
    encryptionKey: randomBytes(32).toString('base64'),
  };
}

function generateRsaKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(RSA, true, ['sign', 'verify']);
}

async function privateKeyPem(keys: webcrypto.CryptoKeyPair): Promise<string> {
  const key = Buffer.from(await webcrypto.subtle.exportKey('pkcs8', keys.privateKey));
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' }).export({ format: 'pem', type: 'pkcs8' }).toString();
}
