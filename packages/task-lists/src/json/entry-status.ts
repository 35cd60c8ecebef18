import type { TaskSpec } from '@ralphd/contracts';
import { fieldNamed, listNamed } from '../field-names.ts';
import { doneValueFor, inCaseOf, isUnstarted, statusOf } from '../status-words.ts';
import type { Entry } from './entries.ts';
import { fieldValue } from './fields.ts';
import type { JsonObject } from './json-document.ts';
import type { JsonWrite } from './json-writes.ts';

/** A key such as `done` or `state` is a status only if its value is one. */
export function isStatusField(key: string, value: unknown): boolean {
  if (fieldNamed(key)?.meaning !== 'status') return false;
  return statusOf(value) !== undefined || (/^(status|passes)$/i.test(key) && (!value || typeof value === 'string'));
}

function statusKeys(object: JsonObject): string[] {
  return Object.keys(object).filter((key) => isStatusField(key, object[key]));
}

export function entryStatus({ object, groups: [group] }: Entry): TaskSpec['status'] {
  const stated = statusKeys(object).map((key) => statusOf(object[key]));
  if (stated.length === 0 && group) stated.push(statusOf(fieldValue(group.object, 'status')));
  if (stated.includes('cancelled')) return 'cancelled';
  return stated.includes('done') ? 'done' : 'open';
}

/** ralph-tui refuses a story that has a `status`. */
export function isStory(path: Entry['path']): boolean {
  return listNamed(String(path.at(-2)))?.meaning === 'stories';
}

/** For each status key, the value that most tasks in this state have there. Only a bare word counts. */
function usualValues(entries: Entry[], accepts: (value: unknown) => boolean): Map<string, unknown> {
  const counts = new Map<string, Map<unknown, number>>();
  for (const { object } of entries) {
    for (const key of statusKeys(object)) {
      const value = object[key];
      if (!accepts(value) || (typeof value === 'string' && /[(:]| [-–—]/.test(value))) continue;
      const seen = counts.get(key) ?? new Map<unknown, number>();
      counts.set(key, seen.set(value, (seen.get(value) ?? 0) + 1));
    }
  }
  return new Map([...counts].map(([key, seen]) => [key, [...seen].sort((a, b) => b[1] - a[1])[0]?.[0]]));
}

/** What to write to mark an entry done, in the words of the list's other entries. */
export function tickWriter(entries: Entry[]): (entry: Entry) => JsonWrite {
  const done = usualValues(entries, (value) => statusOf(value) === 'done');
  const [usual] = done.size > 0 ? done : usualValues(entries, (value) => statusOf(value) === 'open');
  const doneValue = (key: string, old: unknown): unknown => {
    if (typeof old === 'boolean') return true;
    return done.get(key) ?? doneValueFor(/^status$/i.test(key) ? (old ?? '') : old);
  };
  return ({ object, path }) => {
    const keys = statusKeys(object);
    if (keys.length === 0) {
      return { path, values: [usual && !isStory(path) ? [usual[0], doneValue(...usual)] : ['passes', true]] };
    }
    // Of two status fields, one that the finished tasks leave alone means something else.
    const kept = keys.filter((key) => done.has(key) || statusOf(object[key]) === 'cancelled');
    return { path, values: (kept.length > 0 ? kept : keys).map((key) => [key, doneValue(key, object[key])]) };
  };
}

/** The status fields of a new entry. */
export function openFields(entries: Entry[]): JsonObject {
  const unstarted = usualValues(entries, isUnstarted);
  const last = entries.at(-1)?.object ?? { passes: false };
  const fields = statusKeys(last).map((key) => {
    const value = last[key];
    return [
      key,
      unstarted.get(key) ?? (typeof value === 'string' && key !== 'passes' ? inCaseOf(value, 'pending') : false),
    ];
  });
  // Without a status of its own, it would take its group's.
  return fields.length === 0 && entries.at(-1)?.groups.length ? { passes: false } : Object.fromEntries(fields);
}
