import { X509Certificate } from 'node:crypto';
import { type AdminCertificate, type HostCommands, MAX_ADMIN_LIFETIME_SECONDS } from '../../contract/host-commands';
import { apiUrl } from '../../contract/host-settings';
import type { KeyPair } from '../../contract/host-storage';
import { certify, requestedKey } from '../pki/issue';
import { ADMIN_GROUP } from './layout';

/** The group gets its rights from a binding that can be deleted, which is not so for `system:masters`. */
export async function signAdminCertificate(
  authority: KeyPair,
  apiHost: string,
  { csr, user, lifetimeSeconds }: HostCommands['sign']['request'],
): Promise<AdminCertificate> {
  if (!(lifetimeSeconds > 0 && lifetimeSeconds <= MAX_ADMIN_LIFETIME_SECONDS)) {
    throw new Error(`a certificate lasts between 1 and ${MAX_ADMIN_LIFETIME_SECONDS} seconds, got ${lifetimeSeconds}`);
  }
  if (!user) throw new Error('a certificate needs a user name, for the audit log');
  // The prefix keeps a caller from appearing in the audit log as a component or a node.
  const subject = { commonName: `kube-stacks:${user}`, group: ADMIN_GROUP };
  const certificate = await certify(authority, await requestedKey(csr), subject, lifetimeSeconds);
  const expires = new Date(new X509Certificate(certificate).validTo).toISOString();
  return { certificate, caCertificate: authority.certificate, server: apiUrl(apiHost), expires };
}
