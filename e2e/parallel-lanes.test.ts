import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { landedOn, quickCheck, scriptAgent, taskProject, until } from './harness/index.ts';

const ralphd = sharedDaemon();

/** A check that notes which tasks' files it saw, and then runs `rest`. */
function recordingCheck(rest = '') {
  const folder = scratchFolder({ seen: '' });
  const command = `files=$(echo $(ls | sed -n 's/\\.txt$//p')); echo "$files" >> ${folder}/seen; ${rest}`;
  return { command, seen: () => readFileSync(join(folder, 'seen'), 'utf8').split('\n').filter(Boolean) };
}

/** Has A, B and C join the train in that order, and then lets their checks finish. */
async function boardInOrder(agent, check) {
  for (const [place, task] of ['A', 'B', 'C'].entries()) {
    await agent.reached(task);
    agent.open(`go-${task}`);
    await until(`the check of ${task}`, () => check.seen().length > place);
  }
  agent.open('finish');
}

test('a task starts as soon as its dependencies have landed, on top of them, while others still run', async () => {
  const project = taskProject(['slow', 'A', { id: 'B', dependsOn: ['A'] }]);
  const agent = scriptAgent(`
    case $TASK in slow) wait_for B-started;; B) cp A.txt seen-by-B; mark B-started;; esac
    echo $TASK > $TASK.txt; claim`);

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, parallel: 2, checks: [quickCheck] } });

  expect(loop).toMatchObject({ state: 'complete', landings: 3 });
  expect(project.git('show', `${loop.branch}:seen-by-B`)).toBe('A');
});

test('within a priority the longest chain goes first, and a higher priority goes before it', async () => {
  const chain = [{ id: 'head' }, { id: 'middle', dependsOn: ['head'] }, { id: 'tail', dependsOn: ['middle'] }];
  const stories = [{ id: 'lone' }, ...chain].map((story) => ({ ...story, priority: 2 }));
  const project = taskProject([...stories, { id: 'urgent', priority: 1 }]);
  const agent = scriptAgent('mark $TASK; wait_for go; touch $TASK.txt; claim');

  const { id } = await ralphd.begin({ path: project.path, flags: { ...agent.flags, parallel: 2 } });
  await Promise.all([agent.reached('urgent'), agent.reached('head')]);

  expect(
    agent
      .calls()
      .map(({ task }) => task)
      .sort(),
  ).toEqual(['head', 'urgent']);
  agent.open('go');
  expect((await ralphd.ended(id)).state).toBe('complete');
});

test("a checklist's items run side by side, and a parent waits for its nested ones", async () => {
  const project = taskProject([], { 'TODO.md': '- [ ] Parent\n  - [ ] Child\n- [ ] Other\n' });
  const agent = scriptAgent(`
    mark $(sed -n 's/^# Task .*: //p' "$PROMPT"); wait_for Child; wait_for Other; touch $TASK.txt; claim`);

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, parallel: 3, tasks: 'TODO.md' } });

  expect(loop.state).toBe('complete');
  expect(agent.calls().at(-1).prompt).toMatch(/^# Task .*: Parent$/m);
  expect(project.git('show', `${loop.branch}:TODO.md`)).toBe('- [x] Parent\n  - [x] Child\n- [x] Other');
});

test('lanes check side by side, each on top of what is ahead of it, and no tree is checked twice', async () => {
  const project = taskProject(['A', 'B', 'C']);
  const agent = scriptAgent('mark $TASK; wait_for go-$TASK; touch $TASK.txt; claim');
  const check = recordingCheck(`[ -z "$files" ] || until [ -e ${agent.folder}/finish ]; do sleep 0.05; done`);
  const { id } = await ralphd.begin({
    path: project.path,
    flags: { ...agent.flags, parallel: 3, checks: [check.command] },
  });

  await boardInOrder(agent, check);
  const loop = await ralphd.ended(id);

  expect(check.seen()).toEqual(['A', 'A B', 'A B C']);
  expect(landedOn(project, loop.branch)).toEqual(['A: Do A', 'B: Do B', 'C: Do C']);
});

test('a failure in the train rechecks only the work behind it, without the failed work', async () => {
  const project = taskProject(['A', 'B', 'C']);
  const agent = scriptAgent('mark $TASK; wait_for go-$TASK; touch $TASK.txt; claim');
  const check = recordingCheck(
    `[ -z "$files" ] || until [ -e ${agent.folder}/finish ]; do sleep 0.05; done; [ ! -e B.txt ]`,
  );
  const flags = { ...agent.flags, parallel: 3, attempts: 1, checks: [check.command] };
  const { id } = await ralphd.begin({ path: project.path, flags });

  await boardInOrder(agent, check);
  const loop = await ralphd.ended(id);

  expect(landedOn(project, loop.branch)).toEqual(['A: Do A', 'C: Do C']);
  expect(check.seen().filter((files) => !files.includes('B'))).toEqual(['A', 'A C']);
  expect(await ralphd.api.getTask({ loopId: id, taskId: 'C' })).toMatchObject({ status: 'done', attempts: 0 });
});

test('two changes that pass alone and fail together never both land', async () => {
  const project = taskProject(['A', 'B']);
  const agent = scriptAgent('mark $TASK; wait_for A; wait_for B; touch $TASK.txt; claim');
  const checks = ['! { [ -e A.txt ] && [ -e B.txt ]; }'];

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, parallel: 2, attempts: 2, checks } });

  expect(loop).toMatchObject({ state: 'incomplete', landings: 1, tasks: { done: 1, failed: 1 } });
  expect(project.git('ls-tree', '--name-only', loop.branch).match(/\.txt/g)).toHaveLength(1);
});

const bothEditOneLine = 'mark $TASK; wait_for A; wait_for B; echo "by $TASK" > line.txt; claim';

test("a conflict goes to a resolver with both tasks' intent, and the user's dirty checkout is left alone", async () => {
  const project = taskProject(['A', 'B'], { 'line.txt': 'start\n' });
  project.write({ 'line.txt': 'my own edit\n', 'untracked.txt': 'mine' });
  const agent = scriptAgent(`
    if [ $ROLE = resolver ]; then grep -q '^<<<<<<<' line.txt && echo 'by both' > line.txt; else ${bothEditOneLine}; fi`);

  const flags = { ...agent.flags, parallel: 2, checks: [quickCheck], autoMerge: true };
  const loop = await ralphd.run({ path: project.path, flags });

  expect(loop).toMatchObject({
    state: 'complete',
    landings: 2,
    unmerged: true,
    warnings: [expect.stringContaining('line.txt')],
  });
  expect(project.git('show', `${loop.branch}:line.txt`)).toBe('by both');
  const { prompt } = agent.calls().find(({ role }) => role === 'resolver');
  expect(prompt).toMatch(/A works/);
  expect(prompt).toMatch(/B works/);
  expect(readFileSync(join(project.path, 'line.txt'), 'utf8')).toBe('my own edit\n');
  expect(readFileSync(join(project.path, 'untracked.txt'), 'utf8')).toBe('mine');
});

test('markers that a resolver leaves never land: a person is asked, and the answer reaches the resolver', async () => {
  const project = taskProject(['A', 'B'], { 'line.txt': 'start\n' });
  const agent = scriptAgent(`
    if [ $ROLE = resolver ]; then grep -q 'Keep both names' "$PROMPT" && echo 'by A and B' > line.txt; claim; else ${bothEditOneLine}; fi`);

  const { id, exitCode, branch } = await ralphd.run({ path: project.path, flags: { ...agent.flags, parallel: 2 } });
  const judgment = await ralphd.judgment(id);

  expect([exitCode, judgment.kind, judgment.hasDiff]).toEqual([3, 'conflict', true]);
  expect(project.git('show', `${branch}:line.txt`)).toMatch(/^by [AB]$/);
  await ralphd.api.answerJudgment({ judgmentId: judgment.id, answer: 'Keep both names' });
  expect((await ralphd.ended(id)).state).toBe('complete');
  expect(project.git('show', `${branch}:line.txt`)).toBe('by A and B');
});

test("each agent's tick and notes survive the other's", async () => {
  const project = taskProject(['A', 'B'], { 'progress.txt': 'Notes\n' });
  const agent = scriptAgent(`
    mark $TASK; wait_for A; wait_for B
    echo "learned by $TASK" >> progress.txt; sed -i.bak 's/false/true/' prd.json; rm prd.json.bak; touch $TASK.txt`);

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, parallel: 2 } });

  expect(loop).toMatchObject({ state: 'complete', landings: 2 });
  expect(project.git('show', `${loop.branch}:progress.txt`).split('\n').sort()).toEqual([
    'Notes',
    'learned by A',
    'learned by B',
  ]);
});

test('many tasks share two lanes, each with its own port and one set-up, and the lanes go when the loop ends', async () => {
  const ids = Array.from({ length: 12 }, (_, index) => `T${index}`);
  const project = taskProject(ids, { '.gitignore': 'build/\n' });
  const agent = scriptAgent(`
    mkdir -p build; head -c 100000 /dev/zero > build/$TASK; echo "$PWD $PORT" >> $STATE/lanes
    case $TASK in T3 | T7) echo 'No luck.'; exit 0;; T11) mark last; wait_for go;; esac
    touch $TASK.txt; claim`);
  const setup = `echo "$PWD" >> ${agent.folder}/set-ups`;
  const lines = (name) => readFileSync(join(agent.folder, name), 'utf8').trim().split('\n');

  const { id } = await ralphd.begin({ path: project.path, flags: { ...agent.flags, parallel: 2, attempts: 1, setup } });
  await agent.reached('last');
  expect((await ralphd.api.getDiskUse({ loopId: id })).lanes).toBeGreaterThan(1_000_000);
  agent.open('go');

  expect((await ralphd.ended(id)).tasks).toMatchObject({ done: 10, failed: 2 });
  const lanes = [...new Set(lines('lanes'))].map((line) => line.split(' '));
  expect(new Set(lanes.map(([, port]) => port)).size).toBe(2);
  expect(lines('set-ups').sort()).toEqual(lanes.map(([folder]) => folder).sort());
  const folder = join(ralphd.home, 'loops', id, 'lanes');
  await until('the lanes to be reclaimed', () => !existsSync(folder) || readdirSync(folder).length === 0);
});

test('checks keep to their own cap while the agents run side by side', async () => {
  const project = taskProject(['A', 'B', 'C']);
  const agent = scriptAgent('mark $TASK; wait_for A; wait_for B; wait_for C; touch $TASK.txt; claim');
  const lock = join(agent.folder, 'lock');
  const checks = [`mkdir ${lock} || touch ${agent.folder}/overlapped; sleep 0.2; rmdir ${lock}`];

  const loop = await ralphd.run({
    path: project.path,
    flags: { ...agent.flags, parallel: 3, parallelChecks: 1, checks },
  });

  expect(loop).toMatchObject({ state: 'complete', landings: 3 });
  expect(existsSync(join(agent.folder, 'overlapped'))).toBe(false);
});
