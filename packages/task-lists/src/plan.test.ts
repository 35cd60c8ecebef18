import { taskSpec } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import { planFaults, planFiles, readPlan, readTaskList } from './index.ts';
import { project } from './project.fixture.ts';

const plan = {
  prd: '# Shop\n',
  summary: 'A shop.\n',
  tasks: [
    taskSpec({ id: 'TASK-2', title: 'Schema', status: 'done', priority: 2 }),
    taskSpec({
      id: 'TASK-1',
      title: 'Cart',
      dependsOn: ['TASK-2'],
      description: 'Hold items.',
      steps: ['Add it\nin cart.ts'],
      criteria: ['It adds up'],
      notes: 'scope: web',
      category: 'ui-ux',
      check: 'npm test',
      pages: ['/cart'],
      optional: true,
      choice: { agent: 'codex', thinking: false },
    }),
    taskSpec({ id: '007', title: 'Wish list', status: 'cancelled' }),
  ],
};

test('a plan is read back as it was written', async () => {
  const files = planFiles(plan);
  const { read } = project(Object.fromEntries(files.map((file) => [file.path, file.content])));
  const list = await readTaskList('.agent/tasks.json', read);
  expect(await readPlan(read)).toEqual({ plan });
  expect(list).toMatchObject({ tasks: plan.tasks, summary: 'A shop.', progressFile: '.agent/logs/LOG.md' });
  expect(new Set(list.files)).toEqual(new Set(files));
  expect(planFaults(plan)).toEqual([]);
});

test("every fault in a planner's files is listed", async () => {
  const { read } = project({
    '.agent/tasks.json': [
      { id: 'TASK-1' },
      { id: 'TASK-2' },
      { id: 'TASK-3' },
      { id: 'a/b', criteria: ['c'] },
      { title: 'x', passes: true },
    ],
    '.agent/tasks/TASK-1.json': { acceptanceCriteria: ['a'], dependencies: ['TASK-1', 'TASK-9'] },
    '.agent/tasks/TASK-2.json': '{',
  });
  const faults = [
    'PRD.md is missing',
    'SUMMARY.md is missing',
    'TASK-2.json:1:2: invalid JSON',
    '"TASK-9", which is an unknown task',
    'cycle: TASK-1 → TASK-1',
    'TASK-3 has no spec',
    '"x" has no id',
    'TASK-2 has no acceptance criteria',
    'TASK-3 has no acceptance criteria',
    `"a/b" can't name a spec file`,
  ];
  expect(await readPlan(read)).toEqual({ faults: faults.map((fault) => expect.stringContaining(fault)) });
});

test.each([
  [{}, 'tasks.json is missing'],
  [{ '.agent/tasks.json': [] }, 'has no tasks'],
  [{ '.agent/tasks.json': '[' }, 'invalid JSON'],
])('a plan with the list %j is sent back', async (files, fault) => {
  const { read } = project({ '.agent/prd/PRD.md': 'a', '.agent/prd/SUMMARY.md': 'b', ...files });
  expect(await readPlan(read)).toEqual({ faults: [expect.stringContaining(fault)] });
});

test('an edited plan is checked for dropped dependencies, cycles and ids that clash', () => {
  const task = (id: string, ...dependsOn: string[]) => taskSpec({ id, title: id, criteria: ['a'], dependsOn });
  const tasks = [
    task('1', 'gone'),
    task('TASK-1'),
    task('a', 'b'),
    task('b', 'a'),
    task('c', 'c'),
    task('d'),
    task('d'),
  ];
  const faults = ['same spec file', 'duplicate id "d"', '"gone"', 'a → b → a', 'c → c'];
  expect(planFaults({ ...plan, tasks })).toEqual(faults.map((fault) => expect.stringContaining(fault)));
});

test('an id cannot lead a spec out of its folder', () => {
  expect(() => planFiles({ ...plan, tasks: [taskSpec({ id: '/../../x', title: 'a' })] })).toThrow(
    "can't name a spec file",
  );
});
