import { createRepository } from '@ralphd/testkit';
import { describe, expect, it } from 'vitest';
import { fingerprint, openProject, shell } from '../test-project.ts';
import type { MergeRequest } from '../workspace.ts';

const ticked = '- [x] one\n- [x] two\n';
const list = '- [ ] one\n- [ ] two\n';

/** A finished loop, and a user who ran `meanwhile`. */
async function finishedLoop(meanwhile: string, extra: Record<string, string | null> = {}) {
  const files = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'old/c.txt': 'c\n', 'todo.md': '', '.gitignore': '*.local\n' };
  const { user, repository, commitEdits } = await openProject(createRepository(files));
  const { commit } = await commitEdits({ 'a.txt': 'loop\n', 'new/d.txt': 'd\n', ...extra });
  const run = (script: string) => shell(user.path, script);
  run(meanwhile);
  const merge = (adopted: MergeRequest['adopted'] = []) =>
    repository.mergeIntoCheckout({ commit, message: 'Merge the loop', adopted });
  return { user, commit, merge, run };
}

describe('a merge into the checkout', () => {
  it('fast-forwards once, however often it is asked', async () => {
    const { merge, commit, run } = await finishedLoop('touch -t 200001010000 a.txt', {
      'old/c.txt': null,
      old: 'file\n',
      'b.txt': null,
      'b.txt/e': 'e\n',
    });
    expect(await Promise.all([merge(), merge()])).toEqual([
      { status: 'merged', branch: 'main', commit },
      { status: 'up-to-date', branch: 'main', commit },
    ]);
    expect(run('git status --short; cat a.txt old b.txt/e')).toBe('loop\nfile\ne');
  });

  it('makes a merge commit after the user committed, and keeps staged, unstaged and untracked work', async () => {
    const { merge, run } = await finishedLoop(
      'echo u > u; git add u; git commit -qm User; echo 1 > b.txt; git add b.txt; echo 2 > b.txt; echo x > x; rm old/c.txt',
    );
    expect(await merge()).toMatchObject({ status: 'merged' });
    expect(run('git status --short; git show :b.txt; cat a.txt b.txt u')).toBe(
      'MM b.txt\n D old/c.txt\n?? x\n1\nloop\n2\nu',
    );
    expect(run('git log -1 --format="%s %p"')).toMatch(/^Merge the loop \w+ \w+$/);
  });

  it('accepts files that already equal the result', async () => {
    const { merge, run } = await finishedLoop('echo loop > a.txt; mkdir new; echo d > new/d.txt; echo k > k.local', {
      'k.local': 'k\n',
    });
    expect(await merge()).toMatchObject({ status: 'merged' });
    expect(run('git status --short')).toBe('');
  });

  it.each([
    ['an unstaged edit', 'echo mine > a.txt', 'a.txt'],
    ['a staged edit', 'echo mine > a.txt; git add a.txt; echo a > a.txt', 'a.txt'],
    ['a deletion', 'rm a.txt', 'a.txt'],
    ['an edit hidden from git', 'git update-index --assume-unchanged a.txt; echo mine > a.txt', 'a.txt'],
    ['an edit to a skipped file', 'git update-index --skip-worktree a.txt; echo mine > a.txt', 'a.txt'],
    ['an untracked file', 'mkdir new; echo mine > new/d.txt', 'new/d.txt'],
    ['an ignored file', 'echo mine > k.local', 'k.local'],
    ['an ignored file where a folder goes', 'echo mine > dir.local', 'dir.local'],
    ['an ignored folder where a file goes', 'mkdir k.local; echo mine > k.local/x', 'k.local/x'],
    ['a symlink where a folder goes', 'ln -s old new', 'new'],
    ['a conflicting commit', 'echo mine > a.txt; git commit -qam User', 'conflict in a.txt'],
    ['a detached HEAD', 'git switch -q --detach', 'detached'],
    ['an unrelated branch', 'git switch -q --orphan other; git commit -q --allow-empty -m Other', 'no history'],
    [
      'a merge under way',
      'git switch -qc side; git commit -q --allow-empty -m S; git switch -q main; git merge --no-ff --no-commit side',
      'merge is under way',
    ],
    ['a rebase under way', 'git rebase --root --exec false || true', 'rebase is under way'],
    ['a locked index', 'touch .git/index.lock', 'Another git command'],
  ])('is refused, touching nothing, for %s', async (_, meanwhile, reason) => {
    const { merge, user } = await finishedLoop(meanwhile, { 'k.local': 'k\n', 'dir.local/x': 'x\n' });
    const before = fingerprint(user.path);
    expect(await merge()).toMatchObject({ status: 'refused', reason: expect.stringContaining(reason) });
    expect(fingerprint(user.path)).toEqual(before);
  });

  it('puts the files back when the branch cannot move', async () => {
    const { merge, run } = await finishedLoop('touch .git/refs/heads/main.lock');
    await expect(merge()).rejects.toThrow('main.lock');
    expect(run('git status --short; cat a.txt')).toBe('a');
  });
});

describe('an adopted task list', () => {
  it.each([
    ['untracked', 'tasks.md', 'true'],
    ['ignored', 'tasks.local', 'true'],
    ['edited', 'todo.md', 'true'],
    ['staged', 'tasks.md', 'git add tasks.md'],
    ['committed', 'tasks.md', 'git add tasks.md; git commit -qm List'],
    ['untracked, after another commit', 'tasks.md', 'git commit -q --allow-empty -m Other'],
  ])('takes its ticks when it is %s', async (_, path, then) => {
    const { merge, run } = await finishedLoop(`printf %s '${list}' > ${path}; ${then}`, { [path]: ticked });
    expect(await merge([{ path, content: list }])).toMatchObject({ status: 'merged' });
    expect(run(`git status --short; cat ${path}`)).toBe(ticked.trim());
  });

  it('is never overwritten once the user has edited it again', async () => {
    const { merge, run } = await finishedLoop('echo newer > tasks.md', { 'tasks.md': ticked });
    expect(await merge([{ path: 'tasks.md', content: list }])).toMatchObject({ status: 'refused' });
    expect(run('cat tasks.md')).toBe('newer');
  });
});
