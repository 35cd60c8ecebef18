import type { AgentFailure } from '@ralphd/contracts';

const second = 1000;
const minute = 60 * second;

/** Doubles with each failure in a row. `jitter` is in [0, 1), and spreads loops that failed together. */
function growing(first: number, longest: number, failures: number, jitter: number): number {
  return Math.round(Math.min(first * 2 ** failures, longest) * (1 + jitter / 4));
}

export function backOffMs(cause: 'overload' | 'crash', failures: number, jitter: number): number {
  return cause === 'overload'
    ? growing(2 * second, 5 * minute, failures, jitter)
    : growing(second / 4, minute, failures, jitter);
}

/** When a held agent gets its single probe. A reset that has already passed wasn't true, so it isn't trusted. */
export function nextProbeAt(failure: AgentFailure, failedProbes: number, now: number, jitter: number): number {
  if (failure.kind !== 'usage-limit') return now + growing(2 * minute, 30 * minute, failedProbes, jitter);
  if (failure.resetsAt !== undefined && failure.resetsAt > now) {
    return failure.resetsAt + growing(2 * second, 10 * minute, failedProbes * 3, jitter);
  }
  return now + growing(30 * second, 30 * minute, failedProbes, jitter);
}
