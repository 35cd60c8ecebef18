import type { FileChange, TaskSpec } from '@ralphd/contracts';
import { strategies } from '@ralphd/core';
import { readTaskList, type TextFile } from '@ralphd/task-lists';
import type { TaskRow } from '../../store/index.ts';
import { overlaid } from '../../workplace/list-versions.ts';
import type { Workplace } from '../../workplace/workplace.ts';

const mostNewTasks = 20;

interface ListEdits {
  /** The list's files that the agent changed. None of that lands. */
  paths: string[];
  /** It ticked its own task, which is a claim. */
  ticked: boolean;
  newTasks: TaskSpec[];
}

/** What an agent's edits to the task list say. A list that it broke or deleted tells nothing, and harms nothing. */
export async function readListEdits(
  { site, loop, services, controls }: Workplace,
  task: TaskRow,
  { before, after, changes }: { before: string; after: string; changes: FileChange[] },
): Promise<ListEdits> {
  const { taskFile, strategy } = loop;
  const nothing: ListEdits = { paths: [], ticked: false, newTasks: [] };
  if (taskFile === null || strategies[strategy].reads !== 'task-list' || task.kind === 'plan') return nothing;
  const changed = new Set(changes.map(({ path }) => path));
  const touched = (files: TextFile[] = []): string[] =>
    files.map(({ path }) => path).filter((path) => changed.has(path));
  const old = await controls.followed.versions.read(taskFile, site.readerOf(before)).catch(() => null);
  const paths = touched(old?.list.files);
  if (!old || !changed.has(taskFile)) return { ...nothing, paths };

  const read = site.readerOf(after);
  const [bareTick] = old.list.tick([...old.ticked, task.id]);
  if (bareTick?.content === (await read(taskFile))) return { paths, ticked: true, newTasks: [] };

  const untouched = old.list.files.filter(({ path }) => !changed.has(path));
  const list = await readTaskList(taskFile, overlaid(read, untouched)).catch(() => null);
  if (!list) return { ...nothing, paths };
  const known = new Set(old.list.tasks.map(({ id }) => id));
  const unknown = list.tasks.filter(
    ({ id, status }) => !known.has(id) && status === 'open' && !services.store.tasks.find(loop.id, id),
  );
  return {
    paths: [...paths, ...touched(list.files)],
    ticked: list.tasks.some(({ id, status }) => id === task.id && status === 'done'),
    // Who does a task, and so who pays, is the user's to say.
    newTasks: unknown.slice(0, mostNewTasks).map((spec): TaskSpec => ({ ...spec, choice: {} })),
  };
}
