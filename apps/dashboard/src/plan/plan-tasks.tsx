import type { TaskSpec } from '@ralphd/contracts';
import { ArrowDown, ArrowUp, Ellipsis, ListChecks, Pencil, Split, Trash2 } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '../kit/button.tsx';
import { useConfirm } from '../kit/confirm.tsx';
import { SearchBox } from '../kit/fields.tsx';
import { Menu, MenuItem } from '../kit/menu.tsx';
import { FoldButton, Panel, Tag } from '../kit/panel.tsx';
import { Empty, Failure } from '../kit/states.tsx';
import { Status } from '../kit/status.tsx';
import { VirtualList } from '../kit/virtual-list.tsx';
import { changedFields, TaskForm } from '../tasks/task-form.tsx';
import { TaskSpecView } from '../tasks/task-spec-view.tsx';
import { dropped, moved, split } from './plan-edits.ts';
import { SplitDialog } from './split-dialog.tsx';
import type { PlanEditor } from './use-plan-editor.ts';

export function PlanTasks({ editor, editable }: { editor: PlanEditor; editable: boolean }): ReactNode {
  const { tasks } = editor.plan;
  const confirm = useConfirm();
  const [search, setSearch] = useState('');
  const [openId, setOpenId] = useState(tasks[0]?.id);
  const [dialog, setDialog] = useState<{ kind: 'edit' | 'split'; task: TaskSpec } | null>(null);
  const close = (): void => setDialog(null);
  const shown = useMemo(
    () => tasks.filter((task) => `${task.id} ${task.title}`.toLowerCase().includes(search.toLowerCase())),
    [tasks, search],
  );

  const drop = (task: TaskSpec): void =>
    confirm({
      title: `Drop ${task.id}?`,
      description: `“${task.title}” is removed from the plan, with its steps and criteria.`,
      submit: 'Drop task',
      danger: true,
      onConfirm: () => editor.save(dropped(tasks, task)),
    });
  const actionsOf = (task: TaskSpec, index: number): ReactNode => (
    <>
      <Button
        look="quiet"
        icon={ArrowUp}
        aria-label={`Move ${task.id} up`}
        disabled={!!search || index === 0}
        onClick={() => editor.save(moved(tasks, index, -1))}
      />
      <Button
        look="quiet"
        icon={ArrowDown}
        aria-label={`Move ${task.id} down`}
        disabled={!!search || index === tasks.length - 1}
        onClick={() => editor.save(moved(tasks, index, 1))}
      />
      <Button
        look="quiet"
        icon={Pencil}
        aria-label={`Edit ${task.id}`}
        onClick={() => setDialog({ kind: 'edit', task })}
      />
      <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={`More for ${task.id}`} />}>
        <MenuItem icon={Split} onSelect={() => setDialog({ kind: 'split', task })}>
          Split in two
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => drop(task)}>
          Drop
        </MenuItem>
      </Menu>
    </>
  );

  return (
    <Panel title="Tasks" actions={<SearchBox label="Filter tasks" onSearch={setSearch} className="w-48" />}>
      {editor.error && !dialog && (
        <div className="border-b p-3">
          <Failure error={editor.error} />
        </div>
      )}
      {shown.length === 0 && <Empty icon={ListChecks} title={search ? 'No task matches' : 'The plan has no tasks'} />}
      <VirtualList label="Planned tasks" items={shown} rowHeight={45}>
        {(task, index) => (
          <>
            <div className="flex items-center py-1.5 pr-2 pl-4">
              <FoldButton
                open={task.id === openId}
                onToggle={() => setOpenId(task.id === openId ? undefined : task.id)}
                className="min-h-8 flex-1"
              >
                <code className="shrink-0 text-xs text-muted max-sm:sr-only">{task.id}</code>
                <span className="font-medium">{task.title}</span>
                {task.optional && <Tag>optional</Tag>}
                {task.status === 'done' && <Status status="done" />}
              </FoldButton>
              {editable && task.status !== 'done' && actionsOf(task, index)}
            </div>
            {task.id === openId && (
              <div className="px-4 pb-4">
                <TaskSpecView spec={task} />
              </div>
            )}
          </>
        )}
      </VirtualList>
      {dialog?.kind === 'edit' && (
        <TaskForm
          title={`Edit ${dialog.task.id}`}
          spec={dialog.task}
          action={editor}
          onClose={close}
          onSave={(fields) => {
            const edited = { ...dialog.task, ...changedFields(fields, dialog.task), check: fields.check || undefined };
            editor.save(
              tasks.map((task) => (task.id === edited.id ? edited : task)),
              close,
            );
          }}
        />
      )}
      {dialog?.kind === 'split' && (
        <SplitDialog
          task={dialog.task}
          action={editor}
          onClose={close}
          onSplit={(first, second) => editor.save(split(tasks, dialog.task, first, second), close)}
        />
      )}
    </Panel>
  );
}
