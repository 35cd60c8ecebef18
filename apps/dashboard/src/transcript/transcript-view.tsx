import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { ArrowDown, MessageSquareDashed } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState, type WheelEvent } from 'react';
import { Button } from '../kit/button.tsx';
import { ScrollArea } from '../kit/scroll-area.tsx';
import { Empty, Failure, Loading } from '../kit/states.tsx';
import { VirtualRows } from '../kit/virtual-list.tsx';
import { estimateHeight, type Row, toRows } from './rows.ts';
import { type Folds, TranscriptRow } from './transcript-row.tsx';
import { useReadingPlace } from './use-reading-place.ts';
import { useTranscript } from './use-transcript.ts';

const readAheadPx = 600;
const bottomPx = 40;

interface TranscriptViewProps {
  iterationId: number;
  /** A search hit to open at, and to mark. */
  cursor: number | undefined;
  /** Asks for a fresh view of the end. */
  onReopen: () => void;
}

export function TranscriptView({ iterationId, cursor, onReopen }: TranscriptViewProps): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const atBottom = useRef(cursor === undefined);
  const [scrolledUp, setScrolledUp] = useState(false);
  const { window, error, retry, extend } = useTranscript(iterationId, cursor, atBottom);
  const rows = useMemo(() => toRows(window?.pages ?? [], cursor), [window?.pages, cursor]);
  const folds = useFolds();
  const live = window?.tail === 'live';
  const renderRow = useCallback(
    (row: Row): ReactNode => {
      const isMatch = cursor !== undefined && row.cursors.includes(cursor);
      return (
        <div className={clsx('px-4', isMatch && 'bg-accent/10')}>
          <TranscriptRow row={row} folds={folds} startsOpen={isMatch} live={live} />
        </div>
      );
    },
    [cursor, folds, live],
  );

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => estimateHeight(rows[index]),
    overscan: 4,
    paddingStart: 8,
    paddingEnd: 8,
    anchorTo: 'end',
    scrollEndThreshold: bottomPx,
  });
  useReadingPlace(virtualizer, rows, atBottom);

  const measure = (): { above: number; below: number; height: number } => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    return { above: scrollTop, below: scrollHeight - scrollTop - clientHeight, height: scrollHeight };
  };
  const readOn = (): void => {
    const { above, below } = measure();
    if (below < readAheadPx) extend('newer');
    if (above < readAheadPx) extend('older');
  };
  useEffect(readOn);

  // Only the reader ends the following. Rows that come and go also scroll, but they change the height too.
  const last = useRef({ above: 0, height: 0 });
  const onScroll = (): void => {
    const { above, below, height } = measure();
    if (below <= bottomPx) atBottom.current = window?.tail !== 'behind';
    else if (above < last.current.above && height === last.current.height) atBottom.current = false;
    last.current = { above, height };
    setScrolledUp(!atBottom.current);
    readOn();
  };
  const onWheel = ({ deltaY }: WheelEvent): void => {
    if (deltaY < 0 && measure().above > 0) atBottom.current = false;
  };

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <Failure error={error} onRetry={retry} />
      <ScrollArea
        ref={scroller}
        label="Transcript entries"
        onScroll={onScroll}
        onWheel={onWheel}
        className="flex-1 [overflow-anchor:none]"
      >
        {!window && !error && <Loading />}
        {window?.start === 0 && rows.length === 0 && (
          <Empty
            icon={MessageSquareDashed}
            title={window.tail === 'finished' ? 'The agent printed nothing' : 'Waiting for the agent to speak'}
          />
        )}
        <VirtualRows virtualizer={virtualizer} items={rows}>
          {renderRow}
        </VirtualRows>
      </ScrollArea>
      {(scrolledUp || window?.tail === 'behind') && (
        <Button
          icon={ArrowDown}
          className="absolute right-4 bottom-3"
          onClick={() => (window?.tail === 'behind' ? onReopen() : virtualizer.scrollToEnd())}
        >
          Jump to the end
        </Button>
      )}
    </div>
  );
}

/** Kept here, since a row that scrolls out of view is unmounted. */
function useFolds(): Folds {
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  return useMemo(
    () => ({
      isToggled: (key) => toggled.has(key),
      toggle(key) {
        const next = new Set(toggled);
        if (!next.delete(key)) next.add(key);
        setToggled(next);
      },
    }),
    [toggled],
  );
}
