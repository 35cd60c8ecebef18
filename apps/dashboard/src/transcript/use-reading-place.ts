import type { Virtualizer } from '@tanstack/react-virtual';
import { useLayoutEffect, useRef } from 'react';
import type { Row } from './rows.ts';

/** Stays at the end while following, and otherwise on the row being read, as pages come and go. */
export function useReadingPlace(
  virtualizer: Virtualizer<HTMLElement, Element>,
  rows: Row[],
  following: { current: boolean },
): void {
  const firstRow = useRef<Row>(undefined);
  useLayoutEffect(() => {
    const before = firstRow.current;
    firstRow.current = rows[0];
    if (following.current) return virtualizer.scrollToEnd();
    // The virtualizer holds its place by key, and the first row loses its key when an older page completes it.
    const index = rows.findIndex((row) => row.cursors.includes(before?.cursors[0] ?? -1));
    const lostPlace = index > 0 && rows[index]?.key !== before?.key && (virtualizer.range?.startIndex ?? 0) < index;
    if (lostPlace) virtualizer.scrollToIndex(index, { align: 'start' });
  }, [rows, virtualizer, following]);
}
