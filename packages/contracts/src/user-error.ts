export const exitCodes = {
  complete: 0,
  workLeft: 1,
  blocked: 2,
  judgmentOpen: 3,
  preflightFailed: 4,
  loginRefused: 5,
  badInput: 64,
  interrupted: 130,
} as const;

export type UserErrorKind = 'invalid' | 'not-found' | 'conflict' | 'preflight' | 'unauthorized' | 'unreachable';

/** A fault that a person can mend. It is shown as its cause and its fix, never with a stack trace. */
export class UserError extends Error {
  override readonly name = 'UserError';

  constructor(
    message: string,
    readonly fix: string,
    readonly kind: UserErrorKind = 'invalid',
  ) {
    super(message);
  }
}

/** One line for any thrown value, with the fix where there is one. */
export function describeError(error: unknown): string {
  if (error instanceof UserError) return `${error.message} ${error.fix}`.trim();
  return error instanceof Error ? error.message : String(error);
}
