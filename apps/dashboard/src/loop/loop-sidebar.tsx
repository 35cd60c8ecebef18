import type { LoopDetail, Note } from '@ralphd/contracts';
import { Check, Hourglass } from 'lucide-react';
import Link from 'next/link';
import prettyBytes from 'pretty-bytes';
import type { ReactNode } from 'react';
import { useRead } from '../daemon/queries.ts';
import { When } from '../kit/clock.tsx';
import { Facts, Panel } from '../kit/panel.tsx';
import { ScrollArea } from '../kit/scroll-area.tsx';
import { ActivityTimes } from '../progress/activity-times.tsx';
import { CheckList } from '../progress/check-list.tsx';
import { TodoList } from '../progress/todo-list.tsx';
import { addresses } from '../shell/addresses.ts';
import { formatDuration, formatMoment } from '../text/format.ts';
import { SteerForm } from './steer-form.tsx';

export const steerFieldId = 'steering-note';

export function LoopSidebar({ loop }: { loop: LoopDetail }): ReactNode {
  const { lastChangeMs } = loop;
  return (
    <div className="grid gap-4">
      <Panel title="Checks">
        <CheckList loopId={loop.id} checks={loop.checks} />
        {loop.checks.length === 0 && (
          <p className="px-4 py-3 text-muted">
            {loop.verification === 'unchecked'
              ? 'This project has no check, so work lands unchecked.'
              : 'No check has finished yet.'}
          </p>
        )}
      </Panel>
      {loop.todos.length > 0 && (
        <Panel title="Agent's todo list" padded>
          <TodoList todos={loop.todos} />
        </Panel>
      )}
      <Panel title="Steering" padded>
        <SteerForm id={steerFieldId} loopId={loop.id} label="Steering note" />
        {loop.notes.length > 0 && (
          <ScrollArea label="Notes" className="max-h-72">
            <ul className="grid gap-3">
              {loop.notes
                .toSorted((a, b) => b.id - a.id)
                .map((note) => (
                  <NoteRow key={note.id} note={note} />
                ))}
            </ul>
          </ScrollArea>
        )}
      </Panel>
      <Panel title="Time per activity" padded>
        <ActivityTimes times={loop.timeByActivity} />
        {lastChangeMs !== null && (
          <p className="text-xs text-muted">
            The last iteration was {formatDuration(Math.abs(lastChangeMs))} {lastChangeMs > 0 ? 'longer' : 'shorter'}{' '}
            than the one before.
          </p>
        )}
      </Panel>
      <Details loop={loop} />
    </div>
  );
}

function NoteRow({ note: { text, source, createdAt, deliveredTo } }: { note: Note }): ReactNode {
  return (
    <li className="grid gap-1 border-l-2 pl-3">
      <p className="line-clamp-6 whitespace-pre-wrap">{text}</p>
      <p className="flex items-center gap-1.5 text-xs text-muted">
        {deliveredTo ? <Check className="text-good" /> : <Hourglass />}
        <span className="flex-1">
          {deliveredTo ? (
            <Link href={addresses.iteration(deliveredTo.id)} className="hover:underline">
              Delivered to iteration {deliveredTo.number}
            </Link>
          ) : (
            'Not delivered yet'
          )}
          {source === 'file' && ' · from the file'}
        </span>
        <When at={createdAt} />
      </p>
    </li>
  );
}

function Details({ loop }: { loop: LoopDetail }): ReactNode {
  const disk = useRead('getDiskUse', { loopId: loop.id }).data;
  return (
    <Panel title="Details" padded>
      <Facts
        facts={{
          Strategy: loop.strategy,
          Agent: loop.agent,
          Sandbox: loop.sandbox,
          Lanes: loop.limits.parallel,
          Branch: <code className="text-xs">{loop.branch}</code>,
          'Task file': loop.taskFile && <code className="text-xs">{loop.taskFile}</code>,
          Plan: loop.hasPlan && (
            <Link href={addresses.plan(loop.id)} className="link">
              View the plan
            </Link>
          ),
          'Pull request': loop.pullRequest && (
            <a href={loop.pullRequest} target="_blank" rel="noreferrer" className="link">
              View the pull request
            </a>
          ),
          Started: formatMoment(loop.createdAt),
          'Disk use': disk && `${prettyBytes(disk.lanes)} lanes, ${prettyBytes(disk.logs)} logs`,
        }}
      />
    </Panel>
  );
}
