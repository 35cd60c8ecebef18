import { EventEmitter } from 'node:events';
import type { StateEvent } from '@ralphd/contracts';

interface Messages {
  /** Committed, and in order. */
  events: [events: StateEvent[]];
  /** What a loop's lanes are doing has changed. */
  lanes: [loopId: string];
  /** An iteration's log has grown, or its agent has ended. */
  output: [iterationId: number];
}

export type Bus = EventEmitter<Messages>;

export function createBus(): Bus {
  // Every open dashboard listens.
  return new EventEmitter<Messages>().setMaxListeners(0);
}
