import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '@ralphd/contracts';
import type { Store } from '../store/index.ts';
import { Clock, heartbeatMs } from './clock.ts';
import type { Disk } from './disk.ts';
import { recordResult } from './record-result.ts';
import { keyOf, type Start, type StepControl, type StepResult } from './start.ts';
import { type Effects, tick } from './tick.ts';

/** The I/O that the engine asks for. */
export interface Steps {
  /** Never rejects: a failure is a `fault`. */
  run(start: Start, control: StepControl): Promise<StepResult>;
  /** Called now and then for a live loop, to notice edits to its control files. */
  look(loopId: string): Promise<void>;
  /** The loop has ended, and none of its steps is running. */
  release(loopId: string): Promise<void>;
}

interface Running {
  start: Start;
  abort: AbortController;
  done: Promise<void>;
}

const diskFull: StepResult = { kind: 'fault', message: 'The disk is full.', fatal: false };

/** An agent or a check that couldn't write its files says nothing about the task. */
const spoiltByFullDisk: StepResult['kind'][] = ['worked', 'red', 'setup-failed', 'refused', 'fault'];

/** Commands, finished steps and timers all come in through `apply`. */
export class Engine {
  private readonly running = new Map<string, Running>();
  /** One for each live loop. */
  private readonly clocks = new Map<string, Clock>();
  /** Per suspended loop: how many callers are keeping it so. */
  private readonly suspended = new Map<string, number>();
  private closing = false;

  constructor(
    private readonly store: Store,
    private readonly steps: Steps,
    private readonly disk: Disk,
  ) {}

  /** Makes a change and ticks the loop in one transaction. Steps start and end only after it has committed. */
  apply<Result = void>(loopId: string, change?: () => Result): Result {
    const { result, effects } = this.store.transaction(() => {
      const changed = change?.() as Result;
      this.clocks.get(loopId)?.countTime();
      return {
        result: changed,
        effects: this.closing || this.suspended.has(loopId) ? null : tick(this.store, loopId, Date.now()),
      };
    });
    if (effects) this.carryOut(loopId, effects);
    return result;
  }

  /** For a change that may free any loop, such as a lifted hold. */
  applyToAll(change?: () => void): void {
    if (change) this.store.transaction(change);
    for (const { id } of this.store.loops.live()) this.apply(id);
  }

  /** Ends a loop's steps, or some of them, and waits until their work is saved. */
  async interrupt(loopId: string, chosen: (start: Start) => boolean = () => true): Promise<void> {
    const steps = [...this.running.values()].filter(({ start }) => start.loopId === loopId && chosen(start));
    for (const { abort } of steps) abort.abort();
    await Promise.all(steps.map(({ done }) => done));
  }

  /** Interrupts a loop's steps, or some of them, and starts none until `work` is done. */
  async suspend(loopId: string, work: () => Promise<void>, chosen?: (start: Start) => boolean): Promise<void> {
    this.suspended.set(loopId, (this.suspended.get(loopId) ?? 0) + 1);
    try {
      await this.interrupt(loopId, chosen);
      await work();
    } finally {
      const others = (this.suspended.get(loopId) ?? 1) - 1;
      if (others > 0) this.suspended.set(loopId, others);
      else this.suspended.delete(loopId);
      this.apply(loopId);
    }
  }

  /** Loops stay live, and go on when the daemon next starts. */
  async close(): Promise<void> {
    this.closing = true;
    for (const clock of this.clocks.values()) clock.stop();
    await Promise.all(this.store.loops.live().map(({ id }) => this.interrupt(id)));
  }

  private carryOut(loopId: string, { starts, ends, standing }: Effects): void {
    for (const taskId of ends) this.running.get(keyOf({ loopId, taskId }))?.abort.abort();
    for (const start of starts) this.launch(start);
    if (standing) {
      const clock = this.clocks.get(loopId) ?? new Clock(this.store, loopId, () => void this.beat(loopId));
      this.clocks.set(loopId, clock);
      clock.wind(standing);
      return;
    }
    this.clocks.get(loopId)?.stop();
    this.clocks.delete(loopId);
    this.interrupt(loopId)
      .then(() => this.steps.release(loopId))
      .catch(report);
  }

  private launch(start: Start): void {
    const key = keyOf(start);
    const abort = new AbortController();
    const control: StepControl = {
      signal: abort.signal,
      apply: (change) => this.apply(start.loopId, change),
      liftHold: () => this.liftHold(start),
    };
    const earlier = this.running.get(key)?.done;
    const running: Running = {
      start,
      abort,
      done: Promise.resolve(earlier)
        .then(() => (this.disk.isFull() ? diskFull : this.steps.run(start, control)))
        .then((result) => this.finish(start, result))
        .finally(() => this.running.get(key) === running && this.running.delete(key)),
    };
    this.running.set(key, running);
  }

  /** A result that can't be written waits here until it can. */
  private async finish(start: Start, given: StepResult): Promise<void> {
    for (;;) {
      const result = this.disk.isFull() && spoiltByFullDisk.includes(given.kind) ? diskFull : given;
      try {
        return this.apply(start.loopId, () => recordResult(this.store, start, result, Date.now()));
      } catch (error) {
        report(error);
        if (this.closing) return;
        await sleep(heartbeatMs);
      }
    }
  }

  private liftHold(start: Start): void {
    const hold = this.store.holds.list().find(({ probe }) => probe === keyOf(start));
    if (!hold) return;
    this.applyToAll(() => {
      this.store.holds.remove(hold.id);
      this.store.events.add(start.loopId, { topic: 'hold', level: 'good', text: `${hold.agent} is back.` });
    });
  }

  private async beat(loopId: string): Promise<void> {
    if (this.disk.isFull()) await this.interrupt(loopId, ({ step }) => step.kind === 'agent');
    await this.steps.look(loopId).catch(report);
    if (this.closing || !this.clocks.has(loopId)) return;
    try {
      this.apply(loopId);
    } catch (error) {
      report(error);
      this.clocks.get(loopId)?.ringAgain();
    }
  }
}

function report(error: unknown): void {
  console.error(`The engine could not go on just now: ${describeError(error)}`, error);
}
