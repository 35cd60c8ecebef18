import { describe, expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { isAlive, landedOn, quickCheck, scriptAgent, taskProject } from './harness/index.ts';
import { addedOn, loopOfTwo, strategies, twoPieces } from './harness/strategies.ts';

const ralphd = sharedDaemon();
const waitsInFirst = twoPieces('[ $RALPHD_ITERATION = 1 ] && touch draft.txt && mark working && wait_for go');

describe.each(strategies)('a %s loop', (strategy) => {
  test.each([
    ['pauseLoop', 'paused'],
    ['stopLoop', 'stopped'],
  ] as const)('lands the iteration in hand after %s, and starts no other until resumed', async (command, state) => {
    const agent = scriptAgent(waitsInFirst);
    const { project, request } = loopOfTwo(strategy, agent);
    const { id: loopId, branch } = await ralphd.begin(request);
    await agent.reached('working');

    await ralphd.api[command]({ loopId });
    agent.open('go');

    expect(await ralphd.settled(loopId)).toMatchObject({ state, landings: 1 });
    expect(agent.calls()).toHaveLength(1);
    await ralphd.api.resumeLoop({ loopId });
    expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete', iterations: 2 });
    expect(addedOn(project, branch)).toEqual(['draft.txt', 'first.txt', 'second.txt']);
  });

  test('ends its agent at a stop now, and goes on from the saved work', async () => {
    const agent = scriptAgent(waitsInFirst);
    const { project, request } = loopOfTwo(strategy, agent);
    const { id: loopId, branch } = await ralphd.begin(request);
    const pid = await agent.reached('working');

    await ralphd.api.stopLoop({ loopId, now: true });

    expect(await ralphd.ended(loopId)).toMatchObject({ state: 'stopped', exitCode: 0, landings: 0 });
    expect(isAlive(pid)).toBe(false);
    await ralphd.api.resumeLoop({ loopId });
    expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete' });
    expect(addedOn(project, branch)).toEqual(['draft.txt', 'first.txt', 'second.txt']);
  });

  test('redoes what a rewind undid, and keeps the later work under a ref', async () => {
    const { project, request } = loopOfTwo(strategy, scriptAgent(twoPieces('')));
    const { id: loopId, branch } = await ralphd.run(request);
    const before = project.git('rev-parse', branch);

    await ralphd.api.rewindLoop({ loopId, iteration: 1 });

    expect(await ralphd.api.getLoop({ loopId })).toMatchObject({ state: 'paused', landings: 1 });
    expect(addedOn(project, branch)).toEqual(['first.txt']);
    expect(project.git('for-each-ref', '--points-at', before, `refs/ralphd/${loopId}`)).not.toBe('');
    await ralphd.api.resumeLoop({ loopId });
    expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete', landings: 2 });
    expect(addedOn(project, branch)).toEqual(['first.txt', 'second.txt']);
  });
});

test('a rewind interrupts a running agent, and can itself be taken back', async () => {
  const project = taskProject(['A', 'B', 'C']);
  const agent = scriptAgent('touch $TASK.txt; [ $TASK$TRY = C1 ] && mark working && wait_for never; claim');
  const { id: loopId, branch } = await ralphd.begin({
    path: project.path,
    flags: { ...agent.flags, checks: [quickCheck] },
  });
  const pid = await agent.reached('working');

  await ralphd.api.rewindLoop({ loopId, iteration: 0 });
  expect(isAlive(pid)).toBe(false);
  expect(landedOn(project, branch)).toEqual([]);
  expect(project.git('ls-tree', '--name-only', `refs/ralphd/${loopId}/iterations/3`)).toContain('C.txt');

  await ralphd.api.rewindLoop({ loopId, iteration: 2 });
  expect(await ralphd.api.getLoop({ loopId })).toMatchObject({ landings: 2, tasks: { done: 2, open: 1 } });
  await ralphd.api.resumeLoop({ loopId });
  expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete' });
  expect(landedOn(project, branch)).toEqual(['A: Do A', 'B: Do B', 'C: Do C']);
  await expect(ralphd.api.rewindLoop({ loopId, iteration: 9 })).rejects.toThrow('no iteration 9');
});
