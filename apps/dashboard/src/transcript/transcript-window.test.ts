import type { TranscriptPage } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import { mostEntries, openWindow, type TranscriptWindow, withLive, withNewer, withOlder } from './transcript-window.ts';

function page(start: number, end: number, finished = false): TranscriptPage {
  const entries = Array.from({ length: end - start }, (_, index) => ({
    at: start + index,
    entry: { type: 'raw', text: '' } as const,
  }));
  return { entries, start, end, finished };
}

const cursors = (window: TranscriptWindow) => window.pages.flatMap((held) => held.entries.map(({ at }) => at));

test('following a long transcript keeps only its end in memory', () => {
  let window = openWindow(page(0, 100), 'live');
  for (let at = 100; at < 100_000; at += 100) window = withLive(window, page(at, at + 100), true);
  expect(window).toMatchObject({ start: 100_000 - mostEntries, end: 100_000, tail: 'live' });
  expect(cursors(window)).toHaveLength(mostEntries);
});

test('a reader who has scrolled up keeps their place while the agent floods', () => {
  let window = openWindow(page(0, 100), 'live');
  for (let at = 100; at < 10_000; at += 100) window = withLive(window, page(at, at + 100), false);
  expect(window).toMatchObject({ start: 0, end: mostEntries, tail: 'behind' });
});

test('the gap before a live page that jumped is filled by reading backward', () => {
  const jumped = withLive(openWindow(page(0, 2), 'live'), page(5, 7), true);
  expect(cursors(withOlder(jumped, page(0, 5)))).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test('a reader who has scrolled up reads through a gap, and then follows again', () => {
  const behind = withLive(openWindow(page(0, 2), 'live'), page(5, 7), false);
  const caughtUp = withNewer(withNewer(behind, page(2, 7)), page(7, 7));
  expect(cursors(withLive(caughtUp, page(7, 8), true))).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});

test('a repeated or outdated page changes nothing', () => {
  const window = openWindow(page(10, 20), 'live');
  expect(withLive(window, page(15, 20), true)).toBe(window);
  expect(withOlder(window, page(0, 5))).toBe(window);
  expect(withNewer(window, page(25, 30))).toBe(window);
});

test('paging far back lets go of the end, which can then be read again', () => {
  let window = openWindow(page(9900, 10_000, true), 'live');
  expect(withOlder(window, page(9800, 9900)).tail).toBe('finished');
  for (let at = 9900; at > 0; at -= 100) window = withOlder(window, page(at - 100, at));
  expect(window).toMatchObject({ start: 0, end: mostEntries, tail: 'behind' });
});
