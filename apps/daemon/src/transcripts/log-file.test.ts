import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { scratchFolder, seededDice } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { allLines, readLines, startOfLine } from './lines.ts';
import { compressLog, readEnd, withLog } from './log-file.ts';

const megabyte = 1 << 20;

function logWith(content: string | Buffer): string {
  const path = join(scratchFolder(), 'stdout.log');
  writeFileSync(path, content);
  return path;
}

test.each([0, 1, megabyte, 2 * megabyte + 7])(
  'compression keeps each of %i bytes, for gunzip and for a read at any place',
  async (size) => {
    const bytes = randomBytes(size);
    const path = logWith(bytes);
    const dice = seededDice(size);

    await compressLog(path);

    expect(readdirSync(dirname(path)).sort()).toEqual(['stdout.log.gz', 'stdout.log.index']);
    expect(gunzipSync(readFileSync(`${path}.gz`)).equals(bytes)).toBe(true);
    await withLog(path, async (log) => {
      for (const start of [0, megabyte - 1, size, size + 5, ...Array.from({ length: 8 }, () => dice.below(size + 1))]) {
        const length = dice.below(2 * megabyte);
        expect((await log.read(start, length)).equals(bytes.subarray(start, start + length))).toBe(true);
      }
    });
  },
);

test('a reader that has a log open reads on while it is compressed', async () => {
  const path = logWith('one\ntwo\n');

  await withLog(path, async (log) => {
    await compressLog(path);
    expect((await log.read(4, 100)).toString()).toBe('two\n');
  });
  expect(await readEnd(path, 4)).toBe('two\n');
});

test('a log that is gone reads as empty', async () => {
  expect(await readEnd(join(scratchFolder(), 'stdout.log'), 100)).toBe('');
});

test('half a line is held back until the log is final', async () => {
  await withLog(logWith('one\ntw'), async (log) => {
    expect(await readLines(log, 0, 100, false)).toMatchObject({ end: 4 });
    expect(await readLines(log, 4, 100, false)).toBeNull();
    expect((await readLines(log, 4, 100, true))?.bytes.toString()).toBe('tw');
  });
});

test('a line longer than a read comes whole, with no character cut', async () => {
  await withLog(logWith('🎉🎉🎉\nnext\n'), async (log) => {
    expect((await readLines(log, 0, 3, false))?.bytes.toString()).toBe('🎉🎉🎉\n');
    expect([await startOfLine(log, 7), await startOfLine(log, 15)]).toEqual([0, 13]);
  });
});

test('of a huge line only the start is read, and the lines after it are not lost', async () => {
  let text = '';
  await withLog(logWith(`first\n${'x'.repeat(9 * megabyte)}\nlast`), async (log) => {
    for await (const bytes of allLines(log)) text += bytes.toString();
  });

  expect(text.replace(/x{100,20000}/, 'X')).toBe(
    `first\nX… (a line of ${9 * megabyte + 1} bytes; the raw log has all of it)\nlast`,
  );
});
