import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownDaemon, sharedDaemon } from './harness/for-vitest.ts';
import { isAlive, landedOn, prd, quickCheck, scriptAgent, taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();

test('a task that keeps failing is parked, its dependants wait, and the others go on', async () => {
  const project = taskProject(['A', { id: 'B', dependsOn: ['A'] }, 'C']);
  const agent = scriptAgent('echo $TRY > $TASK.txt; [ $TASK = A ] && touch broken; claim');

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, checks: [quickCheck] } });

  expect(loop).toMatchObject({ state: 'incomplete', exitCode: 1, tasks: { failed: 1, blocked: 1, done: 1 } });
  expect(agent.calls().map(({ task }) => task)).toEqual(['A', 'A', 'A', 'C']);
  expect(agent.calls()[1].prompt).toContain('found broken');
  expect(landedOn(project, loop.branch)).toEqual(['C: Do C']);
});

test('each task gets a prompt and a commit of its own, by priority, on top of what it depends on', async () => {
  const project = taskProject([
    { id: 'LAST', priority: 3 },
    { id: 'NEEDY', priority: 1, dependsOn: ['BASE'] },
    { id: 'BASE', priority: 2 },
  ]);
  // The agent commits for itself, and calls the whole project complete each time.
  const agent = scriptAgent(
    'if [ $TASK = NEEDY ]; then cp BASE NEEDY; else echo 1 > $TASK; fi; git add -A; git commit -qm wip; echo "All done, complete."; claim',
  );

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, checks: [quickCheck] } });

  expect(loop).toMatchObject({ state: 'complete', exitCode: 0, verification: 'verified' });
  expect(landedOn(project, loop.branch)).toEqual(['BASE: Do BASE', 'NEEDY: Do NEEDY', 'LAST: Do LAST']);
  expect(agent.calls()[0].prompt).toContain('BASE works');
  expect(agent.calls()[0].prompt).not.toMatch(/NEEDY|LAST/);
  expect(project.git('show', `${loop.branch}~2:prd.json`).match(/"passes": true/g)).toHaveLength(1);
});

test('an agent that leaves its tests in the background keeps its edits, and is told why nothing landed', async () => {
  const project = taskProject(['A']);
  const agent = scriptAgent(
    'if [ $TRY = 1 ]; then touch edit; sleep 300 & echo $! > $STATE/child; echo "Waiting for the tests."; else claim; fi',
  );

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, checks: [quickCheck] } });

  expect(isAlive(await agent.reached('child'))).toBe(false);
  expect(agent.calls()[1].prompt).toContain('Nothing that you leave running is waited for');
  expect(project.git('ls-tree', '--name-only', loop.branch)).toContain('edit');
});

test('an agent that wrecks the task list and its own git does no harm', async () => {
  const project = taskProject(['A', 'B'], { 'README.md': '' });
  const agent = scriptAgent(
    'if [ $TASK = A ]; then rm -rf prd.json .git; else echo "{" > prd.json; fi; touch $TASK; claim',
  );

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, checks: [quickCheck] } });

  expect(loop.exitCode).toBe(0);
  expect(project.git('show', `${loop.branch}:prd.json`)).toBe(prd(['A', 'B']).replaceAll('false', 'true').trim());
});

test('two lanes that each write notes and tick the list lose neither', async () => {
  const project = taskProject(['A', 'B'], { 'progress.txt': 'Log\n' });
  const agent = scriptAgent(
    "mark $TASK; wait_for A; wait_for B; touch $TASK; echo learnt-$TASK >> progress.txt; sed 's/false/true/' prd.json > t; mv t prd.json; claim",
  );

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, checks: [quickCheck], parallel: 2 } });

  expect(project.git('show', `${loop.branch}:progress.txt`).split('\n').sort()).toEqual([
    'Log',
    'learnt-A',
    'learnt-B',
  ]);
  expect(loop).toMatchObject({ exitCode: 0, iterations: 2 });
});

test('a second run on one list is refused while the first lives, and later does only what is new', async () => {
  const project = taskProject(['A']);
  const agent = scriptAgent('mark begun; wait_for go; touch $TASK; claim');
  const request = { path: project.path, flags: { ...agent.flags, checks: [quickCheck] } };
  const first = await ralphd.begin(request);
  await expect(ralphd.begin(request)).rejects.toThrow('already working on prd.json');
  agent.open('go');
  await ralphd.ended(first.id);

  expect(await ralphd.run(request)).toMatchObject({ exitCode: 0, iterations: 0, branch: first.branch });
  project.write({ 'prd.json': prd(['A', 'B']) });
  const third = await ralphd.run(request);
  await ralphd.api.mergeLoop({ loopId: third.id });

  expect(await ralphd.run(request)).toMatchObject({ exitCode: 0, iterations: 0 });
  expect(agent.calls().map(({ task }) => task)).toEqual(['A', 'B']);
  expect(readFileSync(join(project.path, 'prd.json'), 'utf8')).toBe(prd(['A', 'B']).replaceAll('false', 'true'));
  expect(project.git('status', '--short')).toBe('');
});

test.each([
  ['a plain question', 'Which database?', 3],
  ['DECIDE', '<promise>DECIDE:Which database?</promise>', 3],
  ['BLOCKED', '<promise>BLOCKED:Which database?</promise>', 2],
])('%s parks its own task for a person, and the others go on', async (_, said, exitCode) => {
  const project = taskProject(['A', 'B']);
  const agent = scriptAgent(`if [ $TASK = A ]; then echo '${said}'; else touch B; claim; fi`);

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, checks: [quickCheck] } });

  expect(loop).toMatchObject({ state: 'waiting', exitCode, tasks: { waiting: 1, done: 1 } });
  expect(await ralphd.judgment(loop.id)).toMatchObject({ question: 'Which database?' });
});

test('a judgment survives a restart, and the first of two answers reaches the next iteration', async () => {
  const daemon = await ownDaemon();
  const project = taskProject(['A']);
  const agent = scriptAgent(
    "if [ $TRY = 1 ]; then touch half; echo '<promise>DECIDE:Which? (Postgres vs SQLite)</promise>'; else claim; fi",
  );
  const loop = await daemon.run({ path: project.path, flags: { ...agent.flags, checks: [quickCheck] } });
  await daemon.stop();
  await daemon.start();

  const { id: judgmentId } = await daemon.judgment(loop.id);
  const answers = await Promise.allSettled(
    ['1', '2'].map((answer) => daemon.api.answerJudgment({ judgmentId, answer })),
  );
  const winners = ['Postgres', 'SQLite'].filter((_, index) => answers[index].status === 'fulfilled');

  expect(winners).toHaveLength(1);
  expect(await daemon.ended(loop.id)).toMatchObject({ exitCode: 0 });
  expect(agent.calls()[1].prompt).toContain(`Answer: ${winners[0]}`);
  expect(project.git('ls-tree', '--name-only', loop.branch)).toContain('half');
});
