import { type TaskEdit, type TaskSpec, UserError } from '@ralphd/contracts';
import { usualName } from '../field-names.ts';
import { referenceResolver } from '../references.ts';
import type { TextFile } from '../task-list.ts';
import { isStory } from './entry-status.ts';
import { fieldValue, itemsOf, keysOf, referencesOf } from './fields.ts';
import { isObject, type JsonDocument, type JsonObject } from './json-document.ts';
import { type JsonWrite, writeJson } from './json-writes.ts';
import { linkSlots, type Member } from './members.ts';

export type EditableField = keyof TaskEdit;

/** What the list's other entries call a field. */
export function keyFor(field: EditableField | 'id', members: Member[], path: JsonWrite['path']): string {
  const model = members.findLast(({ entry }) => keysOf(entry.object, field).length > 0);
  const [key] = model ? keysOf(model.entry.object, field) : [];
  return key ?? (field === 'dependsOn' && isStory(path) ? 'dependsOn' : usualName(field));
}

/** A value in the form of the one that it replaces or stands beside: ids as numbers, `P1`, steps as objects. */
export function inListForm(field: EditableField, value: unknown, model: unknown, members: Member[]): unknown {
  if (field === 'priority' && /^P\d/.test(String(model)) && Number(value) >= 0) return `P${value}`;
  if (!Array.isArray(value)) return value;
  if (field === 'dependsOn') {
    const written = new Map(members.map(({ task, entry }) => [task.id, fieldValue(entry.object, 'id')]));
    return value.map((id) => (String(written.get(id)) === id ? written.get(id) : id));
  }
  if (typeof model === 'string' && !value.some((item) => item.includes('\n'))) return value.join('\n');
  if (!Array.isArray(model) || !model.some(isObject)) return value;
  const unchanged = new Map(model.map((item) => [itemsOf([item]).join(), item]));
  const isNumbered = typeof model.find(isObject)?.step === 'number';
  return value.map((description, index) => {
    const item = unchanged.get(description);
    if (!isNumbered) return item ?? { description };
    return isObject(item) ? { ...item, step: index + 1 } : { step: index + 1, description, pass: false };
  });
}

/** A dependency that comes from a group or from another task's `blocks` can't be dropped from this task's fields. */
function refuseToDropInherited(member: Member, tasks: TaskSpec[], kept: string[]): void {
  const resolve = referenceResolver(tasks, new Map());
  const references = linkSlots(member.fields, 'dependsOn').flatMap((slot) => referencesOf(slot.value));
  const allowed = new Set([
    ...kept,
    ...[...member.task.dependsOn, ...references].flatMap((text) => resolve(text) ?? []),
  ]);
  const inherited = tasks.find((task) => task.id === member.task.id)?.dependsOn.find((id) => !allowed.has(id));
  if (inherited === undefined) return;
  throw new UserError(
    `${member.place('id')}: ${member.task.id} depends on ${inherited} through a group or a "blocks" field.`,
    'Remove it there, in the file.',
  );
}

/** Writes each field where the task has it. A new one goes into its JSON spec, or else into its entry. */
export function editTask(
  list: { document: JsonDocument; members: Member[]; tasks: TaskSpec[] },
  member: Member,
  change: TaskEdit,
): TextFile[] {
  const { document, members } = list;
  const { entry, spec, fields } = member;
  if (change.dependsOn) refuseToDropInherited(member, list.tasks, change.dependsOn);
  const ownSpec = members.some((other) => other !== member && other.spec === spec) ? undefined : spec?.document && spec;
  const writes = new Map<JsonObject, Map<string, unknown>>([[entry.object, new Map()]]);
  if (ownSpec) writes.set(ownSpec.object, new Map());

  for (const [field, value] of Object.entries(change) as [EditableField, unknown][]) {
    const chosen = fields.chosen[field];
    const holders = [...writes.keys()].flatMap((object) =>
      keysOf(object, field)
        .filter((key, index) => field === 'dependsOn' || (chosen ? key === chosen.key : index === 0))
        .map((key) => ({ object, key })),
    );
    if (holders.length === 0) {
      const object = ownSpec && field !== 'priority' ? ownSpec.object : entry.object;
      holders.push({ object, key: spec ? usualName(field) : keyFor(field, members, entry.path) });
    }
    for (const { object, key } of holders) writes.get(object)?.set(key, inListForm(field, value, object[key], members));
  }

  // An id that was made from the text is written down before the text changes.
  const renames = change.title ?? (fields.chosen.title ? undefined : (change.description ?? change.steps));
  if (entry.id === undefined && renames !== undefined) writes.get(entry.object)?.set('id', member.task.id);

  const write = (target: JsonDocument | undefined, path: JsonWrite['path'], object: JsonObject): TextFile[] => {
    const values = [...(writes.get(object) ?? [])];
    return target && values.length > 0 ? [writeJson(target, [{ path, values }])] : [];
  };
  return [
    ...write(document, entry.path, entry.object),
    ...(ownSpec ? write(ownSpec.document, [], ownSpec.object) : []),
  ];
}
