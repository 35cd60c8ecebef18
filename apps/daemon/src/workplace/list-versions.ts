import type { ReadProjectFile, TaskSpec } from '@ralphd/contracts';
import { readTaskList, type TaskList, type TextFile } from '@ralphd/task-lists';
import { LRUCache } from 'lru-cache';

/** One text of a list's file: a list that was parsed, and the tasks that ralphd has ticked since. */
export interface ListVersion {
  list: TaskList;
  ticked: string[];
}

export function overlaid(read: ReadProjectFile, files: TextFile[]): ReadProjectFile {
  const contents = new Map(files.map(({ path, content }) => [path, content]));
  return async (path) => contents.get(path) ?? read(path);
}

/** A list with the tasks that it lacks, and the files that change for that. */
export async function withTasks(
  list: TaskList,
  read: ReadProjectFile,
  added: TaskSpec[],
): Promise<{ list: TaskList; files: TextFile[] }> {
  const files: TextFile[] = [];
  let current = list;
  const has = (id: string): boolean => current.tasks.some((task) => task.id === id);
  for (const { id, title, description, steps, criteria, dependsOn, check } of added) {
    if (has(id)) continue;
    files.push(
      ...current.add({ id, title, description, steps, criteria, check, dependsOn: dependsOn.filter(has) }).files,
    );
    current = await readTaskList(list.path, overlaid(read, [...list.files, ...files]));
  }
  return { list: current, files };
}

/** The recent texts of a loop's list, so that a landing neither parses it again nor reads its specs. */
export class ListVersions {
  private readonly byText = new LRUCache<string, ListVersion>({
    max: 32,
    maxSize: 100_000_000,
    sizeCalculation: (_, text) => text.length + 1,
  });

  /** Forgets all others, whose specs may be out of date. */
  startFrom(list: TaskList): ListVersion {
    this.byText.clear();
    return this.remember(list.files[0], { list, ticked: [] });
  }

  find(text: string | null): ListVersion | undefined {
    return text === null ? undefined : this.byText.get(text);
  }

  async read(path: string, read: ReadProjectFile): Promise<ListVersion> {
    const known = this.find(await read(path));
    if (known) return known;
    const list = await readTaskList(path, read);
    return this.remember(list.files[0], { list, ticked: [] });
  }

  /** The files that change when a version gains the tasks that agents added, and these tasks are ticked. */
  async update(from: ListVersion, read: ReadProjectFile, added: TaskSpec[], done: string[]): Promise<TextFile[]> {
    const { list, files } = await withTasks(from.list, read, added);
    const ticked = [...from.ticked, ...done];
    const edited = new Map([...files, ...list.tick(ticked)].map((file) => [file.path, file]));
    this.remember(edited.get(list.path), { list, ticked });
    return [...edited.values()];
  }

  private remember(file: TextFile | undefined, version: ListVersion): ListVersion {
    if (file) this.byText.set(file.content, version);
    return version;
  }
}
