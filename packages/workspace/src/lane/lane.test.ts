import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { describe, expect, it } from 'vitest';
import { folderBytes, openRepository } from '../index.ts';
import { fingerprint, openProjectLane, shell } from '../test-project.ts';

const sample = () => createRepository({ 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': 'build/\n.env\n' });

describe('a snapshot', () => {
  it('holds edits, new files, deletions, modes and symlinks, but no ignored file', async () => {
    const { agent, changes, snapshot, user, head } = await openProjectLane(sample());
    expect(await snapshot()).toBe(head.tree);
    agent('chmod +x a.txt; rm src/b.txt; echo c > "日本 語*.txt"; ln -s a.txt link; mkdir build; echo x > build/x');
    expect(await changes()).toEqual(['modified a.txt', 'added link', 'deleted src/b.txt', 'added 日本 語*.txt']);
    expect(user.git('ls-tree', await snapshot(), 'a.txt', 'link')).toMatch(/^100755.*\n120000/);
  });

  it('leaves out installed dependencies that no ignore file names, and the next checkout keeps them', async () => {
    const { agent, changes, checkout } = await openProjectLane(sample());
    agent('mkdir -p node_modules/x src/__pycache__; echo x > node_modules/x/index.js; echo y > src/__pycache__/b.pyc');
    expect(await changes()).toEqual([]);
    await checkout();
    expect(agent('cat node_modules/x/index.js; git status --porcelain')).toBe('x');
  });

  it('holds new dependencies in a project that commits them', async () => {
    const { agent, changes } = await openProjectLane(createRepository({ 'node_modules/a.js': 'a' }));
    agent('echo b > node_modules/b.js');
    expect(await changes()).toEqual(['added node_modules/b.js']);
  });

  it('sees an edit of the same size in the same instant', async () => {
    const { write, snapshot, repository } = await openProjectLane(sample());
    for (const text of ['1\n', '2\n', '3\n']) {
      write({ 'a.txt': text });
      expect(await repository.readFile(await snapshot(), 'a.txt')).toBe(text);
    }
  });

  it('follows files that become folders and folders that become files', async () => {
    const { agent, changes, checkout } = await openProjectLane(sample());
    agent('rm -r a.txt src; mkdir a.txt; echo x > a.txt/x; echo y > src');
    expect(await changes()).toEqual(['deleted a.txt', 'added a.txt/x', 'added src', 'deleted src/b.txt']);
    await checkout();
    expect(agent('cat a.txt src/b.txt')).toBe('a\nb');
  });

  it("keeps tracked files that are ignored, and obeys the user's own excludes", async () => {
    const user = sample();
    user.write({ '.env': 'tracked\n', '.git/info/exclude': 'local.txt' });
    user.git('add', '-f', '.env');
    user.commit({});
    user.git('config', 'core.excludesFile', join(scratchFolder({ ignore: '*.swp' }), 'ignore'));
    const { write, changes, agent } = await openProjectLane(user);
    write({ '.env': 'edited\n', 'local.txt': 'x', 'a.swp': 'x' });
    expect(await changes()).toEqual(['modified .env']);
    expect(agent('git status --short')).toBe(' M .env');
  });

  it('leaves out a placed file, even when the agent un-ignores and commits it', async () => {
    const { lane, agent, changes, checkout } = await openProjectLane(sample());
    await lane.placeFile('.env', Buffer.from('SECRET'));
    await lane.placeFile('app/[id] .env', Buffer.from('SECRET'));
    expect(agent('git status --short')).toBe('');
    agent('echo "!*" > .gitignore; git add -Af; git commit -qm Leak');
    expect(await changes()).toEqual(['modified .gitignore']);
    await checkout();
    expect(agent('cat .env app/*.env')).toBe('SECRETSECRET');
  });

  it("keeps the user's edited copy of a tracked file out when it is placed", async () => {
    const { lane, changes } = await openProjectLane(sample());
    await lane.placeFile('a.txt', Buffer.from('SECRET'));
    expect(await changes()).toEqual([]);
  });

  it.skipIf(process.platform === 'darwin')('holds a file whose name is not UTF-8', async () => {
    const { lane, snapshot, repository, checkout } = await openProjectLane(sample());
    const path = Buffer.concat([Buffer.from(`${lane.dir}/caf`), Buffer.from([0xe9])]);
    writeFileSync(path, 'x');
    const tree = await repository.editTree(await snapshot(), [{ path: 'new.txt', content: 'x' }]);
    await checkout();
    expect(existsSync(path)).toBe(false);
    await checkout(tree);
    expect(existsSync(path)).toBe(true);
  });
});

describe('a checkout', () => {
  it('keeps ignored files, removes the rest, and leaves unchanged files alone', async () => {
    const { lane, write, checkout, agent, commitEdits } = await openProjectLane(sample());
    const before = statSync(join(lane.dir, 'src/b.txt')).mtimeMs;
    write({ 'build/out': 'x', 'junk/file': 'x', 'a.txt': 'dirty', 'app/.gitignore': 'deps', 'app/deps/x': 'x' });
    await checkout((await commitEdits({ 'c.txt': 'c\n' })).tree);
    expect(agent('ls; cat a.txt')).toBe('a.txt\nbuild\nc.txt\nsrc\na');
    expect(statSync(join(lane.dir, 'src/b.txt')).mtimeMs).toBe(before);
  });

  it("doesn't hand the next task what only the last task's rules ignored", async () => {
    const { write, snapshot, checkout, changes } = await openProjectLane(sample());
    write({ '.gitignore': 'dist/\n', 'dist/out.js': 'x' });
    await snapshot();
    await checkout();
    expect(await changes()).toEqual([]);
  });

  it('gives the agent a git in which saved work is uncommitted, and commits work', async () => {
    const user = sample();
    user.git('tag', '-a', 'v1', '-m', 'One');
    user.git('config', 'commit.gpgsign', 'true');
    user.git('config', 'user.name', 'Zoë "Z" #1');
    const { agent, checkout, commitEdits, head, changes } = await openProjectLane(user);
    await checkout((await commitEdits({ 'a.txt': 'saved\n' })).tree);
    expect(agent('git status --short --branch; git rev-parse HEAD; git describe')).toBe(
      `## ralph/test\nM  a.txt\n${head.commit}\nv1`,
    );
    expect(agent('echo n > n; git add -A; git commit -qm More; git fsck; git log --format=%an')).toMatch(
      /Zoë "Z" #1\nTest$/,
    );
    expect(await changes()).toEqual(['modified a.txt', 'added n']);
  });

  it("leaves the user's files, index, HEAD and stash byte for byte the same", async () => {
    const user = sample();
    shell(
      user.path,
      'echo s > a.txt; git stash -q; echo 1 > a.txt; git add a.txt; echo 2 > a.txt; echo u > u; touch src/*',
    );
    const before = fingerprint(user.path);
    const { repository, head, write, snapshot, checkout, lane } = await openProjectLane(user);
    write({ 'a.txt': 'agent\n' });
    const work = await repository.commit(await snapshot(), [head.commit], 'Work');
    await repository.keep('refs/ralphd/test/1', work.commit);
    await repository.moveRef('refs/heads/ralph/test', work.commit, null);
    await checkout();
    await lane.remove();
    expect(fingerprint(user.path)).toEqual(before);
  });

  it('serves several lanes at once', async () => {
    const { repository, head } = await openProjectLane(sample());
    const texts = await Promise.all(
      ['1', '2', '3', '4'].map(async (text) => {
        const lane = repository.lane(scratchFolder(), scratchFolder());
        await lane.checkout({ tree: head.tree, head, branch: 'ralph/test' });
        writeFileSync(join(lane.dir, 'a.txt'), text);
        const [tree, again] = await Promise.all([lane.snapshot(), lane.snapshot()]);
        expect(again).toBe(tree);
        return repository.readFile(tree ?? '', 'a.txt');
      }),
    );
    expect(texts).toEqual(['1', '2', '3', '4']);
  });
});

describe('a damaged lane', () => {
  it.each([
    ['deleted', 'rm -rf "$PWD"'],
    ['emptied down to its mount point', 'rm -rf * .git .gitignore'],
    ['deleted and made again by a write', 'rm -rf "$PWD"; mkdir "$PWD"; echo x > "$PWD/late.txt"'],
  ])('has gone when it is %s, and is rebuilt', async (_, damage) => {
    const { lane, agent, checkout, changes } = await openProjectLane(sample());
    agent(damage);
    expect(await lane.snapshot()).toBeNull();
    await checkout();
    expect(await changes()).toEqual([]);
  });

  it('has not gone when the agent deletes every file, or only its .git', async () => {
    const { agent, changes, checkout } = await openProjectLane(sample());
    agent('rm -r * .gitignore');
    expect(await changes()).toHaveLength(3);
    await checkout();
    agent('rm -rf .git; echo x > a.txt');
    expect(await changes()).toEqual(['modified a.txt']);
  });

  it('gives up its work after a crash left its index locked', async () => {
    const { user, lane, privateDir, write } = await openProjectLane(sample());
    write({ 'a.txt': 'work' });
    writeFileSync(join(privateDir, 'index.lock'), '');
    const restarted = await openRepository(user.path);
    const tree = await restarted.lane(lane.dir, privateDir).snapshot();
    expect(await restarted.readFile(tree ?? '', 'a.txt')).toBe('work');
  });

  it('offers no snapshot after a checkout that did not finish', async () => {
    const { lane, checkout, changes } = await openProjectLane(sample());
    await expect(checkout('1'.repeat(40))).rejects.toThrow();
    expect(await lane.snapshot()).toBeNull();
    await checkout();
    expect(await changes()).toEqual([]);
  });

  it('is mended when its index is corrupt or missing', async () => {
    const { privateDir, write, checkout, changes } = await openProjectLane(sample());
    for (const damage of [
      () => writeFileSync(join(privateDir, 'index'), 'junk'),
      () => rmSync(privateDir, { recursive: true }),
    ]) {
      write({ 'a.txt': 'dirty', stray: 'x' });
      damage();
      await checkout();
      expect(await changes()).toEqual([]);
    }
  });

  it('is read, reset and removed despite closed folders', async () => {
    const { lane, agent, changes, checkout } = await openProjectLane(sample());
    agent('mkdir new; echo x > new/x; echo y > src/b.txt; chmod 000 new src');
    expect(await changes()).toEqual(['added new/x', 'modified src/b.txt']);
    agent('chmod 555 new src');
    await checkout();
    expect(agent('ls; cat src/b.txt')).toBe('a.txt\nsrc\nb');
    agent('mkdir -p build/cache; head -c 300000 /dev/urandom > build/cache/x; chmod 555 build/cache');
    expect(await folderBytes(lane.dir)).toBeGreaterThan(300_000);
    await lane.remove();
    expect([existsSync(lane.dir), await folderBytes(lane.dir)]).toEqual([false, 0]);
  });
});

it('reads ignored files, up to a size, and lists the recent ones', async () => {
  const { lane, write, agent } = await openProjectLane(sample());
  write({ 'build/new/shot.png': 'png', 'build/old.png': '' });
  agent('touch -t 200001010000 build/old.png');
  expect(await lane.filesChangedSince('build/', Date.now() - 60_000)).toEqual(['build/new/shot.png']);
  expect(String(await lane.readFile('build/new/shot.png', 3))).toBe('png');
  expect(await lane.readFile('build/old.png', 3)).toHaveLength(0);
  expect(await lane.readFile('build/new/shot.png', 2)).toBeNull();
  expect(await lane.filesChangedSince('absent', 0)).toEqual([]);
});
