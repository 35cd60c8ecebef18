import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, type LiveConnection, openLiveConnection } from '@ralphd/client';
import { type Judgment, type LaneActivity, type LoopDetail, type StateEvent, UserError } from '@ralphd/contracts';
import WebSocket from 'ws';
import type { Daemon, RunningDaemon } from '../daemon/daemon.ts';

const eventsPerPage = 1000;
/** Cost changes without an event. */
const refreshMs = 2000;
/** A burst of events costs the daemon one read. A change of the loop's state doesn't wait for it. */
const settleMs = 200;
const searchMs = 300;

export type Sighting =
  /** `events` are those since the last sighting. */
  | { type: 'seen'; client: Client; loop: LoopDetail; events: StateEvent[]; judgments: Judgment[] }
  | { type: 'lost'; since: number };

/**
 * Yields the loop now and after each change, across restarts of the daemon, even on another port.
 * The socket only says when to read, so nothing depends on when it opened.
 */
export async function* watchLoop(
  daemon: Daemon,
  loopId: string,
  options: { after: number; onLanes: (lanes: LaneActivity[]) => void },
): AsyncGenerator<Sighting, never> {
  let { after } = options;
  let changed = new AbortController();
  let moved = new AbortController();
  let lostAt: number | undefined;

  const listen = ({ connection, status }: RunningDaemon): LiveConnection =>
    openLiveConnection(connection, {
      WebSocket,
      after: status.seq,
      onEvents(events) {
        const own = events.filter((event) => (event.loopId ?? loopId) === loopId);
        if (own.length > 0) changed.abort();
        if (own.some(({ topic }) => topic === 'loop')) moved.abort();
      },
      onLanes: (id, lanes) => id === loopId && options.onLanes(lanes),
      onConnection: () => changed.abort(),
    });

  for (;;) {
    const running = await daemon.find().catch(() => null);
    if (running) {
      const socket = listen(running);
      try {
        for (;;) {
          [changed, moved] = [new AbortController(), new AbortController()];
          const sighting = await read(running.client, loopId, after);
          after = sighting.events.at(-1)?.seq ?? after;
          lostAt = undefined;
          yield sighting;
          await sleep(settleMs, undefined, { signal: moved.signal }).catch(() => {});
          await sleep(refreshMs, undefined, { signal: changed.signal }).catch(() => {});
        }
      } catch (error) {
        // Anything else is a daemon that went away, perhaps in mid-answer.
        if (error instanceof UserError && error.kind === 'not-found') throw error;
      } finally {
        socket.close();
      }
    }
    lostAt ??= Date.now();
    yield { type: 'lost', since: lostAt };
    await sleep(searchMs);
  }
}

/** The loop is read before its events, so an ended loop comes with all of them. */
async function read(client: Client, loopId: string, after: number): Promise<Extract<Sighting, { type: 'seen' }>> {
  const loop = await client.getLoop({ loopId });
  const events: StateEvent[] = [];
  let page: StateEvent[];
  do {
    page = await client.listEvents({ loopId, after: events.at(-1)?.seq ?? after, limit: eventsPerPage });
    events.push(...page);
  } while (page.length === eventsPerPage);
  const judgments = loop.openJudgments > 0 ? await client.listJudgments({ loopId }) : [];
  return { type: 'seen', client, loop, events, judgments: judgments.toSorted((a, b) => a.id - b.id) };
}
