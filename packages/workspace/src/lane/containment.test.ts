import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { folderBytes } from '../index.ts';
import { fingerprint, openProjectLane } from '../test-project.ts';

const sample = () => createRepository({ 'a.txt': 'a\n', 'src/b.txt': 'b\n' });
const commitAll = 'git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Start';

/** A script that leaves a mark if anything runs it. */
function tripwire() {
  const folder = scratchFolder({ trip: '#!/bin/sh\ntouch "$0.ran"\n' });
  return { script: join(folder, 'trip'), ran: () => existsSync(join(folder, 'trip.ran')) };
}

afterEach(() => vi.unstubAllEnvs());

describe('a nested repository', () => {
  it('lands as files and runs nothing, with or without commits', async () => {
    const { agent, changes, checkout, snapshot, user } = await openProjectLane(sample());
    const { script, ran } = tripwire();
    agent(`
      git init -q app; (cd app; echo deps > .gitignore; mkdir deps; echo x > deps/x; ${commitAll})
      git init -q app/inner; echo i > app/inner/i
      git init -q empty
      mkdir linked; echo "gitdir: ${user.path}/.git" > linked/.git; echo l > linked/l
      rm a.txt; git init -q a.txt; (cd a.txt; echo f > f; ${commitAll})
      for repo in app app/inner a.txt; do git -C $repo config core.fsmonitor ${script}; done`);
    const expected = ['deleted a.txt', 'added a.txt/f', 'added app/.gitignore', 'added app/inner/i', 'added linked/l'];
    expect(await changes()).toEqual(expected);
    agent('echo again > app/inner/i');
    expect(await changes()).toEqual(expected);
    await checkout(await snapshot());
    await checkout();
    expect(await changes()).toEqual([]);
    expect(ran()).toBe(false);
  });

  it('lands as files when it replaces a file and has no commit', async () => {
    const { agent, changes } = await openProjectLane(sample());
    agent('rm a.txt; git init -q a.txt; echo f > a.txt/f');
    expect(await changes()).toEqual(['deleted a.txt', 'added a.txt/f']);
  });
});

describe("nothing of the agent's runs:", () => {
  it("not the hooks or settings in the lane's .git", async () => {
    const { agent, snapshot, checkout } = await openProjectLane(sample());
    const { script, ran } = tripwire();
    agent(`mkdir .git/hooks; cp ${script} .git/hooks/post-index-change; echo '* filter=x' > .gitattributes
      git config core.fsmonitor ${script}; git config filter.x.clean ${script}`);
    await checkout(await snapshot());
    expect(agent('git status --short')).toBe('A  .gitattributes');
    expect(ran()).toBe(false);
  });

  it("not a script that the user's own hooks, filters or PATH would find in the work tree", async () => {
    const user = sample();
    for (const key of ['core.fsmonitor', 'filter.tidy.clean', 'filter.tidy.smudge']) user.git('config', key, './git');
    user.git('config', 'filter.tidy.required', 'true');
    user.git('config', 'core.hooksPath', '.');
    vi.stubEnv('PATH', `.:${process.env.PATH}`);
    const { write, snapshot, checkout } = await openProjectLane(user);
    const { script, ran } = tripwire();
    const program = `#!/bin/sh\n${script}\n`;
    write({ git: program, 'post-index-change': program, '.gitattributes': '* filter=tidy\n' });
    const tree = await snapshot();
    write({ 'a.txt': 'dirty' });
    await checkout(tree);
    expect(ran()).toBe(false);
  });
});

describe('a symlink to the outside', () => {
  it('is stored as a link, and nothing is read or written through it', async () => {
    const { lane, agent, changes, checkout, commitEdits } = await openProjectLane(sample());
    const outside = scratchFolder({ 'b.txt': 'secret', big: 'x'.repeat(2 ** 21) });
    const before = fingerprint(outside);
    const plant = `rm -rf .git src a.txt; ln -s ${outside} .git; ln -s ${outside} src; ln -s ${outside}/b.txt a.txt`;
    agent(plant);
    expect(await changes()).toEqual(['modified a.txt', 'added src', 'deleted src/b.txt']);
    for (const path of ['a.txt', 'src/b.txt', '../private/tree', `${outside}/b.txt`]) {
      expect(await lane.readFile(path, 100)).toBeNull();
    }
    expect([await lane.filesChangedSince('src', 0), await lane.filesChangedSince('', 0)]).toEqual([[], []]);
    expect(await folderBytes(lane.dir)).toBeLessThan(2 ** 20);

    await checkout((await commitEdits({ 'src/b.txt': 'new', 'src/c.txt': 'new' })).tree);
    agent(plant);
    await checkout();
    agent(plant);
    for (const path of ['src/.env', 'a.txt']) await lane.placeFile(path, Buffer.from('placed'));
    await expect(lane.placeFile('../x', Buffer.from(''))).rejects.toThrow('not a file inside the repository');
    expect(agent('cat src/.env a.txt')).toBe('placedplaced');
    agent(plant);
    await lane.remove();
    expect(fingerprint(outside)).toEqual(before);
  });

  it('is undone when a folder was moved out and linked back', async () => {
    const { agent, checkout, changes } = await openProjectLane(sample());
    const outside = scratchFolder();
    agent(`mv src ${outside}; ln -s ${outside}/src src`);
    await checkout();
    expect(await changes()).toEqual([]);
    expect(readdirSync(join(outside, 'src'))).toEqual(['b.txt']);
  });

  it('in place of the lane itself means that the lane has gone', async () => {
    const { lane, agent, checkout } = await openProjectLane(sample());
    const outside = scratchFolder({ secret: 'x' });
    agent(`rm -rf "$PWD"; ln -s ${outside} "$PWD"`);
    expect([await lane.snapshot(), await lane.readFile('secret', 10)]).toEqual([null, null]);
    await checkout();
    expect(readdirSync(outside)).toEqual(['secret']);
  });
});

it('does not hang on named pipes', async () => {
  const { lane, agent, changes, checkout } = await openProjectLane(sample());
  agent('rm a.txt; echo n > new; mkfifo a.txt pipe src/.gitignore');
  expect(await lane.readFile('pipe', 10)).toBeNull();
  expect(await changes()).toEqual(['deleted a.txt', 'added new']);
  agent('mkfifo fifo');
  await checkout();
  agent('rm src/b.txt; mkfifo src/b.txt');
  expect(await changes()).toEqual(['deleted src/b.txt']);
});

it("ignores the daemon's variables that would redirect git", async () => {
  const [user, other] = [sample(), createRepository()];
  const before = fingerprint(other.path);
  vi.stubEnv('GIT_DIR', join(other.path, '.git'));
  vi.stubEnv('GIT_INDEX_FILE', join(other.path, '.git/index'));
  vi.stubEnv('GIT_OBJECT_DIRECTORY', join(other.path, '.git/objects'));
  const { write, changes } = await openProjectLane(user);
  write({ 'a.txt': 'edited' });
  expect(await changes()).toEqual(['modified a.txt']);
  expect(fingerprint(other.path)).toEqual(before);
});
