import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { apiGroup, type KubeObject, type ObjectReference } from '../../contract/workloads';

/** Above the longest that an admission webhook may take, so that the API server's own error arrives. */
const REQUEST_TIMEOUT_MS = 35_000;
const PAUSES_MS = [1000, 4000];
const JSON_TYPE = 'application/json';

/** The API server's account of a refusal. */
export interface KubeStatus {
  readonly message?: string;
  readonly reason?: string;
  readonly details?: {
    readonly kind?: string;
    readonly name?: string;
    readonly causes?: Array<{ readonly field?: string }>;
  };
}

export class KubeError extends Error {
  public constructor(
    public readonly status: number,
    public readonly answer: KubeStatus,
  ) {
    super(answer.message ?? `the API server answered ${status}`);
  }
}

export class Unreachable extends Error {}

/** Where an object is, and its reference with the namespace that the cluster gives it. */
export interface Location {
  readonly path: string;
  readonly reference: ObjectReference;
}

interface ApiResource {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
}

/** The Kubernetes API over HTTPS. Node's `fetch` cannot be given a certificate authority. */
export class KubeClient {
  private readonly agent: Agent;
  private readonly resources = new Map<string, ApiResource[]>();

  public constructor(
    public readonly endpoint: string,
    /** In PEM. */
    public readonly certificateAuthority: string,
    /** Signs a new one at each call. EKS accepts it for 15 minutes. */
    public readonly token: () => Promise<string>,
  ) {
    this.agent = new Agent({ ca: certificateAuthority, keepAlive: true });
  }

  /** Tries again when there is no answer, or one that says to. A 500 is final: that is how an unknown field is refused. */
  public async call<T>(
    method: string,
    path: string,
    body?: object | string,
    contentType = JSON_TYPE,
    accept = JSON_TYPE,
  ): Promise<T> {
    const types = { 'content-type': contentType, accept };
    for (const pause of PAUSES_MS) {
      try {
        return await this.send(method, path, body, types);
      } catch (error) {
        if (error instanceof KubeError && ![429, 502, 503, 504].includes(error.status)) throw error;
        await sleep(pause);
      }
    }
    return this.send(method, path, body, types);
  }

  public async find<T>(path: string): Promise<T | undefined> {
    try {
      return await this.call<T>('GET', path);
    } catch (error) {
      if (error instanceof KubeError && error.status === 404) return undefined;
      throw error;
    }
  }

  /** Without the objects' content, which for Secrets and CustomResourceDefinitions is large. */
  public async listMetadata(collection: string, labels = ''): Promise<Array<KubeObject['metadata']>> {
    const path = `${collection}?labelSelector=${encodeURIComponent(labels)}`;
    const accept = `${JSON_TYPE};as=PartialObjectMetadataList;g=meta.k8s.io;v=v1`;
    const { items } = await this.call<{ items: KubeObject[] | null }>('GET', path, undefined, JSON_TYPE, accept);
    return (items ?? []).map(({ metadata }) => metadata);
  }

  /** Undefined if the cluster does not serve the kind at this version. It asks about one group, as others may be down. */
  public async locate(reference: ObjectReference): Promise<Location | undefined> {
    const { apiVersion, kind, name } = reference;
    const base = `${apiGroup(reference) ? '/apis' : '/api'}/${apiVersion}`;
    const known = (): ApiResource | undefined =>
      this.resources.get(apiVersion)?.find((each) => each.kind === kind && !each.name.includes('/'));
    if (!known()) {
      this.resources.set(apiVersion, (await this.find<{ resources: ApiResource[] }>(base))?.resources ?? []);
    }
    const resource = known();
    if (!resource) return undefined;
    const namespace = resource.namespaced ? (reference.namespace ?? 'default') : undefined;
    const scope = namespace === undefined ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
    const path = `${base}${scope}/${resource.name}/${encodeURIComponent(name)}`;
    return { path, reference: { apiVersion, kind, namespace, name } };
  }

  /** For an object whose version may no longer be served. */
  public async locateAtAnyVersion(reference: ObjectReference): Promise<Location | undefined> {
    const stated = await this.locate(reference);
    if (stated || !apiGroup(reference)) return stated;
    const group = await this.find<{ versions: Array<{ groupVersion: string }> }>(`/apis/${apiGroup(reference)}`);
    for (const { groupVersion } of group?.versions ?? []) {
      const location = await this.locate({ ...reference, apiVersion: groupVersion });
      if (location) return location;
    }
    return undefined;
  }

  private async send<T>(
    method: string,
    path: string,
    body: object | string | undefined,
    types: Record<string, string>,
  ): Promise<T> {
    const headers = { authorization: `Bearer ${await this.token()}`, ...types };
    const options = { method, headers, agent: this.agent, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
    // Node would send the body of a DELETE with no length.
    const content = Buffer.from(typeof body === 'object' ? JSON.stringify(body) : (body ?? ''));
    let response: IncomingMessage;
    let answer: string;
    try {
      response = await new Promise((resolve, reject) => {
        request(this.endpoint + path, options, resolve)
          .on('error', reject)
          .setHeader('content-length', content.length)
          .end(content);
      });
      answer = await text(response);
    } catch (error) {
      const cause = (error as Error).name === 'AbortError' ? 'no answer' : (error as Error).message;
      throw new Unreachable(
        `cannot reach ${this.endpoint} (${cause}); if the endpoint is private or limited to some addresses, give the function subnets that reach it, with the cluster's workloadFunction`,
      );
    }
    const status = response.statusCode ?? 0;
    if (status < 300) return JSON.parse(answer);
    const isJson = response.headers['content-type']?.startsWith(JSON_TYPE);
    throw new KubeError(status, isJson ? JSON.parse(answer) : { message: answer.trim() || undefined });
  }
}
