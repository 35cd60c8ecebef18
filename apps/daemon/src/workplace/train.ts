import type { Revision } from '@ralphd/workspace';

function deferred<Value>(): { promise: Promise<Value>; resolve(value: Value): void } {
  let resolve: (value: Value) => void = () => {};
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** One try at landing. A car that is derailed is over; its work joins again as a new one. */
export interface Car {
  /** What it must be built on: the head, or what the car ahead hopes to land. Null if it was derailed meanwhile. */
  parent: Promise<Revision | null>;
  /** Whether that parent is, or became, the head. */
  parentLanded: Promise<boolean>;
  /** Aborts when something ahead has failed, or the branch has moved. */
  derailed: AbortSignal;
  /** Lets the next car build on this. */
  offer(candidate: Revision): void;
  /** With the new head if it landed. Without, the cars behind it are derailed. Only the first call counts. */
  leave(landed?: Revision): void;
}

interface Seat {
  candidate: ReturnType<typeof deferred<Revision | null>>;
  landed: ReturnType<typeof deferred<boolean>>;
  derail: AbortController;
}

/** A merge train: each lane checks its work on top of what is queued ahead of it, side by side. */
export class Train {
  private seats: Seat[] = [];

  constructor(private current: Revision) {}

  get head(): Revision {
    return this.current;
  }

  join(): Car {
    const ahead = this.seats.at(-1);
    const seat: Seat = { candidate: deferred(), landed: deferred(), derail: new AbortController() };
    this.seats.push(seat);
    return {
      parent: ahead?.candidate.promise ?? Promise.resolve(this.current),
      parentLanded: ahead?.landed.promise ?? Promise.resolve(true),
      derailed: seat.derail.signal,
      offer: seat.candidate.resolve,
      leave: (landed) => {
        const place = this.seats.indexOf(seat);
        if (place < 0) return;
        if (!landed) return this.derailFrom(place);
        this.current = landed;
        this.seats.splice(place, 1);
        seat.landed.resolve(true);
      },
    };
  }

  /** The branch was moved by something other than a landing. */
  reset(head: Revision): void {
    this.current = head;
    this.derailFrom(0);
  }

  private derailFrom(place: number): void {
    for (const { candidate, landed, derail } of this.seats.splice(place)) {
      derail.abort();
      candidate.resolve(null);
      landed.resolve(false);
    }
  }
}
