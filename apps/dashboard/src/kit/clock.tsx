import { type ReactNode, useEffect, useState } from 'react';
import { formatDuration, formatMoment, formatRelative } from '../text/format.ts';

/** The time, renewed every `everyMs`; null for a view that has stopped moving. */
export function useNow(everyMs: number | null): number {
  const [, tick] = useState(0);
  useEffect(() => {
    if (everyMs === null) return;
    const timer = setInterval(() => tick(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

/** "5m ago" or "in 2h". */
export function When({ at }: { at: number }): ReactNode {
  const now = useNow(Math.abs(Date.now() - at) < 60_000 ? 1000 : 20_000);
  return (
    <time dateTime={new Date(at).toISOString()} title={formatMoment(at)} className="whitespace-nowrap tabular-nums">
      {formatRelative(at, now)}
    </time>
  );
}

export function Elapsed({ from, to }: { from: number; to: number | null }): ReactNode {
  const now = useNow(to === null ? 1000 : null);
  return <span className="whitespace-nowrap tabular-nums">{formatDuration((to ?? now) - from)}</span>;
}
