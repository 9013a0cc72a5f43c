import { randomUUID } from 'node:crypto';
import { poll } from '../framework/concurrency';
import { CliError, refusal, usageError } from '../framework/errors';
import type { Session } from '../framework/session';
import { type LiveSet, nameOf, type Place, type Step } from './model';
import { describeStep } from './report';
import type { Request } from './requests';
import { isActive, patiently, type SetReader } from './service';

/** Someone else got to the set first, so what was read and planned no longer holds. */
const CONFLICTS = ['OperationInProgressException', 'StaleRequestException', 'NameAlreadyExistsException'];
const MAX_ATTEMPTS = 5;

/** Reads and changes a set, and starts over whenever someone else's operation gets in between. */
export async function untilUndisturbed<T>(session: Session, set: SetReader, attempt: () => Promise<T>): Promise<T> {
  let attempts = 0;
  const outcome = await poll(async () => {
    for (const id of await set.activeOperationIds()) {
      session.progress(
        `Operation ${id} is in progress on ${set.name}${session.options.dryRun ? '.' : '; waiting for it.'}`,
      );
      if (!session.options.dryRun) await follow(session, set, id);
    }
    try {
      return { result: await attempt() };
    } catch (error) {
      const { name, message } = error as Error;
      if (!CONFLICTS.includes(name)) throw error;
      if (++attempts === MAX_ATTEMPTS) {
        throw new CliError(
          `something else keeps changing ${set.name} (${message}); run the command again when it is done`,
        );
      }
      session.progress(`Something else changed ${set.name} (${name}); reading it again.`);
      return undefined;
    }
  });
  return outcome!.result;
}

export async function refuseUnlessOurs(set: SetReader, live: LiveSet): Promise<void> {
  if (live.serviceManaged) {
    throw refusal(`${set.name} has service-managed permissions, and only self-managed sets are supported`);
  }
  const owner = await set.owner(live);
  if (owner) {
    throw refusal(
      `${set.name} belongs to the stack ${owner}, so change it with 'cdk deploy'; to take it over, first remove it from ` +
        'that stack with removalPolicy: RETAIN',
    );
  }
}

export function missingSet({ name, aws }: SetReader): CliError {
  return usageError(`there is no StackSet ${name} in account ${aws.account}, region ${aws.region}`);
}

/** Runs the steps in turn. Resolves to why they stopped early, if they did. */
export async function runSteps<S extends Step>(
  session: Session,
  set: SetReader,
  steps: S[],
  requestFor: (step: S) => Request,
): Promise<string | undefined> {
  for (const [index, step] of steps.entries()) {
    session.progress(`[${index + 1}/${steps.length}] ${describeStep(step)}`);
    const token = randomUUID();
    const id = await session.inAws(`a request to ${set.name}, if it arrived`, () =>
      start(set, requestFor(step), token),
    );
    const failure = id && (await follow(session, set, id));
    const left = steps.length - index - 1;
    if (failure) {
      return left > 0 ? `${failure}; ${left} later ${left === 1 ? 'step was' : 'steps were'} not started` : failure;
    }
  }
  return undefined;
}

/** Every retry carries the same token, so a request whose answer was lost does not run twice. */
async function start(set: SetReader, request: Request, token: string): Promise<string | undefined> {
  try {
    return (await patiently(() => request(set.client, token))).OperationId;
  } catch (error) {
    if ((error as Error).name === 'OperationIdAlreadyExistsException') return token;
    throw error;
  }
}

/** Reports each account and region as it moves. Resolves to how the operation ended, unless it succeeded. */
function follow(session: Session, set: SetReader, id: string): Promise<string | undefined> {
  const shown = new Map<string, string>();
  const show = (place: Place, status: string, reason?: string): void => {
    if (status === 'PENDING' || shown.get(nameOf(place)) === status) return;
    shown.set(nameOf(place), status);
    const explained = reason && (status === 'FAILED' || status === 'CANCELLED');
    session.progress(`  ${place.account}  ${place.region}  ${status}${explained ? `  ${reason}` : ''}`);
  };
  return session.inAws(`operation ${id} on StackSet ${set.name}`, async () => {
    const ended = await poll(async () => {
      // The status is read first, so that the results of an operation that has ended are its last.
      const operation = await set.operation(id);
      for (const { Account = '', Region = '', Status = '', StatusReason } of await set.results(id)) {
        show({ account: Account, region: Region }, Status, StatusReason);
      }
      return isActive(operation.Status) ? undefined : operation;
    });
    const reason = ended?.StatusReason ? ` (${ended.StatusReason})` : '';
    return ended?.Status === 'SUCCEEDED' ? undefined : `operation ${id} ended as ${ended?.Status}${reason}`;
  });
}
