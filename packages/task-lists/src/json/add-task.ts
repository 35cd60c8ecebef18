import { type NewTask, type ReadProjectFile, type TaskSpec, taskSpec } from '@ralphd/contracts';
import { checkedChange } from '../checked-change.ts';
import { nextId, textIdMaker } from '../ids.ts';
import { canNameFile, planPaths, specFile, specPath } from '../plan-files.ts';
import type { TextFile } from '../task-list.ts';
import { type EditableField, inListForm, keyFor } from './edit-task.ts';
import type { Entries } from './entries.ts';
import { openFields } from './entry-status.ts';
import { fieldValue } from './fields.ts';
import type { JsonDocument, JsonObject } from './json-document.ts';
import { writeJson } from './json-writes.ts';
import type { Member } from './members.ts';
import { pointerOf } from './specs.ts';

/** The id that a new task would get and, in a list laid out as PageAI's is, the key that points to its spec. */
interface Vacancy {
  id: string;
  pointerKey?: string;
}

/** Passes over ids whose spec file is left from an earlier list, so that a new task never overwrites one. */
export async function findVacancy(path: string, members: Member[], read: ReadProjectFile): Promise<Vacancy> {
  let id = nextId(members.map(({ task }) => task.id));
  if (path !== planPaths.list || !canNameFile(id)) return { id };
  for (let tries = 0; (await read(specPath(id))) !== null; tries++) {
    if (tries === 1000) return { id };
    id = nextId([id]);
  }
  const pointer = members.map(({ entry }) => pointerOf(entry)).findLast(Boolean);
  if (members.length === 0) return { id, pointerKey: 'specFilePath' };
  return { id, pointerKey: pointer?.path.endsWith('.json') ? pointer.key : undefined };
}

export function addTask(
  list: { document: JsonDocument; members: Member[]; tasks: TaskSpec[]; end: Entries['end']; vacancy: Vacancy },
  { id: wantedId, ...task }: NewTask & { id?: string },
): { id: string; files: TextFile[] } {
  const { document, members, tasks, end, vacancy } = list;
  const ids = new Set(tasks.map(({ id }) => id));
  const givenId = wantedId?.trim() && !ids.has(wantedId.trim()) ? wantedId.trim() : undefined;
  const last = members.at(-1);
  const path = [...end.path, members.length];
  const change = checkedChange(document.source.path, tasks, givenId ?? vacancy.id, task);
  const title = change.title ?? task.title;
  const hasIds = givenId !== undefined || end.isKeyed || !last || members.some(({ entry }) => entry.id !== undefined);
  const id = hasIds ? (givenId ?? vacancy.id) : textIdMaker(ids)(title);
  const pointerKey = id === vacancy.id ? vacancy.pointerKey : undefined;
  const modelOf = (field: EditableField | 'id'): unknown => last && fieldValue(last.entry.object, field);

  const entry: JsonObject = {};
  if (hasIds && (!end.isKeyed || modelOf('id') !== undefined)) {
    entry[keyFor('id', members, path)] =
      typeof modelOf('id') === 'number' && /^[1-9]\d{0,14}$/.test(id) ? Number(id) : id;
  }
  // In a list with priorities, a task that is given none goes last.
  const lowest = tasks.reduce((most, { priority }) => Math.max(most, priority), -Infinity);
  const priority = change.priority ?? (members.some(({ fields }) => fields.chosen.priority) ? lowest : undefined);
  const inEntry = pointerKey ? { title, priority } : { title, ...change, priority };
  for (const [field, value] of Object.entries(inEntry) as [EditableField, unknown][]) {
    if (value === undefined) continue;
    const model = field === 'steps' || field === 'criteria' ? [] : modelOf(field);
    entry[keyFor(field, members, path)] = inListForm(field, value, model, members);
  }
  if (pointerKey) entry[pointerKey] = specPath(id);
  Object.assign(entry, openFields(members.map((member) => member.entry)));

  const edited = writeJson(document, [{ path: end.path, values: [[end.isKeyed ? id : members.length, entry]] }]);
  return { id, files: pointerKey ? [edited, specFile(specPath(id), taskSpec({ ...change, id, title }))] : [edited] };
}
