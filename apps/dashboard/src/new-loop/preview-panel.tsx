import type { LoopPreview } from '@ralphd/contracts';
import type { ReactNode } from 'react';
import { Facts, Panel } from '../kit/panel.tsx';
import { ScrollArea } from '../kit/scroll-area.tsx';
import { Status } from '../kit/status.tsx';
import { plural } from '../text/format.ts';

const code = (text: string | null): ReactNode => text && <code className="text-xs">{text}</code>;

export function PreviewPanel({ preview }: { preview: LoopPreview }): ReactNode {
  const { tasks, taskCount, openTaskCount, checks } = preview;
  return (
    <Panel title="What ralphd found" padded>
      <Facts
        facts={{
          Project: preview.project.name,
          'Task file': code(preview.taskFile),
          'Prompt file': code(preview.promptFile),
          'Set-up': code(preview.setup),
          'Dev server': code(preview.dev),
        }}
      />
      <div className="grid gap-1.5 border-t pt-3">
        <h3 className="font-medium">{checks.length > 0 ? plural(checks.length, 'check') : 'No checks'}</h3>
        {checks.length === 0 && (
          <p className="text-muted">Work will land as unchecked. Add a check under More options.</p>
        )}
        <Facts facts={Object.fromEntries(checks.map((check) => [check.name, code(check.command)]))} />
      </div>
      {taskCount > 0 && (
        <div className="grid gap-1.5 border-t pt-3">
          <h3 className="font-medium">
            {plural(taskCount, 'task')}, {openTaskCount.toLocaleString()} open
          </h3>
          <ScrollArea label="Tasks found" className="max-h-48">
            <ul className="grid gap-1.5">
              {tasks.map((task) => (
                <li key={task.id} className="flex gap-2">
                  <Status status={task.status} bare />
                  <span className="truncate">{task.title}</span>
                </li>
              ))}
              {taskCount > tasks.length && (
                <li className="text-muted">and {(taskCount - tasks.length).toLocaleString()} more</li>
              )}
            </ul>
          </ScrollArea>
        </div>
      )}
    </Panel>
  );
}
