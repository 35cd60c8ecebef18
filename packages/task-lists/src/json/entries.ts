import { UserError } from '@ralphd/contracts';
import type { JSONPath } from 'jsonc-parser';
import { listNamed } from '../field-names.ts';
import { limits, pastLimit } from '../limits.ts';
import { fieldValue, keysOf, referencesOf, scalarText } from './fields.ts';
import { isObject, type JsonDocument, type JsonObject } from './json-document.ts';

/** A phase, an epic or the like. */
export interface Group {
  name: string;
  /** Other groups, or tasks, as the file spells them. */
  dependsOn: string[];
  object: JsonObject;
}

/** One task's object in the list. */
export interface Entry {
  object: JsonObject;
  path: JSONPath;
  /** Its own id, or its key where tasks are keyed by id. */
  id: string | undefined;
  /** The innermost first. */
  groups: Group[];
}

export interface Entries {
  entries: Entry[];
  /** The array or object that a new task goes into. */
  end: { path: JSONPath; isKeyed: boolean };
}

function membersOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  const members = isObject(value) ? Object.values(value) : undefined;
  return members?.every((member) => typeof member === 'object') ? members : undefined;
}

function hasStatus(value: unknown): boolean {
  return isObject(value) && keysOf(value, 'status').length > 0;
}

/** The best-named key that holds objects, or failing that an empty list. */
function listKey(object: JsonObject): string | undefined {
  const keys = Object.keys(object)
    .filter((key) => typeof object[key] === 'object' && listNamed(key))
    .sort((a, b) => (listNamed(a)?.rank ?? 0) - (listNamed(b)?.rank ?? 0));
  if (keys.length === 0) return undefined;
  const membersAt = (key: string): unknown[] => membersOf(object[key])?.flat() ?? [null];
  return (
    keys.find((key) => membersAt(key).some(hasStatus)) ??
    keys.find((key) => membersAt(key).some(isObject)) ??
    keys.find((key) => membersAt(key).length === 0)
  );
}

/** The key of a group's own list. An object that only holds steps under such a key is a task, and has none. */
function groupKey(object: JsonObject, path: JSONPath): string | undefined {
  const key = listKey(object);
  if (key === undefined) return undefined;
  const within = listNamed(String(path.at(-2)))?.meaning;
  if (within === 'groups') return key;
  const members = membersOf(object[key]) ?? [];
  const holdsTasks = /^(tasks|(user.?)?stories|features)$/i.test(key);
  if (!hasStatus(object)) return members.some(hasStatus) || (holdsTasks && members.length > 0) ? key : undefined;
  return within !== 'stories' && holdsTasks && members.some(hasStatus) ? key : undefined;
}

/** Finds lists by name, and else by shape, through any wrappers. */
function findLists(value: unknown, path: JSONPath): { value: unknown; path: JSONPath }[] {
  if (Array.isArray(value) && path.length === 0) return [{ value, path }];
  const key = isObject(value) ? listKey(value) : undefined;
  if (isObject(value) && key !== undefined) return [{ value: value[key], path: [...path, key] }];
  const isList = membersOf(value)?.some(
    (member) => hasStatus(member) || (Array.isArray(value) && isObject(member) && listKey(member)),
  );
  if (isList) return [{ value, path }];
  return isObject(value) ? Object.keys(value).flatMap((child) => findLists(value[child], [...path, child])) : [];
}

/** In the file's order and with repeats, both of which `JSON.parse` loses. */
function keysInFile(document: JsonDocument, path: JSONPath): string[] {
  return document.node(path)?.children?.map((property) => String(property.children?.[0]?.value)) ?? [];
}

export function findEntries(document: JsonDocument): Entries {
  const entries: Entry[] = [];
  let end: Entries['end'] | undefined;

  function walk(list: unknown, listPath: JSONPath, groups: Group[]): void {
    const isKeyed = isObject(list);
    const members: Iterable<[string | number, unknown]> = isKeyed
      ? keysInFile(document, listPath).map((key) => [key, list[key]])
      : (list as unknown[]).entries();
    end = { path: listPath, isKeyed };
    for (const [step, object] of members) {
      const path = [...listPath, step];
      if (Array.isArray(object)) {
        walk(object, path, [
          { name: String(step), dependsOn: [], object: { status: isKeyed ? step : undefined } },
          ...groups,
        ]);
      } else if (isObject(object)) {
        const id = scalarText(fieldValue(object, 'id') ?? (isKeyed ? step : undefined));
        const key = groupKey(object, path);
        if (key === undefined) entries.push({ object, path, id, groups });
        else {
          const name = id ?? scalarText(fieldValue(object, 'title')) ?? String(Number(step) + 1);
          walk(
            object[key],
            [...path, key],
            [{ name, dependsOn: referencesOf(fieldValue(object, 'dependsOn')), object }, ...groups],
          );
        }
        if (entries.length > limits.tasks) throw pastLimit(document.source.path, 'tasks');
      } else {
        const fix = 'Write it as {"title": "…", "passes": false}.';
        throw new UserError(`${document.place(path)}: this task is not an object.`, fix);
      }
    }
  }

  for (const list of findLists(document.value, [])) walk(list.value, list.path, []);
  if (end) return { entries, end };
  throw new UserError(
    `${document.place([])}: there is no list of tasks in this file.`,
    'Write an array of objects such as {"title": "…", "passes": false}, alone or under "tasks" or "userStories".',
  );
}
