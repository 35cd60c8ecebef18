import type { LoopDetail } from '@ralphd/contracts';
import type { ReactNode } from 'react';
import { Meter } from '../kit/panel.tsx';
import { capitalize, formatDuration } from '../text/format.ts';

export function ActivityTimes({ times }: { times: LoopDetail['timeByActivity'] }): ReactNode {
  const longestFirst = Object.entries(times)
    .filter(([, ms]) => ms > 0)
    .toSorted(([, a], [, b]) => b - a);
  const total = longestFirst.reduce((sum, [, ms]) => sum + ms, 0);
  if (total === 0) return <p className="text-muted">No activity has been timed yet.</p>;
  return (
    <ul className="grid gap-1.5">
      {longestFirst.map(([activity, ms]) => (
        <li key={activity} className="grid grid-cols-[6.5rem_1fr_3.75rem] items-center gap-2">
          <span className="text-muted">{capitalize(activity)}</span>
          <Meter label={`Share of time spent ${activity}`} value={ms} max={total} />
          <span className="text-right tabular-nums">{formatDuration(ms)}</span>
        </li>
      ))}
    </ul>
  );
}
