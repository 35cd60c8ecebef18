import { ClipboardList, ListChecks, type LucideIcon, Target, Users } from 'lucide-react';
import { RadioGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import { FlagFields, type FlagForm } from '../flags/flag-fields.tsx';
import { Field, TextArea } from '../kit/fields.tsx';
import type { Way } from './draft.ts';

export const ways: Record<Way, { icon: LucideIcon; label: string; text: string }> = {
  outcome: { icon: Target, label: 'Outcome', text: 'Say what you want; the agent finds the steps.' },
  tasks: { icon: ListChecks, label: 'Task list', text: 'Work through a list that the project has.' },
  plan: { icon: ClipboardList, label: 'Plan', text: 'Turn requirements into tasks that you review.' },
  sprint: { icon: Users, label: 'Sprint', text: 'Four roles find and make improvements.' },
};

export function WayChoice({ way, onChange }: { way: Way; onChange: (way: Way) => void }): ReactNode {
  return (
    <RadioGroup.Root
      aria-label="Way to work"
      value={way}
      onValueChange={(value) => onChange(value as Way)}
      className="grid grid-cols-2 gap-2 sm:grid-cols-4"
    >
      {Object.entries(ways).map(([value, { icon: Icon, label, text }]) => (
        <RadioGroup.Item
          key={value}
          value={value}
          aria-label={label}
          className="group grid content-start gap-1 rounded-lg border border-edge p-3 text-left hover:bg-subtle aria-checked:border-accent aria-checked:bg-accent/5"
        >
          <span className="flex items-center gap-1.5 font-medium group-aria-checked:text-accent">
            <Icon /> {label}
          </span>
          <span className="text-xs text-muted">{text}</span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}

export function WayFields({
  way,
  text,
  onText,
  ...form
}: FlagForm & { way: Way; text: string; onText: (text: string) => void }): ReactNode {
  const words = (label: string, placeholder: string, rows: number): ReactNode => (
    <Field label={label}>
      {(control) => (
        <TextArea
          {...control}
          rows={rows}
          required={way === 'plan'}
          placeholder={placeholder}
          value={text}
          onChange={(event) => onText(event.target.value)}
        />
      )}
    </Field>
  );
  switch (way) {
    case 'outcome':
      return (
        <>
          {words('What should be true when it is done?', 'Every page works on a phone, and the tests prove it.', 3)}
          {!text.trim() && <FlagFields names={['promptFile']} {...form} />}
        </>
      );
    case 'tasks':
      return <FlagFields names={['tasks']} {...form} />;
    case 'plan':
      return words(
        'Requirements',
        'Paste your wishes, however rough. The planner asks what it must, and nothing is built until you approve.',
        6,
      );
    case 'sprint':
      return (
        <>
          <FlagFields names={['sprint.focus']} {...form} />
          <FlagFields names={['sprint.roles', 'sprint.codebase']} className="sm:grid-cols-2" {...form} />
          <FlagFields
            names={['sprint.sprints', 'sprint.blitz', 'sprint.cycles', 'sprint.roleBudget']}
            className="grid-cols-2 sm:grid-cols-4"
            {...form}
          />
          <FlagFields names={['sprint.fromBacklog', 'sprint.director']} className="sm:grid-cols-2" {...form} />
        </>
      );
  }
}
