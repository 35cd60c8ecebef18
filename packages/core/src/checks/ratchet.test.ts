import { expect, it } from 'vitest';
import { isTolerated, resultOf } from './ratchet.ts';

const check = { name: 'test', command: 'npm test', formats: false };
const failing = (failingTests: string[]) => resultOf(check, { status: 'failed', failingTests });

it.each([
  ['fewer of the same failures', ['a', 'b'], ['b'], true],
  ['a new failure', ['a'], ['a', 'b'], false],
  ['a suite that no longer names any', ['a'], [], false],
  ['the tests of a file that now loads', ['a.test.js'], ['adds', 'subtracts'], true],
  ['the same, named by their file', ['tests/test_a.py'], ['tests/test_a.py::test_adds'], true],
  ['a new failure in another file than the one that now loads', ['a.test.ts'], ['b.test.ts > adds'], false],
  ['a new failure beside a file that still does not load', ['a.test.js'], ['a.test.js', 'adds'], false],
])('a check that was red before, with %s', (_, before, now, tolerated) => {
  expect(isTolerated(failing(now), { ...check, predatesLoop: true, last: failing(before) })).toBe(tolerated);
});
