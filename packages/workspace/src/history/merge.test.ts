import { createRepository } from '@ralphd/testkit';
import { describe, expect, it } from 'vitest';
import { openProject } from '../test-project.ts';

describe('merging two commits', () => {
  it("keeps both agents' notes, and marks a conflict in code", async () => {
    const user = createRepository({ 'progress.txt': 'start\n', 'src/日本.ts': 'one\n' });
    const { repository, commitEdits } = await openProject(user);
    const work = (who: string) =>
      commitEdits({ 'progress.txt': `start\n${who}\n`, 'docs/CHANGELOG.md': `${who}\n`, 'src/日本.ts': `${who}\n` });
    const { tree, conflicts } = await repository.merge((await work('A')).commit, (await work('B')).commit);
    expect(conflicts).toEqual(['src/日本.ts']);
    expect(await repository.readFile(tree, 'src/日本.ts')).toMatch(/^<{7}.*\nA\n={7}\nB\n>{7}/);
    expect(await repository.readFile(tree, 'progress.txt')).toBe('start\nA\nB\n');
    expect(await repository.readFile(tree, 'docs/CHANGELOG.md')).toBe('A\nB\n');
  });

  it('joins separate work, and takes a descendant as it is', async () => {
    const { repository, commitEdits, head } = await openProject();
    const [a, b] = [await commitEdits({ a: 'a' }), await commitEdits({ b: 'b' })];
    expect(await repository.listFiles((await repository.merge(a.commit, b.commit)).tree, '')).toEqual([
      'README.md',
      'a',
      'b',
    ]);
    expect(await repository.merge(head.commit, a.commit)).toEqual({ tree: a.tree, conflicts: [] });
  });
});

describe('merging text', async () => {
  const { repository } = await openProject();
  it.each([
    ['keeps edits to neighbouring lines', 'a\nb\nc\n', 'a\nB\nc\n', 'a!\nb\nc!\n', 'a!\nB\nc!\n'],
    ['prefers one side for the same line only', 'a\nb\n', 'A\nb\n', 'a!\nb!\n', 'A\nb!\n'],
    ['keeps an insertion beside an edit', 'a\nb\n', 'new\na\nb\nend\n', 'a!\nb!\n', 'new\na!\nb!\nend\n'],
    ['keeps two insertions in one place', 'a\n', 'a\nb\n', 'a\nc\n', 'a\nb\nc\n'],
    ['makes the same insertion once', 'a\nz\n', 'a\nb\nz\n', 'a\nb\nz\ny\n', 'a\nb\nz\ny\n'],
    ['lets a deletion win over an edit', 'a\nb\nc\n', 'a\nc\n', 'a!\nb!\nc\n', 'a!\nc\n'],
    ['takes no notice of line endings', 'a\nb\n', 'a\r\nB', 'a!\nb\n', 'a!\r\nB'],
    ['prefers one side when there is no base', '', 'a\nb\n', 'a!\nb\n', 'a\nb\n'],
    [
      'keeps a tick when the line below was reworded and another added',
      '- [ ] a\n- [ ] b\n',
      '- [ ] a\n- [ ] B\n- [ ] c\n',
      '- [x] a\n- [ ] b\n',
      '- [x] a\n- [ ] B\n- [ ] c\n',
    ],
    [
      'keeps ticks beside a task that the same side added',
      '- [ ] one\n- [ ] two\n',
      '- [ ] one\n- [ ] two!\n',
      '- [ ] new\n- [x] one\n- [x] two\n',
      '- [ ] new\n- [x] one\n- [ ] two!\n',
    ],
  ])('%s', async (_, base, preferred, other, merged) => {
    expect(await repository.mergeText(base, preferred, other)).toBe(merged);
  });
});
