import { expect, test } from 'vitest';
import { printable, printableJson, printableText } from './printable.ts';

test.each([
  ['colours', 'a\x1b[31mb\x1b[0m', 'ab'],
  ['a cleared screen', 'a\x1b[2J\x1b[Hb', 'ab'],
  ['a window title', 'a\x1b]0;title\x07b', 'ab'],
  ['a line written over', 'a\r\bb', 'ab'],
  ['an eight-bit sequence', 'a\x9b2Jb', 'ab'],
  ['reversed text', 'a\u202eb', 'ab'],
  ['CRLF', 'a\r\nb', 'a\nb'],
  ['ordinary text', '日本語\t👩‍💻\nnext', '日本語\t👩‍💻\nnext'],
])('%s', (_, text, shown) => {
  expect(printableText(text)).toBe(shown);
});

test('a sequence that is split between two chunks has no effect', () => {
  expect(['a\x1b', '[2Jb'].map(printableText).join('')).toBe('a[2Jb');
});

test('every string in nested data is made printable', () => {
  expect(printable({ id: 1, lanes: [{ preview: '\x1b[2Jx', taskId: null }] })).toEqual({
    id: 1,
    lanes: [{ preview: 'x', taskId: null }],
  });
});

test('JSON keeps its data, and holds no control character', () => {
  const data = { text: 'a\x9b2J\x7f\x1b\u202e\n' };
  const json = printableJson(JSON.stringify(data, null, 2));
  expect(json).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(json)).toEqual(data);
});
