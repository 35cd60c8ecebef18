import { hasEnded, type LoopDetail } from '@ralphd/contracts';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useRead } from '../daemon/queries.ts';
import { judgmentItem } from '../inbox/judgment-card.tsx';
import { KeyedList } from '../inbox/keyed-list.tsx';
import { Panel } from '../kit/panel.tsx';
import { Callout } from '../kit/states.tsx';
import { Status } from '../kit/status.tsx';
import { Resumption } from '../progress/loop-list.tsx';
import { addresses } from '../shell/addresses.ts';
import { Sentence } from '../text/sentence.tsx';

const unfinishedShown = 5;

/** Why the loop waits or how it ended, and whatever needs a person. */
export function LoopNotices({ loop }: { loop: LoopDetail }): ReactNode {
  const judgments = useRead('listJudgments', { loopId: loop.id }).data ?? [];
  const unfinished = hasEnded(loop.state)
    ? loop.unfinished.filter((task) => task.reason).slice(0, unfinishedShown)
    : [];
  const saidBelow = loop.state === 'waiting' && loop.openJudgments > 0;
  return (
    <>
      {loop.reason && !saidBelow && (
        <Callout tone={['incomplete', 'held', 'waiting'].includes(loop.state) ? 'warn' : 'info'}>
          <p>
            <Sentence text={loop.reason} /> <Resumption loop={loop} />
          </p>
          {unfinished.map((task) => (
            <p key={task.id} className="mt-1.5 flex items-start gap-2">
              <Status status={task.status} bare />
              <span className="line-clamp-2 whitespace-normal text-muted">
                <Link href={addresses.task(loop.id, task.id)} className="link">
                  {task.title}
                </Link>{' '}
                {task.reason}
              </span>
            </p>
          ))}
        </Callout>
      )}
      {loop.warnings.map((warning) => (
        <Callout key={warning} tone="warn">
          <Sentence text={warning} />
        </Callout>
      ))}
      {judgments.length > 0 && (
        <Panel title="Waiting for you" count={judgments.length}>
          <KeyedList items={judgments.map(judgmentItem)} />
        </Panel>
      )}
    </>
  );
}
