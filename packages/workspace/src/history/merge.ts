import { withTemporaryFiles } from '../disk.ts';
import { type Entry, isFileMode } from '../git/objects.ts';
import type { Project } from '../project/project.ts';
import { isSameOrParent, requireRevision } from './commits.ts';

const notesFile = /(^|\/)(progress|log|change_?log|changes|history|news)\.(md|txt|rst)$|(^|\/)changelog$/i;

/** A conflicted path's entry in the base, ours and theirs. */
type Sides = (Entry | undefined)[];

export async function mergeCommits(
  project: Project,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  for (const [older, newer] of [[ours, theirs] as const, [theirs, ours] as const]) {
    if (await isSameOrParent(project, older, newer)) {
      return { tree: (await requireRevision(project, newer)).tree, conflicts: [] };
    }
  }
  // A guessed folder rename can conflict with no file to show for it.
  const git = project.git.with({ settings: { 'merge.directoryRenames': 'false' } });
  const args = ['merge-tree', '--write-tree', '-z', '--no-messages', '--end-of-options', ours, theirs];
  const [tree, ...records] = await git.fields(args, { answers: [1] });
  if (!tree) throw new Error(`git could not merge ${ours} and ${theirs}.`);

  const united = new Map<string, Entry>();
  const conflicts: string[] = [];
  for (const [path, sides] of parseConflicts(records)) {
    const entry = notesFile.test(path) && (await unite(project, sides));
    if (entry) united.set(path, entry);
    else conflicts.push(path);
  }
  return { tree: await project.trees.place(tree, united), conflicts };
}

function parseConflicts(records: string[]): Map<string, Sides> {
  const conflicts = new Map<string, Sides>();
  for (const record of records) {
    const [, mode = '', id = '', stage, path = ''] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
    const sides = conflicts.get(path) ?? [];
    sides[Number(stage) - 1] = { mode, id };
    conflicts.set(path, sides);
  }
  return conflicts;
}

/** Both sides' lines. Null unless both sides are text files. */
async function unite({ git, objects }: Project, [base, ours, theirs]: Sides): Promise<Entry | null> {
  if (!ours || !theirs || !isFileMode(ours.mode) || !isFileMode(theirs.mode)) return null;
  const texts = await Promise.all([ours, base, theirs].map((side) => (side ? objects.readBlob(side.id) : '')));
  const { code, stdout } = await withTemporaryFiles(texts, (paths) =>
    git.run(['merge-file', '--union', '--stdout', ...paths], { answers: [255] }),
  );
  return code === 0 ? { mode: ours.mode, id: await objects.writeBlob(stdout) } : null;
}
