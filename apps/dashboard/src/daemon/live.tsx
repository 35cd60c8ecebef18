import { type LiveConnection, openLiveConnection } from '@ralphd/client';
import type { StateEvent } from '@ralphd/contracts';
import { createContext, type ReactNode, use, useEffect, useEffectEvent, useMemo, useState } from 'react';
import { connection } from './client.ts';
import { applyEvents, applyLanes } from './live-updates.ts';
import { queries, refresh } from './queries.ts';
import { followsState } from './staleness.ts';

interface Live {
  socket: LiveConnection | null;
  lost: boolean;
}

const LiveContext = createContext<Live>({ socket: null, lost: false });

export function useLive(): Live {
  return use(LiveContext);
}

/** The page's one connection. `after` is an event from before the first read, so that none falls between. */
export function LiveProvider(props: {
  after: number;
  onEvents: (events: StateEvent[]) => void;
  children: ReactNode;
}): ReactNode {
  const [after] = useState(props.after);
  const [socket, setSocket] = useState<LiveConnection | null>(null);
  const [lost, setLost] = useState(false);
  const onEvents = useEffectEvent(props.onEvents);

  useEffect(() => {
    let wasLost = false;
    const opened = openLiveConnection(connection, {
      after,
      onLanes: applyLanes,
      onEvents(events) {
        void applyEvents(events);
        onEvents(events);
      },
      onConnection(connected) {
        setLost(!connected);
        // A browser isn't told why a socket was refused; the status says whether it was the token.
        if (!connected) void refresh('getStatus');
        else if (wasLost) {
          void queries.invalidateQueries({
            predicate: ({ queryKey, state }) => followsState(queryKey) || state.status === 'error',
          });
        }
        wasLost = !connected;
      },
    });
    setSocket(opened);
    return () => opened.close();
  }, [after]);

  const live = useMemo(() => ({ socket, lost }), [socket, lost]);
  return <LiveContext value={live}>{props.children}</LiveContext>;
}
