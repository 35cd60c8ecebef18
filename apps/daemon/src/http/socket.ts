import type { WebSocket } from '@fastify/websocket';
import { ClientMessage, type ServerMessage, type StateEvent } from '@ralphd/contracts';
import { attempt, throttle } from 'es-toolkit';
import type { Daemon } from '../commands/handlers.ts';

/** A client this far behind is dropped. It comes back, and resumes from what it last saw. */
const mostBuffered = 16 << 20;
const mostFollowed = 64;
const frameMs = 25;
const replayBatch = 1000;

export function serveSocket({ store, bus, board, transcripts }: Daemon, socket: WebSocket): void {
  const send = (message: ServerMessage): void => {
    if (socket.bufferedAmount > mostBuffered) socket.terminate();
    else socket.send(JSON.stringify(message));
  };

  let watching = false;
  const onEvents = (events: StateEvent[]): void => {
    if (watching) send({ type: 'events', events, seq: events.at(-1)?.seq ?? 0 });
  };
  const watch = (after = store.events.lastSeq()): void => {
    // The store is synchronous, so nothing can fall between the replay and the live events.
    for (let seq = Math.min(after, store.events.lastSeq()), more = true; more && socket.readyState === socket.OPEN; ) {
      const events = store.events.after(seq, replayBatch);
      seq = events.at(-1)?.seq ?? seq;
      more = events.length === replayBatch;
      send({ type: 'events', events, seq });
    }
    watching = true;
  };

  const busyLoops = new Set<string>();
  const sendLanes = throttle(() => {
    for (const loopId of busyLoops) send({ type: 'lanes', loopId, lanes: board.of(loopId) });
    busyLoops.clear();
  }, 4 * frameMs);
  const onLanes = (loopId: string): void => {
    busyLoops.add(loopId);
    if (watching) sendLanes();
  };

  const followers = new Map<number, { after: number; reading: boolean; behind: boolean }>();
  const onOutput = async (iterationId: number): Promise<void> => {
    const follower = followers.get(iterationId);
    if (!follower) return;
    follower.behind = true;
    if (follower.reading) return;
    follower.reading = true;
    while (follower.behind && followers.get(iterationId) === follower) {
      follower.behind = false;
      const page = await transcripts.page(iterationId, { after: follower.after, catchUp: true }).catch(() => null);
      if (followers.get(iterationId) !== follower) break;
      if (!page || page.finished) followers.delete(iterationId);
      if (!page || (page.end === follower.after && !page.finished)) continue;
      send({ type: 'transcript', iterationId, page });
      Object.assign(follower, { after: page.end, behind: true });
      // A big page means a flood, which must not take all of the daemon's time.
      await new Promise((resolve) => setTimeout(resolve, page.end - page.start > 32_768 ? 8 * frameMs : frameMs));
    }
    follower.reading = false;
  };

  socket.on('message', (data) => {
    const [, message] = attempt(() => ClientMessage.parse(JSON.parse(String(data))));
    if (!message) socket.close(1003, 'Not a message of this API');
    else if (message.type === 'watch') watch(message.after);
    else if (message.type === 'unfollow') followers.delete(message.iterationId);
    else if (followers.size < mostFollowed) {
      followers.set(message.iterationId, { after: message.after, reading: false, behind: false });
      void onOutput(message.iterationId);
    }
  });
  bus.on('events', onEvents).on('lanes', onLanes).on('output', onOutput);
  socket.on('close', () => {
    bus.off('events', onEvents).off('lanes', onLanes).off('output', onOutput);
    sendLanes.cancel();
    followers.clear();
  });
}
