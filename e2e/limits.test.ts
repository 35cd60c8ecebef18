import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { processesWith, quickCheck, scriptAgent, taskProject } from './harness/index.ts';
import { standInClaude } from './harness/stand-in-claude.ts';

const ralphd = sharedDaemon();
const checks = [quickCheck];
const outcome = 'Improve it';

test.each([
  ['only appends to its notes', 'echo more >> progress.md', 3],
  ['goes back and forth between two trees', 'echo $((TRY % 2)) > flip.txt', 5],
])('a loop whose agent %s stalls, and says so', async (_, script, iterations) => {
  const loop = await ralphd.run({ path: taskProject([]).path, outcome, flags: scriptAgent(script).flags });

  expect(loop).toMatchObject({
    state: 'incomplete',
    exitCode: 1,
    iterations,
    reason: expect.stringMatching(/^Stalled/),
  });
});

test('repetitive work is no stall, its hand-over stays bounded, and the default limit ends it', async () => {
  const agent = scriptAgent(`touch $TRY.txt; git add -A; git commit -qm Same; yes 'The same words.' | head -c 5000`);

  const loop = await ralphd.run({ path: taskProject([]).path, outcome, flags: agent.flags });

  expect(loop).toMatchObject({ exitCode: 1, landings: 10, reason: 'The limit of 10 iterations is reached.' });
  const sizes = agent.calls().map(({ prompt }) => prompt.length);
  expect(sizes[9] - sizes[1]).toBeLessThan(1000);
});

test.each([
  ['tokens', { maxTokens: 250_000 }, { maxTokens: 1_000_000 }],
  ['dollars', { maxBudgetUsd: 3.75 }, { maxBudgetUsd: 20 }],
])('a budget in %s holds across lanes and a restart, and a higher one goes on', async (_, budget, higher) => {
  // Each session costs $1.50, so neither a lane nor a run of the daemon reaches the budget by itself.
  const agent = standInClaude(
    'touch $TASK.txt; [ -e "$STATE/raised" ] && { claim; exit; }; [ $RALPHD_ITERATION = 4 ] || use_tokens 100000; mark $TASK; wait_for never',
  );
  const flags = { ...agent.flags, ...budget, checks, parallel: 2 };
  const { id: loopId } = await ralphd.begin({ path: taskProject(['A', 'B']).path, flags });
  await Promise.all([agent.reached('A'), agent.reached('B')]);

  await ralphd.kill();
  await ralphd.start();

  const loop = await ralphd.settled(loopId);
  expect(loop).toMatchObject({ state: 'incomplete', tokens: 300_000, costEstimated: true, tasks: { failed: 0 } });
  expect(loop.reason).toMatch(/^The budget of .* is spent/);
  expect(processesWith(agent.folder)).toEqual([]);
  await expect(ralphd.api.resumeLoop({ loopId })).rejects.toThrow(loop.reason);
  agent.open('raised');
  await ralphd.api.resumeLoop({ loopId, flags: higher });
  expect(await ralphd.settled(loopId)).toMatchObject({ state: 'complete', landings: 2 });
});

test('a time budget ends a running agent, and is still spent after a restart', async () => {
  const agent = scriptAgent('wait_for never');

  const loop = await ralphd.run({ path: taskProject(['A']).path, flags: { ...agent.flags, maxTime: '1s' } });

  expect(loop).toMatchObject({ state: 'incomplete', reason: 'The budget of 1 second is spent.' });
  expect(processesWith(agent.folder)).toEqual([]);
  await ralphd.kill();
  await ralphd.start();
  await expect(ralphd.api.resumeLoop({ loopId: loop.id })).rejects.toThrow(loop.reason);
});

test('a dollar cap that could not be enforced is refused at the start', async () => {
  const flags = { ...scriptAgent('claim').flags, maxBudgetUsd: 5 };

  await expect(ralphd.begin({ path: taskProject(['A']).path, flags })).rejects.toThrow('could not be enforced');
});

test('a mistyped cap is refused, not taken for no cap', async () => {
  const agent = scriptAgent('touch $TRY.txt');
  const run = (cap: string) => ralphd.cli(taskProject([]).path, ['run', outcome, cap, ...agent.args]);

  expect(await run('--max-iteration=1')).toMatchObject({
    exitCode: 64,
    all: expect.stringContaining('--max-iterations'),
  });
  expect(await run('--max-iterations=1')).toMatchObject({ exitCode: 1 });
  expect(agent.calls()).toHaveLength(1);
});
