import type { TaskSpec } from '@ralphd/contracts';
import { plainWord, vocabulary } from './field-names.ts';

const statusNamed = vocabulary({
  done: `done completed complete finished closed passed passing passes pass resolved implemented verified merged
    shipped fixed success succeeded true yes y x 1 ✅ ✓ ✔`,
  cancelled: 'cancelled canceled skipped skip wontdo wontfix dropped abandoned obsolete superseded removed duplicate',
  open: 'pending todo open new ready backlog planned queued not_started incomplete failing false no n 0',
  started: 'in_progress doing running active blocked review deferred failed fail',
});

function meaningOf(value: unknown): TaskSpec['status'] | 'started' | undefined {
  if (typeof value === 'boolean') return value ? 'done' : 'open';
  if (typeof value === 'number') return value === 1 ? 'done' : 'open';
  if (typeof value !== 'string') return undefined;
  return (statusNamed(value) ?? statusNamed(value.split(/ [-–—(]|:/, 1).join()))?.meaning;
}

/** Undefined for a value that is no known status. A remark may follow the word, as in `done (see #12)`. */
export function statusOf(value: unknown): TaskSpec['status'] | undefined {
  const meaning = meaningOf(value);
  return meaning === 'started' ? 'open' : meaning;
}

export function isUnstarted(value: unknown): boolean {
  return meaningOf(value) === 'open';
}

const opposites = new Map([
  ['false', 'true'],
  ['no', 'yes'],
  ['n', 'y'],
  ['0', '1'],
  ['failing', 'passing'],
  ['fail', 'pass'],
  ['incomplete', 'complete'],
  ['notstarted', 'completed'],
]);

/** The likeliest done value for a list that has no finished task to copy from. */
export function doneValueFor(open: unknown): unknown {
  if (typeof open === 'number') return 1;
  if (typeof open !== 'string') return true;
  return inCaseOf(open, opposites.get(plainWord(open)) ?? 'done');
}

export function inCaseOf(model: string, word: string): string {
  if (!/^\p{Lu}/u.test(model)) return word;
  return model === model.toUpperCase() ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1);
}
