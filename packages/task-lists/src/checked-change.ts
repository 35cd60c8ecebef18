import { type TaskEdit, type TaskSpec, taskSpec, UserError } from '@ralphd/contracts';
import { linkTasks, throwFault } from './link-tasks.ts';
import { oneLine } from './title.ts';

export function unknownTask(path: string, id: string): UserError {
  return new UserError(`${path} has no task "${id}".`, 'Run `ralphd task list` to see the ids.', 'not-found');
}

/**
 * Refuses a new or edited task that would break the list. Returns the change to write: its title on one line, its
 * dependencies as ids, and no field that is undefined or as it was.
 */
export function checkedChange(path: string, tasks: TaskSpec[], id: string, change: TaskEdit): TaskEdit {
  const before = tasks.find((task) => task.id === id);
  const title = change.title && oneLine(change.title);
  if (title === '') throw new UserError(`${path}: a task's title is empty.`, 'Give it a title.');

  const changed = taskSpec({ id, title: title ?? id, dependsOn: change.dependsOn ?? before?.dependsOn ?? [] });
  const drafts = [changed, ...tasks.filter((task) => task !== before)].map((task) => ({ task, place: () => path }));
  const dependsOn = change.dependsOn && linkTasks(drafts, throwFault)[0]?.dependsOn;
  const isNew = ([field, value]: [string, unknown]): boolean =>
    value !== undefined && JSON.stringify(value) !== JSON.stringify(before?.[field as keyof TaskEdit]);
  return Object.fromEntries(Object.entries({ ...change, title, dependsOn }).filter(isNew));
}
