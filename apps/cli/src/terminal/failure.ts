import { describeError, exitCodes, UserError, type UserErrorKind } from '@ralphd/contracts';
import { colors, print } from './output.ts';
import { printableText } from './printable.ts';

const daemonFailed = 1;

const exitCodeOf: Record<UserErrorKind, number> = {
  invalid: exitCodes.badInput,
  'not-found': exitCodes.badInput,
  conflict: exitCodes.badInput,
  preflight: exitCodes.preflightFailed,
  unauthorized: daemonFailed,
  unreachable: daemonFailed,
};

/** The person pressed Ctrl-C at a question. */
export class Interrupted extends Error {}

/** Prints the cause and the fix on stderr, and returns the exit code. */
export function reportFailure(error: unknown): number {
  if (error instanceof Interrupted) return exitCodes.interrupted;
  const known = error instanceof UserError;
  const lines = known ? [error.message, error.fix] : [describeError(error)];
  print(`${colors.red('error:')} ${printableText(lines.filter(Boolean).join('\n'))}`, process.stderr);
  return known ? exitCodeOf[error.kind] : daemonFailed;
}
