import type { ReadProjectFile } from '@ralphd/contracts';
import { readTaskList, type TaskList, type TextFile } from './index.ts';

interface Project {
  read: ReadProjectFile;
  /** Every path that was asked for, in order. */
  asked: string[];
  text(path?: string): string;
  list(): Promise<TaskList>;
  /** Saves the files, and reads the list again. */
  save(files: TextFile[]): Promise<TaskList>;
}

/** Files in memory, of which the first is the list. Anything but a string is saved as indented JSON. */
export function project(contents: Record<string, unknown>): Project {
  const [listPath = ''] = Object.keys(contents);
  const files = new Map(
    Object.entries(contents).map(([path, value]) => [
      path,
      typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    ]),
  );
  const asked: string[] = [];
  const read: ReadProjectFile = async (path) => {
    asked.push(path);
    return files.get(path) ?? null;
  };
  return {
    read,
    asked,
    text: (path = listPath) => files.get(path) ?? '',
    list: () => readTaskList(listPath, read),
    save(changed) {
      for (const file of changed) files.set(file.path, file.content);
      return readTaskList(listPath, read);
    },
  };
}
