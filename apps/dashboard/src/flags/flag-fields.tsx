import type { ReactNode } from 'react';
import { Checkbox, Field, Input, Select, TextArea } from '../kit/fields.tsx';
import { Callout } from '../kit/states.tsx';
import { type Flag, type FlagName, type FlagValues, flagTable } from './flag-table.ts';

export interface FlagForm {
  values: FlagValues;
  /** Shown in the empty fields. */
  effective: FlagValues;
  onChange: (values: FlagValues) => void;
}

export function FlagFields({
  names,
  className = '',
  ...form
}: FlagForm & { names: FlagName[]; className?: string }): ReactNode {
  return (
    <div className={`grid gap-3 ${className}`}>
      {names.map((name) => (
        <FlagField key={name} name={name} {...form} />
      ))}
    </div>
  );
}

export function AgentFields(form: FlagForm): ReactNode {
  const chosen = (name: FlagName): string | undefined => form.values[name] || form.effective[name];
  return (
    <>
      <FlagFields names={['agent', 'model', 'sandbox']} className="sm:grid-cols-3" {...form} />
      {chosen('agent') === 'command' && <FlagFields names={['agentCommand']} {...form} />}
      {chosen('sandbox') === 'none' && (
        <Callout tone="warn">With no sandbox, the agent can read, change and send anything that you can.</Callout>
      )}
    </>
  );
}

export function LimitFields(form: FlagForm): ReactNode {
  const names: FlagName[] = [
    'maxIterations',
    'attempts',
    'parallel',
    'maxBudgetUsd',
    'maxTokens',
    'maxTime',
    'timeout',
    'idleTimeout',
  ];
  return <FlagFields names={names} className="grid-cols-2 sm:grid-cols-4" {...form} />;
}

function FlagField({ name, values, effective, onChange }: FlagForm & { name: FlagName }): ReactNode {
  const { label, kind, choices, placeholder = effective[name] }: Flag = flagTable[name];
  const set = (value: string): void => onChange({ ...values, [name]: value });
  if (kind === 'on' || kind === 'off') {
    return (
      <Checkbox label={label} checked={!!values[name]} onChange={(event) => set(event.target.checked ? 'yes' : '')} />
    );
  }
  const bound = {
    value: values[name] ?? '',
    onChange: (event: { target: { value: string } }) => set(event.target.value),
  };
  const number = kind !== 'text' && kind !== 'list' && { type: 'number', min: 0, step: kind === 'amount' ? 'any' : 1 };
  return (
    <Field label={label}>
      {(control) => {
        if (kind === 'lines')
          return <TextArea placeholder={placeholder} className="font-mono" {...control} {...bound} />;
        if (!choices) return <Input placeholder={placeholder} spellCheck={false} {...number} {...control} {...bound} />;
        const inherited = placeholder && !bound.value ? `Default (${placeholder})` : 'Default';
        return (
          <Select
            options={[['', inherited], ...choices.map((choice) => [choice, choice] as const)]}
            {...control}
            {...bound}
          />
        );
      }}
    </Field>
  );
}
