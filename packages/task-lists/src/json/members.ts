import { taskSpec, UserError } from '@ralphd/contracts';
import { fieldNamed } from '../field-names.ts';
import { textIdMaker } from '../ids.ts';
import type { Draft, ReportFault } from '../link-tasks.ts';
import { priorityOf, unstatedPriority } from '../priority.ts';
import type { Entry } from './entries.ts';
import { entryStatus } from './entry-status.ts';
import { fieldValue, itemsOf, keysOf, referencesOf, textOf } from './fields.ts';
import { isObject, type JsonDocument } from './json-document.ts';
import { pointerOf, type Spec } from './specs.ts';
import { type Slot, sortFields, type TaskFields, taskDetails } from './task-fields.ts';

/** A task of a JSON list, with all that it was read from. */
export interface Member extends Draft {
  entry: Entry;
  spec: Spec | undefined;
  fields: TaskFields;
}

export function linkSlots(fields: TaskFields, field: 'dependsOn' | 'blocks'): Slot[] {
  return fields.links.filter((slot) => fieldNamed(slot.key)?.meaning === field);
}

function referencesIn(slots: Slot[]): string[] {
  return slots.flatMap((slot) => referencesOf(slot.value));
}

/** The text that names a task, and from which it gets its id if it has none. */
function namingText({ chosen }: TaskFields): string {
  return textOf(chosen.title?.value ?? chosen.description?.value ?? itemsOf(chosen.steps?.value)[0]);
}

function headline(text: string): string {
  const line = text.split(/[\r\n]/, 1).join();
  return line.length > 200 ? `${line.slice(0, 200).replace(/\s\S*$/, '')}…` : line;
}

/** Tasks' own priorities or their groups'. A list with neither goes by its `taskOrder`, or else by phase. */
function priorities(document: JsonDocument, rows: { entry: Entry; fields: TaskFields }[]): (number | undefined)[] {
  const stated = rows.map(
    ({ entry, fields }) =>
      priorityOf(fields.chosen.priority?.value) ??
      entry.groups
        .map((group) => priorityOf(fieldValue(group.object, 'priority')))
        .find((value) => value !== undefined),
  );
  if (stated.some((priority) => priority !== undefined)) return stated;
  const order = referencesOf(isObject(document.value) ? document.value.taskOrder : undefined);
  const positions = new Map<string | undefined, number>(order.map((id, index) => [id, index + 1]));
  const phases = rows.map(({ entry: { id, object } }) => {
    const phase = fieldValue(object, 'phase') ?? fieldValue(object, 'tier');
    return positions.get(id) ?? (/\d/.test(String(phase)) ? priorityOf(phase) : undefined);
  });
  const last = phases.reduce((most = 0, phase = 0) => Math.max(most, phase), 0);
  return phases.some((phase) => phase !== undefined) ? phases.map((phase) => phase ?? last) : phases;
}

/** Whether each group numbers its tasks afresh, so that task 1 of phase 2 must become `2.1`. */
function restartsNumbers(entries: Entry[]): boolean {
  if (!entries.every(({ id = '', groups }) => groups.length > 0 && /^\d+$/.test(id))) return false;
  const firstIds = new Map(entries.toReversed().map(({ id, groups }) => [groups[0], id]));
  return firstIds.size > 1 && new Set(firstIds.values()).size === 1;
}

export function readMembers(
  document: JsonDocument,
  entries: Entry[],
  specs: (Spec | undefined)[],
  report: ReportFault,
): Member[] {
  const rows = entries.map((entry, index) => {
    const spec = specs[index];
    const fields = sortFields(spec ? [entry.object, spec.object] : [entry.object], pointerOf(entry)?.key);
    return { entry, spec, fields };
  });
  const stated = priorities(document, rows);
  const unstated = unstatedPriority(stated);
  const idFromText = textIdMaker(new Set(entries.map((entry) => entry.id)));
  const isNumberedByGroup = restartsNumbers(entries);

  return rows.map(({ entry, spec, fields }, index): Member => {
    const text = namingText(fields);
    if (!text && entry.id === undefined) {
      report(
        new UserError(`${document.place(entry.path)}: this task has no title, description or id.`, 'Give it a title.'),
      );
    }
    const fullId = (id: string): string =>
      isNumberedByGroup && /^\d+$/.test(id) ? `${entry.groups[0]?.name}.${id}` : id;
    const id = entry.id === undefined ? idFromText(text) : fullId(entry.id);
    const needs = linkSlots(fields, 'dependsOn');
    const listed = needs.filter((slot) => slot.object === entry.object || spec?.document);
    return {
      entry,
      spec,
      fields,
      task: taskSpec({
        id,
        title: (fields.chosen.title ? text : headline(text)) || id,
        status: entryStatus(entry),
        priority: stated[index] ?? unstated,
        dependsOn: referencesIn(listed).map(fullId),
        ...taskDetails(fields),
      }),
      blocks: referencesIn(linkSlots(fields, 'blocks')).map(fullId),
      mentions: [
        // A Markdown spec states dependencies in prose, so the entry's own field overrules it.
        ...(listed.length === 0 ? referencesIn(needs) : []),
        ...entry.groups.flatMap((group) => referencesOf(fieldValue(group.object, 'dependsOn')).map(groupName)),
      ],
      groups: entry.groups.flatMap((group) => [group.name, groupName(group.name)]),
      place(field) {
        const inSpec =
          field !== 'id' && linkSlots(fields, field).findLast((slot) => referencesOf(slot.value).length > 0);
        if (inSpec && spec?.document && inSpec.object === spec.object) return spec.document.place([inSpec.key]);
        return document.place([...entry.path, ...keysOf(entry.object, field).slice(0, 1)]);
      },
    };
  });
}

/** Groups depend on groups, even where a task has the same id as one. */
function groupName(name: string): string {
  return `group ${name}`;
}
