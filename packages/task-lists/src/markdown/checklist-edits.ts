import type { TaskEdit } from '@ralphd/contracts';
import type { Edit } from 'jsonc-parser';
import { Source } from '../source.ts';
import type { TextFile } from '../task-list.ts';
import { type BodyField, bodyLines, readBody } from './item-body.ts';
import { idComment, itemIds, leadingId, pinnedId } from './item-ids.ts';
import { sectionOf } from './item-task.ts';
import { type Item, readItems } from './items.ts';
import type { Line } from './lines.ts';
import { taskLink } from './linked-files.ts';

const bodyFields: BodyField[] = ['description', 'steps', 'criteria', 'check', 'dependsOn', 'priority'];

const endOf = (line: Line): number => line.offset + line.text.length;
const insert = (offset: number, content: string): Edit => ({ offset, length: 0, content });
const inertTitle = (title: string): string => title.replaceAll('<!--', '\\<!--');

function underItem(lines: string[], lead: string, lineEnd: string): string {
  const indent = lead.replace(/[^\s>]/g, ' ');
  return lines.map((line) => lineEnd + (indent + line).trimEnd()).join('');
}

export function tickItems(source: Source, ticked: Item[], items: Item[]): TextFile {
  const done = items.filter((item) => item.status === 'done');
  const content = done.filter((item) => item.mark === 'X').length * 2 > done.length ? 'X' : 'x';
  return source.edited(
    ticked.map(({ line, lead, mark }) => ({ offset: line.offset + lead.length + 1, length: mark.length, content })),
  );
}

/** Writes an id into a comment wherever the new text would give an item another one. */
function keepingIds(file: TextFile, wanted: (string | undefined)[]): { file: TextFile; ids: string[] } {
  const source = new Source(file);
  const items = readItems(source);
  const found = itemIds(items);
  const ids = items.map((item) => found.get(item) ?? '');
  const strays = new Map(
    items.flatMap((item, index) => {
      const id = wanted[index];
      return id === undefined || id === ids[index] || pinnedId(item.text) ? [] : [[item, id] as const];
    }),
  );
  // A nested item's id comes back by itself once its parent's has.
  const pins = [...strays].filter(([{ parent }]) => !parent || !strays.has(parent));
  if (pins.length === 0) return { file, ids };
  return keepingIds(source.edited(pins.map(([item, id]) => insert(endOf(item.line), idComment(id)))), wanted);
}

/** Replaces the title, and the lines of each changed field. The item's id, link and comments stay. */
export function editItem(source: Source, item: Item, change: TaskEdit, ids: string[]): TextFile {
  const { lineEnd, text } = source;
  const edits: Edit[] = [];
  if (change.title !== undefined) {
    const lead = leadingId(item.text);
    const link = taskLink(item.text);
    const isWhole = lead && /^(Task )?\w|(\*\*|\]|`)\W*$/.test(lead.written);
    const content = [
      (isWhole ? lead.written : lead ? `${lead.id}: ` : '') + inertTitle(change.title),
      ...(link ? [`[${link.target}]${link.link.slice(link.label.length + 2)}`] : []),
      ...(item.text.match(/\[esfuerzo \w+\]|<!--.*?-->/g) ?? []),
    ].join(' ');
    edits.push({ offset: endOf(item.line) - item.text.length, length: item.text.length, content });
  }
  const parts = readBody(item.body);
  const prose = parts[0]?.field === 'description' && change.description === undefined ? parts[0] : undefined;
  for (const field of bodyFields.filter((each) => change[each] !== undefined)) {
    edits.push(
      insert(endOf(prose?.lines.at(-1) ?? item.line), underItem(bodyLines(field, change), item.lead, lineEnd)),
    );
  }
  for (const line of parts.flatMap((part) => (change[part.field] === undefined ? [] : part.lines))) {
    const offset = line.offset - (text.startsWith('\r\n', line.offset - 2) ? 2 : 1);
    edits.push({ offset, length: endOf(line) - offset, content: '' });
  }
  return keepingIds(source.edited(edits), ids).file;
}

/** Adds an item after the last one that is neither optional nor under a heading for finished work. */
export function addItem(
  source: Source,
  list: { items: Item[]; ids: string[] },
  task: TaskEdit & { title: string; id: string | undefined },
): { file: TextFile; id: string } {
  const { items, ids } = list;
  const { lineEnd, text } = source;
  const outermost = items.filter((item) => !item.parent && !sectionOf(item).optional);
  const model =
    outermost.findLast((item) => !/^\W*(completed|done)\b/i.test(item.headings[0] ?? '')) ?? outermost.at(-1);
  const next = items.findIndex((item) => model && !item.parent && item.line.offset > model.line.offset);
  const position = next < 0 ? items.length : next;
  const lines = model ? items.slice(items.indexOf(model), position).flatMap((item) => [item.line, ...item.body]) : [];
  const end = lines.reduce((most, line) => (line.text.trim() ? Math.max(most, endOf(line)) : most), 0);

  const lead = model?.lead.replace(/\d+/, (digits) => String(Number(digits) + 1)) ?? '- ';
  const idForm = model && leadingId(model.text);
  const label = task.id === undefined || !idForm ? '' : idForm.written.replace(idForm.id, () => task.id ?? '');
  const isWhole = /^\w|(\*\*|\]|`)\W*$/.test(label) && leadingId(label + task.title)?.id === task.id;
  const body = underItem(
    bodyFields.flatMap((field) => bodyLines(field, task)),
    lead,
    lineEnd,
  );
  const written = `${lead}[ ] ${isWhole ? label : ''}${inertTitle(task.title)}${body}`;
  const opening = items.length > 0 ? `${lineEnd}# Tasks${lineEnd}${lineEnd}` : '';
  const edit = model
    ? insert(end, lineEnd + written)
    : insert(text.length, (/(^|[\r\n])$/.test(text) ? '' : lineEnd) + opening + written + lineEnd);
  const kept = keepingIds(source.edited([edit]), [...ids.slice(0, position), task.id, ...ids.slice(position)]);
  return { file: kept.file, id: kept.ids[position] ?? '' };
}
