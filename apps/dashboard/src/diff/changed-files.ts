import type { Diff } from '@ralphd/contracts';
import { type HunkData, parseDiff } from 'react-diff-view';

export interface ChangedFile {
  path: string;
  change: string;
  hunks: HunkData[];
  added: number;
  deleted: number;
  startsOpen: boolean;
}

/** A file that would take the page past this many lines starts folded. */
const mostOpenLines = 1500;
const changes = { add: 'added', delete: 'deleted', modify: 'modified', rename: 'renamed', copy: 'copied' };

export function changedFiles({ patch, files, truncated }: Diff): ChangedFile[] {
  // The parser reads names only after git's own header, which a patch that an agent wrote may lack.
  const headed = /^diff --git /m.test(patch) ? patch : patch.replace(/^(?=--- .*\n\+\+\+ )/gm, 'diff --git a/_ b/_\n');
  let room = mostOpenLines;
  const parsed = (headed.trim() ? parseDiff(headed) : []).map(({ type, oldPath, newPath, hunks }): ChangedFile => {
    const lines = hunks.flatMap((hunk) => hunk.changes);
    const startsOpen = lines.length <= room;
    if (startsOpen) room -= lines.length;
    return {
      path: (type === 'delete' ? oldPath : newPath).trimEnd(),
      change: changes[type],
      hunks,
      added: lines.filter((line) => line.type === 'insert').length,
      deleted: lines.filter((line) => line.type === 'delete').length,
      startsOpen,
    };
  });
  const known = new Set(parsed.map((file) => file.path));
  const cutOff = truncated ? files.filter((file) => !known.has(file.path)) : [];
  return [...parsed, ...cutOff.map((file) => ({ ...file, hunks: [], added: 0, deleted: 0, startsOpen: false }))];
}
