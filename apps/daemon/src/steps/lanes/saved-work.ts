import type { Revision } from '@ralphd/workspace';
import type { SavedWork } from '../../store/index.ts';
import type { Workplace } from '../../workplace/workplace.ts';

/** Keeps a tree under a ref of the loop's, as a commit on `base`. Null if there is no difference to keep. */
export async function keepWork(
  { site, branch }: Workplace,
  name: string,
  base: Revision,
  tree: string,
  fields: Partial<SavedWork> = {},
): Promise<SavedWork | null> {
  if (tree === base.tree) return null;
  const saved = await site.repository.commit(tree, [base.commit], `Unlanded work: ${name}`);
  await site.repository.keep(branch.ownRef(name), saved.commit);
  return { base, saved, conflicts: [], formatted: false, ...fields };
}

/** For work that was reworked between iterations: formatted, or moved onto a newer head. */
export function keepReworked(
  workplace: Workplace,
  base: Revision,
  tree: string,
  fields: Partial<SavedWork>,
): Promise<SavedWork | null> {
  return keepWork(workplace, `work/${tree}`, base, tree, fields);
}

/** The work's files on top of `parent`. */
export async function mergeOnto(
  { site }: Workplace,
  work: SavedWork | null,
  parent: Revision,
): Promise<{ tree: string; conflicts: string[] }> {
  if (work === null) return { tree: parent.tree, conflicts: [] };
  if (work.base.tree === parent.tree) return { tree: work.saved.tree, conflicts: [] };
  // Rebuilt on the work's own base, so that the merge is right even if the branch was rewritten since.
  const ours = await site.repository.commit(parent.tree, [work.base.commit], 'The branch, for a merge');
  return site.repository.merge(ours.commit, work.saved.commit);
}

/** Where an iteration begins: the saved work on the newest head that it fits without a conflict. */
export async function startingPoint(
  workplace: Workplace,
  work: SavedWork | null,
): Promise<{ base: Revision; tree: string }> {
  const { head } = workplace.branch;
  const merged = await mergeOnto(workplace, work, head);
  return work && merged.conflicts.length > 0
    ? { base: work.base, tree: work.saved.tree }
    : { base: head, tree: merged.tree };
}
