import type { LoopRequest, StrategyName } from '@ralphd/contracts';
import { join, quote } from 'shlex';
import type { FlagName, FlagValues } from '../flags/flag-table.ts';
import { toArguments, toFlags } from '../flags/flag-values.ts';

export type Way = 'outcome' | 'tasks' | 'plan' | 'sprint';

/** The form as it stands. It keeps what was typed for another way, which the request leaves out. */
export interface Draft {
  path: string;
  way: Way;
  text: string;
  values: FlagValues;
}

const strategies: Record<Way, StrategyName> = { outcome: 'prompt', tasks: 'tasks', plan: 'tasks', sprint: 'sprint' };

function applies(name: FlagName, { way, text, values }: Draft): boolean {
  if (name === 'tasks') return way === 'tasks';
  if (name === 'promptFile') return way === 'outcome' && !text.trim();
  if (name === 'agentCommand') return !values.agent || values.agent === 'command';
  return !name.startsWith('sprint.') || way === 'sprint';
}

function valuesOf(draft: Draft): FlagValues {
  return Object.fromEntries(Object.entries(draft.values).filter(([name]) => applies(name as FlagName, draft)));
}

export function toRequest(draft: Draft): LoopRequest {
  const text = draft.text.trim() || undefined;
  return {
    path: draft.path,
    strategy: strategies[draft.way],
    outcome: draft.way === 'outcome' ? text : undefined,
    requirements: draft.way === 'plan' ? text : undefined,
    flags: toFlags(valuesOf(draft)),
  };
}

/** What to type for the same loop. */
export function toCommand(draft: Draft): string {
  const values = valuesOf(draft);
  const text = draft.text.trim();
  // A leading dash, as in a pasted list, would be read as an option.
  const subject = text ? [text.startsWith('-') ? ` ${text}` : text] : [];
  const start: Record<Way, string[]> = {
    outcome: ['run', ...subject],
    tasks: values.tasks?.trim() ? ['run'] : ['run', '--tasks'],
    plan: ['plan', ...subject],
    sprint: ['sprint'],
  };
  return `cd ${quote(draft.path)} && ${join(['ralphd', ...start[draft.way], ...toArguments(values)])}`;
}
