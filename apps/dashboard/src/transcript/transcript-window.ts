import type { TranscriptPage } from '@ralphd/contracts';

/** The stretch of a transcript that is in memory: pages with no gap between them. */
export interface TranscriptWindow {
  pages: TranscriptPage[];
  start: number;
  end: number;
  /** `live`: new pages are added as they come. `behind`: more follows, to be read on request. */
  tail: 'live' | 'behind' | 'finished';
}

export const mostEntries = 3000;
/** A cursor counts the log's bytes. */
const mostBytes = 16_000_000;

function windowOf(pages: TranscriptPage[], tail: 'live' | 'behind'): TranscriptWindow {
  const last = pages.at(-1);
  return { pages, start: pages[0]?.start ?? 0, end: last?.end ?? 0, tail: last?.finished ? 'finished' : tail };
}

/** Drops pages from one side until the rest fits. Two always stay: the one being read and the one just added. */
function fitted(pages: TranscriptPage[], drop: 'oldest' | 'newest'): TranscriptPage[] {
  let entries = 0;
  let bytes = 0;
  const kept = (drop === 'oldest' ? pages.toReversed() : pages).filter((page, index) => {
    const fits = index < 2 || (entries < mostEntries && bytes < mostBytes);
    entries += Math.max(1, page.entries.length);
    bytes += page.end - page.start;
    return fits;
  });
  return drop === 'oldest' ? kept.toReversed() : kept;
}

export function openWindow(page: TranscriptPage, tail: 'live' | 'behind'): TranscriptWindow {
  return windowOf([page], tail);
}

/** A page that no longer meets the window's edge was asked for before the window moved, and is dropped. */
export function withOlder(window: TranscriptWindow, page: TranscriptPage): TranscriptWindow {
  if (page.end !== window.start) return window;
  const pages = fitted([page, ...window.pages], 'newest');
  return windowOf(pages, window.tail === 'live' && pages.length > window.pages.length ? 'live' : 'behind');
}

export function withNewer(window: TranscriptWindow, page: TranscriptPage): TranscriptWindow {
  if (page.start !== window.end) return window;
  return windowOf(fitted([...window.pages, page], 'oldest'), page.end === page.start ? 'live' : 'behind');
}

/** What a reader who has scrolled up is looking at is never taken away: the window falls behind instead. */
export function withLive(window: TranscriptWindow, page: TranscriptPage, atBottom: boolean): TranscriptWindow {
  if (window.tail !== 'live' || page.start < window.end) return window;
  // After a jump the window moves on, and reading backward from there fills the gap.
  const pages = page.start > window.end ? [page] : fitted([...window.pages, page], 'oldest');
  return atBottom || pages.length > window.pages.length ? windowOf(pages, 'live') : { ...window, tail: 'behind' };
}
