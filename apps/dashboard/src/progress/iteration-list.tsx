import type { Iteration } from '@ralphd/contracts';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Elapsed, When } from '../kit/clock.tsx';
import { Tag } from '../kit/panel.tsx';
import { Status } from '../kit/status.tsx';
import { addresses } from '../shell/addresses.ts';
import { formatCost, gistOf } from '../text/format.ts';

export function IterationList({
  iterations,
  namesLoops,
}: {
  iterations: Iteration[];
  namesLoops?: boolean;
}): ReactNode {
  return (
    <ul className="@container divide-y">
      {iterations.map((iteration) => (
        <li
          key={iteration.id}
          className="relative flex flex-wrap items-start gap-x-3 gap-y-1 px-4 py-2.5 hover:bg-subtle/60 @2xl:flex-nowrap"
        >
          <Status status={iteration.result} className="@2xl:w-28" />
          <div className="order-last grid basis-full gap-0.5 @2xl:order-none @2xl:flex-1">
            <div className="flex items-center gap-2">
              <Link
                href={addresses.iteration(iteration.id)}
                className="truncate font-medium after:absolute after:inset-0"
              >
                <span className="font-normal text-muted">
                  {namesLoops && iteration.loopName} #{iteration.number}
                </span>{' '}
                {iteration.title}
              </Link>
              {iteration.role !== 'worker' && <Tag>{iteration.role}</Tag>}
              {iteration.verification && iteration.verification !== 'verified' && (
                <Status status={iteration.verification} className="text-xs" />
              )}
            </div>
            {iteration.summary && <p className="truncate text-muted">{gistOf(iteration.summary)}</p>}
          </div>
          <div className="ml-auto flex shrink-0 grid-cols-[repeat(3,4.25rem)] gap-3 text-right @2xl:grid @2xl:gap-0 text-xs/5 text-muted tabular-nums">
            <span title="Cost">
              {(iteration.endedAt !== null || iteration.costUsd !== null) &&
                formatCost(iteration.costUsd, iteration.costEstimated)}
            </span>
            <Elapsed from={iteration.startedAt} to={iteration.endedAt} />
            <When at={iteration.startedAt} />
          </div>
        </li>
      ))}
    </ul>
  );
}
