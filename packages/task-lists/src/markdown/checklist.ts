import { type ReadProjectFile, type TaskEdit, UserError } from '@ralphd/contracts';
import { checkedChange, unknownTask } from '../checked-change.ts';
import { fieldNamed } from '../field-names.ts';
import { nextId } from '../ids.ts';
import { type Draft, linkTasks, throwFault } from '../link-tasks.ts';
import { unstatedPriority } from '../priority.ts';
import { Source } from '../source.ts';
import type { TaskList } from '../task-list.ts';
import { addItem, editItem, tickItems } from './checklist-edits.ts';
import { itemIds, leadingId } from './item-ids.ts';
import { itemTask } from './item-task.ts';
import { type Item, readItems } from './items.ts';
import { type LinkedFile, readLinkedFiles } from './linked-files.ts';
import { markdownSpec } from './markdown-spec.ts';

/** A parent depends on its nested boxes, and hands down its priority and its being optional. */
function draftsOf(source: Source, items: Item[], linked: (LinkedFile | undefined)[]): Draft[] {
  const ids = itemIds(items);
  const rows = items.map((item, index) => ({ item, ...itemTask(item, ids.get(item) ?? '', linked[index]) }));
  const unstated = unstatedPriority(rows.map((row) => row.priority));
  const drafts = new Map<Item | undefined, Draft>();
  for (const { item, task, priority, mentions } of rows) {
    const parent = drafts.get(item.parent)?.task;
    task.priority = priority ?? parent?.priority ?? unstated;
    task.optional ||= Boolean(parent?.optional);
    parent?.dependsOn.push(task.id);
    drafts.set(item, {
      task,
      mentions: mentions.filter((mention) => mention !== parent?.id),
      place: () => source.place(item.line.offset + item.lead.length),
    });
  }
  return [...drafts.values()];
}

/** What the file says above its first task, under its title or under a heading such as "Goal". */
function summaryOf(source: Source, items: Item[]): string {
  const opening = new Source({ path: source.path, content: source.text.slice(0, items[0]?.line.offset) });
  const sections = Object.entries(markdownSpec(opening));
  const about = sections.filter(([name]) => fieldNamed(name)?.meaning === 'description');
  return about
    .map(([, text]) => text)
    .join('\n\n')
    .trim();
}

export async function readChecklist(source: Source, read: ReadProjectFile): Promise<TaskList> {
  const { path } = source;
  const items = readItems(source);
  if (items.length === 0 && !/\.(md|markdown|txt)$/i.test(path)) {
    const fix = 'Use a JSON list, or a Markdown file with a `- [ ]` line for each task.';
    throw new UserError(`${path} is not a task list that ralphd can read.`, fix);
  }
  const linked = await readLinkedFiles(source, items, read);
  const drafts = draftsOf(source, items, linked);
  const tasks = linkTasks(drafts, throwFault);
  const ids = tasks.map((task) => task.id);

  /** Nested boxes and a linked file say things that the item's own lines can't take back. */
  function ownChange(index: number, change: TaskEdit): TaskEdit {
    const refuse = (cause: string, fix: string): never => {
      throw new UserError(`${drafts[index]?.place('id')}: ${cause}`, fix);
    };
    const file = linked[index];
    for (const [name, value] of Object.entries(file?.sections ?? {})) {
      const field = fieldNamed(name)?.meaning;
      if (
        value.length > 0 &&
        (field === 'description' || field === 'steps' || field === 'criteria') &&
        change[field] !== undefined
      ) {
        refuse(`this task takes its ${field} from ${file?.source.path}.`, 'Edit that file.');
      }
    }
    if (!change.dependsOn) return change;
    const others = new Set(change.dependsOn);
    for (const nested of drafts[index]?.task.dependsOn ?? []) {
      if (!others.delete(nested))
        refuse(`this task depends on ${nested}, which is nested in it.`, 'Move that box out.');
    }
    return { ...change, dependsOn: [...others] };
  }

  return {
    path,
    tasks,
    files: [...new Set([source.file, ...linked.flatMap((file) => file?.source.file ?? [])])],
    branch: null,
    summary: summaryOf(source, items),
    progressFile: null,
    specOf: (id) => linked[ids.indexOf(id)]?.source.path,
    tick(wantedIds) {
      const wanted = new Set<string | undefined>(wantedIds);
      const ticked = items.filter((item, index) => wanted.has(ids[index]) && item.status !== 'done');
      return ticked.length > 0 ? [tickItems(source, ticked, items)] : [];
    },
    add({ id: wantedId, ...task }) {
      const written = items.flatMap((item, index) =>
        !item.parent && leadingId(item.text)?.id === ids[index] ? (ids[index] ?? []) : [],
      );
      const free = [wantedId?.trim(), written.length > 0 ? nextId(written) : undefined].find(
        (id) => id && !ids.includes(id),
      );
      const change = checkedChange(path, tasks, free ?? 'the new task', task);
      const { id, file } = addItem(source, { items, ids }, { ...task, ...change, id: free });
      return { id, files: [file] };
    },
    edit(id, edit) {
      const index = ids.indexOf(id);
      const item = items[index];
      if (!item) throw unknownTask(path, id);
      const change = ownChange(index, checkedChange(path, tasks, id, edit));
      return Object.keys(change).length > 0 ? [editItem(source, item, change, ids)] : [];
    },
  };
}
