import { posix } from 'node:path';
import { type ReadProjectFile, UserError } from '@ralphd/contracts';
import { readTaskList } from './read-task-list.ts';

const usualPlaces = [
  '.agent/tasks.json',
  ...['.', 'scripts/ralph', 'tasks', 'plans', 'ralph', '.ralph', 'docs'].map((folder) =>
    posix.join(folder, 'prd.json'),
  ),
  '.ralph/fix_plan.md',
  '.ralph/@fix_plan.md',
  '@fix_plan.md',
  'fix_plan.md',
  'plan/plan.md',
  'tasks.json',
  'tasks.md',
  'TODO.md',
  'IMPLEMENTATION_PLAN.md',
  'docs/tasks.md',
  'docs/TODO.md',
];

function letterCases(path: string): Set<string> {
  const { dir, name, ext } = posix.parse(path);
  const lower = name.toLowerCase();
  const names = [name, lower, name.toUpperCase(), lower.replace(/[a-z]/, (first) => first.toUpperCase())];
  const files = [...names.map((spelling) => spelling + ext), (name + ext).toUpperCase()];
  return new Set(files.map((file) => posix.join(dir, file)));
}

/** The first usual place that holds tasks. A broken list counts, so that its error shows when it is read. */
export async function findTaskList(read: ReadProjectFile): Promise<string | null> {
  for (const path of usualPlaces.flatMap((place) => [...letterCases(place)])) {
    try {
      if ((await readTaskList(path, read)).tasks.length > 0) return path;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error.kind !== 'not-found') return path;
    }
  }
  return null;
}
