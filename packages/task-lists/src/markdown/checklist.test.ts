import { describe, expect, test } from 'vitest';
import { project } from '../project.fixture.ts';

const tasksOf = async (...lines: string[]) => (await project({ 'TODO.md': lines.join('\n') }).list()).tasks;
const idsOf = async (...lines: string[]) => (await tasksOf(...lines)).map((task) => task.id);

describe('reading', () => {
  test('takes every kind of bullet and box, at any indent', async () => {
    const tasks = await tasksOf(
      '# List',
      '    - [ ] a',
      '',
      '* [x] b',
      '+ [X] c',
      '2. [~] d',
      '3) [-] e',
      '- [ ] ~~f~~',
      '> - [] g',
    );
    expect(tasks.map((task) => task.status)).toEqual([
      'open',
      'done',
      'done',
      'open',
      'cancelled',
      'cancelled',
      'open',
    ]);
  });

  test('passes over code, comments, links and dates', async () => {
    const tasks = await tasksOf(
      ...[
        '```md',
        '- [ ] fenced',
        '```',
        '<!--',
        '- [ ] hidden',
        '-->',
        'Text <!-- start',
        '- [ ] hidden too',
        'end -->',
      ],
      ...['- Find the first `[ ]`', '- `[x]` means done', '- [x](a.md) link', '- [2026-01-02] met', '- [ ]'],
      ...[
        '- [ ] Real `<!--` one <!-- aside -->',
        '  ~~~',
        '  - [ ] nested fence',
        '  ~~~',
        '<details>',
        '- [ ] Folded',
        '</details>',
      ],
    );
    expect(tasks.map((task) => task.title)).toEqual(['Real `<!--` one', 'Folded']);
  });

  test('takes priority and optional from headings, through subheadings', async () => {
    const tasks = await tasksOf(
      ...['## 🔴 High Priority (now)', '### API', '- [ ] a', '## Low priority', '- [ ] b', '- [ ] [P0] c'],
      ...[
        '## Nice to Have',
        '### Later',
        '- [ ] d',
        '## Optional chaining',
        '- [ ] e',
        '## Priority 1: core',
        '- [ ] f',
      ],
    );
    expect(tasks.map((task) => task.priority)).toEqual([2, 4, 0, 3, 3, 1]);
    expect(tasks.filter((task) => task.optional).map((task) => task.title)).toEqual(['d']);
  });

  test('makes a parent wait for its nested boxes, and no other item wait', async () => {
    const tasks = await tasksOf(
      '- [ ] 1. a',
      '  - [ ] 1.1 b',
      '\t\t- [ ] 1.1.1 c',
      '  - [ ] 1.2 d',
      '- plain',
      '  - [ ] 2. e',
    );
    expect(tasks.map(({ id, dependsOn }) => `${id}<${dependsOn}`)).toEqual([
      '1<1.1,1.2',
      '1.1<1.1.1',
      '1.1.1<',
      '1.2<',
      '2<',
    ]);
  });

  test('reads the lines under an item', async () => {
    const tasks = await tasksOf(
      '- [ ] T-1: a',
      '- [ ] Add search',
      '      over titles',
      '  - Index them',
      '    at night',
      '  - **Depends on:** T-1',
      '  - Check: `a.ts`',
      '',
      'Not its text',
    );
    expect(tasks[1]).toMatchObject({
      description: 'over titles',
      steps: ['Index them\nat night', 'Check: `a.ts`'],
      dependsOn: ['T-1'],
    });
    expect(tasks[1]?.check).toBeUndefined();
  });

  test('reads linked task files, and no other link', async () => {
    const list = await project({
      'plan/plan.md':
        '## Objetivo\nUna tienda\n## Tareas\n- [ ] [00. Base](task/00.md)\n- [ ] [esfuerzo low] Fix the [guide](../README.md)\n- [ ] [out](../../task/1.md)',
      'plan/task/00.md': '# Base\n## Objetivo\nArrancar\n## Subtareas\n- [ ] [esfuerzo high] Uno\n- [ ] Dos',
      'README.md': 'Hello',
      '../task/1.md': 'Outside',
    }).list();
    expect(list.tasks.slice(0, 2)).toMatchObject([
      {
        id: '00',
        title: 'Base',
        description: 'Arrancar',
        steps: ['[esfuerzo high] Uno', 'Dos'],
        choice: { tier: 'high' },
      },
      { title: 'Fix the [guide](../README.md)', choice: { tier: 'low' } },
    ]);
    expect(list.files.map((file) => file.path)).toEqual(['plan/plan.md', 'plan/task/00.md']);
    expect(list.summary).toBe('Una tienda');
  });

  test('reads no-break spaces as spaces', async () => {
    const lines = ['## High priority', '- [ ] Task 1: Add search'];
    expect(await tasksOf(...lines.map((line) => line.replaceAll(' ', '\u00A0')))).toEqual(await tasksOf(...lines));
  });

  test('names the place of a fault', async () => {
    await expect(tasksOf('- [ ] US-1: a', '- [ ] US-1: b')).rejects.toThrow('TODO.md:2:3: duplicate id "US-1"');
    await expect(tasksOf('- [x] a', '```', '- [ ] b')).rejects.toThrow('TODO.md:2:1: this code fence is never closed');
    await expect(tasksOf(...Array.from({ length: 41 }, (_, depth) => `${'  '.repeat(depth)}- [ ] a`))).rejects.toThrow(
      'TODO.md:41:1',
    );
    await expect(project({ 'tasks.yaml': 'tasks:\n  - title: a' }).list()).rejects.toThrow('not a task list');
  });
});

describe('ids', () => {
  test.each([
    ['**7.1a** Make it', '7.1a'],
    ['**US-001: Make it**', 'US-001'],
    ['[TASK-4] Make it', 'TASK-4'],
    ['T012 Make it', 'T012'],
    ['Task 3: Make it', '3'],
  ])('takes the id of %s', async (text, id) => {
    expect(await tasksOf(`- [ ] ${text}`)).toMatchObject([{ id, title: 'Make it' }]);
  });

  test.each(['10 fixtures exist', 'UTF-8 works', 'S3 upload works', 'P1: fix it', '1.5 GB files upload'])(
    'finds no id in %s',
    async (title) => {
      expect(await tasksOf(`- [ ] ${title}`)).toMatchObject([{ id: expect.stringMatching(/^t-\w{6}$/), title }]);
    },
  );

  test.each([
    ' — added in a1b2c3',
    ' (12 tests)',
    ' ✅',
    '. Uses the cache now',
    ' **Done:** see log',
    ': done',
    ' <!-- x -->',
  ])('keeps ids through reordering, insertion, a tick and the note %j', async (note) => {
    const [search, deploy] = await idsOf('## Open', '- [ ] Add search', '- [ ] Deploy');
    const after = await idsOf('- [ ] New one', `- [x] Deploy${note}`, '## Completed', `- [x] Add search${note}`);
    expect(after.slice(1)).toEqual([deploy, search]);
  });

  test('tells like texts apart by heading, parent and ending, wherever they move', async () => {
    const blocks = [
      '## A\n- [ ] Write tests',
      '## B\n- [ ] Write tests',
      '- [ ] Cart\n  - [ ] Test',
      '- [ ] Shop\n  - [ ] Test',
      '- [ ] Add login - web',
      '- [ ] Add login - app',
    ];
    const ids = await idsOf(...blocks);
    expect(await idsOf(...blocks.toReversed())).toEqual([7, 6, 4, 5, 2, 3, 1, 0].map((index) => ids[index]));
    expect(new Set(await idsOf('- [ ] Same', '- [ ] Same', '## A', '- [ ] 1. x', '## B', '- [ ] 1. y')).size).toBe(4);
  });

  test('does not give a new task the id of a removed one with the same label', async () => {
    expect(await idsOf('- [ ] API - add paging')).not.toEqual(await idsOf('- [ ] API - add search'));
  });
});

describe('writing', () => {
  const details = {
    description: 'Why\n\n- [ ] not a task',
    steps: ['One\ntwo', 'Priority: 1'],
    criteria: ['Works'],
    check: 'echo `date`',
    priority: 1,
  };

  test('adds an item among the required ones, in their style', async () => {
    const files = project({
      'TODO.md': '* [x] **T-01** a\r\n  more\r\n\r\n## Optional\r\n* [ ] b\r\n## Completed\r\n* [x] c',
    });
    const before = files.text();
    const added = (await files.list()).add({ title: 'New', dependsOn: ['T-1'] });
    expect(added.id).toBe('T-02');
    expect(added.files[0]?.content).toBe(before.replace('more', 'more\r\n* [ ] **T-02** New\r\n  - Depends on: T-01'));
  });

  test.each(['', '# Tasks', '- [ ] Same <!-- x -->', '## Optional\n- [ ] Same\n'])(
    'adds to %j and reads it all back',
    async (text) => {
      for (const id of [undefined, 'fix 1']) {
        const files = project({ 'TODO.md': text });
        const list = await files.list();
        const added = list.add({ id, title: 'Same', ...details });
        const { tasks } = await files.save(added.files);
        expect(tasks.map((task) => task.id)).toEqual([...list.tasks.map((task) => task.id), id ?? added.id]);
        expect(tasks.at(-1)).toMatchObject({ title: 'Same', optional: false, ...details });
      }
    },
  );

  test('edits an item and keeps every id', async () => {
    const files = project({ 'TODO.md': '- [ ] Old\n  text\n  - step\n  - [ ] Nested\n- [ ] **T-2** Other\n' });
    const list = await files.list();
    const ids = list.tasks.map((task) => task.id);
    const edited = await files.save(list.edit(ids[0] ?? '', { title: 'New', ...details }));
    const { tasks } = await files.save(edited.edit('T-2', { title: 'Renamed <!-- x' }));
    expect(tasks.map((task) => task.id)).toEqual(ids);
    expect(tasks).toMatchObject([{ title: 'New', ...details }, { title: 'Nested' }, { title: 'Renamed <!-- x' }]);
    expect(() => edited.edit(ids[0] ?? '', { dependsOn: [] })).toThrow('nested in it');
  });
});
