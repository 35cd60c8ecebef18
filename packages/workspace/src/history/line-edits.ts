import { withTemporaryFiles } from '../disk.ts';
import type { Git } from '../git/git.ts';

/** How far ahead a line's new version is looked for. It keeps the pairing linear. */
const lookAhead = 100;

/** Replaces the old lines from `start` up to `end`. The two are equal for an insertion. */
export interface LineEdit {
  start: number;
  end: number;
  lines: string[];
}

/** The edits, in order, that turn `before` into `after`. */
export async function findEdits(git: Git, before: string[], after: string[]): Promise<LineEdit[]> {
  const texts = [before, after].map((lines) => lines.map((line) => `${line}\n`).join(''));
  const options = ['--unified=0', '--inter-hunk-context=0', '--text', '--no-color', '--no-ext-diff', '--no-textconv'];
  const patch = await withTemporaryFiles(texts, (paths) =>
    git.text(['diff', '--no-index', ...options, ...paths], { answers: [1] }),
  );
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].flatMap((hunk) => {
    const [from = 0, removed = 0, to = 0, added = 0] = hunk.slice(1).map((number) => Number(number ?? 1));
    const start = removed === 0 ? from : from - 1;
    return splitHunk(start, before.slice(start, start + removed), after.slice(to - 1, to - 1 + added));
  });
}

/** Pairs each line with the one most like it on the other side. What is left over was inserted or deleted. */
function splitHunk(start: number, removed: string[], added: string[]): LineEdit[] {
  const edits: LineEdit[] = [];
  let [old, fresh] = [0, 0];
  const replace = (oldCount: number, freshCount: number): void => {
    if (oldCount + freshCount === 0) return;
    edits.push({ start: start + old, end: start + old + oldCount, lines: added.slice(fresh, fresh + freshCount) });
    old += oldCount;
    fresh += freshCount;
  };
  while (old < removed.length && fresh < added.length) {
    const surplus = added.length - fresh - (removed.length - old);
    const reach = Math.min(Math.abs(surplus), lookAhead) + 1;
    if (surplus > 0) replace(0, mostAlike(removed[old] ?? '', added.slice(fresh, fresh + reach)));
    if (surplus < 0) replace(mostAlike(added[fresh] ?? '', removed.slice(old, old + reach)), 0);
    replace(1, 1);
  }
  replace(removed.length - old, added.length - fresh);
  return edits;
}

/** The position of the first candidate that shares the most with `line` at its two ends. */
function mostAlike(line: string, candidates: string[]): number {
  const scores = candidates.map((candidate) => {
    const limit = Math.min(line.length, candidate.length);
    let [head, tail] = [0, 0];
    while (head < limit && line[head] === candidate[head]) head++;
    while (head + tail < limit && line.at(-1 - tail) === candidate.at(-1 - tail)) tail++;
    return head + tail;
  });
  return scores.indexOf(Math.max(...scores));
}
