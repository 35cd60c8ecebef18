import type { NewTask, TaskEdit, TaskSpec } from '@ralphd/contracts';

export interface TextFile {
  /** From the project's folder. */
  path: string;
  content: string;
}

/** A list as it was read. Its edits are pure: they return the files that would change. */
export interface TaskList {
  path: string;
  tasks: TaskSpec[];
  /** Every file that it was read from, the list first: specs and linked files too, and the PRD and its summary. */
  files: TextFile[];
  /** The branch that the file asks for, if it names one. */
  branch: string | null;
  /** What the list says about the whole project (a PRD summary, a description), for every prompt. */
  summary: string;
  /** The notes file that this format's own tool keeps, such as `progress.txt`. */
  progressFile: string | null;
  /** The file that holds a task's details, where that isn't the list itself. */
  specOf(id: string): string | undefined;
  /** Marks tasks done in the file's own vocabulary, changing nothing else. Unknown and done ids are passed over. */
  tick(ids: string[]): TextFile[];
  /** Appends a task in the file's own shape. It gets `id` if that is given and free, else the list's next one. */
  add(task: NewTask & { id?: string }): { id: string; files: TextFile[] };
  edit(id: string, edit: TaskEdit): TextFile[];
}
