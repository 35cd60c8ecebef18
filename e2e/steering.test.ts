import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { scriptAgent, taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();

async function midIteration(tasks, files = {}) {
  const project = taskProject(tasks);
  project.write(files);
  const agent = scriptAgent(`echo $TRY >> $TASK.txt
if [ $RALPHD_ITERATION = 1 ]; then mark started; wait_for go; fi; claim`);
  const { id } = await ralphd.begin({ path: project.path, flags: agent.flags });
  await agent.reached('started');
  return { project, agent, id };
}

test('a note sent in mid-iteration holds the landing until an agent has seen it', async () => {
  const { project, agent, id } = await midIteration(['A']);

  expect(await ralphd.api.steerLoop({ loopId: id, text: 'Use tabs' })).toMatchObject({ deliveredTo: null });
  agent.open('go');

  const loop = await ralphd.ended(id);
  expect(loop).toMatchObject({ state: 'complete', landings: 1, notes: [{ deliveredTo: { number: 2 } }] });
  expect(agent.calls().map(({ prompt }) => prompt.includes('Use tabs'))).toEqual([false, true]);
  expect(project.git('show', `${loop.branch}:A.txt`)).toBe('1\n2');
});

test('steer --now interrupts the agent, and keeps its work', async () => {
  const { project, agent, id } = await midIteration(['A']);

  const { exitCode, all } = await ralphd.cli(project.path, ['steer', 'Use tabs', '--now']);

  expect(exitCode, all).toBe(0);
  const loop = await ralphd.ended(id);
  expect(agent.calls()[1].prompt).toContain('Use tabs');
  expect(project.git('show', `${loop.branch}:A.txt`)).toBe('1\n2');
});

test('STEERING.md holds standing guidance, and what is added is a note, however it is saved', async () => {
  const standing = '# Rules\n\n- Keep it small\n- Run the linter\n';
  const { project, agent, id } = await midIteration(['A', 'B'], { '.agent/STEERING.md': standing });

  const added = 'Mend the login first.\n- Run the linter';
  project.write({ '.agent/STEERING.md': `\uFEFF${standing}\n${added}\n`.replaceAll('\n', '\r\n') });
  agent.open('go');

  const { notes } = await ralphd.ended(id);
  expect(notes).toMatchObject([{ text: added, source: 'file', deliveredTo: { number: 2 } }]);
  expect(
    agent.calls().map(({ task, prompt }) => [task, prompt.includes(standing), prompt.includes('login first')]),
  ).toEqual([
    ['A', true, false],
    ['A', true, true],
    ['B', true, false],
  ]);
});
