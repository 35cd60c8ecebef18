import type { LoopDetail, Task, TaskStatus } from '@ralphd/contracts';
import { List, ListChecks, Plus, Workflow } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { deferred } from '../kit/deferred.tsx';
import { SearchBox, Select } from '../kit/fields.tsx';
import { Panel } from '../kit/panel.tsx';
import { Empty, Loaded } from '../kit/states.tsx';
import { Status, wordOf } from '../kit/status.tsx';
import { VirtualList } from '../kit/virtual-list.tsx';
import { useParameter } from '../shell/addresses.ts';
import { plural } from '../text/format.ts';
import { AddTaskDialog, TaskDialog } from './task-dialogs.tsx';

const TaskGraph = deferred(async () => (await import('./task-graph.tsx')).TaskGraph);

export function TaskPanel({ loop }: { loop: LoopDetail }): ReactNode {
  const query = useRead('listTasks', { loopId: loop.id });
  const [status, setStatus] = useParameter('status');
  const [search, setSearch] = useParameter('search');
  const [view, setView] = useParameter('view', 'list');
  const [taskId, openTask] = useParameter('task');
  const [adding, setAdding] = useState(false);

  const tasks = query.data;
  const settled = useMemo(
    () => new Set(tasks?.filter((task) => task.status === 'done' || task.status === 'skipped').map((task) => task.id)),
    [tasks],
  );
  const shown = useMemo(() => {
    const words = search.toLowerCase();
    return (tasks ?? []).filter(
      (task) => (!status || task.status === status) && `${task.id} ${task.title}`.toLowerCase().includes(words),
    );
  }, [tasks, status, search]);
  const statuses = (Object.entries(loop.tasks) as [TaskStatus, number][])
    .filter(([name, count]) => count > 0 || name === status)
    .map(([name, count]) => [name, `${wordOf(name)} (${count.toLocaleString()})`] as const);

  const content = (): ReactNode => {
    if (shown.length === 0)
      return <Empty icon={ListChecks} title={tasks?.length ? 'No task matches' : 'There are no tasks yet'} />;
    if (view === 'graph') return <TaskGraph tasks={shown} onOpen={openTask} />;
    return (
      <VirtualList label="Task list" items={shown} rowHeight={38}>
        {(task) => (
          <TaskRow
            task={task}
            blockers={task.dependsOn.filter((id) => !settled.has(id))}
            onOpen={() => openTask(task.id)}
          />
        )}
      </VirtualList>
    );
  };

  return (
    <Panel
      title="Tasks"
      actions={
        <>
          <SearchBox label="Filter tasks" initial={search} onSearch={setSearch} className="w-40" />
          <Select
            aria-label="Status"
            options={[['', 'Any status'], ...statuses]}
            value={status}
            onChange={(event) => setStatus(event.target.value)}
          />
          <Button
            icon={view === 'graph' ? List : Workflow}
            onClick={() => setView(view === 'graph' ? 'list' : 'graph')}
          >
            {view === 'graph' ? 'List' : 'Graph'}
          </Button>
          {loop.taskFile !== null && (
            <Button icon={Plus} onClick={() => setAdding(true)}>
              Add task
            </Button>
          )}
        </>
      }
    >
      <Loaded query={query}>{content}</Loaded>
      {taskId && <TaskDialog key={taskId} loop={loop} taskId={taskId} onClose={() => openTask('')} />}
      {adding && <AddTaskDialog loop={loop} onClose={() => setAdding(false)} />}
    </Panel>
  );
}

function TaskRow({ task, blockers, onOpen }: { task: Task; blockers: string[]; onOpen: () => void }): ReactNode {
  const why = task.status === 'blocked' && blockers.length > 0 ? `Waits for ${blockers.join(', ')}` : task.reason;
  return (
    <button
      type="button"
      onClick={onOpen}
      className="flex w-full items-start gap-3 px-4 py-2.25 text-left -outline-offset-2 hover:bg-subtle/60"
    >
      <Status status={task.status} className="w-20" />
      <span className="grid flex-1">
        <span className="flex items-baseline gap-x-2 max-sm:flex-col">
          <code className="max-w-28 shrink-0 truncate text-xs text-muted">{task.id}</code>
          <span className="line-clamp-2 font-medium sm:line-clamp-1">{task.title}</span>
        </span>
        {why && <span className="truncate text-xs/5 text-muted">{why}</span>}
      </span>
      {task.attempts > 0 && (
        <span className="shrink-0 text-xs/5 text-muted max-sm:hidden">{plural(task.attempts, 'failed attempt')}</span>
      )}
      {task.verification && <Status status={task.verification} className="text-xs/5 max-sm:hidden" />}
    </button>
  );
}
