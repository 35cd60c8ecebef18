import { hasEnded, type LoopDetail } from '@ralphd/contracts';
import { Pencil, RotateCcw, SkipForward } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { useAction, useRead } from '../daemon/queries.ts';
import { Button } from '../kit/button.tsx';
import { useConfirm } from '../kit/confirm.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { Callout, Loaded } from '../kit/states.tsx';
import { Status } from '../kit/status.tsx';
import { IterationList } from '../progress/iteration-list.tsx';
import { plural } from '../text/format.ts';
import { changedFields, TaskForm } from './task-form.tsx';
import { TaskSpecView } from './task-spec-view.tsx';

interface TaskDialogProps {
  loop: LoopDetail;
  onClose: () => void;
}

const fileOf = (loop: LoopDetail): { projectId: string; file?: string } => ({
  projectId: loop.project.id,
  file: loop.taskFile ?? undefined,
});
const whereItGoes = (loop: LoopDetail): string =>
  `This is written to ${loop.taskFile}, and takes effect ${hasEnded(loop.state) ? 'when the loop is resumed' : 'at the next iteration'}.`;

function savedThen(loop: LoopDetail, close: () => void): { inline: true; onDone: () => void } {
  const onDone = (): void => {
    toast.success('The task file is saved.', { description: hasEnded(loop.state) && 'Resume the loop to take it up.' });
    close();
  };
  return { inline: true, onDone };
}

export function AddTaskDialog({ loop, onClose }: TaskDialogProps): ReactNode {
  const add = useAction('addTask', savedThen(loop, onClose));
  return (
    <TaskForm
      title="Add a task"
      description={whereItGoes(loop)}
      action={add}
      onClose={onClose}
      onSave={(fields) => add.mutate({ ...fileOf(loop), task: { ...changedFields(fields), title: fields.title } })}
    />
  );
}

export function TaskDialog({ loop, taskId, onClose }: TaskDialogProps & { taskId: string }): ReactNode {
  const target = { loopId: loop.id, taskId };
  const query = useRead('getTask', target);
  const iterations = useRead('listIterations', { ...target, limit: 20 }).data ?? [];
  const [editing, setEditing] = useState(false);
  const confirm = useConfirm();
  const retry = useAction('retryTask');
  const skip = useAction('skipTask');
  const edit = useAction(
    'editTask',
    savedThen(loop, () => setEditing(false)),
  );

  if (editing && query.data) {
    const { spec } = query.data;
    return (
      <TaskForm
        title={`Edit ${taskId}`}
        description={whereItGoes(loop)}
        spec={spec}
        action={edit}
        onClose={() => setEditing(false)}
        onSave={(fields) => edit.mutate({ ...fileOf(loop), taskId, edit: changedFields(fields, spec) })}
      />
    );
  }
  const askToSkip = (): void =>
    confirm({
      title: `Skip ${taskId}?`,
      description: 'The tasks that depend on it go on without it. You can retry it later.',
      submit: 'Skip task',
      onConfirm: () => skip.mutate(target),
    });

  return (
    <Dialog title={query.data?.title ?? taskId} onClose={onClose}>
      <Loaded query={query}>
        {(task) => (
          <>
            <div className="flex flex-wrap items-center gap-3 text-muted">
              <Status status={task.status} pill />
              {task.verification && <Status status={task.verification} />}
              <code className="text-xs">{task.id}</code>
              {task.attempts > 0 && plural(task.attempts, 'failed attempt')}
              {task.commit && <code className="text-xs">{task.commit.slice(0, 7)}</code>}
            </div>
            {task.reason && <Callout tone={task.status === 'failed' ? 'warn' : 'info'}>{task.reason}</Callout>}
            <TaskSpecView spec={task.spec} />
            {iterations.length > 0 && (
              <div className="overflow-clip rounded-lg border">
                <IterationList iterations={iterations} />
              </div>
            )}
            {task.status !== 'done' && (
              <div className="flex justify-end gap-2">
                {loop.taskFile !== null && (
                  <Button icon={Pencil} onClick={() => setEditing(true)}>
                    Edit
                  </Button>
                )}
                {task.status !== 'skipped' && (
                  <Button icon={SkipForward} busy={skip.isPending} onClick={askToSkip}>
                    Skip
                  </Button>
                )}
                {(task.status === 'failed' || task.status === 'skipped') && (
                  <Button look="primary" icon={RotateCcw} busy={retry.isPending} onClick={() => retry.mutate(target)}>
                    Retry
                  </Button>
                )}
              </div>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
