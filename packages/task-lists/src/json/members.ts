import { UserError } from '@ralphd/contracts';
import { fieldNamed } from '../field-names.ts';
import { textIdMaker } from '../ids.ts';
import type { Draft, ReportFault } from '../link-tasks.ts';
import { priorityOf, unstatedPriority } from '../priority.ts';
import { oneLine } from '../title.ts';
import type { Entry, Group } from './entries.ts';
import { entryStatus } from './entry-status.ts';
import { fieldValue, itemsOf, keysOf, referencesOf, textOf } from './fields.ts';
import { isObject, type JsonDocument } from './json-document.ts';
import type { Spec } from './specs.ts';
import { type Slot, sortFields, type TaskFields, taskOf } from './task-fields.ts';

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
  return referencesOf(slots.map((slot) => slot.value));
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
  const outermost = [...new Set(rows.flatMap(({ entry }) => entry.groups.slice(-1)))];
  const ordinals = new Map<Group | undefined, number>(outermost.map((group, index) => [group, index + 1]));
  const phases = rows.map(({ entry: { id, object, groups } }) => {
    const phase = fieldValue(object, 'phase') ?? fieldValue(object, 'tier');
    return (
      positions.get(id) ?? ordinals.get(groups.at(-1)) ?? (/\d/.test(String(phase)) ? priorityOf(phase) : undefined)
    );
  });
  const last = phases.reduce((most = 0, phase = 0) => Math.max(most, phase), 0);
  return phases.some((phase) => phase !== undefined) ? phases.map((phase) => phase ?? last) : phases;
}

/** Whether each group numbers its tasks afresh, so that task 1 of phase 2 must become `2.1`. */
function restartsNumbers(entries: Entry[]): boolean {
  const numbered = entries.filter(({ id = '', groups }) => groups.length > 0 && /^\d+$/.test(id));
  const firstIds = new Map(numbered.toReversed().map(({ id, groups }) => [groups[0], id]));
  return firstIds.size > 1 && new Set(firstIds.values()).size === 1;
}

export function readMembers(
  document: JsonDocument,
  entries: Entry[],
  specs: (Spec | undefined)[],
  report: ReportFault,
): Member[] {
  const rows = entries.map((entry, index) => ({ entry, spec: specs[index], fields: sortFields(entry, specs[index]) }));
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
      task: taskOf(fields, {
        id,
        title: oneLine(fields.chosen.title ? text : headline(text)) || id,
        status: entryStatus(entry),
        priority: stated[index] ?? unstated,
        dependsOn: referencesIn(listed).map(fullId),
      }),
      blocks: referencesIn(linkSlots(fields, 'blocks')).map(fullId),
      // A Markdown spec states dependencies in prose, so the entry's own field overrules it.
      mentions: listed.length === 0 ? referencesIn(needs) : undefined,
      groups: entry.groups,
      place(field) {
        const inSpec =
          field !== 'id' && linkSlots(fields, field).findLast((slot) => referencesOf(slot.value).length > 0);
        if (inSpec && spec?.document && inSpec.object === spec.object) return spec.document.place([inSpec.key]);
        return document.place([...entry.path, ...keysOf(entry.object, field).slice(0, 1)]);
      },
    };
  });
}
