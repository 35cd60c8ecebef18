import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { failingTests, failureExcerpt } from './index.ts';

/** Output recorded from the real runners. */
const recorded = (runner) => readFileSync(new URL(`fixtures/${runner}.txt`, import.meta.url), 'utf8');

const nodeFailures = ['broken.test.js', 'carries the one', 'sum', 'rejects text'];

describe.each([
  ['node-tap', nodeFailures, '10 == 11'],
  ['node-spec', nodeFailures, '10 == 11'],
  ['vitest', ['broken.test.js', 'sum.test.js > sum > carries the one', 'sum.test.js > rejects text'], '10 == 11'],
  ['jest', ['sum › carries the one', 'rejects text', './broken.test.js'], 'not a number'],
  ['mocha', ['rejects text', 'sum › carries the one'], '10 == 11'],
  ['bun', ['sum > carries the one', 'rejects text'], '10 == 11'],
  [
    'playwright',
    ['[chromium] › sum.spec.js › sum › carries the one', '[chromium] › sum.spec.js › rejects text'],
    '10 == 11',
  ],
  [
    'pytest',
    ['pairs_test.py::test_parses[a - b]', 'test_sum.py::Sum::test_carries', 'test_sum.py::Sum::test_rejects_text'],
    '10 != 11',
  ],
  [
    'unittest',
    ['test_rejects_text (test_sum.Sum.test_rejects_text)', 'test_carries (test_sum.Sum.test_carries)'],
    '10 != 11',
  ],
  ['go', ['TestSum', 'TestSum/carries_the_one'], 'got 10, want 11'],
  ['cargo', ['tests::carries'], 'right: 11'],
])('output of %s', (runner, names, cause) => {
  it('names each failed test once, and nothing else', () => {
    expect(failingTests(recorded(runner)).sort()).toEqual(names.toSorted());
  });

  it('names the same tests with CRLF line ends', () => {
    expect(failingTests(recorded(runner).replaceAll('\n', '\r\n')).sort()).toEqual(names.toSorted());
  });

  it('keeps the cause in the excerpt, however much is printed around it', () => {
    const chatter = 'connecting to the database\n'.repeat(2_000);
    const excerpt = failureExcerpt(`${chatter}${recorded(runner)}${chatter}the last line`);
    expect(excerpt).toContain(cause);
    expect(excerpt).toMatch(/the last line$/);
    expect(excerpt).not.toContain('\u001b');
    expect(excerpt.length).toBeLessThanOrEqual(2_500);
  });
});

it('names no test in the output of a compiler', () => {
  expect(failingTests('src/a.ts(1,7): error TS2322: Wrong type.\n✖ 2 problems (2 errors, 0 warnings)')).toEqual([]);
});

it('gives short output whole, and the end of output that names no failure', () => {
  expect(failureExcerpt('expected 3\ngot 4\n')).toBe('expected 3\ngot 4');
  const steps = Array.from({ length: 5_000 }, (_, step) => `step ${step}`).join('\n');
  expect(failureExcerpt(steps)).toMatch(/^…\n(step \d+\n){100,}step 4999$/);
});

it('never gives an excerpt over its limit', () => {
  const run = fc.tuple(fc.constantFrom('Error: no', 'x', 'y'.repeat(400), ''), fc.nat(40));
  const property = fc.property(fc.array(run, { maxLength: 200, size: 'max' }), (runs) => {
    const output = runs.map(([line, times]) => `${line}\n`.repeat(times)).join('');
    expect(failureExcerpt(output).length).toBeLessThanOrEqual(2_500);
  });
  fc.assert(property, { seed: 1 });
});
