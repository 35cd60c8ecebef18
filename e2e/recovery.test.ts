import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeFiles } from '@ralphd/testkit';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { isAlive, landedOn, prd, processesWith, quickCheck, scriptAgent, taskProject, until } from './harness/index.ts';
import { standInClaude } from './harness/stand-in-claude.ts';
import { addedOn, loopOfTwo, strategies, twoPieces } from './harness/strategies.ts';

const ralphd = sharedDaemon();

const restart = async (): Promise<void> => {
  await ralphd.kill();
  await ralphd.start();
};

/** Ignores SIGTERM, in a session of its own. */
const stray = (mark: string) => `perl -MPOSIX -e 'setsid; $SIG{TERM} = "IGNORE"; sleep 600' ${mark}-$$ &`;

test('a kill during an agent leaves no orphan, and every strategy goes on from its saved work', async () => {
  const loops = await Promise.all(
    strategies.map(async (strategy) => {
      const agent = scriptAgent(
        twoPieces(
          `if [ $RALPHD_ITERATION = 1 ]; then touch draft.txt; ${stray('$STATE')} mark working; wait_for never; fi`,
        ),
      );
      const { project, request } = loopOfTwo(strategy, agent);
      return { agent, project, loop: await ralphd.begin(request), pid: await agent.reached('working') };
    }),
  );

  await restart();

  for (const { agent, project, loop, pid } of loops) {
    expect(isAlive(pid)).toBe(false);
    expect(await ralphd.settled(loop.id)).toMatchObject({ state: 'complete', landings: 2, iterations: 2 });
    expect(addedOn(project, loop.branch)).toEqual(['draft.txt', 'first.txt', 'second.txt']);
    expect(processesWith(agent.folder)).toEqual([]);
  }
});

test('a kill during a check repeats the check and not the agent, in every strategy', async () => {
  const loops = await Promise.all(
    strategies.map(async (strategy) => {
      const agent = scriptAgent(twoPieces(''));
      const mark = join(agent.folder, 'checking');
      const check = `[ -e first.txt ] && [ ! -e ${mark} ] && echo $$ > ${mark}.part && mv ${mark}.part ${mark} && sleep 600; true`;
      const { project, request } = loopOfTwo(strategy, agent, { checks: [check] });
      return { project, loop: await ralphd.begin(request), pid: await agent.reached('checking') };
    }),
  );

  await restart();

  for (const { project, loop, pid } of loops) {
    expect(isAlive(pid)).toBe(false);
    expect(await ralphd.settled(loop.id)).toMatchObject({ state: 'complete', landings: 2, iterations: 2 });
    expect(addedOn(project, loop.branch)).toEqual(['first.txt', 'second.txt']);
  }
});

test.each(strategies)('a kill just after the branch has moved lands the work of a %s loop once', async (strategy) => {
  const agent = scriptAgent(twoPieces('mark working; wait_for go'));
  const { project, request } = loopOfTwo(strategy, agent);
  const { id: loopId, branch } = await ralphd.begin(request);
  await agent.reached('working');
  const start = project.git('rev-parse', branch);

  // git stops at the pipe that stands for the branch's reflog, with the landing decided and the ref not yet moved.
  const reflog = join(project.path, '.git/logs/refs/heads', branch);
  await execa('sh', ['-c', 'mkdir -p "$(dirname "$0")" && rm -f "$0" && mkfifo "$0"', reflog]);
  agent.open('go');
  await until('git to lock the branch', () => existsSync(join(project.path, '.git/refs/heads', `${branch}.lock`)));
  process.kill(ralphd.pid, 'SIGSTOP');
  await execa('sh', ['-c', 'cat "$0" && rm "$0"', reflog]);
  await until('the branch to move', () => project.git('rev-parse', branch) !== start);
  await restart();

  expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete', landings: 2, iterations: 2 });
  expect(addedOn(project, branch)).toEqual(['first.txt', 'second.txt']);
  expect(landedOn(project, branch)).toHaveLength(2);
});

test('in the default sandbox, kills during an agent and a check leave no orphan and lose no work', async () => {
  const mark = scratchFolder();
  const gates = scratchFolder();
  const linger = (who: string) => `${stray(`${mark}/${who}`)} sleep 600`;
  writeFiles(gates, {
    'agent.sh': `#!/bin/sh\nif [ ! -e draft.txt ]; then touch draft.txt; ${linger('agent')}; fi\necho '<promise>COMPLETE</promise>'\n`,
    'check.sh': `#!/bin/sh\nif [ -e draft.txt ] && [ ! -e ${gates}/open ]; then ${linger('check')}; fi\n`,
  });
  const project = taskProject(['A']);
  const flags = {
    agent: 'command' as const,
    agentCommand: `${gates}/agent.sh`,
    checks: [`${gates}/check.sh`],
    access: { read: [gates] },
  };
  const { id: loopId, branch, sandbox } = await ralphd.begin({ path: project.path, flags });

  await until('the agent to start its child', () => processesWith(`${mark}/agent`).length > 0);
  await restart();
  expect(processesWith(`${mark}/agent`)).toEqual([]);
  await until('the check to start its child', () => processesWith(`${mark}/check`).length > 0);
  writeFiles(gates, { open: '' });
  await restart();

  expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete', verification: 'verified', iterations: 1 });
  expect({ sandbox, left: processesWith(mark) }).toEqual({ sandbox: 'native', left: [] });
  expect(addedOn(project, branch)).toEqual(['draft.txt']);
});

test('a claim made while the daemon was dead ends nothing, and its spending counts', async () => {
  const project = taskProject(['A']);
  const agent = standInClaude(`touch $TASK.txt; mark working; wait_for go; claim ',"total_cost_usd":1'; mark claimed`);
  const { id: loopId, branch } = await ralphd.begin({
    path: project.path,
    flags: { ...agent.flags, checks: [quickCheck] },
  });
  await agent.reached('working');
  await ralphd.kill();
  agent.open('go');
  await agent.reached('claimed');
  project.write({ 'prd.json': prd(['A', 'B']) });

  await ralphd.start();

  expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete', costUsd: 3 });
  expect(landedOn(project, branch).filter((subject) => subject.includes(': Do'))).toEqual(['A: Do A', 'B: Do B']);
});
