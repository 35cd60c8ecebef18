import type { TaskSpec } from '@ralphd/contracts';
import type { ReactNode } from 'react';
import { FormDialog } from '../kit/dialog.tsx';
import { Field, Input } from '../kit/fields.tsx';
import { LinesField } from '../tasks/task-form.tsx';
import { linesOf } from '../text/format.ts';
import type { Part } from './plan-edits.ts';
import type { PlanEditor } from './use-plan-editor.ts';

interface SplitDialogProps {
  task: TaskSpec;
  action: PlanEditor;
  onSplit: (first: Part, second: Part) => void;
  onClose: () => void;
}

type Half = 'First' | 'Second';

function halfOf(lines: string[], half: Half): string[] {
  if (lines.length < 2) return lines;
  const middle = Math.ceil(lines.length / 2);
  return half === 'First' ? lines.slice(0, middle) : lines.slice(middle);
}

export function SplitDialog({ task, onSplit, ...dialog }: SplitDialogProps): ReactNode {
  const submit = (text: (field: string) => string): void => {
    const read = (half: Half): Part => ({
      title: text(`${half} title`),
      steps: linesOf(text(`${half} steps`)),
      criteria: linesOf(text(`${half} criteria`)),
    });
    onSplit(read('First'), read('Second'));
  };
  return (
    <FormDialog
      {...dialog}
      title={`Split ${task.id}`}
      description="The second task follows the first, and what waited for this task waits for both."
      submit="Split task"
      onSubmit={submit}
    >
      {(['First', 'Second'] as const).map((half) => (
        <fieldset key={half} className="grid gap-3 rounded-lg border p-3">
          <legend className="px-1 font-semibold">{half} task</legend>
          <Field label="Title">
            {(control) => (
              <Input {...control} name={`${half} title`} required defaultValue={half === 'First' ? task.title : ''} />
            )}
          </Field>
          <LinesField label="Steps" name={`${half} steps`} lines={halfOf(task.steps, half)} />
          <LinesField label="Acceptance criteria" name={`${half} criteria`} lines={halfOf(task.criteria, half)} />
        </fieldset>
      ))}
    </FormDialog>
  );
}
