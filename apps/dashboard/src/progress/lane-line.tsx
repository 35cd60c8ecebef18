import type { LaneActivity } from '@ralphd/contracts';
import type { ReactNode } from 'react';
import { When } from '../kit/clock.tsx';
import { capitalize } from '../text/format.ts';

/** What one lane's agent is doing now, and how long it has been silent. */
export function LaneLine({ lane }: { lane: LaneActivity }): ReactNode {
  return (
    <span className="flex flex-wrap items-baseline gap-x-2">
      <span className="font-medium text-accent sm:min-w-16">{capitalize(lane.activity)}</span>
      <span className="flex-1 truncate sm:max-w-2/5 sm:flex-initial">{lane.title}</span>
      <span className="flex basis-full items-baseline justify-between gap-3 text-xs text-muted sm:flex-1">
        <span className="truncate font-mono">{lane.preview}</span>
        <span className="shrink-0">
          output <When at={lane.lastOutputAt} />
        </span>
      </span>
    </span>
  );
}
