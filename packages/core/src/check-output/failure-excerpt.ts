import { plainText } from '../activity/plain-text.ts';

const limits = { excerpt: 2_500, ending: 500, line: 300, linesBefore: 1, linesAfter: 14 };
const gap = '…';

const failure =
  /\b(?:\w*Error|error|ERROR|FAIL|FAILED|Exception|panic|panicked|fatal|failing)\b|^\s*(?:not ok|[✖✗✘×●]|\(fail\)|E {2}|\d+\) )|:\d+:\d+/;

/** Passes, progress, and stack frames outside the project. */
const noise = [
  /^[\s⎯─=_-]+(?:\[\d+\/\d+\]⎯*)?$/,
  /^\s*(?:[✓✔√] |ok\s|\(pass\)|PASS\b|--- PASS|=== RUN|# Subtest|\.\.\.$|1\.\.\d+$|duration_ms:|type: '|failureType:)/,
  / \.\.\. ok$| PASSED\b/,
  /^#?\s*(?:at |❯ |[\w.<> ]+ \().*(?:node:|node_modules\/)|^\s*node:internal/,
  /^npm (?:notice|warn)|^\s*(?:Compiling|Downloaded|Downloading) /,
];

/** The lines of a failed check's output that an agent needs: the first failures, and how it ended. */
export function failureExcerpt(output: string): string {
  const all = plainText(output).split('\n');
  const telling = all
    .map((line) => (line.length > limits.line ? line.slice(0, limits.line) + gap : line.trimEnd()))
    .filter((line) => line !== '' && !noise.some((pattern) => pattern.test(line)));
  const lines = telling.length > 0 ? telling : all.filter(Boolean).map((line) => line.slice(0, limits.line));

  const chosen = new Set<number>();
  let size = 0;
  /** Takes a line if it fits. Room is kept for a gap mark beside each run of lines. */
  const take = (index: number, room: number): boolean => {
    const line = lines[index];
    if (line === undefined || chosen.has(index)) return true;
    const cost = line.length + 1 + (chosen.has(index - 1) || chosen.has(index + 1) ? 0 : gap.length + 1);
    if (size + cost > room) return false;
    size += cost;
    chosen.add(index);
    return true;
  };
  const takeEnding = (room: number): void => {
    for (let index = lines.length - 1; index >= 0 && take(index, room); ) index -= 1;
  };
  const takeFailures = (): void => {
    for (const [index, line] of lines.entries()) {
      if (!failure.test(line)) continue;
      for (let near = index - limits.linesBefore; near <= index + limits.linesAfter; near += 1) {
        if (!take(near, limits.excerpt)) return;
      }
    }
  };
  takeEnding(limits.ending);
  takeFailures();
  takeEnding(limits.excerpt);

  return [...chosen]
    .sort((a, b) => a - b)
    .flatMap((index) => (index === 0 || chosen.has(index - 1) ? [lines[index]] : [gap, lines[index]]))
    .join('\n');
}
