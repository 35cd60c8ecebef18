import type { TranscriptPage } from '@ralphd/contracts';
import { type RefObject, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { client } from '../daemon/client.ts';
import { useLive } from '../daemon/live.tsx';
import { openWindow, type TranscriptWindow, withLive, withNewer, withOlder } from './transcript-window.ts';

interface TranscriptSource {
  window: TranscriptWindow | undefined;
  error: Error | null;
  retry: () => void;
  /** Reads the page next to one edge. Call it freely: one read runs at a time. */
  extend: (edge: 'older' | 'newer') => void;
}

/** A hidden tab draws no frames, so what waits for one is bounded too. */
const mostWaitingPages = 200;

/** Opens a transcript at a cursor, or else at its end, and follows it while the window holds its end. */
export function useTranscript(
  iterationId: number,
  cursor: number | undefined,
  atBottom: RefObject<boolean>,
): TranscriptSource {
  const { socket, lost } = useLive();
  const [window, setWindow] = useState<TranscriptWindow>();
  const [error, setError] = useState<Error | null>(null);
  const reading = useRef(false);

  const read = useCallback(
    async (
      place: { after?: number; before?: number },
      apply: (current: TranscriptWindow | undefined, page: TranscriptPage) => TranscriptWindow | undefined,
    ) => {
      if (reading.current) return;
      reading.current = true;
      try {
        const page = await client.readTranscript({ iterationId, ...place });
        setWindow((current) => apply(current, page));
      } catch (failure) {
        setError(failure as Error);
      }
      reading.current = false;
    },
    [iterationId],
  );

  useEffect(() => {
    if (!window && !error)
      void read({ after: cursor }, (_, page) => openWindow(page, cursor === undefined ? 'live' : 'behind'));
  }, [window, error, cursor, read]);

  useEffect(() => {
    if (!lost) setError(null);
  }, [lost]);

  const endNow = useEffectEvent(() => window?.end ?? 0);
  const isLive = window?.tail === 'live';
  useEffect(() => {
    if (!socket || !isLive) return;
    let waiting: TranscriptPage[] = [];
    let frame = 0;
    const draw = (): void => {
      const [pages, following] = [waiting, atBottom.current];
      waiting = [];
      setWindow((current) => current && pages.reduce((grown, page) => withLive(grown, page, following), current));
    };
    const unfollow = socket.follow(iterationId, endNow(), (page) => {
      if (waiting.push(page) === 1) frame = requestAnimationFrame(draw);
      else if (waiting.length >= mostWaitingPages) draw();
    });
    return () => {
      cancelAnimationFrame(frame);
      unfollow();
    };
  }, [socket, isLive, iterationId, atBottom]);

  const extend = (edge: 'older' | 'newer'): void => {
    if (!window || error) return;
    if (edge === 'older' && window.start > 0)
      void read({ before: window.start }, (current, page) => current && withOlder(current, page));
    if (edge === 'newer' && window.tail === 'behind')
      void read({ after: window.end }, (current, page) => current && withNewer(current, page));
  };
  return { window, error, retry: () => setError(null), extend };
}
