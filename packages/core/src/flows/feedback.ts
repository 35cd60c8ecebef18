import type { CheckResult } from '@ralphd/contracts';
import { bullets, shorten } from '../text.ts';

const feedbackLength = 2200;

/** The failures share one budget, so that many red checks don't grow the prompt. */
export function describeFailures(failures: Pick<CheckResult, 'name' | 'excerpt'>[]): string {
  const share = Math.floor(feedbackLength / Math.max(failures.length, 1));
  return failures.map(({ name, excerpt }) => `Check "${name}":\n${shorten(excerpt, share)}`).join('\n\n');
}

export function nameFailures(failures: CheckResult[]): string {
  return failures
    .map(({ name, status }) => `${name} ${status === 'could-not-run' ? 'could not run' : 'failed'}`)
    .join(', ');
}

const quotedLength = 600;

/** A guard's findings, as a question gives them. */
export function quoted(findings: string[]): string {
  return shorten(findings.join(' '), quotedLength);
}

/** The same as a list, for a question that had no room for them all. */
export function unquoted(findings: string[]): string {
  return findings.join(' ').length > quotedLength ? bullets(findings.slice(0, 20)) : '';
}
