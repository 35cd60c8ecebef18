import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { execaSync } from 'execa';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { diagnoseRepository, openRepository, type Repository } from '../index.ts';
import { fingerprint, openProject, openProjectLane, shell } from '../test-project.ts';

const identify = 'git config user.name Test; git config user.email test@example.com';
const hasLfs = !execaSync('git', ['lfs', 'version'], { reject: false }).failed;
const statuses = async (repository: Repository) =>
  Object.fromEntries((await diagnoseRepository(repository)).map(({ name, status }) => [name, status]));

/** The agent commits a file, and its work is merged into the user's checkout. */
async function workAndMerge(project: Awaited<ReturnType<typeof openProjectLane>>, script = 'echo new > new.txt') {
  const { agent, repository, snapshot, head } = project;
  agent(`${script}; git add -A; git commit -qm Work; git log --stat`);
  const { commit } = await repository.commit(await snapshot(), [head.commit], 'Work');
  expect(await repository.mergeIntoCheckout({ commit, message: 'Merge', adopted: [] })).toMatchObject({
    status: 'merged',
  });
  expect(shell(repository.checkout.root, 'git status --short; git log -1 --format=%s')).toBe('Work');
}

afterEach(() => vi.unstubAllEnvs());

describe('a loop works in', () => {
  it('a subfolder of a monorepo with spaces and Japanese in its path', async () => {
    const user = createRepository({ 'apps/ウェブ app/a.txt': 'a' }, 'my プロジェクト');
    const project = await openProjectLane(user, join(user.path, 'apps/ウェブ app'));
    expect(project.repository.checkout).toMatchObject({ root: user.path, prefix: 'apps/ウェブ app/' });
    expect(await statuses(project.repository)).toEqual({ git: 'ok' });
    await workAndMerge(project);
  });

  it('a linked worktree', async () => {
    const user = createRepository();
    const linked = join(scratchFolder(), 'linked');
    user.git('worktree', 'add', '-b', 'side', linked);
    const project = await openProjectLane(user, linked);
    expect(project.repository.checkout.gitFolders).toEqual([`${user.path}/.git`, `${user.path}/.git/worktrees/linked`]);
    await workAndMerge(project);
    expect(user.git('log', '--format=%s')).toBe('Start');
  });

  it('a shallow clone, and a clone that borrows objects', async () => {
    const origin = createRepository();
    origin.commit({ 'b.txt': 'b' });
    const [shallow, shared] = [scratchFolder(), scratchFolder()];
    shell(shallow, `git clone -q --depth 1 file://${origin.path} .; ${identify}`);
    shell(shared, `git clone -q --shared ${origin.path} .; ${identify}`);
    const [first, second] = [await openProjectLane(origin, shallow), await openProjectLane(origin, shared)];
    expect(await statuses(first.repository)).toEqual({ git: 'ok', 'shallow clone': 'ok' });
    expect(second.repository.checkout.objectFolders).toEqual([`${shared}/.git/objects`, `${origin.path}/.git/objects`]);
    await workAndMerge(first);
    await workAndMerge(second);
  });

  it('a repository with SHA-256 ids and an empty first commit', async () => {
    const path = scratchFolder();
    shell(path, `git init -q --object-format=sha256; ${identify}; git commit -q --allow-empty -m Start`);
    await workAndMerge(await openProjectLane(undefined, path));
  });

  it('a sparse checkout, which stays sparse', async () => {
    const user = createRepository({ 'in/a': 'a', 'out/b': 'b' });
    user.git('sparse-checkout', 'set', 'in');
    const project = await openProjectLane(user);
    expect(await statuses(project.repository)).toMatchObject({ 'sparse checkout': 'ok' });
    await workAndMerge(project, 'cat out/b >> in/a; echo 2 >> out/b; echo c > out/c');
    expect(shell(user.path, 'ls; cat in/a')).toBe('in\nab');
  });

  it('a project with CRLF files', async () => {
    const user = createRepository({ 'stored-crlf.txt': 'a\r\n', 'tasks.md': '- [ ] a\n' });
    user.git('config', 'core.autocrlf', 'true');
    const project = await openProjectLane(user);
    const { agent, changes, repository, commitEdits } = project;
    agent('touch *');
    expect(String(await project.lane.readFile('tasks.md', 100))).toBe('- [ ] a\r\n');
    expect([await changes(), agent('git status --short')]).toEqual([[], '']);
    const { tree } = await commitEdits({ 'tasks.md': '- [x] a\r\n', 'stored-crlf.txt': 'b\r\n' });
    expect(await repository.readFile(tree, 'tasks.md')).toBe('- [x] a\n');
    expect(await repository.readFile(tree, 'stored-crlf.txt')).toBe('b\r\n');
    await workAndMerge(project, "printf 'b\\r\\n' >> tasks.md");
    expect(user.git('show', 'HEAD:tasks.md')).toBe('- [ ] a\nb');
  });

  it('a project with commit hooks, none of which runs', async () => {
    const user = createRepository();
    const hook = '#!/bin/sh\nexit 1\n';
    user.commit({ '.husky/pre-commit': hook, '.husky/reference-transaction': hook });
    user.git('config', 'core.hooksPath', '.husky');
    const project = await openProjectLane(user);
    expect(await statuses(project.repository)).toEqual({ git: 'ok', 'commit hooks': 'warn' });
    await workAndMerge(project);
  });

  it('a project with submodules, whose pinned files are in the lane', async () => {
    const [user, library, inner] = [createRepository(), createRepository({ 'lib.txt': 'v1\n' }), createRepository()];
    const submodule = 'git -c protocol.file.allow=always submodule -q';
    shell(library.path, `${submodule} add ${inner.path} inner; git commit -qm Inner`);
    shell(
      user.path,
      `${submodule} add ${library.path} vendor/lib; ${submodule} update --init --recursive; git commit -qm Lib`,
    );
    const before = fingerprint(user.path);
    const project = await openProjectLane(user);
    const { agent, changes, checkout } = project;
    expect(agent('git status --short; cat vendor/lib/lib.txt vendor/lib/inner/README.md')).toBe('v1\n# Sample');
    const mark = join(scratchFolder(), 'ran');
    agent(
      `cd vendor/lib; echo v2 > lib.txt; git init -q; ${identify}; git add -A; git commit -qm X; git config core.fsmonitor 'touch ${mark}'`,
    );
    expect(await changes()).toEqual([]);
    await checkout();
    expect([agent('cat vendor/lib/lib.txt'), existsSync(mark)]).toEqual(['v1', false]);
    expect(fingerprint(user.path)).toEqual(before);
    await workAndMerge(project);
    expect(user.git('ls-tree', 'HEAD', 'vendor/lib')).toMatch(/^160000/);

    user.git('submodule', 'deinit', '--all', '--force');
    const items = await diagnoseRepository(project.repository);
    expect(items).toContainEqual(expect.objectContaining({ fix: 'git submodule update --init --recursive' }));
  });

  it.skipIf(!hasLfs)('a project with Git LFS, and no server that the agent names is asked', async () => {
    const user = createRepository();
    const remote = scratchFolder();
    shell(remote, 'git init -q --bare');
    shell(user.path, `git lfs install --local; git lfs track '*.bin'; git remote add origin file://${remote}`);
    user.commit({ 'old.bin': 'old data' });
    const project = await openProjectLane(user);
    expect(await statuses(project.repository)).toEqual({ git: 'ok', 'Git LFS': 'ok' });
    expect(project.agent('rm old.bin; git checkout -q old.bin; git status --short; cat old.bin')).toBe('old data');
    await workAndMerge(project, 'echo new data > new.bin');
    expect(shell(user.path, 'cat new.bin; git show HEAD:new.bin')).toMatch(/^new data\nversion https/);
    await project.repository.push('origin', 'main', {});
    expect(shell(remote, 'find lfs/objects -type f').split('\n')).toHaveLength(2);

    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'1'.repeat(64)}\nsize 5\n`;
    let requests = 0;
    const server = createServer((_, response) => response.writeHead(404).end(String(++requests)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const lfsConfig = `[lfs]\n\turl = http://127.0.0.1:${(server.address() as AddressInfo).port}\n`;
    project.write({ '.lfsconfig': lfsConfig });
    await project.checkout((await project.commitEdits({ '.lfsconfig': lfsConfig, 'absent.bin': pointer })).tree);
    expect(requests).toBe(0);
    expect(String(await project.lane.readFile('absent.bin', 1000))).toBe(pointer);
  });
});

describe('preflight', () => {
  it('is red with no identity, and so is a commit', async () => {
    const user = createRepository();
    user.git('config', '--remove-section', 'user');
    const { repository, commitEdits } = await openProject(user);
    const fix = expect.stringContaining('git config --global user.email');
    expect(await diagnoseRepository(repository)).toMatchObject([{ name: 'git', status: 'fail', fix }]);
    await expect(commitEdits({ a: 'a' })).rejects.toMatchObject({ name: 'UserError', fix });
  });

  it('warns of a detached HEAD and uncommitted changes, and writes nothing', async () => {
    const user = createRepository();
    shell(user.path, 'git switch -q --detach; echo x > new.txt; touch -t 200001010000 README.md');
    const before = fingerprint(user.path);
    const repository = await openRepository(user.path);
    expect(await statuses(repository)).toEqual({ git: 'ok', 'detached HEAD': 'warn', 'uncommitted changes': 'warn' });
    expect(fingerprint(user.path)).toEqual(before);
  });

  it('is red where Git LFS is used but not set up, or a required filter would not run', async () => {
    const user = createRepository({
      '.gitattributes': '*.bin filter=lfs\n*.key filter=crypt\n',
      'a.bin': '',
      'a.key': '',
    });
    shell(
      user.path,
      'git config filter.crypt.clean cat; git config filter.crypt.required true; git config filter.unused.clean cat',
    );
    expect(await statuses(await openRepository(user.path))).toEqual({
      git: 'ok',
      'Git LFS': 'fail',
      'git filters': 'fail',
    });
  });
});

describe('opening says what is wrong and how to mend it for', () => {
  it.each([
    ['a missing folder', 'rmdir "$PWD"', 'There is no folder', 'Give the path'],
    ['a plain folder', 'true', 'is not a git repository', 'git init'],
    ['a bare repository', 'git init -q --bare', 'is a bare repository', 'git clone'],
    ['a repository with no commit', 'git init -q', 'has no commit yet', 'git commit'],
  ])('%s', async (_, script, message, fix) => {
    const path = scratchFolder();
    shell(path, script);
    await expect(openRepository(path)).rejects.toMatchObject({
      message: expect.stringContaining(message),
      fix: expect.stringContaining(fix),
    });
  });

  it('a missing or an old git', async () => {
    const { path } = createRepository();
    vi.stubEnv('PATH', scratchFolder());
    await expect(openRepository(path)).rejects.toThrow('git is not installed');
    vi.stubEnv('PATH', scratchFolder({ git: '#!/bin/sh\necho git version 2.9.5\n' }));
    await expect(openRepository(path)).rejects.toThrow('git 2.9.5 is too old');
  });
});

it('never suggests making a repository of a folder that holds the home folder', async () => {
  await expect(openRepository('/')).rejects.toMatchObject({ fix: "Run ralphd in your project's folder." });
});
