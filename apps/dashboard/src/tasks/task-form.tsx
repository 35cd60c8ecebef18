import { type TaskEdit, type TaskSpec, taskSpec } from '@ralphd/contracts';
import type { ReactNode } from 'react';
import { FormDialog } from '../kit/dialog.tsx';
import { Field, Input, TextArea } from '../kit/fields.tsx';
import { linesOf } from '../text/format.ts';

type TaskFields = Required<TaskEdit>;

const blank = taskSpec({ id: '', title: '' });

/** Only these are written, so that an edit leaves the rest of the user's file as it is. */
export function changedFields(fields: TaskFields, spec: TaskSpec = blank): TaskEdit {
  const asText = (value: unknown): string => linesOf([value ?? ''].flat().join('\n')).join('\n');
  return Object.fromEntries(
    Object.entries(fields).filter(([name, value]) => asText(value) !== asText(spec[name as keyof TaskFields])),
  );
}

interface TaskFormProps {
  title: string;
  description?: string;
  spec?: TaskSpec;
  action: { isPending: boolean; error: Error | null };
  onSave: (fields: TaskFields) => void;
  onClose: () => void;
}

export function TaskForm({ spec = blank, onSave, ...dialog }: TaskFormProps): ReactNode {
  const save = (text: (field: string) => string): void =>
    onSave({
      title: text('title'),
      description: text('description'),
      steps: linesOf(text('steps')),
      criteria: linesOf(text('criteria')),
      dependsOn: linesOf(text('dependsOn').replaceAll(',', '\n')),
      priority: Number(text('priority')),
      check: text('check'),
    });
  return (
    <FormDialog {...dialog} submit="Save task" onSubmit={save}>
      <Field label="Title">{(control) => <Input {...control} name="title" required defaultValue={spec.title} />}</Field>
      <Field label="Description">
        {(control) => <TextArea {...control} name="description" defaultValue={spec.description} />}
      </Field>
      <LinesField label="Steps" name="steps" lines={spec.steps} />
      <LinesField label="Acceptance criteria" name="criteria" lines={spec.criteria} />
      <div className="grid grid-cols-[2fr_1fr] gap-3">
        <Field label="Depends on" hint="Ids, with commas between.">
          {(control) => <Input {...control} name="dependsOn" defaultValue={spec.dependsOn.join(', ')} />}
        </Field>
        <Field label="Priority" hint="Lower goes first.">
          {(control) => <Input {...control} name="priority" type="number" step="any" defaultValue={spec.priority} />}
        </Field>
      </div>
      <Field label="Own check" hint="A shell command that passes once the task is done.">
        {(control) => <Input {...control} name="check" className="font-mono" defaultValue={spec.check} />}
      </Field>
    </FormDialog>
  );
}

export function LinesField({ label, name, lines }: { label: string; name: string; lines: string[] }): ReactNode {
  return (
    <Field label={label}>
      {(control) => <TextArea {...control} name={name} placeholder="One per line" defaultValue={lines.join('\n')} />}
    </Field>
  );
}
