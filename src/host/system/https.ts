import { request } from 'node:https';
import { text } from 'node:stream/consumers';

export interface TlsIdentity {
  readonly ca: string;
  readonly cert?: string;
  readonly key?: string;
}

/** A GET, or a POST when there is a body, to a server of the cluster's own. Node's `fetch` cannot be given a CA. */
export function requestJson<T>(url: string, tls: TlsIdentity, body?: object, timeoutSeconds = 5): Promise<T> {
  return new Promise((resolve, reject) => {
    const options = {
      ...tls,
      method: body ? 'POST' : 'GET',
      agent: false,
      signal: AbortSignal.timeout(timeoutSeconds * 1000),
    };
    request(url, options, (response) => {
      text(response)
        .then((answer) => {
          if (response.statusCode !== 200) {
            throw new Error(`${url} answered ${response.statusCode}: ${answer.slice(0, 200)}`);
          }
          resolve(JSON.parse(answer));
        })
        .catch(reject);
    })
      .on('error', (error) => reject(error.name === 'AbortError' ? new Error(`${url} did not answer`) : error))
      .end(body && JSON.stringify(body));
  });
}
