import { hasEnded, type Loop } from '@ralphd/contracts';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { When } from '../kit/clock.tsx';
import { Meter, Tag } from '../kit/panel.tsx';
import { Status } from '../kit/status.tsx';
import { addresses } from '../shell/addresses.ts';
import { plural } from '../text/format.ts';
import { Sentence } from '../text/sentence.tsx';
import { LaneLine } from './lane-line.tsx';
import { describeSpend, taskTotal } from './loop-progress.ts';

export function LoopList({ loops }: { loops: Loop[] }): ReactNode {
  return (
    <ul className="divide-y">
      {loops.map((loop) => (
        <LoopRow key={loop.id} loop={loop} />
      ))}
    </ul>
  );
}

function LoopRow({ loop }: { loop: Loop }): ReactNode {
  const total = taskTotal(loop);
  return (
    <li className="relative grid gap-1.5 px-4 py-3 hover:bg-subtle/60">
      <div className="flex flex-wrap items-center gap-x-5 gap-y-1.5">
        <div className="flex flex-1 basis-72 items-center gap-2">
          <Status status={loop.state} className="sm:w-26" />
          <Link href={addresses.loop(loop.id)} className="truncate font-semibold after:absolute after:inset-0">
            {loop.name}
          </Link>
          <span className="shrink-[4] truncate text-muted">{loop.project.name}</span>
          {loop.demo && <Tag>Demo</Tag>}
        </div>
        <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-xs text-muted tabular-nums">
          {loop.unmerged && hasEnded(loop.state) && <Tag>Not merged</Tag>}
          {loop.verification && loop.landings > 0 && <Status status={loop.verification} />}
          {total > 0 ? (
            <span className="grid grid-cols-[3.5rem_auto] items-center gap-2">
              <Meter label="Tasks done" value={loop.tasks.done} max={total} />
              {loop.tasks.done} of {plural(total, 'task')}
            </span>
          ) : (
            <span>{loop.landings > 0 ? plural(loop.landings, 'landing') : 'Nothing landed'}</span>
          )}
          <span>
            {loop.costUsd === null && 'cost '}
            {describeSpend(loop)}
          </span>
          {loop.endedAt !== null && <When at={loop.endedAt} />}
        </div>
      </div>
      <div className="grid gap-1 sm:pl-28">
        {loop.lanes.map((lane) => (
          <LaneLine key={lane.lane} lane={lane} />
        ))}
        {(loop.reason || loop.lanes.length === 0) && (
          <p className="line-clamp-2 text-muted">
            <Sentence text={loop.reason || loop.goal} /> <Resumption loop={loop} />
          </p>
        )}
      </div>
    </li>
  );
}

export function Resumption({ loop }: { loop: Loop }): ReactNode {
  if (loop.resumesAt === null) return null;
  return (
    <>
      It goes on <When at={loop.resumesAt} />.
    </>
  );
}
