import type { ReadProjectFile, TaskSpec } from '@ralphd/contracts';
import { readTaskList, type TaskList, type TextFile } from '@ralphd/task-lists';

export function overlaid(read: ReadProjectFile, files: Map<string, string>): ReadProjectFile {
  return async (path) => files.get(path) ?? read(path);
}

/** The files that change when a list gains the tasks that agents added, and these tasks are ticked. */
export async function updateList(
  list: TaskList,
  read: ReadProjectFile,
  added: TaskSpec[],
  done: string[],
): Promise<TextFile[]> {
  const edited = new Map<string, string>();
  const keep = (files: TextFile[]): void => {
    for (const { path, content } of files) edited.set(path, content);
  };
  let current = list;
  for (const { id, title, description, steps, criteria, dependsOn, check } of added) {
    const known = new Set(current.tasks.map((task) => task.id));
    if (known.has(id)) continue;
    keep(
      current.add({
        id,
        title,
        description,
        steps,
        criteria,
        check,
        dependsOn: dependsOn.filter((need) => known.has(need)),
      }).files,
    );
    current = await readTaskList(list.path, overlaid(read, edited));
  }
  keep(current.tick(done));
  return [...edited].map(([path, content]) => ({ path, content }));
}
