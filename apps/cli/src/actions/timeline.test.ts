import { expect, test } from 'vitest';
import { timelineLines } from './timeline.ts';

test('roles, decisions and an open judgment share one time axis', () => {
  const item = { group: 'Sprint 1', text: '', iterationId: null };
  const lines = timelineLines(
    [
      { ...item, kind: 'role', label: 'product', startedAt: 0, endedAt: 11_500 },
      { ...item, kind: 'decision', label: 'director', startedAt: 12_000, endedAt: 14_000, text: 'Ask\nthe person' },
      { ...item, kind: 'judgment', label: 'question', startedAt: 18_000, endedAt: null },
    ],
    24_000,
  );
  expect(lines.slice(0, 4).map((line) => line.replace(/ +\d\d:\d\d:\d\d +/, ''))).toEqual([
    'Sprint 1',
    '████████████············  product   11s',
    '············◆···········  director  2s    Ask the person',
    '··················▒▒▒▒▒▒  question  open',
  ]);
});
