import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '@ralphd/client';
import { dataFolder } from '@ralphd/contracts/data-folder';
import { scratchFolder } from '@ralphd/testkit';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { builtCommand } from './harness/built-command.ts';
import { ownDaemon, sharedDaemon } from './harness/for-vitest.ts';
import { isAlive, quickCheck, Ralphd, scriptAgent, taskProject, until } from './harness/index.ts';
import { addedOn } from './harness/strategies.ts';
import { resultsOf } from './harness/transcripts.ts';

const ralphd = sharedDaemon();
const checks = [quickCheck];

test('time asleep runs out no timeout', async () => {
  const agent = scriptAgent('mark working; wait_for go; touch A.txt; claim');
  const flags = { ...agent.flags, timeout: '3s', idleTimeout: '3s' };
  const { id } = await ralphd.begin({ path: taskProject(['A']).path, flags });
  await agent.reached('working');

  process.kill(ralphd.pid, 'SIGSTOP');
  await sleep(3500);
  process.kill(ralphd.pid, 'SIGCONT');
  await ralphd.api.getStatus({});
  agent.open('go');

  await ralphd.settled(id);
  expect(await resultsOf(ralphd, id)).toEqual(['landed']);
});

test('a lane deleted under its agent is rebuilt from the last saved work, at no cost of an attempt', async () => {
  const project = taskProject(['A']);
  const agent = scriptAgent(
    'case $TRY in 1) touch draft.txt ;; 2) pwd > "$STATE/lane"; mark working; wait_for go ;; *) claim ;; esac',
  );
  const { id, branch } = await ralphd.begin({ path: project.path, flags: { ...agent.flags, checks, attempts: 2 } });
  await agent.reached('working');

  rmSync(join(readFileSync(join(agent.folder, 'lane'), 'utf8').trim(), '..'), { recursive: true });
  agent.open('go');

  expect(await ralphd.settled(id)).toMatchObject({ state: 'complete' });
  expect(addedOn(project, branch)).toEqual(['draft.txt']);
});

test('a branch deleted under a loop is put back with its landings', async () => {
  const project = taskProject(['A', 'B']);
  const agent = scriptAgent('touch $TASK.txt; [ $TASK = B ] && mark working && wait_for go; claim');
  const { id, branch } = await ralphd.begin({ path: project.path, flags: { ...agent.flags, checks } });
  await agent.reached('working');

  project.git('branch', '-D', branch);
  agent.open('go');

  expect(await ralphd.settled(id)).toMatchObject({ state: 'complete', iterations: 2 });
  expect(addedOn(project, branch)).toEqual(['A.txt', 'B.txt']);
});

test('a fault in a landing pauses the loop once, and a resume lands the work', async () => {
  const project = taskProject(['A']);
  const agent = scriptAgent('touch A.txt; mark working; wait_for go; claim');
  const { id: loopId, branch } = await ralphd.begin({ path: project.path, flags: { ...agent.flags, checks } });
  await agent.reached('working');

  const lock = `.git/refs/heads/${branch}.lock`;
  project.write({ [lock]: '' });
  agent.open('go');

  expect(await ralphd.settled(loopId)).toMatchObject({ state: 'paused', reason: expect.stringContaining('.lock') });
  rmSync(join(project.path, lock));
  await ralphd.api.resumeLoop({ loopId });
  expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete', iterations: 1, landings: 1 });
});

/** A daemon whose data folder is on a small disk that only it and its children can see. */
async function daemonOnSmallDisk(disk: string): Promise<Ralphd> {
  const small = new Ralphd({ RALPHD_HOME: join(disk, 'data') });
  const { addressFile, tokenFile } = dataFolder(small.env);
  const script = 'mount -t tmpfs -o size=48m none "$0" && node "$1" start >/dev/null && cat "$2" && echo && cat "$3"';
  const { stdout } = await execa('unshare', ['-Urm', 'sh', '-c', script, disk, builtCommand, addressFile, tokenFile], {
    env: small.env,
    extendEnv: false,
  });
  const [address, token] = stdout.split(/\n+/);
  Object.assign(small, JSON.parse(address), { token });
  small.api = createClient(small);
  onTestFinished(() => small.stop());
  return small;
}

test.runIf(process.platform === 'linux')(
  'a full disk is a clear pause that fails no task and loses no work',
  async () => {
    const disk = scratchFolder();
    const small = await daemonOnSmallDisk(disk);
    const project = taskProject(['A']);
    const agent = scriptAgent(
      `if [ $TRY = 1 ]; then echo kept > draft.txt; cat /dev/zero > ${disk}/filler; exit 1; fi; claim`,
    );

    const {
      id: loopId,
      branch,
      ...paused
    } = await small.run({ path: project.path, flags: { ...agent.flags, checks, attempts: 1 } });

    expect(paused).toMatchObject({ state: 'paused', reason: expect.stringMatching(/^The disk is full/) });
    rmSync(`/proc/${small.pid}/root${disk}/filler`);
    await small.api.resumeLoop({ loopId });
    expect(await small.settled(loopId)).toMatchObject({ state: 'complete' });
    expect(project.git('show', `${branch}:draft.txt`)).toBe('kept');
  },
);

test('the machine is kept awake while a loop runs, and no longer', async () => {
  const inhibitor = '#!/bin/sh\necho $$ > "$0.part"; mv "$0.part" "$(dirname "$0")/pid"; exec cat\n';
  const tools = scratchFolder({ 'systemd-inhibit': inhibitor, caffeinate: inhibitor });
  const own = await ownDaemon({ PATH: `${tools}:${ralphd.env.PATH}` });
  const agent = scriptAgent('touch A.txt; mark working; wait_for go; claim');

  await own.begin({ path: taskProject(['A']).path, flags: agent.flags });
  await Promise.all([agent.reached('working'), until('the inhibitor', () => existsSync(join(tools, 'pid')))]);

  const pid = Number(readFileSync(join(tools, 'pid'), 'utf8'));
  expect(isAlive(pid)).toBe(true);
  agent.open('go');
  await until('the inhibitor to end', () => !isAlive(pid));
});
