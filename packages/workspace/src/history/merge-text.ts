import type { Git } from '../git/git.ts';
import { findEdits, type LineEdit } from './line-edits.ts';

const splitLines = (text: string): string[] => (text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/));

/**
 * `git merge-file` takes edits to neighbouring lines for a conflict, which would drop the tick above a reworded task.
 * So git only finds the edits here. The result has the line endings of `preferred`.
 */
export async function mergeText(git: Git, base: string, preferred: string, other: string): Promise<string> {
  if (other === base || other === preferred) return preferred;
  if (preferred === base) return other;
  // With no base, one text's lines can't be told from the other's.
  if (base === '') return preferred;
  const baseLines = splitLines(base);
  const [winning, yielding] = await Promise.all([
    findEdits(git, baseLines, splitLines(preferred)),
    findEdits(git, baseLines, splitLines(other)),
  ]);
  const edits = [...winning, ...withoutClashes(yielding, winning)].sort((a, b) => a.start - b.start || a.end - b.end);

  const parts: string[][] = [];
  let position = 0;
  for (const { start, end, lines } of edits) {
    parts.push(baseLines.slice(position, start), lines);
    position = end;
  }
  const merged = [...parts.flat(), ...baseLines.slice(position)];
  if (/(^|\n)$/.test(preferred)) merged.push('');
  return merged.join(preferred.includes('\r\n') ? '\r\n' : '\n');
}

/** Drops the edits that overlap a winning one, and an insertion that a winning one makes too. */
function withoutClashes(edits: LineEdit[], winning: LineEdit[]): LineEdit[] {
  let first = 0;
  return edits.flatMap((edit) => {
    while ((winning[first]?.end ?? Infinity) < edit.start) first++;
    let { lines } = edit;
    for (let next = first; ; next++) {
      const rival = winning[next];
      if (!rival || rival.start > edit.end) return [{ ...edit, lines }];
      if (rival.start < edit.end && edit.start < rival.end) return [];
      if (edit.start === edit.end && `\n${rival.lines.join('\n')}\n`.includes(`\n${lines.join('\n')}\n`)) lines = [];
    }
  });
}
