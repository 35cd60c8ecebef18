import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from './project.fixture.ts';

const awkwardText = fc
  .array(fc.constantFrom('"passes": false', '[ ]', '\\', '"', '}', ']', ',', ':', 'é', '日本', '🙂', ' ', 'word'), {
    maxLength: 6,
  })
  .map((pieces) => `Do ${pieces.join('')}`);
const rows = fc.array(fc.record({ text: awkwardText, done: fc.boolean(), ticked: fc.boolean(), depth: fc.nat(2) }), {
  maxLength: 12,
});
const saved = fc.record({
  bom: fc.constantFrom('', '\uFEFF'),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  last: fc.constantFrom('', '\n'),
});
type Row = { text: string; done: boolean; ticked: boolean; depth: number };

const jsonFormat = fc
  .record({
    words: fc.constantFrom(['passes', false, true], ['status', 'pending', 'completed'], ['State', 'TODO', 'DONE']),
    wrap: fc.constantFrom<(tasks: object[]) => unknown>(
      (tasks) => tasks,
      (tasks) => ({ about: { passes: false }, tasks }),
      (tasks) => ({ phases: tasks.map((task) => ({ name: 'Phase', tasks: [task] })) }),
      (tasks) => ({ tasks: Object.fromEntries(tasks.map((task, index) => [`k"${index}`, task])) }),
    ),
    indent: fc.constantFrom('', '  ', '\t'),
  })
  .map(({ words: [key, open, done], wrap, indent }) => ({
    path: 'prd.json',
    write: (list: Row[]) =>
      JSON.stringify(
        wrap(
          list.map((row) => ({
            steps: [{ [String(key)]: open }],
            title: row.text,
            [String(key)]: row.done ? done : open,
          })),
        ),
        null,
        indent,
      ),
  }));

const markdownFormat = fc
  .record({
    bullet: fc.constantFrom('-', '*', '+', '1.'),
    mark: fc.constantFrom('x', 'X'),
    indent: fc.constantFrom('  ', '    ', '\t'),
  })
  .map(({ bullet, mark, indent }) => ({
    path: 'TODO.md',
    write: (list: Row[]) =>
      [
        '```',
        '- [ ] sample',
        '```',
        ...list.map((row) => `${indent.repeat(row.depth)}${bullet} [${row.done ? mark : ' '}] ${row.text}`),
      ].join('\n'),
  }));

test('a tick gives exactly the file that the same tool would have saved, and keeps every id', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(jsonFormat, markdownFormat),
      rows,
      saved,
      async (format, rest, { bom, lineEnd, last }) => {
        const list = [{ text: 'Set up', done: true, ticked: true, depth: 0 }, ...rest];
        const save = (each: Row[]) => bom + (format.write(each) + last).replaceAll('\n', lineEnd);
        const files = project({ [format.path]: save(list) });
        const before = await files.list();
        const ids = before.tasks.map((task) => task.id);

        const after = await files.save(before.tick(ids.filter((_, index) => list[index]?.ticked)));

        const expected = list.map((row) => ({ ...row, done: row.done || row.ticked }));
        expect(files.text()).toBe(save(expected));
        expect(after.tasks).toEqual(
          expected.map((row, index) => ({ ...before.tasks[index], status: row.done ? 'done' : 'open' })),
        );
      },
    ),
    { seed: 20270102, numRuns: 500 },
  );
});
