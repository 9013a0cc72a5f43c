import { gunzipSync, gzipSync } from 'node:zlib';
import type { KubeObject, ReleaseReference } from '../../contract/workloads';
import type { KubeClient } from '../workloads/kube-client';

export interface Revision {
  readonly number: number;
  /** Such as `deployed`, `failed` or `pending-upgrade`. */
  readonly status: string;
  /** The API path of the Secret in which Helm records it. */
  readonly path: string;
}

/** The revisions of a release, newest first. Empty if it is not installed. */
export async function historyOf(client: KubeClient, release: ReleaseReference): Promise<Revision[]> {
  const history = await revisionsOf(client, release);
  return history[0]?.status === 'uninstalled' ? [] : history;
}

/** With those that `helm uninstall --keep-history` leaves. */
export async function revisionsOf(client: KubeClient, { Release, Namespace }: ReleaseReference): Promise<Revision[]> {
  const secrets = `/api/v1/namespaces/${encodeURIComponent(Namespace)}/secrets`;
  return (await client.listMetadata(secrets, `owner=helm,name=${Release}`))
    .map(({ name, labels }) => ({
      number: Number(labels?.version),
      status: labels?.status ?? '',
      path: `${secrets}/${name}`,
    }))
    .sort((a, b) => b.number - a.number);
}

/** A `superseded` one may have failed: Helm marks it so when a rollback from it fails. */
export function lastGood(history: Revision[]): Revision | undefined {
  return history.find(({ status }) => status === 'deployed');
}

/** The YAML documents that a revision rendered. */
export async function documentsOf(client: KubeClient, revision: Revision): Promise<string[]> {
  return splitDocuments(decode(await client.call('GET', revision.path)).manifest);
}

/** Changes what Helm takes a revision to consist of. */
export async function editDocuments(
  client: KubeClient,
  revision: Revision,
  edit: (documents: string[]) => string[],
): Promise<void> {
  const secret = await client.call<ReleaseSecret>('GET', revision.path);
  const record = decode(secret);
  const before = splitDocuments(record.manifest);
  const after = edit(before);
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  const manifest = after.map((document) => `---\n${document}`).join('');
  await save(client, revision, secret, { ...record, manifest });
}

export async function setStatus(client: KubeClient, revision: Revision, status: string): Promise<void> {
  const secret = await client.call<ReleaseSecret>('GET', revision.path);
  const record = decode(secret);
  const metadata = { ...secret.metadata, labels: { ...secret.metadata.labels, status } };
  await save(client, revision, { ...secret, metadata }, { ...record, info: { ...record.info, status } });
}

async function save(client: KubeClient, { path }: Revision, secret: ReleaseSecret, record: HelmRecord): Promise<void> {
  const release = btoa(gzipSync(JSON.stringify(record)).toString('base64'));
  await client.call('PUT', path, { ...secret, data: { release } });
}

interface HelmRecord {
  readonly manifest?: string;
  readonly info?: { readonly status: string };
}

interface ReleaseSecret extends KubeObject {
  readonly data: { readonly release: string };
}

/** Helm 3 and 4 both store gzipped JSON in base64, which the Secret encodes once more. */
function decode({ data }: ReleaseSecret): HelmRecord {
  return JSON.parse(gunzipSync(Buffer.from(atob(data.release), 'base64')).toString());
}

export function splitDocuments(manifest = ''): string[] {
  return manifest
    .split(/^---[ \t]*\n/m)
    .filter((document) => document.trim() !== '')
    .map((document) => (document.endsWith('\n') ? document : `${document}\n`));
}
