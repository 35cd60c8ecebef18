import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { landedOn, quickCheck, scriptAgent, taskProject } from './harness/index.ts';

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
