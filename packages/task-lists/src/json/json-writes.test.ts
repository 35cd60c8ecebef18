import { describe, expect, test } from 'vitest';
import { emptyTaskList } from '../index.ts';
import { project } from '../project.fixture.ts';

describe('tick', () => {
  test.each([
    ['[{"id":1,"status":"Completed"},{"id":2,"status":"To Do"}]', '"To Do"', '"Completed"'],
    ['[{"id":2,"status":"TODO"}]', 'TODO', 'DONE'],
    ['[{"id":2,"passes":"false"}]', 'false', 'true'],
    ['[{"id":2,"passes":false,"status":"pending"}]', 'false,"status":"pending"', 'true,"status":"done"'],
    ['[{"id":1,"passes":true,"status":"ready"},{"id":2,"passes":false,"status":"ready"}]', 'false', 'true'],
    ['[{"id":1,"status":"done (by hand)"},{"id":2,"status":"open"}]', 'open', 'done'],
    ['[{ "id": 1, "status": "done" }, { "id": 2 }]', '"id": 2', '"id": 2, "status": "done"'],
    ['[\r\n\t{\r\n\t\t"id": 2\r\n\t}\r\n]', '2', '2,\r\n\t\t"passes": true'],
    ['{"userStories":[{"id":1,"status":"done"},{"id":2}]}', '"id":2', '"id":2,"passes":true'],
    ['[{"id":2,"passes":true,"passes":false}]', 'false', 'true'],
  ])('changes only the status in %j', async (text, before, after) => {
    const list = await project({ 'prd.json': text }).list();
    expect(list.tick(['2'])).toEqual([{ path: 'prd.json', content: text.replace(before, after) }]);
  });

  test('passes over done and unknown ids', async () => {
    const list = await project({ 'prd.json': [{ id: 1, passes: true }] }).list();
    expect(list.tick(['1', '9'])).toEqual([]);
  });
});

describe('add', () => {
  test('adds an open task to finished phases that number their own tasks', async () => {
    const phase = { status: 'done', tasks: [{ id: 1 }] };
    const files = project({ 'prd.json': { phases: [phase, phase] } });
    const { tasks } = await files.save((await files.list()).add({ title: 'a' }).files);
    expect(tasks.map(({ id, status }) => `${id} ${status}`)).toEqual(['1.1 done', '2.1 done', '2.2 open']);
  });

  test('copies the layout, names and words of the list', async () => {
    const text = '[\r\n  { "id": 7, "name": "a", "priority": "P1", "status": "TODO" }\r\n]';
    const { id, files } = (await project({ 'prd.json': text }).list()).add({ title: 'b', dependsOn: ['7'] });
    expect(id).toBe('8');
    expect(files[0]?.content).toBe(
      text.replace(
        ' }',
        ' },\r\n  { "id": 8, "name": "b", "dependencies": [ 7 ], "priority": "P1", "status": "TODO" }',
      ),
    );
  });

  test('keeps a ralph-tui file readable by ralph-tui', async () => {
    const files = project({ 'prd.json': { name: 'x', userStories: [{ id: 'US-009', title: 'a', passes: true }] } });
    await files.save((await files.list()).add({ id: 'US-009', title: 'b', dependsOn: ['9'] }).files);
    expect(JSON.parse(files.text()).userStories[1]).toEqual({
      id: 'US-010',
      title: 'b',
      dependsOn: ['US-009'],
      passes: false,
    });
  });

  test('starts an empty list with a spec, and leaves the spec of an earlier list alone', async () => {
    const files = project({
      [emptyTaskList.path]: emptyTaskList.content,
      '.agent/tasks/TASK-1.json': { title: 'Old' },
    });
    const task = { title: 'a', steps: ['b'], criteria: ['c'], check: 'true' };
    const added = (await files.list()).add(task);
    expect(added.files.map((file) => file.path)).toEqual(['.agent/tasks.json', '.agent/tasks/TASK-2.json']);
    expect((await files.save(added.files)).tasks).toMatchObject([{ id: 'TASK-2', ...task }]);
  });

  test.each([undefined, 'FIX-1'])('returns the id that is read back from a list without ids, given %s', async (id) => {
    const files = project({ 'prd.json': [{ story: 'Same', passes: true }] });
    const added = (await files.list()).add({ id, title: 'Same' });
    expect((await files.save(added.files)).tasks[1]).toMatchObject({ id: id ?? added.id, status: 'open' });
    expect(files.text().includes('"id"')).toBe(id !== undefined);
  });
});

describe('edit', () => {
  test('writes each field where the task has it', async () => {
    const kept = { step: 1, description: 'Keep', details: 'this', pass: true };
    const files = project({
      '.agent/tasks.json': [{ id: 1 }, { id: 2, title: 'Old', deps: [1] }],
      '.agent/tasks/TASK-2.json': { title: 'Old', steps: [kept], dependencies: [1], extra: 1 },
    });
    const edit = { title: 'New', steps: ['First', 'Keep\nthis'], dependsOn: [], check: 'make', priority: 1 };
    expect((await files.save((await files.list()).edit('2', edit))).tasks[1]).toMatchObject(edit);
    expect(JSON.parse(files.text('.agent/tasks/TASK-2.json'))).toEqual({
      title: 'New',
      steps: [
        { step: 1, description: 'First', pass: false },
        { ...kept, step: 2 },
      ],
      dependencies: [],
      extra: 1,
      check: 'make',
    });
  });

  test('overrules a Markdown spec from the list', async () => {
    const files = project({
      '.agent/tasks.json': [{ id: 1 }, { id: 2 }],
      '.agent/tasks/2.md': '## Acceptance criteria\n- Old\n## Steps\n- Old\n## Dependencies\n- 1',
    });
    const edit = { criteria: ['New'], steps: [], dependsOn: [] };
    expect((await files.save((await files.list()).edit('2', edit))).tasks[1]).toMatchObject(edit);
  });

  test('keeps the id of a task that had it from its title', async () => {
    const files = project({ 'prd.json': [{ story: 'Old', passes: false }] });
    const list = await files.list();
    const id = list.tasks[0]?.id ?? '';
    expect((await files.save(list.edit(id, { title: 'New' }))).tasks).toMatchObject([{ id, title: 'New' }]);
  });

  test('refuses a change that would break the list or have no effect', async () => {
    const list = await project({ 'prd.json': [{ id: 1, blocks: [2] }, { id: 2 }] }).list();
    expect(() => list.edit('1', { dependsOn: ['2'] })).toThrow('cycle: 1 → 2 → 1');
    expect(() => list.edit('2', { dependsOn: [] })).toThrow('"blocks"');
    expect(() => list.edit('3', { title: 'a' })).toThrow('no task "3"');
    expect(() => list.add({ title: 'a', dependsOn: ['9'] })).toThrow('unknown task');
    expect(() => list.add({ title: ' ' })).toThrow('title is empty');
  });
});
