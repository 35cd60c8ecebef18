'use client';
import type { Loop } from '@ralphd/contracts';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useRead } from '../daemon/queries.ts';
import { useInboxCount } from '../inbox/inbox-count.ts';
import { InboxPanel } from '../inbox/inbox-panel.tsx';
import { Panel } from '../kit/panel.tsx';
import { Loaded } from '../kit/states.tsx';
import { LoopList } from '../progress/loop-list.tsx';
import { Page } from '../shell/page.tsx';
import { plural } from '../text/format.ts';
import { useLastVisit } from './last-visit.ts';
import { Welcome } from './welcome.tsx';

const earlierShown = 5;

export function HomeScreen(): ReactNode {
  const live = useRead('listLoops', { live: true });
  const recent = useRead('listLoops', { limit: 100 });
  const waiting = useInboxCount();
  const lastVisit = useLastVisit();
  if (recent.data?.length === 0 && waiting === 0) return <Welcome />;

  const endOf = (loop: Loop): number => loop.endedAt ?? 0;
  const ended = (recent.data ?? []).filter(endOf).toSorted((a, b) => endOf(b) - endOf(a));
  const fresh = ended.filter((loop) => endOf(loop) > lastVisit);
  const earlier = ended.slice(fresh.length, fresh.length + earlierShown);
  const summary = [
    waiting === 0 ? 'Nothing needs you' : `${plural(waiting, 'thing needs', 'things need')} you`,
    `${plural(live.data?.length ?? 0, 'loop')} under way`,
    `${fresh.length} finished since your last visit`,
  ];

  return (
    <Page title="Home" detail={live.data && recent.data ? summary.join(' · ') : '\u00a0'}>
      <InboxPanel />
      <Panel title="Running loops" count={live.data?.length || undefined}>
        <Loaded query={live}>
          {(loops) =>
            loops.length > 0 ? (
              <LoopList loops={loops} />
            ) : (
              <p className="px-4 py-3.5 text-muted">
                No loop is running.{' '}
                <Link href="/new" className="link">
                  Start one
                </Link>
              </p>
            )
          }
        </Loaded>
      </Panel>
      {fresh.length > 0 && (
        <Panel title="Finished since your last visit" count={fresh.length}>
          <LoopList loops={fresh} />
        </Panel>
      )}
      {earlier.length > 0 && (
        <Panel title="Earlier">
          <LoopList loops={earlier} />
        </Panel>
      )}
    </Page>
  );
}
