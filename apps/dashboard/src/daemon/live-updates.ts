import type { LaneActivity, Loop, StateEvent } from '@ralphd/contracts';
import type { Query } from '@tanstack/react-query';
import { queries } from './queries.ts';
import { touches } from './staleness.ts';

const gatherMs = 60;
const stale = new Set<Query>();
let refreshing = false;

/** A burst of events costs each query one read, and a read is never cut short by the next burst. */
export async function applyEvents(events: StateEvent[]): Promise<void> {
  for (const query of queries.getQueryCache().getAll()) {
    if (events.some((event) => touches(event, query.queryKey))) stale.add(query);
  }
  if (refreshing) return;
  refreshing = true;
  while (stale.size > 0) {
    await new Promise((resolve) => setTimeout(resolve, gatherMs));
    const batch = new Set(stale);
    stale.clear();
    // A read that is under way may have begun before the event.
    await Promise.allSettled([...batch].map((query) => query.promise));
    await queries.invalidateQueries({ predicate: (query) => batch.has(query) });
  }
  refreshing = false;
}

export function applyLanes(loopId: string, lanes: LaneActivity[]): void {
  const withLanes = (loop: Loop): Loop => (loop.id === loopId ? { ...loop, lanes } : loop);
  queries.setQueriesData<Loop>({ queryKey: ['getLoop', { loopId }] }, (loop) => loop && withLanes(loop));
  queries.setQueriesData<Loop[]>({ queryKey: ['listLoops', { live: true }] }, (loops) => loops?.map(withLanes));
}
