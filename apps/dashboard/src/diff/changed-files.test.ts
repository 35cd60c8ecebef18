import { expect, test } from 'vitest';
import { changedFiles } from './changed-files.ts';

const change = (path: string, lines: number) =>
  `--- a/${path}\n+++ b/${path}\n@@ -1,1 +1,${lines} @@\n-old\n${'+new\n'.repeat(lines)}`;

test("a patch without git's header keeps its file names", () => {
  const files = changedFiles({ patch: change('a b.md', 2) + change('c.md', 1), files: [], truncated: false });
  expect(files).toMatchObject([{ path: 'a b.md', added: 2, deleted: 1 }, { path: 'c.md' }]);
});

test('a huge file starts folded, and the small one after it open', () => {
  const files = changedFiles({ patch: change('lock.json', 5000) + change('c.ts', 1), files: [], truncated: false });
  expect(files.map((file) => file.startsOpen)).toEqual([false, true]);
});

test('files that a cut patch lacks are still listed', () => {
  const files = changedFiles({
    patch: change('a.ts', 1),
    files: [
      { path: 'a.ts', change: 'modified' },
      { path: 'z.ts', change: 'added' },
    ],
    truncated: true,
  });
  expect(files.map((file) => file.path)).toEqual(['a.ts', 'z.ts']);
});
