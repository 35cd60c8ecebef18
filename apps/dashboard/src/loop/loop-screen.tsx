'use client';
import type { LoopDetail } from '@ralphd/contracts';

import { type ReactNode, useEffect } from 'react';
import { useRead } from '../daemon/queries.ts';
import { deferred } from '../kit/deferred.tsx';
import { Tag } from '../kit/panel.tsx';
import { Status } from '../kit/status.tsx';
import { Tabs } from '../kit/tabs.tsx';
import { taskTotal } from '../progress/loop-progress.ts';

import { addresses, useParameter } from '../shell/addresses.ts';
import { Page, PageOf } from '../shell/page.tsx';

import { LoopActions } from './loop-actions.tsx';
import { LoopFigures } from './loop-figures.tsx';
import { LoopNotices } from './loop-notices.tsx';
import { LoopSidebar } from './loop-sidebar.tsx';
import { Overview } from './overview.tsx';

const TaskPanel = deferred(async () => (await import('../tasks/task-panel.tsx')).TaskPanel);
const Timeline = deferred(async () => (await import('./timeline.tsx')).Timeline);
const Gallery = deferred(async () => (await import('../screenshots/gallery.tsx')).Gallery);
const EventLog = deferred(async () => (await import('./event-log.tsx')).EventLog);

export function LoopScreen(): ReactNode {
  const [loopId, setLoopId] = useParameter('id');
  const query = useRead('getLoop', loopId ? { loopId } : null);
  // Asked beside the loop, so that a question doesn't push the page down a moment after it shows.
  useRead('listJudgments', loopId ? { loopId } : null);
  // And the tasks beside the code that shows them.
  const [tab] = useParameter('tab');
  useRead('listTasks', loopId && tab === 'tasks' ? { loopId } : null);
  // An address may give the loop's name, but events give its id.
  const id = query.data?.id ?? loopId;
  useEffect(() => {
    if (id !== loopId) setLoopId(id);
  });

  return (
    <PageOf wide noun="Loop" query={query}>
      {(loop) => <LoopPage key={loop.id} loop={loop} />}
    </PageOf>
  );
}

function LoopPage({ loop }: { loop: LoopDetail }): ReactNode {
  const tasks = taskTotal(loop);
  return (
    <Page
      wide
      title={loop.name}
      parents={[{ href: addresses.project(loop.project.id), label: loop.project.name }]}
      status={
        <>
          <span role="status" aria-label="Loop state" className="flex">
            <Status status={loop.state} pill />
          </span>
          {loop.demo && <Tag>Demo</Tag>}
        </>
      }
      detail={
        <p className="line-clamp-2" title={loop.goal.slice(0, 2000)}>
          {loop.goal === loop.taskFile ? `The tasks in ${loop.goal}` : loop.goal.slice(0, 2000)}
        </p>
      }
      actions={<LoopActions loop={loop} />}
    >
      <LoopNotices loop={loop} />
      <LoopFigures loop={loop} />
      <div className="grid items-start gap-5 lg:grid-cols-[1fr_21rem]">
        <Tabs
          label="Loop"
          tabs={[
            { id: 'overview', label: 'Overview', content: <Overview loop={loop} /> },
            (tasks > 0 || loop.taskFile !== null) && {
              id: 'tasks',
              label: 'Tasks',
              count: tasks,
              content: <TaskPanel loop={loop} />,
            },
            { id: 'timeline', label: 'Timeline', content: <Timeline loop={loop} /> },
            { id: 'screenshots', label: 'Screenshots', content: <Gallery loopId={loop.id} /> },
            { id: 'events', label: 'Events', content: <EventLog loopId={loop.id} /> },
          ]}
        />
        <LoopSidebar loop={loop} />
      </div>
    </Page>
  );
}
