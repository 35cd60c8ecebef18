import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { SettingsLayer } from '@ralphd/contracts';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { prd, quickCheck, scriptAgent, taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();

const read = (folder: string, path: string) => readFileSync(join(folder, path), 'utf8');
const shell = (cwd: string, script: string) =>
  execaSync('sh', ['-ec', script], { cwd, env: ralphd.env, extendEnv: false }).stdout;
const identify = 'git config user.name Test; git config user.email test@example.com';

/** Every byte of a checkout and its `.git`, bar the objects and ralphd's own refs. */
function bytesOf(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !/^\.git\/(objects|(logs\/)?refs\/(ralphd|heads\/ralph))\//.test(path))
    .map((path) => [path, readFileSync(join(folder, path), 'base64')]);
}

async function begin(path: string, script = 'echo $TASK > $TASK.txt; claim', flags: SettingsLayer = {}) {
  const agent = scriptAgent(script);
  const { id: loopId } = await ralphd.begin({ path, flags: { ...agent.flags, checks: [quickCheck], ...flags } });
  return { agent, loopId, merge: () => ralphd.api.mergeLoop({ loopId }) };
}

async function runAndMerge(path: string, script?: string, flags?: SettingsLayer) {
  const { loopId, merge } = await begin(path, script, flags);
  expect(await ralphd.settled(loopId)).toMatchObject({ exitCode: 0, verification: 'verified' });
  await merge();
  expect(shell(path, 'git status --short; git log -1 --format=%s')).toBe('A: Do A');
}

test("the user's staged, unstaged and untracked files, HEAD and stash are byte for byte the same after a loop", async () => {
  const project = taskProject(['A'], { staged: '1', unstaged: '1' });
  shell(
    project.path,
    'echo 2 > staged; git stash -q; echo 3 > staged; git add staged; echo 4 | tee staged unstaged untracked',
  );
  const before = bytesOf(project.path);

  const { loopId } = await begin(
    project.path,
    'git stash clear; git clean -fdx; ls > A.txt; echo 5 > staged; git commit -qam x; claim',
  );
  const loop = await ralphd.settled(loopId);

  expect(bytesOf(project.path)).toEqual(before);
  expect(project.git('show', `${loop.branch}:A.txt`)).toBe('A.txt\nprd.json\nstaged\nunstaged');
});

describe('a merge', () => {
  test("is refused where it would overwrite an edit, and keeps the user's other work", async () => {
    const project = taskProject(['A'], { 'A.txt': 'old\n', other: 'old\n' });
    const { loopId, merge } = await begin(project.path);
    await ralphd.settled(loopId);
    project.write({ 'A.txt': 'mine\n', other: 'mine\n' });
    const before = bytesOf(project.path);

    await expect(merge()).rejects.toThrow('A.txt');
    expect(bytesOf(project.path)).toEqual(before);
    project.git('checkout', 'A.txt');
    await merge();
    expect([read(project.path, 'A.txt'), project.git('status', '--short')]).toEqual(['A\n', ' M other']);
  });

  test('follows each landing with --auto-merge, past a commit that the user makes meanwhile', async () => {
    const project = createRepository();
    project.write({ 'prd.json': prd(['A', 'B']) });
    const script = '[ $TASK = A ] || { mark second; wait_for go; }; touch $TASK.txt; claim';
    const { agent, loopId } = await begin(project.path, script, { autoMerge: true });
    await agent.reached('second');
    expect(existsSync(join(project.path, 'A.txt'))).toBe(true);
    project.commit({ mine: 'mine' });
    agent.open('go');

    expect(await ralphd.settled(loopId)).toMatchObject({ exitCode: 0, unmerged: false });
    expect(shell(project.path, 'git status --short; git ls-files')).toBe('A.txt\nB.txt\nREADME.md\nmine\nprd.json');
  });

  test('is put off while the user is on another branch', async () => {
    const project = taskProject(['A']);
    const { agent, loopId } = await begin(project.path, 'wait_for go; touch A.txt; claim', { autoMerge: true });
    project.git('switch', '-c', 'hotfix');
    agent.open('go');

    expect(await ralphd.settled(loopId)).toMatchObject({
      unmerged: true,
      warnings: [expect.stringContaining('hotfix')],
    });
    expect(project.git('log', '--format=%s')).toBe('Start');
  });
});

describe('a loop runs and merges in', () => {
  test('a package of a monorepo, entered from a subfolder, with spaces and Japanese in its path', async () => {
    const files = {
      'ウェブ app/prd.json': prd(['A']),
      'ウェブ app/ralphd.yaml': '{}',
      'ウェブ app/src/a': '',
      broken: '',
    };
    const project = createRepository(files, 'my プロジェクト');
    await runAndMerge(join(project.path, 'ウェブ app/src'), 'echo 1 > "新しい file"; claim');
    expect(read(project.path, 'ウェブ app/新しい file')).toBe('1\n');
  });

  test('a linked worktree', async () => {
    const [project, linked] = [taskProject(['A']), join(scratchFolder(), 'linked')];
    project.git('worktree', 'add', '-b', 'side', linked);
    await runAndMerge(linked);
    expect(project.git('log', '--format=%s')).toBe('Start');
  });

  test('a detached HEAD, once the user is on a branch', async () => {
    const project = taskProject(['A']);
    project.git('switch', '--detach');
    const { loopId, merge } = await begin(project.path);
    expect(await ralphd.settled(loopId)).toMatchObject({ exitCode: 0 });
    await expect(merge()).rejects.toThrow(/detached|not on a branch/i);
    project.git('switch', 'main');
    await merge();
    expect(read(project.path, 'A.txt')).toBe('A\n');
  });

  test('a shallow clone with CRLF files and a commit hook that refuses everything', async () => {
    const [origin, clone] = [taskProject(['A']), scratchFolder()];
    origin.commit({ 'hooks/pre-commit': '#!/bin/sh\nexit 1\n' });
    shell(
      clone,
      `git clone -q --depth 1 -c core.autocrlf=true -c core.hooksPath=hooks -c core.fileMode=false file://${origin.path} .; ${identify}`,
    );
    chmodSync(join(clone, 'hooks/pre-commit'), 0o755);
    await runAndMerge(clone);
    expect(read(clone, 'prd.json')).toBe(prd(['A']).replace('false', 'true').replaceAll('\n', '\r\n'));
  });

  test('a project with a submodule, where an edit that cannot land passes no check', async () => {
    const [project, library] = [taskProject(['A']), createRepository({ version: 'v1\n' })];
    shell(project.path, `git -c protocol.file.allow=always submodule -q add ${library.path} lib; git commit -qm Lib`);
    const flags = { checks: ['[ ! -e wanted ] || cmp wanted lib/version'] };
    await runAndMerge(project.path, 'cp lib/version wanted; claim', flags);

    const agent = scriptAgent('echo v2 | tee wanted lib/version; claim');
    const request = { path: project.path, outcome: 'Use v2', flags: { ...agent.flags, ...flags, maxIterations: 1 } };
    expect(await ralphd.run(request)).toMatchObject({ exitCode: 1, landings: 0 });
  });

  test.runIf(!execaSync('git', ['lfs', 'version'], { reject: false }).failed)('a project with Git LFS', async () => {
    const project = taskProject(['A']);
    shell(
      project.path,
      'git lfs install --local; git lfs track "*.bin"; echo big > old.bin; git add -A; git commit -qm LFS',
    );
    await runAndMerge(project.path, 'cat old.bin old.bin > new.bin; claim', { checks: ['grep big old.bin'] });
    expect(read(project.path, 'new.bin')).toBe('big\nbig\n');
    expect(project.git('show', 'HEAD:new.bin')).toContain('git-lfs');
  });
});
