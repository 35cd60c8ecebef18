import { cp, lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfAbsent, withTemporaryFiles } from '../disk.ts';
import { type Git, joinFields } from '../git/git.ts';
import { namePaths, parentsOf } from '../git/paths.ts';
import type { Project } from '../project/project.ts';
import type { MergeRequest } from '../workspace.ts';

interface Move {
  from: string;
  to: string;
  /** Paths whose present text may be replaced. */
  adopted: string[];
}

type Update =
  { status: 'blocked'; where: string } | { status: 'ready'; apply(): Promise<unknown>; undo(): Promise<unknown> };

const plainText = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
const inspect = (root: string, path: string) => lstat(join(root, path)).catch(nullIfAbsent);

/** The control files that `tree` holds and that still have their adopted text in the checkout. */
export async function findAdopted(project: Project, tree: string, files: MergeRequest['adopted']): Promise<string[]> {
  const paths: string[] = [];
  for (const { path, content } of files) {
    if (!(await project.trees.entryAt(tree, path)) || !(await inspect(project.root, path))?.isFile()) continue;
    if (plainText(await readFile(join(project.root, path), 'utf8')) === plainText(content)) paths.push(path);
  }
  return paths;
}

/** Rehearses the move of the user's files and index on a copy of the index, so that a refusal touches nothing. */
export async function planUpdate(project: Project, { from, to, adopted }: Move): Promise<Update> {
  const changed = (await project.trees.changes(from, to)).map(({ path }) => path);
  const { files, inTheWay } = await survey(project, changed);
  const guarded = files.filter((path) => !adopted.includes(path));

  return withTemporaryFiles([''], async ([copy = '']) => {
    await cp(join(project.gitDir, 'index'), copy, { preserveTimestamps: true });
    const rehearsal = project.git.with({
      variables: { GIT_INDEX_FILE: copy },
      settings: { 'core.splitIndex': 'false' },
    });
    const staged = await differingFromBoth(rehearsal, from, to);
    await stage(rehearsal, adopted);
    await stage(rehearsal, guarded, '--info-only');
    const unstaged = await differingFromBoth(rehearsal, from, to);
    const blocked = new Set([...inTheWay, ...guarded.filter((path) => staged.has(path) || unstaged.has(path))]);
    if (blocked.size > 0) return { status: 'blocked', where: `${namePaths([...blocked])}.` };

    // To git, adopted text is part of where the move starts, and so free to be replaced.
    const present = adopted.length > 0 ? await rehearsal.text(['write-tree']) : from;
    const start = await project.trees.takePaths(from, present, adopted);
    const { code, stderr } = await rehearsal.run(['read-tree', '-n', '-m', '-u', start, to], { answers: [128] });
    if (code !== 0) return { status: 'blocked', where: stderr.trim().replace(/^error: /, '') };
    return {
      status: 'ready',
      apply: async () => {
        await stage(project.git, [...adopted, ...guarded]);
        await project.git.run(['read-tree', '-m', '-u', start, to]);
      },
      undo: () => project.git.run(['read-tree', '-m', '-u', to, start]),
    };
  });
}

/** Sorts out the paths where a folder meets a file, since git would overwrite ignored files there without a word. */
async function survey({ git, root }: Project, changed: string[]): Promise<{ files: string[]; inTheWay: string[] }> {
  const obstacles = new Set<string>();
  for (const parent of new Set(changed.flatMap(parentsOf))) {
    if ((await inspect(root, parent))?.isDirectory() === false) obstacles.add(parent);
  }
  const files: string[] = [];
  const folders: string[] = [];
  for (const path of changed) {
    if (parentsOf(path).some((parent) => obstacles.has(parent))) continue;
    ((await inspect(root, path))?.isDirectory() ? folders : files).push(path);
  }
  const untracked = folders.length > 0 ? await git.fields(['ls-files', '-z', '--others', '--', ...folders]) : [];
  for (const path of files) obstacles.delete(path);
  return { files, inTheWay: [...obstacles, ...untracked] };
}

async function stage(git: Git, paths: string[], ...options: string[]): Promise<void> {
  if (paths.length === 0) return;
  const args = ['update-index', '--add', '--remove', '--replace', '--ignore-skip-worktree-entries', ...options];
  await git.run([...args, '-z', '--stdin'], { input: joinFields(paths) });
}

async function differingFromBoth(git: Git, from: string, to: string): Promise<Set<string>> {
  const differing = (tree: string) => git.fields(['diff-index', '--cached', '--name-only', '-z', tree, '--']);
  const [sinceStart, fromTarget] = [await differing(from), new Set(await differing(to))];
  return new Set(sinceStart.filter((path) => fromTarget.has(path)));
}
