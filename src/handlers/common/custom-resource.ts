import { setTimeout as sleep } from 'node:timers/promises';
import { isDenied } from '../../common/errors';

export interface ResourceEvent<Request> {
  readonly RequestType: 'Create' | 'Update' | 'Delete';
  readonly ResourceType: string;
  readonly ResponseURL: string;
  readonly StackId: string;
  readonly RequestId: string;
  readonly LogicalResourceId: string;
  readonly PhysicalResourceId?: string;
  readonly ResourceProperties: Request;
  readonly OldResourceProperties?: Request;
}

export interface Resolution {
  /** By default it never changes. */
  readonly physicalId?: string;
  /** The resource's attributes. They are logged, so they hold no secret. */
  readonly data?: Record<string, string | number>;
}

export interface Provider<Request> {
  /** Serves Create and Update. A thrown error's message becomes the reason in the stack's events. */
  resolve(event: ResourceEvent<Request>): Promise<Resolution>;
  /** Serves Delete, which succeeds whatever happens here unless `removalCanFail` is set. */
  remove?(event: ResourceEvent<Request>): Promise<void>;
  readonly removalCanFail?: boolean;
}

export interface LambdaContext {
  getRemainingTimeInMillis(): number;
}

/** Time kept back for telling CloudFormation, which would otherwise wait for its own timeout. */
const RESPONSE_RESERVE_MS = 15_000;
const RESPONSE_ATTEMPTS = 4;
/** CloudFormation does not wait for a policy that it has just attached to take effect. These add up to a minute. */
export const PAUSES_AFTER_DENIAL_MS = [500, 1000, 2000, 4000, 7500, 15_000, 15_000, 15_000];
/** The whole response may take 4,096 bytes. */
const MAX_REASON_BYTES = 2400;

/** A Lambda handler that passes each event to the provider of its resource type, and always answers. */
export function customResourceHandler(
  providers: Record<string, Provider<never>>,
  part = 'Support',
): (event: ResourceEvent<unknown>, context: LambdaContext) => Promise<void> {
  return async (event, context) => {
    const { RequestType, StackId, RequestId, LogicalResourceId } = event;
    let resolution: Resolution = {};
    let reason: string | undefined;
    const provider = providers[event.ResourceType] as Provider<unknown> | undefined;
    try {
      if (!provider) {
        throw new Error(
          `${event.ResourceType} is unknown to the cluster's Lambda function; deploy the ${part} stack first`,
        );
      }
      const work = despiteNewPolicies<Resolution | void>(async () =>
        RequestType === 'Delete' ? provider.remove?.(event) : provider.resolve(event),
      );
      resolution = (await within(context.getRemainingTimeInMillis() - RESPONSE_RESERVE_MS, work)) ?? {};
    } catch (error) {
      reason = error instanceof Error ? error.message : String(error);
    }
    const response = {
      Status: reason === undefined || (RequestType === 'Delete' && !provider?.removalCanFail) ? 'SUCCESS' : 'FAILED',
      Reason: reason,
      PhysicalResourceId: resolution.physicalId ?? event.PhysicalResourceId ?? LogicalResourceId,
      Data: resolution.data,
      StackId,
      RequestId,
      LogicalResourceId,
    };
    console.log(JSON.stringify({ RequestType, ...response }));
    await respond(event.ResponseURL, JSON.stringify({ ...response, Reason: reason && shortened(reason) }));
  };
}

/** Keeps both ends, since a reason starts with what failed and ends with the remedy. */
function shortened(reason: string): string {
  let text = reason;
  for (let kept = 800; Buffer.byteLength(JSON.stringify(text)) > MAX_REASON_BYTES; kept = Math.floor(kept / 2)) {
    text = `${reason.slice(0, kept)} [the rest is in the function's log] ${reason.slice(-kept)}`;
  }
  return text;
}

/** A provider may be run again, since Lambda can deliver any event twice. */
export async function despiteNewPolicies<T>(work: () => Promise<T>): Promise<T> {
  for (const pause of PAUSES_AFTER_DENIAL_MS) {
    try {
      return await work();
    } catch (error) {
      if (!isDenied(error)) throw error;
      await sleep(pause);
    }
  }
  return work();
}

async function within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () =>
        reject(new Error("the cluster's Lambda function ran out of time while it waited for an answer; deploy again")),
      milliseconds,
    );
  });
  try {
    return await Promise.race([work, deadline]);
  } finally {
    clearTimeout(timer);
  }
}

async function respond(url: string, body: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      // The URL is signed for a request with no content type, and fetch adds one to a string.
      const answer = await fetch(url, { method: 'PUT', body: Buffer.from(body), signal: AbortSignal.timeout(10_000) });
      if (answer.ok) return;
      throw new Error(`CloudFormation's response bucket answered ${answer.status}`);
    } catch (error) {
      if (attempt === RESPONSE_ATTEMPTS) throw error;
      await sleep(500 * attempt);
    }
  }
}
