import {
  type ClientMessage,
  type LaneActivity,
  type ServerMessage,
  type StateEvent,
  socketPath,
  socketProtocol,
  type TranscriptPage,
} from '@ralphd/contracts';
import ReconnectingSocket from 'partysocket/ws';
import type { Connection } from './http-client.ts';

export interface LiveListeners {
  /** Each event comes once and in order, across lost connections and restarts of the daemon. */
  onEvents?: (events: StateEvent[]) => void;
  onLanes?: (loopId: string, lanes: LaneActivity[]) => void;
  onConnection?: (connected: boolean) => void;
}

export interface LiveConnection {
  /** Delivers an iteration's transcript from a cursor on. Returns the function that ends it. */
  follow(iterationId: number, after: number, onPage: (page: TranscriptPage) => void): () => void;
  close(): void;
}

export function openLiveConnection(
  connection: Connection,
  /** `after` is the last event already seen (default: none before now). Node 20 must pass a `WebSocket` class. */
  options: LiveListeners & { after?: number; WebSocket?: unknown },
): LiveConnection {
  const followed = new Map<number, { after: number; onPage: (page: TranscriptPage) => void }>();
  let seen = options.after;
  const socket = new ReconnectingSocket(
    connection.url.replace(/^http/, 'ws') + socketPath,
    [socketProtocol, `token.${connection.token}`],
    { WebSocket: options.WebSocket, minReconnectionDelay: 200, maxReconnectionDelay: 2000, maxEnqueuedMessages: 0 },
  );
  const send = (message: ClientMessage): void => void socket.send(JSON.stringify(message));

  socket.addEventListener('open', () => {
    send({ type: 'watch', after: seen });
    for (const [iterationId, { after }] of followed) send({ type: 'follow', iterationId, after });
    options.onConnection?.(true);
  });
  socket.addEventListener('close', () => options.onConnection?.(false));
  socket.addEventListener('message', ({ data }) => {
    const message = JSON.parse(String(data)) as ServerMessage;
    if (message.type === 'lanes') options.onLanes?.(message.loopId, message.lanes);
    else if (message.type === 'events') {
      seen = message.seq;
      if (message.events.length > 0) options.onEvents?.(message.events);
    } else {
      const follower = followed.get(message.iterationId);
      if (!follower || message.page.start < follower.after) return;
      follower.after = message.page.end;
      follower.onPage(message.page);
    }
  });

  return {
    follow(iterationId, after, onPage) {
      followed.set(iterationId, { after, onPage });
      send({ type: 'follow', iterationId, after });
      return () => {
        followed.delete(iterationId);
        send({ type: 'unfollow', iterationId });
      };
    },
    close: () => socket.close(),
  };
}
