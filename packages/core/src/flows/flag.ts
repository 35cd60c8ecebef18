import { taskSpec } from '@ralphd/contracts';
import type { Action, Flow, LoopView } from '../strategy.ts';
import { bullets, shorten } from '../text.ts';
import type { TaskState } from '../work.ts';
import { buildFlow } from './build.ts';
import { quoted, unquoted } from './feedback.ts';
import { approves, freeNumber, queue, remember, settle, steps } from './steps.ts';

/** Work that removed tests has landed. A task of its own holds the judgment, so that nothing else waits for it. */
export function raiseFlags(task: TaskState, view: LoopView): Action[] {
  if (task.outcome.kind !== 'landed' || task.outcome.flags.length === 0) return [];
  const { flags, diff } = task.outcome;
  // An agent that goes round in circles lands the same tree more than once.
  const idOf = (number: number): string => `flag-${number}-${diff.to.slice(0, 8)}`;
  const id = idOf(freeNumber(view, idOf));
  const concerns = bullets(flags.slice(0, 20));
  const spec = taskSpec({
    id,
    title: `Restore what "${shorten(task.spec.title, 60)}" weakened`,
    description: `A person did not accept these changes. Undo them, and keep the checks green.\n\n${concerns}`,
    priority: Number.MIN_SAFE_INTEGER,
  });
  const question = `Accept what "${task.spec.title}" did to the tests? ${quoted(flags)}`;
  return [
    {
      type: 'add',
      task: { kind: 'flag', spec, step: steps.taskWorker, memory: { flagged: [diff, ...(task.memory.flagged ?? [])] } },
    },
    {
      type: 'ask',
      taskId: id,
      judgment: { kind: 'flag', question, context: unquoted(flags), options: ['Accept', 'Restore them'], diff },
    },
  ];
}

/** Accepted, a flag is over. Otherwise it becomes a task that undoes the damage. */
export const flagFlow: Flow = (task, view) => {
  const { outcome } = task;
  if (outcome.kind !== 'answered' || outcome.about !== 'flag') return buildFlow(task, view);
  if (approves(outcome.answer)) return [settle(task, 'skipped', 'A person accepted the change.')];
  return [
    remember(task, { answer: { question: outcome.question, answer: outcome.answer } }),
    queue(task, steps.taskWorker),
  ];
};
