import { describe, expect, test } from 'vitest';
import { project } from '../project.fixture.ts';

const tasksOf = async (list: unknown, others = {}) =>
  (await project({ '.agent/tasks.json': list, ...others }).list()).tasks;
const a = { id: 'A-1', title: 'First', status: 'done' };
const b = { id: 'A-2', title: 'Second', status: 'pending' };

describe('shapes', () => {
  test.each([
    ['a bare array', [a, b]],
    ['a wrapper', { project: 'shop', total_tasks: 9, Tasks: [a, b] }],
    ['a wrapper in a wrapper', { master: { tasks: [a, b], metadata: {} } }],
    ['a list under an unknown name', { authors: [{ name: 'x' }], work: [a, b] }],
    [
      'phases',
      {
        phases: [
          { id: 1, status: 'done', tasks: [a] },
          { id: 2, tasks: [b] },
          { id: 3, tasks: [] },
        ],
      },
    ],
    ['keyed phases', { phases: { one: { tasks: [a] }, two: { tasks: [b] } } }],
    ['phases that only list ids', { phases: [{ name: 'One', tasks: ['A-1'] }], tasks: [a, b] }],
    ['stories beside requirements', { requirements: [{ id: 'R1', text: 'Fast' }], user_stories: [a, b] }],
    ['epics of stories', { epics: [{ title: 'Cart', userStories: [a, b] }] }],
    ['tasks keyed by id', { tasks: { 'A-1': { ...a, id: undefined }, 'A-2': { ...b, id: undefined } } }],
    ['a root keyed by id', { 'A-1': a, 'A-2': b }],
    ['columns', { tasks: { done: [{ ...a, status: undefined }], todo: [{ ...b, status: undefined }] } }],
    [
      'other letter cases',
      [
        { ID: 'A-1', Name: 'First', Status: 'DONE' },
        { task_id: 'A-2', TITLE: 'Second' },
      ],
    ],
  ])('reads, ticks and adds to %s', async (_, shape) => {
    const files = project({ '.agent/tasks.json': shape });
    const list = await files.list();
    expect(list.tasks).toMatchObject([{ ...a }, { ...b, status: 'open' }]);
    const added = (await files.save(list.tick(['A-2']))).add({ title: 'Third' });
    const { tasks } = await files.save(added.files);
    expect(tasks.map(({ id, status }) => `${id} ${status}`)).toEqual(['A-1 done', 'A-2 done', 'A-3 open']);
  });

  test('keeps the order of the file where keys are numbers', async () => {
    const tasks = await tasksOf('{"tasks": {"10": {"title": "a"}, "9": {"title": "b"}}}');
    expect(tasks.map((task) => task.id)).toEqual(['10', '9']);
  });

  test('takes subtasks as steps', async () => {
    const tasks = await tasksOf([{ ...b, subtasks: [{ id: 1, title: 'Sketch', status: 'done' }, 'Build'] }]);
    expect(tasks).toMatchObject([{ id: 'A-2', steps: ['Sketch', 'Build'] }]);
  });

  test('tells apart tasks that each phase numbers from 1, and holds a phase back for the one it needs', async () => {
    const phase = (id: number, dependsOn: number[]) => ({
      id,
      dependsOn,
      tasks: [
        { id: 1, title: 'a' },
        { id: 2, title: 'b', deps: [1] },
      ],
    });
    const tasks = await tasksOf({ phases: [phase(1, []), phase(2, [1])] });
    expect(tasks.map(({ id, dependsOn }) => `${id}<${dependsOn}`)).toEqual([
      '1.1<',
      '1.2<1.1',
      '2.1<1.1,1.2',
      '2.2<2.1,1.1,1.2',
    ]);
  });

  test('knows JSON under another file name', async () => {
    expect((await project({ 'backlog.txt': [a] }).list()).tasks).toHaveLength(1);
  });

  test('gives tasks without ids or titles ids that outlast reordering', async () => {
    const [x, y] = [{ description: 'Chat works\nin a room', passes: false }, { description: 'Votes count' }];
    const before = await tasksOf({ features: [x, y, y] });
    const after = await tasksOf({ features: [y, { ...x, passes: true }] });
    expect(before.map((task) => task.title)).toEqual(['Chat works', 'Votes count', 'Votes count']);
    expect(new Set(before.map((task) => task.id)).size).toBe(3);
    expect(after.map((task) => task.id)).toEqual([before[1]?.id, before[0]?.id]);
  });

  test('reads the branch, the summary and the place of the notes', async () => {
    const list = await project({
      'scripts/ralph/prd.json': { branchName: 'ralph/cart', description: 'A cart', userStories: [] },
    }).list();
    expect(list).toMatchObject({ branch: 'ralph/cart', summary: 'A cart', progressFile: 'scripts/ralph/progress.txt' });
  });
});

describe('fields', () => {
  test.each([
    [{ passes: true }, 'done'],
    [{ passes: 'false' }, 'open'],
    [{ passes: 'cancelled' }, 'cancelled'],
    [{ passes: true, status: 'Canceled' }, 'cancelled'],
    [{ status: '✅ Completed' }, 'done'],
    [{ status: 'done (see the log)' }, 'done'],
    [{ status: 'not done' }, 'open'],
    [{ status: 'in-progress' }, 'open'],
    [{ done: 'when the page loads' }, 'open'],
    [{}, 'open'],
  ])('reads %j as %s', async (fields, status) => {
    expect(await tasksOf([{ title: 'a', ...fields }])).toMatchObject([{ status }]);
  });

  test.each([
    [
      [{ priority: 99 }, { priority: '2' }, {}],
      [99, 2, 3],
    ],
    [
      [{ priority: 'P0' }, { priority: 'High' }, { priority: 'low' }],
      [0, 2, 4],
    ],
    [
      [{ phase: 2 }, { tier: 1 }, {}],
      [2, 1, 2],
    ],
    [
      [{}, {}],
      [0, 0],
    ],
  ])('ranks %j', async (entries, priorities) => {
    const tasks = await tasksOf(entries.map((entry, id) => ({ id, ...entry })));
    expect(tasks.map((task) => task.priority)).toEqual(priorities);
  });

  test('finds dependencies however they are spelled', async () => {
    const tasks = await tasksOf([
      { id: 'TASK-001', title: 'Set up the schema', blocks: ['TASK-002'], dependencies: 'None' },
      { id: 'TASK-002', title: 'b', depends: null },
      { id: 'TASK-003', title: 'c', depends_on: [1, 'task-2'] },
      { id: 'TASK-004', title: 'd', blockedBy: 'TASK-2 (the API, too), #3', deps: ['Set up the schema'] },
    ]);
    expect(tasks.map((task) => task.dependsOn.join())).toEqual([
      '',
      'TASK-001',
      'TASK-001,TASK-002',
      'TASK-002,TASK-003,TASK-001',
    ]);
  });

  test('runs only a field that is named as a command, and keeps unknown fields as notes', async () => {
    const [prose, command] = await tasksOf([
      { id: 1, verification: 'npm test passes', scope: ['api', 'web'] },
      { id: 2, test_command: ['npm run build', 'npm test'] },
    ]);
    expect(prose).toMatchObject({ criteria: ['npm test passes'], notes: 'scope:\n  api\n  web' });
    expect(prose?.check).toBeUndefined();
    expect(command?.check).toBe('npm run build && npm test');
  });

  test('puts a title on one line, without control characters', async () => {
    expect(await tasksOf([{ title: '\u001b[32mAdd\u001b[0m\r\nsearch\0' }])).toMatchObject([{ title: 'Add search' }]);
  });

  test('takes only a valid choice of agent', async () => {
    const tasks = await tasksOf([
      { id: 1, agent: 'Codex', model: 'gpt-5', tier: 'medium', thinking: true },
      { id: 2, agent: 'frontend-dev', model: 'User with a name', tier: 1, thinking: 'about it' },
    ]);
    expect(tasks.map((task) => task.choice)).toEqual([
      { agent: 'codex', model: 'gpt-5', tier: 'med', thinking: true },
      {},
    ]);
  });
});

describe('specs', () => {
  test('merges a spec, but takes the status from the list alone', async () => {
    const steps = [{ step: 1, description: 'Add it', details: 'In db.ts', pass: true }];
    const tasks = await tasksOf([a, { id: 'A-3' }, { ...b, deps: ['A-3'], file: '.agent/tasks/two.json' }], {
      '.agent/tasks/two.json': { goal: 'Store it', passes: true, steps, done_when: ['Stored'], dependencies: ['A-1'] },
    });
    expect(tasks[2]).toMatchObject({
      status: 'open',
      description: 'Store it',
      steps: ['Add it\nIn db.ts'],
      criteria: ['Stored'],
      dependsOn: ['A-3', 'A-1'],
    });
  });

  test('reads a Markdown spec beside the list', async () => {
    const spec =
      '# Two\r\n\r\n## Description\r\nStore it.\r\n## Acceptance Criteria\r\n- [ ] Stored\r\n## Dependencies\r\n- A-1 (schema)\r\n- A database\r\n## Check\r\nLook at it';
    const tasks = await tasksOf([a, { ...b, spec: 'tasks/A-2.md' }], { '.agent/tasks/A-2.md': spec });
    expect(tasks[1]).toMatchObject({ description: 'Store it.', criteria: ['Stored'], dependsOn: ['A-1'] });
    expect(tasks[1]?.check).toBeUndefined();
  });

  test('finds specs by id, with about one read for each task of a long list', async () => {
    const entries = Array.from({ length: 2000 }, (_, id) => ({ id }));
    const files = project({
      '.agent/tasks.json': entries,
      '.agent/tasks/3.md': 'Early',
      '.agent/tasks/1500.md': 'Late',
    });
    const { tasks } = await files.list();
    expect([tasks[3]?.description, tasks[1500]?.description]).toEqual(['Early', 'Late']);
    expect(files.asked.length).toBeLessThan(2400);
  });

  test.each([
    '../secret.json',
    '/etc/secret.json',
    '~/secret.json',
    'a/../../../secret.json',
    '..\\..\\secret.json',
    '.git/secret.json',
  ])('does not follow the pointer %s', async (spec) => {
    const files = project({ 'prd.json': [{ ...b, spec }] });
    await files.list();
    expect(files.asked).toEqual(['prd.json']);
  });

  test('does not take the file that a task works on for its spec', async () => {
    const list = await project({ 'prd.json': [{ ...b, file: 'README.md' }], 'README.md': 'Hello' }).list();
    expect(list.files).toHaveLength(1);
    expect(list.tasks[0]?.notes).toBe('file: README.md');
  });
});

describe('faults', () => {
  test.each([
    ['[\n {"id": 1}\n {"id": 2}\n]', 'tasks.json:3:2: invalid JSON: a comma is missing'],
    ['\uFEFF[\r\n {"id": 1},\r\n]', 'tasks.json:3:1: invalid JSON'],
    ['[{"id": 1', 'tasks.json:1:10: invalid JSON: the file ends too soon'],
    ['', 'tasks.json:1:1: invalid JSON'],
    ['[\0]\0', 'is not UTF-8'],
    ['{"name": "shop"}', 'tasks.json:1:1: there is no list of tasks'],
    ['["Do it"]', 'tasks.json:1:2: this task is not an object'],
    ['[{"passes": false}]', 'tasks.json:1:2: this task has no title'],
    ['[\n{"id": 1},\n{"id": "1"}]', 'tasks.json:3:8: duplicate id "1", first used at .agent/tasks.json:2:8'],
    ['{"tasks": {\n"a": {"title": "x"},\n"a": {"title": "y"}}}', 'duplicate id "a"'],
    ['[{"id": "T-9"},\n{"id": 2, "deps": ["US-9"]}]', 'tasks.json:2:19: 2 depends on "US-9", which is an unknown task'],
    ['[{"id": "T-1"}, {"id": "R-1"}, {"id": "x", "deps": [1]}]', 'x depends on "1"'],
    [
      '[{"id": 1, "deps": [2]}, {"id": 2, "deps": [3]}, {"id": 3, "deps": [2]}]',
      'tasks.json:1:44: the dependencies form a cycle: 2 → 3 → 2',
    ],
    ['[{"id": 1, "deps": [1]}]', 'cycle: 1 → 1'],
  ])('refuses %j', async (text, message) => {
    await expect(tasksOf(text)).rejects.toMatchObject({ name: 'UserError', message: expect.stringContaining(message) });
  });

  test.each([
    ['{\n"steps": [}', 'TASK-1.json:2:11: invalid JSON'],
    ['{\n"dependencies": [7]}', 'TASK-1.json:2:17: 1 depends on "7"'],
  ])('names the place in the spec %j', async (spec, message) => {
    await expect(tasksOf([{ id: 1 }], { '.agent/tasks/TASK-1.json': spec })).rejects.toThrow(message);
  });

  test('refuses a list past its limits', async () => {
    await expect(tasksOf(' '.repeat(32_000_001))).rejects.toThrow('32,000,000 characters');
    await expect(tasksOf(`[${'{},'.repeat(50_000)}{}]`)).rejects.toThrow('50,000 tasks');
    await expect(tasksOf('['.repeat(100_000) + ']'.repeat(100_000))).rejects.toThrow(
      ':1:41: there are more than 40 levels',
    );
  });

  test('says that a list is missing', async () => {
    await expect(project({}).list()).rejects.toMatchObject({ kind: 'not-found' });
  });
});
