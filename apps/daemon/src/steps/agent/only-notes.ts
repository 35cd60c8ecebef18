import { isNotesFile } from '@ralphd/core';
import type { SavedWork } from '../../store/index.ts';
import type { Workplace } from '../../workplace/workplace.ts';

/** Prompts in the wild have agents write notes whatever else they do, so notes alone are no evidence for a claim. */
export async function changesOnlyNotes({ site }: Workplace, work: SavedWork | null): Promise<boolean> {
  return work !== null && (await site.changes(work.base.tree, work.saved.tree)).every(({ path }) => isNotesFile(path));
}
