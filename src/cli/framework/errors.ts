export const ExitCode = { OK: 0, FAILED: 1, USAGE: 2, DIFFERENT: 3, REFUSED: 4, SETUP: 5, INTERRUPTED: 130 } as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

export const EXIT_CODE_MEANINGS: Record<ExitCode, string> = {
  [ExitCode.OK]: 'Success',
  [ExitCode.FAILED]: 'An operation failed',
  [ExitCode.USAGE]: 'Bad arguments or input, or the app does not synthesize',
  [ExitCode.DIFFERENT]: 'Drift or differences were found',
  [ExitCode.REFUSED]: 'A safety check or a disruption budget stopped the command, or it was not confirmed',
  [ExitCode.SETUP]: 'Credentials, the account, the bootstrap stack or a required program is missing or wrong',
  [ExitCode.INTERRUPTED]: 'Interrupted',
};

/** A failure whose message tells the user all that they need, so it is printed with no stack trace. */
export class CliError extends Error {
  constructor(
    message: string,
    readonly exitCode: ExitCode = ExitCode.FAILED,
  ) {
    super(message);
  }
}

export const usageError = (message: string): CliError => new CliError(message, ExitCode.USAGE);
export const refusal = (message: string): CliError => new CliError(message, ExitCode.REFUSED);
export const setupError = (message: string): CliError => new CliError(message, ExitCode.SETUP);

const CREDENTIAL_ERRORS =
  /^(CredentialsProviderError|TokenProviderError|ExpiredToken|InvalidClientTokenId|UnrecognizedClient|SignatureDoesNotMatch)/;
const NETWORK_ERRORS = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'ETIMEDOUT', 'ENETUNREACH'];

export function toCliError(error: unknown): CliError {
  if (error instanceof CliError) return error;
  // Errors from Node's own modules can come from another realm, so `instanceof Error` would miss them.
  const { name = 'Error', message = String(error), code = '' } = Object(error) as Partial<NodeJS.ErrnoException>;
  if (CREDENTIAL_ERRORS.test(name)) {
    return setupError(`no usable AWS credentials (${message.split('\n')[0]}); sign in, or pass --profile`);
  }
  if (NETWORK_ERRORS.includes(code)) return setupError(`cannot reach AWS (${message || code})`);
  return new CliError(name === 'Error' ? message : `${name}: ${message}`);
}

/** The same failure, with more said after its message. */
export function withRemark(error: unknown, remark: string): CliError {
  const { message, exitCode } = toCliError(error);
  return new CliError(message + remark, exitCode);
}

/** For code that is shared with the library, and rejects the user's input with a plain error. */
export function checkingInput<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw usageError((error as Error).message);
  }
}
