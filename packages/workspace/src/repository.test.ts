import { join } from 'node:path';
import { bundleEntry, createRepository as createTestRepository, scratchFolder } from '@ralphd/testkit';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { createRepository } from './index.ts';
import { openProject, shell } from './test-project.ts';

const branch = 'refs/heads/ralph/test';

describe('trees', () => {
  const sample = () => createTestRepository({ 'run.sh': '#!/bin/sh\n', 'a/b/c.txt': 'c', 'a/d.txt': 'd', 'a.b': '' });

  it('are edited exactly as git would', async () => {
    const { user, commitEdits } = await openProject(sample());
    const { tree } = await commitEdits({
      'run.sh': '#!/bin/bash\n',
      'a/b/c.txt': null,
      './é/"q"\n.txt': 'é',
      'a.b/x': null,
    });
    shell(user.path, 'rm -r a/b');
    user.commit({ 'run.sh': '#!/bin/bash\n', 'é/"q"\n.txt': 'é' });
    expect(tree).toBe(user.git('rev-parse', 'HEAD^{tree}'));
  });

  it('refuse a path that leaves the repository or enters .git', async () => {
    const { commitEdits } = await openProject();
    for (const path of ['../x', '/x', '.GIT/config', '']) {
      await expect(commitEdits({ [path]: 'x' })).rejects.toThrow('not a file inside the repository');
    }
  });

  it('give the text of regular files only', async () => {
    const user = sample();
    shell(user.path, 'ln -s a/d.txt link; head -c 67108865 /dev/zero > huge');
    user.commit({ long: 'é'.repeat(300_000) });
    const { repository, head } = await openProject(user);
    const paths = ['a/d.txt', 'long', 'a', 'link', 'huge', 'absent', 'a.b/x'];
    const texts = await Promise.all(paths.map((path) => repository.readFile(head.tree, path)));
    expect(texts).toEqual(['d', 'é'.repeat(300_000), null, null, null, null, null]);
    expect(await repository.listFiles(head.tree, 'a/')).toEqual(['a/b/c.txt', 'a/d.txt']);
    expect(await repository.listFiles(head.tree, 'absent')).toEqual([]);
  });

  it('take paths from another tree, present or absent', async () => {
    const { repository, head, commitEdits } = await openProject(sample());
    const source = await commitEdits({ 'a/d.txt': null, new: 'n', 'run.sh': 'other' });
    expect(
      await repository.changes(head.tree, await repository.takePaths(head.tree, source.tree, ['a/d.txt', 'new'])),
    ).toEqual([
      { path: 'a/d.txt', change: 'deleted' },
      { path: 'new', change: 'added' },
    ]);
  });

  it('differ by a patch with renames, cut between characters', async () => {
    const { repository, head, commitEdits } = await openProject();
    const { tree } = await commitEdits({ 'README.md': null, 'MOVED.md': '# Sample\n', z: '語'.repeat(100_000) });
    const whole = await repository.diff(head.tree, tree, 2 ** 20);
    expect(whole).toMatchObject({ patch: expect.stringContaining('rename to MOVED.md'), truncated: false });
    for (const limit of [1000, 1001, 1002]) {
      const { patch, truncated, files } = await repository.diff(head.tree, tree, limit);
      expect([whole.patch.startsWith(patch), truncated, files.length]).toEqual([true, true, 3]);
      expect(limit - Buffer.byteLength(patch)).toBeOneOf([0, 1, 2]);
    }
  });
});

it("commits soundly in the user's name, whatever the message holds", async () => {
  const { user, repository, head } = await openProject();
  const { commit } = await repository.commit(head.tree, [head.commit], 'Añadir\0\n\nparent of all');
  expect(user.git('log', '-1', '--format=%an <%ce> %P %s|%b', commit)).toBe(
    `Test <test@example.com> ${head.commit} Añadir|parent of all\n`,
  );
  expect(user.git('fsck', '--strict')).toBe(`dangling commit ${commit}`);
  await expect(repository.commit('1'.repeat(40), [], 'No such tree')).rejects.toThrow('has no object');
});

describe('refs', () => {
  it('move for only one of two lanes that race', async () => {
    const { repository, head, commitEdits } = await openProject();
    const [a, b] = [await commitEdits({ a: 'a' }), await commitEdits({ b: 'b' })];
    expect(await repository.moveRef(branch, head.commit, null)).toBe(true);
    expect(await repository.moveRef(branch, a.commit, null)).toBe(false);
    const moved = await Promise.all([a, b].map(({ commit }) => repository.moveRef(branch, commit, head.commit)));
    expect(moved.toSorted()).toEqual([false, true]);
    expect(await repository.resolve('ralph/test')).toEqual(moved[0] ? a : b);
    expect([await repository.isAncestor(head.commit, branch), await repository.isAncestor(a.commit, b.commit)]).toEqual(
      [true, false],
    );
  });

  it('are neither moved nor deleted while checked out in any worktree', async () => {
    const { user, repository, head, commitEdits } = await openProject();
    user.git('worktree', 'add', '-b', 'ralph/test', join(scratchFolder(), 'linked'));
    const { commit } = await commitEdits({ a: 'a' });
    await expect(repository.moveRef(branch, commit, head.commit)).rejects.toThrow('is checked out in');
    user.git('commit', '--allow-empty', '-m', 'Ahead');
    await expect(repository.moveRef('refs/heads/main', commit, user.git('rev-parse', 'main'))).rejects.toThrow(
      'is checked out in',
    );
    await expect(repository.deleteRefs('refs/heads/main')).rejects.toThrow('is checked out in');
  });

  it("keep work through the user's garbage collection, and are deleted by name or prefix", async () => {
    const { user, repository, commitEdits } = await openProject();
    const work = await commitEdits({ a: 'a' });
    for (const name of ['one/1', 'one/2', 'one-more/1']) await repository.keep(`refs/ralphd/${name}`, work.commit);
    user.git('gc', '--prune=now');
    expect(await repository.readFile(work.tree, 'a')).toBe('a');
    await repository.deleteRefs('refs/ralphd/one-more');
    await repository.deleteRefs('refs/ralphd/one/');
    expect(user.git('for-each-ref', '--format=%(refname)', 'refs/ralphd')).toBe('refs/ralphd/one-more/1');
    expect(await repository.resolve('refs/ralphd/one/1')).toBeNull();
  });

  it('move past a lock that a crash left', async () => {
    const { user, repository, head } = await openProject();
    shell(user.path, `mkdir .git/refs/heads/ralph; touch -t 200001010000 .git/${branch}.lock`);
    expect(await repository.moveRef(branch, head.commit, null)).toBe(true);
  });

  it('follow a user who commits meanwhile', async () => {
    const { user, repository } = await openProject();
    user.commit({ a: 'a' });
    expect(await repository.head()).toMatchObject({ commit: user.git('rev-parse', 'HEAD'), branch: 'main' });
    for (const name of ['absent', '--all', 'a b', 'HEAD\nHEAD', '', 'main@{upstream}'])
      expect(await repository.resolve(name)).toBeNull();
  });

  it('have names that git accepts', async () => {
    const { repository } = await openProject();
    const names = ['ralph/日本', 'a b', '-x', 'a..b', 'HEAD', ''];
    expect(await Promise.all(names.map(repository.isValidBranchName))).toEqual([
      true,
      false,
      false,
      false,
      false,
      false,
    ]);
  });
});

describe('the remote', () => {
  it.each([
    ['git@example.com:me/app.git', 'example.com'],
    ['https://me:token@example.com:8443/app.git', 'example.com'],
    ['../app:copy', null],
  ])('%s has the host %s', async (address, host) => {
    const { user, repository } = await openProject();
    expect(await repository.remote()).toBeNull();
    user.git('remote', 'add', 'upstream', address);
    expect(await repository.remote()).toEqual({ name: 'upstream', host });
  });

  it('takes a push, but never by force', async () => {
    const { user, repository, commitEdits } = await openProject();
    const remote = scratchFolder();
    shell(remote, 'git init -q --bare');
    user.git('remote', 'add', 'origin', remote);
    const [a, b] = [await commitEdits({ a: 'a' }), await commitEdits({ b: 'b' })];
    await repository.moveRef(branch, a.commit, null);
    await repository.push('origin', 'ralph/test', {});
    await repository.moveRef(branch, b.commit, a.commit);
    await expect(repository.push('origin', 'ralph/test', {})).rejects.toThrow('Could not push ralph/test to origin');
    expect(shell(remote, 'git rev-parse ralph/test')).toBe(a.commit);
  });
});

it('creates a repository that needs no identity from the user', async () => {
  const dir = join(scratchFolder(), 'demo');
  const repository = await createRepository(dir, { 'src/a.js': 'a', 'check.sh': '#!/bin/sh\n' });
  const head = await repository.head();
  await repository.commit(head.tree, [head.commit], 'More');
  expect(shell(dir, './check.sh; git status --short; git ls-files')).toBe('check.sh\nsrc/a.js');
  await expect(createRepository(dir, {})).rejects.toThrow('already a git repository');
});

it('lets a process end as soon as its work is done', async () => {
  const script = `import { openRepository } from ${JSON.stringify(join(import.meta.dirname, 'index.ts'))};
    const repository = await openRepository(process.argv[2]);
    await repository.keep('refs/ralphd/x', (await repository.head()).commit);
    setTimeout(() => console.log('kept alive'), 5000).unref();
    console.log('done');`;
  const entry = await bundleEntry(join(scratchFolder({ 'entry.ts': script }), 'entry.ts'));
  expect((await execa('node', [entry, createTestRepository().path])).stdout).toBe('done');
});
