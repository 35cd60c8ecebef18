import { stripVTControlCharacters } from 'node:util';
import type { AgentFailure, FailureKind } from '@ralphd/contracts';
import type { SessionEnd } from '../adapter.ts';
import { clip } from '../stream/text-limits.ts';
import { readResetTime } from './reset-time.ts';
import { errorPrefix, generalWordings, vendorWordings } from './wordings.ts';

/** An error event of the CLI itself. */
export interface CliError {
  message: string;
  /** What the event's codes suggest. A vendor's wording is more exact, and wins. */
  kind?: FailureKind | undefined;
  resetsAt?: number | undefined;
}

const messageLimit = 2000;
const longestNotice = 400;
/** A rate limit that lasts longer than this is waited out with a hold, not with retries. */
const longWait = 5 * 60_000;

export function needsPerson(error: CliError): boolean {
  const kind = kindOf(error);
  return kind === 'login' || kind === 'billing';
}

export function failureFromError(error: CliError, end: SessionEnd): AgentFailure {
  const kind = kindOf(error);
  if (kind) return describe(kind, error.message, end.now, error.resetsAt);
  return failureFromStderr(end) ?? describe('crash', error.message, end.now);
}

/** For a process that failed with no error event. */
export function failureFromExit(end: SessionEnd): AgentFailure {
  const { exitCode, now } = end;
  const lastWords = stderrLines(end).slice(-5).join('\n');
  if (exitCode === 126 || exitCode === 127) return describe('setup', `The agent could not be run. ${lastWords}`, now);
  if (exitCode === null) return describe('crash', `The agent was ended by a signal. ${lastWords}`, now);
  const how = exitCode === 0 ? 'before it had finished' : `with code ${exitCode}`;
  return failureFromStderr(end) ?? describe('crash', `The agent exited ${how}. ${lastWords}`, now);
}

/** Some CLIs print a refusal in place of an answer, and call that success. */
export function failureFromNotice(wholeAnswer: string, now: number): AgentFailure | null {
  const text = wholeAnswer.trim();
  if (text.length > longestNotice || text.includes('\n')) return null;
  const kind = vendorWordings.find(([kind, wording]) => isNotice(text, kind, wording))?.[0];
  return kind ? describe(kind, text, now) : null;
}

function isNotice(text: string, kind: FailureKind, wording: RegExp): boolean {
  const found = wording.exec(text);
  if (!found || errorPrefix.test(text)) return found !== null;
  // These wordings are short enough to open an agent's own sentence: "Not logged in users are sent home."
  const runsOn = ['login', 'context', 'setup'].includes(kind) && /^ ?\w/.test(text.slice(found[0].length));
  return found.index === 0 && !runsOn;
}

function failureFromStderr(end: SessionEnd): AgentFailure | null {
  for (const line of stderrLines(end).reverse()) {
    const kind = vendorWordings.find(([, wording]) => wording.test(line))?.[0];
    if (kind) return describe(kind, line, end.now);
  }
  return null;
}

/** Leaves out notices of retries, which the CLI outlived, and stack frames. */
function stderrLines({ stderr }: SessionEnd): string[] {
  return stripVTControlCharacters(stderr)
    .split('\n')
    .filter((line) => !/Retrying (?:after|with backoff)|^\s+at /.test(line))
    .map((line) => line.trim())
    .filter(Boolean);
}

function kindOf({ message, kind }: CliError): FailureKind | undefined {
  if (kind === 'usage-limit') return kind;
  const matches = ([, wording]: readonly [FailureKind, RegExp]): boolean => wording.test(message);
  return vendorWordings.find(matches)?.[0] ?? kind ?? generalWordings.find(matches)?.[0];
}

function describe(kind: FailureKind, text: string, now: number, statedReset?: number): AgentFailure {
  const message = clip(text.trim(), messageLimit);
  if (kind !== 'usage-limit' && kind !== 'overload') return { kind, message };
  const resetsAt = statedReset ?? readResetTime(message, now);
  if (resetsAt === undefined) return { kind, message };
  return { kind: resetsAt - now > longWait ? 'usage-limit' : kind, message, resetsAt };
}
