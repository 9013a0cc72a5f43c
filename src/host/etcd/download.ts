import { sha256 } from '../../common/hash';
import type { EtcdDownload } from '../../contract/host-settings';
import { Refusal, retry } from '../system/retry';

const RELEASES = 'https://github.com/etcd-io/etcd/releases/download';

/** The folder inside a release's archive, and the archive's name without `.tar.gz`. */
export function releaseName(version: string, architecture: string = process.arch): string {
  return `etcd-v${version}-linux-${architecture === 'x64' ? 'amd64' : architecture}`;
}

/** A release's archive, once its digest is right. */
export async function downloadRelease(
  version: string,
  { baseUrl = RELEASES, sha256: pinned }: EtcdDownload,
): Promise<Buffer> {
  const folder = `${baseUrl.replace(/\/$/, '')}/v${version}`;
  const file = `${releaseName(version)}.tar.gz`;
  if (!pinned && !folder.startsWith('https://')) {
    throw new Refusal(`${baseUrl} is not HTTPS, so etcd needs a pinned sha256`);
  }
  const expected = pinned?.toLowerCase() ?? digestIn((await download(`${folder}/SHA256SUMS`)).toString(), file);
  const archive = await download(`${folder}/${file}`);
  const actual = sha256(archive);
  if (actual !== expected) throw new Refusal(`wrong sha256 for ${file}: expected ${expected}, got ${actual}`);
  return archive;
}

export function digestIn(sums: string, file: string): string {
  const entry = sums
    .split('\n')
    .map((line) => line.trim().split(/\s+\*?/))
    .find(([, name]) => name === file);
  if (!entry) throw new Refusal(`SHA256SUMS does not list ${file}`);
  return entry[0];
}

function download(url: string): Promise<Buffer> {
  return retry(
    `download ${url}`,
    async () => {
      const response = await fetch(url, { signal: AbortSignal.timeout(120_000) });
      if (response.status === 404) throw new Refusal(`no such etcd release: ${url}`);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return Buffer.from(await response.arrayBuffer());
    },
    { timeoutSeconds: 240, intervalSeconds: 5 },
  );
}
