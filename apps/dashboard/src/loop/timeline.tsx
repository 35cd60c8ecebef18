import type { Iteration, LoopDetail, TimelineItem } from '@ralphd/contracts';
import clsx from 'clsx';
import { CircleHelp, Clock, Gavel, type LucideIcon, User } from 'lucide-react';
import Link from 'next/link';
import { Fragment, type ReactNode } from 'react';
import { usePages, useRead } from '../daemon/queries.ts';
import { Elapsed, useNow } from '../kit/clock.tsx';
import { More } from '../kit/more.tsx';
import { Panel } from '../kit/panel.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { toneOf, wordOf } from '../kit/status.tsx';
import { IterationList } from '../progress/iteration-list.tsx';
import { addresses } from '../shell/addresses.ts';
import { capitalize, formatDuration, formatMoment } from '../text/format.ts';

import { Sentence } from '../text/sentence.tsx';

export function Timeline({ loop }: { loop: LoopDetail }): ReactNode {
  const pages = usePages('listIterations', { loopId: loop.id }, (iteration) => iteration.id);
  return (
    <>
      {!!pages.data?.length && <LaneChart iterations={pages.data} />}
      {loop.strategy === 'sprint' && <SprintTimeline loopId={loop.id} />}
      <Panel title="Iterations">
        <Loaded query={pages}>
          {(iterations) =>
            iterations.length > 0 ? (
              <IterationList iterations={iterations} />
            ) : (
              <Empty icon={Clock} title="No iteration has started yet" />
            )
          }
        </Loaded>
        <More pages={pages} />
      </Panel>
    </>
  );
}

function LaneChart({ iterations }: { iterations: Iteration[] }): ReactNode {
  const now = useNow(iterations.some((iteration) => iteration.endedAt === null) ? 1000 : null);
  const from = Math.min(...iterations.map((iteration) => iteration.startedAt));
  const span = Math.max(1, ...iterations.map((iteration) => (iteration.endedAt ?? now) - from));
  const lanes = [...new Set(iterations.map((iteration) => iteration.lane))].toSorted((a, b) => a - b);
  const share = (ms: number): string => `${(100 * ms) / span}%`;
  return (
    <Panel title="Lanes" padded>
      <div className="grid grid-cols-[auto_1fr] items-center gap-x-3 gap-y-1.5 text-xs text-muted">
        {lanes.map((lane) => (
          <Fragment key={lane}>
            <span>Lane {lane}</span>
            <div className="relative h-7 rounded bg-page">
              {iterations
                .filter((iteration) => iteration.lane === lane)
                .map((iteration, index, newestFirst) => {
                  // Work that waits for a review ends only when it lands, by which time its lane has moved on.
                  const end = Math.min(iteration.endedAt ?? now, newestFirst[index - 1]?.startedAt ?? now);
                  return (
                    <LaneBar
                      key={iteration.id}
                      iteration={iteration}
                      left={share(iteration.startedAt - from)}
                      width={share(end - iteration.startedAt)}
                    />
                  );
                })}
            </div>
          </Fragment>
        ))}
        <div className="col-start-2 flex justify-between tabular-nums">
          <span>{formatMoment(from)}</span>
          <span>+{formatDuration(span)}</span>
        </div>
      </div>
    </Panel>
  );
}

function LaneBar({
  iteration: { id, number, role, title, result },
  left,
  width,
}: {
  iteration: Iteration;
  left: string;
  width: string;
}): ReactNode {
  const label = role === 'worker' ? title : capitalize(role);
  const name = `#${number} ${label}`;
  return (
    <Link
      href={addresses.iteration(id)}
      title={`${name}: ${wordOf(result)}`}
      aria-label={`${name}: ${wordOf(result)}`}
      style={{ left, width: `calc(${width} - 1px)` }}
      className={clsx(
        '@container absolute inset-y-0 min-w-1 rounded border border-current/40 bg-current/10 hover:bg-current/20',
        toneOf(result),
      )}
    >
      <span className="hidden truncate px-1.5 leading-6.5 @min-[1.75rem]:block">
        #{number} <span className="hidden @min-[4.5rem]:inline">{label}</span>
      </span>
    </Link>
  );
}

const icons: Record<TimelineItem['kind'], LucideIcon> = { role: User, decision: Gavel, judgment: CircleHelp };

function SprintTimeline({ loopId }: { loopId: string }): ReactNode {
  return (
    <Panel title="Sprint timeline" padded>
      <Loaded query={useRead('getTimeline', { loopId })}>
        {(items) => (
          <ol>
            {items.length === 0 && <li className="text-muted">No role has started yet.</li>}
            {items.map((item, index) => (
              <li key={`${item.kind} ${item.iterationId} ${item.startedAt}`} className="group">
                {item.group !== items[index - 1]?.group && (
                  <h3 className="mb-3 font-semibold">{capitalize(item.group)}</h3>
                )}
                <SprintStep item={item} />
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </Panel>
  );
}

function SprintStep({ item }: { item: TimelineItem }): ReactNode {
  const Icon = icons[item.kind];
  const label = capitalize(item.label);
  return (
    <div className="relative ml-3 border-l pb-4 pl-6 group-last:border-transparent group-last:pb-0">
      <span
        className={clsx(
          'absolute -top-0.5 -left-3 grid size-6 place-items-center rounded-full border bg-surface',
          item.kind === 'role' ? 'text-accent' : 'text-muted',
        )}
      >
        <Icon />
      </span>
      <div className="flex justify-between gap-3">
        {item.iterationId === null ? (
          <span className="font-medium">{label}</span>
        ) : (
          <Link href={addresses.iteration(item.iterationId)} className="font-medium hover:underline">
            {label}
          </Link>
        )}
        <span className="shrink-0 text-xs text-muted">
          <Elapsed from={item.startedAt} to={item.endedAt} />
        </span>
      </div>
      <p className="line-clamp-4 whitespace-pre-line text-muted">
        <Sentence text={item.text} />
      </p>
    </div>
  );
}
