import { type ReadProjectFile, UserError } from '@ralphd/contracts';
import { readJsonList } from './json/json-list.ts';
import { throwFault } from './link-tasks.ts';
import { readChecklist } from './markdown/checklist.ts';
import { readSource } from './source.ts';
import type { TaskList } from './task-list.ts';

/** Throws a `UserError` that names the place of the first fault. */
export async function readTaskList(path: string, read: ReadProjectFile): Promise<TaskList> {
  const source = await readSource(path, read);
  if (!source) {
    const fix = 'Check the path, or write a list with `ralphd plan` or `ralphd task add`.';
    throw new UserError(`The task list ${path} does not exist.`, fix, 'not-found');
  }
  const isJson = /\.json$/i.test(path) || /^\s*(\[\s*\]\s*$|(\[\s*)?\{\s*")/.test(source.text);
  return isJson ? (await readJsonList(source, read, throwFault)).list : readChecklist(source, read);
}
