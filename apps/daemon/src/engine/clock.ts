import type { Standing } from '@ralphd/core';
import type { Store } from '../store/index.ts';
import { limitsFor } from './loop-view.ts';

/** Timers don't count the time that a laptop sleeps, so a long wait is many short ones against the wall clock. */
export const heartbeatMs = 3000;

/** Wakes a live loop, and counts the time that it works. */
export class Clock {
  private timer: NodeJS.Timeout | undefined;
  /** Winding leaves this alone, or a busy loop would put its heartbeat off for ever. */
  private nextBeat: number | null = null;
  private uncountedSince: number | null = null;

  constructor(
    private readonly store: Store,
    private readonly loopId: string,
    private readonly ring: () => void,
  ) {}

  /** Rings at the next heartbeat, or sooner if a wait or the time budget ends first. */
  wind({ state, resumesAt }: Standing): void {
    const works = state !== 'paused' && state !== 'waiting';
    const loop = this.store.loops.get(this.loopId);
    const waits = [
      (resumesAt ?? 0) - Date.now(),
      (loop.backOff?.until ?? 0) - Date.now(),
      works ? (limitsFor(loop).maxTimeMs ?? 0) - loop.workedMs : 0,
    ];
    this.uncountedSince = works ? (this.uncountedSince ?? performance.now()) : null;
    this.nextBeat ??= performance.now() + heartbeatMs;
    const untilBeat = Math.max(this.nextBeat - performance.now(), 0);
    this.stop();
    this.timer = setTimeout(
      () => {
        this.nextBeat = null;
        this.ring();
      },
      Math.min(untilBeat, ...waits.filter((wait) => wait > 0).map((wait) => wait + 1)),
    );
  }

  /** For a ring that ended in no tick. */
  ringAgain(): void {
    this.stop();
    this.timer = setTimeout(this.ring, heartbeatMs);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  /** A gap far longer than a heartbeat was sleep, not work. */
  countTime(): void {
    const elapsed = this.uncountedSince === null ? 0 : Math.round(performance.now() - this.uncountedSince);
    if (elapsed < 250) return;
    this.uncountedSince = performance.now();
    const { workedMs } = this.store.loops.get(this.loopId);
    this.store.loops.update(this.loopId, { workedMs: workedMs + Math.min(elapsed, 3 * heartbeatMs) });
  }
}
