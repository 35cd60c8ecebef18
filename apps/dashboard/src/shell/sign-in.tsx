import { KeyRound } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { connection, tokenKey } from '../daemon/client.ts';
import { isUnauthorized, refresh, useRead } from '../daemon/queries.ts';
import { Command } from '../kit/command.tsx';
import { Failure } from '../kit/states.tsx';

/** Null until the browser has been asked. A sign-in link counts on any page, and in any tab. */
function useToken(): string | null {
  const [token, setToken] = useState<string | null>(null);
  useEffect(() => {
    const read = (): void => {
      const offered = new URLSearchParams(location.hash.slice(1)).get('token');
      if (offered) {
        localStorage.setItem(tokenKey, offered);
        // After the router's own first effect, or it would put the fragment back.
        queueMicrotask(() => history.replaceState(null, '', location.pathname + location.search));
      }
      setToken(connection.token);
    };
    read();
    const listening = new AbortController();
    for (const event of ['hashchange', 'storage']) addEventListener(event, read, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return token;
}

/** Shows the dashboard once the daemon has accepted the token, and hands it the number of the last event. */
export function SignIn({ children }: { children: (seq: number) => ReactNode }): ReactNode {
  const token = useToken();
  const status = useRead('getStatus', token ? {} : null);
  useEffect(() => {
    if (token) void refresh('getStatus');
  }, [token]);

  if (token === '' || isUnauthorized(status.error)) {
    return (
      <Doorstep title="Sign in to ralphd">
        <p className="text-muted">
          This dashboard can run commands on your machine, so it opens only with a link from your terminal. Run this
          once:
        </p>
        <Command text="ralphd open" />
        <p className="text-xs text-muted">
          For another browser or a phone, <code>ralphd open --print</code> prints the link.
        </p>
      </Doorstep>
    );
  }
  if (status.data) return children(status.data.seq);
  if (!status.error) return <title>ralphd</title>;
  return (
    <Doorstep title="No connection">
      <Failure error={status.error} onRetry={status.refetch} />
    </Doorstep>
  );
}

function Doorstep({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <title>{title}</title>
      <div className="grid w-full max-w-sm gap-4 rounded-xl border bg-surface p-6 shadow-xs">
        <KeyRound className="size-5 text-accent" />
        <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
        {children}
      </div>
    </main>
  );
}
