import type { ToolKind, TranscriptEntry } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import { toRows } from './rows.ts';

const pageOf = (start: number, ...entries: TranscriptEntry[]) => ({
  entries: entries.map((entry, index) => ({ at: start + index, entry })),
  start,
  end: start + entries.length,
  finished: false,
});
const call = (id: string, tool: ToolKind): TranscriptEntry => ({
  type: 'tool_call',
  id,
  tool,
  name: tool,
  subject: id,
});
const result = (id: string): TranscriptEntry => ({ type: 'tool_result', id, ok: true, output: `of ${id}` });

test('pieces of text join across pages, and leave the pages as they were', () => {
  const pages = [
    pageOf(0, { type: 'text', text: 'Hel' }),
    pageOf(1, { type: 'text', text: 'lo', continues: true }, { type: 'text', text: 'Next' }),
  ];
  toRows(pages);
  expect(toRows(pages)).toMatchObject([{ text: 'Hello' }, { text: 'Next' }]);
});

test('endless text is cut into rows at line breaks, with nothing lost', () => {
  const line: TranscriptEntry = { type: 'text', text: `${'x'.repeat(99)}\n`, continues: true };
  const texts = toRows([pageOf(0, ...Array(1000).fill(line))]).map((row) => (row.type === 'text' ? row.text : ''));
  expect(texts.length).toBeGreaterThan(3);
  expect(texts.join('')).toHaveLength(100_000);
});

test('a run of reads and searches folds into one row, which an edit ends', () => {
  const rows = toRows([
    pageOf(0, call('a', 'read'), call('b', 'search'), result('b'), result('a'), call('c', 'edit'), call('d', 'read')),
  ]);
  expect(rows).toMatchObject([
    { uses: [{ result: { output: 'of a' } }, { result: { output: 'of b' } }] },
    { uses: [{ result: null }] },
    { uses: [{}] },
  ]);
});

test('a result whose call is on an earlier page is still shown', () => {
  expect(toRows([pageOf(5, result('a'))])).toMatchObject([{ uses: [{ call: null, result: { output: 'of a' } }] }]);
});

test('a search hit inside joined text gets a row of its own', () => {
  const lines = ['a', 'b', 'hit', 'c', 'd'].map((text): TranscriptEntry => ({ type: 'text', text, continues: true }));
  expect(toRows([pageOf(0, ...lines)], 2)).toMatchObject([{ text: 'ab' }, { text: 'hit' }, { text: 'cd' }]);
});

test('a todo list stands in for the call that wrote it', () => {
  const page = pageOf(0, call('a', 'shell'), call('b', 'plan'), { type: 'todos', todos: [] }, result('b'));
  expect(toRows([page])).toMatchObject([{ uses: [{ call: { id: 'a' } }] }, { type: 'todos' }]);
});
