import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { prd, scriptAgent, taskProject } from './harness/index.ts';
import { plannedFiles } from './harness/planner.ts';

const ralphd = sharedDaemon();
const work = 'echo done > $TASK.txt; claim';
const gated = `if [ $RALPHD_ITERATION = 1 ]; then mark started; wait_for go; fi; ${work}`;
const textOf = (project, path) => readFileSync(join(project.path, path), 'utf8');
const ticked = (text) => text.replaceAll('false', 'true').replaceAll('[ ]', '[x]');
const tasksOf = (agent) => agent.calls().map(({ task }) => task);

test.each([
  ['.agent/tasks.json', 'untracked', plannedFiles(['TASK-1', 'TASK-2'])],
  ['scripts/ralph/prd.json', 'tracked', { 'scripts/ralph/prd.json': `\uFEFF${prd(['A']).replaceAll('\n', '\r\n')}` }],
  ['.ralph/fix_plan.md', 'untracked', { '.ralph/fix_plan.md': '# Plan\r\n\r\n- [x] Old\r\n- [ ] New\r\n' }],
  ['plan/plan.md', 'tracked', { 'plan/plan.md': '- [ ] [01. Cart](task/01.md)\n', 'plan/task/01.md': 'A cart.\n' }],
])('%s, %s, is found, worked through and merged with only its ticks changed', async (path, kept, files) => {
  const project = createRepository();
  project[kept === 'tracked' ? 'commit' : 'write'](files);

  const loop = await ralphd.run({ path: project.path, flags: scriptAgent(work).flags });
  expect(loop).toMatchObject({ state: 'complete', taskFile: path });
  expect(textOf(project, path)).toBe(files[path]);
  await ralphd.api.mergeLoop({ loopId: loop.id });

  expect(textOf(project, path)).toBe(ticked(files[path]));
  expect(project.git('status', '--porcelain')).toBe('');
});

test('edits in the file and through the API count from the next iteration, and survive merges', async () => {
  const project = taskProject(['A', 'B', 'C']);
  const agent = scriptAgent(gated);
  const loop = await ralphd.begin({ path: project.path, flags: { ...agent.flags, autoMerge: true } });
  const [loopId, projectId] = [loop.id, loop.project.id];
  await agent.reached('started');

  project.write({ 'prd.json': '{"userStories": [' });
  const { warnings } = await ralphd.loopWhen(loopId, 'to warn', (now) => now.warnings.length > 0);
  expect(warnings[0]).toMatch(/prd\.json:1:\d+.*last good version/);
  project.write({ 'prd.json': prd(['A', 'D', 'C']) });
  await ralphd.api.editTask({ projectId, taskId: 'C', edit: { criteria: ['It is blue'] } });
  const added = await ralphd.api.addTask({ projectId, task: { title: 'One more' } });
  const edited = textOf(project, 'prd.json');
  agent.open('go');

  expect(await ralphd.ended(loopId)).toMatchObject({ state: 'complete', warnings: [], unmerged: false });
  expect(tasksOf(agent)).toEqual(['A', 'D', 'C', added.id]);
  expect(agent.calls()[2].prompt).toContain('It is blue');
  expect(textOf(project, 'prd.json')).toBe(ticked(edited));
  expect(project.git('status', '--porcelain')).toBe('');
});

test('in a long list, an edit to the next spec counts at once', async () => {
  const project = createRepository(plannedFiles(Array.from({ length: 120 }, (_, index) => `TASK-${index + 1}`)));
  const agent = scriptAgent(gated);
  const { id } = await ralphd.begin({ path: project.path, flags: { ...agent.flags, maxIterations: 2 } });
  await agent.reached('started');

  project.write({ '.agent/tasks/TASK-2.json': '{"description": "Make it blue"}' });
  agent.open('go');

  await ralphd.ended(id);
  expect(agent.calls()[1].prompt).toContain('Make it blue');
});

test("an agent's tick claims its own task only, and deleting or corrupting control files harms nothing", async () => {
  const files = { ...plannedFiles(['TASK-1', 'TASK-2', 'TASK-3', 'TASK-4']), '.agent/PROMPT.md': 'Be brief.\n' };
  const project = createRepository(files);
  const agent = scriptAgent(`echo done > $TASK.txt
case $TASK in
  TASK-1) sed 's/false/true/' .agent/tasks.json > list; mv list .agent/tasks.json;;
  TASK-2) rm -rf .agent; claim;;
  TASK-3) for file in .agent/tasks.json .agent/tasks/*; do echo '{' > $file; done; claim;;
  TASK-4) sed 's/false/true/' .agent/tasks.json > list; mv list .agent/tasks.json;;
esac`);

  const loop = await ralphd.run({ path: project.path, flags: agent.flags });
  await ralphd.api.mergeLoop({ loopId: loop.id });

  expect(tasksOf(agent)).toEqual(['TASK-1', 'TASK-2', 'TASK-3', 'TASK-4']);
  for (const [path, text] of Object.entries(files)) expect(textOf(project, path)).toBe(ticked(text));
});

test("a task that an agent adds is done too, and the user's next task gets another id", async () => {
  const project = taskProject(['US-1']);
  const grown = scratchFolder({ 'prd.json': prd(['US-1', 'US-2']) });
  const agent = scriptAgent(`[ $TASK = US-1 ] && cp '${grown}/prd.json' .
if [ $TASK = US-2 ]; then mark started; wait_for go; fi; ${work}`);
  const loop = await ralphd.begin({ path: project.path, flags: agent.flags });
  await agent.reached('started');

  project.write({ 'prd.json': prd(['US-1', { id: 'US-2', title: 'Mine' }]) });
  const { warnings } = await ralphd.loopWhen(loop.id, 'to warn', (now) => now.warnings.length > 0);
  expect(warnings[0]).toContain('Give your task another id');
  project.write({ 'prd.json': prd(['US-1']) });
  await ralphd.api.addTask({ projectId: loop.project.id, task: { title: 'Mine' } });
  agent.open('go');
  await ralphd.ended(loop.id);
  await ralphd.api.mergeLoop({ loopId: loop.id });

  expect(tasksOf(agent)).toEqual(['US-1', 'US-2', 'US-3']);
  const stories = JSON.parse(textOf(project, 'prd.json')).userStories;
  expect(stories.map(({ id, passes }) => `${id} ${passes}`).sort()).toEqual(['US-1 true', 'US-2 true', 'US-3 true']);
});

test("two lanes that each edit the list and the notes lose neither tick nor note, nor the user's own", async () => {
  const project = createRepository({ 'prd.json': prd(['A', 'B']).replace('"name"', '"project"') });
  project.write({ 'progress.txt': 'My own note\n' });
  const agent = scriptAgent(`mark $TASK; wait_for A; wait_for B
sed 's/false/true/' prd.json > list; mv list prd.json; echo "Note of $TASK" >> progress.txt; ${work}`);

  await ralphd.run({ path: project.path, flags: { ...agent.flags, parallel: 2, autoMerge: true } });

  expect(textOf(project, 'prd.json')).not.toContain('false');
  expect(textOf(project, 'progress.txt').trim().split('\n').sort()).toEqual(['My own note', 'Note of A', 'Note of B']);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('an untracked .agent/PROMPT.md is honoured, and its log is written newest first', async () => {
  const project = createRepository();
  project.write({
    ...plannedFiles(['TASK-1', 'TASK-2']),
    '.agent/PROMPT.md': '\uFEFFUse tabs.\r\nBe brief.\r\n',
    '.agent/logs/LOG.md': '# Log\n\n### Before\n',
  });
  const agent = scriptAgent(`echo "Built $TASK"; ${work}`);

  const loop = await ralphd.run({ path: project.path, flags: agent.flags });
  await ralphd.api.mergeLoop({ loopId: loop.id });

  expect(agent.calls()[1].prompt).toContain('\n\nUse tabs.\nBe brief.\n');
  expect(textOf(project, '.agent/logs/LOG.md')).toMatch(/^# Log\n\n### .*TASK-2[\s\S]*Built TASK-1\n\n### Before\n$/);
});
