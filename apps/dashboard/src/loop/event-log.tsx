import type { StateEvent } from '@ralphd/contracts';
import { Bell, CircleCheck, CircleX, Dot, type LucideIcon, ScrollText } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useRead } from '../daemon/queries.ts';
import { Panel } from '../kit/panel.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { VirtualList } from '../kit/virtual-list.tsx';
import { addresses } from '../shell/addresses.ts';
import { formatMoment } from '../text/format.ts';

import { Sentence } from '../text/sentence.tsx';

const limit = 1000;
const levels: Record<StateEvent['level'], [LucideIcon, string]> = {
  quiet: [Dot, 'text-muted'],
  info: [Dot, 'text-muted'],
  good: [CircleCheck, 'text-good'],
  bad: [CircleX, 'text-bad'],
  attention: [Bell, 'text-warn'],
};

export function EventLog({ loopId }: { loopId: string }): ReactNode {
  const query = useRead('listEvents', { loopId, limit });
  const events = (query.data ?? [])
    .filter((event) => event.level !== 'quiet')
    .map((event) => ({ ...event, id: event.seq }))
    .toReversed();
  return (
    <Panel title={query.data?.length === limit ? 'Latest events' : 'Events'}>
      <Loaded query={query}>
        {() =>
          events.length === 0 ? (
            <Empty icon={ScrollText} title="Nothing has happened yet" />
          ) : (
            <VirtualList label="Events, newest first" items={events} rowHeight={36}>
              {(event) => <EventRow event={event} />}
            </VirtualList>
          )
        }
      </Loaded>
    </Panel>
  );
}

function EventRow({ event }: { event: StateEvent }): ReactNode {
  const [Icon, tone] = levels[event.level];
  return (
    <div className="flex gap-2.5 px-4 py-2">
      <Icon className={`mt-0.5 ${tone}`} />
      <p className="flex-1 whitespace-pre-wrap">
        {event.iterationId === null ? (
          <Sentence text={event.text} />
        ) : (
          <Link href={addresses.iteration(event.iterationId)} className="hover:underline">
            <Sentence text={event.text} />
          </Link>
        )}
      </p>
      <time title={formatMoment(event.at)} className="shrink-0 text-xs/5 text-muted tabular-nums">
        {new Date(event.at).toLocaleTimeString()}
      </time>
    </div>
  );
}
